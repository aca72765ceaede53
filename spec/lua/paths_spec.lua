-- File names as users have them. Windows' C library reads a name in the system's code page, and scripts hold UTF-8.
local child = require("spec.support.child")
local lfs = require("lfs")
local open_file = require("stc.open_file")
local stc = require("stc")

describe("a path with spaces and letters of any script", function()
  local NAME = "two words é 日本"
  local folder

  local function write(name, text)
    local file = assert(open_file(folder .. name, "wb"))
    assert(file:write(text) and file:close())
  end

  local function read(name)
    local file = assert(open_file(folder .. name, "rb"))
    local text = file:read(1e7)
    file:close()
    return text
  end

  before_each(function()
    folder = child.temporary_path() .. "/"
    assert(lfs.mkdir(folder))
  end)

  after_each(function()
    if not child.is_windows then return child.remove_all(folder) end
    os.execute("rmdir /s /q " .. child.quote(folder:sub(1, -2)))
  end)

  it("names the file that other programs see", function()
    write(NAME .. ".txt", "text")
    -- In the narrow listing of Windows, a letter outside the code page is one question mark.
    local listed = child.is_windows and "^two words .. ?%?%?%.txt$" or NAME
    local count = 0
    for name in lfs.dir(folder) do
      count = count + (name:find(listed) and 1 or 0)
    end
    assert.equal(1, count)
  end)

  it("is read by load_obj", function()
    write(NAME .. ".obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert.same({ 1, 2, 3 }, assert(stc.load_obj(folder .. NAME .. ".obj")).indices)
    local model, message = stc.load_obj(folder .. NAME)
    assert.is_nil(model)
    assert.matches(NAME .. ": No such file", message, 1, true)
  end)

  it("is read by load_gltf, and so is one that the model names", function()
    local ZERO, ONE = "\0\0\0\0", "\0\0\128\63"
    write(NAME .. ".bin", ZERO:rep(3) .. ONE .. ZERO:rep(3) .. ONE .. ZERO)
    write(
      NAME .. ".gltf",
      [[{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
          "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
          "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
          "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
          "buffers": [{ "byteLength": 36, "uri": "two%20words%20%C3%A9%20日本.bin" }] }]]
    )
    assert.same({ 0, 0, 0, 1, 0, 0, 0, 1, 0 }, assert(stc.load_gltf(folder .. NAME .. ".gltf")).vertices)
  end)

  for _, name in ipairs { "replay.html", NAME .. ".html" } do
    it("takes a replay over an older and longer one, as " .. name, function()
      local recorder = stc.recorder(stc.manager()):capture()
      assert(recorder:save(folder .. name))
      write(name, read(name):rep(2))
      assert(recorder:capture():save(folder .. name))
      assert.is_true(read(name) == recorder:to_html())
    end)
  end

  it("is opened by a host's own io.open, if it has one", function()
    local real = io.open
    finally(function() rawset(io, "open", real) end)
    rawset(io, "open", function(path) return nil, path .. ": forbidden" end)
    assert.same({ nil, folder .. NAME .. ": forbidden" }, { open_file(folder .. NAME, "wb") })
  end)
end)
