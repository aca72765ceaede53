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

-- From btGjkEpaSolver2 of Bullet 3.24, in doubles and without margins. An upright cone's radius and height; the other
-- shape's type, half width, height, centre and orientation; and their distance, which is negative for a depth.
local FROM_BULLET = {
  { 0.3, 0.9, "obb", 0.9, 1, { -0.3, 2.2, 1 }, { -1, 9, -4, 5 }, 0.69632 },
  { 0.5, 1.5, "cylinder", 0.3, 0.6, { -0.4, -1, -2.2 }, { 0, 1, 3, 8 }, 1.44895 },
  { 1.1, 1.1, "cone", 0.6, 1.1, { -2, 0.8, -1 }, { 3, 8, 4, 2 }, 1.32448 },
  { 0.6, 1.4, "obb", 1, 1.9, { -1.1, -2.1, 1.1 }, { 2, -5, 9, 8 }, 0.56529 },
  { 0.5, 0.8, "cylinder", 0.7, 1.7, { 1.8, 2, -1.7 }, { -1, 0, -2, 7 }, 1.90382 },
  { 0.6, 1.9, "cone", 0.4, 1.2, { -1.8, -1.3, -0.1 }, { 0, 2, -2, 9 }, 0.97798 },
  { 0.7, 1.2, "obb", 0.5, 0.9, { 1.5, -0.2, 1.2 }, { 9, -4, -6, 6 }, 0.61832 },
  { 0.4, 1, "cylinder", 0.3, 1.2, { 0.2, -0.7, -0.9 }, { 3, -4, -2, 9 }, -0.02867 },
  { 0.7, 1.4, "cone", 0.8, 1.1, { -0.4, 2.2, 1.8 }, { 6, -6, -3, 7 }, 1.65566 },
  { 0.6, 1.3, "obb", 0.7, 1.1, { 0.6, 0.6, 0.7 }, { 0, -5, -2, 4 }, -0.06667 },
  { 0.3, 1.9, "cylinder", 0.3, 1.2, { 0.9, 1.3, 0.1 }, { 4, 4, 4, 9 }, 0.67057 },
  { 0.7, 1.9, "cone", 1, 0.5, { -1.6, -0.9, 0.7 }, { 2, 1, -5, 8 }, 0.74859 },
  { 1.2, 0.8, "obb", 1, 1.2, { 1.6, 0.7, -0.1 }, { 3, 6, 6, 2 }, 0.06177 },
  { 0.8, 1.1, "cylinder", 0.3, 1.2, { -1.8, 1.1, 1.3 }, { 0, -2, -7, 7 }, 1.59688 },
  { 0.6, 1.5, "cone", 0.5, 1.1, { -0.9, 1.3, -1.5 }, { 9, -2, -5, 5 }, 1.33930 },
  { 0.8, 2.1, "obb", 0.9, 1.7, { -0.1, 0, -0.6 }, { -1, 6, 5, 5 }, -0.82263 },
  { 1.1, 0.9, "cylinder", 0.8, 1.9, { 0.5, -0.3, 0.7 }, { -5, -9, -2, 8 }, -1.06763 },
  { 0.6, 1, "cone", 0.4, 1.2, { -0.5, 0.4, -0.2 }, { 4, 6, -7, 8 }, 0.15641 },
  { 0.9, 1.8, "obb", 0.3, 1.2, { -0.2, 0, 0.5 }, { 0, -1, 8, 6 }, -0.34248 },
  { 1, 2, "cylinder", 0.3, 1.8, { 0.4, 0.4, 0 }, { -9, -6, -2, 4 }, -0.39877 },
  { 0.7, 2.4, "cone", 0.3, 0.8, { 0.1, 0.5, 0.2 }, { -2, 6, 2, 9 }, -0.22718 },
  { 0.4, 0.7, "obb", 0.9, 0.8, { 0.1, 0.2, -0.1 }, { -7, 6, -5, 5 }, -0.77999 },
  { 0.8, 1.3, "cylinder", 0.4, 0.5, { 0.4, 0.3, 0.5 }, { 0, -9, -5, 5 }, 0.06158 },
  { 0.8, 2.1, "cone", 0.7, 2, { 0, -0.3, -0.4 }, { -6, 1, 7, 9 }, -0.59414 },
  { 1.2, 1.8, "obb", 0.4, 1.5, { -0.1, 0.6, 0.3 }, { 9, 7, 2, 2 }, -0.45303 },
  { 0.4, 1.8, "cylinder", 0.6, 1.7, { 0.7, 0.1, -0.2 }, { -6, 4, -9, 5 }, -0.13805 },
  { 0.5, 1.3, "cone", 0.9, 1.3, { -0.7, 0.5, -0.7 }, { 3, -3, 7, 1 }, -0.21635 },
  { 0.9, 0.8, "obb", 1, 0.5, { 0, 0, -0.3 }, { 4, -8, -1, 6 }, -0.75917 },
  { 0.4, 0.9, "cylinder", 0.5, 0.5, { 0.1, -0.3, 0.7 }, { -9, 9, 9, 3 }, -0.16993 },
  { 0.8, 0.5, "cone", 0.3, 1.8, { -0.2, 0.6, -0.4 }, { -1, -7, 5, 7 }, -0.28968 },
}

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

  it("is as far from boxes, cylinders and cones, or as deep in them, as Bullet says", function()
    for _, row in ipairs(FROM_BULLET) do
      local cone, fields = stc.cone({ radius = row[1], height = row[2] }), { center = row[6], orientation = row[7] }
      if row[3] == "obb" then
        fields.half_extents = { row[4], row[5] / 2, row[4] }
      else
        fields.radius, fields.height = row[4], row[5]
      end
      local other = stc[row[3]](fields)
      local depth = cone:get_contact(other) or 0
      assert.near(row[8], cone:get_distance(other) - depth, 2e-4 + 0.01 * depth)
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
