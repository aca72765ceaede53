-- A ledge that a walker comes to while it slides along a wall.
local course = require "spec.support.course"
local new_random = require "spec.support.random"
local yard = require "spec.support.yard"

local WALKERS = { "capsule", "sphere", "box", "cylinder", "hull", "snowman" }

describe("a walker that presses against a wall", function()
  it("climbs a step that the wall crosses at any angle, and does not fall back", function()
    for seed = 1, 120 do
      local random = new_random(seed)
      local height, slant = random:number(0.05, 0.29), random:number(-1, 1)
      local manager, wall = yard.of(course.block(-9, 0, 0, 9, 3, 1), yard.strip { -9, 0, 0, 0, 0, height, 9, height })
      wall:rotate(slant, 0, 1, 0)
      local x, y, z = wall:to_world(-2.5, 0.002, -0.6)
      local body = yard.add(manager, "hero", course.walkers[WALKERS[seed % #WALKERS + 1]](), x, y, z)

      local into_wall, pace = random:number(0.1, 1.3), random:log_uniform(0.01, 0.1)
      local dx, _, dz = wall:to_world(pace * math.cos(into_wall), 0, pace * math.sin(into_wall))
      local options, was_up = { step_height = 0.3, snap = random:pick { 0, 0.3 } }, false
      for _ = 1, math.ceil(5 / (pace * math.cos(into_wall))) do
        manager:move_by(body, dx, -0.005, dz, options)
        x, y = body:get_position()
        assert(not was_up or y > height - 0.01, "fell back with seed " .. seed)
        was_up = y > height
        if x > 0 then break end
      end
      assert(x > 0 and was_up, "was stopped with seed " .. seed)
    end
  end)
end)
