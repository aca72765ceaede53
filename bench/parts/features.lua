-- Each feature beside the plain way to do the same, in turn.
local Builder = require "bench.scenes.builder"
local Sheet = require "bench.report.sheet"
local features = require "bench.features"
local measure = require "bench.measure"

local part = { names = features.names }

local function run_once(name, with, options)
  local frames = features.frames[name] or 50
  local warmup = frames // 2
  local run = measure.steady(features[name](Builder.new(options.seed, options.scale), with), warmup, warmup + frames, 1)
  run.ms = measure.figure(run.samples)
  return run
end

function part.run(names, options)
  local sheet = Sheet.new { "feature", "with ms", "without ms", "with / without", "garbage B" }
  for _, name in ipairs(names) do
    local with_ms, without_ms, garbage = math.huge, math.huge, nil
    for _ = 1, options.rounds or 3 do
      local with, without = run_once(name, true, options), run_once(name, false, options)
      if features.agree[name] and with.count ~= without.count then
        error(("%s: the count is %d with it and %d without"):format(name, with.count, without.count), 0)
      end
      with_ms, without_ms, garbage = math.min(with_ms, with.ms), math.min(without_ms, without.ms), with.garbage
    end
    sheet:add(name, with_ms, without_ms, with_ms / without_ms, garbage)
  end
  return sheet
end

return part
