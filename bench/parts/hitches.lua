-- The worst frame over the median: in the scenes, and while bodies wake, rest and stream in among 100,000.
local Builder = require "bench.scenes.builder"
local Sheet = require "bench.report.sheet"
local crowd = require "bench.crowd"
local measure = require "bench.measure"
local player = require "bench.scenes.player"
local read_scene = require "bench.scenes.reader"
local scene_file = require "bench.scenes.file"
local scenes = require "bench.scenes.definitions"
local stc = require "stc"

local part = { names = { "wake", "rest", "stir", "stream", "turnover", table.unpack(scenes.names) } }

-- Each is given the world and the bodies a frame, and returns what it does in a frame and the number of frames.
local changes = {}

function changes.wake(world, rate)
  return function(frame) world.fly(frame, 1, math.min(frame * rate, #world.boxes)) end, 200
end

function changes.rest(world, rate)
  return function(frame) world.fly(frame, 1, math.min((201 - frame) * rate, #world.boxes)) end, 200
end

function changes.stir(world, rate)
  local function change(frame)
    world.fly(frame, math.max(0, frame - 10) * rate + 1, math.min(frame * rate, #world.boxes))
  end
  return change, 1000
end

local function streaming(world, rate, removes)
  local FRAMES = 1000 -- enough to double the world, so that every array has to grow
  local arrivals = crowd.scatter(world.builder, FRAMES * rate, "box", world.shapes)
  local function change(frame)
    for i = (frame - 1) * rate + 1, frame * rate do
      if removes and world.boxes[i] then world.manager:remove(world.boxes[i]) end
      world.manager:add(arrivals[i])
    end
  end
  return change, FRAMES
end

function changes.stream(world, rate) return streaming(world, rate, false) end

function changes.turnover(world, rate) return streaming(world, rate, true) end

-- The idle scene, with its boxes changing.
local function start_changes(name, options)
  local s, manager = Builder.new(options.seed, options.scale), crowd.manager("ball", "box")
  local world = { builder = s, manager = manager, shapes = crowd.boxes(s) }
  world.boxes = crowd.scatter(s, s:fill_cube(100000, 40), "box", world.shapes, manager)
  world.fly = crowd.flight(s, world.boxes, 0.1)
  local balls = crowd.scatter(s, s:count(100), "ball", { { stc.sphere { radius = 0.75 } } }, manager)
  local fly_balls = crowd.flight(s, balls, 0.2)
  local change, frames = changes[name](world, s:count(100))
  local function play(frame)
    change(frame)
    fly_balls(frame)
    manager:check_collisions()
  end
  return play, frames
end

local function find_hitch(name, options)
  local runs = options.rounds or 5
  if changes[name] then
    return measure.hitch(function() return start_changes(name, options) end, runs)
  end
  local file <close> = scene_file.write(scenes.build(name, options.seed, options.scale))
  return measure.hitch(function()
    local scene = read_scene(file.path)
    return player.new(scene), #scene.frames
  end, runs)
end

function part.run(names, options)
  local sheet = Sheet.new { "hitch", "median ms", "worst ms", "at frame", "worst / median" }
  for _, name in ipairs(names) do
    local median, worst, frame = find_hitch(name, options)
    sheet:add(name, median, worst, frame, worst / median)
  end
  return sheet
end

return part
