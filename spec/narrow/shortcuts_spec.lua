-- Boxes and hulls of a usual size take shortcuts. Tiny hulls do not, so the general algorithms are the reference.
local model = require("spec.support.shape_model")
local new_random = require("spec.support.random")
local random_shapes = require("spec.support.random_shapes")
local stc = require("stc")

local add, length = model.add, model.length
local TINY = 2 ^ -30

local function corners_of(kind, fields)
  if kind == "hull" then return fields.points end
  local corners = {}
  for i = 0, 7 do
    local signs = { i % 2 * 2 - 1, i % 4 < 2 and -1 or 1, i < 4 and -1 or 1 }
    corners[i + 1] = model.transform(signs, fields.center, fields.half_extents, fields.orientation or { 0, 0, 0, 1 })
  end
  return corners
end

-- A shape, and a tiny hull of the same corners. With `level`, faces and edges often lie flat against another's.
local function random_twins(random, kind, level)
  local fields = { center = random:vec(-1, 1), half_extents = random:vec(0.1, 1) }
  if kind ~= "aabb" then
    local angle = random:number(0, 6)
    fields.orientation = level and { 0, math.sin(angle), 0, math.cos(angle) } or random:orientation()
  end
  if kind == "hull" then
    local points = level and corners_of("obb", fields) or {}
    for i = 1, level and 0 or random:pick({ 3, 4, 9, 32, 63, 64, 65 }) do
      points[i] = model.transform(random:direction(), fields.center, fields.half_extents, fields.orientation)
    end
    fields = { points = points }
  end
  return stc[kind](fields), stc.hull({ points = corners_of(kind, fields) }):get_transformed_copy(nil, TINY)
end

local function assert_near_vec(expected, scale, actual, tolerance)
  assert.near(0, length(add(actual, expected, -scale)), tolerance)
end

local function check_contact(a, b, tiny_a, tiny_b)
  local depth, x, y, z, nx, ny, nz = a:get_contact(b)
  local general, gx, gy, gz, gnx, gny, gnz = tiny_a:get_contact(tiny_b)
  assert.near((general or 0) / TINY, depth or 0, 2e-6)
  if not depth or not general then return false end
  -- Where two ways out all but tie, either is right.
  if length({ nx - gnx, ny - gny, nz - gnz }) > 1e-4 then return false end
  assert_near_vec({ gx, gy, gz }, 1 / TINY, { x, y, z }, 1e-3)
  return true
end

local function check_gap(a, b, tiny_a, tiny_b)
  local distance, ax, ay, az, bx, by, bz = a:get_distance(b)
  local general, gax, gay, gaz, gbx, gby, gbz = tiny_a:get_distance(tiny_b)
  assert.near(general / TINY, distance, 2e-6)
  assert_near_vec({ gax - gbx, gay - gby, gaz - gbz }, 1 / TINY, { ax - bx, ay - by, az - bz }, 1e-4)
  assert.near(0, stc.sphere({ radius = 0, center = { ax, ay, az } }):get_distance(a), 2e-6)
  assert.near(0, stc.sphere({ radius = 0, center = { bx, by, bz } }):get_distance(b), 2e-6)
end

for seed, kinds in ipairs(random_shapes.pairs_of({ "aabb", "obb", "hull" })) do
  describe(kinds[1] .. " and " .. kinds[2], function()
    it("have the contact and the gap that the general algorithms find", function()
      local random, same_ways, rounds = new_random(seed), 0, 0
      while same_ways < 80 do
        rounds = rounds + 1
        assert.is_true(rounds < 2000)
        local level = random:chance(0.25)
        local a, tiny_a = random_twins(random, kinds[1], level)
        local b, tiny_b = random_twins(random, kinds[2], level)
        if check_contact(a, b, tiny_a, tiny_b) then same_ways = same_ways + 1 end
        check_gap(a, b, tiny_a, tiny_b)
      end
    end)
  end)
end

describe("a sphere and a capsule", function()
  it("touch just when a capsule of no length would, down to a graze", function()
    local random, touches = new_random(1), 0
    for _ = 1, 500 do
      local capsule = stc.capsule({ radius = random:number(0, 1), from = random:vec(-1, 1), to = random:vec(-1, 1) })
      local center = random:vec(-3, 3)
      local radius = stc.sphere({ radius = 0, center = center }):get_distance(capsule)
      radius = radius * (1 + random:pick({ -1, 1 }) * random:log_uniform(1e-8, 0.1))
      local touching = stc.capsule({ radius = radius, from = center, to = center }):get_collision(capsule)
      assert.equal(touching, stc.sphere({ radius = radius, center = center }):get_collision(capsule))
      touches = touches + (touching and 1 or 0)
    end
    assert.is_true(touches > 150 and touches < 350)
  end)
end)
