-- What each thread runs in a state of its own: the whole tour and a random game. Returns all that they saw.
local play = require("spec.support.random_game")
local stc = require("stc")
local tour = require("spec.support.tour")

local seen = play(
  stc,
  1,
  { bodies = 12, types = 3, size = 4, frames = 60, actions = 8, meddling = 0.2, errors = 0.05, fast = true }
)
for _, chapter in ipairs(tour.chapters) do
  seen[#seen + 1] = tour.run(chapter, { try = tour.insist, hook = function() end })
end
seen[#seen + 1] = tostring(stc.default_manager:add(stc.body({})):get_manager():get_stats().bodies)
return table.concat(seen, "\n")
