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

local function random_edits(random, grid, field)
  local i, j, k = random:integer(28, 36), random:integer(1, 3), random:integer(1, 4)
  grid:fill(i, j, k, i + random:integer(0, 4), 3, k + 2, random:integer(0, 3))
  for _ = 1, 6 do
    grid:set_cell(random:integer(1, 40), random:integer(1, 3), random:integer(1, 6), random:integer(0, 3))
    field:set_height(random:integer(1, 6), random:integer(61, 70), random:number(-1, 1))
    field:set_hole(random:integer(1, 5), random:integer(61, 69), random:chance(0.6))
  end
end

-- Terrain that is edited in each frame, across the seams of the viewer's chunks. The grid is there twice.
-- Expected: by frame, rays as { from, to, the fraction at which stc has their first hit, or 1 }.
record("terrain", { title = "Edited terrain", max_frames = 6 }, function(manager, step)
  local random, heights, expected = new_random(3), {}, {}
  local palette = {
    [2] = stc.aabb { min = { 0, 0, 0 }, max = { 1, 0.5, 1 } },
    [3] = stc.aabb { min = { 0.25, 0, 0.25 }, max = { 0.75, 1, 0.75 } },
  }
  local grid = stc.grid { size = { 40, 3, 6 }, cell_size = { 0.5, 1, 1 }, origin = { -10, 0, 0 }, palette = palette }
  grid:fill(1, 1, 1, 40, 1, 6, 1)
  for row = 1, 6 do
    heights[row] = {}
    for column = 1, 70 do
      heights[row][column] = math.sin(column / 5 + row) / 2
    end
  end
  local field = stc.heightfield { heights = heights, spacing = { 0.3, 1 }, origin = { -10, 1, 9 }, solid = true }
  local twin = grid:get_transformed_copy({ 0, 0, -3 }, { 1, 0.5, -1 }, { 0.1, 0, 0, 1 })
  manager:add(stc.body { type = "blocks", shapes = { grid } }, stc.body { type = "blocks", shapes = { twin } })
  manager:add(stc.body { type = "hills", shapes = { field } })
  for frame = 1, 9 do
    random_edits(random, grid, field)
    step()
    local rays = { { { 14, -0.5, 11.5 }, { 0, -0.5, 11.5 } } }
    for i = 2, 240 do
      local x, z =
        random:number(i % 2 == 0 and 7.5 or 3, 11), random:number(i % 2 == 0 and 9 or -9, i % 2 == 0 and 14 or 6)
      local slant = i % 2 == 0 and 0 or random:number(-2, 2)
      rays[i] = { { x + slant, 6, z }, { x, -1, z } }
    end
    for _, ray in ipairs(rays) do
      ray[3] = 1
      for _, body in ipairs(manager:get_bodies()) do
        ray[3] = math.min(ray[3], body:raycast(ray[1], ray[2]) or 1)
      end
    end
    if frame > 3 then expected[frame - 3] = rays end
  end
  return expected
end)
