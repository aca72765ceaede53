-- Arguments for stc, made from a fuzzer's input. Nearly all are legal, so that the calls get somewhere.
local list_of = require "spec.support.list_of"
local stc = require "stc"

return function(input)
  local values = {}
  local byte, number = input.byte, input.number

  function values.pick(list) return list[byte() % #list + 1] end
  function values.flag() return byte() % 2 == 1 end
  function values.xyz() return number(), number(), number() end
  function values.vec() return { values.xyz() } end
  function values.type() return values.pick({ "a", "a", "b", "b", 4, "4" }) end
  function values.tag() return values.pick({ "red", "hot", "wet" }) end

  local pick, flag, vec = values.pick, values.flag, values.vec

  function values.selector()
    local choice = byte() % 8
    if choice < 4 then return values.type() end
    if choice == 4 then return { values.type(), values.type() } end
    if choice == 5 then return stc.ANY end
    return {
      types = flag() and values.type() or nil,
      [flag() and "tags" or "all_tags"] = list_of(byte() % 3, values.tag),
      except = flag() and values.selector() or nil,
    }
  end

  local function size() return math.abs(number()) end
  local function sizes() return { size(), size(), size() } end
  local function nonzero()
    local value = number()
    return value == 0 and 1 or value
  end

  function values.direction() return { number(), nonzero(), number() } end
  function values.orientation() return flag() and { number(), number(), number(), nonzero() } or { 0, 0, 0, 1 } end
  function values.scale()
    local choice = byte() % 4
    return choice == 3 and list_of(3, nonzero) or choice == 2 and nonzero() or 1
  end

  local fields_of = {
    sphere = function() return { radius = size(), center = flag() and vec() or nil } end,
    aabb = function() return { half_extents = sizes() } end,
    plane = function() return { normal = values.direction(), distance = number(), solid = flag() } end,
    obb = function() return { half_extents = sizes(), orientation = values.orientation() } end,
    capsule = function() return { radius = size(), from = vec(), to = vec() } end,
    cylinder = function() return { radius = size(), height = size() } end,
    hull = function() return { points = list_of(1 + byte() % 8, vec) } end,
    mesh = function()
      local count = 3 + byte() % 4
      local function index() return 1 + byte() % count end
      if flag() then
        return { vertices = list_of(4, vec), indices = { 1, 2, 3, 1, 2, 4, 1, 3, 4, 2, 3, 4 }, solid = true }
      end
      return { vertices = list_of(count, vec), indices = list_of(3 + byte() % 6 * 3, index) }
    end,
    heightfield = function()
      local heights = list_of(2 + byte() % 2, vec)
      return { heights = heights, spacing = math.abs(nonzero()), origin = { -1, 0, -1 }, solid = flag() }
    end,
    cone = function() return { radius = size(), from = vec(), to = vec() } end,
    grid = function()
      local palette = { [2] = stc.aabb({ min = { 0, 0, 0.25 }, max = { 1, byte() / 255, 1 } }) }
      local cells = list_of(12, function() return byte() % 3 end)
      return { size = { 3, 2, 2 }, cell_size = math.abs(nonzero()), origin = vec(), cells = cells, palette = palette }
    end,
  }
  local kinds =
    { "sphere", "aabb", "plane", "obb", "capsule", "cylinder", "hull", "mesh", "heightfield", "cone", "grid" }

  function values.shape()
    local kind = pick(kinds)
    return stc[kind](fields_of[kind]())
  end

  return values
end
