local new_random = require("spec.support.random")
local stc = require("stc")

-- On a grid of whole numbers, so that many pairs of shapes meet at the same moment.
local function cloud(random, x)
  local shapes = {}
  for i = 1, random:integer(2, 20) do
    local center = { x + random:integer(-4, 4), random:integer(-2, 2), random:integer(-2, 2) }
    shapes[i] = random:pick({
      stc.sphere({ radius = 0.5, center = center }),
      stc.aabb({ half_extents = { 0.5, 0.25, 0.25 }, center = center }),
      stc.capsule({ radius = 0.25, height = 1.5, center = center, orientation = { 1, 2, 3, 4 } }),
    })
  end
  return shapes
end

local function first_fraction(movers, obstacles, move)
  local manager = stc.manager()
  manager:add(stc.body({ shapes = obstacles }))
  return (select(2, manager:sweep(stc.body({ shapes = movers }), move))) or math.huge
end

describe("a sweep of one body of many shapes at another", function()
  it("stops where the first pair of their shapes would", function()
    local hits = 0
    for trial = 1, 1500 do
      if trial > 150 and hits > 75 then break end
      local random = new_random(trial)
      local side = random:pick({ -1, 1 })
      local movers, obstacles = cloud(random, 0), cloud(random, 12 * side)
      local move = { 24 * side, random:pick({ 0, random:number(-4, 4) }), random:pick({ 0, random:number(-4, 4) }) }
      local expected = math.huge
      for _, mover in ipairs(movers) do
        for _, obstacle in ipairs(obstacles) do
          expected = math.min(expected, first_fraction({ mover }, { obstacle }, move))
        end
      end
      local actual = first_fraction(movers, obstacles, move)
      assert.is_true(actual == expected or math.abs(actual - expected) < 1e-6, "trial " .. trial)
      if expected <= 1 then hits = hits + 1 end
    end
    assert.is_true(hits > 75)
  end)
end)
