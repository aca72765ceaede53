local collect = require("spec.support.collect")
local new_stage = require("spec.support.stage")
local stc = require("stc")

local function nothing() end

-- The compiler's traces hold on to objects and count as heap.
if jit and jit.status() then
  setup(function()
    jit.off()
    jit.flush()
  end)
  teardown(function() jit.on() end)
end

describe("the collector", function()
  local alive

  -- Runs `build` on a stack of its own, so that no stale slot keeps what it made.
  local function apart(build)
    coroutine.wrap(build)()
    collect()
  end

  before_each(function() alive = setmetatable({}, { __mode = "v" }) end)

  it("takes a manager that its callbacks and its bodies' data mention", function()
    apart(function()
      local stage = new_stage()
      local manager = stage.manager
      local a, b = stage:add("a", 0, 0, { data = manager }), stage:add("b", 0, 0, { continuous = true })
      local function callback() manager:remove(a) end
      manager:on_enter(0, 0, callback)
      b:translate(0.5, 0, 0)
      manager:check_collisions()
      alive.manager, alive.a, alive.b, alive.callback, alive.shape = manager, a, b, callback, b:get_shapes()[1]
    end)
    assert.is_nil(next(alive))
  end)

  it("takes a manager whose check killed a coroutine in mid-impact", function()
    apart(function()
      local stage = new_stage()
      alive.body = stage:add("a", 0, 5)
      stage:add("b", 0, 0, { continuous = true }):translate(10, 0, 0)
      stage:on("enter", 0, 0, function() error(stage) end)
      assert.is_false((coroutine.resume(coroutine.create(function() stage:check() end))))
    end)
    assert.is_nil(next(alive))
  end)

  it("keeps a manager, with its bodies and callbacks, for one body's sake", function()
    local kept, calls = nil, 0
    apart(function()
      local stage = new_stage()
      kept = stage:add("kept", 0, 0)
      stage:add("other", 0, 0, { data = { hp = 3 } })
      stage.manager:on_enter(0, 0, function(_, other) calls = calls + other:get_data().hp end)
    end)
    assert.same({ 1, 3 }, { kept:get_manager():check_collisions(), calls })
  end)

  it("keeps a removed body until its exit, and no longer", function()
    local stage = new_stage()
    stage:add("a", 0, 0)
    stage:on("exit", 0, 0)
    apart(function()
      alive.owed, alive.free = stage:add("owed", 0, 0), stage:add("free", 0, 9)
      stage:check()
      stage.manager:remove(alive.owed)
      stage.manager:remove(alive.free)
    end)
    assert.is_nil(alive.free)
    apart(function() assert(stage:check()[1] == "exit a owed") end)
    assert.is_nil(alive.owed)
  end)

  it("takes what clear, off and remove_shape let go", function()
    local stage = new_stage()
    local body = stc.body({})
    apart(function()
      alive.a, alive.b = stage:add("a", 0, 0), stage:add("b", 0, 0)
      alive.callback, alive.shape = function() return stage end, stc.sphere({ radius = 1 })
      stage.manager:on_enter(0, 0, alive.callback)
      stage:check()
      stage.manager:clear()
      stage.manager:off(0, 0)
      body:add_shape(alive.shape):remove_shape(alive.shape)
    end)
    assert.is_nil(next(alive))
  end)

  it("takes a body that is only ignored", function()
    local shooter = stc.body({})
    apart(function() alive.bullet = stc.body({ data = shooter }):set_ignored(shooter, true) end)
    assert.is_nil(alive.bullet)
  end)

  it("keeps up with dropped managers that hold far more than Lua's heap shows", function()
    local shapes = { stc.sphere({ radius = 1 }) }
    collect()
    local allowance, made, most = 4 * 1024 * collectgarbage("count") + 2e7, 0, 0
    local uncollected = setmetatable({}, { __mode = "k" })
    while made < 2 * allowance do
      local manager, held = stc.manager(), 0
      for _ = 1, 300 do
        manager:add(stc.body({ shapes = shapes }))
      end
      manager:on_exit(0, 0, nothing)
      manager:check_collisions()
      uncollected[manager] = true
      for other in pairs(uncollected) do
        held = held + other:get_stats().bytes
      end
      made, most = made + manager:get_stats().bytes, math.max(most, held)
    end
    assert.is_true(most < allowance)
  end)
end)

describe("memory stays flat", function()
  local stage, manager

  local function in_use()
    collect()
    return collectgarbage("count") * 1024 + manager:get_stats().bytes
  end

  -- A leak shows in every stretch, but Lua's own table of strings may happen to double in one.
  local function expect_flat(cycles, cycle)
    local played = 0
    local function growth_over(count)
      local before = in_use()
      for _ = 1, count do
        played = played + 1
        cycle(played)
      end
      return in_use() - before
    end
    growth_over(2000)
    local growth = growth_over(cycles)
    if growth >= 32768 then growth = growth_over(cycles) end
    assert.is_true(growth < 32768, ("grew by %.0f bytes"):format(growth))
  end

  local fields = { type = "shot", shapes = { stc.sphere({ radius = 1 }) } }

  before_each(function()
    stage = new_stage()
    manager = stage.manager
    stage:add("wall", "wall", 0)
    manager:on_exit("shot", "wall", nothing)
  end)

  it("over a million cycles of add, check and remove", function()
    local exits = 0
    manager:on_exit("shot", "wall", function() exits = exits + 1 end)
    expect_flat(1e6, function()
      local shot = manager:add(stc.body(fields))
      manager:check_collisions()
      manager:remove(shot)
    end)
    assert.equal(1e6 + 2000 - 1, exits)
  end)

  it("when bodies come and go with queries and no check", function()
    expect_flat(5e4, function()
      local shot = manager:add(stc.body(fields))
      manager:raycast(-5, 0, 0, 5, 0, 0)
      manager:remove(shot)
    end)
  end)

  it("when bodies come and go with nothing in between", function()
    expect_flat(
      5e4,
      function() manager:remove(manager:add(stc.body(fields):set_continuous(true)):translate(1, 0, 0)) end
    )
  end)

  it("when bodies walk into a wall and leave, with no check", function()
    expect_flat(2e4, function()
      local shot = manager:add(stc.body(fields):set_position(-3, 0, 0))
      manager:move_by(shot, 2, 0, 0)
      manager:remove(shot)
    end)
  end)

  it("when types and rules are made up anew", function()
    local body = manager:add(stc.body(fields))
    expect_flat(3e4, function(i)
      manager:off("wall", "type " .. i - 1)
      manager:on_enter("wall", "type " .. i, nothing)
      body:set_type("type " .. i)
      manager:query(body, "asked " .. i)
      manager:check_collisions()
    end)
  end)

  it("when a shooter ignores each of its bullets", function()
    local shooter = manager:add(stc.body(fields))
    expect_flat(5e4, function(i)
      local shot = manager:add(stc.body(fields)):set_ignored(shooter, true)
      manager:check_collisions()
      manager:remove(shot)
      if i % 2000 == 0 then collectgarbage() end
    end)
  end)

  it("when a fast body swaps its shape in each impact", function()
    local shot = manager:add(stc.body(fields):set_continuous(true))
    manager:on_enter(
      "shot",
      "wall",
      function() shot:add_shape(stc.sphere({ radius = 1 })):remove_shape(shot:get_shapes()[1]) end
    )
    expect_flat(2e4, function()
      shot:teleport(-5, 0, 0):translate(10, 0, 0)
      manager:check_collisions()
    end)
  end)

  it("when every check and every filter fails", function()
    local shot = manager:add(stc.body(fields))
    manager:on_collision("shot", "wall", error)
    expect_flat(1e4, function()
      assert(not coroutine.resume(coroutine.create(function() manager:check_collisions() end)))
      assert(not pcall(manager.query, manager, shot, error))
    end)
  end)
end)

describe("no garbage is made by", function()
  local stage, manager, hero, wall, shot

  local function expect_none(action)
    collect()
    collectgarbage("stop")
    finally(function() collectgarbage("restart") end)
    local before
    for i = 1, 600 do
      if i == 301 then before = collectgarbage("count") end
      action(i)
    end
    local bytes = 1024 * (collectgarbage("count") - before)
    assert.equal(0, bytes)
  end

  before_each(function()
    stage = new_stage()
    manager = stage.manager
    hero = stage:add("hero", "hero", 0):add_shape(stc.capsule({ name = "arm", radius = 0.2, height = 2 }))
    wall = stage:add("wall", "wall", 5, { shapes = { stc.obb({ half_extents = { 1, 9, 9 } }) } })
    shot = stage:add("shot", "shot", 0, { continuous = true })
  end)

  it("a frame of moves, enters, impacts and exits", function()
    local events, place = 0, { 0, 1, 0 }
    local function callback(a, b)
      events = events + 1
      a:get_contact(b)
    end
    for _, kind in ipairs({ "on_enter", "on_collision", "on_exit" }) do
      manager[kind](manager, "hero", "wall", callback)
      manager[kind](manager, "shot", "wall", callback)
    end
    expect_none(function(i)
      hero:set_position(i % 4 * 2, 0, 0):rotate(0.1, 0, 1, 0):set_scale(1):set_shape_transform("arm", place, 1)
      shot:teleport(0, 0, 0):translate(10, 0, 0):set_enabled(i % 5 > 0)
      manager:check_collisions()
    end)
    assert.is_true(events > 1000)
  end)

  it("the getters and the questions that return numbers", function()
    expect_none(function(i)
      hero:set_position(i % 6, 0, 0):to_local(hero:to_world(hero:get_position()))
      hero:get_bounds()
      hero:get_collision(wall)
      hero:get_separation(wall)
      hero:get_distance(wall)
      wall:raycast(0, 0, 0, 9, 0, 0)
    end)
  end)

  it("a query that returns no list, with any filter", function()
    local filters = { "wall", { "wall", "shot" }, { types = { "wall" }, ignore = { shot, hero } }, { ignore = shot } }
    filters[5] = function(body) return body == wall end
    expect_none(function(i)
      local filter = filters[i % 6]
      wall:set_position(5 + i % 2, 0, 0)
      assert(manager:raycast(2, 0, 0, 9, 0, 0, filter) == wall)
      assert(manager:sweep(hero, 9, 0, 0, filter))
      assert(manager:nearest(3, 0, 0, 9, filter))
    end)
  end)
end)
