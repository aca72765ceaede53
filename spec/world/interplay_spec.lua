-- Features that bear on each other. Balls have a radius of 1 unless they say otherwise.
local collect = require("spec.support.collect")
local garbage_of = require("spec.support.garbage")
local new_script_ball = require("spec.support.script_ball")
local new_stage = require("spec.support.stage")
local stc = require("stc")

local function ball(radius, name) return stc.sphere({ radius = radius, name = name }) end
local function cube(name) return stc.aabb({ half_extents = { 0.5, 0.5, 0.5 }, name = name }) end

describe("features together", function()
  local stage, manager

  before_each(function()
    stage = new_stage()
    manager = stage.manager
  end)

  it("clear ends an event that has more callbacks", function()
    local a, b = stage:add("a", "ball", 0), stage:add("b", "ball", 1)
    local clearing = manager:listen("ball", "ball", { enter = function() manager:clear():add(a, b) end })
    stage:on("enter", "ball", "ball")
    assert.same({}, (stage:check()))
    clearing:remove()
    assert.same({ "enter a b" }, (stage:check()))
  end)

  it("a family with a path can be removed after a query", function()
    local knight = stage:add("knight", "knight", 0)
    local sword = stage:add("sword", "sword", 1, { continuous = true }):attach(knight)
    manager:check_collisions()
    knight:rotate(1, 0, 1, 0)
    assert.equal(2, #manager:query(ball(9)))
    manager:remove(knight)
    assert.is_false(manager:has(sword))
  end)

  it("a child that is disabled under a disabled parent awaits placing", function()
    stage:on("enter", "shot", "rat")
    stage:add("rat", "rat", 5)
    local gun = stage:add("gun", "gun", 0, { enabled = false })
    local shot = stage:add("shot", "shot", 0, { continuous = true }):attach(gun)
    shot:set_position(10, 0, 0):set_enabled(false)
    gun:set_enabled(true)
    shot:set_enabled(true):set_position(0, 0, 0)
    assert.same({}, (stage:check()))
  end)

  it("fits goes by the one shape that a body has left", function()
    stage:add("wall", "wall", 5)
    local body = stage:add("body", "body", 0, { shapes = { ball(0.25, "small"), ball(1) } })
    assert.is_false(manager:fits(body, 3.5, 0, 0))
    body:remove_shape("small")
    assert.is_false(manager:fits(body, 3.5, 0, 0))
    assert.is_true(manager:fits(body, 3, 0, 0))
    body:set_scale(2)
    assert.is_false(manager:fits(body, 3, 0, 0))
    assert.is_true(manager:fits(body, 2, 0, 0))
  end)

  it("query_point makes no garbage for a script-defined shape that is elsewhere", function()
    local script_ball = new_script_ball(stc, "interplay_ball")
    local near = stage:add("near", "ball", 0)
    local far = stage:add("far", "ball", 50, { shapes = { script_ball({ center = { 0, 0, 0 }, radius = 1 }) } })
    assert.same({ far }, manager:query_point(50.5, 0, 0))
    assert.same({}, manager:query_point(50.9, 0.9, 0))
    local out = {}
    assert.equal(0, garbage_of(function() manager:query_point(0, 0, 0, nil, out) end))
    assert.same({ near }, out)
  end)

  it("explain names a listener that nearly matches as one rule", function()
    local a, b = stage:add("a", "torch", 0), stage:add("b", "crate", 1)
    for _ = 1, 8 do
      manager:listen("cloud", "sky", { enter = print, exit = print })
      local listener = manager:listen("torch", { tags = "dry" }, { enter = print, exit = print })
      assert.is_truthy(manager:explain(a, b):find('but there is listen("torch", { tags = "dry" }): ', 1, true))
      listener:remove()
    end
  end)

  describe("a state that is dropped", function()
    local first, watched

    -- In a function of its own, so that no stack slot keeps the body or the state.
    local function save_a_visitor(is_removed_at_once)
      watched[1] = stage:add("visitor", "ball", 9)
      manager:save_state()
      if is_removed_at_once then manager:remove(watched[1]) end
    end

    before_each(function()
      stage:add("a", "ball", 0)
      first, watched = manager:save_state(), setmetatable({}, { __mode = "v" })
    end)

    it("lets go of a body that only it held", function()
      save_a_visitor(true)
      collect()
      assert.is_nil(watched[1])
      assert.equal(1, #manager:restore_state(first))
    end)

    it("lets go of one that leaves later", function()
      save_a_visitor(false)
      collect()
      manager:remove(watched[1])
      collect()
      assert.is_nil(watched[1])
    end)

    it("leaves older and later states whole", function()
      local a = manager:get_bodies()[1]:set_position(3, 0, 0)
      save_a_visitor(false)
      collect()
      local last = manager:save_state()
      assert.same({ 1, 0 }, { #manager:restore_state(first), (a:get_position()) })
      assert.same({ 2, 3 }, { #manager:restore_state(last), (a:get_position()) })
    end)
  end)

  describe("after a restore", function()
    -- `play` returns a list. It must give the same one again, whatever `stray` has done in between.
    local function repeats(play, stray)
      local state = manager:save_state()
      local expected = play()
      if stray then stray() end
      manager:restore_state(state)
      assert.same(expected, play())
      return expected
    end

    it("a ball that has had a second shape meanwhile still has no path from spinning", function()
      local top = stage:add("top", "top", 0, { continuous = true })
      local wall = stage:add("wall", "wall", 3)
      local fraction
      manager:on_enter("top", "wall", function() fraction = top:get_impact(wall) or "none" end)
      manager:check_collisions()
      local function play()
        top:rotate(1, 0, 1, 0)
        wall:translate(-2, 0, 0)
        manager:check_collisions()
        return { fraction }
      end
      assert.same({ "none" }, repeats(play, function() top:add_shape(ball(2)) end))
    end)

    it("a walker is carried to the same bits by a continuous child", function()
      for turn = 1, 12 do
        manager:clear()
        local walker = stage:add("walker", "walker", 4.1, { shapes = { ball(0.5) } })
        local cart = stage:add("cart", "cart", 0.3, { shapes = {} }):rotate(turn / 2, 1, 2, 3)
        stage
          :add("ram", "ram", 1.7, { continuous = true, shapes = { stc.obb({ half_extents = { 1, 1, 1 } }) } })
          :attach(cart)
        local contact
        manager:on_enter("walker", "ram", function(a, b) contact = { a:get_contact(b) } end)
        manager:check_collisions()
        manager:move_by(walker, 0, 0, 0.01)
        local result = repeats(function()
          manager:query_point(0, 0, 0)
          cart:translate(5, 0, 0):rotate(0.1, 0, 1, 0)
          local x, y, z = manager:move_by(walker, 0, 0, 0.01)
          manager:check_collisions()
          return { x, y, z, contact }
        end)
        assert.is_true(result[1] > 4, "carried to the end of the ram's path")
      end
    end)

    -- Its shapes have all come from a row, in which the later lay first, to one place.
    local function add_heap(name, x)
      local heap, COUNT = stage:add(name, "heap", x, { shapes = {} }), 16
      for i = 1, COUNT do
        heap:add_shape(cube("cube " .. i)):set_shape_transform("cube " .. i, { -2 * i, 0, 0 })
      end
      manager:query_point(0, 0, 0)
      heap:set_shape_transform("cube 1"):set_shape_transform("cube 2", { 0, 0, 0.25 })
      manager:query_point(0, 0, 0)
      return heap
    end

    it("a walker stands on the same one of two equal shapes", function()
      local heap = add_heap("heap", 0)
      local walker = stage:add("walker", "walker", 0, { position = { 0, 3, 0.125 }, shapes = { cube() } })
      local function play() return { select(9, manager:move_by(walker, 0, -5, 0)):get_name() } end
      assert.same({ "cube 1" }, repeats(play, function() heap:remove_shape("cube 9") end))
    end)
  end)
end)

describe("a path", function()
  local stage, manager

  before_each(function()
    stage = new_stage()
    manager = stage.manager
  end)

  it("loses its hits to an error in the exit of its body, which has been added anew", function()
    local shot, hits = stage:add("shot", "shot", 0, { continuous = true }), 0
    stage:add("gun", "gun", 0)
    stage:add("wall", "wall", 10)
    manager
      :on_exit("shot", "gun", function() error("a slip") end)
      :on_enter("shot", "wall", function() hits = hits + 1 end)
    manager:check_collisions()
    manager:remove(shot)
    manager:add(shot):translate(20, 0, 0)
    assert.is_false((pcall(manager.check_collisions, manager)))
    manager:check_collisions()
    assert.equal(0, hits)
  end)

  it("is none for a body that is attached after its parent has moved", function()
    local cart, lamp, met = stage:add("cart", "cart", 9), stage:add("lamp", "lamp", 0, { continuous = true }), {}
    stage:add("fog", "fog", 0)
    manager:on_enter("lamp", "fog", function(a, b) met[#met + 1] = a:get_impact(b) or "at rest" end)
    lamp:attach(cart:translate(1, 2, 3))
    manager:check_collisions()
    assert.same({ "at rest" }, met)
  end)
end)
