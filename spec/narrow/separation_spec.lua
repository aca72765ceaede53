local model = require("spec.support.shape_model")
local new_random = require("spec.support.random")
local random_shapes = require("spec.support.random_shapes")
local stc = require("stc")
local surface_model = require("spec.support.surface_model")

local add, dot, length = model.add, model.dot, model.length
local ZERO = { 0, 0, 0 }

local function square_field(cells, height_at)
  local heights = surface_model.heights(cells + 1, cells + 1, height_at or function() return 0 end)
  return { heights = heights, spacing = { 8 / cells, 8 / cells }, origin = { -4, 0, -4 } }
end

local CORNERS = { { -4, 0, -4 }, { 4, 0, -4 }, { 4, 0, 4 }, { -4, 0, 4 } }

-- The square cut at random, into loose triangles of either winding whose corners lie on each other's edges.
local function shattered(random, count)
  local triangles = { { CORNERS[1], CORNERS[2], CORNERS[3] }, { CORNERS[1], CORNERS[4], CORNERS[3] } }
  while #triangles < count do
    local index = random:integer(1, #triangles)
    local a, b, c = triangles[index][1], triangles[index][2], triangles[index][3]
    local cut = add(a, add(b, a, -1), random:integer(1, 3) / 4)
    triangles[index], triangles[#triangles + 1] = { c, a, cut }, { b, c, cut }
  end
  local vertices = {}
  for _, triangle in ipairs(triangles) do
    for _, corner in ipairs(triangle) do
      vertices[#vertices + 1] = corner
    end
  end
  return stc.mesh({ vertices = vertices })
end

local function box_mesh(half)
  local vertices = {}
  for i = 0, 7 do
    vertices[i + 1] = model.stretch(half, { i % 2 * 2 - 1, i % 4 < 2 and -1 or 1, i < 4 and -1 or 1 })
  end
  local indices = {}
  for _, quad in ipairs({
    { 1, 2, 4, 3 },
    { 5, 6, 8, 7 },
    { 1, 2, 6, 5 },
    { 3, 4, 8, 7 },
    { 1, 3, 7, 5 },
    { 2, 4, 8, 6 },
  }) do
    for _, corner in ipairs({ 1, 2, 3, 1, 3, 4 }) do
      indices[#indices + 1] = quad[corner]
    end
  end
  return stc.mesh({ vertices = vertices, indices = indices }), stc.hull({ points = vertices })
end

-- The way has the expected length, and parts the convex stand-ins. Several ways may tie.
local function assert_parts(way, expected, convex, stand_in, tolerance)
  assert.near(length(expected), length(way), tolerance)
  assert.near(0, convex:get_transformed_copy(way):get_contact(stand_in) or 0, tolerance)
end

describe("the separation from a flat surface", function()
  for seed, kind in ipairs({ "sphere", "aabb", "obb", "capsule", "cylinder", "hull", "plane" }) do
    it("of a " .. kind .. " is that from one polygon, however the surface is cut", function()
      local random, checked = new_random(seed), 0
      local cuts = { shattered(random, 2), shattered(random, 9), shattered(random, 300) }
      cuts[4], cuts[5] = stc.heightfield(square_field(5)), stc.mesh(surface_model.mesh_of(square_field(32)))
      while checked < 60 do
        local distance, turn = random:pick({ 0, 10, 2000 }), random:chance(0.7) and random:orientation() or nil
        local position = add(ZERO, random:direction(), distance)
        local at = { random:number(-4.5, 4.5), random:number(-1, 1), random:number(-4.5, 4.5) }
        local shape = random_shapes
          .shape(random, kind)
          :get_transformed_copy(at, 1, random:chance(0.7) and random:orientation() or nil)
        shape = shape:get_transformed_copy(position, 1, turn)
        local polygon = stc.hull({ points = CORNERS }):get_transformed_copy(position, 1, turn)
        local expected = { shape:get_separation(polygon) }
        if length(expected) > 0 then
          checked = checked + 1
          local tolerance = 2e-4 + 2e-6 * distance + (kind == "cylinder" and 1e-2 or 1e-3) * length(expected)
          for _, cut in ipairs(cuts) do
            local surface = cut:get_transformed_copy(position, 1, turn)
            assert_parts({ shape:get_separation(surface) }, expected, shape, polygon, tolerance)
            assert_parts(add(ZERO, { surface:get_separation(shape) }, -1), expected, shape, polygon, tolerance)
          end
        end
      end
    end)
  end

  it("of a closed mesh that is sunk in it is that of its hull", function()
    local random, polygon = new_random(8), stc.hull({ points = CORNERS })
    for _ = 1, 100 do
      local crate, hull = box_mesh(random:vec(0.4, 1))
      local at = { random:number(-2, 2), random:number(-0.39, 0.39), random:number(-2, 2) }
      local turn = random:chance(0.7) and random:orientation() or nil
      crate, hull = crate:get_transformed_copy(at, 1, turn), hull:get_transformed_copy(at, 1, turn)
      local floor, expected = shattered(random, random:pick({ 2, 20, 400 })), { hull:get_separation(polygon) }
      assert_parts({ crate:get_separation(floor) }, expected, hull, polygon, 1e-3)
      assert_parts(add(ZERO, { floor:get_separation(crate) }, -1), expected, hull, polygon, 1e-3)
    end
  end)

  it("frees all of a closed mesh whose far side is near its rim", function()
    local random, floor = new_random(9), shattered(new_random(1), 2)
    for _ = 1, 300 do
      local crate = box_mesh(random:vec(0.7, 1))
      crate = crate:get_transformed_copy({ random:number(-1, 1), 0, random:number(1.5, 2) }, 1, random:orientation())
      assert.near(select(5, crate:get_bounds()), length({ crate:get_separation(floor) }), 1e-3)
    end
  end)

  it("is upward for a ball whose centre is on a seam, and a box that just rests by one", function()
    local floor = stc.heightfield(square_field(8))
    for _, x in ipairs({ 0, 0.25, 0.5, 1 }) do
      assert.near(
        0.5,
        math.abs(select(2, stc.sphere({ radius = 0.5, center = { x, 0, 0.5 } }):get_separation(floor))),
        1e-6
      )
      local depth, _, _, _, _, ny = stc.aabb({ min = { x, 0, 0 }, max = { x + 1, 1, 1 } }):get_contact(floor)
      assert.same({ 0, 1 }, { depth, ny })
    end
  end)
end)

describe("the separation from a bent surface", function()
  local function capsule_on(x, y, z) return stc.capsule({ radius = 0.4, height = 1.8, center = { x, y + 0.9, z } }) end

  it("is upward on rough ground, and a few of them free the shape", function()
    local random = new_random(9)
    for _ = 1, 150 do
      local cells = random:pick({ 2, 8, 40 })
      local ground = stc.heightfield(square_field(cells, function() return random:number(-0.8, 0.8) / cells end))
      local x, z = random:number(-2, 2), random:number(-2, 2)
      local y = select(3, ground:raycast(x, 9, z, x, -9, z)) - random:number(0.4, 0.7)
      local crate = stc.obb({ half_extents = { 0.3, 1, 0.2 }, center = { x, y + 1, z } })
      local body = stc.body({ shapes = { random:chance(0.5) and crate or capsule_on(x, y, z) } })
      local way = { body:get_separation(ground) }
      assert.is_true(dot(model.unit(way), { 0, 1, 0 }) > 0.9)
      for _ = 1, 8 do
        body:translate(body:get_separation(ground))
      end
      assert.near(0, body:get_contact(ground) or 0, 1e-3)
    end
  end)

  it("does not lead through the wall of a room", function()
    local room = box_mesh({ 5, 5, 5 })
    for _, gap in ipairs({ 0.05, 0.1, 0.3, 0.45 }) do
      local x, y, z = capsule_on(5 - gap, -5.7, 1):get_separation(room)
      assert.near(0, length({ x, y - 0.7, z }), 1e-5)
    end
  end)

  it("is that from the solid for what sticks into a convex mesh", function()
    local random = new_random(10)
    local mesh, hull = box_mesh({ 2, 2, 2 })
    for _ = 1, 300 do
      local at = model.stretch(random:vec(2, 2.3), { 1, random:pick({ 1, 0.7, 0 }), random:pick({ 1, 0.7, 0 }) })
      local box = stc.obb({ half_extents = random:vec(0.3, 0.8), center = at, orientation = random:orientation() })
      assert_parts({ box:get_separation(mesh) }, { box:get_separation(hull) }, box, hull, 1e-3)
    end
  end)
end)
