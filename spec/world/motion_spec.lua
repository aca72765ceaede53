local expect = require("spec.support.expect")
local new_random = require("spec.support.random")
local new_stage = require("spec.support.stage")
local stc = require("stc")

local unpack = table.unpack or unpack

describe("velocities", function()
  local stage, manager

  before_each(function()
    stage = new_stage()
    manager = stage.manager
  end)

  it("are zero at first, are kept outside a manager, and are cloned", function()
    local body = stc.body({})
    assert.same({ 0, 0, 0 }, { body:get_velocity() })
    assert.same({ 0, 0, 0 }, { body:get_angular_velocity() })
    assert.equal(body, body:set_velocity(1, 2, 3):set_angular_velocity({ x = 0, y = 0.5, z = 0 }))
    manager:remove(manager:add(body))
    local twin, other = body:clone(), body:clone({ velocity = { 0, 0, 0 } })
    body:set_velocity(9, 9, 9)
    assert.same({ 1, 2, 3 }, { twin:get_velocity() })
    assert.same({ 0, 0, 0 }, { other:get_velocity() })
    assert.same({ 0, 0.5, 0 }, { other:get_angular_velocity() })
  end)

  it(
    "leave a body's name alone",
    function() assert.equal("shot", stc.body({ name = "shot", velocity = { 1, 0, 0 } }):clone():get_name()) end
  )

  it("move a body, and turn it about a world axis through its position", function()
    local body = stage:add("a", 0, 5, { velocity = { 2, 0, -4 }, angular_velocity = { 0, math.pi, 0 } })
    body:set_angle_axis(math.pi / 2, 1, 0, 0)
    assert.equal(manager, manager:advance(0.5))
    assert.same({ 6, 0, -2 }, { body:get_position() })
    expect.numbers({ 7, 0, -2 }, body:to_world(0, 1, 0))
  end)

  it("move nothing that is disabled, removed or in another manager, and nothing in no time", function()
    local function flyer(x) return stage:add("a", 0, x, { velocity = { 1, 0, 0 } }) end
    local off, gone, away, on = flyer(0):set_enabled(false), flyer(10), flyer(20), flyer(30)
    local other = stc.manager()
    manager:remove(gone)
    manager:remove(away)
    other:add(away)
    manager:advance(0):advance(1)
    assert.same(
      { 0, 10, 20, 31 },
      { off:get_position(), gone:get_position(), away:get_position(), (on:get_position()) }
    )
    manager:clear():add(off:set_enabled(true))
    manager:advance(2)
    assert.same({ 2, 31 }, { off:get_position(), (on:get_position()) })
  end)

  it("stop each coordinate at the edge of the world", function()
    local body = stage:add("a", 0, 0, { velocity = { 1e6, -1e6, 0.5 }, angular_velocity = { 1e6, 0, 0 } })
    manager:advance(1e6)
    assert.same({ 1e6, -1e6, 5e5 }, { body:get_position() })
    local x, y, z, w = body:get_orientation()
    assert.near(1, x * x + y * y + z * z + w * w, 1e-6)
  end)

  it("do not check, are not blocked, and give a continuous body its path", function()
    local shot = stage:add("shot", "shot", 0, { velocity = { 600, 0, 0 }, continuous = true })
    stage:add("wall", "wall", 5)
    stage:on("enter", "shot", "wall")
    manager:advance(1 / 60)
    assert.same({ 10, {} }, { shot:get_position(), stage.events })
    assert.same({ "enter shot wall" }, (stage:check()))
  end)

  it("may be changed and applied in a callback, but not in a filter", function()
    local a = stage:add("a", 0, 0)
    stage:add("b", 0, 1)
    stage:on("enter", 0, 0, function() manager:advance(1, a:set_velocity(-5, 0, 0)) end)
    stage:check()
    assert.equal(-5, (a:get_position()))
    for _, change in ipairs({ function() manager:advance(1) end, function() a:set_velocity(0, 0, 0) end }) do
      expect.error(function() manager:query(a:clone(), change) end, "while a filter")
    end
    assert.same({ -5, -5 }, { a:get_position(), (a:get_velocity()) })
  end)

  it("refuse what is no velocity or no time", function()
    expect.error(function() stc.body({ velocity = 3 }) end, "field 'velocity'")
    expect.error(function() stc.body({}):set_angular_velocity(0, 0 / 0, 0) end, "set_angular_velocity", "'y'")
    for _, dt in ipairs({ -1, 0 / 0, math.huge, "1", false }) do
      expect.error(function() manager:advance(dt) end, "advance", "'dt'")
    end
  end)

  it("give what translate and rotate would, while bodies come, go and change", function()
    local random, model, twins, touching = new_random(1), stc.manager(), {}, 0
    local shapes = {
      stc.sphere({ radius = 1 }),
      stc.obb({ half_extents = { 1, 0.5, 2 } }),
      stc.capsule({ radius = 0.5, height = 3 }),
      stc.sphere({ radius = 1, center = { 1, 0, 0 } }),
    }
    manager:on_enter(0, 0, function() end)
    model:on_enter(0, 0, function() end)
    for i = 1, 60 do
      local body = stc.body({ shapes = { random:pick(shapes) }, position = random:vec(-6, 6), continuous = i % 9 == 0 })
      twins[i] = { manager:add(body), model:add(body:clone()) }
    end
    local function some(most) return random:chance(0.7) and random:vec(-most, most) or { 0, 0, 0 } end
    for _ = 1, 80 do
      for _ = 1, 6 do
        local body, twin = unpack(random:pick(twins))
        body:set_velocity(some(3)):set_angular_velocity(some(random:pick({ 2, 30 })))
        if random:chance(0.2) and manager:remove(body) then
          model:remove(twin)
        else
          manager:add(body)
          model:add(twin)
        end
      end
      local dt = random:number(0, 0.1)
      manager:advance(dt)
      for _, pair in ipairs(twins) do
        local body, twin = unpack(pair)
        local x, y, z = body:get_velocity()
        if model:has(twin) then twin:translate(x * dt, y * dt, z * dt) end
        x, y, z = body:get_angular_velocity()
        local rate = math.sqrt(x * x + y * y + z * z)
        if model:has(twin) and rate > 0 then twin:rotate(rate * dt, x, y, z) end
        assert.same({ twin:get_position() }, { body:get_position() })
        for k, part in ipairs({ twin:get_orientation() }) do
          assert.near(part, (select(k, body:get_orientation())), 3e-7)
        end
        twin:set_orientation(body:get_orientation())
      end
      local count = manager:check_collisions()
      assert.equal(model:check_collisions(), count)
      touching = touching + count
    end
    assert.is_true(touching > 200)
  end)

  it("still move the few that are left of a crowd", function()
    local crowd = {}
    for i = 1, 10000 do
      crowd[i] = manager:add(stc.body({ velocity = { i, 0, 0 } }))
    end
    local before = manager:get_stats().bytes
    for i = 1, 10000 do
      if i % 1000 ~= 0 then crowd[i]:set_velocity(0, 0, 0) end
    end
    manager:advance(1)
    assert.same({ 0, 3000 }, { crowd[2999]:get_position(), (crowd[3000]:get_position()) })
    assert.is_true(manager:get_stats().bytes < before - 200000)
  end)
end)
