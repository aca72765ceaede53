-- The limits of docs/limits.md that are quick to reach. spec/native/large_limits_spec.lua has the others.
local audit = require("spec.support.audit")
local expect = require("spec.support.expect")
local stc = require("stc")

local function repeated(value, count)
  local list = {}
  for i = 1, count do
    list[i] = value
  end
  return list
end

describe("at a limit all works, and past it comes an error", function()
  local ball = stc.sphere({ radius = 1 })
  local manager, first

  before_each(function()
    manager = stc.manager()
    first = manager:add(stc.body({ shapes = { ball } }), stc.body({ shapes = { ball }, position = { 1, 0, 0 } }))
  end)

  after_each(function() audit(manager) end)

  it("10,000 shapes in a body", function()
    local shapes = {}
    for i = 1, 10000 do
      shapes[i] = stc.sphere({ radius = 0.25, center = { i, 0, 0 } })
    end
    local body = manager:add(stc.body({ shapes = shapes }))
    expect.error(function() body:add_shape(ball) end, "add_shape", "limit of 10000 shapes")
    assert.equal(10000, #body:get_shapes())
    expect.list({ body }, manager:query_point(10000, 0, 0))
    shapes[10001] = ball
    expect.error(function() stc.body({ shapes = shapes }) end, "'shapes'", "10000")
  end)

  it("1,000,000 points for a hull", function()
    local points = repeated({ 1, 2, 3 }, 1000000)
    expect.numbers({ 1, 2, 3, 1, 2, 3 }, stc.hull({ points = points }):get_bounds())
    points[#points + 1] = points[1]
    expect.error(function() stc.hull({ points = points }) end, "hull", "at most 1000000 points")
  end)

  it("8,192 by 8,192 cells in a heightfield, and 1,000,000 samples along a side", function()
    local heights = repeated(repeated(0, 8194), 8193)
    expect.error(function() stc.heightfield({ heights = heights }) end, "heightfield", "at most 67108864 cells")
    local row = repeated(0, 1000000)
    expect.numbers({ 0, 0, 0, 999999, 0, 1 }, stc.heightfield({ heights = { row, row } }):get_bounds())
    row[#row + 1] = 0
    expect.error(function() stc.heightfield({ heights = { row, row } }) end, "'heights[1]'", "1000000")
  end)

  it("512 MiB in an OBJ file", function()
    local path = os.tmpname()
    finally(function() os.remove(path) end)
    local file = assert(io.open(path, "wb"))
    file:seek("set", 512 * 1024 * 1024)
    file:write("\n")
    file:close()
    assert.same({ nil, path .. ": larger than the limit of 512 MiB" }, { stc.load_obj(path) })
  end)

  it("50 filters within each other", function()
    local depth = 0
    local function filter()
      depth = depth + 1
      return manager:query(first, filter)
    end
    expect.error(function() manager:query(first, filter) end, "query", "nested more than 50 deep")
    assert.equal(50, depth)
  end)

  it("checks of ever new managers within each other", function()
    local function nest()
      local inner = stc.manager()
      inner:add(first:clone(), first:clone())
      inner:on_enter(0, 0, nest)
      inner:check_collisions()
    end
    local ok, message = pcall(nest)
    assert.is_false(ok)
    assert.is_truthy(message:find("stack overflow") or message:find("nested more than"), message)
  end)

  it("1,000,000 types in a filter", function()
    local types = repeated(0, 1000000)
    assert.equal(1, #manager:query(first, types))
    types[#types + 1] = 0
    expect.error(function() manager:query(first, types) end, "query", "'filter'", "1000000")
  end)

  it("1e6 for a coordinate", function()
    first:set_position(1e6, 0, 0)
    expect.error(function() first:translate(1, 0, 0) end, "translate", "1e6")
    expect.list({ first }, manager:query_point(1e6, 0, 0))
  end)
end)
