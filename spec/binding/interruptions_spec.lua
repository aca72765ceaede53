local audit = require("spec.support.audit")
local define_ball = require("spec.support.script_ball")
local expect = require("spec.support.expect")
local meddler = require("spec.support.meddler")
local new_random = require("spec.support.random")
local new_stage = require("spec.support.stage")
local stc = require("stc")
local tour = require("spec.support.tour")

local function on_a_coroutine(fn, ...)
  local function results(ok, ...)
    if ok then return ... end
  end
  return results(coroutine.resume(coroutine.create(function(...) return fn(...) end), ...))
end

describe("a manager stays whole when, at any callback, filter or shape function of the tour, there comes", function()
  -- Interrupts each point in turn, in a tour of its own.
  local function at_each_point(try, interrupt)
    local points = 0
    for _, chapter in ipairs({
      "solids",
      "checks",
      "movement",
      "queries",
      "walking",
      "rules",
      "families",
      "rollback",
      "script_shapes",
      "files",
      "tools",
    }) do
      for n = 1, math.huge do
        local scene, calls = tour.new_scene(), 0
        local function hook()
          calls = calls + 1
          if calls == n then interrupt(scene, n) end
        end
        tour.run(chapter, { try = try, hook = hook }, scene)
        if calls < n then break end
        audit(scene.manager)
        points = points + 1
      end
    end
    assert.is_true(points > 150)
  end

  it("an error", function() at_each_point(tour.shrug, error) end)

  it("an error that kills the coroutine", function() at_each_point(on_a_coroutine, error) end)

  it("a yield", function() at_each_point(on_a_coroutine, coroutine.yield) end)

  it("a burst of changes", function()
    at_each_point(tour.shrug, function(scene, n)
      local random = new_random(n)
      for _ = 1, 12 do
        meddler.meddle(scene, random)
      end
    end)
  end)

  it("a call of __gc by hand", function()
    at_each_point(tour.shrug, function(scene)
      meddler.finalize_by_hand(scene.manager)
      for _, body in ipairs(scene.bodies) do
        meddler.finalize_by_hand(body)
      end
    end)
  end)
end)

describe("a finalized manager", function()
  local function populate()
    local stage = new_stage()
    stage:watch(0, 0)
    local bodies = { stage:add("a", 0, 0), stage:add("b", 0, 1), stage:add("c", 0, 2, { continuous = true }) }
    stage:check()
    return stage, bodies
  end

  local function expect_harmless(manager, bodies)
    assert.equal(0, #manager)
    assert.is_string(tostring(manager))
    local ok, found = pcall(manager.query_point, manager, 0, 0, 0)
    assert.is_true(not ok or #found == 0)
    pcall(manager.add, manager, stc.body({}))
    pcall(manager.check_collisions, manager)
    local heir = stc.manager()
    for _, body in ipairs(bodies) do
      assert.is_nil(body:get_manager())
      heir:add(body:translate(0, 1, 0))
    end
    heir:on_enter(0, 0, function() end)
    assert.equal(3, heir:check_collisions())
  end

  it("acts as an empty one and frees its bodies, however often __gc is called", function()
    local stage, bodies = populate()
    meddler.finalize_by_hand(stage.manager)
    meddler.finalize_by_hand(stage.manager)
    expect_harmless(stage.manager, bodies)
  end)

  it("ends its check if that happens in a callback", function()
    local stage, bodies = populate()
    stage:on("collision", 0, 0, function() meddler.finalize_by_hand(stage.manager) end)
    pcall(stage.check, stage)
    assert.same({ "collision a b" }, stage.events)
    expect_harmless(stage.manager, bodies)
  end)

  it("is as harmless when another finalizer brings it back", function()
    local manager, bodies
    coroutine.wrap(function()
      local stage, its_bodies = populate()
      meddler.finalizer(function()
        manager, bodies = stage.manager, its_bodies
      end)
    end)()
    for _ = 1, 3 do
      collectgarbage()
    end
    expect_harmless(manager, bodies)
  end)

  it("may be used by a finalizer that runs just before its own", function()
    local outcome
    coroutine.wrap(function()
      local stage = populate()
      meddler.finalizer(function()
        outcome = { pcall(function()
          stage:add("d", 0, 0)
          return #stage:check()
        end) }
      end)
    end)()
    collectgarbage()
    collectgarbage()
    assert.same({ true, 9 }, outcome)
  end)

  it("may be finalized by the collector while a filter of its own runs", function()
    local mode = _VERSION >= "Lua 5.4" and collectgarbage("incremental")
    collectgarbage()
    collectgarbage("stop")
    finally(function()
      collectgarbage("restart")
      if mode then collectgarbage(mode) end
    end)
    -- Finalizers run newest first, some in each step. The last one made hands over a manager whose own is still due.
    local manager, bodies
    coroutine.wrap(function()
      local stage, its_bodies = populate()
      for _ = 1, 20000 do
        meddler.finalizer(function() end)
      end
      meddler.finalizer(function()
        manager, bodies = stage.manager, its_bodies
      end)
    end)()
    for _ = 1, 1e6 do
      if manager then break end
      collectgarbage("step", 0)
    end
    assert.equal(3, #manager)
    local function collect()
      collectgarbage()
      return true
    end
    expect.error(function() manager:query_point(1, 0, 0, collect) end, "was finalized")
    expect_harmless(manager, bodies)
  end)
end)

describe("a finalizer that happens to run", function()
  it("inside a shape's function is refused its change, with a message", function()
    local stage, message = new_stage(), nil
    local body = stage:add("a", 0, 0)
    local orb = define_ball(stc, "orb", function()
      meddler.finalizer(function() message = select(2, pcall(stage.manager.remove, stage.manager, body)) end)
      collectgarbage()
      collectgarbage()
    end)
    stage:add("b", 0, 0, { shapes = { orb({ center = { 0, 0, 0 }, radius = 1 }) } })
    stage:on("enter", 0, 0)
    assert.same({ "enter a b" }, (stage:check()))
    assert.matches("remove", message)
  end)

  it("inside a callback cannot check that manager", function()
    local stage, outcome = new_stage(), nil
    stage:add("a", 0, 0)
    stage:add("b", 0, 0)
    stage:on("enter", 0, 0, function()
      meddler.finalizer(function() outcome = { pcall(stage.manager.check_collisions, stage.manager) } end)
      collectgarbage()
      collectgarbage()
    end)
    stage:check()
    expect.error(function() assert(outcome[1], outcome[2]) end, "check_collisions")
  end)
end)
