-- What is recorded and how it is saved. `make test-viewer` tests the page itself in a browser.
local json = require("stc.replay.json")
local read_file = require("spec.support.manual").read
local script = require("spec.support.script")
local stc = require("stc")

local function ignore() end

local function recording_in(html) return html:match('<script id="recording" type="application/json">(.-)</script>') end

-- Good for JSON whose strings hold no punctuation.
local function decode(recorder)
  local source = recording_in(recorder:to_html()):gsub("%[", "{"):gsub("%]", "}"):gsub('("[%w_]+"):', "[%1]=")
  return assert(load("return " .. source))()
end

local function events_of(recorder)
  local list = {}
  for i, event in ipairs(decode(recorder).events) do
    list[i] = event[1] .. " " .. event[2]
  end
  return list
end

describe("the recorder", function()
  local ball = stc.sphere { radius = 1 }
  local manager, recorder, a

  local function step()
    manager:check_collisions()
    recorder:capture()
  end

  before_each(function()
    manager = stc.manager()
    a = manager:add(stc.body { type = "a", shapes = { ball } })
    manager:add(stc.body { type = "b", shapes = { ball }, position = { 1.5, 0, 0 } })
    manager:on_enter("a", "b", ignore)
    recorder = stc.recorder(manager)
  end)

  it("stores a shape once, and a pose only when and as far as it changes", function()
    step()
    step()
    a:translate(0, 0.5, 0)
    step()
    a:set_orientation(1, 0, 0, 0)
    step()
    local recording = decode(recorder)
    assert.same({ { kind = stc.SPHERE, params = { center = { 0, 0, 0 }, radius = 1 } } }, recording.shapes)
    local poses = { 0, { 0, 0, 0, 0, 0, 0, 1, 1, 1, 1 }, 2, { 0, 0.5, 0 }, 3, { 0, 0.5, 0, 1, 0, 0, 0 } }
    assert.same(poses, recording.bodies[1].poses)
    assert.same({ 2, 1 }, { #recording.bodies[2].poses, #recording.bodies[1].looks })
  end)

  it("follows a body's tags and parent, and shows it as hidden under a disabled ancestor", function()
    local root = manager:add(stc.body {})
    step()
    a:set_tag("wet", true):set_tag("hot", true):attach(stc.body({}):attach(root))
    step()
    step()
    root:set_enabled(false)
    step()
    a:detach():set_tag("hot", false)
    step()
    local seen = {}
    for i, look in ipairs(decode(recorder).bodies[1].looks) do
      seen[i] = { look.frame, look.state, look.tags, look.parent }
    end
    assert.same({
      { 0, "enabled" },
      { 1, "enabled", { "hot", "wet" }, 3 },
      { 3, "hidden", { "hot", "wet" }, 3 },
      { 4, "enabled", { "wet" } },
    }, seen)
  end)

  it("follows a body's name, type, state and shapes, and its leaving and return", function()
    manager:clear_callbacks()
    for _, change in ipairs {
      ignore,
      function() a:set_name("n"):set_type("b"):set_enabled(false) end,
      function() a:set_shape_transform(ball, { 0, 2, 0 }) end,
      function() manager:remove(a) end,
      function() manager:add(a):set_enabled(true):remove_shape(ball) end,
    } do
      change()
      step()
    end
    local posed = { shape = 0, pose = { { 0, 2, 0 }, { 1, 1, 1 }, { 0, 0, 0, 1 } } }
    assert.same({
      { frame = 0, type = 0, state = "enabled", parts = { { shape = 0 } } },
      { frame = 1, type = 1, name = "n", state = "disabled", parts = { { shape = 0 } } },
      { frame = 2, type = 1, name = "n", state = "disabled", parts = { posed } },
      { frame = 3 },
      { frame = 4, type = 1, name = "n", state = "enabled", parts = {} },
    }, decode(recorder).bodies[1].looks)
  end)

  it("has the events that the callbacks had, once each", function()
    step()
    recorder:capture()
    a:teleport(0, 0, 0)
    step()
    a:translate(-9, 0, 0)
    step()
    assert.same({ "0 enter", "2 exit", "2 enter", "3 exit" }, events_of(recorder))
  end)

  it("has the point where a fast body struck, though it has flown on and been removed", function()
    manager:on_enter("a", "b", function(shot) manager:remove(shot) end)
    a:set_continuous(true):teleport(-9, 0, 0):set_position(9, 0, 0)
    step()
    assert.same({ 0.5, 0, 0 }, decode(recorder).events[1][5])
  end)

  it("invents no enter for a pair that is older than the recording", function()
    manager:check_collisions()
    step()
    assert.same({ "0 touch" }, events_of(recorder))
  end)

  it("shows a body that a callback removed, though it never lived to a capture", function()
    manager:on_enter("a", "b", function(_, other) manager:remove(other) end)
    step()
    step()
    local looks = decode(recorder).bodies[2].looks
    assert.same({ "removed", { frame = 1 } }, { looks[1].state, looks[2] })
    assert.same({ "0 enter", "1 exit" }, events_of(recorder))
  end)

  it("keeps the latest frames, with the state they start from", function()
    recorder = stc.recorder(manager, { max_frames = 3 })
    for frame = 1, 10 do
      a:set_position(frame < 10 and frame / 8 or 50, 0, 0)
      step()
    end
    local recording = decode(recorder)
    assert.same({ 8, 3, 3 }, { recording.firstFrame, recording.frameCount, recorder:get_frame_count() })
    local start = { 7 / 8, 0, 0, 0, 0, 0, 1, 1, 1, 1 }
    assert.same({ -1, start, 0, { 1, 0, 0 }, 1, { 9 / 8, 0, 0 }, 2, { 50, 0, 0 } }, recording.bodies[1].poses)
    assert.same({ -1, { 1.5, 0, 0, 0, 0, 0, 1, 1, 1, 1 } }, recording.bodies[2].poses)
    assert.same({ "-1 touch", "2 exit" }, events_of(recorder))
    assert.equal('stc.Recorder "stc replay" (3 of at most 3 frames)', tostring(recorder))
  end)

  it("keeps no body alive, and no shape that has left its frames", function()
    recorder = stc.recorder(manager, { max_frames = 5 })
    local bodies, shapes = setmetatable({}, { __mode = "v" }), setmetatable({}, { __mode = "v" })
    local function pass_by(i)
      shapes[i] = stc.sphere { radius = 1 }
      bodies[i] = manager:add(stc.body { type = "b", shapes = { shapes[i] } })
      step()
      manager:remove(bodies[i])
    end
    for i = 1, 50 do
      pass_by(i)
    end
    step()
    for _ = 1, 3 do
      collectgarbage()
    end
    assert.is_nil(next(bodies))
    for i = 1, 45 do
      assert.is_nil(shapes[i])
    end
    assert.equal(5, recorder:get_frame_count())
  end)

  it("keeps markup and stray bytes out of the page", function()
    a:set_name("</script><!--\0\255\237\160\128\226\128\168é\128")
    step()
    local escaped = [["\u003c/script\u003e\u003c!--\u0000\\xFF\\xED\\xA0\\x80\u2028é\\x80"]]
    assert.matches(escaped, recording_in(recorder:to_html()), 1, true)
  end)

  it("writes numbers as JSON has them", function()
    local numbers = { 0.5, -3, 2 ^ 53, 1e-20, 123456.75, math.huge, 0 / 0 }
    assert.equal("[0.5,-3,9007199254740992,1e-20,123456.75,10000000000000000,0]", json.encode(numbers))
  end)

  it("writes a decimal point where the locale has a comma", function()
    local format = string.format
    local comma = stub(string, "format", function(...) return (format(...):gsub("(%d)%.(%d)", "%1,%2")) end)
    local text = json.encode { 1.5, -2.25e-9 }
    comma:revert()
    assert.equal("[1.5,-2.25e-09]", text)
  end)

  describe("saving", function()
    local path

    before_each(function()
      path = os.tmpname()
      step()
      assert.is_true(recorder:save(path))
    end)

    after_each(function() os.remove(path) end)

    it("replaces the file with one page that refers to nothing else", function()
      step()
      assert.is_true(recorder:save(path))
      local html = read_file(path)
      assert.equal(recorder:to_html(), html)
      assert.matches("class Viewer", html)
      for _, reference in ipairs { "https?:", "src=", "href=", "url%(", "\nimport ", "/%* include" } do
        assert.is_nil(html:find(reference), reference)
      end
    end)

    it("returns nil and the cause for a path that cannot be written", function()
      local inside_file = path .. "/replay.html"
      assert.same({ nil, "cannot write " .. inside_file .. ": Not a directory" }, { recorder:save(inside_file) })
    end)

    for _, failing in ipairs { "write", "close" } do
      it("leaves the old file whole, and no draft, when " .. failing .. " fails", function()
        local before, open, draft = read_file(path), io.open, nil
        local full_disk = stub(io, "open", function(name, mode)
          if mode ~= "wb" then return open(name, mode) end
          draft = name
          open(name, mode):close()
          local file = { write = function() return true end, close = function() return true end }
          file[failing] = function() return nil, "No space left on device" end
          return file
        end)
        local ok, message = recorder:save(path)
        full_disk:revert()
        assert.same({ nil, "cannot write " .. path .. ": No space left on device" }, { ok, message })
        assert.equal(before, read_file(path))
        assert.is_nil((io.open(draft)))
      end)
    end
  end)

  it("refuses bad input at the caller's line", function()
    for statement, text in pairs {
      ["stc.recorder()"] = "recorder: argument 'manager' must be a manager, got nil",
      ["stc.recorder(m, 'x')"] = "recorder: argument 'options' must be a table, got \"x\"",
      ["stc.recorder(m, { titel = '' })"] = "recorder: unknown field 'titel' (did you mean 'title'?)",
      ["stc.recorder(m, { title = 1 })"] = "recorder: field 'title' must be a string, got 1",
      ["stc.recorder(m, { fps = 0 / 0 })"] = "recorder: field 'fps' must be a number from 0.001 to 1e6, got NaN",
      ["stc.recorder(m, { max_frames = 1.5 })"] = "recorder: field 'max_frames' must be an integer",
      ["stc.recorder(m, { max_frames = 0 })"] = "recorder: field 'max_frames' must be an integer",
      ["r.capture()"] = "did you write '.capture' for ':capture'?",
      ["r:save()"] = "save: argument 'path' must be a file name, got nil",
      ["r:save('a\\0b')"] = "save: argument 'path' must be a file name",
    } do
      script.assert_refused({ stc = stc, m = manager, r = recorder }, statement, text)
    end
  end)
end)
