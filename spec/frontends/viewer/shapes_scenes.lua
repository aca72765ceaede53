-- Scenes that show whether shapes are drawn as they collide.
local new_random = require("spec.support.random")
local stc = require("stc")
local studio = require("spec.frontends.viewer.studio")

local hills, record = studio.hills, studio.record

local ring = stc.define_shape {
  name = "ring",
  transform = function(params, position) return { center = position, radius = params.radius } end,
  bounds = function(params)
    local x, y, z, radius = params.center[1], params.center[2], params.center[3], params.radius
    return x - radius, y - 0.1, z - radius, x + radius, y + 0.1, z + radius
  end,
}

local function every_shape(random)
  local points = {}
  for i = 1, 30 do
    points[i] = random:vec(-1, 1)
  end
  local center, orientation = random:vec(-0.3, 0.3), random:orientation()
  local corners = { 0, 1, 0, 1, -1, 0, -1, -1, 1, -1, -1, -1 }
  return {
    stc.sphere { radius = 0.8, center = center },
    stc.aabb { half_extents = { 0.9, 0.5, 0.7 }, center = center },
    stc.obb { half_extents = { 0.9, 0.5, 0.7 }, center = center, orientation = orientation },
    stc.obb { half_extents = { 0.9, 0.5, 0.7 } },
    stc.obb { half_extents = { 0.9, 0, 0 }, orientation = orientation },
    stc.capsule { radius = 0.5, height = 2.2, center = center, orientation = orientation },
    stc.cylinder { radius = 0.6, height = 1.6, center = center, orientation = orientation },
    stc.hull { points = points },
    stc.hull { points = { -1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1 } },
    stc.hull { points = { center } },
    stc.mesh { vertices = corners, indices = { 1, 2, 3, 1, 3, 4, 1, 4, 2 } },
    hills(9, 0.25),
    hills(9, 0.25):get_transformed_copy(center, { 1, 2, -1 }, orientation),
    stc.capsule { radius = 0.5, from = center, to = { 0.6, 0.8, -0.3 } },
    stc.cone { radius = 0.7, height = 1.6, center = center, orientation = orientation },
    ring { center = { 0, 0, 0 }, radius = 1 },
  }
end

-- Every shape under wild transforms. Expected: by frame and body, the bounds and the plane that stc itself has.
record("shapes", { title = "Every shape" }, function(manager, step)
  local random, expected = new_random(1), {}
  local function scale() return { random:number(0.4, 1.5), random:number(0.4, 1.5), -random:number(0.4, 1.5) } end
  for i, shape in ipairs(every_shape(random)) do
    manager:add(
      stc.body { type = i, shapes = { shape }, position = { (i - 1) % 5 * 3.5, 1.5, math.ceil(i / 5) * 3.5 } }
    )
  end
  local plane =
    manager:add(stc.body { type = "plane", shapes = { stc.plane { normal = { 0, 1, 0.05 }, distance = -0.2 } } })
  for frame = 1, 40 do
    step()
    expected[frame] = { boxes = {}, plane = plane:get_world_shapes()[1]:get_params() }
    for i, body in ipairs(manager:get_bodies()) do
      if body ~= plane then expected[frame].boxes[i] = { body:get_bounds() } end
      body:translate(random:vec(-0.1, 0.1))
      if random:chance(0.7) then body:set_orientation(random:orientation()) end
      if random:chance(0.5) then body:set_scale(random:chance(0.7) and scale() or random:number(0.5, 1.5)) end
      if frame > 15 and random:chance(0.5) then
        body:set_shape_transform(body:get_shapes()[1], random:vec(-1, 1), scale(), random:orientation())
      end
    end
  end
  return expected
end)
