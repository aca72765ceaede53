-- How a replay is written to a file.
local read_file = require("spec.support.manual").read
local stc = require("stc")

local describe_on_unix = package.config:sub(1, 1) == "/" and describe or function() end

local function output_of(command)
  local pipe = assert(io.popen(command))
  local text = pipe:read("*a")
  pipe:close()
  return text
end

describe("saving a replay", function()
  local manager, recorder, path

  before_each(function()
    manager = stc.manager()
    manager:add(stc.body { shapes = { stc.sphere { radius = 1 } } })
    recorder, path = stc.recorder(manager):capture(), os.tmpname()
    assert.is_true(recorder:save(path))
  end)

  after_each(function()
    os.remove(path)
    os.remove(path .. ".other")
  end)

  it("replaces the file with one page that refers to nothing else", function()
    assert.is_true(recorder:capture():save(path))
    local html = read_file(path)
    assert.equal(recorder:to_html(), html)
    assert.matches("class Viewer", html)
    for _, reference in ipairs { "https?:", "src=", "href=", "url%(", "\nimport ", "/%* include" } do
      assert.is_nil(html:find(reference), reference)
    end
  end)

  it("writes as it encodes, in pieces far smaller than the recording", function()
    local body = manager:get_bodies()[1]
    for frame = 1, 2000 do
      body:set_position(frame, frame, frame)
      recorder:capture()
    end
    local total, largest = 0, 0
    require("stc.replay.encode")(recorder.history, "", 60, function(text)
      total, largest = total + #text, math.max(largest, #text)
    end)
    assert.is_true(largest < total / 100)
  end)

  -- Runs `save` on a disk that is full the first time that a file is written anew.
  local function save_to_full_disk(target, failing)
    local open, has_failed = io.open, false
    local full_disk = stub(io, "open", function(name, mode)
      local file, message = open(name, mode)
      if has_failed or name ~= target or mode == "rb" or (mode == "ab" and file:seek("end") > 0) then
        return file, message
      end
      has_failed = true
      local doomed = {
        write = function(_, text) return file:write(text) end,
        close = function() return file:close() end,
        seek = function(_, whence) return file:seek(whence) end,
      }
      local act = doomed[failing]
      doomed[failing] = function(...)
        act(...)
        return nil, "No space left on device"
      end
      return doomed
    end)
    local ok, message = recorder:capture():save(target)
    full_disk:revert()
    assert.same({ nil, "cannot write " .. target .. ": No space left on device" }, { ok, message })
  end

  for _, failing in ipairs { "write", "close" } do
    it("leaves the old file whole, and no new one, when " .. failing .. " fails", function()
      local before = read_file(path)
      save_to_full_disk(path, failing)
      assert.equal(before, read_file(path))
      save_to_full_disk(path .. ".other", failing)
      assert.is_nil((io.open(path .. ".other")))
    end)
  end

  it("does as well where there are no temporary files", function()
    local before, refusal = read_file(path), stub(io, "tmpfile")
    finally(function() refusal:revert() end)
    save_to_full_disk(path, "write")
    assert.equal(before, read_file(path))
    assert.is_true(recorder:save(path))
    assert.equal(recorder:to_html(), read_file(path))
  end)

  describe_on_unix("as an ordinary write does", function()
    it("returns nil and the cause for a path that cannot be written", function()
      local inside_file = path .. "/replay.html"
      assert.same({ nil, "cannot write " .. inside_file .. ": Not a directory" }, { recorder:save(inside_file) })
    end)

    it("keeps a private file private, and writes through a link", function()
      output_of(("chmod 600 %s && ln -s %s %s.other"):format(path, path, path))
      assert.is_true(recorder:capture():save(path .. ".other"))
      assert.equal(recorder:to_html(), read_file(path))
      assert.same(
        { "-rw-------", "l" },
        { output_of("ls -l " .. path):sub(1, 10), output_of("ls -l " .. path .. ".other"):sub(1, 1) }
      )
    end)

    it("is refused a read-only file just if io.open is", function()
      output_of("chmod 400 " .. path)
      local before, file = read_file(path), io.open(path, "ab")
      if file then file:close() end
      assert.equal(file and true, (recorder:capture():save(path)))
      assert.equal(file and recorder:to_html() or before, read_file(path))
    end)

    it("feeds a pipe", function()
      output_of("mkfifo " .. path .. ".other")
      local reader = assert(io.popen(("cat %s.other > %s"):format(path, path)))
      assert.is_true(recorder:capture():save(path .. ".other"))
      reader:close()
      assert.equal(recorder:to_html(), read_file(path))
      assert.equal("p", output_of("ls -l " .. path .. ".other"):sub(1, 1))
    end)
  end)
end)
