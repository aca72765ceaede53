-- Times the scenes of spec/support/hostile_scenes.lua at their size and at ten times that, in milliseconds of CPU time,
-- and then the rows of bench/costs.lua.
--   usage: lua5.4 bench/hostile.lua [PATTERN [SCALE]]
local costs = require "bench.costs"
local measure = require "bench.measure"
local new_random = require "spec.support.random"
local scenes = require "spec.support.hostile_scenes"
local stc = require "stc"

local pattern, scale = arg[1] or "", tonumber(arg[2]) or 1

local FRAMES, QUESTIONS = 4, 20
local COLUMNS = { "build", "first", "frame", "ray", "sweep", "query", "nearest", "move_by", "remove" }

local function timed(action, ...)
  local start = os.clock()
  action(...)
  return (os.clock() - start) * 1000
end

-- Each starts above a body, and the casts go on through the scene to another.
local function time_questions(manager, random, times)
  local bodies, probe = manager:get_bodies(), stc.body({ shapes = { stc.capsule({ radius = 0.3, height = 1.8 }) } })
  local questions = {
    ray = function(x, y, z, dx, dy, dz) manager:raycast(x, y, z, x + dx, y + dy, z + dz) end,
    sweep = function(_, _, _, dx, dy, dz) manager:sweep(probe, dx, dy, dz) end,
    query = function() manager:query(probe) end,
    nearest = function(x, y, z) manager:nearest(x, y, z, 1e6) end,
    move_by = function() manager:move_by(probe, 1, -1, 0.5, { step_height = 0.3, snap = 0.3 }) end,
  }
  local function place()
    local x, y, z = random:pick(bodies):get_position()
    return x * 0.999, y * 0.999, z * 0.999
  end
  manager:query(probe)
  for _ = 1, QUESTIONS do
    local x, y, z = place()
    local to_x, to_y, to_z = place()
    for name, ask in pairs(questions) do
      probe:set_position(x, y + 1, z)
      times[name] = (times[name] or 0) + timed(ask, x, y + 1, z, to_x - x, to_y - y - 2, to_z - z) / QUESTIONS
    end
  end
end

local function run(scene, size)
  local manager, random, times, frames = stc.manager(), new_random(1), {}, {}
  local change, expected
  times.build = timed(function()
    change, expected = scene.build(manager, size, random)
  end)
  times.first = timed(manager.check_collisions, manager)
  for frame = 1, FRAMES do
    frames[frame] = timed(function()
      change(frame)
      local found = manager:check_collisions()
      assert(found == expected, ("%s: %d pairs touch, not %d"):format(scene.name, found, expected))
    end)
  end
  times.frame = measure.median(frames)
  time_questions(manager, random, times)
  times.remove = timed(function()
    for _, body in ipairs(manager:get_bodies()) do
      manager:remove(body)
    end
    manager:check_collisions()
  end)
  return times
end

local function print_row(label, size, cell_of)
  io.write(("%-35s%9s"):format(label, size))
  for _, column in ipairs(COLUMNS) do
    io.write(("%10s"):format(cell_of(column)))
  end
  io.write("\n"):flush()
end

print_row("scene", "size", tostring)
for _, scene in ipairs(scenes) do
  for _, factor in ipairs(scene.name:find(pattern) and { 1, 10 } or {}) do
    local size = math.floor(scene.size * scale * factor)
    local ok, times = pcall(run, scene, size)
    if ok then
      print_row(factor == 1 and scene.name or "", size, function(column) return ("%.3f"):format(times[column]) end)
    else
      assert(times:find("more than the limit"), times)
      print(("%-35s%9d  %s"):format("", size, times:match("more than the limit.*")))
    end
    measure.heap()
  end
end

local function count(n) return math.max(1, math.floor(n * scale)) end

print(("\n%-66s%5s%10s%10s%10s"):format("cost", "unit", "easy", "hard", "ratio"))
for _, cost in ipairs(costs) do
  if cost.name:find(pattern) then
    local easy, hard = cost.measure(count)
    print(("%-66s%5s%10.3f%10.3f%10.2f"):format(cost.name, cost.unit, easy, hard, hard / easy))
    measure.heap()
  end
end
