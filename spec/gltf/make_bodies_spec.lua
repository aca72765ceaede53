local Builder = require("spec.support.gltf_builder")
local expect = require("spec.support.expect")
local stc = require("stc")

local EIGHTH_TURN = { 0, math.sin(math.pi / 8), 0, math.cos(math.pi / 8) }

-- The nodes of a scene in which each of these has one stone cube, unless its `mesh` is false.
local function cubes(...)
  local b = Builder.new()
  local cube = b:cube("stone")
  for _, fields in ipairs { ... } do
    fields.mesh = fields.mesh == nil and cube or nil
    b:node(fields)
  end
  return select(2, assert(stc.parse_gltf(b:binary())))
end

local function shape_of(body) return body:get_shapes()[1] end

describe("make_bodies", function()
  it("makes a body for each node with a mesh, with its name and pose", function()
    local wall = { name = "wall", translation = { 5, 0, 0 }, scale = { 1, -2, 3 } }
    local bodies = stc.make_bodies(cubes({ name = "spawn", mesh = false }, wall, { rotation = EIGHTH_TURN }))
    assert.same({ 2, "wall", 0, {} }, { #bodies, bodies[1]:get_name(), bodies[1]:get_type(), bodies[1]:get_tags() })
    assert.is_nil(bodies[1]:get_manager())
    expect.numbers({ 4, -2, -3, 6, 2, 3 }, bodies[1]:get_bounds())
    expect.numbers({ -math.sqrt(2), -1, -math.sqrt(2) }, bodies[2]:get_bounds())
    assert.same({}, stc.make_bodies {})
  end)

  it("lets each of a node's extras replace its default", function()
    local nodes = cubes(
      { extras = { hp = 1 } },
      { extras = { type = 7, tags = { "a, b" } } },
      { extras = { tags = " hot,  very wet ,, ", collider = "box" } },
      { extras = { tags = "" } }
    )
    local seen = {}
    for i, body in ipairs(stc.make_bodies(nodes, { type = "level", tags = { "solid" }, collider = "hull" })) do
      seen[i] = { body:get_type(), body:get_tags(), shape_of(body):get_type() }
    end
    assert.same({
      { "level", { "solid" }, stc.HULL },
      { 7, { "a, b" }, stc.HULL },
      { "level", { "hot", "very wet" }, stc.OBB },
      { "level", {}, stc.HULL },
    }, seen)
  end)

  it("makes each collider, with the mesh's material", function()
    local nodes, speck = cubes { scale = { 2, 1, 1 }, rotation = EIGHTH_TURN }, stc.sphere { radius = 0.1 }
    for collider, is_solid in pairs { mesh = false, solid = true, hull = true, box = true } do
      local body = stc.make_bodies(nodes, { collider = collider })[1]
      assert.equal(is_solid, stc.get_collision(body, speck), collider)
      local _, x, y, z, _, _, _, shape, triangle = body:raycast(9, 0.5, -9, 0, 0.5, 0)
      expect.numbers({ math.sqrt(2), 0.5, -math.sqrt(2) }, x, y, z)
      assert.equal("stone", shape:get_material(triangle))
    end
    assert.same({}, stc.make_bodies(nodes, { collider = "none" })[1]:get_shapes())
  end)

  it("puts a box or a hull round a flat mesh, with no material if that has several", function()
    local mesh = { vertices = { 1, 2, 1, 3, 2, 1, 1, 2, 5, 3, 2, 5 }, indices = { 1, 2, 3, 2, 4, 3 } }
    mesh.materials = { "mud", "ice" }
    for _, collider in ipairs { "box", "hull" } do
      local body = stc.make_bodies({ { mesh = mesh } }, { collider = collider })[1]
      expect.numbers({ 1, 2, 1, 3, 2, 5 }, body:get_bounds())
      assert.is_nil(shape_of(body):get_material())
    end
  end)

  it("makes a body of an object that was scaled down to a sheet, a line or a point", function()
    for _, scale in ipairs { { 2, 0, 3 }, { 0, 0, 3 }, { 0, 0, 0 }, { 1e-9, 1e-9, 1e-9 } } do
      local nodes = cubes { scale = scale, translation = { 5, 0, 0 } }
      for _, collider in ipairs { "mesh", "hull", "box" } do
        local body = stc.make_bodies(nodes, { collider = collider })[1]
        expect.numbers({ 5 - scale[1], 0, -scale[3], 5 + scale[1], 0, scale[3] }, body:get_bounds())
      end
    end
  end)

  it("shares a shape among nodes with one mesh and collider", function()
    local bodies = stc.make_bodies(cubes({ name = "a" }, { extras = { collider = "box" } }, { scale = { 2, 2, 2 } }))
    assert.equal(shape_of(bodies[1]), shape_of(bodies[3]))
    assert.not_equal(shape_of(bodies[1]), shape_of(bodies[2]))
  end)

  it("gives each body its own deep copy of the extras, or an empty table", function()
    local nodes = cubes({ extras = { tags = "a,b", loot = { gold = 3 } } }, { name = "b" }, { name = "c" })
    local bodies = stc.make_bodies(nodes)
    assert.same({ { tags = "a,b", loot = { gold = 3 } }, {} }, { bodies[1]:get_data(), bodies[2]:get_data() })
    assert.not_equal(bodies[2]:get_data(), bodies[3]:get_data())
    bodies[1]:get_data().loot.gold = 0
    assert.equal(3, nodes[1].extras.loot.gold)
  end)

  it("names the node whose extras are bad", function()
    for words, extras in pairs {
      ["did you mean 'hull'"] = { collider = "hul" },
      ["'collider'"] = { collider = true },
      ["'type'"] = { type = 1.5 },
      ["'tags"] = { tags = { "a", 2 } },
    } do
      local nodes = cubes({ name = "wall" }, { name = "lake", extras = extras })
      expect.error(function() stc.make_bodies(nodes) end, "make_bodies_spec.lua", "make_bodies: node 2 ('lake')", words)
    end
    local _, open = stc.parse_gltf(Builder.triangle():binary())
    expect.error(function() stc.make_bodies(open, { collider = "solid" }) end, "node 1 ('face')", "edge")
  end)

  it("refuses bad defaults, even with no node to use them", function()
    expect.error(function() stc.make_bodies({}, { colider = "box" }) end, "make_bodies", "did you mean 'collider'")
    expect.error(function() stc.make_bodies({}, { collider = "cube" }) end, "make_bodies", "'defaults'", "'collider'")
    expect.error(function() stc.make_bodies({}, { type = {} }) end, "make_bodies", "'defaults'", "'type'")
    expect.error(function() stc.make_bodies({}, { tags = { 1 } }) end, "make_bodies", "'defaults'", "'tags")
    expect.error(function() stc.make_bodies({}, "level") end, "make_bodies: argument 'defaults' must be a table")
  end)

  it("refuses the first result of the reader in place of the second", function()
    local model = stc.parse_gltf(Builder.triangle():binary())
    expect.error(function() stc.make_bodies(model) end, "make_bodies: argument 'nodes'", "the second result")
    expect.error(function() stc.make_bodies { "wall" } end, "make_bodies: node 1 must be a table")
    expect.error(function() stc.make_bodies { { mesh = 1 } } end, "make_bodies: node 1: field 'mesh'")
  end)
end)
