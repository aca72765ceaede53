-- Seeded shapes and bodies of all built-in types. But for planes, each lies within about 2 units of its own origin.
local model = require("spec.support.shape_model")
local solid_model = require("spec.support.solid_model")
local stc = require("stc")

local random_shapes = {}

random_shapes.ALL = { "sphere", "aabb", "plane", "obb", "capsule", "cylinder", "hull", "cone", "mesh", "heightfield" }
random_shapes.CONVEX = model.BOUNDED

local function mesh_fields(random)
  local vertices = {}
  for i = 1, 3 * random:integer(1, 6) do
    vertices[i] = random:vec(-1.5, 1.5)
  end
  return { vertices = vertices }
end

local function heightfield_fields(random)
  local heights, columns = {}, random:integer(2, 5)
  for row = 1, random:integer(2, 5) do
    heights[row] = {}
    for column = 1, columns do
      heights[row][column] = random:number(-0.6, 0.6)
    end
  end
  return { heights = heights, spacing = { random:number(0.5, 1), random:number(0.5, 1) }, origin = { -1, 0, -1 } }
end

-- What the constructor of `kind` accepts.
function random_shapes.fields(random, kind)
  if kind == "mesh" then return mesh_fields(random) end
  if kind == "heightfield" then return heightfield_fields(random) end
  if kind == "grid" then return solid_model.grid_fields(random, 3, 3) end
  local fields = model.random_fields(random, kind)
  if kind == "plane" then fields.solid = random:chance(0.5) end
  return fields
end

-- Without a `kind`, of any type.
function random_shapes.shape(random, kind)
  kind = kind or random:pick(random_shapes.ALL)
  return stc[kind](random_shapes.fields(random, kind))
end

-- A body of one shape, turned and scaled, and at most `spread` from the origin along each axis.
function random_shapes.body(random, kind, spread)
  return stc.body({
    shapes = { random_shapes.shape(random, kind) },
    position = random:vec(-spread, spread),
    orientation = random:orientation(),
    scale = random:number(0.6, 1.4),
  })
end

-- Each unordered pair of `kinds`, a kind with itself too.
function random_shapes.pairs_of(kinds)
  local list = {}
  for i, first in ipairs(kinds) do
    for j = i, #kinds do
      list[#list + 1] = { first, kinds[j] }
    end
  end
  return list
end

return random_shapes
