local define_ball = require("spec.support.script_ball")
local expect = require("spec.support.expect")
local new_model = require("spec.support.rules_model")
local new_stage = require("spec.support.stage")
local play = require("spec.support.random_game")
local stc = require("stc")

local function same_params(params) return params end

local function unit_bounds() return -1, -1, -1, 1, 1, 1 end

local function always() return true end

describe("a script-defined shape", function()
  local stage, manager, orb, ORB, trap, hero, spy

  local function gives(...) assert.same({ ... }, (stage:check())) end

  local function new_orb(x) return orb({ center = { x or 0, 0, 0 }, radius = 1 }) end

  before_each(function()
    spy = nil
    orb, ORB = define_ball(stc, "orb", function(name) return spy and spy(name) end)
    stage = new_stage()
    manager = stage.manager
    trap, hero = stage:add("trap", "trap", 10, { shapes = { new_orb() } }), stage:add("hero", "hero", 11.5)
    stage:on("enter", "trap", "hero")
    stage:on("exit", "trap", "hero")
  end)

  it("is a shape like any other", function()
    local shape = orb({ name = "halo", center = { 1, 0, 0 }, radius = 2 })
    assert.is_true(ORB > stc.HEIGHTFIELD)
    assert.same({ ORB, "halo" }, { shape:get_type(), shape:get_name() })
    assert.same({ name = "halo", center = { 1, 0, 0 }, radius = 2 }, shape:get_params())
    assert.same({ -1, -2, -2, 3, 2, 2 }, { shape:get_bounds() })
    assert.matches("orb", tostring(shape))
    local copy = shape:get_transformed_copy({ 0, 5, 0 }, 2)
    assert.same({ ORB, "halo", -3, 1, -4, 5, 9, 4 }, { copy:get_type(), copy:get_name(), copy:get_bounds() })
    assert.same({ 2, -2, -2, 6, 2, 2 }, { copy:apply_transform(shape, { 3, 0, 0 }):get_bounds() })
    expect.error(function() copy:apply_transform(stc.sphere({ radius = 1 })) end, "apply_transform", "type")
  end)

  it("is not changed through the tables that went in or came out", function()
    local fields = { center = { 0, 0, 0 }, radius = 1 }
    local shape = orb(fields)
    fields.radius, shape:get_params().radius = 5, 6
    assert.equal(1, shape:get_params().radius)
  end)

  it("copies a vector library's objects, and shares other objects", function()
    local Vector, Owner = {}, {}
    local center, owner = setmetatable({ 1, 2, 3 }, Vector), setmetatable({ name = "guard" }, Owner)
    local shape = orb({ center = center, radius = 1, owner = owner })
    center[1] = 100
    local params = shape:get_params()
    assert.same({ 1, 2, 3 }, params.center)
    assert.equal(Vector, getmetatable(params.center))
    assert.equal(owner, params.owner)
  end)

  it("follows its body and its pose", function()
    assert.same({ 9, -1, -1, 11, 1, 1 }, { trap:get_bounds() })
    trap:set_shape_transform(trap:get_shapes()[1], { 0, 3, 0 })
    assert.same({ 10, 3, 0 }, trap:get_world_shapes()[1]:get_params().center)
    assert.same({ -1, 2, -1, 1, 4, 1 }, { trap:clone({ position = { 0, 0, 0 } }):get_bounds() })
  end)

  it("is transformed by arrays of 3, 3 and 4", function()
    local seen
    local probe = stc.define_shape({
      name = "probe",
      bounds = unit_bounds,
      transform = function(params, p, s, q)
        seen = { params.size, { p[1], p[2], p[3] }, { s[1], s[2], s[3] }, { q[1], q[2], q[3], q[4] } }
        return params
      end,
    })
    stc
      .body({ shapes = { probe({ size = 7 }) }, position = { 1, 2, 3 }, scale = 2, orientation = { 0, 4, 0, 0 } })
      :get_bounds()
    assert.same({ 7, { 1, 2, 3 }, { 2, 2, 2 }, { 0, 1, 0, 0 } }, seen)
  end)

  it("is transformed again only after its body changed", function()
    gives("enter trap hero")
    spy = function(name) assert.equal("test", name) end
    hero:translate(0.25, 0, 0)
    gives()
    expect.list({ trap }, manager:query(hero))
  end)

  it("is tested in the order registered, whichever way it is asked", function()
    local box = stc.aabb({ half_extents = { 1, 1, 1 } })
    local orders = {}
    stc.add_collision_test(stc.AABB, ORB, function(a, b)
      orders[#orders + 1] = a:get_type() == stc.AABB and b:get_type() == ORB
      return true
    end)
    assert.same({ true, true }, { stc.get_collision(box, new_orb()), new_orb():get_collision(box) })
    assert.same({ true, true }, orders)
    stc.add_collision_test(ORB, stc.AABB, function() return false end)
    assert.is_false(box:get_collision(new_orb()))
  end)

  it("may be kept by its test", function()
    local kept = {}
    stc.add_collision_test(ORB, stc.MESH, function(a, b)
      kept[#kept + 1], kept[#kept + 2] = a, b
      return true
    end)
    assert.is_true(
      trap:get_collision(
        stc.body({ position = { 10, 0, 0 }, shapes = { stc.mesh({ vertices = { 0, 0, 0, 1, 0, 0, 0, 1, 0 } }) } })
      )
    )
    collectgarbage()
    collectgarbage()
    assert.same({ ORB, stc.MESH }, { kept[1]:get_type(), kept[2]:get_type() })
    assert.same({ 10, 0, 0, 11, 1, 0 }, { kept[2]:get_bounds() })
  end)

  it("names both types of a pair with no test, and leaves the manager whole", function()
    local post = stc.capsule({ radius = 1, height = 3 })
    hero:set_position(10, 0, 0):add_shape(post):remove_shape(hero:get_shapes()[1])
    expect.error(function() post:get_collision(new_orb()) end, "orb", "capsule")
    expect.error(function() manager:query(hero) end, "orb", "capsule")
    expect.error(function() stage:check() end, "orb", "capsule")
    hero:add_shape(stc.sphere({ radius = 1 })):remove_shape(post)
    gives("enter trap hero")
  end)

  it("is a trigger volume", function()
    manager:remove(hero)
    expect.list({ trap }, manager:query(hero))
    expect.list({ trap }, manager:query_point(10.5, 0, 0))
    assert.same({}, manager:query_point(10.9, 0.9, 0))
    expect.list({ trap:get_shapes()[1], hero:get_shapes()[1] }, trap:get_touching_shapes(hero)[1])
    assert.is_nil(manager:raycast(0, 0, 0, 20, 0, 0))
    assert.is_nil(trap:raycast(0, 0, 0, 20, 0, 0))
    assert.same({}, manager:raycast_all(0, 0, 0, 20, 0, 0))
    assert.is_nil(manager:sweep(stc.sphere({ radius = 1 }), 20, 0, 0))
    expect.numbers({ -10, 0, 0 }, manager:move_by(manager:add(hero), -10, 0, 0))
    hero:set_position(10, 0, 0)
    expect.error(function() trap:get_contact(hero) end, "get_contact", "orb")
    expect.error(function() hero:get_distance(trap) end, "get_distance", "orb")
  end)

  it("lets a ray through to the built-in shapes of its body", function()
    local core = stc.sphere({ radius = 0.5 })
    trap:add_shape(core)
    local hit = { manager:raycast(0, 0, 0, 20, 0, 0) }
    assert.same({ trap, 9.5, core }, { hit[1], hit[3], hit[9] })
  end)

  it("keeps its type when defined again, and bodies at rest take the new functions", function()
    gives("enter trap hero")
    local again, AGAIN = stc.define_shape({ name = "orb", transform = same_params, bounds = unit_bounds })
    assert.same({ ORB, ORB }, { AGAIN, again({}):get_type() })
    gives("exit trap hero")
    define_ball(stc, "orb")
    gives("enter trap hero")
    stc.add_collision_test(stc.SPHERE, ORB, function() return false end)
    gives("exit trap hero")
  end)

  it("refuses a bad definition or test", function()
    local function define(fields)
      return function() stc.define_shape(fields) end
    end
    expect.error(define({ transform = same_params, bounds = unit_bounds }), "define_shape", "name")
    expect.error(define({ name = "orb", bounds = unit_bounds }), "define_shape", "transform")
    expect.error(define({ name = "orb", transform = same_params, bounds = 1 }), "define_shape", "bounds")
    expect.error(define({ name = "orb", transform = same_params, bonds = unit_bounds }), "did you mean 'bounds'")
    expect.error(function() stc.add_collision_test(stc.SPHERE, stc.OBB, always) end, "add_collision_test", "built-in")
    expect.error(function() stc.add_collision_test(ORB, 9999, always) end, "add_collision_test", "9999")
    expect.error(function() stc.add_collision_test(ORB, stc.OBB, nil) end, "add_collision_test", "function")
    expect.error(function() orb(3) end, "orb", "table")
    gives("enter trap hero")
  end)

  it("refuses bounds that are no box", function()
    for _, bounds in ipairs({
      {},
      { 0, 0, 0, 1, 1 },
      { 0, 0, 0, 1, 1, 0 / 0 },
      { 2, 0, 0, 1, 1, 1 },
      { 0, 0, 0, math.huge, 1, 1 },
      { "a", 0, 0, 1, 1, 1 },
    }) do
      local bad = stc.define_shape({
        name = "bad",
        transform = same_params,
        bounds = function() return (table.unpack or unpack)(bounds) end,
      })
      expect.error(function() stc.body({ shapes = { bad({}) } }):get_bounds() end, "bad", "bounds")
    end
  end)

  it("refuses a transform that returns no table", function()
    local bad = stc.define_shape({ name = "bad", transform = function() end, bounds = unit_bounds })
    expect.error(function() stc.body({ shapes = { bad({}) } }):get_bounds() end, "bad", "transform")
  end)

  for _, name in ipairs({ "transform", "bounds", "test" }) do
    local function inside(action)
      spy = function(running) return running == name and action() end
    end

    it("passes on an error in its " .. name .. ", and the next check misses nothing", function()
      local failure = {}
      stage:add("shot", "hero", 0, { continuous = true }):set_position(-20, 0, 0)
      stage:add("post", "trap", -10)
      inside(function() error(failure) end)
      assert.equal(failure, select(2, pcall(manager.query, manager, hero)))
      assert.equal(failure, select(2, pcall(stage.check, stage)))
      assert.same({}, stage.events)
      inside(coroutine.yield)
      expect.error(coroutine.wrap(function() stage:check() end), "yield")
      spy = nil
      gives("enter post shot", "enter trap hero")
    end)

    it("may query from its " .. name, function()
      local far, found = stage:add("far", "far", -50), {}
      inside(function() found = { manager:query_point(-50, 0, 0)[1], (manager:raycast(-40, 0, 0, -60, 0, 0)) } end)
      gives("enter trap hero")
      expect.list({ far, far }, found)
    end)

    it("cannot change anything from its " .. name, function()
      local outcomes = {}
      inside(function()
        outcomes[1] = select(2, pcall(hero.translate, hero, 9, 0, 0))
        outcomes[2] = select(2, pcall(manager.remove, manager, trap))
        outcomes[3] = select(2, pcall(manager.check_collisions, manager))
        outcomes[4] = select(2, pcall(define_ball, stc, "orb"))
      end)
      gives("enter trap hero")
      for i, caller in ipairs({ "translate", "remove", "check_collisions", "define_shape" }) do
        assert.matches(caller, outcomes[i])
      end
    end)

    it("ends a " .. name .. " that asks about itself without end", function()
      inside(function() manager:query(trap) end)
      pcall(stage.check, stage)
      spy = nil
      hero:translate(9, 0, 0)
      stage:check()
      hero:translate(-9, 0, 0)
      gives("enter trap hero")
    end)
  end

  it("plays a random game as the sphere does", function()
    local options = { bodies = 14, types = 3, size = 3, frames = 40, actions = 5, meddling = 0.2, errors = 0.03 }
    local made = 0
    local mixed = setmetatable({
      sphere = function(fields)
        made = made + 1
        return (made % 3 == 0 and stc.sphere or orb)({ center = { 0, 0, 0 }, radius = fields.radius })
      end,
    }, { __index = stc })
    for seed = 1, 15 do
      expect.list(play(new_model(function() end), seed, options), play(mixed, seed, options), "seed " .. seed)
    end
  end)
end)
