-- The vectors, quaternions and matrices of engines and maths libraries.
local expect = require("spec.support.expect")
local stc = require("stc")

local MATRIX = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1 }

local function first_items(count)
  local items = {}
  for i = 1, count do
    items[i] = MATRIX[i]
  end
  return items
end

describe("a light userdata, as LÖVR has,", function()
  local _, light = require("stc.core").get_ffi_setters()
  after_each(function() debug.setmetatable(light, nil) end)

  it("is a vector, a quaternion or a matrix if it has their members", function()
    debug.setmetatable(light, { __index = setmetatable({ x = 1, y = 2, z = 4, w = 2 }, { __index = MATRIX }) })
    local body = stc.body { position = light }
    assert.same({ 2, 4, 8 }, { body:translate(light):get_position() })
    expect.numbers({ 0.2, 0.4, 0.8, 0.4 }, body:set_orientation(light):get_orientation())
    assert.same({ 5, 6, 7 }, { body:set_matrix(light):get_position() })
    assert.same({ 1, 2, 4 }, { stc.GameObject:new({ body = body }):set_position(light):get_position() })
  end)

  it("is refused if it has none", function()
    expect.error(function() stc.body { position = light } end, "'position' must be a vector")
  end)
end)

describe("an object with a metatable", function()
  it("is a vector with four items", function()
    local strict = { __index = function(_, key) error("no member " .. key) end }
    assert.same({ 1, 2, 3 }, { stc.body({ position = setmetatable({ 1, 2, 3, 1 }, strict) }):get_position() })
  end)

  it("is a vector if it hands out three items, and refuses more", function()
    local function item(_, key) return type(key) == "number" and assert(({ 1, 2, 3 })[key]) or nil end
    assert.same({ 1, 2, 3 }, { stc.body({ position = setmetatable({}, { __index = item }) }):get_position() })
  end)

  for _, count in ipairs { 5, 9, 16 } do
    it("is neither a vector nor a quaternion with " .. count .. " items", function()
      local body = stc.body {}
      local proxy = setmetatable({}, { __index = first_items(count) })
      for _, matrix in ipairs { setmetatable(first_items(count), {}), proxy } do
        expect.error(function() body:set_position(matrix) end, "set_position", "more than 3 numbers")
        expect.error(function() body:set_orientation(matrix) end, "set_orientation", "more than 4 numbers")
      end
      assert.same({ 0, 0, 0 }, { body:get_position() })
    end)
  end
end)

if not jit then return end

describe("cdata", function()
  local ffi, body = require("ffi"), stc.body {}
  local vector = ffi.new("struct { float x, y, z; }", 1, 2, 3)

  it(
    "is a vector if it has x, y and z",
    function() assert.same({ 1, 2, 3 }, { body:set_position(vector):get_position() }) end
  )

  it("gets an error that names the call and the argument if it is something else", function()
    expect.error(function() body:set_position(ffi.new("int64_t", 5), 0, 0) end, "set_position: argument", "got a cdata")
    expect.error(function() body:translate(ffi.new("float[3]")) end, "translate: argument", "must be a vector")
    expect.error(function() body:set_orientation(vector) end, "set_orientation: w of argument 'orientation'")
    expect.error(function() body:set_matrix(vector) end, "set_matrix: item 1 of argument 'm'")
  end)
end)
