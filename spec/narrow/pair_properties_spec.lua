local model = require("spec.support.shape_model")
local new_random = require("spec.support.random")
local random_shapes = require("spec.support.random_shapes")
local stc = require("stc")

local add, length = model.add, model.length
local ZERO = { 0, 0, 0 }
local ROUNDS = 30
-- That of the smallest shapes here, which are 0.25 across.
local TOLERANCE = 5e-5

local function negate(v) return add(ZERO, v, -1) end
local function is_surface(kind) return kind == "mesh" or kind == "heightfield" or kind == "grid" end
local function is_convex(kind) return kind ~= "plane" and not is_surface(kind) end

local function touches_after(a, b, move, share)
  local moved = a:clone():translate(add(ZERO, move, share))
  return stc.get_collision(moved, b)
end

local function distance_to(point, body) return (stc.sphere({ radius = 0, center = point }):get_distance(body)) end

local PAIRS = random_shapes.pairs_of(random_shapes.ALL)
for _, kind in ipairs(random_shapes.ALL) do
  PAIRS[#PAIRS + 1] = { kind, "grid" }
end
PAIRS[#PAIRS + 1] = { "grid", "grid" }

for seed, kinds in ipairs(PAIRS) do
  local kind_a, kind_b = kinds[1], kinds[2]
  local two_planes = kind_a == "plane" and kind_b == "plane"
  local depth_share = (kind_a == "cylinder" or kind_b == "cylinder") and 1e-2 or 1e-3

  -- Calls `check` on random pairs until it has seen enough that touch and enough that do not, and `wants_more` is done.
  local function for_pairs(check, wants_more)
    local random, seen = new_random(seed), { [true] = 0, [false] = 0 }
    for _ = 1, 100 * ROUNDS do
      local a, b = random_shapes.body(random, kind_a, 1.5), random_shapes.body(random, kind_b, 0.5)
      if two_planes and random:chance(0.5) then b = a:clone({ position = random:vec(-1, 1) }) end
      local touching = stc.get_collision(a, b)
      if seen[touching] < ROUNDS or (wants_more and wants_more()) then
        seen[touching] = seen[touching] + 1
        check(a, b, touching, random)
      end
      if math.min(seen[true], seen[false]) >= ROUNDS and not (wants_more and wants_more()) then return end
    end
    error(("only %d pairs touched and %d did not"):format(seen[true], seen[false]))
  end

  describe(kind_a .. " and " .. kind_b, function()
    it("give the same answers in either order", function()
      for_pairs(function(a, b, touching)
        assert.equal(touching, stc.get_collision(b, a))
        assert.near(a:get_distance(b), b:get_distance(a), TOLERANCE)
        local depth = a:get_contact(b)
        if touching then assert.near(depth, b:get_contact(a), TOLERANCE + depth_share * depth) end
      end)
    end)

    it("agree with themselves where rounding decides whether they touch", function()
      for_pairs(function(a, b, touching)
        local _, ax, ay, az, bx, by, bz = a:get_distance(b)
        a:translate(touching and { a:get_separation(b) } or { bx - ax, by - ay, bz - az })
        local grazing = stc.get_collision(a, b)
        assert.equal(grazing, stc.get_collision(b, a))
        assert.equal(grazing, a:get_contact(b) ~= nil)
        assert.equal(grazing, b:get_distance(a) == 0)
      end)
    end)

    it("keep their distance and depth when moved together", function()
      for_pairs(function(a, b, _, random)
        local distance, depth = a:get_distance(b), a:get_contact(b) or 0
        -- An AABB is refitted when it turns.
        local angle = (kind_a == "aabb" or kind_b == "aabb") and 0 or random:number(0, 6)
        local axis, shift = random:direction(), random:vec(-5, 5)
        local turn = add(ZERO, axis, math.sin(angle / 2))
        turn[4] = math.cos(angle / 2)
        for _, body in ipairs({ a, b }) do
          body:set_position(add(shift, model.rotate(turn, { body:get_position() }), 1))
          body:rotate(angle, axis[1], axis[2], axis[3])
        end
        assert.near(distance, a:get_distance(b), TOLERANCE)
        -- Deep among a grid's cells, rounding may choose between two ways out.
        if kind_b ~= "grid" then assert.near(depth, a:get_contact(b) or 0, TOLERANCE + depth_share * depth) end
      end)
    end)

    it("are at distance 0 just when they touch, and that far apart at their nearest points", function()
      for_pairs(function(a, b, touching)
        local distance, ax, ay, az, bx, by, bz = a:get_distance(b)
        local gap = { bx - ax, by - ay, bz - az }
        assert.equal(touching, distance == 0)
        assert.near(distance, length(gap), TOLERANCE)
        assert.near(0, distance_to({ ax, ay, az }, a), TOLERANCE)
        assert.near(0, distance_to({ bx, by, bz }, b), TOLERANCE)
        if distance > TOLERANCE then assert.is_false(touches_after(a, b, gap, 1 - TOLERANCE / distance)) end
      end)
    end)

    it("have a contact just when they touch, with a point within its depth of both", function()
      for_pairs(function(a, b, touching)
        local depth, x, y, z, nx, ny, nz = a:get_contact(b)
        assert.equal(touching, depth ~= nil)
        if not depth then return end
        assert.near(1, length({ nx, ny, nz }), 1e-6)
        assert.near(0, distance_to({ x, y, z }, a), depth + TOLERANCE)
        assert.near(0, distance_to({ x, y, z }, b), depth + TOLERANCE)
      end)
    end)

    if not two_planes then
      it("are parted by their separation, and not by slightly less", function()
        for_pairs(function(a, b, touching)
          local separation = { a:get_separation(b) }
          if not touching then return assert.same(ZERO, separation) end
          local depth = length(separation)
          if depth < 10 * TOLERANCE then return end
          assert.is_true(touches_after(a, b, separation, 1 - depth_share - TOLERANCE / depth))
          -- A surface's other triangles may still be in the way.
          local lone_triangle = kind_b == "mesh" and kind_a ~= "mesh" and #b:get_shapes()[1]:get_params().indices == 3
          local parts = lone_triangle or not is_surface(kind_b)
          if parts then assert.is_false(touches_after(a, b, separation, 1 + TOLERANCE / depth)) end
        end)
      end)
    end

    if is_convex(kind_a) and is_convex(kind_b) then
      it("are as far apart, or as deep, as their shadows say", function()
        for_pairs(function(a, b, touching, random)
          local of_a, of_b = a:get_world_shapes()[1]:get_params(), b:get_world_shapes()[1]:get_params()
          local function overlap(n) return model.reach(kind_b, of_b, n) + model.reach(kind_a, of_a, negate(n)) end
          local distance, ax, ay, az, bx, by, bz = a:get_distance(b)
          if not touching then
            return assert.near(-distance, overlap(model.unit({ ax - bx, ay - by, az - bz })), 1e-3)
          end

          local depth, _, _, _, nx, ny, nz = a:get_contact(b)
          local normal, least = { nx, ny, nz }, math.huge
          assert.near(depth, overlap(normal), TOLERANCE)
          for _ = 1, 40 do
            least = math.min(least, overlap(model.unit(add(normal, random:direction(), random:log_uniform(0.01, 10)))))
          end
          assert.is_true(depth <= least * (1 + depth_share) + TOLERANCE)
        end)
      end)
    end

    if is_convex(kind_a) or is_convex(kind_b) then
      it("meet in a sweep where stepping along it first touches", function()
        local hits = 0
        for_pairs(function(a, b, touching, random)
          if touching then return end
          if not is_convex(kind_a) or (is_convex(kind_b) and random:chance(0.5)) then
            a, b = b, a
          end
          local _, ax, ay, az, bx, by, bz = a:get_distance(b)
          local move = add(random:vec(-1.5, 1.5), { bx - ax, by - ay, bz - az }, 2)
          local manager = stc.manager()
          manager:add(b)
          local body, fraction, x, y, z = manager:sweep(a, move[1], move[2], move[3])
          local free = (fraction or 1) - TOLERANCE / length(move)
          for step = 1, 25 do
            assert.is_false(touches_after(a, b, move, free * step / 25))
          end
          if not body then return end
          hits = hits + 1
          a:translate(add(ZERO, move, fraction))
          assert.near(0, a:get_distance(b), TOLERANCE)
          assert.near(0, distance_to({ x, y, z }, a), TOLERANCE)
          assert.near(0, distance_to({ x, y, z }, b), TOLERANCE)
        end, function() return hits < 5 end)
      end)
    end
  end)
end

describe("a check, which tests spheres and boxes several at a time,", function()
  for seed, kinds in ipairs(random_shapes.pairs_of({ "sphere", "aabb", "obb" })) do
    it("agrees with get_collision on " .. kinds[1] .. " and " .. kinds[2] .. " a hair from grazing", function()
      local random, manager, wanted, found = new_random(seed), stc.manager(), {}, {}
      for i = 1, 203 do
        local a, b = random_shapes.body(random, kinds[1], 2), random_shapes.body(random, kinds[2], 0.5)
        for _, body in ipairs({ a, b }) do
          manager:add(body:translate(i % 15 * 20, 0, math.floor(i / 15) * 20):set_data(i))
        end
        local distance, ax, ay, az, bx, by, bz = a:get_distance(b)
        local to_grazing = distance == 0 and { a:get_separation(b) } or { bx - ax, by - ay, bz - az }
        a:translate(add(to_grazing, random:direction(), random:log_uniform(1e-6, 0.3)))
        wanted[i], found[i] = stc.get_collision(a, b), false
      end
      manager:on_collision(0, 0, function(a) found[a:get_data()] = true end)
      assert.near(100, manager:check_collisions(), 50)
      assert.same(wanted, found)
    end)
  end
end)
