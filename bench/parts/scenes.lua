-- The nine scenes, beside the peers.
local Sheet = require "bench.report.sheet"
local race = require "bench.scenes.race"
local scenes = require "bench.scenes.definitions"
local variants = require "bench.peers.variants"

local part = { names = scenes.names }

local function peer_cell(peer) return peer and Sheet.number(peer.ms) .. (peer.whole_run and "" or "*") end

function part.run(names, options)
  local columns =
    { "scene", "Bullet ms", "ODE ms", "FCL ms", "stc ms", "lead", "LuaJIT ms", "LuaJIT lead", "count", "garbage B" }
  columns[#columns + 1] = options.by_velocity and "gain" or nil
  local sheet, results = Sheet.new(columns), {}
  for i, name in ipairs(names) do
    local r = race.run(name, options)
    local bullet, ode, fcl = peer_cell(r.peers.bullet), peer_cell(r.peers.ode), peer_cell(r.peers.fcl)
    sheet:add(name, bullet, ode, fcl, r.ms, r.lead, r.jit_ms, r.jit_lead, r.count, r.garbage, r.gain)
    for _, peer in ipairs(options.variants and variants.peers or {}) do
      if r.peers[peer] then print(("  fastest variant of %s: %s"):format(peer, r.peers[peer].variant)) end
    end
    r.scene, results[i] = name, r
  end
  return sheet, results
end

return part
