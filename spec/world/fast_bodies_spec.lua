local expect = require("spec.support.expect")
local new_random = require("spec.support.random")
local new_stage = require("spec.support.stage")
local shape_model = require("spec.support.shape_model")
local stc = require("stc")

describe("a continuous body", function()
  local stage, manager, shot

  local function gives(...) assert.same({ ... }, (stage:check())) end

  local function wall(name, x)
    return stage:add(name, "thing", x, { shapes = { stc.aabb({ name = "slab", half_extents = { 0, 5, 5 } }) } })
  end

  local function contact_in(kind, type_a, type_b, action)
    local contact = {}
    stage:on(kind, type_a, type_b, function(a, b)
      if action then action(a, b) end
      contact.forward, contact.backward = { a:get_contact(b) }, { b:get_contact(a) }
    end)
    return contact
  end

  local function expect_contact(expected, contact) expect.numbers(expected, (table.unpack or unpack)(contact)) end

  before_each(function()
    stage = new_stage()
    manager = stage.manager
    shot = stage:add("shot", "shot", 0, { continuous = true })
    stage:on("enter", "shot", "thing")
    stage:on("exit", "shot", "thing")
  end)

  it("meets a thin wall that an ordinary body jumps, for one check", function()
    wall("wall", 50)
    stage:add("slow", "shot", 0):set_position(100, 0, 0)
    shot:set_position(100, 0, 0)
    assert.same({ { "enter shot wall" }, 1 }, { stage:check() })
    assert.same({ { "exit shot wall" }, 0 }, { stage:check() })
  end)

  it("stays entered if it ends on what it hit", function()
    wall("wall", 50)
    shot:set_position(50, 0, 0)
    gives("enter shot wall")
    gives()
    shot:set_position(100, 0, 0)
    gives("exit shot wall")
  end)

  it("travels straight, whatever moves and queries it made on the way", function()
    stage:add("aside", "thing", 0, { position = { 10, 10, 0 } })
    stage:add("ahead", "thing", 10)
    manager:query(shot:set_position(10, 10, 0))
    shot:set_position(20, 0, 0)
    gives("enter shot ahead")
  end)

  it("hits what it starts on only by going deeper", function()
    stage:add("muzzle", "thing", -1)
    shot:set_position(30, 0, 0)
    gives()
    shot:teleport(0, 0, 0):set_position(-30, 0, 0)
    gives("enter shot muzzle")
  end)

  it("passes what it ignores, what is disabled and what has no rule", function()
    shot:set_ignored(wall("shooter", 5), true)
    wall("off", 10):set_enabled(false)
    wall("decor", 15):set_type("decor")
    shot:set_position(30, 0, 0)
    gives()
  end)

  it("is seen by queries only where it is", function()
    shot:set_position(30, 0, 0)
    for _ = 1, 2 do
      assert.same({}, manager:query_point(15, 0, 0))
      expect.list({ shot }, manager:query_point(30, 0, 0))
      stage:check()
    end
  end)

  describe("starts its path anew", function()
    for name, restart in pairs({
      ["at a check"] = function() stage:check() end,
      ["when added"] = function() return manager:remove(shot) and manager:add(shot) end,
      ["when enabled"] = function() shot:set_enabled(false):set_enabled(true) end,
      ["when made continuous"] = function() shot:set_continuous(false):set_continuous(true) end,
      ["at a teleport"] = function() shot:teleport(20, 0, 0) end,
      ["at a check in which it had no rule"] = function()
        manager:clear_callbacks()
        stage:check()
        stage:on("enter", "shot", "thing")
      end,
    }) do
      it(name, function()
        restart(shot:set_position(20, 0, 0))
        wall("behind", 10)
        wall("ahead", 30)
        shot:translate(20, 0, 0)
        gives("enter shot ahead")
      end)
    end

    it("but not on other calls", function()
      wall("behind", 10)
      manager:add(shot:set_position(20, 0, 0):set_enabled(true):set_continuous(true):set_type(1):set_type("shot"))
      gives("enter shot behind")
    end)

    it("at the detection, so that a move in a callback is travelled", function()
      wall("first", 10)
      wall("second", 30)
      stage:on("enter", "shot", "thing", function() shot:set_position(40, 0, 0) end)
      shot:set_position(20, 0, 0)
      gives("enter shot first")
      gives("exit shot first", "enter shot second")
    end)

    it("even if the check ended in an error", function()
      wall("first", 10)
      wall("second", 20)
      stage:on("enter", "shot", "thing", error)
      shot:set_position(30, 0, 0)
      assert.is_false(pcall(stage.check, stage))
      gives("exit shot first")
    end)
  end)

  describe("is reported", function()
    it("in the order of impact, before the pairs that only touch", function()
      stage:add("idle", "shot", -50)
      stage:add("rug", "thing", -50)
      wall("far", 30)
      wall("near", 10)
      wall("tied", 10)
      stage:add("other", "shot", 40, { continuous = true }):set_position(25, 0, 0)
      shot:set_position(40, 0, 0)
      gives("enter shot near", "enter shot tied", "enter other far", "enter shot far", "enter idle rug")
    end)

    it("to the wall that stops it, and not to the goblin behind", function()
      stage:add("goblin", "thing", 20)
      wall("wall", 10)
      stage:on("enter", "shot", "thing", function() manager:remove(shot) end)
      shot:set_position(20, 0, 0)
      assert.same({ { "enter shot wall" }, 2 }, { stage:check() })
    end)

    it("again at each ricochet", function()
      wall("wall", 10)
      stage:on("enter", "shot", "thing", function() shot:teleport(8, 0, 0) end)
      shot:set_position(20, 0, 0)
      gives("enter shot wall")
      shot:set_position(20, 0, 0)
      gives("exit shot wall", "enter shot wall")
      gives("exit shot wall")
    end)
  end)

  describe("and another", function()
    local function fly(from, to)
      return stage:add("other", "thing", 0, { position = from, continuous = true }):set_position(to)
    end

    it("meet where their paths cross at the same time", function()
      local contact = contact_in("enter", "shot", "thing")
      fly({ 50, -50, 0 }, { 50, 50, 0 })
      shot:set_position(100, 0, 0)
      gives("enter shot other")
      local half = math.sqrt(0.5)
      expect_contact({ 0, 50 - half, -half, 0, -half, half, 0 }, contact.forward)
    end)

    it("miss where their paths cross at different times", function()
      fly({ 50, -10, 0 }, { 50, 90, 0 })
      shot:set_position(100, 0, 0)
      gives()
    end)

    it("meet head on, though they swap places", function()
      local contact = contact_in("enter", "shot", "thing")
      fly({ 100, 0, 0 }, { 0, 0, 0 })
      shot:set_position(100, 0, 0)
      gives("enter shot other")
      expect_contact({ 0, 50, 0, 0, -1, 0, 0 }, contact.forward)
    end)

    it("never meet in convoy", function()
      fly({ 3, 0, 0 }, { 103, 0, 0 })
      shot:set_position(100, 0, 0)
      gives()
    end)
  end)

  describe("tells of its impact", function()
    it("in enter and collision, from both sides, and of the present elsewhere", function()
      local target = wall("wall", 10)
      local contacts = { contact_in("enter", "shot", "thing"), contact_in("collision", "shot", "thing") }
      local at_exit = contact_in("exit", "shot", "thing")
      shot:set_position(20, 2, 0)
      stage:check()
      for _, contact in ipairs(contacts) do
        expect_contact({ 0, 10, 0.9, 0, -1, 0, 0 }, contact.forward)
        expect_contact({ 0, 10, 0.9, 0, 1, 0, 0 }, contact.backward)
        expect.list({ shot:get_shapes()[1], target:get_shapes()[1] }, { contact.forward[8], contact.forward[9] })
        assert.equal(contact.forward[8], contact.backward[9])
      end
      assert.is_nil(shot:get_contact(target))
      gives("exit shot wall")
      assert.same({}, at_exit.forward)
    end)

    it("only for that pair, and only through get_contact", function()
      local near, far = wall("near", 10), wall("far", 19.5)
      stage:on("enter", "shot", "thing", function(_, thing)
        if thing == near then
          expect.numbers({ 0.5 }, shot:get_contact(far))
          expect.numbers({ 0, 0, 0 }, shot:get_separation(near))
        else
          expect.numbers({ 0, 19.5 }, shot:get_contact(far))
          assert.is_nil(shot:get_contact(near))
        end
      end)
      shot:set_position(20, 0, 0)
      gives("enter shot near", "enter shot far")
    end)

    it("on the first shapes struck", function()
      local shield = stc.aabb({ name = "shield", center = { -3, 0, 0 }, half_extents = { 0.5, 1, 1 } })
      stage:add("knight", "thing", 20):add_shape(shield)
      shot:add_shape(stc.sphere({ name = "tip", center = { 2, 0, 0 }, radius = 0.5 }))
      local contact = contact_in("enter", "shot", "thing")
      shot:set_position(20, 0, 0)
      stage:check()
      expect_contact({ 0, 16.5, 0, 0 }, contact.forward)
      assert.same({ "tip", "shield" }, { contact.forward[8]:get_name(), contact.forward[9]:get_name() })
    end)

    for name, change in pairs({
      ["it was removed"] = function(a) manager:remove(a) end,
      ["both were removed"] = function(a, b) return manager:remove(a), manager:remove(b) end,
      ["the manager was cleared"] = function() manager:clear() end,
      ["it joined another manager"] = function(a) return manager:remove(a), stc.manager():add(a) end,
      ["it was teleported"] = function(a) a:teleport(0, 0, 0) end,
      ["the shape it struck was removed"] = function(_, b) return b:remove_shape("slab"), collectgarbage() end,
    }) do
      it("after " .. name, function()
        wall("wall", 10)
        local contact = contact_in("enter", "shot", "thing", change)
        shot:set_position(20, 0, 0)
        stage:check()
        expect_contact({ 0, 10, 0, 0, -1, 0, 0 }, contact.forward)
        assert.equal("slab", contact.forward[9]:get_name())
      end)
    end

    it("after an earlier callback removed the shape it struck", function()
      wall("near", 10)
      local far = wall("far", 15)
      local contact = contact_in(
        "enter",
        "shot",
        "thing",
        function() return far:remove_shape("slab"), collectgarbage() end
      )
      shot:set_position(20, 0, 0)
      gives("enter shot near", "enter shot far")
      expect_contact({ 0, 15, 0, 0 }, contact.forward)
      assert.equal("slab", contact.forward[9]:get_name())
    end)

    it("no longer once its callback has failed", function()
      local target = wall("wall", 10)
      stage:on("enter", "shot", "thing", error)
      for _, run in ipairs({ pcall, function(f) return coroutine.resume(coroutine.create(f)) end }) do
        shot:teleport(0, 0, 0):set_position(20, 0, 0)
        assert.is_false((run(function() stage:check() end)))
        assert.is_nil(shot:get_contact(target))
      end
    end)
  end)

  it("meets just what a sweep from its start hits, in the same order, among shapes of every kind", function()
    local random, kinds, total = new_random(4), { "sphere", "aabb", "obb", "capsule", "cylinder", "hull" }, 0
    local function random_shape()
      local kind = random:pick(kinds)
      return stc[kind](shape_model.random_fields(random, kind))
    end
    for i = 1, 60 do
      local shapes = { random_shape(), i % 3 == 0 and random_shape() or nil }
      stage:add(
        tostring(i),
        "thing",
        0,
        { position = random:vec(-8, 8), orientation = random:orientation(), shapes = shapes }
      )
    end
    stage:add("plane", "thing", 9, { shapes = { stc.plane({ normal = { 1, 0, 0 } }) } })
    stage:add("mesh", "thing", -3, { shapes = { stc.mesh({ vertices = { 0, -9, -9, 0, 9, -9, 1, 0, 9 } }) } })
    stage:add("land", "thing", 0, { scale = 6, shapes = { stc.heightfield({ heights = { { 0, 1 }, { -1, 0.5 } } }) } })
    manager:on_exit("shot", "thing", false)
    for trial = 1, 600 do
      if trial > 60 and total > 100 then break end
      local y, z, dy, dz = random:integer(-8, 8), random:integer(-8, 8), random:integer(-9, 9), random:integer(-9, 9)
      shot:remove_shape(shot:get_shapes()[1])
      shot:add_shape(random_shape()):teleport(-20, y, z)
      local expected, hit = {}, {}
      while true do
        local body = manager:sweep(shot, 40, dy, dz, { ignore = hit })
        if not body then break end
        hit[#hit + 1], expected[#hit + 1] = body, "enter shot " .. body:get_name()
      end
      shot:translate(40, dy, dz)
      assert.same(expected, (stage:check()))
      total = total + #hit
    end
    assert.is_true(total > 100)
  end)
end)
