local expect = require("spec.support.expect")
local foreign_userdata = require("spec.support.foreign_userdata")
local new_random = require("spec.support.random")
local stc = require("stc")

local HALF = math.sqrt(0.5)

local function ball(name, x) return stc.sphere({ name = name, radius = 1, center = { x or 0, 0, 0 } }) end

-- As a vector library's object: not a table, and read by name.
local function foreign_vector(fields) return foreign_userdata({ __index = fields }) end

describe("a new body", function()
  it("needs no field", function()
    local body = stc.body({})
    assert.same({ 0, 0, 0 }, { body:get_position() })
    assert.same({ 1, 1, 1 }, { body:get_scale() })
    assert.same({ 0, 0, 0, 1 }, { body:get_orientation() })
    assert.equal(0, body:get_type())
    assert.same({ true, false }, { body:is_enabled(), body:is_continuous() })
    assert.same({}, body:get_shapes())
    assert.same({}, { body:get_data(), body:get_name(), body:get_manager(), (body:get_bounds()) })
  end)

  it("takes every field", function()
    local shape, data = ball(), {}
    local body = stc.body({
      type = "enemy",
      shapes = { shape },
      position = { 1, 2, 3 },
      scale = { x = 2, y = 3, z = -4 },
      orientation = { 0, 3, 0, 3 },
      data = data,
      name = "goblin",
      enabled = false,
      continuous = true,
    })
    assert.same({ 1, 2, 3 }, { body:get_position() })
    assert.same({ 2, 3, -4 }, { body:get_scale() })
    expect.numbers({ 0, HALF, 0, HALF }, body:get_orientation())
    assert.same(
      { "enemy", "goblin", false, true },
      { body:get_type(), body:get_name(), body:is_enabled(), body:is_continuous() }
    )
    assert.equal(data, body:get_data())
    assert.equal(shape, body:get_shapes()[1])
  end)

  it("does not keep the list of shapes it was given", function()
    local shapes = { ball() }
    local body = stc.body({ shapes = shapes })
    shapes[2] = ball()
    table.remove(body:get_shapes())
    assert.equal(1, #body:get_shapes())
  end)

  it("names a bad field", function()
    for field, values in pairs({
      type = { 1.5, true, {}, 0 / 0, 2 ^ 54 },
      shapes = { 3, { 3 }, { ball(), "ball" }, { stc.body({}) } },
      position = { 3, { 1, 2 }, { 1, 2, 3, 4 }, { 1, 2, 0 / 0 }, { 2e6, 0, 0 }, { x = 1, y = 2 } },
      scale = { math.huge, 2e6, "big" },
      orientation = { { 0, 0, 0, 0 }, { 0, 0, 1 }, 1 },
      name = { true, {} },
      enabled = { 0, "yes" },
      continuous = { 1 },
    }) do
      for _, value in ipairs(values) do
        expect.error(function() stc.body({ [field] = value }) end, "body", field)
      end
    end
    expect.error(
      function() stc.body({ postion = { 0, 0, 0 } }) end,
      "unknown field 'postion' (did you mean 'position'?)"
    )
    expect.error(function() stc:body({}) end, "'stc:body' for 'stc.body'")
    expect.error(function() stc.body({ shapes = { ball(), nil, ball() } }) end, "shapes", "item 2 is nil")
    expect.error(function() stc.body("enemy") end, "body", "table")
  end)

  it("shows its name and type as text", function()
    local text = tostring(stc.body({ name = "grub", type = "enemy" }))
    assert.matches("grub", text)
    assert.matches("enemy", text)
    assert.matches("[Bb]ody", getmetatable(stc.body({})).__name)
  end)
end)

describe("a body's transform", function()
  local body

  before_each(
    function() body = stc.body({ shapes = { stc.obb({ half_extents = { 1, 2, 3 }, center = { 1, 0, 0 } }) } }) end
  )

  it("is set by calls that chain", function()
    assert.equal(body, body:set_position(1, 2, 3):translate(1, 1, 1):set_scale(2):set_orientation(0, 0, 2, 0))
    assert.same({ 2, 3, 4 }, { body:get_position() })
    assert.same({ 2, 2, 2 }, { body:get_scale() })
    assert.same({ 0, 0, 1, 0 }, { body:get_orientation() })
    assert.equal(body, body:set_angle_axis(1, 0, 1, 0):rotate(1, 1, 0, 0):teleport(0, 0, 0):set_continuous(true))
    assert.equal(body, body:set_type(1):set_data(1):set_name("a"):set_enabled(true):set_ignored(stc.body({}), true))
    assert.equal(body, body:add_shape(ball("head")):set_shape_transform("head"))
  end)

  it("takes one object in place of the numbers", function()
    local named = { x = 1, y = 2, z = 4, w = 2 }
    for _, vector in ipairs({ { 1, 2, 4 }, named, setmetatable({}, { __index = named }), foreign_vector(named) }) do
      assert.same({ 1, 2, 4 }, { body:set_position(vector):get_position() })
      assert.same({ 2, 4, 8 }, { body:translate(vector):get_position() })
      assert.same({ 1, 2, 4 }, { body:teleport(vector):get_position() })
      assert.same({ 1, 2, 4 }, { body:set_scale(vector):get_scale() })
      expect.numbers({ 2, 6, 20 }, body:to_world(vector))
      expect.numbers({ 0, 0, 0 }, body:to_local(vector))
    end
    expect.numbers({ 0.2, 0.4, 0.8, 0.4 }, body:set_orientation(foreign_vector(named)):get_orientation())
    expect.numbers({ 0, HALF, 0, HALF }, body:set_angle_axis(math.pi / 2, { 0, 5, 0 }):get_orientation())
  end)

  it("scales, then rotates, then translates", function()
    body:set_scale(2, 1, -1):set_angle_axis(math.pi / 2, 0, 0, 1):set_position(10, 0, 0)
    expect.numbers({ 9, 2, -1 }, body:to_world(1, 1, 1))
    expect.numbers({ 1, 1, 1 }, body:to_local(9, 2, -1))
    expect.numbers({ 8, 0, -3, 12, 4, 3 }, body:get_bounds())
  end)

  it("rotates about the world's axes, not its own", function()
    body:set_angle_axis(1, 1, 1, 1):set_angle_axis(math.pi / 2, 0, 0, 1):rotate(math.pi / 2, 7, 0, 0)
    expect.numbers({ 0, 0, 1 }, body:to_world(1, 0, 0))
  end)

  it("keeps a unit quaternion through many small turns", function()
    for _ = 1, 20000 do
      body:rotate(0.01, 1, 2, 3)
    end
    local x, y, z, w = body:get_orientation()
    assert.near(1, x * x + y * y + z * z + w * w, 1e-5)
  end)

  it("normalises a quaternion or an axis of any length", function()
    for _, length in ipairs({ 1e-30, 1e-6, 1e5 }) do
      expect.numbers({ HALF, 0, 0, HALF }, body:set_orientation(length, 0, 0, length):get_orientation())
      expect.numbers({ 0, 0, HALF, HALF }, body:set_angle_axis(math.pi / 2, 0, 0, length):get_orientation())
    end
  end)

  it("is undone by to_local", function()
    local random = new_random(1)
    for _ = 1, 100 do
      local point, scale = random:vec(-3, 3), random:vec(0.5, 2)
      scale[random:integer(1, 3)] = -1.5
      body:set_position(random:vec(-9, 9)):set_scale(scale):set_orientation(random:orientation())
      expect.numbers(point, body:to_local(body:to_world(point)))
    end
  end)

  it("refits an AABB round its local box each time", function()
    local box = stc.body({ shapes = { stc.aabb({ half_extents = { 1, 1, 1 } }) } })
    for turn = 1, 8 do
      local reach = turn % 2 == 1 and math.sqrt(2) or 1
      expect.numbers({ -reach, -1, -reach, reach, 1, reach }, box:rotate(math.pi / 4, 0, 1, 0):get_bounds())
    end
  end)

  it("does not drift when only its position changes", function()
    local before = { body:get_bounds() }
    for step = 1, 100 do
      body:set_position(step * 9999.9, 0.1, -step):get_bounds()
    end
    assert.same(before, { body:set_position(0, 0, 0):get_bounds() })
  end)

  it("refuses bad numbers by name, and stays as it was", function()
    body:set_position(9e5, 2, 3)
    expect.error(function() body:set_position(1, nil, 3) end, "set_position", "'y'", "nil")
    expect.error(function() body:set_position(1, 2, 0 / 0) end, "set_position", "'z'")
    expect.error(function() body:set_position(2e6, 2, 3) end, "set_position", "'x'")
    expect.error(function() body:set_position("1", 2, 3) end, "set_position", "'x'")
    expect.error(function() body:teleport(1, math.huge, 3) end, "teleport", "'y'")
    expect.error(function() body:translate(2e5, 1, 1) end, "translate")
    expect.error(function() body:set_scale(2, 2) end, "set_scale", "'z'")
    expect.error(function() body:set_orientation(0, 0, 0, 0) end, "set_orientation", "zero")
    expect.error(function() body:set_orientation(0, 1, 0) end, "set_orientation", "'w'")
    expect.error(function() body:rotate(1, 0, 0, 0) end, "rotate", "zero")
    expect.error(function() body:set_angle_axis(0 / 0, 0, 1, 0) end, "set_angle_axis", "'angle'")
    expect.error(function() body.set_position(1, 2, 3) end, "set_position", "ody")
    assert.same({ 9e5, 2, 3 }, { body:get_position() })
    assert.same({ 1, 1, 1 }, { body:get_scale() })
    assert.same({ 0, 0, 0, 1 }, { body:get_orientation() })
  end)
end)

describe("a body's properties", function()
  it("hold any value as data", function()
    local body = stc.body({ data = false })
    assert.is_false(body:get_data())
    for _, value in ipairs({ 0, "text", print, body, {} }) do
      assert.equal(value, body:set_data(value):get_data())
    end
    assert.is_nil(body:set_data(nil):get_data())
  end)

  it("hold a string or an integer as the type", function()
    local body = stc.body({})
    for _, type in ipairs({ "", "a\0b", "4", 4, -1, 2 ^ 53, -2 ^ 53 }) do
      assert.equal(type, body:set_type(type):get_type())
    end
    assert.equal("4", tostring(body:set_type(4.0):get_type()))
    expect.error(function() body:set_type(nil) end, "set_type", "nil")
    expect.error(function() body:set_type(0.5) end, "set_type", "integer")
    assert.equal(4, body:get_type())
  end)

  it("keep the name apart from the bodies ignored", function()
    local body, other = stc.body({ name = "a" }), stc.body({})
    assert.equal("a", body:set_ignored(other, true):get_name())
    assert.same({ "b", true, true }, { body:set_name("b"):get_name(), body:is_ignored(other), other:is_ignored(body) })
    assert.is_nil(other:get_name())
  end)

  it("refuse what is not a boolean, a name or a body", function()
    local body = stc.body({ name = "a" })
    expect.error(function() body:set_enabled() end, "set_enabled", "boolean")
    expect.error(function() body:set_continuous(1) end, "set_continuous", "boolean")
    expect.error(function() body:set_name({}) end, "set_name", "string")
    expect.error(function() body:set_ignored(ball(), true) end, "set_ignored", "'other'")
    assert.same({ true, false, "a" }, { body:is_enabled(), body:is_continuous(), body:get_name() })
  end)
end)

describe("a body's shapes", function()
  it("are added and removed by identity or by name, and keep their order", function()
    local head, chest, legs = ball("head", 2), ball("chest"), ball("legs", -2)
    local body = stc.body({ shapes = { head } }):add_shape(chest):add_shape(legs)
    expect.numbers({ -3, -1, -1, 3, 1, 1 }, body:get_bounds())
    assert.same(
      { true, false, false },
      { body:remove_shape("head"), body:remove_shape(head), body:remove_shape("tail") }
    )
    expect.list({ chest, legs }, body:get_shapes())
    expect.numbers({ -3, -1, -1, 1, 1, 1 }, body:get_bounds())
    assert.same({ true, true }, { body:remove_shape(legs), body:remove_shape(chest) })
    assert.is_nil(body:get_bounds())
    assert.is_false(body:get_collision(head))
    expect.error(function() body:add_shape({}) end, "add_shape", "shape")
    expect.error(function() body:remove_shape(nil) end, "remove_shape", "nil")
  end)

  it("are shared, and no body moves them", function()
    local shape = ball()
    local left, right = stc.body({ shapes = { shape } }), stc.body({ shapes = { shape }, position = { 5, 0, 0 } })
    expect.numbers({ 4, -1, -1 }, right:get_bounds())
    expect.numbers({ -1, -1, -1 }, left:get_bounds())
    expect.numbers({ -1, -1, -1 }, shape:get_bounds())
  end)

  it("cannot be overwritten once a body has used them", function()
    local shape = ball()
    stc.body({}):add_shape(shape):remove_shape(shape)
    expect.error(function() shape:apply_transform(ball(), { 1, 0, 0 }) end, "apply_transform", "body")
  end)

  it("are copied out in world space", function()
    local body = stc.body({ shapes = { ball("head", 1) }, position = { 0, 5, 0 }, scale = 2 })
    local copy = body:get_world_shapes()[1]
    body:translate(9, 9, 9):get_bounds()
    assert.same({ name = "head", center = { 2, 5, 0 }, radius = 2 }, copy:get_params())
  end)

  it("live as long as the body, and so does a copy's geometry", function()
    local body = stc.body({ shapes = { stc.mesh({ vertices = { 0, 0, 0, 1, 0, 0, 0, 0, 1 } }) } })
    collectgarbage()
    local copy = body:translate(0, 1, 0):get_world_shapes()[1]
    body = nil -- luacheck: ignore
    collectgarbage()
    expect.numbers({ 0.5 }, copy:raycast(0.2, 2, 0.2, 0.2, 0, 0.2))
  end)

  it("are posed within one body, each pose replacing the last", function()
    local fist = ball("fist", 1)
    local boxer, other = stc.body({ shapes = { fist }, position = { 0, 10, 0 } }), stc.body({ shapes = { fist } })
    boxer:set_shape_transform("fist", { 50, 0, 0 }):set_shape_transform(fist, { 3, 0, 0 }, 2, { 0, 0, HALF, HALF })
    expect.numbers({ 1, 10, -2, 5, 14, 2 }, boxer:get_bounds())
    expect.numbers({ 2, 10, -4, 10, 18, 4 }, boxer:set_scale(2):get_bounds())
    expect.numbers({ 0, -1, -1, 2, 1, 1 }, other:get_bounds())
    assert.equal(fist, boxer:get_shapes()[1])
    expect.numbers({ 0, 8, -2, 4, 12, 2 }, boxer:set_shape_transform("fist"):get_bounds())
    expect.error(function() boxer:set_shape_transform("fits", { 0, 0, 0 }) end, "set_shape_transform", "fits")
    expect.error(function() boxer:set_shape_transform(ball(), { 0, 0, 0 }) end, "set_shape_transform")
    expect.error(function() boxer:set_shape_transform("fist", nil, 0) end, "set_shape_transform", "scale")
  end)

  it("keep their own poses as others come and go", function()
    local random, body, places = new_random(2), stc.body({}), {}
    for step = 1, 600 do
      local shapes = body:get_shapes()
      if #shapes < 2 or random:chance(0.4) then
        local shape = ball(nil, step)
        body:add_shape(shape)
        places[shape] = step
      elseif random:chance(0.4) then
        body:remove_shape(random:pick(shapes))
      else
        local shape, shift = random:pick(shapes), random:integer(-300, 300)
        body:set_shape_transform(shape, { shift, 0, 0 })
        places[shape] = shape:get_params().center[1] + shift
      end
      local probe, expected, found = ball(nil, places[random:pick(body:get_shapes())] + 1.5), {}, {}
      for _, shape in ipairs(body:get_shapes()) do
        expected[shape] = math.abs(places[shape] - probe:get_params().center[1]) <= 2 or nil
      end
      for _, pair in ipairs(body:get_touching_shapes(probe)) do
        found[pair[1]] = true
      end
      assert.same(expected, found)
    end
  end)
end)

describe("a clone", function()
  local original, manager

  before_each(function()
    manager = stc.manager()
    original = manager:add(stc.body({
      type = "enemy",
      name = "goblin",
      shapes = { ball("head") },
      position = { 1, 2, 3 },
      scale = 2,
      orientation = { 0, 1, 0, 0 },
      enabled = false,
      continuous = true,
      data = { hp = 10, loot = {} },
    }))
  end)

  it("is the same, outside any manager", function()
    local clone = original:clone()
    for _, getter in ipairs({
      "get_type",
      "get_name",
      "get_shapes",
      "get_position",
      "get_scale",
      "get_orientation",
      "is_enabled",
      "is_continuous",
      "get_data",
    }) do
      assert.same({ original[getter](original) }, { clone[getter](clone) }, getter)
    end
    assert.is_nil(clone:get_manager())
    clone:add_shape(ball())
    assert.equal(1, #original:get_shapes())
  end)

  it("takes overrides", function()
    local shape, data = ball(nil, 1), {}
    local clone = original:clone({
      type = 2,
      position = { 0, 0, 0 },
      enabled = true,
      continuous = false,
      shapes = { shape },
      data = data,
    })
    assert.same(
      { 2, "goblin", true, false },
      { clone:get_type(), clone:get_name(), clone:is_enabled(), clone:is_continuous() }
    )
    expect.list({ shape }, clone:get_shapes())
    expect.numbers({ -4, -2, -2, 0, 2, 2 }, clone:get_bounds())
    assert.same({}, clone:get_data())
    expect.error(function() original:clone({ tpye = 1 }) end, "clone", "did you mean 'type'")
  end)

  it("copies plain data one level deep, and shares any other", function()
    local data = original:clone():get_data()
    data.hp = 1
    assert.equal(10, original:get_data().hp)
    assert.equal(original:get_data().loot, data.loot)
    local object = setmetatable({}, {})
    assert.equal(object, original:set_data(object):clone():get_data())
  end)

  it("keeps the poses, as its own", function()
    local clone = original:set_shape_transform("head", { 0, 5, 0 }):clone()
    original:set_shape_transform("head")
    expect.numbers({ -1, 10, 1, 3, 14, 5 }, clone:get_bounds())
  end)

  it("ignores nobody", function()
    local other = manager:add(original:set_enabled(true):clone())
    original:set_ignored(other, true)
    local clone = manager:add(original:clone())
    expect.list({ original, other }, manager:query(clone))
    expect.list({ clone }, manager:query(other))
  end)
end)
