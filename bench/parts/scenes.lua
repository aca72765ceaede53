-- The nine scenes, beside the peers.
local Sheet = require "bench.report.sheet"
local race = require "bench.scenes.race"
local scenes = require "bench.scenes.definitions"
local variants = require "bench.peers.variants"

local part = { names = scenes.names }

local function peer_cell(peer) return peer and Sheet.number(peer.ms) .. (peer.whole_run and "" or "*") end

function part.run(names, options)
  local sheet = Sheet.new { "scene", "Bullet ms", "ODE ms", "FCL ms", "stc ms", "lead", "count", "garbage B" }
  local results = {}
  for i, name in ipairs(names) do
    local result = race.run(name, options)
    local bullet, ode, fcl = peer_cell(result.peers.bullet), peer_cell(result.peers.ode), peer_cell(result.peers.fcl)
    sheet:add(name, bullet, ode, fcl, result.ms, result.lead, result.count, result.garbage)
    for _, peer in ipairs(options.variants and variants.peers or {}) do
      if result.peers[peer] then print(("  fastest variant of %s: %s"):format(peer, result.peers[peer].variant)) end
    end
    result.scene, results[i] = name, result
  end
  return sheet, results
end

return part
