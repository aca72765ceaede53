-- Legal scenes that make a careless collision library quadratic. The specs count the work and bench/hostile.lua takes
-- the time. Each has a `size` that a game might reach, and `build(manager, size, random)`, which returns a function
-- that makes a frame's changes and how many pairs then touch, where the geometry tells.
local stc = require "stc"

local scenes = {}

local BALL = stc.sphere({ radius = 0.5 })

local function scene(name, size, build) scenes[#scenes + 1] = { name = name, size = size, build = build } end

local function nothing() end

-- `describe(i)` gives x, y, z and, if it likes, more fields of the body.
local function populate(manager, count, describe)
  local bodies = {}
  for i = 1, count do
    local x, y, z, fields = describe(i)
    fields = fields or {}
    fields.type, fields.shapes, fields.position = fields.type or "a", fields.shapes or { BALL }, { x, y, z }
    bodies[i] = manager:add(stc.body(fields))
  end
  manager:on_enter("a", "a", nothing)
  manager:on_enter("a", "b", nothing)
  return bodies
end

-- Every body moves, and the same pairs touch.
local function shaker(bodies, distance)
  return function(frame)
    local step = (distance or 0.125) * (frame % 2 == 0 and -1 or 1)
    for i = 1, #bodies do
      bodies[i]:translate(step, 0, 0)
    end
  end
end

local function side_of(count, dimensions) return math.ceil(count ^ (1 / dimensions)) end

-- Places 2 apart, at which balls do not touch.
local function in_cube(i, count)
  local side = side_of(count, 3)
  return 2 * ((i - 1) % side), 2 * (math.floor((i - 1) / side) % side), 2 * math.floor((i - 1) / side ^ 2)
end

local function on_square(i, count)
  local side = side_of(count, 2)
  return 2 * ((i - 1) % side), 0, 2 * math.floor((i - 1) / side)
end

local function terrain(triangles)
  local side, heights = side_of(triangles / 2, 2), {}
  for row = 1, side + 1 do
    heights[row] = {}
    for column = 1, side + 1 do
      heights[row][column] = math.sin(row / 3) * math.cos(column / 3)
    end
  end
  return heights, side
end

local function terrain_mesh(triangles)
  local heights, side = terrain(triangles)
  local vertices, indices = {}, {}
  for row = 0, side do
    for column = 0, side do
      vertices[#vertices + 1] = { column, heights[row + 1][column + 1], row }
      local at = #vertices
      for _, offset in ipairs(row < side and column < side and { 0, 1, side + 1, 1, side + 2, side + 1 } or {}) do
        indices[#indices + 1] = at + offset
      end
    end
  end
  return stc.mesh({ vertices = vertices, indices = indices })
end

for name, way in pairs({ x = { 1, 0, 0 }, y = { 0, 1, 0 }, z = { 0, 0, 1 }, diagonal = { 0.625, 0.5, 0.5 } }) do
  scene("line along " .. name, 100000, function(manager, size)
    local function describe(i)
      local t = 0.75 * (i - size / 2)
      return way[1] * t, way[2] * t, way[3] * t
    end
    return shaker(populate(manager, size, describe)), size - 1
  end)
end

scene("one plane, level", 100000, function(manager, size)
  return shaker(populate(manager, size, function(i) return on_square(i, size) end)), 0
end)

scene("one plane, upright, two types", 100000, function(manager, size)
  local function describe(i)
    local y, _, z = on_square(i, size)
    return 0, y, z, { type = i % 2 == 0 and "a" or "b" }
  end
  return shaker(populate(manager, size, describe)), 0
end)

scene("one point", 2000, function(manager, size)
  return shaker(populate(manager, size, function() return 0, 0, 0 end)), size * (size - 1) / 2
end)

scene("one point, no rule among them", 20000, function(manager, size)
  return shaker(populate(manager, size, function(i) return 0, 0, 0, { type = i == 1 and "a" or "b" } end)), size - 1
end)

scene("one huge among tiny", 100000, function(manager, size)
  local function describe(i)
    if i == 1 then return 0, 0, 0, { scale = 1e5 } end
    local x, y, z = in_cube(i, size)
    return x, y, z, { scale = 1e-2 }
  end
  return shaker(populate(manager, size, describe)), size - 1
end)

-- Each power of ten has its own block of bodies, two diameters apart, out to where a coordinate ends.
scene("sizes from 1e-3 to 1e5", 100000, function(manager, size)
  local function describe(i)
    if i <= 3 then return -3e5 * i, 0, 0, { scale = 1e5 } end
    local scale = 10 ^ (i % 7 - 3)
    local x, y, z = in_cube(math.ceil(i / 7), size / 7)
    return (x + 200) * scale, y * scale, z * scale, { scale = scale }
  end
  return shaker(populate(manager, size, describe)), 0
end)

scene("one far off at 1e6", 100000, function(manager, size)
  local function describe(i)
    if i == 1 then return -1e6, 1e6, 1e6 end
    return in_cube(i, size)
  end
  return shaker(populate(manager, size, describe)), 0
end)

scene("all teleporting", 100000, function(manager, size, random)
  local bodies = populate(manager, size, function(i) return in_cube(i, size) end)
  local xs, ys, zs = {}, {}, {}
  for i = 1, size do
    xs[i], ys[i], zs[i] = in_cube(i, size)
  end
  return function()
    for i = size, 2, -1 do
      local j = random:integer(1, i)
      bodies[i], bodies[j] = bodies[j], bodies[i]
    end
    for i = 1, size do
      bodies[i]:teleport(xs[i], ys[i], zs[i])
    end
  end,
    0
end)

scene("1,000 types, 10,000 rules", 20000, function(manager, size, random)
  for type = 0, 999 do
    for step = 0, 9 do
      manager:on_enter(type, (type + step * step) % 1000, nothing)
    end
  end
  local function describe(i)
    local x, y, z = in_cube(i, size)
    return x, y, z, { type = random:integer(0, 999) }
  end
  return shaker(populate(manager, size, describe)), 0
end)

scene("a type for each body, with a rule", 10000, function(manager, size)
  local function describe(i)
    manager:on_enter(i, "a", nothing)
    local x, y, z = in_cube(i, size)
    return x, y, z, { type = i % 2 == 0 and "a" or i }
  end
  return shaker(populate(manager, size, describe)), 0
end)

scene("types made up each frame", 10000, function(manager, size)
  local bodies = populate(manager, size, function(i) return in_cube(i, size) end)
  return function(frame)
    for i = 1, size do
      bodies[i]:set_type(frame * size + i)
      if i % 10 == 0 then
        manager:off((frame - 1) * size + i, (frame - 1) * size + i - 1)
        manager:on_enter(frame * size + i, frame * size + i - 1, nothing)
      end
    end
  end,
    0
end)

-- Their balls lie between each other's, so the bodies overlap all over and never touch.
scene("two bodies of many shapes", 1000, function(manager, size)
  local shapes = {}
  for i = 1, size do
    shapes[i] = stc.sphere({ radius = 0.25, center = { in_cube(i, size) } })
  end
  local bodies = populate(manager, 2, function(i) return i - 1, i - 1, i - 1, { shapes = shapes } end)
  populate(manager, size, function(i) return in_cube(i, size) end)
  return shaker(bodies), size
end)

scene("mesh of identical triangles", 100000, function(manager, size)
  local indices = {}
  for i = 1, 3 * size do
    indices[i] = i % 3 + 1
  end
  local mesh = stc.mesh({ vertices = { -50, 0, -50, 50, 0, -50, -50, 0, 50 }, indices = indices })
  populate(manager, 2, function(i) return 0, 0, 0, { type = i == 1 and "a" or "b", shapes = { mesh } } end)
  local function describe(i)
    local x, _, z = on_square(i, 100)
    return x + 5, 0, z + 5
  end
  return shaker(populate(manager, 100, describe)), 1
end)

scene("mesh of slivers round one vertex", 100000, function(manager, size)
  local vertices, indices = { { 0, 0, 0 } }, {}
  for i = 1, size do
    vertices[i + 1] = { 100 * math.cos(2 * math.pi * i / size), 0, 100 * math.sin(2 * math.pi * i / size) }
    indices[3 * i - 2], indices[3 * i - 1], indices[3 * i] = 1, i + 1, i % size + 2
  end
  local mesh = stc.mesh({ vertices = vertices, indices = indices })
  populate(manager, 1, function() return 0, 0, 0, { type = "b", shapes = { mesh } } end)
  return shaker(populate(manager, 100, function(i) return on_square(i, 100) end)), 100
end)

scene("mesh just above mesh", 20000, function(manager, size)
  local mesh = terrain_mesh(size)
  return shaker(populate(manager, 2, function(i) return 0, i / 4, 0, { shapes = { mesh } } end)), 0
end)

scene("large ball just above terrain", 100000, function(manager, size)
  local heights, side = terrain(size)
  local field = stc.heightfield({ heights = heights, origin = { -side / 2, 0, -side / 2 } })
  populate(manager, 1, function() return 0, 0, 0, { type = "b", shapes = { field } } end)
  return shaker(populate(manager, 1, function() return 0, side + 1.5, 0, { scale = 2 * side } end)), 0
end)

scene("pairs of hulls of 2,000 corners", 2000, function(manager, size, random)
  local points = {}
  for i = 1, 2000 do
    points[i] = random:direction()
  end
  local hull = stc.hull({ points = points })
  local function describe(i)
    local x, y, z = in_cube(math.ceil(i / 2), size / 2)
    return 3 * x + i % 2 * 1.9, 3 * y, 3 * z, { shapes = { hull }, orientation = random:orientation() }
  end
  return shaker(populate(manager, size, describe)), size / 2
end)

-- No tree holds planes, so each costs a box test for every body that moves. docs/limits.md says so.
scene("level planes among balls", 2000, function(manager, size)
  local floor = stc.plane({ normal = { 0, 1, 0 } })
  populate(manager, size, function(i) return 0, 2 * i, 0, { type = "b", shapes = { floor } } end)
  return shaker(populate(manager, size, function(i) return 0, 2 * i, 0 end)), size
end)

scene("long paths side by side", 10000, function(manager, size)
  local function describe(i)
    local y, _, z = on_square(i, size)
    return 0, y, z, { continuous = true }
  end
  return shaker(populate(manager, size, describe), 10000), 0
end)

-- The box round each path holds much of the level.
scene("slanting paths through a level", 10000, function(manager, size)
  populate(manager, size, function(i)
    local x, _, z = on_square(i, size)
    return 2 * x, 0, 2 * z, { type = "b" }
  end)
  local reach = 4 * side_of(size, 2)
  local shots = populate(manager, 100, function(i) return 4 * i - 202, 0, 0, { continuous = true } end)
  return function(frame)
    local step = frame % 2 == 0 and -reach or reach
    for _, shot in ipairs(shots) do
      shot:translate(step, 0, step)
    end
  end,
    0
end)

scene("a volley on one slanting course", 10000, function(manager, size)
  local function describe(i)
    local x, y, z = in_cube(i, size)
    return x, y, z, { continuous = true }
  end
  local shots = populate(manager, size, describe)
  return function(frame)
    local step = frame % 2 == 0 and -100 or 100
    for _, shot in ipairs(shots) do
      shot:translate(step, step, step)
    end
  end,
    0
end)

-- The two fly in layers that lie between each other's.
scene("two volleys that cross", 1000, function(manager, size)
  local function describe(i)
    local x, y, z = in_cube(math.ceil(i / 2), size / 2)
    return x, 2 * y + i % 2 * 2, z, { continuous = true }
  end
  local shots = populate(manager, size, describe)
  return function(frame)
    local step = frame % 2 == 0 and -100 or 100
    for i, shot in ipairs(shots) do
      shot:translate(step, 0, i % 2 == 0 and step or -step)
    end
  end,
    0
end)

scene("shots that swap their shape on impact", 10000, function(manager, size)
  local floor = stc.aabb({ half_extents = { 1e5, 0.5, 1e5 } })
  populate(manager, 1, function() return 0, 0, 0, { type = "b", shapes = { floor } } end)
  local shots = populate(manager, size, function(i)
    local x, _, z = on_square(i, size)
    return x, 2, z, { continuous = true }
  end)
  manager:on_collision("a", "b", function(shot)
    shot:remove_shape(shot:get_shapes()[1])
    shot:add_shape(stc.sphere({ radius = 0.5 }))
  end)
  return function(frame)
    for _, shot in ipairs(shots) do
      shot:translate(0, frame % 2 == 0 and 4 or -4, 0)
    end
  end,
    size
end)

scene("one ignoring all the others", 10000, function(manager, size)
  local bodies = populate(manager, size, function(i) return in_cube(i, size) end)
  local giant = populate(manager, 1, function() return 0, 0, 0, { scale = 1e4 } end)[1]
  for _, body in ipairs(bodies) do
    giant:set_ignored(body, true)
  end
  return shaker({ giant }), 0
end)

scene("1,000 types under one ANY rule", 10000, function(manager, size)
  local bodies = populate(manager, size, function(i)
    local x, y, z = in_cube(i, size)
    return x, y, z, { type = i % math.ceil(size / 10) }
  end)
  manager:on_enter(stc.ANY, stc.ANY, nothing)
  return shaker(bodies), 0
end)

scene("all toggling a tag", 10000, function(manager, size)
  local bodies = populate(manager, size, function(i) return 0.75 * i, 0, 0 end)
  manager:listen({ tags = "lit" }, { except = { tags = "lit" } }, { enter = nothing, exit = nothing })
  return function(frame)
    for i, body in ipairs(bodies) do
      body:set_tag("lit", (frame + i) % 2 == 0)
    end
  end,
    size - 1
end)

table.sort(scenes, function(a, b) return a.name < b.name end)
return scenes
