local expect = require("spec.support.expect")
local new_random = require("spec.support.random")
local stc = require("stc")

local unpack = table.unpack or unpack

local function dot(a, b) return a[1] * b[1] + a[2] * b[2] + a[3] * b[3] end

describe("look_at", function()
  it("points -z at the target, with +y in the plane of that and up, on up's side", function()
    local random = new_random(1)
    for _ = 1, 200 do
      local way, up, far = random:direction(), random:direction(), random:log_uniform(1e-20, 1e5)
      local body = stc.body({ orientation = random:orientation() })
      assert.equal(body, body:look_at(way[1] * far, way[2] * far, way[3] * far, up))
      expect.numbers(way, body:to_world(0, 0, -1))
      assert.near(0, dot(up, { body:to_world(1, 0, 0) }), 1e-5)
      assert.is_true(dot(up, { body:to_world(0, 1, 0) }) > 0)
    end
  end)

  it("takes +y for up, and leaves position and scale", function()
    local body = stc.body({ position = { 1, 2, 3 }, scale = 2 }):look_at({ 9, 2, 3 })
    expect.numbers({ 3, 2, 3 }, body:to_world(0, 0, -1))
    expect.numbers({ 1, 4, 3 }, body:to_world(0, 1, 0))
  end)

  it("tilts without a roll to look along up, and stays as it is to look at itself", function()
    local body = stc.body({}):look_at(1, 0, 0):look_at(0, -5, 0):look_at(0, 0, 0)
    expect.numbers({ 0, -1, 0 }, body:to_world(0, 0, -1))
    expect.numbers({ 1, 0, 0 }, body:to_world(0, 1, 0))
    expect.numbers({ 1, 0, 0 }, stc.body({}):look_at(3, 0, 0, { 1, 0, 0 }):to_world(0, 0, -1))
  end)

  it("refuses an up of no length", function()
    expect.error(function() stc.body({}):look_at(1, 0, 0, { 0, 0, 0 }) end, "look_at", "'up'")
  end)
end)

describe("a body's matrix", function()
  -- Scale by (2, 3, 4), a quarter turn about y, and a move by (5, 6, 7).
  local COLUMNS = { 0, 0, -2, 0, 0, 3, 0, 0, 4, 0, 0, 0, 5, 6, 7, 1 }
  local ROWS = { 0, 0, 4, 5, 0, 3, 0, 6, -2, 0, 0, 7, 0, 0, 0, 1 }

  local function changed(n, value)
    local matrix = { unpack(COLUMNS) }
    matrix[n] = value
    return matrix
  end

  it("is read and written in either order", function()
    for _, body in ipairs({ stc.body({}):set_matrix(COLUMNS), stc.body({}):set_matrix(ROWS, "row") }) do
      expect.numbers({ 9, 9, 5 }, body:to_world(1, 1, 1))
      assert.same({ 2, 3, 4 }, { body:get_scale() })
      expect.numbers(COLUMNS, unpack(body:get_matrix()))
      local out = { [17] = 1 }
      assert.equal(out, body:get_matrix("row", out))
      expect.numbers(ROWS, unpack(out))
      assert.equal(16, #out)
    end
  end)

  it("is read through an __index, and may be rounded to three decimals", function()
    assert.equal(5, (stc.body({}):set_matrix(setmetatable({}, { __index = COLUMNS }), "column"):get_position()))
    local rough = { 0.866, 0.5, 0, 0, -0.354, 0.612, 0.707, 0, 0.354, -0.612, 0.707, 0, 0, 0, 0, 1 }
    assert.near(0.707, select(3, stc.body({}):set_matrix(rough):to_world(0, 1, 0)), 1e-3)
  end)

  it("carries any pose over to another body, mirrored or not", function()
    local random, copy = new_random(1), stc.body({})
    for _ = 1, 300 do
      local body =
        stc.body({ position = random:vec(-9, 9), scale = random:vec(-3, 3), orientation = random:orientation() })
      local point = random:vec(-1, 1)
      expect.numbers({ body:to_world(point) }, copy:set_matrix(body:get_matrix()):to_world(point))
    end
  end)

  it("mirrors along the axis that it names, and goes on doing so as it turns", function()
    local body = stc.body({}):set_matrix({ 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 })
    local source = body:clone()
    for _ = 1, 20 do
      assert.same({ 1, -1, 1 }, { body:get_scale() })
      body:set_matrix(source:rotate(0.4, 1, 2, 3):get_matrix())
    end
  end)

  it("wakes nothing when it is set again", function()
    local manager = stc.manager()
    local body = manager:add(stc.body({ shapes = { stc.obb({ half_extents = { 1, 2, 3 } }) } }))
    local matrix = stc.body({ scale = 0.3, orientation = { 1, 2, 3, 4 } }):get_matrix()
    for _, refreshed in ipairs({ 1, 0 }) do
      body:set_matrix(matrix)
      manager:check_collisions()
      assert.equal(refreshed, manager:get_stats().refreshed)
    end
  end)

  it("places a new continuous body, and then moves it", function()
    local manager, ball = stc.manager(), { stc.sphere({ radius = 0.5 }) }
    manager:on_enter(0, 0, function() end)
    manager:add(stc.body({ shapes = ball, position = { 2.5, 3, 3.5 } }))
    local shot = manager:add(stc.body({ shapes = ball, continuous = true }))
    shot:set_matrix(stc.body({ position = { 5, 6, 7 } }):get_matrix())
    assert.equal(0, manager:check_collisions())
    shot:set_matrix(stc.body({}):get_matrix())
    assert.equal(1, manager:check_collisions())
  end)

  it("must be a pose, or nothing changes", function()
    local body = stc.body({ position = { 1, 2, 3 } })
    for _, case in ipairs({
      { changed(5, 0.3), "shears" },
      { ROWS, "is argument 'order' right?" },
      { changed(16, 2), "projects" },
      { changed(6, 0), "flattens" },
      { { 1, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 1 }, "flattens" },
      { changed(13, 2e6), "more than 1e6" },
      { changed(6, 1e200), "more than 1e6" },
      { changed(7, 0 / 0), "item 7 of argument 'm'" },
      { changed(16, nil), "item 16 of argument 'm'" },
      { changed(1, "0"), "item 1 of argument 'm'" },
      { 7, "a matrix of 16 numbers" },
    }) do
      expect.error(function() body:set_matrix(case[1]) end, "set_matrix", case[2])
    end
    expect.error(function() body:set_matrix(COLUMNS, "rows") end, "'order'")
    expect.error(function() body:get_matrix(nil, 3) end, "get_matrix", "'out'")
    assert.same({ 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1 }, body:get_matrix())
  end)
end)
