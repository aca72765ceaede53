-- What is refused, and with which words.
local Builder = require("spec.support.gltf_builder")
local stc = require("stc")

local function assert_refused(bytes, cause)
  local model, message = stc.parse_gltf(bytes)
  assert.is_nil(model)
  assert.matches("^<bytes>: ", message)
  assert.matches(cause, message, 1, true)
end

local function instances(attributes) return { EXT_mesh_gpu_instancing = { attributes = attributes } } end
local function zeros(count) return { type = "VEC3", componentType = Builder.FLOAT, count = count } end

describe("parse_gltf names the cause for", function()
  -- Each row sets one field of a sound model. Paths count from 1, and messages from 0, as glTF does.
  for _, row in ipairs {
    { "asset", nil, "no asset.version" },
    { "asset.version", "1.0", "glTF version 1.0 is not supported" },
    { "asset.minVersion", "2.1", "glTF version 2.1 is not supported" },
    { "extensionsRequired", { "KHR_draco_mesh_compression" }, "Draco" },
    { "extensionsRequired", { "KHR_lights_punctual", "EXT_meshopt_compression" }, "meshopt" },
    { "extensionsRequired", { "CESIUM_RTC" }, "CESIUM_RTC" },
    { "scene", 1, "scene is out of range: there is no scenes[1]" },
    { "scenes", nil, "no scene" },
    { "scenes.1.nodes", { 0, 0 }, "nodes[0] is in the scene twice" },
    { "scenes.1.nodes", { { 0 } }, "scenes[0].nodes must be a whole number" },
    { "nodes", { name = "x" }, "nodes must be an array" },
    { "nodes.1", 5, "nodes[0] must be an object" },
    { "nodes.1.children", { 0 }, "cycle" },
    { "nodes.1.name", 5, "nodes[0].name must be a string" },
    { "nodes.1.mesh", -1, "nodes[0].mesh must be a whole number" },
    { "nodes.1.mesh", 0.5, "nodes[0].mesh must be a whole number" },
    { "nodes.1.mesh", "0", "nodes[0].mesh must be a whole number" },
    { "nodes.1.mesh", 2 ^ 32, "nodes[0].mesh is past the limit" },
    { "nodes.1.translation", { 1, 5, 0, 0 }, "nodes[0].translation must be 3 finite numbers" },
    { "nodes.1.translation", Builder.raw("[1e999,0,0]"), "must be 3 finite numbers" },
    { "nodes.1.translation", { 2e6, 0, 0 }, "nodes[0] has a vertex beyond the limit of 1e6" },
    { "nodes.1.translation", { 3e38, 3e38, 0 }, "beyond the range of numbers" },
    { "nodes.1.rotation", { 0, 0, 0, 0 }, "nodes[0].rotation must not be zero" },
    { "nodes.1.matrix", { 1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }, "nodes[0].matrix projects" },
    { "meshes.1", { name = "x" }, "meshes[0].primitives is missing" },
    { "meshes.1.primitives.1", 3, "meshes[0].primitives[0] must be an object" },
    { "meshes.1.primitives.1.mode", 7, "mode must be from 0 to 6" },
    { "meshes.1.primitives.1.material", 1, "there is no materials[1]" },
    { "meshes.1.primitives.1.indices", 0, "accessors[0] must be SCALAR" },
    { "accessors.1.type", "VEC2", "accessors[0] must be VEC3" },
    { "accessors.1.componentType", 5124, "accessors[0].componentType is 5124" },
    { "accessors.1.count", nil, "accessors[0].count is missing" },
    { "accessors.1.count", 4, "accessors[0] reaches past the end of bufferViews[0]" },
    { "accessors.1.count", 2, "has an index out of range: 2, with 2 vertices" },
    { "accessors.1.byteOffset", 2 ^ 32 - 4, "reaches past the end" },
    { "accessors.1", zeros(24000001), "limit of 24000000 vertices" },
    { "accessors.2.count", 2, "not 3 for each triangle" },
    { "bufferViews.1.byteStride", 8, "byteStride is less than an element" },
    { "bufferViews.2.byteOffset", 40, "bufferViews[1] reaches past the end of buffers[0]" },
    { "buffers.1.byteLength", 48, "the binary chunk is cut short" },
  } do
    it(row[1] .. ": " .. row[3], function()
      local b = Builder.triangle()
      local holder, key = b, "json"
      for word in row[1]:gmatch("[^.]+") do
        holder, key = holder[key], tonumber(word) or word
      end
      holder[key] = row[2]
      assert_refused(b:binary(), row[3])
    end)
  end

  for json, cause in pairs {
    ["[1 2]"] = "lacks a comma",
    ["[1,]"] = "a comma too many",
    ['{"a":1,}'] = "a comma too many",
    ['{"a" "b"}'] = "lacks a colon",
    ["tru"] = "not a number, true, false or null",
    ["015"] = "not a number",
    ["1.2.3"] = "not a number",
    ["NaN"] = "unexpected character",
    ["/* a note */ 1"] = "unexpected character",
    ['"\\x"'] = "unexpected character",
    ['"a\nb"'] = "control character",
    ['"T\252r"'] = "is not UTF-8",
    ['"\237\160\128"'] = "is not UTF-8",
    ['"\195"'] = "is not UTF-8",
    ['"a\0"'] = "zero byte",
    [("["):rep(200) .. ("]"):rep(200)] = "deeper than the limit of 200",
    [("["):rep(1000000)] = "deeper than the limit of 200",
  } do
    it(
      "JSON that " .. cause,
      function() assert_refused('{"asset":{"version":"2.0"},"extras":' .. json .. "}", cause) end
    )
  end

  it("a slip in the JSON, with its line and column", function()
    assert_refused('{\r\n  "ü": [1 2]\r\n}', "the JSON lacks a comma (line 2, column 11)")
    assert_refused(Builder.triangle():text():rep(2), "goes on after its end")
  end)

  it("other kinds of file", function()
    assert_refused(" \n", "the file is empty")
    assert_refused("v 0 0 0\n", "not a glTF file")
    assert_refused("\255\254{\0}\0", "UTF-8")
    assert_refused("{\0}\0", "UTF-8")
    assert_refused("glTF\1\0\0\0\20\0\0\0\0\0\0\0\0\0\0\0", "binary glTF version 1")
  end)

  it("a file that is cut short anywhere", function()
    local b = Builder.triangle()
    for _, bytes in ipairs { b:binary(), b:text() } do
      for length = 4, #bytes - 1 do
        assert_refused(bytes:sub(1, length), "cut short")
      end
    end
  end)

  it("a binary file that was changed as text", function()
    local bytes = Builder.triangle():binary()
    assert_refused(bytes:sub(1, -20) .. "\r\r\r\r\r" .. bytes:sub(-19), "the file is damaged")
    assert_refused(bytes:gsub("JSON", "json"), "its first chunk is not JSON")
    assert_refused(bytes:gsub("....BIN", "\255\255\255\255BIN"), "is cut short, or damaged")
  end)

  it("embedded data that is damaged", function()
    local b = Builder.triangle()
    local text = b:text()
    assert_refused(text:gsub("base64,A", "base64,*"), "buffers[0].uri is damaged base64")
    assert_refused(text:gsub("base64,AAAA", "base64,"), "the data: URI is cut short")
    assert_refused(text:gsub(";base64", ""), "is not marked as base64")
    assert_refused(b:text("data:"), "no comma")
    assert_refused(b:text("a%00.bin"), "zero byte")
    assert_refused(text:gsub(',"uri":"[^"]*"', ""), "neither a uri nor a binary chunk")
  end)

  it("a position that is not finite", function()
    local b = Builder.new()
    b:node { mesh = b:mesh { 0, 0, 0, 1, 0 / 0, 0, 0, 1, 0 } }
    assert_refused(b:binary(), "element 1 of accessors[0] is not finite")
  end)

  it("sparse indices out of order or range", function()
    for _, places in ipairs { "\1\0", "\1\1", "\0\3" } do
      local b = Builder.triangle()
      local indices = { bufferView = b:view(places), componentType = b.UINT8 }
      b.json.accessors[1].sparse = { count = 2, indices = indices, values = { bufferView = 0 } }
      assert_refused(b:binary(), "accessors[0].sparse has an index out of order or out of range")
    end
  end)

  it("triangles that only an extension holds, though it is not listed as required", function()
    for name, cause in pairs { KHR_draco_mesh_compression = "Draco", ACME_squeeze = "'ACME_squeeze'" } do
      local b = Builder.triangle()
      b.json.meshes[1].primitives[1].extensions = { [name] = { bufferView = 0 } }
      assert.is_table((stc.parse_gltf(b:binary())))
      b.json.accessors[1].bufferView = nil
      assert_refused(b:binary(), cause)
    end
  end)

  it("instances that do not agree", function()
    local b = Builder.triangle()
    b.json.nodes[1].extensions = instances { TRANSLATION = 0, SCALE = b:add("accessors", zeros(2)) }
    assert_refused(b:binary(), "must all have the same count")
    b.json.nodes[1].extensions = instances { ROTATION = b:accessor({ 0, 0, 0, 0 }, "VEC4", b.FLOAT) }
    assert_refused(b:binary(), "the rotation of instance 0 of nodes[0] must not be zero")
  end)

  it("a small file that asks for more than the limits, before it reads any data", function()
    local b = Builder.triangle()
    b.json.nodes[1].extensions = instances { TRANSLATION = b:add("accessors", zeros(1000001)) }
    assert_refused(b:text("missing.bin"), "limit of 1000000 GPU instances")

    b = Builder.new()
    local mesh = b:add("meshes", { primitives = { { attributes = { POSITION = b:add("accessors", zeros(3e6)) } } } })
    for _ = 1, 9 do
      b:node { mesh = mesh }
    end
    assert_refused(b:binary(), "limit of 8000000 triangles")

    b = Builder.triangle()
    b.json.buffers[1].byteLength = 2 ^ 30 + 1
    assert_refused(b:text("missing.bin"), "limit of 1024 MiB")
  end)
end)
