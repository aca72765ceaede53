local core = require("stc.core")
local model = require("spec.support.shape_model")
local new_random = require("spec.support.random")
local stc = require("stc")

local function cube(x, fields)
  fields = fields or {}
  fields.position, fields.shapes = { x, 0, 0 }, { stc.aabb({ half_extents = { 1, 1, 1 } }) }
  return stc.body(fields)
end

-- body -> how many lines it got; body -> its `touching`
local function tally(manager, on_line)
  local lines, touching = {}, {}
  manager:draw(function(_, _, _, _, _, _, body, is_touching)
    lines[body], touching[body] = (lines[body] or 0) + 1, is_touching
    if on_line then on_line(body) end
  end)
  return lines, touching
end

describe("a wireframe", function()
  for _, kind in ipairs({ "sphere", "aabb", "plane", "obb", "capsule", "cylinder", "hull" }) do
    it("lies on a " .. kind .. " and spans it", function()
      local random = new_random(#kind)
      for _ = 1, 10 do
        local shape = stc[kind](model.random_fields(random, kind))
        shape = shape:get_transformed_copy(random:vec(-3, 3), { 1, -1.5, 0.75 }, random:orientation())
        local params, ends = shape:get_params(), model.vecs(core.get_wireframe(shape))
        local height = model.height_above(kind, params)
        assert.is_true(#ends >= 12 and #ends % 2 == 0)
        for _, point in ipairs(ends) do
          assert.near(0, height(point), 1e-5)
        end
        if kind ~= "plane" then
          -- Between three great circles a sphere bulges by under a fifth of its radius.
          local direction, slack = random:direction(), 0.2 * (params.radius or 0) + 1e-5
          assert.near(model.reach(kind, params, direction), model.reach("hull", { points = ends }, direction), slack)
        end
      end
    end)
  end

  it("is the bounds of a script-defined shape", function()
    local make = stc.define_shape({
      name = "drawn zone",
      transform = function(params, position) return { x = params.x + position[1] } end,
      bounds = function(params) return params.x, 0, 0, params.x + 1, 2, 3 end,
    })
    local function box(x) return core.get_wireframe(stc.aabb({ min = { x, 0, 0 }, max = { x + 1, 2, 3 } })) end
    assert.same(box(4), core.get_wireframe(make({ x = 4 })))

    local manager, drawn = stc.manager(), {}
    manager:add(stc.body({ position = { 5, 0, 0 }, shapes = { make({ x = 4 }) } }))
    manager:draw(function(...)
      for i = 1, 6 do
        drawn[#drawn + 1] = select(i, ...)
      end
    end)
    assert.same(box(9), drawn)
  end)

  it("needs a shape", function()
    assert.error_matches(function() core.get_wireframe({}) end, "get_wireframe: argument 'shape' must be a shape")
  end)
end)

describe("manager:draw", function()
  local manager
  before_each(function() manager = stc.manager() end)

  it("draws every shape where it is now, bodies in the order added", function()
    local first, second = cube(0), cube(10)
    first:add_shape(stc.obb({ half_extents = { 1, 1, 1 } }))
    manager:add(first, second, stc.body({}))
    first:set_position(-10, 0, 0)
    local order = {}
    manager:draw(function(x1, y1, z1, x2, y2, z2, body)
      order[#order + 1] = body
      assert.equal(1, math.abs(x1 - body:get_position()))
      assert.equal(2, model.length({ x2 - x1, y2 - y1, z2 - z1 }))
    end)
    assert.equal(36, #order)
    assert.equal(first, order[24])
    assert.equal(second, order[25])
  end)

  it("marks the bodies of pairs that have entered, and leaves out disabled ones", function()
    local a, b, apart, disabled = cube(0), cube(1), cube(9), cube(0, { enabled = false })
    manager:add(a, b, apart, disabled)
    manager:on_enter(0, 0, function() end)
    local function marks()
      local _, touching = tally(manager)
      return { touching[a], touching[b], touching[apart], touching[disabled] }
    end
    assert.same({ false, false, false }, marks())
    manager:check_collisions()
    assert.same({ true, true, false }, marks())
    b:set_position(5, 0, 0)
    manager:check_collisions()
    assert.same({ false, false, false }, marks())
  end)

  it("skips bodies that are removed on the way, and those added", function()
    local first, second = cube(0), cube(5)
    manager:add(first, second)
    local lines = tally(manager, function()
      manager:remove(second)
      manager:add(cube(9))
      manager:check_collisions()
    end)
    assert.equal(12, lines[first])
    lines[first] = nil
    assert.is_nil(next(lines))
  end)

  it("finishes a hull that is dropped and collected meanwhile", function()
    local body = stc.body({ shapes = { stc.hull({ name = "rock", points = { 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1 } }) } })
    manager:add(body)
    local lines = tally(manager, function()
      body:remove_shape("rock")
      manager:clear()
      collectgarbage()
    end)
    assert.equal(6, lines[body])
  end)

  it("ends even if each line adds a shape", function()
    local body = manager:add(cube(0))
    assert.equal(12, tally(manager, function() body:add_shape(stc.sphere({ radius = 1 })) end)[body])
  end)

  it("lets an error out unchanged, and works afterwards", function()
    local body, fault = manager:add(cube(0)), {}
    assert.equal(fault, select(2, pcall(manager.draw, manager, function() error(fault) end)))
    body:translate(1, 0, 0)
    assert.equal(12, tally(manager)[body])
  end)

  it("makes no garbage but one list of the bodies", function()
    for i = 1, 100 do
      manager:add(stc.body({ position = { i, 0, 0 }, shapes = { stc.capsule({ radius = 1, height = 3 }) } }))
    end
    local function ignore() end
    collectgarbage()
    collectgarbage("stop")
    manager:draw(ignore)
    local before = collectgarbage("count")
    manager:draw(ignore)
    local bytes = (collectgarbage("count") - before) * 1024
    collectgarbage("restart")
    assert.is_true(bytes <= 100 * 16 + 256)
  end)

  it("draws only the bodies that a filter accepts", function()
    local a, b, c = cube(0, { type = "a" }), cube(5, { type = "b", tags = { "t" } }), cube(9, { type = "b" })
    manager:add(a, b, c, cube(0, { type = "a", enabled = false }))
    local function drawn(filter)
      local bodies = {}
      manager:draw(function(_, _, _, _, _, _, body)
        if bodies[#bodies] ~= body then bodies[#bodies + 1] = body end
      end, filter)
      return bodies
    end
    assert.same(
      { { a }, { a, b, c }, { b }, {} },
      { drawn("a"), drawn({ "b", "a" }), drawn({ tags = "t" }), drawn("z") }
    )
    assert.same({ c }, drawn({ types = "b", ignore = b }))
    assert.same({ a, c }, drawn(function(body) return body ~= b end))
    assert.error_matches(function()
      drawn(function() a:translate(1, 0, 0) end)
    end, "filter")
    assert.error_matches(function() drawn(true) end, "draw: argument 'filter' must be")
    assert.error_matches(function() manager:draw(print, "a", "b") end, "several types go in one list")
  end)

  it("needs a function", function()
    assert.error_matches(function() manager:draw() end, "draw: argument 'fn' must be a function")
  end)
end)
