local assert_refused = require("spec.support.script").assert_refused
local garbage_of = require("spec.support.garbage")
local stc = require("stc")

local GameObject = stc.GameObject

local function ball(fields)
  fields.shapes = { stc.sphere { radius = 1 } }
  return stc.body(fields)
end

local function pose_of(thing)
  return {
    position = { thing:get_position() },
    scale = { thing:get_scale() },
    orientation = { thing:get_orientation() },
  }
end

local function some_pose() return { position = { 1, 2, 3 }, scale = { 4, 5, 6 }, orientation = { 0, 1, 0, 0 } } end

describe("a game object", function()
  local manager

  before_each(function() manager = stc.manager() end)

  it("joins the manager, takes the body's data, and runs init last", function()
    local Goblin = GameObject:extend()
    function Goblin:init(fields) self.seen = { self.hp, fields.mood, #manager, self:get_entity() } end
    local body = ball { data = { hp = 10 } }
    local goblin = Goblin:new { body = body, manager = manager, entity = "model", mood = "sour" }
    assert.same({ 10, "sour", 1, "model" }, goblin.seen)
    assert.equal(goblin, body:get_data())
    assert.is_nil(goblin.mood)
    assert.is_nil(goblin:update(1))
    assert.equal("other", goblin:set_entity("other"):get_entity())
    assert.is_false(manager:has(goblin:destroy():destroy():get_body()))
  end)

  it("inherits methods and metamethods through several classes", function()
    local Enemy = GameObject:extend("Enemy")
    function Enemy:update(dt) self:translate(dt, 0, 0) end
    local Ogre = Enemy:extend()
    local ogre = Ogre:new()
    ogre:update(2)
    assert.same({ 2, 0, 0 }, { ogre:get_position() })
    assert.equal(Enemy, Ogre.super)
    assert.equal("Enemy (no body)", tostring(ogre))
  end)

  it("starts a new node at the body's pose, and poses the body by a given node", function()
    assert.same(some_pose(), GameObject:new { body = stc.body(some_pose()) }:get_node())
    local node = some_pose()
    local object = GameObject:new { body = ball {}, node = node }
    assert.equal(node, object:get_node())
    assert.same(some_pose(), pose_of(object:get_body()))
  end)

  it("moves a node whose vectors refuse keys that they lack", function()
    local strict = { __index = function(_, key) error("no field " .. key) end }
    local named, listed = setmetatable({ x = 1, y = 2, z = 3 }, strict), setmetatable({ 2, 2, 2 }, strict)
    local object = stc.GameObject:new { node = { position = named, scale = listed, orientation = { 0, 0, 0, 1 } } }
    object:translate(1, 0, 0):set_scale(3)
    assert.same({ 2, 2, 3 }, { object:get_position() })
    assert.same({ 3, 3, 3 }, { object:get_scale() })
    assert.same({ 2, 3 }, { named.x, listed[1] })
  end)

  it("completes a partial node, and keeps the form of its vectors", function()
    local node = { position = { x = 1, y = 2, z = 3 } }
    GameObject:new { body = ball { scale = 2 }, node = node }:translate(1, 0, 0)
    assert.same({ position = { x = 2, y = 2, z = 3 }, scale = { 2, 2, 2 }, orientation = { 0, 0, 0, 1 } }, node)
  end)

  for _, has_body in ipairs { true, false } do
    it("moves " .. (has_body and "its body and its node" or "its node, without a body"), function()
      local object = GameObject:new { body = has_body and ball {} or nil }
      local position = object:get_node().position
      object:teleport(9, 9, 9):set_position { x = 1, y = 0, z = 3 }:translate(0, 2, 0):set_scale(2):set_scale(4, 5, 6)
      object:set_orientation(0, 7, 0, 0)
      assert.same(some_pose(), pose_of(object))
      assert.same(some_pose(), object:get_node())
      assert.same(some_pose(), pose_of(object:get_body() or object))
      assert.equal(position, object:get_node().position)
      object:set_angle_axis(0.25, 0, 0, 1):rotate(0.75, { 0, 0, 2 })
      assert.near(math.sin(0.5), object:get_node().orientation[3], 1e-6)
    end)
  end

  it("synchronizes either way, and a setter leaves the node's other parts waiting", function()
    local object = GameObject:new { body = ball {} }
    object:get_node().scale, object:get_node().orientation = { 4, 5, 6 }, { 0, 1, 0, 0 }
    assert.same(some_pose(), pose_of(object:set_position(1, 2, 3):synchronize_body():get_body()))
    object:get_body():set_position(7, 8, 9)
    assert.same({ 7, 8, 9 }, object:synchronize_node():get_node().position)
  end)

  it("reaches an engine's node through read_node and write_node alone", function()
    local engine = { hero = { 5, 2 } }
    local Sprite = GameObject:extend()
    function Sprite:read_node()
      local sprite = engine[self:get_node()]
      return { sprite[1], 0, 0 }, { sprite[2], sprite[2], sprite[2] }, { 0, 0, 0, 1 }
    end
    function Sprite:write_node(position, scale) engine[self:get_node()] = { position[1], scale[1] } end
    local sprite = Sprite:new { body = ball {}, node = "hero" }:translate(1, 0, 0)
    assert.same({ 6, 2 }, engine.hero)
    assert.same({ 4, -2, -2, 8, 2, 2 }, { sprite:get_body():get_bounds() })
  end)

  it("swaps its body, which takes the pose and the place of the old one", function()
    local old, new = stc.body(some_pose()), ball { data = { armor = 3 } }
    local object = GameObject:new { body = old, manager = manager }:set_body(new):set_body(new)
    assert.same(some_pose(), pose_of(new))
    assert.same({ new }, manager:get_bodies())
    assert.equal(3, object.armor)
    assert.equal(object, new:get_data())
    assert.equal(object, old:get_data())
    assert.is_nil(object:set_body(false):translate(1, 0, 0):get_body())
    assert.equal(0, #manager)
    assert.same({ 2, 2, 3 }, { object:set_body(old):get_body():get_position() })
    assert.same({ old }, manager:get_bodies())
  end)

  it("hands what its body ignored to the next, also after a time without one", function()
    local object, arrow = GameObject:new { body = ball {}, manager = manager }, manager:add(ball {})
    arrow:set_ignored(object:get_body(), true)
    assert.is_true(arrow:is_ignored(object:set_body(ball {}):get_body()))
    assert.is_true(arrow:is_ignored(object:set_body(false):set_body(ball {}):get_body()))
  end)

  it("hands its body's parent and children to the next", function()
    local horse, object = manager:add(ball {}), GameObject:new { body = ball { position = { 0, 2, 0 } } }
    local old, lance, new = object:get_body(), ball { position = { 3, 2, 0 } }, ball {}
    lance:attach(old:attach(horse))
    object:set_body(new)
    assert.same({ horse, lance, new }, manager:get_bodies())
    horse:translate(10, 0, 0)
    assert.same({ 13, 2, 0 }, { lance:get_position() })
    assert.is_true(lance:get_parent() == new and new:get_parent() == horse and old:get_parent() == nil)
    object:set_body(false):translate(0, 5, 0):set_body(old)
    assert.is_true(lance:get_parent() == old and manager:has(lance))
    assert.same({ 3, 0, 0 }, { old:to_local(lance:get_position()) })
  end)

  it("gives its tags to each body that it has", function()
    local object = GameObject:new { body = ball { tags = { "wooden" } }, tags = { "red" }, manager = manager }
    assert.same({ "hot", "red", "wooden" }, object:set_tag("hot", true):get_body():get_tags())
    object:set_body(false):set_tag("red", false)
    assert.same({ { "hot" }, true, false }, { object:get_tags(), object:has_tag("hot"), object:has_tag("red") })
    object:set_body(ball { tags = { "iron", "red" } })
    assert.same({ "hot", "iron" }, object:get_tags())
    assert.same({}, GameObject:new():set_tag("wet", false):get_tags())
  end)

  it("is refused a tag that its manager does not know, and changes nothing", function()
    local names = { G = GameObject, m = stc.manager { tags = { "red" } }, b = ball {} }
    names.o = GameObject:new { manager = names.m, tags = { "rde" } }
    assert_refused(names, "G:new{ body = b, manager = m, tags = { 'rde' } }", "did you mean 'red'?")
    assert_refused(names, "o:set_body(b)", "did you mean 'red'?")
    assert_refused(names, "G:new{ tags = { 1 } }", "new: ")
    assert.same({ 0, {} }, { #names.m, names.b:get_tags(), names.b:get_data() })
  end)

  it("looks at a point from where it is, with a body or without", function()
    for _, object in ipairs { GameObject:new { body = ball {} }, GameObject:new() } do
      object:set_position(5, 0, 0):look_at(9, 0, 0)
      local x, y, z = stc.body({ orientation = object:get_node().orientation }):to_world(0, 0, -1)
      assert.near(0, math.abs(x - 1) + math.abs(y) + math.abs(z), 1e-6)
    end
  end)

  it("leaves a fast body for init to place, if its node has no position", function()
    manager:add(ball { type = "wall", position = { 10, 0, 0 } })
    manager:on_enter("shot", "wall", error)
    local object = GameObject:new { body = ball { type = "shot", continuous = true }, node = {}, manager = manager }
    object:set_position(20, 0, 0)
    assert.equal(0, manager:check_collisions())
  end)

  it("sweeps a fast body when it moves, but not when it is placed or teleports", function()
    local hits = 0
    manager:add(ball { type = "wall", position = { 10, 0, 0 } })
    manager:on_enter("shot", "wall", function() hits = hits + 1 end)
    local function hits_after()
      manager:check_collisions()
      return hits
    end
    local function shot() return ball { type = "shot", continuous = true } end
    local object = GameObject:new { body = shot(), node = { position = { 20, 0, 0 } }, manager = manager }
    assert.equal(0, hits_after())
    assert.equal(0, hits_after(object:set_body(shot())))
    assert.equal(0, hits_after(object:teleport(0, 0, 0)))
    assert.equal(1, hits_after(object:translate(20, 0, 0)))
  end)

  it("makes no garbage in a frame", function()
    local objects = { GameObject:new { body = ball {}, manager = manager }, GameObject:new() }
    local function play()
      for i = 1, 2000 do
        local object = objects[i % 2 + 1]
        object:set_position(object:get_position()):translate(1, 0, 0):rotate(1, 0, 1, 0):set_scale(object:get_scale())
        object:teleport(0, 0, 0):set_orientation(object:get_orientation()):synchronize_body():synchronize_node()
      end
    end
    assert.equal(0, garbage_of(play))
  end)

  it("refuses bad input at the caller's line, and changes nothing", function()
    manager = stc.manager { types = { 0 } }
    local object = GameObject:new { body = stc.body(some_pose()), manager = manager }
    local names = { stc = stc, G = GameObject, m = manager, o = object, b = ball { type = "odd", data = { hp = 1 } } }
    names.foreign, names.broken = stc.manager():add(ball {}), GameObject:new { body = ball {} }
    names.broken:get_node().position, names.broken:get_node().scale = { 5, 5, 5 }, { 0, 0, 1e7 }
    for statement, text in pairs {
      ["G.new{}"] = "new: must be called on a class, got a table (did you write '.new' for ':new'?)",
      ["G:new(1)"] = "new: argument 'fields' must be a table, got 1",
      ["G:new{ body = m }"] = "new: field 'body' must be a body, got a manager",
      ["G:new{ manager = {} }"] = "new: field 'manager' must be a manager, got a table",
      ["G:new{ node = 1 }"] = "new: field 'node' must be a table",
      ["G:new{ body = b, node = { position = { 1, 1, 1 }, scale = 1e7 } }"] = "new: cannot use the node's scale",
      ["G:new{ body = b, manager = m, node = { position = { 1, 1, 1 } } }"] = "odd",
      ["G:new{ body = foreign, manager = m }"] = "new: field 'body' belongs to another manager",
      ["G:new{ body = o:get_body() }"] = "new: field 'body' already belongs to another game object",
      ["G:new{ body = stc.body{ data = 5 }, manager = m }"] = "no metatable as its data, got 5",
      ["G:translate(1, 2, 3)"] = "translate: must be called on a game object",
      ["o.translate(1, 2, 3)"] = "did you write '.translate' for ':translate'?",
      ["o:set_position(1, 0 / 0, 3)"] = "set_position: argument 'y'",
      ["o:translate(1e6, 0, 0)"] = "translate: ",
      ["G:new():rotate(1, 0, 0, 0)"] = "rotate: ",
      ["o:write_node({ 5, 5, 5 }, true, { 0, 0, 0, 1 })"] = "write_node: argument 'scale' must be one or three",
      ["local g = G:new() g:get_node().position = 1 g:get_position()"] = "get_position: the node's position must be",
      ["o:set_body()"] = "set_body: argument 'body' must be a body or false, got nil",
      ["o:set_body(b)"] = "odd",
      ["o:set_body(stc.body{ data = false })"] = "no metatable as its data, got false",
      ["broken:synchronize_body()"] = "synchronize_body: cannot use the node's scale",
    } do
      assert_refused(names, statement, text)
    end
    assert.same(some_pose(), pose_of(object))
    assert.same(some_pose(), object:get_node())
    assert.same({ object:get_body() }, manager:get_bodies())
    assert.same({ { hp = 1 }, 0, 0, 0 }, { names.b:get_data(), names.b:get_position() })
    assert.same({ 0, 0, 0 }, { names.broken:get_position() })
  end)
end)
