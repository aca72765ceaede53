-- What sound models give.
local Builder = require("spec.support.gltf_builder")
local expect = require("spec.support.expect")
local new_random = require("spec.support.random")
local stc = require("stc")

local unpack = table.unpack or unpack

local CORNERS = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }
local TRIANGLE = { vertices = CORNERS, indices = { 1, 2, 3 }, materials = { "stone" } }
local SQUARE = { 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0 }

local function parse(builder) return assert(stc.parse_gltf(builder:binary())) end

local function model_of(builder, ...)
  builder:node { mesh = builder:add("meshes", { primitives = { ... } }) }
  return (parse(builder))
end

local function field_of(list, key)
  local values = {}
  for i, item in ipairs(list) do
    values[i] = item[key] or false
  end
  return values
end

describe("parse_gltf", function()
  it("gives the same from the binary form, embedded data and a file beside it", function()
    local b = Builder.triangle()
    local node = { name = "face", position = { 0, 0, 0 }, scale = { 1, 1, 1 }, orientation = { 0, 0, 0, 1 } }
    node.mesh = TRIANGLE
    assert.same({ TRIANGLE, { node } }, { stc.parse_gltf(b:binary()) })
    assert.same({ TRIANGLE, { node } }, { stc.parse_gltf(b:text()) })
    assert.same({ TRIANGLE, { node } }, { stc.parse_gltf(b:text("a.bin"), function() return b.data end) })
    assert.equal("stone", stc.mesh((parse(b))):get_material(1))
  end)

  describe("gives the same for a file saved with", function()
    local b = Builder.triangle()
    local binary, text = b:binary(), b:text()
    local spread = text:gsub(',"', ',\n\t"'):gsub('":', '" : ') .. "\n"
    for name, variant in pairs {
      ["indents"] = spread,
      ["CRLF"] = spread:gsub("\n", "\r\n"),
      ["a byte order mark"] = "\239\187\191" .. text,
      ["the zero byte of a C string"] = text .. "\0",
      ["escaped slashes"] = text:gsub("/", "\\/"),
      ["escaped keys"] = text:gsub('"mesh"', '"\\u006desh"'),
      ["whole numbers as decimals"] = text:gsub('"count":3', '"count":3.0'):gsub("5126", "5.126e3"),
      ["null for what is absent"] = text:gsub('"mesh"', '"children":null,"mesh"'),
      ["a key twice"] = text:gsub('"mesh"', '"mesh":7,"mesh"'),
      ["base64 without padding"] = text:gsub("=", ""),
      ["another media type"] = text:gsub("data:application/octet%-stream", "DATA:application/gltf-buffer"),
      ["percent-escaped data"] = b:text(
        "data:," .. b.data:gsub(".", function(c) return ("%%%02x"):format(c:byte()) end)
      ),
      ["a later minor version"] = text:gsub('"2.0"', '"2.3"'),
      ["a newline after its chunks"] = binary .. "\n",
    } do
      it(name, function() assert.same(TRIANGLE, (assert(stc.parse_gltf(variant)))) end)
    end
  end)

  it("takes the default scene, or else the first", function()
    local b = Builder.triangle()
    b:add("scenes", { nodes = { b:add("nodes", { name = "other" }) } })
    assert.same({ "face" }, field_of(select(2, parse(b)), "name"))
    b.json.scene = 1
    local model, nodes = parse(b)
    assert.same({ { vertices = {}, indices = {}, materials = {} }, { "other" } }, { model, field_of(nodes, "name") })
  end)

  it("lists nodes depth first, empty ones too, and shares their meshes", function()
    local b = Builder.triangle()
    local arm = b:node({ name = "arm" }, 0)
    b:node { name = "twin", mesh = 0, translation = { 0, 0, 5 } }
    b:node({ name = "leg" }, 0)
    b:node({ mesh = 0 }, arm)
    local model, nodes = parse(b)
    assert.same({ "face", "arm", false, "leg", "twin" }, field_of(nodes, "name"))
    expect.list({ false, nodes[1], nodes[2], nodes[1], false }, field_of(nodes, "parent"))
    local mesh = nodes[1].mesh
    expect.list({ mesh, false, mesh, false, mesh }, field_of(nodes, "mesh"))
    assert.same({ 1, 2, 3, 4, 5, 6, 7, 8, 9 }, model.indices)
    assert.same({ 0, 0, 5, 1, 0, 5, 0, 1, 5 }, { unpack(model.vertices, 19, 27) })
  end)

  it("follows a chain of 20,000 nodes", function()
    local b, count = Builder.triangle(), 20000
    for parent = 0, count - 1 do
      b:node({ translation = { 1, 0, 0 } }, parent)
    end
    assert.same({ count, 0, 0 }, select(2, parse(b))[count + 1].position)
  end)

  describe("reads extras", function()
    local function extras(json)
      local b = Builder.new()
      b:node { extras = Builder.raw(json) }
      return select(2, parse(b))[1].extras
    end

    it("as Lua values, with nulls left out", function()
      local json = '{"a":[1,-2.5e1,null,true],"b":{"c":false,"d":null},"e":[],"":"x"}'
      assert.same({ a = { 1, -25, nil, true }, b = { c = false }, e = {}, [""] = "x" }, extras(json))
      assert.same({ "note", 3 }, { extras('"note"'), extras("3"), extras("null") })
    end)

    it("with whole numbers as Lua reads them", function()
      for _, word in ipairs { "3", "3.0", "-7", "9007199254740993", "123456789012345678901234567890" } do
        assert.equal(tostring(tonumber(word)), tostring(extras(word)))
      end
    end)

    it("with escapes undone into UTF-8", function()
      assert.equal('"\\/\b\f\n\r\t\0', extras([["\"\\\/\b\f\n\r\t\u0000"]]))
      assert.equal("ü€😀ü€😀", extras([["\u00fc\u20AC\ud83d\ude00ü€😀"]]))
      assert.equal("\239\191\189a", extras([["\ud83da"]]))
    end)

    it("nested up to the limit", function()
      local value, depth = extras(("["):rep(197) .. ("]"):rep(197)), 0
      while value do
        value, depth = value[1], depth + 1
      end
      assert.equal(197, depth)
    end)
  end)

  it("unfolds strips and fans with one winding", function()
    local b = Builder.new()
    local strip, fan = b:primitive(SQUARE), b:primitive(SQUARE, { 0, 1, 3, 2 })
    strip.mode, fan.mode = 5, 6
    assert.same({ 1, 2, 3, 2, 4, 3, 6, 8, 5, 8, 7, 5 }, model_of(b, strip, fan).indices)
  end)

  it("gives each triangle its material's name, or false", function()
    local b = Builder.new()
    local unnamed, ice = b:primitive(CORNERS), b:primitive(SQUARE, { 0, 1, 2, 1, 3, 2 }, "ice")
    unnamed.material = b:add("materials", { doubleSided = true })
    assert.same({ false, "ice", "ice", false }, model_of(b, b:primitive(CORNERS), ice, unnamed).materials)
  end)

  it("leaves out points, lines, skins, morphs, animations and other extensions", function()
    local b = Builder.triangle()
    local line = b:primitive(SQUARE)
    line.mode = 1
    table.insert(b.json.meshes[1].primitives, line)
    b:node { mesh = b:add("meshes", { primitives = { line, { attributes = { NORMAL = 0 } } } }) }
    b.json.meshes[1].primitives[1].targets, b.json.meshes[1].weights = { { POSITION = 0 } }, { 1 }
    b.json.nodes[1].skin, b.json.skins, b.json.animations = 0, { { joints = { 1 } } }, { { channels = {} } }
    b.json.extensionsRequired = { "KHR_lights_punctual", "KHR_texture_basisu", "KHR_mesh_quantization" }
    local model, nodes = parse(b)
    assert.same({ TRIANGLE, false }, field_of(nodes, "mesh"))
    assert.same(TRIANGLE, model)
  end)

  it("keeps only the vertices that triangles use", function()
    for _, count in ipairs { 5, 500 } do
      local b, vertices = Builder.new(), {}
      for i = 1, 3 * count do
        vertices[i] = i
      end
      local model = model_of(b, b:primitive(vertices, { 4, 0, 2 }))
      assert.same({ { 1, 2, 3, 7, 8, 9, 13, 14, 15 }, { 3, 1, 2 } }, { model.vertices, model.indices })
    end
  end)

  it("reads indices of each size", function()
    for _, component in ipairs { Builder.UINT8, Builder.UINT16, Builder.UINT32 } do
      local b = Builder.new()
      local primitive = b:primitive(CORNERS)
      primitive.indices = b:accessor({ 2, 0, 1 }, "SCALAR", component)
      assert.same({ 3, 1, 2 }, model_of(b, primitive).indices)
    end
  end)

  it("reads quantised positions, plain and normalised", function()
    for component, range in pairs {
      [Builder.INT8] = { -128, 127 },
      [Builder.UINT8] = { 0, 255 },
      [Builder.INT16] = { -32768, 32767 },
      [Builder.UINT16] = { 0, 65535 },
    } do
      local b, low, high = Builder.new(), range[1], range[2]
      local values = { low, high, 100, 0, 0, 0, 1, 1, 1 }
      local plain = { attributes = { POSITION = b:accessor(values, "VEC3", component) } }
      local normalised = { attributes = { POSITION = b:accessor(values, "VEC3", component, true) } }
      local vertices = model_of(b, plain, normalised).vertices
      assert.same({ low, high, 100 }, { unpack(vertices, 1, 3) })
      assert.same({ low < 0 and -1 or 0, 1 }, { unpack(vertices, 10, 11) })
      assert.near(100 / high, vertices[12], 1e-7)
    end
  end)

  it("reads positions that are interleaved with other data", function()
    local b = Builder.new()
    local view = b:view(b.pack({ 9, 0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0 }, b.FLOAT), 16)
    local accessor = { bufferView = view, byteOffset = 4, type = "VEC3", componentType = b.FLOAT, count = 3 }
    assert.same(CORNERS, model_of(b, { attributes = { POSITION = b:add("accessors", accessor) } }).vertices)
  end)

  it("applies sparse values to positions, to indices and to zeros", function()
    local b = Builder.new()
    local primitive = b:primitive({ 7, 7, 7, 8, 8, 8, 9, 9, 9 }, { 0, 0, 0 })
    local places = { bufferView = b:view("\1\2"), componentType = b.UINT8 }
    local function sparse(values, component)
      return { count = 2, indices = places, values = { bufferView = b:view(b.pack(values, component)) } }
    end
    b.json.accessors[1].sparse = sparse({ 1, 0, 0, 0, 1, 0 }, b.FLOAT)
    b.json.accessors[2].sparse = sparse({ 2, 1 }, b.UINT16)
    local model = model_of(b, primitive)
    assert.same({ { 7, 7, 7, 1, 0, 0, 0, 1, 0 }, { 1, 3, 2 } }, { model.vertices, model.indices })
    b.json.accessors[1].bufferView = nil
    assert.same(CORNERS, parse(b).vertices)
  end)
end)

describe("the pose of a glTF node", function()
  local function cross(a, b)
    local x, y, z = a[1], a[2], a[3]
    return { y * b[3] - z * b[2], z * b[1] - x * b[3], x * b[2] - y * b[1] }
  end

  local function place(point, position, q, scale)
    local v = { point[1] * scale[1], point[2] * scale[2], point[3] * scale[3] }
    local once = cross(q, v)
    local twice = cross(q, once)
    for k = 1, 3 do
      v[k] = position[k] + v[k] + 2 * (q[4] * once[k] + twice[k])
    end
    return v
  end

  local function corner(mesh, i) return { unpack(mesh.vertices, 3 * mesh.indices[i] - 2, 3 * mesh.indices[i]) } end
  local function mirrors(scale) return scale[1] * scale[2] * scale[3] < 0 end

  local function as_matrix(pose)
    local matrix = {}
    for column = 1, 4 do
      local axis = { 0, 0, 0 }
      axis[column] = 1
      local image = place(axis, column == 4 and pose.translation or { 0, 0, 0 }, pose.rotation, pose.scale)
      image[4] = column == 4 and 1 or 0
      for row = 1, 4 do
        matrix[#matrix + 1] = image[row]
      end
    end
    return { matrix = matrix }
  end

  it("puts its mesh where the chain of its ancestors does, facing the same way", function()
    local random, points = new_random(1), { { 1, 0, 0 }, { 0, 2, 0 }, { 0, 0, 3 } }
    for _ = 1, 200 do
      local b, poses, parent = Builder.new(), {}, nil
      local mesh, is_even = b:mesh { 1, 0, 0, 0, 2, 0, 0, 0, 3 }, random:chance(0.5)
      for depth = 1, random:integer(1, 3) do
        local pose = { translation = random:vec(-5, 5), rotation = random:orientation(), scale = random:vec(0.5, 2) }
        for k = 3, 1, -1 do
          pose.scale[k] = pose.scale[is_even and 1 or k] * (random:chance(0.2) and -1 or 1)
        end
        poses[depth] = pose
        parent = b:node(random:chance(0.5) and pose or as_matrix(pose), parent)
      end
      b.json.nodes[parent + 1].mesh = mesh
      local model, nodes = parse(b)
      local node, is_mirrored, wanted = nodes[#nodes], false, { unpack(points) }
      for depth = #poses, 1, -1 do
        local pose = poses[depth]
        is_mirrored = is_mirrored ~= mirrors(pose.scale)
        for i = 1, 3 do
          wanted[i] = place(wanted[i], pose.translation, pose.rotation, pose.scale)
        end
      end
      for i = 1, 3 do
        local reversed = (4 - i) % 3 + 1
        expect.numbers(wanted[is_mirrored and reversed or i], unpack(corner(model, i)))
        local own = corner(node.mesh, mirrors(node.scale) and reversed or i)
        expect.numbers(corner(model, i), unpack(place(own, node.position, node.orientation, node.scale)))
      end
      if is_even then assert.same({ 1, 0, 0, 0, 2, 0, 0, 0, 3 }, node.mesh.vertices) end
    end
  end)

  it("keeps a mirror as written, and the shared mesh too", function()
    local b = Builder.triangle()
    b:node { mesh = 0, scale = { 1, 1, -2 } }
    local model, nodes = parse(b)
    assert.same({ 1, 2, 3, 4, 6, 5 }, model.indices)
    assert.same({ 1, 1, -2 }, nodes[2].scale)
    assert.equal(nodes[1].mesh, nodes[2].mesh)
    assert.same(TRIANGLE, nodes[2].mesh)
  end)

  it("has no scale of zero: that is baked into a mesh of its own", function()
    local b = Builder.triangle()
    b:node { mesh = 0, scale = { 3, 0, 1 }, translation = { 0, 5, 0 } }
    b:node { scale = { 0, 0, 0 } }
    local _, nodes = parse(b)
    assert.same({ { 0, 5, 0 }, { 1, 1, 1 }, { 1, 1, 1 } }, { nodes[2].position, nodes[2].scale, nodes[3].scale })
    assert.same({ 0, 0, 0, 3, 0, 0, 0, 0, 0 }, nodes[2].mesh.vertices)
    assert.same(TRIANGLE, nodes[1].mesh)
  end)

  it("bakes in a scale that brings huge coordinates within range", function()
    local b = Builder.new()
    b:node { mesh = b:mesh { 0, 0, 0, 2 ^ 24, 0, 0, 0, 2 ^ 24, 0 }, scale = { 2 ^ -24, 2 ^ -24, 2 ^ -24 } }
    local node = select(2, parse(b))[1]
    assert.same({ CORNERS, { 1, 1, 1 } }, { node.mesh.vertices, node.scale })
  end)

  it("leaves its GPU instances to a mesh of its own", function()
    local b = Builder.triangle()
    local attributes = {
      TRANSLATION = b:accessor({ 0, 0, 1, 0, 0, 2 }, "VEC3", b.FLOAT),
      ROTATION = b:accessor({ 0, 0, 127, 0, 0, 0, 0, 127 }, "VEC4", b.INT8, true),
      SCALE = b:accessor({ 1, 1, 1, -3, 1, 1 }, "VEC3", b.FLOAT),
    }
    b:node {
      mesh = 0,
      translation = { 10, 0, 0 },
      extensions = { EXT_mesh_gpu_instancing = { attributes = attributes } },
    }
    local model, nodes = parse(b)
    expect.numbers({ 0, 0, 1, -1, 0, 1, 0, -1, 1, 0, 0, 2, -3, 0, 2, 0, 1, 2 }, unpack(nodes[2].mesh.vertices))
    assert.same({ { 1, 2, 3, 4, 6, 5 }, { "stone", "stone" } }, { nodes[2].mesh.indices, nodes[2].mesh.materials })
    expect.numbers({ 10, 0, 2, 7, 0, 2, 10, 1, 2 }, unpack(model.vertices, 19, 27))
  end)
end)
