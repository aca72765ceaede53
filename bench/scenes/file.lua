-- A scene file holds every pose of every frame, so that all contestants do the same work and none is timed making it.
-- In its second form it holds velocities instead, and each contestant works out the poses.
-- It is in the machine's byte order, with u for uint32 and f for float32. Ids count from 0.
--
--   header    "STC2", u shapes, bodies, rules, vertices, triangles, flights, frames, warmup, batch
--   shape     u kind (0 sphere, 1 box, 2 the mesh); f[3] radius or half extents
--   body      u shape, type, present at the start; f[3] position; f[4] orientation
--   rule      u type_a, type_b
--   vertex    f[3]
--   triangle  u[3]
--   flight    u body; f[3] velocity, f[3] angular velocity, both for a frame
--   frame     u removes, adds, moves, turns, steers, rays; then, in the order they are applied,
--               removes  the ids
--               adds     the ids, then f[3] position each
--               moves    the ids, then f[3] position each
--               turns    the ids, then f[7] position and orientation each
--               steers   the ids, then f[3] new velocity each; after these, the flights go on by a frame
--               rays     f[6] start and end each
local scene_file = {}

local HEADER, FRAME, SHAPE, BODY = "c4 I4I4I4I4I4I4 I4I4I4", "I4I4I4I4I4I4", "I4 fff", "I4I4I4 fff ffff"
local ID, RULE, TRIANGLE, POINT, POSE, RAY = "I4", "I4I4", "I4I4I4", "fff", "fff ffff", "fff fff"
local FLIGHT = "I4 fff fff"

local function write_each(file, format, list, fields_of)
  for _, item in ipairs(list) do
    file:write(format:pack(fields_of(item)))
  end
end

local function id_of(body) return body.id end

-- The velocity that takes a body to its place in a frame. It changes only where the body bounces.
local function velocity_in(scene, body, frame)
  local x, y, z = scene:position_at(body, frame)
  local from_x, from_y, from_z = scene:position_at(body, frame - 1)
  return x - from_x, y - from_y, z - from_z
end

local function list_flights(scene)
  local flights = {}
  for _, body in ipairs(scene.bodies) do
    if body.direction then table.insert(flights, { id = body.id, body = body, velocity_in(scene, body, 1) }) end
  end
  return flights
end

local function flight_fields(flight)
  local axis, spin = flight.body.axis or { 0, 0, 0 }, flight.body.spin or 0
  return flight.id, flight[1], flight[2], flight[3], spin * axis[1], spin * axis[2], spin * axis[3]
end

local function steer(scene, flights, frame)
  local steered = {}
  for _, flight in ipairs(flights) do
    local x, y, z = velocity_in(scene, flight.body, frame)
    if math.abs(x - flight[1]) + math.abs(y - flight[2]) + math.abs(z - flight[3]) > 1e-9 then
      flight[1], flight[2], flight[3] = x, y, z
      table.insert(steered, flight)
    end
  end
  return steered
end

local function write_frame(file, scene, flights, frame)
  local movers, turners = #flights > 0 and {} or scene.movers, #flights > 0 and {} or scene.turners
  local steered = steer(scene, flights, frame)
  local removes, adds = {}, {}
  if scene.swaps then
    removes, adds = scene.swaps(frame)
  end
  file:write(FRAME:pack(#removes, #adds, #movers, #turners, #steered, scene.rays or 0))
  write_each(file, ID, removes, id_of)
  write_each(file, ID, adds, id_of)
  write_each(file, POINT, adds, function() return table.unpack(scene.spawn_point()) end)
  write_each(file, ID, movers, id_of)
  write_each(file, POINT, movers, function(body) return scene:position_at(body, frame) end)
  write_each(file, ID, turners, id_of)
  write_each(file, POSE, turners, function(body)
    local x, y, z = scene:position_at(body, frame)
    return x, y, z, scene.orientation_at(body, frame)
  end)
  write_each(file, ID, steered, id_of)
  write_each(file, POINT, steered, table.unpack)
  for _ = 1, scene.rays or 0 do
    file:write(RAY:pack(scene.ray()))
  end
end

---Writes a temporary file, which closing the result removes.
---@param scene bench.Builder
---@param by_velocity? boolean in the second form
---@return { path: string }
function scene_file.write(scene, by_velocity)
  local path = os.tmpname()
  local file = assert(io.open(path, "wb"))
  local frames = scene.warmup + scene.samples * scene.batch
  local shapes, bodies, rules = scene.shapes, scene.bodies, scene.rules
  local vertices, triangles, flights = scene.vertices, scene.triangles, by_velocity and list_flights(scene) or {}
  file:write(
    HEADER:pack("STC2", #shapes, #bodies, #rules, #vertices, #triangles, #flights, frames, scene.warmup, scene.batch)
  )
  write_each(file, SHAPE, shapes, function(shape) return shape.kind, table.unpack(shape.size) end)
  write_each(file, BODY, bodies, function(body)
    local x, y, z = table.unpack(body.position)
    return body.shape.id, body.type, body.absent and 0 or 1, x, y, z, table.unpack(body.orientation)
  end)
  write_each(file, RULE, rules, table.unpack)
  write_each(file, POINT, vertices, table.unpack)
  write_each(file, TRIANGLE, triangles, table.unpack)
  write_each(file, FLIGHT, flights, flight_fields)
  for frame = 1, frames do
    write_frame(file, scene, flights, frame)
  end
  assert(file:close())
  return setmetatable({ path = path }, { __close = function() os.remove(path) end })
end

return scene_file
