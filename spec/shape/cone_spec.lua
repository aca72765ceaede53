local expect = require("spec.support.expect")
local model = require("spec.support.shape_model")
local new_random = require("spec.support.random")
local stc = require("stc")

-- How far a point lies outside an upright cone round the origin: the signed distance to a triangle, in its plane.
local function signed_distance(radius, height, point)
  local x, y = math.sqrt(point[1] ^ 2 + point[3] ^ 2), point[2] + height / 2
  local along = math.min(math.max(((radius - x) * radius + y * height) / (radius ^ 2 + height ^ 2), 0), 1)
  local to_side = math.sqrt((x - radius * (1 - along)) ^ 2 + (y - height * along) ^ 2)
  local to_base = math.sqrt(math.max(x - radius, 0) ^ 2 + y ^ 2)
  return math.min(to_side, to_base) * ((y > 0 and x / radius + y / height < 1) and -1 or 1)
end

describe("stc.cone", function()
  it("stands along y with its tip up, or reaches from its base to its tip", function()
    assert.equal(10, stc.CONE)
    local upright = stc.cone({ radius = 1, height = 4, center = { 0, 2, 0 } })
    expect.numbers({ -1, 0, -1, 1, 4, 1 }, upright:get_bounds())
    expect.numbers({ 0.8, 0.5, 2, 0 }, upright:raycast(0.5, 10, 0, 0.5, 0, 0))
    for _, to in ipairs({ { 0, -3, 0 }, { 0, 3, 0 }, { 3, 0, 0 }, { 1, -2, 2 } }) do
      local cone = stc.cone({ radius = 1, from = { 0, 0, 0 }, to = to })
      for _, same in ipairs({ cone, stc.cone(cone:get_params()) }) do
        local beyond = stc.sphere({ radius = 0, center = model.add(to, to, 1) })
        expect.numbers({ 3, to[1], to[2], to[3] }, same:get_distance(beyond))
      end
    end
    expect.error(function() stc.cone({ radius = 1, height = 1, to = { 0, 1, 0 } }) end, "cone", "'height'", "'to'")
  end)

  it("points the other way in a mirror", function()
    local mirrored = stc.cone({ radius = 1, height = 2 }):get_transformed_copy(nil, { 1, -2, 1 })
    for _, cone in ipairs({ mirrored, stc.cone(mirrored:get_params()) }) do
      expect.numbers({ 0.4, 0.9, 2, 0, 0, 1, 0 }, cone:raycast(0.9, 4, 0, 0.9, -1, 0))
    end
  end)

  it("is as far from a ball, or as deep in it, as the closed form says", function()
    local random = new_random(1)
    for _ = 1, 400 do
      local radius, height, turn = random:log_uniform(0.1, 2), random:log_uniform(0.1, 3), random:orientation()
      local cone = stc.cone({ radius = radius, height = height, orientation = turn })
      local point, size = random:vec(-1, 1), random:number(0, 0.5)
      local ball = stc.sphere({ radius = size, center = model.rotate(turn, point) })
      local gap = signed_distance(radius, height, point) - size
      assert.near(math.max(gap, 0), (cone:get_distance(ball)), 1e-4)
      assert.near(math.max(-gap, 0), cone:get_contact(ball) or 0, 1e-4)
    end
  end)

  it("follows the rules for rays at its tip, along its side and from its surface", function()
    local cone = stc.cone({ radius = 1, height = 2 })
    expect.numbers({ 0.5, 0, 1, 0, 0, 1, 0 }, cone:raycast(0, 2, 0, 0, 0, 0))
    expect.numbers({ 0.5, 0, 1, 0 }, cone:raycast(-1, 1, 0, 1, 1, 0))
    expect.numbers({ 0.25, -0.25, 0.5, 0 }, cone:raycast(-0.75, 1.5, 0, 1.25, -2.5, 0))
    expect.numbers({ 0, 0.5, 0, 0 }, cone:raycast(0.5, 0, 0, 0, 0, 0))
    assert.is_nil(cone:raycast(0.5, 0, 0, 2, 0, 0))
    assert.is_nil(cone:raycast(0.5, 0, 0, 1, -1, 0))
    assert.is_nil(cone:raycast(0, 0, 0, 0, 5, 0))
    assert.is_nil(cone:raycast(-1, 2, 0, 1, 2, 0))
    assert.is_nil(cone:raycast(0, 1, 0, 1, 1, 0))
  end)

  it("leaves its name to a script's own type", function()
    local function same(params) return params end
    local own, own_type =
      stc.define_shape({ name = "cone", transform = same, bounds = function() return 0, 0, 0, 1, 1, 1 end })
    assert.is_true(own_type > stc.CONE)
    assert.equal(own_type, own({}):get_type())
    assert.equal(stc.CONE, stc.cone({ radius = 1, height = 1 }):get_type())
  end)
end)
