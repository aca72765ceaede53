local model = require("spec.support.shape_model")
local new_random = require("spec.support.random")
local random_shapes = require("spec.support.random_shapes")
local stc = require("stc")
local surface_model = require("spec.support.surface_model")

local add, dot, length = model.add, model.dot, model.length
local ZERO = { 0, 0, 0 }

-- The point and the normal, or nil.
local function cast(shape, from, to)
  local fraction, x, y, z, nx, ny, nz = shape:raycast(from[1], from[2], from[3], to[1], to[2], to[3])
  if fraction then return { x, y, z }, { nx, ny, nz } end
end

-- Whether the surface goes on, all but flat, for `width` round a point.
local function is_smooth(shape, point, normal, width)
  local across = model.unit(model.cross(normal, { 0.3, 0.5, 0.81 }))
  for _ = 1, 4 do
    across = model.cross(normal, across)
    local beside = add(point, across, width)
    local _, there = cast(shape, add(beside, normal, width), add(beside, normal, -width))
    if not there or dot(there, normal) < 0.99 then return false end
  end
  return true
end

-- Casts rays from a hit's point every way but along the surface. Those that head inward must be stopped within `near`.
local function check_second_rays(random, shape, point, normal, near, reach)
  for _ = 1, 6 do
    local way = random:direction()
    local slope = dot(way, normal)
    if math.abs(slope) > 0.2 then
      local second = cast(shape, point, add(point, way, reach))
      assert.equal(slope < 0, second ~= nil and length(add(second, point, -1)) < near)
    end
  end
end

local FLAT = {
  ["flat box"] = function() return stc.obb({ half_extents = { 1, 0, 1.5 } }) end,
  ["flat AABB"] = function() return stc.aabb({ half_extents = { 1, 0, 1.5 } }) end,
  disc = function() return stc.cylinder({ radius = 1.5, height = 0 }) end,
  ["flat hull"] = function() return stc.hull({ points = { -2, 0, -1, 2, 0, -1, 0, 0, 2 } }) end,
}

local casters = {}

function casters.ray(shape, from, to) return cast(shape, from, to) end

function casters.sweep(shape, from, to, random, size)
  local manager, move = stc.manager(), add(to, from, -1)
  manager:add(stc.body({ shapes = { shape } }))
  local mover = random_shapes.shape(random, random:pick(random_shapes.CONVEX))
  mover = mover:get_transformed_copy(from, 0.05 * size, random:orientation())
  if mover:get_collision(shape) then return end
  local body, _, x, y, z, nx, ny, nz = manager:sweep(mover, move[1], move[2], move[3])
  if body then return { x, y, z }, { nx, ny, nz } end
end

for _, caster in ipairs({ "ray", "sweep" }) do
  describe("a ray from where a " .. caster .. " hit", function()
    local kinds = { "flat box", "flat AABB", "disc", "flat hull" }
    for _, kind in ipairs(random_shapes.ALL) do
      kinds[#kinds + 1] = kind
    end
    for seed, kind in ipairs(kinds) do
      it("a " .. kind .. " is stopped just if it heads inward", function()
        local random, checked = new_random(seed), 0
        for _ = 1, 20000 do
          local distance = random:pick({ 0, 1, 30, 1e3, 1e4, 5e5 })
          local size = random:log_uniform(0.01, 100) + distance / 300
          local position = add(ZERO, random:direction(), distance)
          local scale = model.stretch(random:vec(0.7 * size, size), { random:pick({ 1, -1 }), 1, 1 })
          local shape = FLAT[kind] and FLAT[kind]() or random_shapes.shape(random, kind)
          shape = shape:get_transformed_copy(position, scale, random:chance(0.7) and random:orientation() or nil)
          if kind == "mesh" and random:chance(0.5) then shape = stc.mesh(shape:get_params()) end
          local from, to = add(position, random:direction(), 5 * size), add(position, random:vec(-1, 1), size)
          local point, normal = casters[caster](shape, from, to, random, size)
          local near = 5e-6 * (distance + 3 * size)
          if point and is_smooth(shape, point, normal, 2 * near) then
            check_second_rays(random, shape, point, normal, near, size)
            checked = checked + 1
            if checked == 150 then break end
          end
        end
        assert.equal(150, checked)
      end)
    end
  end)
end

describe("the point of a hit", function()
  it("stays exact on a solid", function()
    local corners = { -1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1, -1, -1, 1, 1, -1, 1, -1, 1, 1, 1, 1, 1 }
    for _, solid in ipairs({
      stc.sphere({ radius = 1 }),
      stc.aabb({ half_extents = { 1, 1, 1 } }),
      stc.obb({ half_extents = { 1, 1, 1 } }),
      stc.plane({ normal = { 0, 1, 0 }, distance = 1, solid = true }),
      stc.capsule({ radius = 0.5, height = 2 }),
      stc.cylinder({ radius = 0.5, height = 2 }),
      stc.hull({ points = corners }),
    }) do
      for _, top in ipairs({ 0, 3, -4096.5 }) do
        local placed = solid:get_transformed_copy({ 2, top - 1, 0.5 })
        assert.same({ 2, top, 0.5 }, (cast(placed, { 2, top + 3, 0.5 }, { 2, top - 4, 0.5 })))
        local manager = stc.manager()
        manager:add(stc.body({ shapes = { placed } }))
        local _, _, _, y = manager:sweep(stc.sphere({ radius = 0.25, center = { 2, top + 2, 0.5 } }), 0, -4, 0)
        assert.equal(top, y)
      end
    end
  end)

  it("lets the longest ray leave a floor at the origin", function()
    for _, size in ipairs({ 1e-3, 1, 1e6 }) do
      local floor = stc.mesh({ vertices = { -size, 0, -size, size, 0, -size, 0, 0, size } })
      local point = cast(floor, { 0, 1e-3, 0 }, { 0, -1e-3, 0 })
      assert.is_nil(cast(floor, point, { 1e6, 1e6, -3e5 }))
      assert.truthy(cast(floor, point, { 1e6, -1e6, -3e5 }))
    end
  end)

  it("is inside a closed mesh, also in its creases and corners", function()
    local random = new_random(20)
    for _ = 1, 20 do
      local fields = surface_model.closed_mesh(random, 4)
      local pose = surface_model.random_pose(random)
      pose.position = random:vec(-20, 20)
      local room = surface_model.place(stc.mesh(fields), pose)
      for _, triangle in ipairs(surface_model.triangles(fields, pose)) do
        local on_edge = add(triangle[1], add(triangle[2], triangle[1], -1), random:pick({ 0, random:number(0, 1) }))
        local point = cast(room, pose.position, add(on_edge, add(on_edge, pose.position, -1), 1))
        assert.is_nil(cast(room, point, pose.position))
      end
    end
  end)
end)
