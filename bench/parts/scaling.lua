-- Whether stc keeps its lead with ten times the bodies.
local Sheet = require "bench.report.sheet"
local race = require "bench.scenes.race"

local part = { names = { "swarm", "tower", "idle" } }

function part.run(names, options)
  local sheet = Sheet.new { "scene", "stc ms", "lead", "stc ms at 10x", "lead at 10x", "lead kept %" }
  for _, name in ipairs(names) do
    local usual = race.run(name, race.with(options, { luajit = false, rounds = options.rounds or 3 }))
    -- A peer that is far behind already would take minutes here.
    local left_out = {}
    for peer, result in pairs(usual.peers) do
      left_out[peer] = usual.lead and result.ms > 1.5 * usual.lead * usual.ms
    end
    local changes = { scale = 10 * options.scale, rounds = options.rounds or 2, samples = 15, luajit = false }
    changes.left_out = left_out
    local large = race.run(name, race.with(options, changes))
    local kept = usual.lead and large.lead and 100 * large.lead / usual.lead
    sheet:add(name, usual.ms, usual.lead, large.ms, large.lead, kept)
  end
  return sheet
end

return part
