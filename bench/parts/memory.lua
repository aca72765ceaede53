-- What a body costs in memory, and what a check costs when nothing moves, up to a million bodies.
local Builder = require "bench.scenes.builder"
local Sheet = require "bench.report.sheet"
local crowd = require "bench.crowd"
local measure = require "bench.measure"
local stc = require "stc"

local part = { names = { "moving_10k", "resting_10k", "resting_100k", "million" } }

local COUNTS = { moving_10k = 10000, resting_10k = 10000, resting_100k = 100000, million = 1000000 }
local WARMUP, BATCH = 100, 20

-- Spheres on a grid, none touching, under a rule for their own type. Returns a function that plays a frame.
local function grid_world(count, moving)
  local manager, side = crowd.manager("ball", "ball"), math.ceil(count ^ (1 / 3))
  local fields = { type = "ball", shapes = { stc.sphere { radius = 0.5 } }, position = {} }
  for i = 0, count - 1 do
    local position = fields.position
    position[1], position[2], position[3] = 2 * (i % side), 2 * (i // side % side), 2 * (i // side // side)
    manager:add(stc.body(fields))
  end
  local movers = moving and manager:get_bodies() or {}
  local function play()
    for i = 1, #movers do
      movers[i]:translate(0.1, 0, 0)
    end
    return manager:check_collisions()
  end
  return play, manager
end

local function add_row(sheet, name, count)
  local heap = measure.heap()
  local play, manager = grid_world(count, name == "moving_10k")
  local before = os.clock()
  play()
  local first_ms = (os.clock() - before) * 1000
  local run = measure.steady(play, WARMUP, WARMUP + 10 * BATCH, BATCH)
  if run.count ~= 0 then error(name .. ": spheres that are apart were found touching", 0) end
  local in_lua, in_c = (measure.heap() - heap) / count, manager:get_stats().bytes / count
  sheet:add(name, count, in_lua, in_c, in_lua + in_c, first_ms, 1000 * measure.figure(run.samples))
end

function part.run(names, options)
  local sheet = Sheet.new { "world", "bodies", "B in Lua", "B in C", "B a body", "first check ms", "us a frame" }
  for _, name in ipairs(names) do
    add_row(sheet, name, Builder.new(options.seed, options.scale):count(COUNTS[name]))
  end
  return sheet
end

return part
