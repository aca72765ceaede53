local expect = require("spec.support.expect")
local new_stage = require("spec.support.stage")
local stc = require("stc")

describe("a check", function()
  local stage, manager, goblin, orc, fire

  local function gives(...) assert.same({ ... }, (stage:check())) end

  local function fails_once(failure)
    return function()
      local pending = failure
      failure = nil
      if pending then error(pending, 0) end
    end
  end

  -- The fire touches both enemies, which do not touch each other.
  before_each(function()
    stage = new_stage()
    manager = stage.manager
    goblin, orc, fire = stage:add("goblin", "enemy", -2), stage:add("orc", "enemy", 2), stage:add("fire", "spell", 0)
  end)

  local BREAKS = {
    ["removing and adding"] = function(body)
      manager:remove(body)
      manager:add(body)
    end,
    ["disabling and enabling"] = function(body) body:set_enabled(false):set_enabled(true) end,
    ["retyping and back"] = function(body) body:set_type("other"):set_type("spell") end,
    ["teleporting in place"] = function(body) body:teleport(body:get_position()) end,
  }

  describe("(rule 1)", function()
    it("tests only types with a callback", function()
      assert.same({ {}, 0 }, { stage:check() })
      stage:on("exit", "enemy", "spell")
      assert.same({ {}, 2 }, { stage:check() })
      assert.equal(2, manager:get_stats().touching)
      manager:on_exit("spell", "enemy", false)
      assert.same({ {}, 0 }, { stage:check() })
    end)

    it("gives each callback its bodies in the order it was registered with", function()
      orc:set_position(9, 0, 0)
      stage:on("enter", "spell", "enemy")
      stage:on("collision", "enemy", "spell")
      gives("enter fire goblin", "collision goblin fire")
      stage:on("collision", "spell", "enemy")
      gives("collision fire goblin")
    end)

    it("puts the earlier-added of one type first", function()
      stage:on("collision", "enemy", "enemy")
      orc:set_position(-3, 0, 0)
      gives("collision goblin orc")
      BREAKS["removing and adding"](goblin)
      gives("collision orc goblin")
    end)

    it("replaces a callback at once", function()
      stage:on("enter", "spell", "enemy", function() stage:on("enter", "enemy", "spell") end)
      gives("enter fire goblin", "enter orc fire")
    end)
  end)

  describe("(rule 2)", function()
    it("detects before the first callback", function()
      stage:on("collision", "spell", "enemy", function()
        orc:set_position(50, 0, 0)
        stage:add("imp", "enemy", 0)
      end)
      assert.same({ { "collision fire goblin", "collision fire orc" }, 2 }, { stage:check() })
    end)

    it("reports two bodies once, however many shapes touch", function()
      fire:add_shape(stc.aabb({ half_extents = { 2, 2, 2 } })):add_shape(stc.plane({ normal = { 0, 1, 0 } }))
      goblin:add_shape(stc.sphere({ radius = 1.5 }))
      stage:on("collision", "spell", "enemy")
      assert.same({ { "collision fire goblin", "collision fire orc" }, 2 }, { stage:check() })
    end)

    it("sees every kind of change to a body that had come to rest", function()
      local bar = stc.obb({ half_extents = { 4, 0.1, 0.1 } })
      stage:on("enter", "spell", "enemy")
      stage:on("exit", "spell", "enemy")
      manager:remove(orc)
      stage:check()
      for step, change in ipairs({
        function() fire:set_scale(0.5) end,
        function() fire:add_shape(bar) end,
        function() fire:rotate(math.pi / 2, 0, 1, 0) end,
        function() fire:set_orientation(0, 0, 0, 1) end,
        function() fire:set_shape_transform(bar, { 0, 9, 0 }) end,
        function() fire:set_shape_transform(bar) end,
        function() fire:set_ignored(goblin, true) end,
        function() goblin:set_ignored(fire, false) end,
        function() fire:remove_shape(bar) end,
        function() fire:translate(-1, 0, 0) end,
        function() fire:remove_shape(fire:get_shapes()[1]) end,
      }) do
        for _ = 1, 150 do
          assert(#stage:check() == 0)
        end
        change()
        -- A query must not hide the change from the check.
        if step % 3 == 0 then manager:query_point(0, 0, 0) end
        gives(step % 2 == 1 and "exit fire goblin" or "enter fire goblin")
      end
    end)
  end)

  describe("(rule 3)", function()
    it("delivers exits, then each pair's enter and collision", function()
      stage:watch("spell", "enemy")
      goblin:set_position(-9, 0, 0)
      gives("enter fire orc", "collision fire orc")
      goblin:set_position(0, 0, 0)
      orc:set_position(9, 0, 0)
      stage:add("imp", "enemy", 0)
      gives("exit fire orc", "enter fire goblin", "collision fire goblin", "enter fire imp", "collision fire imp")
    end)

    it("keeps for an exit the order that its pair entered with", function()
      stage:on("enter", "spell", "enemy")
      stage:on("exit", "spell", "enemy")
      stage:check()
      BREAKS["removing and adding"](goblin)
      BREAKS["teleporting in place"](orc)
      gives("exit fire goblin", "exit fire orc", "enter fire orc", "enter fire goblin")
    end)
  end)

  describe("(rule 4)", function()
    it("lets one fireball hurt one goblin", function()
      stage:watch("spell", "enemy")
      stage:on("enter", "spell", "enemy", function(spell) manager:remove(spell) end)
      assert.same({ { "enter fire goblin" }, 2 }, { stage:check() })
      gives("exit fire goblin")
      gives()
    end)

    for name, undo in pairs(BREAKS) do
      it("breaks pairs on " .. name, function()
        stage:watch("spell", "enemy")
        stage:on("enter", "spell", "enemy", undo)
        gives("enter fire goblin")
        stage:on("enter", "spell", "enemy")
        gives("exit fire goblin", "enter fire goblin", "collision fire goblin", "enter fire orc", "collision fire orc")
      end)
    end

    it("remembers a break however often it is repeated", function()
      stage:on("exit", "spell", "enemy")
      stage:check()
      for _ = 1, 65536 do
        fire:set_enabled(false):set_enabled(true)
      end
      gives("exit fire goblin", "exit fire orc")
    end)

    it("drops a meeting through move_by, however often the break is repeated", function()
      stage:on("enter", "spell", "enemy")
      manager:move_by(fire:set_position(-9, 0, 0), 9, 0, 0)
      for _ = 1, 65536 do
        fire:teleport(0, 9, 0)
      end
      gives()
    end)

    it("breaks nothing on a call that changes nothing", function()
      stage:watch("spell", "enemy")
      stage:check()
      manager:add(fire:set_type("spell"):set_enabled(true):set_name("fire"):set_data(1):set_ignored(orc, false))
      gives("collision fire goblin", "collision fire orc")
    end)

    it("shows a callback's changes to its queries at once", function()
      local seen
      stage:on("enter", "spell", "enemy", function()
        manager:remove(orc)
        goblin:set_position(9, 0, 0)
        local imp = stage:add("imp", "enemy", 0)
        seen = { imp, manager:query(fire) }
      end)
      stage:check()
      expect.list({ seen[1] }, seen[2])
    end)

    it("refuses a check of the same manager, from a coroutine too, and goes on", function()
      stage:on("enter", "spell", "enemy", function()
        expect.error(function() manager:check_collisions() end, "check_collisions", "callback")
        expect.error(coroutine.wrap(function() manager:check_collisions() end), "check_collisions", "callback")
      end)
      gives("enter fire goblin", "enter fire orc")
    end)

    it("refuses a yield", function()
      stage:on("enter", "spell", "enemy", coroutine.yield)
      expect.error(coroutine.wrap(function() stage:check() end), "yield")
      stage:on("enter", "spell", "enemy")
      gives("enter fire orc")
    end)

    it("lets a callback check another manager, whose callbacks still cannot check the first", function()
      local inner = new_stage()
      inner:add("a", 0, 0)
      inner:add("b", 0, 0)
      inner:on("collision", 0, 0, function()
        expect.error(function() manager:check_collisions() end, "callback")
      end)
      stage:on("enter", "spell", "enemy", function() assert.same({ "collision a b" }, (inner:check())) end)
      gives("enter fire goblin", "enter fire orc")
    end)
  end)

  describe("(rule 5)", function()
    it("lets a pair enter with no callback to hear it", function()
      stage:on("exit", "spell", "enemy")
      gives()
      stage:on("enter", "spell", "enemy")
      orc:set_position(9, 0, 0)
      gives("exit fire orc")
    end)

    it("exits under the types that entered", function()
      stage:watch("spell", "enemy")
      stage:watch("corpse", "spell")
      manager:remove(orc)
      stage:check()
      goblin:set_type("corpse")
      gives("exit fire goblin", "enter goblin fire", "collision goblin fire")
    end)

    it("gives the exit of a body that has since joined another manager", function()
      stage:on("exit", "spell", "enemy")
      stage:check()
      manager:remove(orc)
      stc.manager():add(orc:set_type("other"))
      gives("exit fire orc")
    end)

    it("forgets every pair on clear, even in the running check", function()
      stage:watch("spell", "enemy")
      stage:check()
      fire:set_position(0, 9, 0)
      stage:on("exit", "spell", "enemy", function()
        manager:clear()
        manager:add(fire:set_position(0, 0, 0), orc)
      end)
      gives("exit fire goblin")
      gives("enter fire orc", "collision fire orc")
    end)
  end)

  describe("(rule 6)", function()
    it("repeats no enter and loses no exit when the rules are reloaded", function()
      stage:watch("spell", "enemy")
      stage:check()
      manager:clear_callbacks()
      orc:set_position(9, 0, 0)
      manager:query(fire)
      stage:watch("enemy", "spell")
      gives("exit orc fire", "collision goblin fire")
    end)

    it("forgets silently the pairs whose types have no callback when it starts", function()
      stage:watch("spell", "enemy")
      stage:check()
      manager:off("enemy", "spell")
      manager:remove(orc)
      gives()
      stage:watch("spell", "enemy")
      gives("enter fire goblin", "collision fire goblin")
    end)
  end)

  describe("(rule 7)", function()
    it("ends at an error, which comes out unchanged", function()
      local failure = {}
      stage:watch("spell", "enemy")
      stage:on("enter", "spell", "enemy", fails_once(failure))
      assert.equal(failure, select(2, pcall(stage.check, stage)))
      assert.same({ "enter fire goblin" }, stage.events)
      gives("collision fire goblin", "enter fire orc", "collision fire orc")
    end)

    it("leaves the callback on the stack for a traceback", function()
      local function callback() error("ouch") end
      manager:on_enter("spell", "enemy", callback)
      local _, found = xpcall(function() manager:check_collisions() end, function()
        for level = 1, 6 do
          if debug.getinfo(level, "f").func == callback then return true end
        end
      end)
      assert.is_true(found)
    end)

    it("detects afresh, so an exit that never happened may no longer be due", function()
      stage:on("enter", "spell", "enemy")
      stage:on("exit", "spell", "enemy", fails_once("ouch"))
      stage:check()
      fire:set_position(0, 9, 0)
      expect.error(function() stage:check() end, "ouch")
      fire:set_position(0, 0, 0)
      gives("enter fire goblin")
    end)

    it("goes on after the error killed a coroutine, kept or collected", function()
      for _, keep in ipairs({ true, false }) do
        stage:on("collision", "spell", "enemy", fails_once("ouch"))
        local thread = coroutine.create(function() stage:check() end)
        assert.same({ false, "ouch" }, { coroutine.resume(thread) })
        thread = keep and thread
        collectgarbage()
        gives("collision fire goblin", "collision fire orc")
        assert.equal(keep, thread and coroutine.status(thread) == "dead")
      end
    end)

    it("goes on when the coroutine caught the error and is suspended", function()
      stage:on("collision", "spell", "enemy", fails_once("ouch"))
      coroutine.wrap(function() coroutine.yield(pcall(stage.check, stage)) end)()
      gives("collision fire goblin", "collision fire orc")
    end)

    it("goes on from inside another manager's callback, at the depth where it failed", function()
      local outer = new_stage()
      outer:add("a", 0, 0)
      outer:add("b", 0, 0)
      stage:on("collision", "spell", "enemy", fails_once("ouch"))
      outer:on("collision", 0, 0, function() gives("collision fire goblin", "collision fire orc") end)
      assert.is_false(pcall(stage.check, stage))
      assert(pcall(outer.check, outer))
    end)

    it("survives a callback that overflows the stack", function()
      local function deeper() return 1 + deeper() end
      stage:on("enter", "spell", "enemy", deeper)
      expect.error(function() stage:check() end, "stack overflow")
      stage:on("enter", "spell", "enemy")
      gives("enter fire orc")
    end)
  end)
end)
