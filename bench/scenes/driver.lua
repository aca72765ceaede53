-- Plays a scene file through stc in a process of its own, as the drivers in bench/peers do for the peers.
--   lua5.4|luajit bench/scenes/driver.lua SCENE_FILE CAP_SECONDS
-- Prints `name=number` for the totals of the timed frames, then `sample MS` for each batch of them. A driver that
-- runs past the cap stops early and reports the frames left.
package.path = "./?.lua;" .. package.path
local measure = require "bench.measure"
local player = require "bench.scenes.player"
local read_scene = require "bench.scenes.reader"

local scene = read_scene(arg[1])
local deadline = os.clock() + tonumber(arg[2])
local run = measure.steady(player.new(scene), scene.warmup, #scene.frames, scene.batch, deadline)

local totals = "count=%d fractions=%.4f frames_left=%d garbage=%.1f"
print(totals:format(run.count, run.fractions, run.frames_left, run.garbage))
for _, ms in ipairs(run.samples) do
  print(("sample %.6f"):format(ms))
end
