-- Meshes and heightfields as plain lists of triangles, and random ones to test with.
local shape_model = require("spec.support.shape_model")
local stc = require("stc")

local model = {}

local add, dot, cross = shape_model.add, shape_model.dot, shape_model.cross

function model.heights(rows, columns, height_at)
  local heights = {}
  for row = 1, rows do
    heights[row] = {}
    for column = 1, columns do
      heights[row][column] = height_at(column - 1, row - 1)
    end
  end
  return heights
end

-- The fields of the mesh that has the same triangles as a heightfield.
function model.mesh_of(fields)
  local spacing, origin = fields.spacing or { 1, 1 }, fields.origin or { 0, 0, 0 }
  local vertices, indices, columns = {}, {}, #fields.heights[1]
  for row, heights in ipairs(fields.heights) do
    for column, y in ipairs(heights) do
      vertices[#vertices + 1] = add(origin, { (column - 1) * spacing[1], y, (row - 1) * spacing[2] }, 1)
      if row < #fields.heights and column < columns then
        for _, offset in ipairs({ 0, columns, 1, 1, columns, columns + 1 }) do
          indices[#indices + 1] = #vertices + offset
        end
      end
    end
  end
  return { vertices = vertices, indices = indices }
end

-- A closed, bumpy ball round the origin, of radius 1 to 1.2, in which every triangle has its own vertices.
function model.closed_mesh(random, rings)
  local points, vertices = {}, {}
  for ring = 0, rings do
    points[ring] = {}
    local y, across = math.cos(math.pi * ring / rings), math.sin(math.pi * ring / rings)
    for i = 0, rings - 1 do
      local angle, radius = 2 * math.pi * i / rings, random:number(1, 1.2)
      points[ring][i] = ring % rings == 0 and { 0, y, 0 }
        or { radius * across * math.cos(angle), radius * y, radius * across * math.sin(angle) }
    end
  end
  for ring = 1, rings do
    for i = 0, rings - 1 do
      local above, below, j = points[ring - 1], points[ring], (i + 1) % rings
      for _, point in ipairs({ above[i], below[i], above[j], above[j], below[i], below[j] }) do
        vertices[#vertices + 1] = point
      end
    end
  end
  return { vertices = vertices }
end

local function soup(random, count)
  local vertices = {}
  for _ = 1, count do
    local center, size = random:vec(-3, 3), random:log_uniform(0.1, 2)
    for _ = 1, 3 do
      vertices[#vertices + 1] = add(center, random:direction(), size)
    end
  end
  return { vertices = vertices }
end

function model.triangles(mesh_fields, pose)
  local triangles, vertices = {}, mesh_fields.vertices
  for i = 1, #(mesh_fields.indices or vertices), 3 do
    local corners = {}
    for k = 0, 2 do
      local vertex = vertices[mesh_fields.indices and mesh_fields.indices[i + k] or i + k]
      corners[k + 1] = pose and shape_model.transform(vertex, pose.position, pose.scale, pose.orientation) or vertex
    end
    triangles[#triangles + 1] = corners
  end
  return triangles
end

-- No move at all, or one that may stretch, mirror and turn.
function model.random_pose(random)
  local pose = { position = { 0, 0, 0 }, scale = { 1, 1, 1 }, orientation = { 0, 0, 0, 1 } }
  if random:chance(0.2) then return pose end
  pose.position = random:vec(-1, 1)
  for k = 1, 3 do
    pose.scale[k] = random:number(0.5, 1.5) * random:pick({ 1, -1 })
  end
  if random:chance(0.8) then pose.orientation = random:orientation() end
  return pose
end

function model.place(shape, pose) return shape:get_transformed_copy(pose.position, pose.scale, pose.orientation) end

-- A world-space mesh or heightfield a few units across, of up to about `size` triangles, and those triangles.
function model.random_surface(random, kind, size)
  local side = math.floor(math.sqrt(size / 2))
  local rows, columns = random:integer(2, side + 1), random:integer(2, side + 1)
  local fields = {
    heights = model.heights(rows, columns, function(x, z) return math.sin(x + z / 2) / 2 + random:number(0, 0.3) end),
    spacing = { 6 / columns, 6 / rows },
    origin = { -3, -0.25, -2.5 },
  }
  local mesh = model.mesh_of(fields)
  if kind == "mesh" then
    mesh = random:pick({ mesh, soup(random, random:integer(1, size)), model.closed_mesh(random, side) })
    fields = mesh
  end
  local pose = model.random_pose(random)
  return model.place(stc[kind](fields), pose), model.triangles(mesh, pose)
end

-- Where the segment crosses the triangle's plane, and how far inside the triangle that is: 0 to 1/3 if it is.
function model.cross_triangle(triangle, from, to)
  local delta, u, v = add(to, from, -1), add(triangle[2], triangle[1], -1), add(triangle[3], triangle[1], -1)
  local normal, offset = cross(u, v), add(from, triangle[1], -1)
  local closing = dot(normal, delta)
  if closing == 0 then return math.huge, -1, normal end
  local s, t = dot(cross(offset, v), delta) / closing, dot(cross(u, offset), delta) / closing
  return -dot(normal, offset) / closing, math.min(s, t, 1 - s - t), normal
end

return model
