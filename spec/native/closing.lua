-- Closes the state inside the nth callback, filter or shape function of a chapter of the tour. Finalizers that run
-- before and after the manager's own still use it.
-- luacheck: read globals host
local chapter, n = ...

local meddler = require("spec.support.meddler")
local random = require("spec.support.random")(tonumber(n))
local tour = require("spec.support.tour")

local scene

local function meddle_at_close()
  return meddler.finalizer(function()
    for _ = 1, 20 do
      meddler.meddle(scene, random)
    end
  end)
end

local older = meddle_at_close()
scene = tour.new_scene()
scene.finalizers = { older, meddle_at_close() }

local calls = 0
local function hook()
  calls = calls + 1
  if calls == tonumber(n) then host.close() end
end

tour.run(chapter, { try = tour.insist, hook = hook }, scene)
