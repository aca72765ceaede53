local stc = require("stc")

local function ball(radius, x, y, z) return stc.sphere({ radius = radius, center = { x, y, z } }) end

local function corners_of(fields)
  local half, center, points = fields.half_extents, fields.center or { 0, 0, 0 }, {}
  for i = 0, 7 do
    local signs = { i % 2 * 2 - 1, i % 4 < 2 and -1 or 1, i < 4 and -1 or 1 }
    points[i + 1] = {}
    for k = 1, 3 do
      points[i + 1][k] = center[k] + signs[k] * half[k]
    end
  end
  return points
end

local BOXES =
  { aabb = stc.aabb, obb = stc.obb, hull = function(fields) return stc.hull({ points = corners_of(fields) }) end }
local ONTO_X = { 0, 0, math.sqrt(0.5), math.sqrt(0.5) }

local function assert_near(wanted, found, tolerance)
  for i, value in ipairs(wanted) do
    assert.near(value, found[i], tolerance or 1e-5)
  end
end

local function assert_touching(wanted, a, b)
  assert.equal(wanted, stc.get_collision(a, b))
  assert.equal(wanted, b:get_collision(a))
  assert.equal(wanted, a:get_contact(b) ~= nil)
  assert.equal(wanted, b:get_distance(a) == 0)
end

-- Asks in both orders. The normal and the point are left out where several are right.
local function assert_contact(a, b, depth, normal, point)
  for _, sign in ipairs({ 1, -1 }) do
    local found, x, y, z, nx, ny, nz = a:get_contact(b)
    assert_near({ depth, 1 }, { found, nx * nx + ny * ny + nz * nz })
    assert_near(normal or {}, { sign * nx, sign * ny, sign * nz })
    assert_near(point or {}, { x, y, z })
    a, b = b, a
  end
end

describe("get_collision", function()
  local ULP = 2 ^ -21 -- of numbers from 4 to 8

  it("is exact for spheres, whose squares float32 cannot hold", function()
    assert_touching(true, ball(3 * 4097, 0, 0, 0), ball(2 * 4097, 3 * 4097, 4 * 4097, 0))
    assert_touching(false, ball(3 * 4097, 0, 0, 0), ball(2 * 4097, 3 * 4097, 4 * 4097, 0.25))
  end)

  for _, kind in ipairs({ "aabb", "obb" }) do
    local cube = BOXES[kind]({ half_extents = { 2, 2, 2 } })

    it("is exact for an unturned " .. kind .. " at a face, an edge and a corner", function()
      for _, make in ipairs({ stc.aabb, stc.obb }) do
        for _, across in ipairs({ { 0, 0 }, { 5, 0 }, { 5, -5 } }) do
          assert_touching(true, cube, make({ half_extents = { 3, 3, 3 }, center = { 5, across[1], across[2] } }))
          assert_touching(false, cube, make({ half_extents = { 3 - ULP, 3, 3 }, center = { 5, across[1], across[2] } }))
        end
      end
      assert_touching(true, cube, ball(5, 5, 6, 0))
      assert_touching(false, cube, ball(5, 5 + ULP, 6, 0))
      assert_touching(true, cube, stc.plane({ normal = { 0, 1, 0 }, distance = 2 }))
      assert_touching(false, cube, stc.plane({ normal = { 0, 1, 0 }, distance = 2 + ULP }))
    end)
  end

  it("parts boxes that only a pair of edges keeps apart", function()
    local sin, cos = math.sin(math.pi / 8), math.cos(math.pi / 8)
    local lower = stc.obb({ half_extents = { 3, 1, 1 }, orientation = { sin, 0, 0, cos } })
    for gap, wanted in pairs({ [0.001] = false, [-0.001] = true }) do
      local center = { 0, 2 * math.sqrt(2) + gap, 0 }
      assert_touching(
        wanted,
        lower,
        stc.obb({ half_extents = { 1, 1, 3 }, center = center, orientation = { 0, 0, sin, cos } })
      )
    end
  end)

  it("finds what lies behind a plane only if the plane is solid", function()
    assert_touching(false, ball(1, 0, -5, 0), stc.plane({ normal = { 0, 1, 0 } }))
    assert_touching(true, ball(1, 0, -5, 0), stc.plane({ normal = { 0, 1, 0 }, solid = true }))
  end)

  it("takes shapes of no size as points", function()
    local none = { 0, 0, 0 }
    local points = {
      ball(0, 0, 0, 0),
      stc.aabb({ half_extents = none }),
      stc.obb({ half_extents = none }),
      stc.capsule({ radius = 0, height = 0 }),
      stc.cylinder({ radius = 0, height = 0 }),
      stc.hull({ points = none }),
    }
    for _, a in ipairs(points) do
      for _, b in ipairs(points) do
        assert_contact(a, b, 0, nil, none)
        assert_touching(false, a, b:get_transformed_copy({ 1e-20, 0, 0 }))
      end
    end
  end)
end)

describe("get_contact", function()
  it(
    "is halfway into the overlap of two spheres",
    function() assert_contact(ball(1, 2.5, 0, 0), ball(2, 0, 0, 0), 0.5, { 1, 0, 0 }, { 1.75, 0, 0 }) end
  )

  it("picks a way out for shapes with one centre", function()
    assert_contact(ball(1, 3, 3, 3), ball(2, 3, 3, 3), 3)
    local post = stc.capsule({ radius = 0.5, height = 6 })
    assert_contact(post, post, 1)
    assert.near(0, select(6, ball(1, 0, 1, 0):get_contact(post)), 1e-6)
  end)

  it("leaves a cylinder with the same axis by the nearer of its side and its cap", function()
    local pipe, coin = stc.cylinder({ radius = 1, height = 10 }), stc.cylinder({ radius = 4, height = 1 })
    assert_contact(pipe, pipe, 2)
    assert_contact(coin, coin:get_transformed_copy({ 0, -0.25, 0 }), 0.75, { 0, 1, 0 })
  end)

  it("parts crossed capsules at right angles to both", function()
    local bar = stc.capsule({ radius = 0.25, from = { -2, 0, 0 }, to = { 2, 0, 0 } })
    local post = stc.capsule({ radius = 0.5, height = 4 })
    assert_contact(bar, post, 0.75)
    assert.near(1, math.abs((select(7, bar:get_contact(post)))), 1e-6)
  end)

  it("is in the middle of the stretch that parallel capsules share", function()
    local a = stc.capsule({ radius = 0.5, from = { 0, 0.8, 0 }, to = { 4, 0.8, 0 } })
    local b = stc.capsule({ radius = 0.5, from = { 2, 0, 0 }, to = { 9, 0, 0 } })
    assert_contact(a, b, 0.2, { 0, 1, 0 }, { 3, 0.4, 0 })
  end)

  for kind, box in pairs(BOXES) do
    local slab = box({ half_extents = { 4, 1, 4 }, center = { 0, -1, 0 } })

    it("is in the middle of what rests on a face of a " .. kind, function()
      local resting = {
        box({ half_extents = { 0.5, 1, 1 }, center = { 1, 0.8, 2 } }),
        stc.cylinder({ radius = 1, height = 2, center = { 1, 0.8, 2 } }),
        stc.cylinder({ radius = 1, height = 2, center = { 1, 0.8, 2 }, orientation = ONTO_X }),
        stc.capsule({ radius = 1, height = 4, center = { 1, 0.8, 2 }, orientation = ONTO_X }),
      }
      for _, shape in ipairs(resting) do
        assert_contact(shape, slab, 0.2, { 0, 1, 0 }, { 1, -0.1, 2 })
        assert_contact(shape, stc.plane({ normal = { 0, 1, 0 } }), 0.2, { 0, 1, 0 }, { 1, -0.1, 2 })
      end
    end)

    it(
      "is in the middle of the part that does not overhang a " .. kind,
      function()
        assert_contact(
          box({ half_extents = { 2, 1, 2 }, center = { 4, 0.8, 5 } }),
          slab,
          0.2,
          { 0, 1, 0 },
          { 3, -0.1, 3.5 }
        )
      end
    )

    it("takes the shortest way out of a " .. kind .. " that holds the whole shape", function()
      assert_contact(ball(0.25, 1, -1.5, 1), slab, 0.75, { 0, -1, 0 })
      assert_contact(stc.capsule({ radius = 0.1, height = 1, center = { 3.8, -1, 0 } }), slab, 0.3, { 1, 0, 0 })
    end)

    it("measures a speck on a huge " .. kind .. " far from the origin", function()
      local ground = box({ half_extents = { 2 ^ 15, 1, 2 ^ 15 }, center = { 2 ^ 19, -1, 0 } })
      local speck = stc.cylinder({ radius = 2 ^ -6, height = 2 ^ -5, center = { 2 ^ 19 + 1000, 2 ^ -7, 3 } })
      assert_contact(speck, ground, 2 ^ -7, { 0, 1, 0 })
    end)
  end

  it("leaves a two-sided plane by the nearer side, and a solid one by its front", function()
    assert_contact(ball(1, 0, -0.25, 0), stc.plane({ normal = { 0, 1, 0 } }), 0.75, { 0, -1, 0 })
    assert_contact(ball(1, 0, -0.25, 0), stc.plane({ normal = { 0, 1, 0 }, solid = true }), 1.25, { 0, 1, 0 })
  end)

  it("gives flat hulls in one plane no depth", function()
    local sheet = BOXES.hull({ half_extents = { 1, 0, 1 } })
    assert_contact(sheet, sheet:get_transformed_copy({ 1, 0, 1 }), 0, nil, { 0.5, 0, 0.5 })
  end)

  it("stays finite however large or small scaling makes the shapes", function()
    local shapes =
      { ball(1, 0, 0, 0), stc.capsule({ radius = 1, height = 3 }), stc.cylinder({ radius = 1, height = 2 }) }
    for _, box in pairs(BOXES) do
      shapes[#shapes + 1] = box({ half_extents = { 1, 1, 1 } })
    end
    for _, factor in ipairs({ 1e6, 1e-6, 1e-20 }) do
      local function scaled(shape)
        for _ = 1, 3 do
          shape = shape:get_transformed_copy(nil, factor)
        end
        return shape
      end
      for _, a in ipairs(shapes) do
        for _, b in ipairs(shapes) do
          local depth, x, y, z, nx, ny, nz = scaled(a):get_contact(scaled(b))
          assert.near(2 * factor ^ 3, depth, 0.02 * factor ^ 3 + 1e-29)
          assert.near(1, nx * nx + ny * ny + nz * nz, 1e-6)
          assert.near(0, x + y + z, 6 * factor ^ 3 + 1e-29)
        end
      end
    end
  end)
end)

describe("two planes", function()
  local function level(y, up, solid) return stc.plane({ normal = { 0, up, 0 }, point = { 3, y, 0 }, solid = solid }) end

  it("cross at depth 0, on their common line", function()
    local depth, x, y = level(2, 1):get_contact(stc.plane({ normal = { 1, 1, 0 }, solid = true }))
    assert_near({ 0, -2, 2 }, { depth, x, y })
  end)

  it("touch when parallel only if they coincide", function()
    assert_touching(true, level(2, 1), level(2, -1))
    assert_touching(false, level(2, 1), level(2.5, 1))
    assert.near(0.5, level(2, 1):get_distance(level(2.5, -1)), 1e-6)
  end)

  it("are parallel to within float32 rounding, and no further", function()
    assert_touching(false, level(0, 1), stc.plane({ normal = { 1e-7, 1, 0 }, distance = 1 }))
    assert_touching(true, level(0, 1), stc.plane({ normal = { 1e-5, 1, 0 }, distance = 1 }))
  end)

  it("touch when parallel if one lies in the other's solid", function()
    assert_contact(level(-2, 1), level(0, 1, true), 2, { 0, 1, 0 })
    assert_contact(level(-2, -1, true), level(0, 1, true), 2, { 0, 1, 0 })
    assert_touching(true, level(9, 1, true), level(0, 1, true))
    assert_touching(false, level(2, 1), level(0, 1, true))
    assert_touching(false, level(2, -1, true), level(0, 1, true))
  end)
end)

describe("get_separation", function()
  it("is the depth along the normal", function()
    assert_near({ 0.6, 0.8, 0 }, { ball(3, 3, 4, 0):get_separation(ball(3, 0, 0, 0)) })
    assert_near({ -0.6, -0.8, 0 }, { ball(3, 0, 0, 0):get_separation(ball(3, 3, 4, 0)) })
  end)

  it(
    "is zero for shapes that are apart",
    function() assert.same({ 0, 0, 0 }, { ball(1, 3, 4, 0):get_separation(ball(1, 0, 0, 0)) }) end
  )
end)

describe("get_distance", function()
  local function assert_gap(a, b, distance, on_a, on_b)
    for _ = 1, 2 do
      local found, ax, ay, az, bx, by, bz = a:get_distance(b)
      assert.near(distance, found, 1e-5)
      assert_near(on_a, { ax, ay, az }, 1e-4)
      assert_near(on_b, { bx, by, bz }, 1e-4)
      a, b, on_a, on_b = b, a, on_b, on_a
    end
  end

  for kind, box in pairs(BOXES) do
    local cube = box({ half_extents = { 1, 1, 1 } })

    it("measures from a corner and an edge of a " .. kind, function()
      assert_gap(box({ half_extents = { 1, 1, 1 }, center = { 3, 4, 4 } }), cube, 3, { 2, 3, 3 }, { 1, 1, 1 })
      local slanted = stc.capsule({ radius = 1, from = { 0, 8, 0.5 }, to = { 8, 2, 0.5 } })
      assert_gap(slanted, cube, 4, { 3.4, 4.2, 0.5 }, { 1, 1, 0.5 })
    end)
  end

  it("measures from a cylinder's rim", function()
    local drum = stc.cylinder({ radius = 5, height = 2 })
    assert_gap(ball(0, 6, 13, 8), drum, 13, { 6, 13, 8 }, { 3, 1, 4 })
    assert_gap(stc.hull({ points = { 6, 13, 8, 20, 20, 20 } }), drum, 13, { 6, 13, 8 }, { 3, 1, 4 })
  end)

  it(
    "measures to either side of a plane",
    function() assert_gap(ball(1, 2, -4, 3), stc.plane({ normal = { 0, 1, 0 } }), 3, { 2, -3, 3 }, { 2, 0, 3 }) end
  )
end)
