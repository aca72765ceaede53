-- Plays a scene through stc, with the calls that a game script would make.
local kinds = require "bench.scenes.kinds"
local stc = require "stc"

local unpack = table.unpack or rawget(_G, "unpack")

local player = {}

---@param scene { vertices: number[][], triangles: integer[][] }
function player.mesh(scene)
  local indices = {}
  for i, corners in ipairs(scene.triangles) do
    indices[3 * i - 2], indices[3 * i - 1], indices[3 * i] = corners[1] + 1, corners[2] + 1, corners[3] + 1
  end
  return stc.mesh { vertices = scene.vertices, indices = indices }
end

local function make_shape(scene, kind, x, y, z)
  if kind == kinds.SPHERE then return stc.sphere { radius = x } end
  if kind == kinds.BOX then return stc.obb { half_extents = { x, y, z } } end
  return player.mesh(scene)
end

-- Makes the bodies, and puts them in place of their ids in the frames' lists.
local function populate(manager, scene)
  local shapes, bodies = {}, {}
  for i, row in ipairs(scene.shapes) do
    shapes[i] = { make_shape(scene, unpack(row)) }
  end
  for i, row in ipairs(scene.bodies) do
    local shape, type, present, x, y, z, qx, qy, qz, qw = unpack(row)
    bodies[i] =
      stc.body { type = type, shapes = shapes[shape + 1], position = { x, y, z }, orientation = { qx, qy, qz, qw } }
    if present == 1 then manager:add(bodies[i]) end
  end
  for _, flight in ipairs(scene.flights) do
    bodies[flight[1] + 1]:set_velocity(unpack(flight, 2, 4)):set_angular_velocity(unpack(flight, 5, 7))
  end
  for _, list in ipairs(scene.id_lists) do
    for i, id in ipairs(list) do
      list[i] = bodies[id + 1]
    end
  end
end

local function swap(manager, removes, adds, to)
  for i = 1, #removes do
    manager:remove(removes[i])
  end
  local x, y, z = to[1], to[2], to[3]
  for i = 1, #adds do
    local body = adds[i]
    body:set_position(x[i], y[i], z[i])
    manager:add(body)
  end
end

local function move(bodies, to)
  local x, y, z = to[1], to[2], to[3]
  for i = 1, #bodies do
    bodies[i]:set_position(x[i], y[i], z[i])
  end
end

local function turn(bodies, to)
  local x, y, z, qx, qy, qz, qw = unpack(to)
  for i = 1, #bodies do
    local body = bodies[i]
    body:set_position(x[i], y[i], z[i])
    body:set_orientation(qx[i], qy[i], qz[i], qw[i])
  end
end

local function steer(bodies, to)
  local x, y, z = to[1], to[2], to[3]
  for i = 1, #bodies do
    bodies[i]:set_velocity(x[i], y[i], z[i])
  end
end

local function cast(manager, rays)
  local x1, y1, z1, x2, y2, z2 = unpack(rays)
  local hits, fractions = 0, 0.0
  for i = 1, #x1 do
    local body, fraction = manager:raycast(x1[i], y1[i], z1[i], x2[i], y2[i], z2[i])
    if body then
      hits, fractions = hits + 1, fractions + fraction
    end
  end
  return hits, fractions
end

---Builds the world of a scene as read from its file.
---@param scene table
---@return fun(frame: integer): integer, number play gives a frame's touching pairs or hits, and the hits' fractions
function player.new(scene)
  local manager, count, flies = stc.manager(), 0, #scene.flights > 0
  populate(manager, scene)
  local function touch() count = count + 1 end
  for _, rule in ipairs(scene.rules) do
    manager:on_collision(rule[1], rule[2], touch)
  end
  return function(index)
    local frame = scene.frames[index]
    if frame.adds then swap(manager, frame.removes, frame.adds, frame.add_to) end
    if frame.moves then move(frame.moves, frame.move_to) end
    if frame.turns then turn(frame.turns, frame.turn_to) end
    if frame.steers then steer(frame.steers, frame.steer_to) end
    if flies then manager:advance(1) end
    if frame.rays then return cast(manager, frame.rays) end
    count = 0
    manager:check_collisions()
    return count, 0.0
  end
end

return player
