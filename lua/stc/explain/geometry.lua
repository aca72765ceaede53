-- Where two bodies touch, or how far apart they are, in words.
local root = (...):match("^(.*)%.explain%.")
local check = require(root .. ".check") ---@module "stc.check"
local core = require(root .. ".native") ---@type stc.Core
local show = require(root .. ".explain.show") ---@module "stc.explain.show"

local geometry = {}

local function is_built_in(shape) return core.shape_types[shape:get_type()] ~= nil end

-- Script-defined shapes have no distance.
local function list_measurable_shapes(body)
  local shapes = {}
  for _, shape in ipairs(body:get_world_shapes()) do
    if is_built_in(shape) then shapes[#shapes + 1] = shape end
  end
  return shapes
end

local function find_nearest_shape(shapes, target)
  local nearest, gap = nil, math.huge
  for _, shape in ipairs(shapes) do
    local distance = shape:get_distance(target)
    if distance and distance < gap then
      nearest, gap = shape, distance
    end
  end
  return nearest, gap
end

-- There may be no answer. A body searches its shapes through a tree, which spares trying every pair.
local function find_nearest_shapes(a, b)
  local shapes_b = list_measurable_shapes(b)
  local shape_a = find_nearest_shape(list_measurable_shapes(a), core.body { shapes = shapes_b })
  if not shape_a then return nil end
  local shape_b, gap = find_nearest_shape(shapes_b, shape_a)
  return gap, shape_a, shape_b
end

local HOLLOW = {
  [core.MESH] = "a mesh is hollow, so give it solid = true if its inside should count",
  [core.HEIGHTFIELD] = "a heightfield is hollow, so give it solid = true if what is below it should count",
}

local function lies_within_hollow(shape, surface)
  if not HOLLOW[surface:get_type()] or core.is_solid(surface) then return false end
  local inner, outer = { shape:get_bounds() }, { surface:get_bounds() }
  if surface:get_type() == core.HEIGHTFIELD then
    local x, z = (inner[1] + inner[4]) / 2, (inner[3] + inner[6]) / 2
    return math.abs(x) + math.abs(z) + math.abs(inner[5]) < 1e6 and surface:raycast(x, inner[5], z, x, 1e6, z) ~= nil
  end
  for axis = 1, 3 do
    if inner[axis] < outer[axis] or inner[axis + 3] > outer[axis + 3] then return false end
  end
  return true
end

---@param a stc.Body
---@param b stc.Body
---@return string gap, string fix
function geometry.describe_gap(a, b)
  local gap, shape_a, shape_b = find_nearest_shapes(a, b)
  if not gap and #list_measurable_shapes(a) > 0 and #list_measurable_shapes(b) > 0 then
    return "are apart, for one has only an empty grid or terrain that is all holes", "give that some cells"
  end
  if not (gap and shape_a and shape_b) then
    return "are apart, says the collision test of a script-defined shape", "move them closer, or check that test"
  end
  local text = ("are apart by %s, between the %s of the first and the %s of the second"):format(
    check.format_number("%.5g", gap),
    show.shape(shape_a),
    show.shape(shape_b)
  )
  if lies_within_hollow(shape_a, shape_b) then return text, HOLLOW[shape_b:get_type()] end
  if lies_within_hollow(shape_b, shape_a) then return text, HOLLOW[shape_a:get_type()] end
  return text, "move them closer, or make a shape larger"
end

local function find_touching_shape(body, target)
  for _, shape in ipairs(body:get_world_shapes()) do
    if shape:get_collision(target) then return shape end
  end
end

---Names two shapes that touch, without listing all that do. Raises if two script-defined shapes have no test.
---@param a stc.Body
---@param b stc.Body
---@return string?
function geometry.describe_touch(a, b)
  if not a:get_collision(b) then return nil end
  local shape_a = find_touching_shape(a, b)
  local shape_b = shape_a and find_touching_shape(b, shape_a)
  if not shape_b then return "are touching" end
  return ("are touching, the %s of the first and the %s of the second"):format(show.shape(shape_a), show.shape(shape_b))
end

return geometry
