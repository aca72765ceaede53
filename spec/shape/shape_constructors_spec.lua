local model = require("spec.support.shape_model")
local new_random = require("spec.support.random")
local stc = require("stc")

local function fails(kind, fields, text)
  assert.error_matches(function() stc[kind](fields) end, kind .. ": " .. text, 1, true)
end

describe("a shape's constructor", function()
  it("gives each type its constant and its name", function()
    local random = new_random(1)
    for number, kind in ipairs({ "sphere", "aabb", "plane", "obb", "capsule", "cylinder", "hull" }) do
      local fields = model.random_fields(random, kind)
      assert.is_nil(stc[kind](fields):get_name())
      fields.name = "my " .. kind
      local shape = stc[kind](fields)
      assert.equal(number, shape:get_type())
      assert.equal(number, stc[kind:upper()])
      assert.equal("my " .. kind, shape:get_name())
      assert.equal("my " .. kind, shape:get_params().name)
      assert.matches(kind, tostring(shape))
    end
  end)

  it("defaults to the origin, unturned", function()
    local center, orientation = { 0, 0, 0 }, { 0, 0, 0, 1 }
    assert.same({ radius = 2, center = center }, stc.sphere({ radius = 2 }):get_params())
    assert.same(
      { half_extents = { 1, 2, 3 }, center = center, orientation = orientation },
      stc.obb({ half_extents = { 1, 2, 3 } }):get_params()
    )
    for _, make in ipairs({ stc.capsule, stc.cylinder }) do
      assert.same(
        { radius = 1, height = 5, center = center, orientation = orientation },
        make({ radius = 1, height = 5 }):get_params()
      )
    end
    assert.same(
      { normal = { 0, 1, 0 }, point = center, solid = false },
      stc.plane({ normal = { 0, 3, 0 } }):get_params()
    )
  end)

  it("reports its second form as the first", function()
    assert.same(
      { min = { 0, -1, -2 }, max = { 2, 3, 4 } },
      stc.aabb({ half_extents = { 1, 2, 3 }, center = { x = 1, y = 1, z = 1 } }):get_params()
    )
    assert.same(
      { normal = { 0, 0, -1 }, point = { 0, 0, -3 }, solid = true },
      stc.plane({ normal = { 0, 0, -5 }, distance = 3, solid = true }):get_params()
    )
    assert.same(
      { radius = 1, height = 6, center = { 1, 2, 0 }, orientation = { 0, 0, 0, 1 } },
      stc.capsule({ radius = 1, from = { 1, 4, 0 }, to = { 1, 0, 0 } }):get_params()
    )
  end)

  it("lays a capsule between any two points", function()
    local random = new_random(2)
    for i = 1, 50 do
      local from = random:vec(-5, 5)
      local to, direction = i == 1 and from or random:vec(-5, 5), random:direction()
      local params = stc.capsule({ radius = 0.5, from = from, to = to }):get_params()
      local expected = math.max(model.dot(from, direction), model.dot(to, direction)) + 0.5
      assert.near(expected, model.reach("capsule", params, direction), 1e-5)
    end
  end)

  it("accepts its own get_params, and makes the same shape", function()
    local random = new_random(3)
    for _, kind in ipairs(model.BOUNDED) do
      for _ = 1, 50 do
        local fields = model.random_fields(random, kind)
        local params, direction = stc[kind](stc[kind](fields):get_params()):get_params(), random:direction()
        assert.near(model.reach(kind, fields, direction), model.reach(kind, params, direction), 1e-5)
      end
    end
  end)

  it("keeps half turns of a box", function()
    for _, turn in ipairs({ { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 0 } }) do
      assert.same(turn, stc.obb({ half_extents = { 1, 2, 3 }, orientation = turn }):get_params().orientation)
    end
  end)

  it("accepts sizes of zero, and a capsule that is all caps", function()
    assert.same({ 0, 0, 0, 0, 0, 0 }, { stc.sphere({ radius = 0 }):get_bounds() })
    assert.same({ -1, 0, -1, 1, 0, 1 }, { stc.obb({ half_extents = { 1, 0, 1 } }):get_bounds() })
    assert.same({ -1, 0, -1, 1, 0, 1 }, { stc.cylinder({ radius = 1, height = 0 }):get_bounds() })
    assert.same({ 0, -1, 0, 0, 1, 0 }, { stc.capsule({ radius = 0, height = 2 }):get_bounds() })
    assert.near(0.6, stc.capsule({ radius = 0.3, height = 0.6 }):get_params().height, 1e-7)
  end)

  it("keeps nothing of its table, nor of get_params'", function()
    local fields = { points = { 0, 0, 0, 1, 1, 1 } }
    local hull = stc.hull(fields)
    fields.points[4] = 9
    hull:get_params().points[5] = 9
    assert.same({ 0, 0, 0, 1, 1, 1 }, { hull:get_bounds() })
  end)

  it("names a missing field", function()
    fails("sphere", {}, "missing field 'radius'")
    fails("aabb", {}, "missing field 'half_extents' (give 'min' and 'max', or")
    fails("aabb", { min = { 0, 0, 0 } }, "missing field 'max'")
    fails("aabb", { max = { 0, 0, 0 } }, "missing field 'min'")
    fails("plane", { distance = 1 }, "missing field 'normal'")
    fails("obb", {}, "missing field 'half_extents'")
    fails("capsule", { radius = 1 }, "missing field 'height' (give")
    fails("capsule", { radius = 1, to = { 0, 0, 0 } }, "missing field 'from'")
    fails("cylinder", { radius = 1 }, "missing field 'height'")
    fails("hull", {}, "missing field 'points'")
  end)

  it("refuses a mix of two forms", function()
    local v = { 1, 1, 1 }
    fails("aabb", { min = v, max = v, center = v }, "field 'center' cannot be given with 'min'")
    fails("aabb", { max = v, half_extents = v }, "field 'half_extents' cannot be given with 'max'")
    fails("plane", { normal = v, point = v, distance = 1 }, "field 'distance' cannot be given with 'point'")
    fails("capsule", { radius = 1, from = v, to = v, height = 2 }, "field 'height' cannot be given with 'from'")
    fails("capsule", { radius = 1, from = v, to = v, center = v }, "field 'center' cannot be given with 'from'")
  end)

  it("notices a call with a colon", function()
    assert.error_matches(function() stc:sphere({ radius = 1 }) end, "sphere: takes one table.*not ':'")
  end)

  it("suggests the field that was meant", function()
    fails("sphere", { raduis = 1 }, "unknown field 'raduis' (did you mean 'radius'?)")
    fails(
      "obb",
      { half_extents = { 1, 1, 1 }, centre = { 0, 0, 0 } },
      "unknown field 'centre' (did you mean 'center'?)"
    )
    fails("aabb", { half_extents = { 1, 1, 1 }, orientation = { 0, 0, 0, 1 } }, "unknown field 'orientation'")
  end)

  it("names the field that holds a bad value", function()
    for _, bad in ipairs({ -1, 0 / 0, math.huge, 2e6, "1", {}, false }) do
      fails("sphere", { radius = bad }, "field 'radius'")
      fails("cylinder", { radius = 1, height = bad }, "field 'height'")
      assert.error_matches(function() stc.obb({ half_extents = { 1, bad, 1 } }) end, "field 'half_extents'")
    end
    fails("sphere", 1, "argument 'fields'")
    fails("sphere", { radius = 1, name = 7 }, "field 'name'")
    fails("plane", { normal = { 0, 0, 0 } }, "field 'normal'")
    fails("plane", { normal = { 0, 1, 0 }, solid = 1 }, "field 'solid'")
    fails("obb", { half_extents = { 1, 1, 1 }, orientation = { 0, 0, 0, 0 } }, "field 'orientation'")
    fails("aabb", { min = { 0, 2, 0 }, max = { 1, 1, 1 } }, "field 'min' must not be above field 'max', but is along y")
    fails("capsule", { radius = 1, height = 1.5 }, "field 'height' must be at least 2 * radius")
  end)

  it("names the bad item among a hull's points", function()
    fails("hull", { points = 3 }, "field 'points' must be a list of numbers or of vectors")
    fails("hull", { points = {} }, "field 'points' must have at least one point")
    fails("hull", { points = { 1, 2, 3, 4 } }, "field 'points' must have three numbers a point, got 4 numbers")
    fails("hull", { points = { 1, 0 / 0, 3 } }, "item 2 of field 'points'")
    fails("hull", { points = { 1, 2, "3" } }, "item 3 of field 'points'")
    fails("hull", { points = { 1, 2, 2e6 } }, "item 3 of field 'points'")
    fails("hull", { points = { { 1, 2, 3 }, 4 } }, "item 2 of field 'points'")
  end)
end)
