-- Puts one question to stc, and prints its best pass as the peers' drivers do.
--   lua5.4 bench/questions/driver.lua FILE QUESTION SECONDS
package.path = "./?.lua;" .. package.path
local input_file = require "bench.questions.file"
local stc = require "stc"

local HULL_POINTS, WALK_STEPS, QUERY_RADIUS, GRAVITY = input_file.HULL_POINTS, 120, 3, 29.4
local RADIUS, HEIGHT = 0.4, 1.8 -- of the capsule that sweeps and walks

local input = input_file.read(arg[1])
local points, records, vertices, indices, asks = input.points, input.bodies, input.vertices, input.indices, input.asks
local ASKS = #asks // 6
for i = 1, #indices do
  indices[i] = indices[i] + 1
end

local function make_bodies()
  local hulls, bodies = {}, {}
  for from = 1, #points, 3 * HULL_POINTS do
    hulls[#hulls + 1] = stc.hull { points = table.move(points, from, from + 3 * HULL_POINTS - 1, 1, {}) }
  end
  for i = 1, #records, 11 do
    local kind, a, b, c, x, y, z, qx, qy, qz, qw = table.unpack(records, i, i + 10)
    local shape = kind == input_file.SPHERE and stc.sphere { radius = a }
      or kind == input_file.BOX and stc.obb { half_extents = { a, b, c } }
      or kind == input_file.CAPSULE and stc.capsule { radius = a, height = 2 * (a + b) }
      or hulls[a + 1]
    bodies[#bodies + 1] =
      stc.body { type = "level", shapes = { shape }, position = { x, y, z }, orientation = { qx, qy, qz, qw } }
  end
  return bodies
end

local function make_mesh() return stc.mesh { vertices = vertices, indices = indices } end
local function make_capsule() return stc.body { shapes = { stc.capsule { radius = RADIUS, height = HEIGHT } } } end

local function make_manager()
  local manager = stc.manager()
  for _, body in ipairs(make_bodies()) do
    manager:add(body)
  end
  if #indices > 0 then manager:add(stc.body { type = "level", shapes = { make_mesh() } }) end
  for _ = 1, 10 do
    manager:check_collisions()
  end -- as in a game, where the level has come to rest
  return manager
end

-- A question sets its world up untimed. It returns how many times a pass asks, and the pass.
local questions = {}

function questions.contact_box()
  local bodies = make_bodies()
  return #bodies // 2,
    function()
      local count, sum = 0, 0.0
      for i = 1, #bodies, 2 do
        local depth = bodies[i]:get_contact(bodies[i + 1])
        if depth then
          count, sum = count + 1, sum + depth
        end
      end
      return count, sum
    end
end
questions.contact_hull = questions.contact_box

function questions.distance_hull()
  local bodies = make_bodies()
  return #bodies // 2,
    function()
      local count, sum = 0, 0.0
      for i = 1, #bodies, 2 do
        local gap = bodies[i]:get_distance(bodies[i + 1])
        if gap > 0 then
          count, sum = count + 1, sum + gap
        end
      end
      return count, sum
    end
end

function questions.sweep()
  local manager, capsule = make_manager(), make_capsule()
  return ASKS,
    function(a)
      local count, sum = 0, 0.0
      for i = 1, #a, 6 do
        capsule:set_position(a[i], a[i + 1], a[i + 2])
        local body, fraction = manager:sweep(capsule, a[i + 3], a[i + 4], a[i + 5])
        if body then
          count, sum = count + 1, sum + fraction
        end
      end
      return count, sum
    end
end
questions.sweep_mesh = questions.sweep

function questions.query()
  local manager, ball = make_manager(), stc.body { shapes = { stc.sphere { radius = QUERY_RADIUS } } }
  local list = {}
  return ASKS,
    function(a)
      local count = 0
      for i = 1, #a, 6 do
        count = count + #manager:query(ball:set_position(a[i], a[i + 1], a[i + 2]), nil, list)
      end
      return count, 0
    end
end

function questions.nearest()
  local manager = make_manager()
  return ASKS,
    function(a)
      local sum = 0.0
      for i = 1, #a, 6 do
        local _, distance = manager:nearest(a[i], a[i + 1], a[i + 2])
        sum = sum + distance
      end
      return ASKS, sum
    end
end

function questions.sight()
  local manager = make_manager()
  return ASKS,
    function(a)
      local count = 0
      for i = 1, #a, 6 do
        local x, y, z = a[i], a[i + 1], a[i + 2]
        if not manager:raycast(x, y, z, x + a[i + 3], y + a[i + 4], z + a[i + 5]) then count = count + 1 end
      end
      return count, 0
    end
end

function questions.mesh_build()
  return #indices // 3,
    function(a)
      local mesh, count = make_mesh(), 0
      for i = 1, #a, 6 do
        if mesh:raycast(a[i], a[i + 1], a[i + 2], a[i], a[i + 1] + a[i + 4], a[i + 2]) then count = count + 1 end
      end
      return count, 0
    end
end

function questions.walker()
  local manager, walkers = make_manager(), {}
  local options = { filter = "level", step_height = 0.3, snap = 0.3 }
  for i = 1, ASKS do
    local x, y, z, dx, _, dz = table.unpack(asks, 6 * i - 5, 6 * i)
    walkers[i] = { body = manager:add(make_capsule()), x = x, y = y, z = z, dx = dx, dz = dz }
  end
  return ASKS * WALK_STEPS,
    function()
      for _, w in ipairs(walkers) do
        w.body:teleport(w.x, w.y, w.z)
        w.fall = 0.0
      end
      for _ = 1, WALK_STEPS do
        manager:check_collisions()
        for _, w in ipairs(walkers) do
          local fall = w.fall + GRAVITY / 60
          local _, _, _, ground = manager:move_by(w.body, w.dx, -fall / 60, w.dz, options)
          w.fall = ground and 0.0 or fall
        end
      end
      local count, sum = 0, 0.0
      for _, w in ipairs(walkers) do
        local x, y, z = w.body:get_position()
        if manager:raycast(x, y, z, x, y - 1.5, z, "level") then
          count, sum = count + 1, sum + math.sqrt((x - w.x) ^ 2 + (z - w.z) ^ 2)
        end
      end
      return count, sum
    end
end

local asked, pass = questions[arg[2]]()
collectgarbage()
local best, deadline, passes = math.huge, os.clock() + tonumber(arg[3]), 0
local count, sum
while passes < 2 or os.clock() < deadline do
  local start = os.clock()
  count, sum = pass(asks)
  best, passes = math.min(best, os.clock() - start), passes + 1
end
print(("ns=%.2f count=%d sum=%.4f"):format(1e9 * best / asked, count, sum))
