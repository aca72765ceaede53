-- What is recorded of bodies and events. `make test-viewer` tests the page itself in a browser.
local json = require("stc.replay.json")
local new_random = require("spec.support.random")
local read_replay = require("spec.support.replay_reader")
local script = require("spec.support.script")
local stc = require("stc")

local function ignore() end

local function recording_in(html) return html:match('<script id="recording" type="application/json">(.-)</script>') end

local function heap_bytes()
  collectgarbage()
  collectgarbage()
  return collectgarbage("count") * 1024
end

describe("the recorder", function()
  local ball = stc.sphere { radius = 1 }
  local manager, recorder, a, b

  local function step()
    manager:check_collisions()
    recorder:capture()
  end

  -- What `pick` gives for each frame.
  local function by_frame(pick)
    local list = {}
    for i, frame in ipairs(read_replay(recorder)) do
      list[i] = pick(frame) or false
    end
    return list
  end

  local function lines()
    return by_frame(function(frame) return table.concat(frame.lines, ", ") end)
  end

  before_each(function()
    manager = stc.manager()
    a = manager:add(stc.body { type = "a", name = "a", shapes = { ball } })
    b = manager:add(stc.body { type = "b", name = "b", shapes = { ball }, position = { 1.5, 0, 0 } })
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
    local frames, recording = read_replay(recorder)
    assert.same({ { kind = stc.SPHERE, params = { center = { 0, 0, 0 }, radius = 1 } } }, recording.shapes)
    assert.same({}, recording.frames[2])
    assert.same({ 2, 0, 0.5 }, frames[3].numbers)
    assert.same({ 0, 0.5, 0, 1, 0, 0, 0, 1, 1, 1 }, frames[4].bodies.a.pose)
  end)

  it("follows a body's tags, parent and ignores, and shows it as hidden under a disabled ancestor", function()
    local root = manager:add(stc.body { name = "root" })
    step()
    a:set_tag("wet", true):set_tag("hot", true):attach(stc.body({ name = "arm" }):attach(root))
    step()
    root:set_enabled(false)
    step()
    a:detach():set_tag("hot", false):set_ignored(b, true)
    step()
    assert.same(
      {
        { "enabled" },
        { "enabled", { "hot", "wet" }, "arm" },
        { "hidden", { "hot", "wet" }, "arm" },
        { "enabled", { "wet" }, nil, { "b" } },
      },
      by_frame(function(frame)
        local body = frame.bodies.a
        return { body.state, body.tags, body.parent, body.ignores }
      end)
    )
  end)

  it("follows a body's type, state, velocities and shapes, and its leaving and return", function()
    manager:clear_callbacks()
    for _, change in ipairs {
      ignore,
      function() a:set_type("b"):set_enabled(false):set_continuous(true) end,
      function() a:set_shape_transform(ball, { 0, 2, 0 }):set_velocity(1, 2, 3):set_angular_velocity(0, 4, 0) end,
      function() manager:remove(a) end,
      function() manager:add(a):set_enabled(true):remove_shape(ball) end,
    } do
      change()
      step()
    end
    local still, moving = { 0, 0, 0, 0, 0, 0 }, { 1, 2, 3, 0, 4, 0 }
    assert.same(
      {
        { "a", "enabled", nil, still, 0 },
        { "b", "disabled", true, still, 0 },
        { "b", "disabled", true, moving, 2 },
        false,
        { "b", "enabled", true, moving },
      },
      by_frame(function(frame)
        local body = frame.bodies.a
        return body and { body.type, body.state, body.continuous, body.velocities, body.parts[1] and body.parts[1][2] }
      end)
    )
  end)

  it("has the events that the callbacks had, once each", function()
    step()
    recorder:capture()
    a:teleport(0, 0, 0)
    step()
    a:translate(-9, 0, 0)
    step()
    assert.same({ "enter a b", "", "exit a b, enter a b", "exit a b" }, lines())
  end)

  it("has every event and pose of a random game that checks more often than it captures", function()
    local random, bodies, expected, poses, log = new_random(18), {}, {}, {}, {}
    manager = stc.manager()
    recorder = stc.recorder(manager, { max_frames = 25 })
    for _, kind in ipairs { "enter", "exit" } do
      manager["on_" .. kind](manager, 0, 0, function(p, q)
        log[#log + 1] = ("%s %s %s"):format(kind, p:get_name(), q:get_name())
        if random:chance(0.1) then manager:remove(p) end
      end)
    end
    for i = 1, 12 do
      bodies[i] = stc.body { name = "n" .. i, shapes = { ball }, continuous = i % 3 == 0 }
    end
    for frame = 1, 40 do
      for _ = 1, random:integer(0, 3) do
        for _, body in ipairs(bodies) do
          if random:chance(0.3) then manager:add(body):set_position(random:vec(-3, 3)) end
        end
        manager:check_collisions()
      end
      recorder:capture()
      expected[frame], poses[frame], log = log, {}, {}
      for _, body in ipairs(manager:get_bodies()) do
        poses[frame][body:get_name()] = { body:get_position() }
      end
    end
    local frames, total = read_replay(recorder), 0
    assert.equal(25, #frames)
    for i, frame in ipairs(frames) do
      local seen = {}
      for name, body in pairs(frame.bodies) do
        seen[name] = body.state == "enabled" and { body.pose[1], body.pose[2], body.pose[3] } or nil
      end
      assert.same({ expected[15 + i], poses[15 + i] }, { frame.lines, seen })
      total = total + #frame.lines
    end
    assert.is_true(total > 50)
  end)

  it("keeps 100,000 events of a frame, and counts the rest", function()
    for i = 1, 100 do
      manager:add(stc.body { type = "b", shapes = { ball }, position = { 0, i / 100, 0 } })
    end
    for i = 1, 1000 do
      a:set_position(i % 2 == 1 and 0 or -9, 0, 0)
      manager:check_collisions()
    end
    local json_text = recording_in(recorder:capture():to_html())
    local enters, exits = select(2, json_text:gsub('"enter"', "")), select(2, json_text:gsub('"exit"', ""))
    assert.same({ 100000, "1000" }, { enters + exits, json_text:match('"lostEvents":(%d+)') })
  end)

  it("puts a note among the events of the next frame, in its turn", function()
    manager:on_enter("a", "b", function() recorder:note("ouch", 1, 2, 3) end)
    assert.equal(recorder, recorder:note("ready"))
    step()
    recorder:note("there", { x = 4, y = 5, z = 6 })
    assert.equal(1, #lines())
    step()
    assert.same({ "note ready, enter a b, note ouch", "note there" }, lines())
    local frames = read_replay(recorder)
    assert.same({ nil, { 1, 2, 3 }, { 4, 5, 6 } }, { frames[1].points[1], frames[1].points[3], frames[2].points[1] })
  end)

  for name, stop in pairs {
    removed = function(shot) manager:remove(shot) end,
    disabled = function(shot) shot:set_enabled(false):teleport(0, -100, 0) end,
  } do
    it("shows a fast body where it struck, if its callback has " .. name .. " it", function()
      manager:on_enter("a", "b", stop)
      a:set_continuous(true):teleport(-9, 0, 0):set_position(9, 0, 0)
      step()
      local frame = read_replay(recorder)[1]
      assert.same({ name, { 0.5, 0, 0 } }, { frame.bodies.a.state, frame.points[1] })
      assert.near(-0.5, frame.bodies.a.pose[1], 1e-4)
    end)
  end

  it("invents no enter for a pair that is older than the recording, nor an exit for one that is cleared", function()
    manager:check_collisions()
    recorder = stc.recorder(manager)
    step()
    manager:clear()
    step()
    assert.same({ "touch a b", "part a b" }, lines())
  end)

  it("shows a body that a callback removed, though it was collected before any capture", function()
    local weak = setmetatable({ b }, { __mode = "v" })
    manager:on_enter("a", "b", function(_, other) manager:remove(other) end)
    b = nil
    for _ = 1, 3 do
      manager:raycast(9, 0, 0, 0, 0, 0, { ignore = manager:get_bodies("b") })
      manager:query(a)
      manager:check_collisions()
    end
    heap_bytes()
    assert.is_nil(weak[1])
    recorder:capture():capture()
    assert.same({ "enter a b, exit a b", "" }, lines())
    assert.same({ "removed", false }, by_frame(function(frame) return frame.bodies.b and frame.bodies.b.state end))
  end)

  it("marks the frames to which a body did not come along a path", function()
    stc.body({ name = "child", shapes = { ball } }):attach(a)
    for _, change in ipairs {
      ignore,
      function() a:translate(9, 0, 0) end,
      function() a:teleport(20, 0, 0) end,
      function() a:translate(9, 0, 0) end,
      function()
        b:teleport(0, 9, 0)
        manager:check_collisions()
      end,
    } do
      change()
      step()
    end
    a:teleport(0, 0, 0)
    recorder:capture()
    step()
    local family = { "a", "child" }
    assert.same({ {}, {}, family, {}, { "b" }, family, {} }, by_frame(function(frame) return frame.breaks end))
  end)

  it("follows a shift, and moves the points that were noted before it", function()
    step()
    recorder:note("here", 1, 1, 1)
    manager:shift(100, 0, 0)
    step()
    local frame = read_replay(recorder)[2]
    assert.same({ { 100, 0, 0 }, { 101, 1, 1 }, {} }, { frame.shift, frame.points[1], frame.breaks })
    assert.same({ 100, "note here", "call shift" }, { frame.bodies.a.pose[1], frame.lines[1], frame.lines[2] })
  end)

  it("follows a restore, which is a jump unless the game has played forward again", function()
    step()
    local state = manager:save_state()
    a:translate(-9, 0, 0):set_shape_transform(ball, { 0, 1, 0 })
    step()
    manager:restore_state(state)
    recorder:capture()
    step()
    manager:restore_state(state)
    manager:check_collisions()
    step()
    assert.same({ "enter a b", "exit a b", "call restore_state, touch a b", "", "call restore_state" }, lines())
    assert.same({ false, false, true, false, false }, by_frame(function(frame) return frame.breaks == true end))
    assert.same({ 0, 1, 0, 0, 0 }, by_frame(function(frame) return frame.bodies.a.parts[1][2] end))
  end)

  it("has the rules whenever they change, and tells of a frame without a check", function()
    step()
    manager:off("a", "b")
    local listener = manager:listen({ tags = "t", except = "a" }, stc.ANY)
    step()
    recorder:capture()
    listener:remove()
    step()
    assert.same({
      { { { types = { "a" } }, { types = { "b" } } } },
      { { { tags = { "t" }, except = { types = { "a" } } }, {} } },
      false,
      {},
    }, by_frame(function(frame) return frame.rules end))
    assert.same({ false, false, true, false }, by_frame(function(frame) return frame.isUnchecked end))
  end)

  it("keeps the latest frames, with the state they start from", function()
    recorder = stc.recorder(manager, { max_frames = 3 })
    for frame = 1, 10 do
      a:set_position(frame < 10 and frame / 8 or 50, 0, 0)
      step()
    end
    local frames, recording = read_replay(recorder)
    assert.same({ 8, 3, 3 }, { recording.firstFrame, #frames, recorder:get_frame_count() })
    assert.same({ 1, 9 / 8, 50 }, by_frame(function(frame) return frame.bodies.a.pose[1] end))
    assert.same({ 1.5, 0, 0, 0, 0, 0, 1, 1, 1, 1 }, frames[1].bodies.b.pose)
    assert.same({ { { "touch", 0, 1 } }, 1 }, { recording.start[2].events, #recording.start[2].rules })
    assert.same({ "", "", "exit a b" }, lines())
    assert.equal('stc.Recorder "stc replay" (3 of at most 3 frames)', tostring(recorder))
  end)

  it("takes under 60 bytes a frame for a hit box that moves", function()
    local boxes = {}
    for i = 1, 100 do
      boxes[i] = stc.sphere { radius = 0.1 }
    end
    local figure = manager:add(stc.body { shapes = boxes })
    local function play(frames)
      for frame = 1, frames do
        for i, box in ipairs(boxes) do
          figure:set_shape_transform(box, { i, frame, frame })
        end
        recorder:capture()
      end
      return heap_bytes()
    end
    local before = play(20)
    assert.is_true((play(100) - before) / 100 / #boxes < 60)
  end)

  it("loses no event and no body, wherever Ctrl-C stops a capture", function()
    -- Compiled code calls no hook.
    if jit and jit.status() then
      jit.off()
      jit.flush()
      finally(jit.on)
    end
    for instruction = 1, math.huge, 23 do
      manager:clear()
      manager:add(a)
      recorder = stc.recorder(manager, { max_frames = 2 }):capture():capture()
      manager:add(b)
      manager:check_collisions()
      local thread = coroutine.create(recorder.capture)
      -- LuaJIT has one hook for all threads.
      debug.sethook(thread, function()
        if coroutine.running() == thread then error("interrupted!") end
      end, "", instruction)
      local has_finished = coroutine.resume(thread, recorder)
      debug.sethook(thread)
      local frames = read_replay(recorder:capture())
      assert.equal("enter a b", table.concat(frames[1].lines) .. table.concat(frames[2].lines))
      assert.same({ 2, 1.5 }, { #frames, frames[2].bodies.b.pose[1] })
      if has_finished then return assert.is_true(instruction > 500) end
    end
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

  it("refuses bad input at the caller's line", function()
    for statement, text in pairs {
      ["stc.recorder()"] = "recorder: argument 'manager' must be a manager, got nil",
      ["stc.recorder(m, 'x')"] = "recorder: argument 'options' must be a table, got \"x\"",
      ["stc.recorder(m, { titel = '' })"] = "recorder: unknown field 'titel' (did you mean 'title'?)",
      ["stc.recorder(m, { title = 1 })"] = "recorder: field 'title' must be a string, got 1",
      ["stc.recorder(m, { fps = 0 / 0 })"] = "recorder: field 'fps' must be a number from 0.001 to 1e6, got NaN",
      ["stc.recorder(m, { max_frames = 1.5 })"] = "recorder: field 'max_frames' must be an integer",
      ["stc.recorder(m, { max_frames = 0 })"] = "recorder: field 'max_frames' must be an integer",
      ["stc.recorder(m, { queries = 0 })"] = "recorder: field 'queries' must be true or false, got 0",
      ["r:note()"] = "note: argument 'text' must be a string, got nil",
      ["r:note('a', 1, 2)"] = "note: argument 'z' must be",
      ["r.capture()"] = "did you write '.capture' for ':capture'?",
      ["r:save()"] = "save: argument 'path' must be a file name, got nil",
      ["r:save('a\\0b')"] = "save: argument 'path' must be a file name",
    } do
      script.assert_refused({ stc = stc, m = manager, r = recorder }, statement, text)
    end
  end)
end)
