local expect = require("spec.support.expect")
local model = require("spec.support.shape_model")
local new_random = require("spec.support.random")
local random_shapes = require("spec.support.random_shapes")
local solid_model = require("spec.support.solid_model")
local stc = require("stc")

local add, dot, length = model.add, model.dot, model.length
local ZERO = { 0, 0, 0 }
local TOLERANCE = 2e-4
local WORLDS = 12 * (tonumber(os.getenv("STC_ROUNDS")) or 1)

local function point_at(point) return stc.sphere({ radius = 0, center = point }) end
local function distance_to(point, thing) return (point_at(point):get_distance(thing)) end

local function manager_of(body)
  local manager = stc.manager()
  manager:add(body)
  return manager
end

local function piece_numbered(pieces, number)
  for _, piece in ipairs(pieces:get_world_shapes()) do
    if piece:get_name() == tostring(number) then return piece end
  end
end

local function small_convex(random)
  return random_shapes.body(random, random:pick(random_shapes.CONVEX), 2):set_scale(random:log_uniform(0.1, 0.8))
end

for seed, kind in ipairs({ "grid", "heightfield", "mesh" }) do
  local function for_twins(rounds, check)
    local random = new_random(seed)
    for _ = 1, WORLDS do
      local solid, pieces = solid_model.random_twins(random, kind)
      local with_solid, with_pieces = manager_of(solid), manager_of(pieces)
      for _ = 1, rounds do
        check(random, solid, pieces, with_solid, with_pieces)
      end
    end
  end

  describe("a solid " .. kind .. ", beside its convex pieces,", function()
    it("is as far from every type, and touches it as they do", function()
      for_twins(40, function(random, solid, pieces)
        local other = random_shapes.body(random, nil, 2):set_scale(random:log_uniform(0.1, 2))
        local distance, ax, ay, az, bx, by, bz = solid:get_distance(other)
        assert.equal(distance == 0, solid:get_collision(other))
        assert.equal(distance == 0, other:get_contact(solid) ~= nil)
        assert.near(distance, other:get_distance(solid), TOLERANCE)
        -- The pieces of a heightfield have a lower end, which a plane would find.
        if kind == "heightfield" and other:get_shapes()[1]:get_type() == stc.PLANE then return end
        assert.near(pieces:get_distance(other), distance, TOLERANCE)
        assert.near(0, distance_to({ ax, ay, az }, pieces), TOLERANCE)
        assert.near(0, distance_to({ bx, by, bz }, other), TOLERANCE)
      end)
    end)

    it("holds the same points", function()
      for_twins(40, function(random, solid, pieces, manager)
        local point = random:vec(-2, 2)
        local distance = distance_to(point, pieces)
        assert.near(distance, select(2, manager:nearest(point)), TOLERANCE)
        assert.equal(distance == 0, manager:query_point(point)[1] == solid)
        local _, fraction = manager:raycast(point, add(point, random:direction(), 1), { from_inside = true })
        assert.equal(distance == 0, fraction == 0)
      end)
    end)

    it("stops a ray where it first enters from outside", function()
      for_twins(60, function(random, solid, pieces)
        local from, to = random:vec(-3, 3), random:vec(-2, 2)
        if random:chance(0.3) then to = add(from, random:pick({ { 1, 0, 0 }, { 0, -1, 0 }, { 0, 0, 1 } }), 4) end
        local way, entries = add(to, from, -1), {}
        for _, piece in ipairs(pieces:get_world_shapes()) do
          local hit = { piece:raycast(from, to) }
          if hit[1] and distance_to(add(from, way, hit[1] - 1e-4), pieces) > 1e-6 then entries[#entries + 1] = hit end
        end
        table.sort(entries, function(a, b) return a[1] < b[1] end)
        local fraction, x, y, z, nx, ny, nz, _, triangle = solid:raycast(from, to)
        if (fraction or 2) < (entries[1] or { 2 })[1] - TOLERANCE then
          -- After a gap too narrow for the model to see.
          assert.near(0, distance_to({ x, y, z }, pieces), TOLERANCE)
          return assert.is_true(distance_to(add(from, way, fraction - 1e-4), pieces) <= 1e-6)
        end
        if not entries[1] then return end
        expect.numbers({ entries[1][1] }, fraction)
        assert.near(1, dot({ nx, ny, nz }, { entries[1][5], entries[1][6], entries[1][7] }), TOLERANCE)
        assert.equal(entries[1][8]:get_name(), tostring(triangle))
        assert.near(0, solid:raycast({ x, y, z }, add({ x, y, z }, way, 1)), TOLERANCE)
        assert.is_nil(solid:raycast({ x, y, z }, add({ x, y, z }, way, -1e-5)))
      end)
    end)

    it("stops a sweep from outside where they do", function()
      for_twins(40, function(random, _, pieces, with_solid, with_pieces)
        local mover, move = small_convex(random), random:vec(-3, 3)
        if mover:get_distance(pieces) < TOLERANCE then return end
        local _, wanted = with_pieces:sweep(mover, move)
        local _, fraction, x, y, z = with_solid:sweep(mover, move)
        assert.near(wanted or 2, fraction or 2, TOLERANCE)
        if fraction then assert.near(0, distance_to({ x, y, z }, pieces), TOLERANCE) end
      end)
    end)

    it("has room for a body just where they have", function()
      for_twins(40, function(random, _, pieces, with_solid)
        local body = small_convex(random)
        local depth = body:get_contact(pieces)
        if not depth or depth > 5 * TOLERANCE then
          assert.equal(not depth, with_solid:fits(body, body:get_position()))
        end
      end)
    end)

    it("separates what has sunk in outwards, and no less far than any of them", function()
      for_twins(40, function(random, solid, pieces)
        local body = small_convex(random)
        local least = body:get_contact(pieces)
        local depth, x, y, z, nx, ny, nz, _, _, own, triangle = body:get_contact(solid)
        if not (least and depth) then return end
        assert.is_nil(own)
        assert.near(1, length({ nx, ny, nz }), 1e-6)
        assert.is_true(distance_to({ x, y, z }, body) <= depth + TOLERANCE)
        assert.is_true(distance_to({ x, y, z }, solid) <= depth + TOLERANCE)
        expect.numbers({ depth, x, y, z, -nx, -ny, -nz }, solid:get_contact(body))
        assert.equal(triangle, (select(10, solid:get_contact(body))))
        if kind == "grid" then assert.near(0, body:get_distance(piece_numbered(pieces, triangle)), TOLERANCE) end
        local params = body:get_world_shapes()[1]:get_params()
        if not (params.radius and not params.height) then return end
        assert.is_true(depth >= least - TOLERANCE)
        if distance_to(params.center, pieces) > 0 then return assert.near(least, depth, TOLERANCE) end
        assert.near(0, body:translate(nx * depth, ny * depth, nz * depth):get_contact(pieces) or 0, TOLERANCE)
        assert.near(0, body:get_distance(pieces), TOLERANCE)
      end)
    end)
  end)
end

describe("a block", function()
  local min, max = { -1, -0.75, -1.5 }, { 1, 0.75, 1.5 }
  local box = stc.aabb({ min = min, max = max })
  for name, block in pairs({
    ["of one cell"] = stc.grid({ size = { 1, 1, 1 }, cell_size = add(max, min, -1), origin = min, cells = { 1 } }),
    ["of many cells"] = stc.grid({ size = { 4, 3, 6 }, cell_size = 0.5, origin = min }):fill(1, 1, 1, 4, 3, 6, 1),
    ["that is a solid mesh"] = stc.mesh({ vertices = solid_model.box_vertices(min, max), solid = true }),
  }) do
    it(name .. " is as deep in a convex shape as the box is", function()
      local random = new_random(#name)
      for _ = 1, 25 * WORLDS do
        local body =
          random_shapes.body(random, random:pick(random_shapes.CONVEX), 1):set_scale(random:log_uniform(0.1, 2))
        local wanted = body:get_contact(box) or 0
        assert.near(wanted, body:get_contact(block) or 0, TOLERANCE + 0.01 * wanted)
        assert.near(0, body:translate(body:get_separation(block)):get_contact(box) or 0, TOLERANCE + 0.01 * wanted)
      end
    end)

    it(name .. " stops a point or a flat shape that starts on it only if that heads in", function()
      local manager, center = manager_of(stc.body({ shapes = { block } })), { 0, 0.75, 0.25 }
      for _, flat in ipairs({ point_at(center), stc.aabb({ half_extents = { 0.25, 0, 0.5 }, center = center }) }) do
        expect.numbers({ 0 }, select(2, manager:sweep(flat, 1, -3, 0)))
        expect.numbers({ 0, 1, 0 }, select(6, manager:sweep(flat, 1, -3, 0)))
        assert.is_nil(manager:sweep(flat, 1, 3, 0))
        assert.is_nil(manager:sweep(flat, 3, 0, 0))
      end
    end)

    it(name .. " stops a sweep from within just if that goes deeper", function()
      local random, manager = new_random(#name), manager_of(stc.body({ shapes = { block } }))
      for _ = 1, 5 * WORLDS do
        local center, move =
          { random:number(-0.2, 0.2), random:number(0.2, 0.9), random:number(-0.5, 0.5) }, random:direction()
        local _, fraction, _, _, _, _, ny =
          manager:sweep(stc.sphere({ radius = 0.2, center = center }), add(ZERO, move, 4))
        if move[2] < 0 then
          expect.numbers({ 0, 1 }, fraction, ny)
        else
          assert.is_nil(fraction)
        end
      end
    end)
  end
end)
