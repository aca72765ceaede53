-- A scene file holds every pose of every frame, so that all contestants do the same work and none is timed making it.
-- It is in the machine's byte order, with u for uint32 and f for float32. Ids count from 0.
--
--   header    "STC1", u shapes, bodies, rules, vertices, triangles, frames, warmup, batch
--   shape     u kind (0 sphere, 1 box, 2 the mesh); f[3] radius or half extents
--   body      u shape, type, present at the start; f[3] position; f[4] orientation
--   rule      u type_a, type_b
--   vertex    f[3]
--   triangle  u[3]
--   frame     u removes, adds, moves, turns, rays; then, in the order they are applied,
--               removes  the ids
--               adds     the ids, then f[3] position each
--               moves    the ids, then f[3] position each
--               turns    the ids, then f[7] position and orientation each
--               rays     f[6] start and end each
local scene_file = {}

local HEADER, FRAME, SHAPE, BODY = "c4 I4I4I4I4I4 I4I4I4", "I4I4I4I4I4", "I4 fff", "I4I4I4 fff ffff"
local ID, RULE, TRIANGLE, POINT, POSE, RAY = "I4", "I4I4", "I4I4I4", "fff", "fff ffff", "fff fff"

local function write_each(file, format, list, fields_of)
  for _, item in ipairs(list) do
    file:write(format:pack(fields_of(item)))
  end
end

local function id_of(body) return body.id end

local function write_frame(file, scene, frame)
  local removes, adds = {}, {}
  if scene.swaps then
    removes, adds = scene.swaps(frame)
  end
  file:write(FRAME:pack(#removes, #adds, #scene.movers, #scene.turners, scene.rays or 0))
  write_each(file, ID, removes, id_of)
  write_each(file, ID, adds, id_of)
  write_each(file, POINT, adds, function() return table.unpack(scene.spawn_point()) end)
  write_each(file, ID, scene.movers, id_of)
  write_each(file, POINT, scene.movers, function(body) return scene:position_at(body, frame) end)
  write_each(file, ID, scene.turners, id_of)
  write_each(file, POSE, scene.turners, function(body)
    local x, y, z = scene:position_at(body, frame)
    return x, y, z, scene.orientation_at(body, frame)
  end)
  for _ = 1, scene.rays or 0 do
    file:write(RAY:pack(scene.ray()))
  end
end

---Writes a temporary file, which closing the result removes.
---@param scene bench.Builder
---@return { path: string }
function scene_file.write(scene)
  local path = os.tmpname()
  local file = assert(io.open(path, "wb"))
  local frames = scene.warmup + scene.samples * scene.batch
  local shapes, bodies, rules = scene.shapes, scene.bodies, scene.rules
  file:write(
    HEADER:pack("STC1", #shapes, #bodies, #rules, #scene.vertices, #scene.triangles, frames, scene.warmup, scene.batch)
  )
  write_each(file, SHAPE, shapes, function(shape) return shape.kind, table.unpack(shape.size) end)
  write_each(file, BODY, bodies, function(body)
    local x, y, z = table.unpack(body.position)
    return body.shape.id, body.type, body.absent and 0 or 1, x, y, z, table.unpack(body.orientation)
  end)
  write_each(file, RULE, rules, table.unpack)
  write_each(file, POINT, scene.vertices, table.unpack)
  write_each(file, TRIANGLE, scene.triangles, table.unpack)
  for frame = 1, frames do
    write_frame(file, scene, frame)
  end
  assert(file:close())
  return setmetatable({ path = path }, { __close = function() os.remove(path) end })
end

local function read_rows(file, format, count)
  local rows, size = {}, format:packsize()
  for i = 1, count do
    rows[i] = { format:unpack(file:read(size)) }
    table.remove(rows[i]) -- unpack ends with the next position
  end
  return rows
end

-- One plain array for each of the floats in a record, which is the quickest form for Lua to play back.
local function read_columns(file, format, count)
  if count == 0 then return nil end
  local size, columns = format:packsize(), {}
  local data = file:read(size * count)
  for offset = 1, size, 4 do
    local column = {}
    for i = 1, count do
      column[i] = string.unpack("f", data, (i - 1) * size + offset)
    end
    table.insert(columns, column)
  end
  return columns
end

-- Equal lists share one array, as a game's list of enemies is the same from frame to frame.
local function read_ids(file, count, lists)
  if count == 0 then return nil end
  local data = file:read(4 * count)
  if not lists[data] then
    lists[data] = {}
    for i = 1, count do
      lists[data][i] = ID:unpack(data, 4 * i - 3)
    end
  end
  return lists[data]
end

local function read_frame(file, lists)
  local removes, adds, moves, turns, rays = FRAME:unpack(file:read(FRAME:packsize()))
  local frame = { removes = read_ids(file, removes, lists) }
  frame.adds = read_ids(file, adds, lists)
  frame.add_to = read_columns(file, POINT, adds)
  frame.moves = read_ids(file, moves, lists)
  frame.move_to = read_columns(file, POINT, moves)
  frame.turns = read_ids(file, turns, lists)
  frame.turn_to = read_columns(file, POSE, turns)
  frame.rays = read_columns(file, RAY, rays)
  return frame
end

---@param path string
---@return table scene its records as arrays of their fields, and in `id_lists` every list that a frame refers to
function scene_file.read(path)
  local file <close> = assert(io.open(path, "rb"))
  local magic, shapes, bodies, rules, vertices, triangles, frames, warmup, batch =
    HEADER:unpack(file:read(HEADER:packsize()))
  assert(magic == "STC1", "not a scene file")
  local scene = { warmup = warmup, batch = batch, frames = {}, id_lists = {} }
  scene.shapes = read_rows(file, SHAPE, shapes)
  scene.bodies = read_rows(file, BODY, bodies)
  scene.rules = read_rows(file, RULE, rules)
  scene.vertices = read_rows(file, POINT, vertices)
  scene.triangles = read_rows(file, TRIANGLE, triangles)
  for i = 1, frames do
    scene.frames[i] = read_frame(file, scene.id_lists)
  end
  return scene
end

return scene_file
