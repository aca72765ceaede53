-- A path that turns, against the same motion taken in many small steps.
local expect = require("spec.support.expect")
local new_random = require("spec.support.random")
local random_shapes = require("spec.support.random_shapes")
local stc = require("stc")

local unpack = table.unpack or unpack

local STEPS, GRAZE = 100, 0.002

local function new_motion(random, spread, speed, most_angle)
  return {
    from = random:vec(-spread, spread),
    move = random:vec(-speed, speed),
    orientation = random:orientation(),
    axis = random:direction(),
    angle = random:number(0, most_angle),
  }
end

local function pose(body, motion, time)
  local from, move = motion.from, motion.move
  body:set_position(from[1] + time * move[1], from[2] + time * move[2], from[3] + time * move[3])
  return body:set_orientation(motion.orientation):rotate(time * motion.angle, motion.axis)
end

-- The fraction at which the manager finds that they meet, or nil; and the contact.
local function find_impact(a, b, play)
  local manager, impact = stc.manager(), {}
  play(0)
  local root = a
  while root:get_parent() do
    root = root:get_parent()
  end
  manager:add(root, b)
  manager:check_collisions()
  manager:on_enter(0, 0, function() impact = { a:get_impact(b), a:get_contact(b) } end)
  play(1)
  manager:check_collisions()
  manager:clear()
  return unpack(impact)
end

-- Returns whether they met, or nil if they start too near to tell.
local function compare_with_steps(a, b, play)
  play(0)
  if a:get_distance(b) < GRAZE then return nil end
  local fraction, _, x, y, z = find_impact(a, b, play)
  for step = 1, STEPS do
    if fraction and step / STEPS >= fraction then break end
    play(step / STEPS)
    if (a:get_contact(b) or 0) >= GRAZE then error("a touch was missed") end
  end
  if not fraction then return false end
  play(fraction)
  assert.near(0, a:get_distance(b), GRAZE, "a hit outside the arc")
  local point = stc.sphere({ radius = 0, center = { x, y, z } })
  assert.near(0, point:get_distance(a) + point:get_distance(b), 5 * GRAZE, "the point is not where they touch")
  return true
end

-- Draws cases until both answers have come up.
local function hold_to_steps(draw)
  local seen = { [true] = 0, [false] = 0 }
  for case = 1, 3000 do
    local met = compare_with_steps(draw())
    if met ~= nil then seen[met] = seen[met] + 1 end
    if case >= 12 and seen[true] >= 3 and seen[false] >= 1 then return end
  end
  error("too few hits or misses")
end

describe("a path that turns", function()
  for seed, kind in ipairs(random_shapes.ALL) do
    it("takes a " .. kind .. " through just what lies in its arc", function()
      local random = new_random(seed)
      for _, other in ipairs(random_shapes.ALL) do
        if kind ~= "plane" or other ~= "plane" then
          hold_to_steps(function()
            local a, b = random_shapes.body(random, kind, 1):set_continuous(true), random_shapes.body(random, other, 2)
            local own = new_motion(random, 2, random:pick({ 0, 3 }), 3.1)
            local others = random:chance(0.3) and b:set_continuous(true) and new_motion(random, 2, 2, 3.1)
            return a, b, function(time) return pose(a, own, time), others and pose(b, others, time) end
          end)
        end
      end
    end)
  end

  it("does so for posed shapes of a mirrored and stretched body", function()
    local random = new_random(20)
    for _ = 1, 10 do
      hold_to_steps(function()
        local a, b = stc.body({ continuous = true, scale = { -1, 0.5, 1.5 } }), random_shapes.body(random, nil, 3)
        for _ = 1, 3 do
          local shape = random_shapes.shape(random, random:pick(random_shapes.CONVEX))
          a:add_shape(shape):set_shape_transform(shape, random:vec(-2, 2), 0.3, random:orientation())
        end
        local own = new_motion(random, 1, 1, 3.1)
        return a, b, function(time) pose(a, own, time) end
      end)
    end
  end)

  describe("as a sword's", function()
    local sword

    local function swing(degrees, target, x, y, z)
      local body = stc.body({ shapes = { target }, position = { x, y, z } })
      return find_impact(sword, body, function(time) sword:set_angle_axis(math.rad(degrees) * time, 0, 1, 0) end)
    end

    before_each(
      function()
        sword = stc.body({
          continuous = true,
          shapes = { stc.capsule({ radius = 0.25, from = { 0, 0, 0 }, to = { 2, 0, 0 } }) },
        })
      end
    )

    it("strikes at the angle that geometry gives", function()
      -- The blade is within 0.5 of (0, 0, -1) from 60 degrees on.
      local s, c = math.sin(math.rad(60)), 0.5
      expect.numbers(
        { 60 / 150, 0, 0.25 * s, 0, -1 + 0.25 * c, s, 0, c },
        swing(150, stc.sphere({ radius = 0.25 }), 0, 0, -1)
      )
    end)

    it("goes the shorter way round", function()
      assert.is_nil(swing(210, stc.sphere({ radius = 0.25 }), 0, 0, -1))
      expect.numbers({ 60 / 150 }, swing(210, stc.sphere({ radius = 0.25 }), 0, 0, 1))
    end)

    it("glides over a floor that it all but touches", function()
      assert.is_nil(swing(179, stc.plane({ normal = { 0, 1, 0 }, solid = true }), 0, -0.251, 0))
      assert.is_nil(swing(179, stc.mesh({ vertices = { -9, 0, -9, 9, 0, -9, 0, 0, 9 } }), 0, -0.251, 0))
    end)

    it("hits what it starts in only by going deeper", function()
      assert.is_nil(swing(90, stc.sphere({ radius = 0.25 }), 1.5, 0, 0.4))
      assert.near(0, swing(90, stc.sphere({ radius = 0.25 }), 1.5, 0, -0.4), 1e-3)
    end)
  end)
end)

describe("the path of a continuous child", function()
  -- A root that moves and turns, an arm that turns within it, a rigid hand, and the child.
  local function draw(random, kind)
    local root = stc.body({ scale = random:pick({ 1, { -1, 1, 1 }, 1.5 }) })
    local arm = stc.body({}):attach(root)
    local hand = stc.body({}):attach(arm):set_local_transform(random:vec(-1, 1), nil, random:orientation())
    local child = stc.body({ shapes = { random_shapes.shape(random, kind) }, continuous = true }):attach(hand)
    local motions = { [root] = new_motion(random, 1, 2, 3), [arm] = new_motion(random, 1, 0.5, 3) }
    motions[child] = new_motion(random, 0.5, random:pick({ 0, 1 }), random:pick({ 0, 3 }))
    local spare = stc.body({})
    return child,
      random_shapes.body(random, nil, 3),
      function(time)
        pose(root, motions[root], time)
        for _, body in ipairs({ arm, child }) do
          pose(spare, motions[body], time)
          body:set_local_transform({ spare:get_position() }, 0.6, { spare:get_orientation() })
        end
      end
  end

  for seed, kind in ipairs({ "sphere", "aabb", "capsule", "hull", "mesh" }) do
    it("comes of its own and its ancestors' moves and turns, for a " .. kind, function()
      local random = new_random(seed)
      for _ = 1, 4 do
        hold_to_steps(function() return draw(random, kind) end)
      end
    end)
  end
end)
