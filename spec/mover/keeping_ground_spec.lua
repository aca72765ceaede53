-- Bodies that turn, grow or sink where they stand, and what runs into them.
local course = require "spec.support.course"
local new_random = require "spec.support.random"
local stc = require "stc"
local yard = require "spec.support.yard"

local is_at, near = yard.is_at, yard.near

local function ground_of(...) return (select(4, ...)) end
local function is_stuck(...) return select(8, ...) == true end
local function spinning_top() return stc.cone { radius = 0.4, from = { 0, 1.5, 0 }, to = { 0, 0, 0 } } end

describe("one-way ground", function()
  local options = { one_way = "solid", step_height = 0.3, snap = 0.3 }

  it("bears a box that turns on a slope of it, and one that grows there", function()
    local manager, ramp = yard.of(yard.strip { -9, -6, 9, 6 })
    local body = yard.add(manager, "hero", course.walkers.box(), 0, 1, 0)
    manager:move_by(body, 0, -2, 0, options)
    for i = 1, 12 do
      local angle, scale = 0.4 * i, 1 + i % 3
      body:set_angle_axis(angle, 0, 1, 0):set_scale(scale)
      assert.equal(ramp, ground_of(manager:move_by(body, 0, -1, 0, options)))
      is_at(body, 0, 0.4 * scale * (math.abs(math.cos(angle)) + math.abs(math.sin(angle))) * 2 / 3, 0)
    end
  end)

  it("bears a box over its crests and creases, whether or not that turns", function()
    for seed = 1, 150 do
      local random, manager, y = new_random(seed), stc.manager(), 0
      for x = -1, 7 do
        local next_y = x < 0 and 0 or y + random:number(-0.9, 0.9)
        yard.add(manager, "solid", yard.prism { x, y, x + 1, next_y, x + 1, next_y - 0.1, x, y - 0.1 })
        y = next_y
      end
      local body = yard.add(manager, "hero", course.walkers.box(), -0.6, 0.002, 0):rotate(random:number(0, 2), 0, 1, 0)
      local pace, turn = random:number(0.02, 0.06), seed % 2 * 0.2
      manager:move_by(body, 0, -0.01, 0, options)
      for _ = 1, math.floor(7 / pace) do
        if turn > 0 then body:rotate(random:number(-turn, turn), 0, 1, 0) end
        assert(ground_of(manager:move_by(body, pace, -0.01, 0, options)), "fell with seed " .. seed)
      end
    end
  end)

  it("lets a body that is put a little into it drop through, also as it turns", function()
    local manager = yard.of(yard.strip { -9, 0, 9, 0 })
    local body = yard.add(manager, "hero", course.walkers.box(), 0, 0.002, 0)
    manager:move_by(body, 0, -0.01, 0, options)
    manager:move_by(body:translate(0, -0.05, 0):rotate(1, 0, 1, 0), 0, -1, 0, options)
    is_at(body, 0, -1.05, 0)
  end)
end)

describe("a body with a pointed foot", function()
  it("comes out on top of a terrain from any depth", function()
    local manager = yard.of(yard.terrain(8, 1))
    for seed = 1, 60 do
      local random = new_random(seed)
      local body = yard.add(manager, "hero", spinning_top(), random:number(-1, 1), random:number(-1.4, 0), 0.1)
      assert.is_false(is_stuck(manager:move_by(body, 0, -1, 0)))
      near("height", 0, yard.height(body), 0.005)
      manager:remove(body)
    end
  end)

  it("is raised by a lift on whose seam it stands", function()
    local tiles = { yard.box(-3, -1, -3, 0, 0, 3), yard.box(0, -1, -3, 3, 0, 3) }
    for _, deck in ipairs { tiles, { yard.strip { -3, 0, 0, 0, 3, 0 } } } do
      local manager = stc.manager()
      local lift, body = yard.add(manager, "solid", deck), yard.add(manager, "hero", spinning_top(), 0.003, 0.002, 1)
      for _ = 1, 5 do
        lift:translate(0, 0.15, 0)
        manager:move_by(body, 0, -0.01, 0)
      end
      is_at(body, 0, 0.75, 1, 0.05)
    end
  end)
end)

describe("a walker", function()
  it("is not thrown from under a crusher by a way much longer than the overlap is deep", function()
    local manager, crusher = yard.of(yard.box(-1, 2, -9, 1, 4, 9), yard.floor())
    local body = yard.add(manager, "hero", course.walkers.cylinder(), 0.65, 0.002, 0)
    for _ = 1, 35 do -- 0.5 deep in the end, with 0.75 to go aside
      crusher:translate(0, -0.02, 0)
      manager:move_by(body, 0, -0.01, 0)
    end
    assert.is_true(is_stuck(manager:move_by(body, 0, -0.01, 0)))
    is_at(body, 0.65, 0, 0)
  end)

  it("is carried by a swinging door in a game that never checks, but not by one that is only aimed", function()
    local manager = yard.of(yard.floor())
    local body = yard.add(manager, "hero", yard.capsule(), 1, 0.002, 2)
    local door = yard.add(manager, "solid", course.block(-0.01, 0, 0, 0.01, 3, 4)):set_continuous(true)
    manager:move_by(body, 0, -0.01, 0)
    door:teleport(0, 0, 0):rotate(1.5, 0, 1, 0)
    manager:move_by(body, 0, -0.01, 0)
    is_at(body, 1, 0, 2)
    door:rotate(-1.5, 0, 1, 0)
    manager:move_by(body, 0, -0.01, 0)
    near("x", -0.41, body:get_position(), 0.01)
  end)
end)
