-- Bodies scattered through a cube, for the benchmarks that have no peer.
local stc = require "stc"

local crowd = {}

---Makes `count` bodies, each with one of the lists of shapes, turned and placed at random in the builder's cube.
---@param s bench.Builder
---@param count integer
---@param type string
---@param shape_lists table[]
---@param manager? table which they join
---@return table[]
function crowd.scatter(s, count, type, shape_lists, manager)
  local bodies, random = {}, s.random
  for i = 1, count do
    bodies[i] = stc.body {
      type = type,
      shapes = random:pick(shape_lists),
      position = s:point(),
      orientation = random:orientation(),
    }
    if manager then manager:add(bodies[i]) end
  end
  return bodies
end

---Returns `fly(frame, first, last)`, which moves those of the bodies (all by default) along straight lines, out for
---32 frames and back for 32.
---@param s bench.Builder
---@param bodies table[]
---@param speed number units a frame
---@return fun(frame: integer, first: integer?, last: integer?)
function crowd.flight(s, bodies, speed)
  local dx, dy, dz = {}, {}, {}
  for i = 1, #bodies do
    dx[i], dy[i], dz[i] = table.unpack(s.random:direction())
  end
  return function(frame, first, last)
    local step = frame % 64 < 32 and speed or -speed
    for i = first or 1, last or #bodies do
      bodies[i]:translate(step * dx[i], step * dy[i], step * dz[i])
    end
  end
end

---Lists of one box each, in many sizes.
---@param s bench.Builder
---@return table[]
function crowd.boxes(s)
  local lists = {}
  for i = 1, 32 do
    lists[i] = { stc.obb { half_extents = s.random:vec(0.3, 1.2) } }
  end
  return lists
end

---A manager with one rule, whose callback does nothing.
---@param type_a string
---@param type_b string
function crowd.manager(type_a, type_b)
  local manager = stc.manager()
  manager:on_collision(type_a, type_b, function() end)
  return manager
end

return crowd
