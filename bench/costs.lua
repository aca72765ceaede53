-- Costs that must not depend on what else a game holds, or once held. Each row gives a measure in an easy case and in a
-- hard one, which is built at a size that `count` scales.
local stc = require "stc"

local costs = {}

local function row(name, unit, measure) table.insert(costs, { name = name, unit = unit, measure = measure }) end

local BALL = { stc.sphere { radius = 0.5 } }

local function nothing() end

local function ball(type, x, y, z) return stc.body { type = type, shapes = BALL, position = { x, y or 0, z or 0 } } end

local function on_grid(type, i) return ball(type, i % 300 * 2, 0.502, i // 300 * 2 + 2) end

local function megabytes(manager) return manager:get_stats().bytes / 1e6 end

local function settle(manager, checks)
  for _ = 1, checks do
    manager:check_collisions()
  end
end

-- For one call: the best of three rounds.
local function microseconds(call)
  local best = math.huge
  for _ = 1, 3 do
    local start, calls = os.clock(), 0
    repeat
      for _ = 1, 10 do
        call()
      end
      calls = calls + 10
    until os.clock() - start > 0.02
    best = math.min(best, (os.clock() - start) * 1e6 / calls)
  end
  return best
end

for _, keys in ipairs { 1, 1000 } do
  row(("the nearest of %d keys, beyond coins with the same rules"):format(keys), "us", function(count)
    local manager = stc.manager():on_enter("hero", { "coin", "key" }, nothing)
    for i = 1, keys do
      manager:add(ball("key", 700 + i % 30 * 2, 0, i // 30 * 2))
    end
    local function time()
      settle(manager, 20)
      return microseconds(function() assert(manager:nearest(0, 0, 0, nil, "key")) end)
    end
    local alone = time()
    for i = 1, count(20000) do
      manager:add(on_grid("coin", i))
    end
    return alone, time()
  end)
end

row("memory, after a pile-up", "MB", function(count)
  local manager, bodies = stc.manager():on_enter(0, 0, nothing), {}
  for i = 1, count(1000) do
    bodies[i] = manager:add(ball(0, 0))
  end
  local function spread(spacing, checks)
    for i, body in ipairs(bodies) do
      body:set_position(i * spacing, 0, 0)
    end
    settle(manager, checks)
    return megabytes(manager)
  end
  local before = spread(2, 1)
  spread(0, 1)
  return before, spread(2, 5000)
end)

local function before_and_after_crowd(count, measure)
  local manager, crowd = stc.manager():on_enter(0, 0, nothing), {}
  local hero = manager:add(ball(0, -5, 0.502))
  manager:add(stc.body { type = "floor", shapes = { stc.plane { normal = { 0, 1, 0 }, solid = true } } })
  local function frame()
    manager:move_by(hero, 0, -0.01, 0)
    manager:check_collisions()
  end
  frame()
  local before = measure(manager, frame)
  for i = 1, count(100000) do
    crowd[i] = manager:add(on_grid(0, i))
  end
  for _, body in ipairs(crowd) do
    manager:move_by(body, 0, -0.01, 0)
  end
  frame()
  for _, body in ipairs(crowd) do
    manager:remove(body)
  end
  for _ = 1, 5000 do
    frame()
  end
  return before, measure(manager, frame)
end

row("a frame, after a crowd", "us", function(count)
  return before_and_after_crowd(count, function(_, frame) return microseconds(frame) end)
end)

row("get_bodies, after a crowd", "us", function(count)
  return before_and_after_crowd(count, function(manager)
    return microseconds(function() manager:get_bodies() end)
  end)
end)

row("memory, after a crowd", "MB", function(count) return before_and_after_crowd(count, megabytes) end)

row("memory, after 1 and 12 laps of walking with no check", "MB", function(count)
  local manager, walkers, options, rows = stc.manager(), {}, { filter = "tile" }, count(100)
  local tile = { stc.aabb { min = { 0, -1, 0 }, max = { 1, 0, 1 } } }
  for i = 0, 100 * rows - 1 do
    manager:add(stc.body { type = "tile", shapes = tile, position = { i % 100, 0, i // 100 } })
  end
  for i = 1, rows do
    walkers[i] = manager:add(ball("walker", 0))
  end
  local function walk(first, last)
    for lap = first, last do
      for i, walker in ipairs(walkers) do
        walker:set_position(0.5, 0.502, (i + lap) % rows + 0.5)
        for _ = 1, 99 do
          manager:move_by(walker, 1, -0.01, 0, options)
        end
      end
    end
    return megabytes(manager)
  end
  return walk(1, 1), walk(2, 12)
end)

row("dropped managers held, incremental and generational", "most", function(count)
  local function most_held(mode)
    local old_mode, alive, most = collectgarbage(mode), setmetatable({}, { __mode = "k" }), 0
    for _ = 1, 30 do
      local manager, held = stc.manager():on_enter(0, 0, nothing), 0
      for i = 1, count(500) do
        manager:add(ball(0, i % 22 * 0.1, 0, i // 22 * 0.1))
      end
      for _ = 1, 10 do
        manager:check_collisions()
        for i = 1, 300 do
          nothing(("x"):rep(1000) .. i)
        end
      end
      alive[manager] = true
      for _ in pairs(alive) do
        held = held + 1
      end
      most = math.max(most, held)
    end
    collectgarbage(old_mode)
    return most
  end
  return most_held("incremental"), most_held("generational")
end)

row("get_contact, after errors in other managers' callbacks", "us", function(count)
  local a, b, rooms = ball(0, 0), ball(0, 0.5), {}
  local function contact() a:get_contact(b) end
  local before = microseconds(contact)
  for i = 1, count(1000) do
    rooms[i] = stc.manager():on_enter(0, 0, error)
    rooms[i]:add(ball(0, 0):set_continuous(true), ball(0, 0))
    assert(not pcall(rooms[i].check_collisions, rooms[i]))
  end
  return before, microseconds(contact)
end)

local function explaining(shapes, others)
  local manager = stc.manager():on_enter(0, 0, nothing)
  local a, b = manager:add(stc.body { shapes = shapes }), manager:add(stc.body { shapes = shapes })
  for i = 1, others do
    manager:add(ball(0, 9 + i * 0.9))
  end
  manager:check_collisions()
  return microseconds(function() manager:explain(a, b) end)
end

row(
  "explain, among many other pairs",
  "us",
  function(count) return explaining(BALL, 0), explaining(BALL, count(20000)) end
)

row("explain, for bodies of many touching shapes", "us", function(count)
  local shapes = {}
  for i = 1, count(300) do
    shapes[i] = stc.sphere { radius = 1 }
  end
  return explaining(BALL, 0), explaining(shapes, 0)
end)

local PROBE = stc.sphere { radius = 0.1, center = { 101, 0, 101 } }

for _, question in ipairs {
  { "a slanting ray", function(manager) manager:raycast(-1, 0.45, -1, 100, 0.39, 100) end },
  { "a slanting sweep", function(manager) manager:sweep(PROBE, -100, 0, -100) end },
  { "the nearest", function(manager) manager:nearest(150, 9, 150) end },
} do
  row(question[1] .. ", of many bodies and of one with their shapes", "us", function(count)
    local many, one, shapes = stc.manager(), stc.manager(), {}
    for i = 0, math.min(count(10000), 10000) - 1 do
      shapes[i + 1] = stc.aabb { half_extents = { 0.4, 0.4, 0.4 }, center = { i % 100, 0, i // 100 } }
      many:add(stc.body { shapes = { shapes[i + 1] } })
    end
    one:add(stc.body { shapes = shapes })
    return microseconds(function() question[2](many) end), microseconds(function() question[2](one) end)
  end)
end

row("the distance between bodies of 50 shapes, and of 1,000", "us", function(count)
  local function time(parts)
    local shapes = {}
    for i = 1, parts do
      local center = { i * 7.31 % 20, i * 3.77 % 20, i * 11.13 % 20 }
      shapes[i] = stc.obb { half_extents = { 0.4, 0.4, 0.4 }, center = center }
    end
    local a, b = stc.body { shapes = shapes }, stc.body { shapes = shapes, position = { 60, 60, 60 } }
    return microseconds(function() a:get_distance(b) end)
  end
  return time(count(50)), time(math.min(count(1000), 10000))
end)

return costs
