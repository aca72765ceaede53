local expect = require("spec.support.expect")
local new_random = require("spec.support.random")
local random_shapes = require("spec.support.random_shapes")
local stc = require("stc")

-- A row of triangles along x, of which number n lies under (n - 0.75, 0.25).
local function strip(count, fields)
  fields.vertices = {}
  for x = 0, count - 1 do
    for _, corner in ipairs({ { x, 0, 0 }, { x + 1, 0, 0 }, { x, 0, 1 } }) do
      table.insert(fields.vertices, corner)
    end
  end
  return stc.mesh(fields)
end

describe("materials", function()
  it("are kept by every type, its params, its copies and its body", function()
    local random = new_random(1)
    for _, kind in ipairs(random_shapes.ALL) do
      local fields = random_shapes.fields(random, kind)
      local plain = stc[kind](fields)
      assert.is_nil(plain:get_material())
      assert.is_nil(plain:get_params().material)
      for _, material in ipairs({ "ice", "", 0, 2.5 }) do
        fields.material = material
        local shape = stc[kind](fields)
        assert.equal(material, shape:get_material())
        assert.equal(material, stc[kind](shape:get_params()):get_material(nil))
        assert.equal(material, shape:get_transformed_copy({ 1, 2, 3 }):get_material())
        assert.equal(material, plain:apply_transform(shape):get_material())
      end
    end
  end)

  it("are those of the triangle hit, or else the shape's", function()
    local random, materials = new_random(2), {}
    for i = 1, 200 do
      materials[i] = materials[i - 1]
      if i == 1 or random:chance(0.4) then materials[i] = random:pick({ "wood", "tin", 7, false }) end
    end
    local mesh = strip(200, { materials = materials, material = "stone" })
    for _, subject in ipairs({ mesh, mesh:get_transformed_copy(), stc.mesh(mesh:get_params()) }) do
      for i = 1, 200 do
        local shape, triangle = select(8, subject:raycast(i - 0.75, 1, 0.25, i - 0.75, -1, 0.25))
        assert.equal(materials[i] or "stone", shape:get_material(triangle))
      end
      assert.same(materials, subject:get_params().materials)
    end
    assert.is_nil(strip(1, { materials = { false } }):get_material(1))
    assert.is_nil(strip(1, {}):get_params().materials)
  end)

  it("are refused unless strings or numbers, one for each triangle", function()
    expect.error(function() stc.sphere({ radius = 1, material = {} }) end, "sphere", "'material'")
    expect.error(function() stc.sphere({ radius = 1, material = 0 / 0 }) end, "sphere", "'material'")
    expect.error(function() strip(2, { materials = { "a" } }) end, "mesh", "'materials'", "2 triangles")
    expect.error(function() strip(2, { materials = { "a", true } }) end, "mesh", "'materials[2]'")
    expect.error(function() strip(2, { materials = "a" }) end, "mesh", "'materials'")
    for _, triangle in ipairs({ 0, 3, 1.5, "1" }) do
      expect.error(function() strip(2, {}):get_material(triangle) end, "get_material", "'triangle'", "1 to 2")
    end
  end)
end)

describe("a vertex", function()
  it("may be a longer list, of which three numbers count", function()
    local vertices = { { 0, 0, 0, 9, 9 }, { 1, 0, 0, "red" }, { 0, 0, 2, 9, 9, 9, 9, 9 } }
    expect.numbers({ 0, 0, 0, 1, 0, 2 }, stc.mesh({ vertices = vertices }):get_bounds())
    expect.numbers({ 0, 0, 0, 1, 0, 2 }, stc.hull({ points = vertices }):get_bounds())
    expect.error(function() stc.hull({ points = { { 0, "0", 0, 1, 1 } } }) end, "y of item 1 of field 'points'")
  end)
end)
