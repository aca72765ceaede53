-- Reads a scene file (layout: file.lua), on Lua 5.4 and on LuaJIT.

-- Each gives word `i`, from 1, of a string.
local word = {}
if string.unpack then
  function word.u(data, i) return (string.unpack("I4", data, 4 * i - 3)) end
  function word.f(data, i) return (string.unpack("f", data, 4 * i - 3)) end
else
  local ffi = require "ffi"
  local integers, floats = ffi.typeof("const uint32_t *"), ffi.typeof("const float *")
  function word.u(data, i) return ffi.cast(integers, data)[i - 1] end
  function word.f(data, i) return ffi.cast(floats, data)[i - 1] end
end

-- A record is some integers and then some floats.
local function read_rows(file, count, integers, floats)
  local rows, width = {}, integers + floats
  for i = 1, count do
    local data, row = file:read(4 * width), {}
    for k = 1, width do
      row[k] = (k <= integers and word.u or word.f)(data, k)
    end
    rows[i] = row
  end
  return rows
end

-- One plain array for each of the floats in a record, which is the quickest form for Lua to play back.
local function read_columns(file, count, floats)
  if count == 0 then return nil end
  local data, columns, float = file:read(4 * floats * count), {}, word.f
  for k = 1, floats do
    local column = {}
    for i = 1, count do
      column[i] = float(data, (i - 1) * floats + k)
    end
    columns[k] = column
  end
  return columns
end

-- Equal lists share one array, as a game's list of enemies is the same from frame to frame.
local function read_ids(file, count, lists)
  if count == 0 then return nil end
  local data = file:read(4 * count)
  if not lists[data] then
    lists[data] = {}
    table.insert(lists, lists[data])
    for i = 1, count do
      lists[data][i] = word.u(data, i)
    end
  end
  return lists[data]
end

local unpack = table.unpack or rawget(_G, "unpack")

local function read_frame(file, lists)
  local removes, adds, moves, turns, steers, rays = unpack(read_rows(file, 1, 6, 0)[1])
  local frame = { removes = read_ids(file, removes, lists) }
  frame.adds = read_ids(file, adds, lists)
  frame.add_to = read_columns(file, adds, 3)
  frame.moves = read_ids(file, moves, lists)
  frame.move_to = read_columns(file, moves, 3)
  frame.turns = read_ids(file, turns, lists)
  frame.turn_to = read_columns(file, turns, 7)
  frame.steers = read_ids(file, steers, lists)
  frame.steer_to = read_columns(file, steers, 3)
  frame.rays = read_columns(file, rays, 6)
  return frame
end

---@param path string
---@return table scene its records as arrays of their fields, and in `id_lists` every list that a frame refers to
return function(path)
  local file = assert(io.open(path, "rb"))
  assert(file:read(4) == "STC2", "not a scene file")
  local shapes, bodies, rules, vertices, triangles, flights, frames, warmup, batch = unpack(read_rows(file, 1, 9, 0)[1])
  local scene = { warmup = warmup, batch = batch, frames = {}, id_lists = {} }
  scene.shapes = read_rows(file, shapes, 1, 3)
  scene.bodies = read_rows(file, bodies, 3, 7)
  scene.rules = read_rows(file, rules, 2, 0)
  scene.vertices = read_rows(file, vertices, 0, 3)
  scene.triangles = read_rows(file, triangles, 3, 0)
  scene.flights = read_rows(file, flights, 1, 6)
  for i = 1, frames do
    scene.frames[i] = read_frame(file, scene.id_lists)
  end
  file:close()
  return scene
end
