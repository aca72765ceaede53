-- The convex shapes in plain Lua, from their constructors' fields: what the specs of shapes expect.
local model = {}

local ORIGIN, UNTURNED = { 0, 0, 0 }, { 0, 0, 0, 1 }

local function add(a, b, k) return { a[1] + b[1] * k, a[2] + b[2] * k, a[3] + b[3] * k } end
local function dot(a, b) return a[1] * b[1] + a[2] * b[2] + a[3] * b[3] end
local function length(v) return math.sqrt(dot(v, v)) end
local function cross(a, b)
  local x, y, z = a[1], a[2], a[3]
  return { y * b[3] - z * b[2], z * b[1] - x * b[3], x * b[2] - y * b[1] }
end
local function unit(v) return add(ORIGIN, v, 1 / length(v)) end
model.add, model.dot, model.length, model.cross, model.unit = add, dot, length, cross, unit

function model.rotate(q, v)
  local once = cross(q, v)
  return add(add(v, once, 2 * q[4]), cross(q, once), 2)
end

function model.unrotate(q, v) return model.rotate({ q[1], q[2], q[3], -q[4] }, v) end

function model.stretch(scale, v) return { scale[1] * v[1], scale[2] * v[2], scale[3] * v[3] } end

function model.transform(point, position, scale, orientation)
  return add(position, model.rotate(orientation, model.stretch(scale, point)), 1)
end

function model.vecs(flat)
  if type(flat[1]) == "table" then return flat end
  local list = {}
  for i = 1, #flat, 3 do
    list[#list + 1] = { flat[i], flat[i + 1], flat[i + 2] }
  end
  return list
end

local function as_box(kind, fields)
  if kind ~= "aabb" then return fields end
  local half = add(ORIGIN, add(fields.max, fields.min, -1), 0.5)
  return { half_extents = half, center = add(fields.min, half, 1) }
end

-- The largest dot(point, direction) over a bounded shape.
function model.reach(kind, fields, direction)
  if kind == "hull" then
    local best = -math.huge
    for _, point in ipairs(model.vecs(fields.points)) do
      best = math.max(best, dot(point, direction))
    end
    return best
  end
  fields = as_box(kind, fields)
  local base, d = dot(fields.center, direction), model.unrotate(fields.orientation or UNTURNED, direction)
  if kind == "sphere" then return base + fields.radius * length(d) end
  if kind == "capsule" then
    return base + (fields.height / 2 - fields.radius) * math.abs(d[2]) + fields.radius * length(d)
  end
  if kind == "cylinder" then
    return base + fields.height / 2 * math.abs(d[2]) + fields.radius * length({ d[1], 0, d[3] })
  end
  if kind == "cone" then
    local tip = fields.height / 2 * d[2]
    return base + math.max(tip, fields.radius * length({ d[1], 0, d[3] }) - tip)
  end
  return base + dot(fields.half_extents, { math.abs(d[1]), math.abs(d[2]), math.abs(d[3]) })
end

-- Every plane through three of the points that has all of them behind it.
function model.hull_faces(points)
  local faces = {}
  for i = 1, #points do
    for j = i + 1, #points do
      for k = i + 1, #points do
        if j ~= k then
          local normal = unit(cross(add(points[j], points[i], -1), add(points[k], points[i], -1)))
          local offset = dot(normal, points[i])
          if model.reach("hull", { points = points }, normal) <= offset + 1e-12 then
            faces[#faces + 1] = { normal = normal, offset = offset, i, j, k }
          end
        end
      end
    end
  end
  return faces
end

local heights = {}

function heights.sphere(fields, p) return length(p) - fields.radius end

function heights.obb(fields, p)
  local half = fields.half_extents
  return math.max(math.abs(p[1]) - half[1], math.abs(p[2]) - half[2], math.abs(p[3]) - half[3])
end
heights.aabb = heights.obb

function heights.capsule(fields, p)
  return length({ p[1], math.max(math.abs(p[2]) - fields.height / 2 + fields.radius, 0), p[3] }) - fields.radius
end

function heights.cylinder(fields, p)
  return math.max(length({ p[1], 0, p[3] }) - fields.radius, math.abs(p[2]) - fields.height / 2)
end

function heights.cone(fields, p)
  local radius, height = fields.radius, fields.height
  local side = length({ p[1], 0, p[3] }) * height + (p[2] - height / 2) * radius
  return math.max(side / length({ radius, height, 0 }), -p[2] - height / 2)
end

function heights.plane(fields, p) return dot(fields.normal, add(p, fields.point, -1)) end

function heights.hull(faces, p)
  local height = -math.huge
  for _, face in ipairs(faces) do
    height = math.max(height, dot(face.normal, p) - face.offset)
  end
  return height
end

-- A function of a point: negative inside the solid, and outside positive but never more than the distance to it.
function model.height_above(kind, fields)
  fields = kind == "hull" and model.hull_faces(model.vecs(fields.points)) or as_box(kind, fields)
  return function(point)
    return heights[kind](
      fields,
      model.unrotate(fields.orientation or UNTURNED, add(point, fields.center or ORIGIN, -1))
    )
  end
end

model.BOUNDED = { "sphere", "aabb", "obb", "capsule", "cylinder", "hull", "cone" }

function model.random_fields(random, kind)
  local center, radius = random:vec(-1, 1), random:number(0.2, 1)
  if kind == "sphere" then return { center = center, radius = radius } end
  if kind == "aabb" then return { min = center, max = add(center, random:vec(0.2, 2), 1) } end
  if kind == "plane" then return { normal = random:direction(), point = center, solid = true } end
  if kind == "obb" then
    return { center = center, half_extents = random:vec(0.2, 1), orientation = random:orientation() }
  end
  if kind == "hull" then
    local points = {}
    for i = 1, random:integer(4, 10) do
      points[i] = random:vec(-1.5, 1.5)
    end
    return { points = points }
  end
  local height = 2 * radius + random:number(0, 2)
  return { center = center, radius = radius, height = height, orientation = random:orientation() }
end

return model
