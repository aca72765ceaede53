-- Mistakes that would otherwise pass in silence, and one that is none.
local expect = require("spec.support.expect")
local stc = require("stc")

describe("a misspelt method", function()
  local body, manager, shape = stc.body({}), stc.manager(), stc.sphere({ radius = 1 })

  it("is an error that offers the right one", function()
    for _, case in ipairs({
      { body, "getPosition", "get_position" },
      { body, "setposition", "set_position" },
      { body, "tranlsate", "translate" },
      { body, "set_oreintaton", "set_orientation" },
      { manager, "on_entr", "on_enter" },
      { manager, "Add", "add" },
      { manager, "check_collision", "check_collisions" },
      { shape, "rayCast", "raycast" },
    }) do
      expect.error(function() return case[1][case[2]] end, "slips_spec.lua", "'" .. case[2] .. "'", "mean '" .. case[3])
    end
  end)

  it("is told from a field that a script merely looks for", function()
    local keys = { "x", "hp", "name", "type", "data", "position", "rotation", "scale", "_clone", "", 1, true }
    for _, key in ipairs(keys) do
      assert.is_nil(body[key])
      assert.is_nil(manager[key])
      assert.is_nil(shape[key])
    end
  end)
end)

describe("a second argument", function()
  it("is refused by remove and add_shape, which then do nothing", function()
    local manager, a, b, shape = stc.manager(), stc.body({}), stc.body({}), stc.sphere({ radius = 1 })
    manager:add(a, b)
    expect.error(function() manager:remove(a, b) end, "remove", "one body")
    expect.error(function() a:add_shape(shape, shape) end, "add_shape", "one shape")
    assert.same({ 2, 0 }, { #manager, #a:get_shapes() })
    assert.is_true(manager:remove(a, 0.5, shape))
  end)

  it("is refused by remove_shape, and as a list or stc.ANY after a ray's filter", function()
    local manager, shape = stc.manager(), stc.sphere({ radius = 1 })
    local body = stc.body({ shapes = { shape, shape } })
    expect.error(function() body:remove_shape(shape, shape) end, "remove_shape", "one shape")
    assert.equal(2, #body:get_shapes())
    for _, second in ipairs({ { "door", "gate" }, stc.ANY }) do
      expect.error(function() manager:raycast(0, 0, 0, 1, 0, 0, "wall", second) end, "raycast", "in one list")
    end
  end)
end)

describe("a body's scale of 0", function()
  it("counts as a millionth", function()
    local body = stc.body({ scale = 0, position = { 2, 0, 0 }, shapes = { stc.aabb({ half_extents = { 1, 1, 1 } }) } })
    assert.near(1e-6, body:get_scale(), 1e-12)
    expect.numbers({ 2, 0, 0, 2, 0, 0 }, body:get_bounds())
    expect.numbers({ 1, 0, -3, 3, 0, 3 }, body:set_scale(1, 0, 3):get_bounds())
    assert.near(1e6, select(2, body:to_local(2, 1, 0)), 1)
  end)
end)
