-- save_state, restore_state, settle and shift, case by case. Balls have a radius of 1 unless they say otherwise.
local collect = require("spec.support.collect")
local expect = require("spec.support.expect")
local garbage_of = require("spec.support.garbage")
local new_stage = require("spec.support.stage")
local stc = require("stc")

local function ball(radius, name) return stc.sphere({ radius = radius, name = name }) end
local function box(x, y, z) return stc.aabb({ half_extents = { x, y, z } }) end

describe("going back in time", function()
  local stage, manager, a, b

  local function gives(...) assert.same({ ... }, (stage:check())) end

  before_each(function()
    stage = new_stage()
    manager = stage.manager
    stage:on("enter", stc.ANY, stc.ANY)
    stage:on("exit", stc.ANY, stc.ANY)
    a, b = stage:add("a", "ball", 0), stage:add("b", "ball", 1)
  end)

  describe("restore_state", function()
    it("brings back pairs, and the exits that are due", function()
      local before = manager:save_state()
      gives("enter a b")
      local touching = manager:save_state()
      manager:remove(b)
      local owing = manager:save_state()
      gives("exit a b")
      for _ = 1, 2 do
        assert.equal(manager, manager:restore_state(touching))
        assert.is_true(manager:is_touching(a, b))
        gives()
        manager:restore_state(owing)
        gives("exit a b")
        manager:restore_state(before)
        gives("enter a b")
      end
    end)

    it("takes out bodies that came since, without exits, and puts back those that left, at their ages", function()
      local state = manager:save_state()
      manager:remove(a)
      local c = stage:add("c", "ball", 1)
      manager:add(a)
      gives("enter b c", "enter b a", "enter c a")
      manager:restore_state(state)
      expect.list({ a, b }, manager:get_bodies())
      assert.is_nil(c:get_manager())
      gives("enter a b")
    end)

    it("undoes clear", function()
      gives("enter a b")
      local state = manager:save_state()
      manager:clear()
      local empty = manager:save_state()
      manager:restore_state(state)
      assert.equal(manager, b:get_manager())
      b:translate(9, 0, 0)
      gives("exit a b")
      assert.equal(0, #manager:restore_state(empty))
    end)

    it("brings back all of a body but its data and its name", function()
      local head, tail, outsider = ball(1, "head"), ball(2, "tail"), stc.body({})
      a:add_shape(head):set_shape_transform("head", { 1, 2, 3 }):set_tag("old", true):set_velocity(1, 2, 3)
      a:set_ignored(outsider, true):set_angle_axis(1, 0, 1, 0)
      local shapes, state = a:get_shapes(), manager:save_state()
      manager:remove(a)
      a:remove_shape("head")
      a:add_shape(tail):set_tag("old", false):set_tag("new", true):set_type(7):set_velocity(0, 0, 0):set_scale(3)
      a:set_ignored(outsider, false):set_ignored(b, true):set_enabled(false):set_continuous(true):rotate(1, 1, 0, 0)
      a:set_data(5):set_name("z")
      manager:restore_state(state)
      expect.list(shapes, a:get_shapes())
      expect.numbers({ 1, 2, 3, 1, 1, 1, 0, 0, 0, 1 }, a:get_shape_transform("head"))
      expect.error(function() a:get_shape_transform("tail") end, "get_shape_transform", "'tail'")
      expect.numbers({ 0, 0, 0, 1, 1, 1, 0, math.sin(0.5), 0, math.cos(0.5) }, a:get_local_transform())
      expect.numbers({ 1, 2, 3 }, a:get_velocity())
      assert.same({ "ball", { "old" }, true, false }, { a:get_type(), a:get_tags(), a:is_enabled(), a:is_continuous() })
      assert.same({ true, false, 5, "z" }, { outsider:is_ignored(a), b:is_ignored(a), a:get_data(), a:get_name() })
      expect.list({ a }, manager:get_bodies({ tags = "old" }))
    end)

    it("notices the turn of a ball, which changes no bounds", function()
      stage:check()
      local state = manager:save_state()
      a:rotate(1, 0, 1, 0)
      manager:restore_state(state)
      assert.same({ 0, 0, 0, 1 }, { a:get_orientation() })
    end)

    it("brings back families, with the children in their order", function()
      local first, second = stc.body({}):attach(a), stc.body({}):attach(a):set_local_transform({ 0, 2, 0 })
      local state = manager:save_state()
      first:detach():attach(a)
      a:attach(second:detach())
      local stranger = stc.body({}):attach(first)
      manager:restore_state(state)
      expect.list({ first, second }, a:get_children())
      assert.same({}, { a:get_parent(), stranger:get_parent(), stranger:get_manager() })
      a:translate(5, 0, 0)
      expect.numbers({ 5, 2, 0 }, second:get_position())
    end)

    it("brings back a path, and a shape that a meeting names", function()
      local shot = stage:add("shot", "shot", -50, { continuous = true }):translate(100, 0, 0)
      local wall = stage:add("wall", "wall", 0, { position = { 0, 20, 0 }, shapes = { ball(1, "brick") } })
      manager:move_by(b:teleport(0, 10, 0), 0, 20, 0)
      wall:remove_shape("brick")
      local state, struck = manager:save_state(), nil
      manager:listen("ball", "wall", { enter = function(p, q) struck = select(9, p:get_contact(q)):get_name() end })
      for _ = 1, 2 do
        gives("enter a shot", "enter b wall")
        assert.equal("brick", struck)
        shot:translate(0, 9, 0)
        stage:check()
        collect()
        manager:restore_state(state)
      end
    end)

    it("goes by the rules as they are now", function()
      manager:clear_callbacks():check_collisions()
      local state = manager:save_state()
      stage:on("enter", "ball", "ball")
      gives("enter a b")
      local touching = manager:save_state()
      manager:restore_state(state)
      gives("enter a b")
      manager:clear_callbacks():check_collisions()
      assert.equal(0, manager:restore_state(touching):check_collisions())
    end)

    it("keeps the types and tags that only a state still has", function()
      a:set_tag("first", true)
      gives("enter a b")
      local state = manager:save_state()
      a:set_tag("first", false)
      for i = 1, 1000 do
        a:set_type("type " .. i):set_tag("tag " .. i, true):set_tag("tag " .. i, false)
        manager:check_collisions()
      end
      manager:restore_state(state)
      assert.same({ "ball", { "first" } }, { a:get_type(), a:get_tags() })
      gives()
    end)

    it("gives a turned box the same bounds after its body has had a second shape", function()
      local crate = stage:add("crate", "crate", 0, { shapes = { box(0.3, 0.7, 1.1) }, position = { 17.1, 3.3, -9.7 } })
      for i = 1, 20 do
        local bounds, state = { crate:rotate(i, 1, 2, 3):get_bounds() }, manager:save_state()
        crate:add_shape(ball(1))
        manager:restore_state(state)
        assert.same(bounds, { crate:get_bounds() })
      end
    end)

    it("refuses, and changes nothing, if a body is now in another manager", function()
      gives("enter a b")
      local state, other = manager:save_state(), stc.manager()
      manager:remove(b)
      local owing = manager:save_state()
      other:add(b)
      a:translate(9, 0, 0)
      expect.error(function() manager:restore_state(state) end, "restore_state", "another manager")
      expect.numbers({ 9 }, a:get_position())
      manager:restore_state(owing)
      gives("exit a b")
      assert.equal(other, b:get_manager())
    end)
  end)

  describe("a state", function()
    it("is refused by another manager, and other values by any", function()
      local state = stc.manager():save_state()
      for _, name in ipairs({ "save_state", "restore_state" }) do
        expect.error(function() manager[name](manager, state) end, name, "another manager's")
        expect.error(function() manager[name](manager, {}) end, name, "'state'")
      end
    end)

    it("keeps its bodies alive, and lets go of them when it is dropped or saved into", function()
      local alive = setmetatable({}, { __mode = "v" })
      local function save_a_body(state)
        alive[1] = stage:add("c", "ball", 50)
        state = manager:save_state(state)
        manager:remove(alive[1])
        collect()
        assert.is_not_nil(alive[1])
        return state
      end
      local states = { save_a_body() }
      assert.equal(states[1], manager:save_state(states[1]))
      collect()
      assert.is_nil(alive[1])
      save_a_body(states[1])
      states[1] = nil
      collect()
      assert.is_nil(alive[1])
    end)

    it("costs what has changed, and nothing once all are dropped", function()
      for i = 1, 2000 do
        stage:add("wall", "wall", 10 * i)
      end
      stage:check()
      local bare, states = manager:get_stats().bytes, { manager:save_state() }
      local with_one = manager:get_stats().bytes
      for i = 2, 11 do
        a:translate(0, 0.01, 0)
        states[i] = manager:save_state()
      end
      assert.is_true(manager:get_stats().bytes - with_one < 10 * 4000)
      for i = 1, #states do
        states[i] = nil
      end
      collect()
      assert.is_true(manager:get_stats().bytes <= bare + 4000)
    end)

    it("is saved into and restored without garbage", function()
      local pooled, states = stc.body({ shapes = { ball(1) } }), { manager:save_state(), manager:save_state() }
      manager:clear_callbacks():listen("ball", stc.ANY)
      local function play()
        for frame = 1, 300 do
          manager:save_state(states[1])
          manager:add(pooled):set_position(frame % 3, 0, 0)
          a:set_tag("hot", frame % 2 == 0):translate(0.01, 0, 0)
          manager:check_collisions()
          manager:save_state(states[2])
          manager:restore_state(states[1])
        end
      end
      assert.equal(0, garbage_of(play))
    end)
  end)

  it("is refused in a callback", function()
    local state = manager:save_state()
    stage:on("enter", "ball", "ball", function()
      expect.error(function() manager:save_state() end, "save_state", "callback")
      expect.error(function() manager:restore_state(state) end, "restore_state", "callback")
      expect.error(function() manager:settle() end, "settle", "callback")
      expect.error(function() manager:shift(1, 0, 0) end, "shift", "callback")
    end)
    gives("enter a b", "enter a b")
  end)

  describe("settle", function()
    it("enters what touches and owes nothing, in silence", function()
      local c = stage:add("c", "ball", -1.5)
      gives("enter a b", "enter a c")
      manager:remove(c)
      stage:add("d", "ball", 2.5)
      stage:add("shot", "shot", -50, { continuous = true }):translate(100, 0, 0)
      assert.equal(2, manager:settle())
      gives()
      b:translate(0, 9, 0)
      gives("exit a b", "exit b d")
    end)

    it("takes changed tags as they are", function()
      stage:on("enter", { tags = "hot" }, "ball")
      stage:on("exit", { tags = "hot" }, "ball")
      stage:check()
      b:set_tag("hot", true)
      manager:settle()
      gives()
      b:set_tag("hot", false)
      gives("exit b a")
    end)
  end)

  describe("shift", function()
    it("moves all, with paths and meetings, and causes no event", function()
      gives("enter a b")
      stage:add("shot", "shot", -50, { continuous = true }):translate(10, 0, 0)
      local child = stc.body({}):attach(b):set_local_transform({ 0, 2, 0 })
      assert.equal(manager, manager:shift(100, 0, 0))
      gives()
      expect.numbers({ 101, 2, 0 }, child:get_position())

      local impact
      manager:listen("shot", "ball", { enter = function(p, q) impact = impact or { p:get_contact(q) } end })
      manager:get_bodies("shot")[1]:translate(80, 0, 0)
      manager:shift(0, 0, -30)
      gives("enter a shot", "enter b shot")
      expect.numbers({ 0, 99, 0, -30 }, impact[1], impact[2], impact[3], impact[4])
    end)

    it("leaves a walker on its ground", function()
      stage:add("floor", "floor", 0, { position = { 0, 20, 0 }, shapes = { box(5, 1, 5) } })
      manager:move_by(a:teleport(0, 23, 0), 0, -2, 0)
      gives("enter a floor")
      manager:shift(64, 0, 0)
      gives()
    end)

    it("moves nothing if a body would pass the limit", function()
      b:set_position(9e5, 0, 0)
      expect.error(function() manager:shift(2e5, 0, 0) end, "shift", "1e6")
      expect.numbers({ 0 }, a:get_position())
    end)
  end)
end)
