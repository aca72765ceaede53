local course = require "spec.support.course"
local garbage_of = require "spec.support.garbage"
local new_random = require "spec.support.random"
local stc = require "stc"
local yard = require "spec.support.yard"

local box, strip, is_at = yard.box, yard.strip, yard.is_at

local function deepest_overlap(manager, crowd)
  local deepest = 0
  for _, body in ipairs(crowd) do
    for _, other in ipairs(manager:query(body, "enemy")) do
      deepest = math.max(deepest, (body:get_contact(other)))
    end
  end
  return deepest
end

local function settle(manager, options)
  for _ = 1, 60 do
    if manager:separate("enemy", options) == 0 then return end
  end
  error("still moving after a second")
end

describe("manager:separate", function()
  local manager

  local function enemy(x, z, shapes) return yard.add(manager, "enemy", shapes or yard.capsule(), x, 0.002, z or 0) end

  before_each(function() manager = yard.of(yard.floor()) end)

  it("parts two by half the overlap each, and counts those that it moved", function()
    local a, b, apart = enemy(-0.2), enemy(0.2), enemy(5)
    assert.equal(2, manager:separate("enemy"))
    is_at(a, -0.4, 0, 0)
    is_at(b, 0.4, 0, 0)
    is_at(apart, 5, 0.002, 0, 1e-6)
    assert.is_false(a:get_collision(b))
    assert.equal(0, manager:separate("enemy"))
  end)

  it("leaves one at a wall there, and moves the other the whole way", function()
    yard.add(manager, "solid", strip { 0, 0, 0, 3 })
    local a, b = enemy(0.402), enemy(0.6)
    manager:separate("enemy")
    is_at(a, 0.4, 0, 0)
    is_at(b, 1.2, 0, 0, 0.02)
  end)

  it("leaves alone what is flush, on top, disabled, ignored, shapeless or of another type", function()
    local first = enemy(0, 0, yard.crate())
    enemy(0.8, 0, yard.crate())
    enemy(0):translate(0, 1.802, 0)
    enemy(0.1):set_enabled(false)
    enemy(-0.5):set_ignored(first, true)
    enemy(0, 0, {})
    yard.add(manager, "hero", yard.capsule(), 0, 0, 0.1)
    assert.equal(0, manager:separate("enemy"))
    assert.equal(0, manager:separate "nobody")
  end)

  it("parts a crowd from one point within a second, at one height, and then leaves it still", function()
    local cases = { { "capsule", 300 }, { "box", 60 }, { "cylinder", 30 }, { "snowman", 60 }, { "hull", 20 } }
    for _, case in ipairs(cases) do
      manager = yard.of(yard.floor())
      local crowd, shapes = {}, course.walkers[case[1]]()
      for i = 1, case[2] do
        crowd[i] = enemy(0, 0, shapes)
      end
      settle(manager)
      assert.is_true(deepest_overlap(manager, crowd) < 0.001)
      for _, body in ipairs(crowd) do
        local x, y, z = body:get_position()
        yard.near("height", 0.002, y, 0.002)
        assert.is_true(x * x + z * z < 1.2 * case[2], "thrown too far")
      end
    end
  end)

  it("parts bodies of very different sizes, and flat ones that would sooner stack", function()
    local random, crowd = new_random(1), { enemy(0, 0, stc.cylinder { radius = 5, height = 2, center = { 0, 1, 0 } }) }
    for i = 2, 150 do
      crowd[i] =
        enemy(random:number(-6, 6), random:number(-6, 6), i % 2 == 0 and box(-0.5, 0, -0.5, 0.5, 0.1, 0.5) or nil)
    end
    settle(manager)
    assert.is_true(deepest_overlap(manager, crowd) < 0.001)
  end)

  it("keeps fifty that chase a cornered hero apart, and in the room", function()
    for _, case in ipairs { { "capsule", 30 }, { "box", 60 } } do
      local random, crowd, pace = new_random(2), {}, 4 / case[2]
      manager = yard.of(
        yard.floor(),
        box(-0.01, 0, -1, 0, 3, 9),
        box(-1, 0, -0.01, 9, 3, 0),
        strip { 8, 0, 8, 3 },
        box(-1, 0, 8, 9, 3, 8)
      )
      yard.add(manager, "solid", yard.capsule(), 0.41, 0.002, 0.41)
      for i = 1, 50 do
        crowd[i] = enemy(random:number(2, 7.5), random:number(2, 7.5), course.walkers[case[1]]())
      end
      local options = { filter = "solid", step_height = 0.3, snap = 0.3 }
      for frame = 1, 2 * case[2] do
        for _, body in ipairs(crowd) do
          local x, _, z = body:get_position()
          local scale = pace / math.sqrt(x * x + z * z)
          manager:move_by(body, -x * scale, -0.01, -z * scale, options)
        end
        manager:separate("enemy", options)
        if frame > 5 then yard.near("overlap in frame " .. frame, 0, deepest_overlap(manager, crowd), 0.08) end
        for _, body in ipairs(crowd) do
          is_at(body, 4, yard.height(body), 4, 3.6)
          yard.near("height", 0, yard.height(body), 0.005)
        end
      end
    end
  end)

  it("keeps a crowd with no room inside its walls", function()
    yard.add(
      manager,
      "solid",
      { strip { -1, 0, -1, 3 }, strip { 1, 0, 1, 3 }, box(-2, 0, 1, 2, 3, 1), box(-2, 0, -1, 2, 3, -1) }
    )
    local crowd = {}
    for i = 1, 20 do
      crowd[i] = enemy(0)
    end
    for _ = 1, 20 do
      manager:separate("enemy")
    end
    for _, body in ipairs(crowd) do
      is_at(body, 0, 0, 0, 0.6)
    end
  end)

  it("goes by up and by a lock", function()
    manager = stc.manager()
    local balls = {}
    for i = 1, 5 do
      balls[i] = yard.add(manager, "enemy", stc.sphere { radius = 0.5 }, 0, 0, 0)
    end
    settle(manager, { up = { 1, 0, 0 }, lock = { 0, 0, 1 } })
    for _, ball in ipairs(balls) do
      is_at(ball, 0, yard.height(ball), 0, 0)
    end
    assert.is_true(deepest_overlap(manager, balls) < 0.001)
  end)

  it("moves as move_by does: up a step, over one-way ground, with meetings and on_hit, or as a dry run", function()
    yard.add(manager, "shelf", box(-9, 0.9, -9, 9, 1, 9))
    local step = yard.add(manager, "solid", box(0.41, 1, -9, 9, 1.2, 9))
    local a, b = enemy(0, 0, yard.crate()):translate(0, 1, 0), enemy(-0.2, 0, yard.crate()):translate(0, 1, 0)
    local steppers = {}
    local options = { one_way = "shelf", step_height = 0.3, dry_run = true }
    function options.on_hit(other, ...) steppers[#steppers + 1] = other == step and select(9, ...) or nil end
    assert.equal(2, manager:separate("enemy", options))
    is_at(a, 0, 1, 0)
    options.dry_run = false
    assert.equal(2, manager:separate("enemy", options))
    is_at(a, 0.3, 1.2, 0)
    is_at(b, -0.5, 1, 0)
    assert.same({ a, a }, steppers)
    assert.equal(1, manager:on_enter("enemy", "solid", function() end):check_collisions())
  end)

  it("lets on_hit do anything", function()
    local calls = 0
    local function on_hit()
      calls = calls + 1
      manager:clear()
      manager:separate("enemy")
      collectgarbage()
    end
    enemy(0)
    enemy(0.1)
    assert.equal(2, manager:separate("enemy", { on_hit = on_hit }))
    assert.equal(2, calls)
  end)

  it("makes no garbage", function()
    local a, options = enemy(0), { filter = "solid" }
    local b = enemy(0)
    local function play()
      for _ = 1, 1000 do
        a:set_position(b:set_position(0, 0.002, 0):get_position())
        manager:separate("enemy", options)
      end
    end
    assert.equal(0, garbage_of(play))
  end)

  it("names what is wrong, and moves nothing", function()
    local a = enemy(0)
    local b = enemy(0.1)
    local function refuses(message, ...)
      local ok, problem = pcall(manager.separate, manager, ...)
      assert.is_false(ok)
      assert.matches(message, problem, 1, true)
      is_at(a, 0, 0, 0)
      is_at(b, 0.1, 0, 0)
    end
    refuses("separate: argument 'selector' must be")
    refuses("separate: argument 'selector' must be", a)
    refuses("separate: argument 'options' must be", "enemy", "solid")
    refuses("separate: unknown field 'fliter'", "enemy", { fliter = "solid" })
    refuses("a slip", "enemy", { accept = function() error("a slip") end })
    refuses("filter", "enemy", { filter = function() manager:separate("enemy") end })
    enemy(9, 9, yard.terrain(1, 1))
    refuses("separate: a body that argument 'selector' matches must have only bounded convex shapes", "enemy")
  end)
end)
