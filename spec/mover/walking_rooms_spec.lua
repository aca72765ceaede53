-- Random moves in closed rooms. A room is convex and known by its planes, so plain geometry says what is inside.
local new_random = require "spec.support.random"
local stc = require "stc"

local MOVES_PER_WALK, ROOMS = 840, 20

local function dot(a, b) return a[1] * b[1] + a[2] * b[2] + a[3] * b[3] end
local function sub(a, b) return { a[1] - b[1], a[2] - b[2], a[3] - b[3] } end
local function middle(a, b) return { (a[1] + b[1]) / 2, (a[2] + b[2]) / 2, (a[3] + b[3]) / 2 } end
local function cross(a, b)
  local x, y = a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3]
  return { x, y, a[1] * b[2] - a[2] * b[1] }
end

-- Each with how far it reaches against a unit normal.
local walkers = {
  {
    name = "capsule",
    shape = stc.capsule { radius = 0.4, height = 1.8 },
    reach = function(n) return 0.4 + 0.5 * math.abs(n[2]) end,
  },
  {
    name = "box",
    shape = stc.aabb { half_extents = { 0.4, 0.9, 0.3 } },
    reach = function(n) return 0.4 * math.abs(n[1]) + 0.9 * math.abs(n[2]) + 0.3 * math.abs(n[3]) end,
  },
  { name = "sphere", shape = stc.sphere { radius = 0.5 }, reach = function() return 0.5 end },
}

-- The plane through three points, facing `inside`.
local function plane_through(a, b, c, inside)
  local normal = cross(sub(b, a), sub(c, a))
  local length = math.sqrt(dot(normal, normal)) * (dot(normal, sub(inside, a)) > 0 and 1 or -1)
  return { normal = { normal[1] / length, normal[2] / length, normal[3] / length }, point = a }
end

-- Six walls of three by three thin, flush boxes.
local function room_of_boxes(random, frame, manager)
  local half, thickness, planes = random:vec(2.5, 8), random:log_uniform(0.001, 1), {}
  for axis = 1, 3 do
    local u, v = axis % 3 + 1, (axis + 1) % 3 + 1
    for side = -1, 1, 2 do
      local corners = {}
      for tile = 0, 8 do
        local center, extents = {}, {}
        center[axis], extents[axis] = side * (half[axis] + thickness), thickness
        center[u], extents[u] = (tile % 3 - 1) * half[u] * 2 / 3, half[u] / 3
        center[v], extents[v] = (math.floor(tile / 3) - 1) * half[v] * 2 / 3, half[v] / 3
        manager:add(frame:clone { shapes = { stc.obb { center = center, half_extents = extents } } })
        center[axis] = side * half[axis]
        corners[tile + 1] = { frame:to_world(center) }
      end
      planes[#planes + 1] = plane_through(corners[1], corners[3], corners[9], { frame:get_position() })
    end
  end
  return planes
end

local function add_triangle(vertices, a, b, c, splits)
  if splits == 0 then
    local count = #vertices
    vertices[count + 1], vertices[count + 2], vertices[count + 3] = a, b, c
    return
  end
  local ab, bc, ca = middle(a, b), middle(b, c), middle(c, a)
  for _, part in ipairs { { a, ab, ca }, { ab, b, bc }, { ca, bc, c }, { ab, bc, ca } } do
    add_triangle(vertices, part[1], part[2], part[3], splits - 1)
  end
end

-- A long tetrahedron, whose corners are very sharp.
local function room_of_triangles(random, frame, manager)
  local x, y, z = random:number(4, 25), random:number(4, 6), random:number(4, 12)
  local corners = { { x, y, z }, { x, -y, -z }, { -x, y, -z }, { -x, -y, z } }
  local vertices, planes, splits = {}, {}, random:integer(0, 3)
  for _, face in ipairs { { 1, 2, 3 }, { 1, 2, 4 }, { 1, 3, 4 }, { 2, 3, 4 } } do
    local a, b, c = corners[face[1]], corners[face[2]], corners[face[3]]
    add_triangle(vertices, a, b, c, splits)
    planes[#planes + 1] = plane_through(
      { frame:to_world(a) },
      { frame:to_world(b) },
      { frame:to_world(c) },
      { frame:get_position() }
    )
  end
  manager:add(frame:clone { shapes = { stc.mesh { vertices = vertices } } })
  return planes
end

local function add_clutter(random, frame, manager)
  for _ = 1, random:integer(0, 6) do
    local shape = random:pick {
      stc.obb { half_extents = random:vec(0.01, 1), orientation = random:orientation() },
      stc.sphere { radius = random:number(0.05, 1) },
      stc.cylinder { radius = random:number(0.05, 1), height = 1, orientation = random:orientation() },
      stc.hull { points = { random:vec(-1, 1), random:vec(-1, 1), random:vec(-1, 1), random:vec(-1, 1) } },
      stc.mesh { vertices = { random:vec(-1, 1), random:vec(-1, 1), random:vec(-1, 1) } },
    }
    local way = random:direction()
    manager:add(stc.body { shapes = { shape }, position = { frame:to_world(3 * way[1], 3 * way[2], 3 * way[3]) } })
  end
end

local function random_move(random)
  local way = random:direction()
  local length = random:chance(0.7) and random:log_uniform(0.01, 10) or random:log_uniform(1e-6, 1e5)
  if random:chance(0.2) then way[random:integer(1, 3)] = 0 end
  local options = random:chance(0.5)
      and {
        step_height = random:number(0, 0.6),
        snap = random:number(0, 0.6),
        max_slope = random:number(0, math.pi / 2),
        up = random:chance(0.2) and random:direction() or nil,
      }
    or nil
  return way[1] * length, way[2] * length, way[3] * length, options
end

local function fault_after_move(manager, body, walker, planes, stuck)
  if stuck then return "is stuck" end
  if #manager:query(body) > 0 then return "touches a surface" end
  local position = { body:get_position() }
  for _, plane in ipairs(planes) do
    if dot(sub(position, plane.point), plane.normal) < walker.reach(plane.normal) then return "left the room" end
  end
end

local function walk_in_rooms(build)
  for room = 1, ROOMS do
    local random, manager = new_random(1000 + room), stc.manager()
    local frame = stc.body {
      orientation = room % 2 == 0 and random:orientation() or nil,
      position = room % 5 == 0 and random:vec(-2e4, 2e4) or nil,
    }
    local planes = build(random, frame, manager)
    add_clutter(random, frame, manager)
    for _, walker in ipairs(walkers) do
      local body = manager:add(stc.body { shapes = { walker.shape }, position = { frame:get_position() } })
      for move = 1, MOVES_PER_WALK do
        local stuck = select(8, manager:move_by(body, random_move(random)))
        local fault = fault_after_move(manager, body, walker, planes, stuck)
        if fault then error(("room %d, move %d: the %s %s"):format(room, move, walker.name, fault)) end
      end
      manager:remove(body)
    end
  end
end

describe("100,000 random moves, tiny to huge, end clear of every surface and inside", function()
  it("rooms of boxes", function() walk_in_rooms(room_of_boxes) end)
  it("rooms of triangles", function() walk_in_rooms(room_of_triangles) end)
end)

describe("a random walk that presses against a flush floor and wall", function()
  local function tiles()
    local shapes = {}
    for x = -20, 19 do
      for z = 0, 2 do
        shapes[#shapes + 1] = stc.aabb { min = { x, -1, z }, max = { x + 1, 0, z + 1 } }
        shapes[#shapes + 1] = stc.aabb { min = { x, z, -1 }, max = { x + 1, z + 1, 0 } }
      end
    end
    return shapes
  end

  local function triangles()
    local vertices = {}
    for _, far in ipairs { { 0, 0, 9 }, { 0, 9, 0 } } do
      add_triangle(vertices, { -60, 0, 0 }, { 60, 0, 0 }, far, 5)
    end
    return { stc.mesh { vertices = vertices } }
  end

  for name, shapes in pairs { boxes = tiles, triangles = triangles } do
    it("of " .. name .. " loses none of its length", function()
      local random, manager = new_random(1), stc.manager()
      manager:add(stc.body { shapes = shapes() })
      for _, walker in ipairs(walkers) do
        local start = { 0, walker.reach { 0, 1, 0 }, walker.reach { 0, 0, 1 } }
        local body = stc.body { shapes = { walker.shape }, position = start }
        for move = 1, 2000 do
          local x = body:get_position()
          local along = random:log_uniform(1e-4, 15) * (x > 0 and -1 or 1)
          local options = random:chance(0.5) and { step_height = 0.3, snap = 0.3 } or nil
          local down, inward = random:log_uniform(1e-5, 10), random:log_uniform(1e-5, 10)
          local dx, _, _, ground = manager:move_by(body, along, -down, -inward, options)
          if math.abs(dx - along) > 1e-5 or not ground then
            error(("move %d of the %s: went %g of %g, on %s"):format(move, walker.name, dx, along, tostring(ground)))
          end
        end
      end
    end)
  end
end)
