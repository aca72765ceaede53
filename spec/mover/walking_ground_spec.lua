local course = require "spec.support.course"
local stc = require "stc"

local FLAT = { { -8, 0 }, { -1, 0 }, { 0, 0 }, { 0.3, 0 }, { 1, 0 }, { 2.5, 0 }, { 14, 0 } }

-- luassert is too slow for a check in every frame.
local function near(what, wanted, found, tolerance)
  if math.abs(found - wanted) <= tolerance then return end
  error(("%s: expected %.6f, got %.6f"):format(what, wanted, found), 2)
end

local function expect(condition, what)
  if not condition then error(what, 2) end
end

local function height(c) return (select(2, c:position())) end

local function stands_at(c, y) near("height", y + 0.0025, height(c), 0.0025) end

local function walk(c, frames, dx, dy, dz, options)
  for _ = 1, frames do
    c:move(dx, dy, dz, options)
  end
end

local function walk_on_ground(c, frames, dx, dy, dz, options)
  for frame = 1, frames do
    local x, _, z, ground = c:move(dx, dy, dz, options)
    near("dx in frame " .. frame, dx, x, 1e-3)
    near("dz in frame " .. frame, dz, z, 1e-3)
    expect(ground, "no ground in frame " .. frame)
  end
end

-- The first move may still close a gap that is a little wide.
local function stays_put(c, dx, dy, dz, options)
  local first = { c:move(dx, dy, dz, options) }
  near("first move", 0, math.abs(first[1]) + math.abs(first[2]) + math.abs(first[3]), 1e-3)
  local x0, y0, z0 = c:position()
  for _ = 1, 20 do
    c:move(dx, dy, dz, options)
    local x, y, z = c:position()
    near("drift", 0, math.abs(x - x0) + math.abs(y - y0) + math.abs(z - z0), 1e-6)
  end
end

describe("move_by on a floor", function()
  it("lands from any height, and reports the ground and its normal", function()
    course.each(FLAT, function(c)
      for _, fall in ipairs { 0.01, 3, 100 } do
        c:put(0.3, fall)
        local dx, _, dz, ground, _, ny = c:move(0, -500, 0)
        stands_at(c, 0)
        near("sideways", 0, math.abs(dx) + math.abs(dz), 1e-3)
        expect(ground, "no ground")
        near("ny", 1, ny, 1e-6)
      end
    end)
  end)

  it("catches on no seam, whether it starts above, on or a little inside", function()
    course.each(FLAT, function(c)
      for _, start in ipairs { 0.004, 0, -0.001, -0.05 } do
        for _, fall in ipairs { 0, 0.0003, 0.05, 2 } do
          c:put(-1.4, start, -0.4)
          walk_on_ground(c, 40, 0.1, -fall, 0.02)
          stands_at(c, 0)
        end
      end
    end)
  end)

  it("slides along a wall of flush boxes at full speed", function()
    course.each(FLAT, function(c)
      for x = -3, 6 do
        c:add { course.block(x, 0, -1, x + 1, 0.7, 0), course.block(x, 0.7, -1, x + 1, 3, 0) }
      end
      for _, start in ipairs { 0.402, 0.4, 0.39 } do
        c:put(-1.4, 0, start)
        for frame = 1, 50 do
          near("dx in frame " .. frame, 0.1, c:move(0.1, -0.05, -0.1, { step_height = 0.3 }), 1e-3)
        end
        near("z", 0.4025, select(3, c:position()), 0.0025)
      end
    end)
  end)

  it("passes along a corridor that it only just fits", function()
    course.each(FLAT, function(c)
      for x = -3, 6 do
        c:add { course.block(x, 0, -1, x + 1, 3, -0.4), course.block(x, 0, 0.4, x + 1, 3, 1) }
      end
      c:put(-1.4, 0, 0)
      walk_on_ground(c, 50, 0.1, -0.05, 0)
    end)
  end)

  it("has no ground while it rises or falls", function()
    course.each(FLAT, function(c)
      c:put(0, 0)
      local _, dy, _, ground = c:move(0.1, 0.2, 0, { snap = 1 })
      near("dy", 0.2, dy, 0.005)
      expect(not ground, "ground while rising")
      expect(not select(4, c:move(0.1, -0.1, 0)), "ground while falling")
    end)
  end)

  it("comes to rest in a corner of any angle, however hard it pushes", function()
    for _, degrees in ipairs { 10, 45, 80 } do
      course.each(FLAT, function(c)
        local sin, cos = math.sin(math.rad(degrees)), math.cos(math.rad(degrees))
        for side = -1, 1, 2 do
          c:add { stc.plane { normal = { -sin, 0, side * cos }, point = { 5, 0, 0 } } }
        end
        c:put(0, 0, 0.1)
        walk(c, 60, 0.3, -0.1, 0.01)
        for _, push in ipairs { 0.0004, 0.1, 50 } do
          stays_put(c, push, -push, push / 30, { step_height = 0.3, snap = 0.3 })
        end
      end)
    end
  end)
end)

describe("move_by on a slope", function()
  it("keeps its level speed and its ground uphill, over the crest and down again", function()
    for _, degrees in ipairs { 10, 30, 45 } do
      course.each(course.slope(degrees, 1), function(c)
        c:put(0, 0, -1)
        walk_on_ground(c, 100, 0.1, -0.01, 0.02)
        stands_at(c, 1)
        walk_on_ground(c, 100, -0.1, -0.01, 0, { snap = 0.2 })
        stands_at(c, 0)
      end)
    end
  end)

  it("is not launched by a ramp in one long move", function()
    course.each(course.slope(40, 0.5), function(c)
      c:put(0, 0)
      walk_on_ground(c, 1, 10, 0, 0)
      stands_at(c, 0.5)
    end)
  end)

  it("leaves a falling slope without snap", function()
    course.each(course.slope(30, 4), function(c)
      c:put(6, 6)
      c:move(0, -9, 0)
      local _, dy, _, ground = c:move(-0.2, 0, 0)
      near("dy", 0, dy, 1e-3)
      expect(not ground, "still on the ground")
    end)
  end)

  it("stands still, and reports the slope's normal", function()
    course.each(course.slope(40, 4), function(c)
      c:put(4, 6)
      local dx, _, _, _, nx, ny = c:move(0, -9, 0)
      near("dx", 0, dx, 1e-3)
      near("nx", -math.sin(math.rad(40)), nx, 1e-4)
      near("ny", math.cos(math.rad(40)), ny, 1e-4)
      for _, fall in ipairs { 0.0002, 0.02, 30 } do
        stays_put(c, 0, -fall, 0, { snap = 0.3 })
      end
    end)
  end)

  it("does not climb a steep one, at any speed or angle, with or without steps", function()
    for _, degrees in ipairs { 47, 60, 85 } do
      course.each(course.slope(degrees, 3), function(c)
        for _, move in ipairs { { 0.1, 0, 0 }, { 0.03, -0.02, 0.03 }, { 1.5, -0.1, 0.02 } } do
          for _, step in ipairs { 0, 0.35 } do
            c:put(1.55, 0, -2)
            walk(c, 25, move[1], move[2], move[3], { step_height = step })
            stands_at(c, 0)
            near("z", -2 + 25 * move[3], select(3, c:position()), 0.01)
            stays_put(c, move[1], move[2], 0, { step_height = step })
          end
        end
      end)
    end
  end)

  it("slides down a steep one, even while it pushes uphill", function()
    course.each(course.slope(60, 6), function(c)
      c:put(3.5, 4)
      for _ = 1, 150 do
        local _, dy, _, ground = c:move(0.05, -0.1, 0, { step_height = 0.3 })
        expect(dy < 1e-4, "rose")
        expect(not ground or height(c) < 0.005, "ground on the slope")
      end
      stands_at(c, 0)
    end)
  end)

  it("takes the limit from max_slope", function()
    course.each(course.slope(60, 1), function(c)
      c:put(0, 0)
      walk_on_ground(c, 50, 0.1, -0.01, 0, { max_slope = math.rad(65) })
      stands_at(c, 1)
    end)
    course.each(course.slope(30, 1), function(c)
      c:put(0, 0)
      walk(c, 50, 0.1, -0.01, 0, { max_slope = math.rad(20) })
      stands_at(c, 0)
    end)
  end)

  it("comes to rest in a crease, and runs along it", function()
    for _, depth in ipairs { 1, 6 } do
      course.each({ { -3, depth }, { 0, 0 }, { 3, depth } }, function(c)
        c:put(0.1, depth + 1, -3)
        walk(c, 80, 0, -0.2, 0)
        stays_put(c, 0, -0.2, 0)
        for _ = 1, 40 do
          near("dz", 0.1, select(3, c:move(0, -0.2, 0.1)), 1e-3)
        end
      end)
    end
  end)

  it("walks up a ramp beside a wall", function()
    course.each(course.slope(30, 2), function(c)
      c:add { course.block(-5, -1, -1, 12, 9, 0) }
      c:put(0, 0, 0.402)
      for _ = 1, 80 do
        near("dx", 0.1, c:move(0.1, -0.05, -0.1), 1e-3)
      end
      stands_at(c, 2)
    end)
  end)
end)

describe("move_by on stairs", function()
  it("goes up and down at full speed, and is on the ground in every frame", function()
    for _, size in ipairs { { 0.18, 0.28 }, { 0.3, 0.3 }, { 0.25, 1 } } do
      course.each(course.stairs(4, size[1], size[2]), function(c)
        for _, speed in ipairs { 0.03, 0.11, 0.7 } do
          local frames, options = math.ceil((2 + 4 * size[2]) / speed), { step_height = 0.3, snap = 0.7 }
          c:put(1, 0, -0.5)
          walk_on_ground(c, frames, speed, -0.01, speed / 7, options)
          stands_at(c, 4 * size[1])
          walk_on_ground(c, frames, -speed, -0.01, 0, options)
          stands_at(c, 0)
        end
      end)
    end
  end)

  it("climbs at any pace when step_height is just that of a stair", function()
    for _, size in ipairs { { 0.18, 0.3 }, { 0.25, 0.25 }, { 0.15, 0.27 } } do
      course.each(course.stairs(3, size[1], size[2]), function(c)
        for _, speed in ipairs { 0.01, 0.025, 0.05 } do
          c:put(1.5, 0)
          walk(c, math.ceil(2 / speed), speed, -0.007, 0, { step_height = size[1] })
          stands_at(c, 3 * size[1])
        end
      end)
    end
  end)

  it("steps up in a level move, and in a single long one", function()
    course.each(course.stairs(3, 0.2, 0.5), function(c)
      c:put(0, 0)
      walk_on_ground(c, 1, 6, 0, 0, { step_height = 0.25 })
      stands_at(c, 0.6)
    end)
  end)

  it("stands still on the edge of a stair", function()
    course.each(course.stairs(3, 0.25, 0.5), function(c)
      c:put(1.5, 0)
      walk_on_ground(c, 2, 0.09, -0.02, 0, { step_height = 0.3 })
      expect(height(c) > 0.02, "not on the stair")
      stays_put(c, 0, -0.1, 0, { step_height = 0.3 })
    end)
  end)

  it("is stopped by a ledge above step_height, even one that a round bottom could roll over", function()
    for _, case in ipairs { { 0.2, 0 }, { 0.2, 0.15 }, { 0.31, 0.3 }, { 0.39, 0.3 }, { 0.6, 0.5 } } do
      course.each(course.stairs(1, case[1], 1), function(c)
        for _, speed in ipairs { 0.02, 0.15, 3 } do
          c:put(1.4, 0)
          walk(c, 40, speed, -0.02, 0, { step_height = case[2], snap = 0.3 })
          stands_at(c, 0)
          expect(c:position() < 1.7, "got past the ledge")
        end
      end)
    end
  end)

  it("steps onto a low ledge whose side slants, and over a thin rim", function()
    course.each(course.slope(65, 0.25), function(c)
      c:put(1, 0)
      walk_on_ground(c, 50, 0.05, -0.02, 0, { step_height = 0.3 })
      stands_at(c, 0.25)
    end)
    course.each(FLAT, function(c)
      c:add { course.block(2, 0, -3, 2.005, 0.2, 3) }
      c:put(1, 0)
      walk_on_ground(c, 50, 0.05, -0.02, 0, { step_height = 0.3, snap = 0.3 })
      stands_at(c, 0)
    end)
  end)

  it("steps under a low ceiling only if it fits", function()
    for _, fits in ipairs { true, false } do
      course.each(course.stairs(1, 0.2, 1), function(c, name)
        local tall = name == "sphere" and 0.8 or name == "snowman" and 1.3 or 1.8
        c:add { course.block(0, tall + (fits and 0.22 or 0.15), -3, 9, 5, 3) }
        c:put(1, 0)
        walk(c, 40, 0.1, -0.02, 0, { step_height = 0.5 })
        expect((c:position() > 4.9) == fits, fits and "was stopped" or "got through")
      end)
    end
  end)

  it("has ground on the brink of a cliff, and none beyond", function()
    course.each({ { -8, 0 }, { 2, 0 }, { 2, -9 }, { 9, -9 } }, function(c)
      c:put(2.2, 1)
      expect(select(4, c:move(0, -2, 0)), "no ground on the brink")
      stays_put(c, 0, -0.1, 0)
      c:put(1.9, 0)
      local _, dy, _, ground = c:move(0.6, 0, 0, { step_height = 0.3, snap = 0.5 })
      expect(not ground, "ground beyond the brink")
      near("dy", 0, dy, 0.005)
    end)
  end)

  it("snaps down no farther than it is told", function()
    course.each(FLAT, function(c)
      c:put(0, 0.25)
      expect(not select(4, c:move(0.1, 0, 0, { snap = 0.2 })), "snapped too far")
      near("height", 0.25, height(c), 1e-3)
      expect(select(4, c:move(0.1, 0, 0, { snap = 0.3 })), "did not snap")
      stands_at(c, 0)
    end)
  end)
end)

describe("move_by under a ceiling", function()
  it("stops rising and keeps its level move", function()
    course.each(FLAT, function(c)
      c:add { course.block(-5, 2.5, -5, 5, 3, 5) }
      c:put(0, 0)
      local dx, dy, _, ground = c:move(1, 5, 0)
      near("dx", 1, dx, 1e-3)
      expect(dy > 0.69 and dy < 1.7 and not ground, "did not stop at the ceiling")
      stays_put(c, 0, 1, 0)
    end)
  end)

  it("keeps its pace over a step or a crest with little room above", function()
    for _, profile in ipairs { course.stairs(1, 0.25, 1), course.slope(40, 0.25) } do
      course.each(profile, function(c, name)
        local tall = name == "sphere" and 0.8 or name == "snowman" and 1.3 or 1.8
        c:add { course.block(-5, tall + 0.27, -3, 9, 5, 3) }
        for _, start in ipairs { 0.1, 0.2, 0.3, 0.4 } do
          c:put(start, 0)
          walk_on_ground(c, 1, 4, -0.05, 0, { step_height = 0.5 })
          stands_at(c, 0.25)
        end
      end)
    end
  end)

  it("comes to rest where the ceiling slants down to the floor", function()
    course.each(FLAT, function(c)
      c:add { stc.plane { normal = { -0.3, -1, 0 }, point = { 0, 2.5, 0 } } }
      c:put(0, 0)
      walk(c, 80, 0.1, -0.02, 0)
      stands_at(c, 0)
      stays_put(c, 0.1, -0.02, 0, { step_height = 0.3 })
    end)
  end)
end)
