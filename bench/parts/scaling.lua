-- Whether stc keeps its lead with ten times the bodies.
local Sheet = require "bench.report.sheet"
local race = require "bench.scenes.race"

local part = { names = { "swarm", "tower", "idle" } }

function part.run(names, options)
  local sheet = Sheet.new { "scene", "stc ms", "lead", "stc ms at 10x", "lead at 10x", "lead kept %" }
  for _, name in ipairs(names) do
    local usual = race.run(name, options)
    local large = race.run(name, race.with(options, { scale = 10 * options.scale, rounds = options.rounds or 5 }))
    local kept = usual.lead and large.lead and 100 * large.lead / usual.lead
    sheet:add(name, usual.ms, usual.lead, large.ms, large.lead, kept)
  end
  return sheet
end

return part
