local expect = require("spec.support.expect")
local new_random = require("spec.support.random")
local new_stage = require("spec.support.stage")
local stc = require("stc")

local function ball(name, x)
  return stc.body({ name = name, type = "ball", position = { x or 0, 0, 0 }, shapes = { stc.sphere({ radius = 1 }) } })
end

describe("an attached body", function()
  local stage, manager, root, child, grandchild

  local function gives(...) assert.same({ ... }, (stage:check())) end

  before_each(function()
    stage = new_stage()
    manager = stage.manager
    stage:on("enter", "ball", "ball")
    stage:on("exit", "ball", "ball")
    root = ball("root")
    child = ball("child", 1):attach(root)
    grandchild = ball("grandchild", 10):attach(child)
  end)

  it("follows its parent's move, turn and scale at once", function()
    root:set_position(0, 5, 0):set_angle_axis(math.pi / 2, 0, 0, 1):set_scale(2)
    expect.numbers({ 0, 25, 0 }, grandchild:get_position())
    expect.numbers({ 2, 2, 2 }, grandchild:get_scale())
    expect.numbers({ 0, 0, math.sqrt(0.5), math.sqrt(0.5) }, grandchild:get_orientation())
    root:translate(1, 0, 0)
    expect.numbers({ 1, 25, 0 }, grandchild:get_position())
  end)

  it("is not moved by attaching or detaching, and takes its setters in world space", function()
    local other = stc.body({ position = { 0, 0, 4 }, scale = 2, orientation = { 0, 1, 0, 0 } })
    expect.numbers({ 1, 0, 0 }, child:attach(other):get_position())
    expect.numbers({ -0.5, 0, 2, 0.5, 0.5, 0.5 }, child:get_local_transform())
    expect.numbers({ -2, 0, 0 }, child:set_position(4, 0, 4):get_local_transform())
    expect.numbers({ 4, 0, 4, 1, 1, 1 }, child:detach():get_local_transform())
    assert.same({ 0, 0 }, { #root:get_children(), #other:get_children() })
  end)

  it("is the mirror image under a mirrored parent", function()
    local random = new_random(1)
    for _ = 1, 50 do
      local function side() return random:pick({ -2, 2 }) end
      root:set_scale(side(), side(), side()):set_orientation(random:orientation())
      local fields = { position = random:vec(-1, 1), scale = random:vec(0.5, 1), orientation = random:orientation() }
      child:set_local_transform(fields.position, fields.scale, fields.orientation)
      local point = random:vec(-1, 1)
      expect.numbers({ root:to_world(stc.body(fields):to_world(point)) }, child:to_world(point))
    end
  end)

  it("keeps its local transform exactly, and stops at the limit", function()
    local before = { child:set_local_transform({ 100.1, 0.2, 0.3 }, 0.7, { 1, 2, 3, 4 }):get_local_transform() }
    for _ = 1, 1000 do
      root:rotate(0.3, 1, 2, 3):translate(999.9, 0, 0)
    end
    assert.equal(1e6, (root:set_orientation(0, 0, 0, 1):set_position(1e6, 0, 0) and child:get_position()))
    assert.same(before, { child:get_local_transform() })
  end)

  it("joins and leaves a manager with its family", function()
    local sibling = ball("sibling"):attach(root)
    expect.error(function() manager:add(ball("other"), child) end, "add", "#2", "root")
    assert.equal(0, #manager)
    manager:add(grandchild, root)
    expect.list({ root, child, grandchild, sibling }, manager:get_bodies())
    manager:remove(child)
    expect.list({ root, sibling }, manager:get_bodies())
    assert.same({ nil, child }, { child:get_parent(), grandchild:get_parent() })
    child:attach(sibling)
    assert.equal(manager, grandchild:get_manager())
    sibling:attach(stc.body({}))
    expect.list({ root }, manager:get_bodies())
  end)

  it("refuses a cycle and another manager, and changes nothing", function()
    manager:add(root)
    expect.error(function() root:attach(grandchild) end, "attach", "cycle")
    expect.error(function() root:attach(root) end, "attach", "cycle")
    expect.error(function() child:attach(stc.manager():add(ball("far"))) end, "attach", "another manager")
    expect.error(function() root:set_local_transform() end, "set_local_transform", "no parent")
    expect.error(
      function() ball("x"):set_type("bell"):attach(stc.manager({ types = { "ball" } }):add(ball("y"))) end,
      "'bell'"
    )
    assert.equal(root, child:get_parent())
  end)

  it("meets none of its family, nor what an ancestor ignores", function()
    manager:add(root)
    local other = manager:add(ball("other", 11))
    gives("enter grandchild other")
    other:set_ignored(root, true)
    gives("exit grandchild other")
    expect.list({ other }, manager:query_point(10.5, 0, 0, { ignore = child }))
    child:detach()
    gives("enter root child", "enter grandchild other")
  end)

  it("is hidden and teleported with its parent", function()
    manager:add(root, ball("other", 11))
    gives("enter grandchild other")
    root:teleport(0, 0, 0)
    gives("exit grandchild other", "enter grandchild other")
    root:set_enabled(false)
    gives("exit grandchild other")
    assert.is_true(grandchild:is_enabled() and grandchild:clone():is_enabled())
    child:set_enabled(false)
    root:set_enabled(true)
    gives()
    grandchild:detach()
    gives("enter grandchild other")
  end)

  it("makes no swing when its root is placed and aimed", function()
    manager:add(root, ball("bystander", 0):set_position(5, 0, -5))
    grandchild:set_continuous(true)
    root:teleport(0, 0, 0):rotate(math.pi / 2, 0, 1, 0)
    gives()
  end)

  it("keeps its family alive", function()
    local alive = setmetatable({ root, grandchild }, { __mode = "v" })
    root, grandchild = nil, nil
    collectgarbage()
    assert.equal(2, #alive)
    child = nil
    collectgarbage()
    assert.is_nil(next(alive))
  end)

  it("may end a chain of thousands", function()
    local last = grandchild
    for i = 1, 20000 do
      last = stc.body({ position = { 10, i, 0 } }):attach(last)
    end
    manager:add(root):translate(1, 0, 0):set_enabled(false):set_enabled(true)
    assert.same({ 20003, 11, 20000, 0 }, { #manager, last:get_position() })
    assert.is_true(manager:remove(root))
    assert.equal(0, #manager)
  end)
end)
