-- Runs a chapter of the tour with a cycle of the collector, and so a finalizer, at every allocation inside stc.
-- With seed 0 the finalizer only looks, and this returns what the tour saw. With any other it meddles.
local chapter, mode, seed = ...
seed = tonumber(seed)

local audit = require("spec.support.audit")
local meddler = require("spec.support.meddler")
local tour = require("spec.support.tour")

local random, scene = require("spec.support.random")(seed), tour.new_scene()
local eagerness = ({ 1, 0.3, 0.05 })[seed % 3 + 1]
local depth, finalized = 0, 0

if mode == "generational" then
  -- 0 means "unchanged", but the multiplier is kept in a byte.
  collectgarbage("generational", 256)
else
  collectgarbage("setpause", 0)
  collectgarbage("setstepmul", jit and 0 or 1000)
  if not jit then collectgarbage("incremental", 0, 0, 30) end
end
collectgarbage("stop")

local stop = meddler.in_every_cycle(function()
  finalized = finalized + 1
  if seed == 0 then
    pcall(scene.manager.raycast_all, scene.manager, -9, 0, 0, 50, 0, 0)
  elseif random:chance(eagerness) then
    meddler.meddle(scene, random)
  end
end)

local function leave(...)
  depth = depth - 1
  if depth == 0 then collectgarbage("stop") end
  return ...
end

local function try(fn, ...)
  depth = depth + 1
  collectgarbage("restart")
  return leave((seed == 0 and tour.insist or tour.shrug)(fn, ...))
end

local seen = tour.run(chapter, { try = try, hook = function() end }, scene)
stop()
assert(finalized > 5 or chapter == "crowd", "the collector did not run as often as it was asked to")
audit(scene.manager)
return seen
