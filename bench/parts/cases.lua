-- The further cases, which have no peer: they are compared with what stc takes for the swarm scene in the same run.
local Builder = require "bench.scenes.builder"
local Sheet = require "bench.report.sheet"
local cases = require "bench.cases"
local measure = require "bench.measure"
local race = require "bench.scenes.race"

local part = { names = cases.names }

local WARMUP, FRAMES = 20, 80

local function best_run(name, options)
  local best
  for _ = 1, options.rounds or 3 do
    local play, items = cases[name](Builder.new(options.seed, options.scale))
    local run = measure.steady(play, WARMUP, FRAMES, 1)
    run.ms, run.items = measure.figure(run.samples), items
    if best and run.count ~= best.count then error(name .. ": the same calls gave different counts", 0) end
    if not best or run.ms < best.ms then best = run end
  end
  return best
end

function part.run(names, options)
  local swarm = race.run("swarm", race.with(options, { peers = false, luajit = false, rounds = options.rounds or 3 }))
  local sheet = Sheet.new { "case", "items", "ms a frame", "ns an item", "swarms", "count", "garbage B" }
  for _, name in ipairs(names) do
    local run = best_run(name, options)
    local garbage = not cases.collects[name] and run.garbage or nil
    sheet:add(name, run.items, run.ms, 1e6 * run.ms / run.items, run.ms / swarm.ms, run.count, garbage)
  end
  return sheet
end

return part
