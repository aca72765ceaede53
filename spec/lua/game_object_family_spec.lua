-- Game objects whose bodies have parents or children.
local expect = require("spec.support.expect")
local new_stage = require("spec.support.stage")
local stc = require("stc")

local function new_body(type, x, continuous)
  local shapes = { stc.sphere({ radius = 1 }) }
  return stc.body({ type = type, name = type, position = { x, 0, 0 }, continuous = continuous, shapes = shapes })
end

describe("a game object in a family", function()
  local stage, manager

  before_each(function()
    stage = new_stage()
    manager = stage.manager
  end)

  it("goes to its node without a sweep by what it carries", function()
    stage:add("rat", "rat", 5)
    stage:on("enter", "sword", "rat")
    local knight = new_body("knight", 0)
    local sword = new_body("sword", 0, true):attach(knight)
    stc.GameObject:new({ body = knight, manager = manager, node = { position = { 10, 0, 0 } } })
    assert.same({}, (stage:check()))
    expect.numbers({ 10, 0, 0 }, sword:get_position())
  end)

  it("keeps local transforms exactly through a swap, even at a scale of 0", function()
    local horse = manager:add(new_body("horse", 100.1))
    local knight = new_body("knight", 0):attach(horse):set_local_transform({ 0, 1.1, 0 })
    local sword = new_body("sword", 0):attach(knight):set_local_transform({ 0.1, 0.2, 0.3 })
    local object = stc.GameObject:new({ body = knight, manager = manager })
    local seat, grip = { knight:get_local_transform() }, { sword:get_local_transform() }
    horse:rotate(1, 1, 2, 3):set_scale(0)
    local frog = new_body("frog", 0)
    object:set_body(frog)
    assert.same(seat, { frog:get_local_transform() })
    assert.same(grip, { sword:get_local_transform() })
  end)

  it("leaves a disabled child to be placed by the script", function()
    stage:add("rat", "rat", 5)
    stage:on("enter", "shot", "rat")
    local object = stc.GameObject:new({ body = new_body("tank", 0), manager = manager })
    local shot = new_body("shot", 10, true):attach(object:get_body()):set_enabled(false)
    object:set_body(new_body("wreck", 0))
    shot:set_enabled(true):set_position(0, 0, 0)
    assert.same({}, (stage:check()))
  end)

  it("may take one of its body's children for its body", function()
    local car = new_body("car", 3)
    local driver, hat = new_body("driver", 3):attach(car), new_body("hat", 3):attach(car)
    stc.GameObject:new({ body = car, manager = manager }):set_body(driver)
    expect.list({ driver, hat }, manager:get_bodies())
    assert.equal(driver, hat:get_parent())
  end)

  it("takes its old body out of a family that is in no manager", function()
    local horse = new_body("horse", 0)
    local frog = new_body("frog", 0)
    stc.GameObject:new({ body = new_body("knight", 0):attach(horse) }):set_body(frog)
    expect.list({ frog }, horse:get_children())
  end)
end)
