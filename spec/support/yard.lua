-- Small builders for the specs of walking. A walker's position is that of its feet.
local stc = require "stc"

local yard = {}

function yard.box(x1, y1, z1, x2, y2, z2) return stc.aabb { min = { x1, y1, z1 }, max = { x2, y2, z2 } } end

function yard.floor() return yard.box(-60, -1, -60, 60, 0, 60) end

function yard.capsule() return stc.capsule { radius = 0.4, height = 1.8, center = { 0, 0.9, 0 } } end

function yard.crate() return yard.box(-0.4, 0, -0.4, 0.4, 1.8, 0.4) end

-- The convex outline { x, y, x, y, ... }, drawn out along z both ways.
function yard.prism(outline, half)
  local points = {}
  for i = 1, #outline, 2 do
    points[#points + 1] = { outline[i], outline[i + 1], -(half or 20) }
    points[#points + 1] = { outline[i], outline[i + 1], half or 20 }
  end
  return stc.hull { points = points }
end

-- Any such line, as triangles.
function yard.strip(line, half)
  local vertices, z = {}, half or 20
  for i = 1, #line - 2, 2 do
    local x1, y1, x2, y2 = line[i], line[i + 1], line[i + 2], line[i + 3]
    for _, corner in ipairs {
      { x1, y1, -z },
      { x2, y2, -z },
      { x2, y2, z },
      { x1, y1, -z },
      { x2, y2, z },
      { x1, y1, z },
    } do
      vertices[#vertices + 1] = corner
    end
  end
  return stc.mesh { vertices = vertices }
end

-- A square of `cells` by `cells`, round the origin.
function yard.terrain(cells, spacing, height_at)
  local heights, corner = {}, -cells * spacing / 2
  for row = 1, cells + 1 do
    heights[row] = {}
    for column = 1, cells + 1 do
      heights[row][column] = height_at and height_at(corner + (column - 1) * spacing, corner + (row - 1) * spacing) or 0
    end
  end
  return stc.heightfield { heights = heights, spacing = spacing, origin = { corner, 0, corner } }
end

function yard.add(manager, type, shapes, x, y, z)
  shapes = _G.type(shapes) == "table" and shapes or { shapes }
  return manager:add(stc.body { type = type, shapes = shapes, position = { x or 0, y or 0, z or 0 } })
end

-- Returns a manager, and a solid body in it for each shape.
function yard.of(...)
  local manager, bodies = stc.manager(), {}
  for i, shape in ipairs { ... } do
    bodies[i] = yard.add(manager, "solid", shape)
  end
  return manager, (table.unpack or unpack)(bodies) -- luacheck: ignore 113 143
end

function yard.height(body) return (select(2, body:get_position())) end

-- luassert is too slow for a check in every frame.
function yard.near(what, wanted, found, tolerance)
  if math.abs(found - wanted) <= tolerance then return end
  error(("%s: expected %.6f, got %.6f"):format(what, wanted, found), 2)
end

function yard.is_at(body, x, y, z, tolerance)
  local found_x, found_y, found_z = body:get_position()
  if math.max(math.abs(found_x - x), math.abs(found_y - y), math.abs(found_z - z)) <= (tolerance or 0.005) then
    return
  end
  error(("expected (%g, %g, %g), got (%.4f, %.4f, %.4f)"):format(x, y, z, found_x, found_y, found_z), 2)
end

return yard
