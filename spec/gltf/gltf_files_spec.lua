-- The files that a model names.
local Builder = require("spec.support.gltf_builder")
local expect = require("spec.support.expect")
local lfs = require("lfs")
local stc = require("stc")

local CORNERS = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }

describe("the read function of parse_gltf", function()
  local b = Builder.triangle()

  local function names_read(text)
    local names = {}
    assert(stc.parse_gltf(text, function(name)
      names[#names + 1] = name
      return b.data
    end))
    return names
  end

  it("gets every name but data:, with percent-escapes undone", function()
    assert.same({ "my level/ü%.bin" }, names_read(b:text("my%20level/%C3%bc%25.bin")))
    for _, name in ipairs { "100% ü.bin", "pak:a.bin", "/a.bin", "..\\a.bin" } do
      assert.same({ name }, names_read(b:text(name)))
    end
    assert.same({}, names_read(b:text()))
  end)

  it("is asked once for a file, and never for images or unused buffers", function()
    local twice = Builder.triangle()
    twice.json.bufferViews[2].buffer = twice:add("buffers", { uri = "a.bin", byteLength = #b.data })
    twice:add("buffers", { uri = "animations.bin", byteLength = 4 })
    twice:add("images", { uri = "wall.png" })
    assert.same({ "a.bin" }, names_read(twice:text("a.bin")))
  end)

  it("may fail, and say why", function()
    local text = b:text("a.bin")
    assert.same({ nil, "<bytes>: cannot read 'a.bin'" }, { stc.parse_gltf(text, function() end) })
    assert.same(
      { nil, "<bytes>: cannot read 'a.bin': gone" },
      { stc.parse_gltf(text, function() return nil, "gone" end) }
    )
    assert.matches("'a.bin': parse_gltf was given no 'read'", select(2, stc.parse_gltf(text)))
    assert.matches("'a.bin' is cut short: it has 2 bytes", select(2, stc.parse_gltf(text, function() return "ab" end)))
    expect.error(function() stc.parse_gltf(text, error) end, "a.bin")
  end)

  it("may yield, and read another model", function()
    local load = coroutine.wrap(function() return stc.parse_gltf(b:text("a.bin"), coroutine.yield) end)
    assert.equal("a.bin", load())
    assert(stc.parse_gltf(Builder.sampler():binary()))
    collectgarbage()
    assert.same(CORNERS, load(b.data, #b.data).vertices)
  end)

  it("is checked, as the other arguments are", function()
    expect.error(function() stc.parse_gltf() end, "parse_gltf: argument 'bytes' must be a string, got nil")
    expect.error(function() stc.parse_gltf("{}", 12) end, "parse_gltf: argument 'read' must be a function, got 12")
    expect.error(function()
      stc.parse_gltf(b:text("a"), function() return {} end)
    end, "parse_gltf", "'read'", "string")
    expect.error(function() stc.load_gltf({}) end, "load_gltf: argument 'path' must be a string")
    expect.error(function() stc.load_gltf("a\0b") end, "load_gltf: argument 'path' must be a path with no zero byte")
  end)
end)

describe("load_gltf", function()
  local b, folder, written = Builder.triangle(), nil, nil

  local function write(name, bytes, offset)
    local path = folder .. "/" .. name
    local file = assert(io.open(path, "wb"))
    file:seek("set", offset or 0)
    file:write(bytes)
    file:close()
    written[#written + 1] = path
    return path
  end

  local function load_naming(uri) return stc.load_gltf(write("my levels/one.gltf", b:text(uri))) end

  before_each(function()
    folder, written = os.tmpname(), {}
    os.remove(folder)
    assert(lfs.mkdir(folder) and lfs.mkdir(folder .. "/my levels"))
  end)

  after_each(function()
    for _, path in ipairs(written) do
      os.remove(path)
    end
    assert(lfs.rmdir(folder .. "/my levels") and lfs.rmdir(folder))
  end)

  it("goes by the bytes, whatever the file is called", function()
    assert.same(CORNERS, assert(stc.load_gltf(write("a.gltf", b:binary()))).vertices)
    assert.same(CORNERS, assert(stc.load_gltf(write("a.GLB", b:text()))).vertices)
  end)

  it("reads buffers beside the model, and above it", function()
    write("my levels/the data.bin", b.data)
    write("shared.bin", b.data .. "more")
    for _, uri in ipairs { "the%20data.bin", "./the data.bin", "../shared.bin", "..\\shared.bin" } do
      assert.same(CORNERS, assert(load_naming(uri)).vertices)
    end
  end)

  it("refuses a name that has a scheme or is absolute", function()
    local path = write("data.bin", b.data)
    for _, uri in ipairs { path, "file://" .. path, (path:gsub("/", "%%2F")), "C:\\data.bin", "C%3A/data.bin" } do
      assert.matches("is refused; it must be relative", select(2, load_naming(uri)))
    end
  end)

  it("starts a message with the path", function()
    local path = write("a.glb", "")
    assert.same({ nil, path .. ": the file is empty" }, { stc.load_gltf(path) })
    for _, unreadable in ipairs { path .. ".gone", folder } do
      assert.equal(unreadable .. ": ", select(2, stc.load_gltf(unreadable)):sub(1, #unreadable + 2))
    end
    assert.matches("one.gltf: cannot read 'gone.bin': ", select(2, load_naming("gone.bin")), 1, true)
    write("my levels/empty.bin", "")
    assert.matches("one.gltf: 'empty.bin' is cut short", select(2, load_naming("empty.bin")), 1, true)
  end)

  it("refuses a file over the limit", function()
    local path = write("huge.glb", "\n", 1024 * 1024 * 1024)
    assert.same({ nil, path .. ": larger than the limit of 1024 MiB" }, { stc.load_gltf(path) })
  end)
end)
