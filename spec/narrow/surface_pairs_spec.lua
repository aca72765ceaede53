-- The reference takes each triangle as a hull of its own and tries them all.
local model = require("spec.support.surface_model")
local new_random = require("spec.support.random")
local shape_model = require("spec.support.shape_model")
local stc = require("stc")

local add, dot, length = shape_model.add, shape_model.dot, shape_model.length

local CONVEX = shape_model.BOUNDED
local ALL = { "plane", "mesh", "heightfield", "sphere", "aabb", "obb", "capsule", "cylinder", "hull" }
local TOLERANCE = 2e-4

local function hulls_of(triangles)
  local hulls = {}
  for i, corners in ipairs(triangles) do
    hulls[i] = stc.hull({ points = corners })
  end
  return hulls
end

-- The least distance between any of `these` and any of `those`, or minus the greatest depth.
local function brute_force(these, those)
  local least = math.huge
  for _, a in ipairs(these) do
    for _, b in ipairs(those) do
      least = math.min(least, -(a:get_contact(b) or -a:get_distance(b)))
    end
  end
  return least
end

-- Where the way out of the deepest triangle leads into a neighbour, the depth is more.
local function check_pair(a, b, expected, has_seams)
  local distance, ax, ay, az, bx, by, bz = a:get_distance(b)
  local depth = a:get_contact(b)
  assert.near(math.max(expected, 0), distance, TOLERANCE)
  assert.near(distance, length({ ax - bx, ay - by, az - bz }), TOLERANCE)
  assert.near(0, a:get_distance(stc.sphere({ radius = 0, center = { ax, ay, az } })), TOLERANCE)
  assert.near(0, b:get_distance(stc.sphere({ radius = 0, center = { bx, by, bz } })), TOLERANCE)
  assert.equal(distance == 0, a:get_collision(b))
  assert.equal(distance == 0, depth ~= nil)
  local beyond_deepest = (depth or 0) - math.max(-expected, 0)
  local allowed = TOLERANCE + 0.01 * (depth or 0)
  assert.is_true(beyond_deepest >= -allowed)
  if not has_seams then assert.is_true(beyond_deepest <= allowed) end
end

local function random_shape(random, kind)
  local shape = stc[kind](shape_model.random_fields(random, kind))
  return shape:get_transformed_copy(random:vec(-2, 2), random:log_uniform(0.1, 1.5))
end

local function manager_of(shapes)
  local manager = stc.manager()
  manager:add(stc.body({ shapes = shapes }))
  return manager
end

local function sweep(manager, shape, move) return select(2, manager:sweep(shape, move[1], move[2], move[3])) end

for _, kind in ipairs({ "mesh", "heightfield" }) do
  describe("a " .. kind, function()
    for seed, other in ipairs(ALL) do
      it("is as near to a " .. other .. " as its nearest triangle, and no less deep than its deepest", function()
        local random, seen = new_random(seed), {}
        local is_surface = other == "mesh" or other == "heightfield"
        for round = 1, 300 do
          if round > 30 and seen.touching and seen.apart then break end
          local surface, triangles = model.random_surface(random, kind, is_surface and 40 or 200)
          local shape, pieces
          if is_surface then
            shape, pieces = model.random_surface(random, other, 40)
            local offset = random:vec(-3, 3)
            shape, pieces = shape:get_transformed_copy(offset), hulls_of(pieces)
            for i, piece in ipairs(pieces) do
              pieces[i] = piece:get_transformed_copy(offset)
            end
          else
            shape = random_shape(random, other):get_transformed_copy(random:vec(-4, 4))
            local _, ax, ay, az, bx, by, bz = shape:get_distance(surface)
            local closer = random:number(0, 2)
            shape = shape:get_transformed_copy(add({ 0, 0, 0 }, { bx - ax, by - ay, bz - az }, closer))
          end
          local expected = brute_force(pieces or { shape }, hulls_of(triangles))
          local has_seams = other ~= "sphere" and other ~= "plane"
          check_pair(shape, surface, expected, has_seams)
          check_pair(surface, shape, expected, has_seams)
          seen[expected <= 0 and "touching" or "apart"] = true
        end
        assert.is_true(seen.touching and seen.apart)
      end)
    end

    it("stops a sweep where its first triangle does", function()
      local random, hits = new_random(11), 0
      for round = 1, 200 do
        if round > 20 and hits > 20 then break end
        local surface, triangles = model.random_surface(random, kind, 200)
        local whole, pieces = manager_of({ surface }), manager_of(hulls_of(triangles))
        for _, other in ipairs(CONVEX) do
          local start = add({ 0, 0, 0 }, random:direction(), random:number(2, 9))
          local shape = random_shape(random, other):get_transformed_copy(start)
          local move = add(random:vec(-2, 2), start, -random:number(0.3, 2))
          if not shape:get_collision(surface) then
            local expected, fraction, x, y, z = sweep(pieces, shape, move), sweep(whole, shape, move)
            assert.near(expected or 2, fraction or 2, TOLERANCE)
            if fraction then
              hits = hits + 1
              local number = select(9, sweep(whole, shape, move))
              local point = stc.sphere({ radius = 0, center = { x, y, z } })
              assert.near(0, point:get_distance(stc.hull({ points = triangles[number] })), TOLERANCE)
            end
          end
        end
      end
      assert.is_true(hits > 20)
    end)
  end)
end

describe("a shape on a floor of many triangles", function()
  -- Flat up to x = 30, and then a slope of 45 degrees, up or down.
  local function floors(slope)
    local fields = { heights = model.heights(40, 40, function(x) return slope * math.max(x - 30, 0) end) }
    return { stc.heightfield(fields), stc.mesh(model.mesh_of(fields)) }
  end

  -- Each stands on y = 0.
  local standing = {
    stc.sphere({ radius = 0.5, center = { 0, 0.5, 0 } }),
    stc.obb({ half_extents = { 0.5, 0.5, 0.7 }, center = { 0, 0.5, 0 } }),
    stc.capsule({ radius = 0.5, height = 2, center = { 0, 1, 0 } }),
    stc.cylinder({ radius = 0.5, height = 1, center = { 0, 0.5, 0 } }),
    stc.hull({ points = { -0.5, 0, 0, 0.5, 0, 0.5, 0.5, 0, -0.5, 0, 1, 0 } }),
  }

  -- Calls check(cast, start, up, random) for many poses. cast(move) sweeps in the floor's own space.
  local function each_start(slope, check)
    local random = new_random(3)
    for _, floor in ipairs(floors(slope)) do
      for round = 1, 12 do
        local position, turn = random:vec(-50, 50), round > 2 and random:orientation() or { 0, 0, 0, 1 }
        local manager = manager_of({ floor:get_transformed_copy(position, 1, turn) })
        for _, shape in ipairs(standing) do
          for _, sunk in ipairs({ 0, 1e-4, 0.1 }) do
            local start = { random:pick({ 3, 3.5, 3.501, random:number(2, 5) }), -sunk, random:integer(18, 22) }
            local placed = shape:get_transformed_copy(start):get_transformed_copy(position, 1, turn)
            local function cast(move) return sweep(manager, placed, shape_model.rotate(turn, move)) end
            check(cast, start, shape_model.rotate(turn, { 0, 1, 0 }), random)
          end
        end
      end
    end
  end

  it("slides over the seams and off a ridge, or lifts off", function()
    each_start(-1, function(cast, _, _, random)
      assert.is_nil(cast({ random:log_uniform(0.01, 50), 0, random:pick({ 0, random:number(-30, 30) }) }))
      assert.is_nil(cast({ 5, random:log_uniform(1e-4, 1), 3 }))
    end)
  end)

  it("slides off a ridge when its corners start on grid lines", function()
    local position = { -3.0597361983078244, 3.4739714830526935, -7.9225415633630689 }
    local turn = { 0.76346944113962445, 0.28824956279717218, -0.076873701958503418, 0.57281501022614978 }
    local manager = manager_of({ floors(-1)[1]:get_transformed_copy(position, 1, turn) })
    local hull = standing[#standing]:get_transformed_copy({ 3.5, 0, 22 }):get_transformed_copy(position, 1, turn)
    assert.is_nil(sweep(manager, hull, shape_model.rotate(turn, { 47.220963342874, 0, 0 })))
  end)

  it("slides on a slope far from the origin, which rounding has made rough", function()
    local random = new_random(4)
    for _ = 1, 10 do
      local position, turn = random:vec(-3000, 3000), random:orientation()
      local rounded = stc.mesh(floors(0)[2]:get_transformed_copy(position, 0.25, turn):get_params())
      for _, shape in ipairs(standing) do
        local placed = shape:get_transformed_copy({ 2, 0, 2 }):get_transformed_copy(position, 1, turn)
        assert.is_nil(sweep(manager_of({ rounded }), placed, shape_model.rotate(turn, { 4, 0, random:number(0, 6) })))
      end
    end
  end)

  it("is stopped by a slope that rises from the floor", function()
    each_start(1, function(cast, start)
      local x = start[1] + 40 * cast({ 40, 0, 0 })
      assert.is_true(x > 29.3 and x < 30, tostring(x))
    end)
  end)

  it("is stopped at once, by the floor's own normal, if it moves down", function()
    each_start(0, function(cast, _, up)
      local fraction, _, _, _, nx, ny, nz = cast({ 2, -1, 0.5 })
      assert.near(0, fraction, 1e-4)
      assert.near(1, dot(up, { nx, ny, nz }), 1e-3)
    end)
  end)

  it("meets the floor's own normal, not a seam's, however slowly it sinks", function()
    each_start(0, function(cast, _, up, random)
      local fraction, _, _, _, nx, ny, nz = cast({ 20, -random:log_uniform(2e-3, 0.1), random:pick({ 0, 7 }) })
      assert.is_true(fraction < 0.2)
      assert.near(1, dot(up, { nx, ny, nz }), 1e-2)
    end)
  end)

  it("cannot pass through at a shallow angle, however small it is", function()
    local random = new_random(5)
    for _, floor in ipairs(floors(0)) do
      local manager = manager_of({ floor })
      for _ = 1, 300 do
        local height, radius = random:log_uniform(1e-3, 1), random:pick({ 0, 1e-6, 1e-4 })
        local point = stc.sphere({ radius = radius, center = { 1, height, random:pick({ 7, 7.3 }) } })
        assert.near(0.5, sweep(manager, point, { 2 * random:integer(1, 18), -2 * height, 0 }), 0.06)
      end
    end
  end)
end)

describe("a mesh", function()
  it("is hollow, even to a plane between its pieces", function()
    local mesh = stc.mesh({ vertices = { 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, -2, 0, 1, -2, 0, 0, -2, 1 } })
    assert.equal(1, (mesh:get_distance(stc.plane({ normal = { 0, 1, 0 } }))))
    assert.equal(2, (mesh:get_contact(stc.plane({ normal = { 0, 1, 0 }, solid = true }))))
    assert.is_false(stc.mesh(model.closed_mesh(new_random(1), 12)):get_collision(stc.sphere({ radius = 0.8 })))
  end)

  it("pushes a shape out to the nearer side", function()
    local floor = stc.mesh({ vertices = { -9, 0, -9, 9, 0, -9, 0, 0, 9 } })
    for _, side in ipairs({ 1, -1 }) do
      local ball = stc.sphere({ radius = 1, center = { 0, side * 0.75, 0 } })
      assert.near(side * 0.25, (select(2, ball:get_separation(floor))), 1e-6)
      assert.near(side * -0.25, (select(2, floor:get_separation(ball))), 1e-6)
    end
  end)

  it("collides with a triangle of no area as the line that it is", function()
    local line = stc.mesh({ vertices = { 0, 0, 0, 1, 0, 0, 2, 0, 0 } })
    assert.near(2, line:get_distance(stc.sphere({ radius = 1, center = { 1.5, 3, 0 } })), 1e-6)
  end)
end)

describe("a surface of extreme size", function()
  it("is at distance 0 only from what it touches", function()
    local vast = stc.heightfield({ heights = { { 0, 0 }, { 0, 0 } }, spacing = 1e6 })
    vast = vast:get_transformed_copy(nil, { 1e6, 1, 1e6 })
    for _, gap in ipairs({ 1e-6, 1e-3, 0.1 }) do
      local post = stc.cylinder({ radius = 0.1, height = 2, center = { 5, 1 + gap, 5 } })
      assert.equal(post:get_collision(vast), post:get_distance(vast) == 0)
    end
  end)

  it("gives finite answers", function()
    local random = new_random(9)
    for _ = 1, 150 do
      local surface = model.random_surface(random, random:pick({ "mesh", "heightfield" }), 60)
      for _ = 1, random:integer(1, 4) do
        local scale = {}
        for k = 1, 3 do
          scale[k] = random:pick({ 1e-30, 1e-8, 1, -1e6, 1e6 })
        end
        surface = surface:get_transformed_copy(random:vec(-1, 1), scale, random:orientation())
      end
      local shape, numbers = random_shape(random, random:pick(CONVEX)), {}
      for _, results in ipairs({
        { surface:get_bounds() },
        { surface:raycast(-9, 8, 7, 9, -8, -7) },
        { surface:get_distance(shape) },
        { surface:get_contact(shape) },
        { surface:get_contact(surface) },
        { sweep(manager_of({ surface }), shape, random:vec(-9, 9)) },
      }) do
        for _, value in ipairs(results) do
          numbers[#numbers + 1] = type(value) == "number" and value or nil
        end
      end
      for _, number in ipairs(numbers) do
        assert.is_true(math.abs(number) < math.huge)
      end
    end
  end)
end)
