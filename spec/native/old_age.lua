-- A manager numbers its bodies in 32 bits, which a busy server uses up in weeks. Here that happens again and again in
-- a random game, which must still go as the model's does.
-- luacheck: read globals host
local seed = tonumber((...))

require("spec.support.stop_faulty_jit")
local new_model = require("spec.support.rules_model")
local play = require("spec.support.random_game")
local stc = require("stc")

local managers = {}
local ageing = { sphere = stc.sphere }

function ageing.manager()
  managers[#managers + 1] = stc.manager()
  return managers[#managers]
end

function ageing.body(fields)
  for _, manager in ipairs(managers) do
    host.age(manager, 1 + seed % 4)
  end
  return stc.body(fields)
end

local options = { bodies = 12, types = 3, size = 3, frames = 60, actions = 6, meddling = 0.3, errors = 0.04 }
local expected, seen = play(new_model(function() end), seed, options), play(ageing, seed, options)
for i = 1, math.max(#expected, #seen) do
  assert(expected[i] == seen[i], ("line %d is %s, expected %s"):format(i, tostring(seen[i]), tostring(expected[i])))
end
