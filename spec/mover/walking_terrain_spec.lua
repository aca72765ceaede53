local course = require("spec.support.course")
local new_random = require("spec.support.random")
local stc = require("stc")

local WALKERS = { "capsule", "sphere", "box", "cylinder", "hull", "snowman" }

local function terrain(height_at, spacing)
  local heights, corner = {}, -30 * spacing
  for row = 1, 61 do
    heights[row] = {}
    for column = 1, 61 do
      heights[row][column] = height_at(corner + (column - 1) * spacing, corner + (row - 1) * spacing)
    end
  end
  return stc.heightfield({ heights = heights, spacing = spacing, origin = { corner, 0, corner } })
end

-- Drops a walker at the origin and walks it one way, as a game would. Calls `watch` after each frame.
local function walk(shape, trial, frames, watch)
  local random, manager = new_random(1000 + trial), stc.manager()
  local name = WALKERS[trial % #WALKERS + 1]
  local level = manager:add(stc.body({ shapes = { shape } }))
  local body = manager:add(stc.body({ shapes = course.walkers[name](), position = { 0, 5, 0 } }))
  local options = { step_height = random:pick({ 0, 0.3 }), snap = 0.3 }
  local angle, speed, fall = random:number(0, 7), random:number(0.04, 0.1), 0
  manager:move_by(body, 0, -9, 0)
  for frame = 1, frames do
    fall = fall + 0.007
    local dx, dy, dz, ground = manager:move_by(body, speed * math.cos(angle), -fall, speed * math.sin(angle), options)
    fall = ground and 0 or fall
    local state =
      { frame = frame, body = body, ground = ground, rise = dy, pace = math.sqrt(dx * dx + dz * dz) / speed }
    local fault = body:get_collision(level) and "is in the terrain" or watch(state)
    if fault then error(("trial %d, frame %d: the %s %s"):format(trial, frame, name, fault)) end
  end
end

describe("move_by on terrain", function()
  it("keeps its pace and its ground over bumps that are nowhere steep", function()
    local random = new_random(1)
    local bumps = terrain(function() return random:number(-0.15, 0.15) end, 0.6)
    for trial = 1, 120 do
      walk(
        bumps,
        trial,
        150,
        function(state)
          return not state.ground and "left the ground" or math.abs(state.pace - 1) > 1e-3 and "changed its pace"
        end
      )
    end
  end)

  it("stays clear of crags", function()
    local random = new_random(1)
    local crags = terrain(function() return random:number(-0.9, 0.9) end, 1)
    for trial = 1, 120 do
      walk(crags, trial, 200, function() end)
    end
  end)

  it("walks up the side of a bowl only to where it is too steep, and does not bob there", function()
    -- The slope is 45 degrees at a radius of 3 and a height of 1.5; a box's corner gets there before its middle.
    local bowl = terrain(function(x, z) return (x * x + z * z) / 6 end, 0.25)
    for trial = 1, 60 do
      walk(bowl, trial, 200, function(state)
        local _, y = state.body:get_position()
        if y > 1.9 then return "climbed to " .. y end
        return state.frame > 100 and (y < 1.2 and "stopped at " .. y or not state.ground and "left the ground")
      end)
    end
  end)
end)
