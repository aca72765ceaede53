-- Grids, solid heightfields and solid meshes, each beside a body of convex shapes that fills the same space.
local shape_model = require("spec.support.shape_model")
local stc = require("stc")
local surface_model = require("spec.support.surface_model")

local model = {}

local add, stretch = shape_model.add, shape_model.stretch

local WHOLE = { { 0, 0, 0 }, { 1, 1, 1 } }
local FORMS = {
  [3] = { { 0, 0, 0 }, { 1, 0.5, 1 } },
  [4] = { { 0.25, 0, 0.25 }, { 0.75, 1, 0.75 } },
  [5] = { { 0, 0.25, 0.5 }, { 1, 1, 1 } },
}
-- The prisms of a solid heightfield end here.
local BOTTOM = -30

-- The twelve triangles of a box, wound to face outwards, each with vertices of its own.
function model.box_vertices(min, max, vertices)
  vertices = vertices or {}
  for digit in ("046062137175015054267273023031457476"):gmatch(".") do
    local corner, vertex = tonumber(digit), {}
    for k = 1, 3 do
      vertex[k] = math.floor(corner / 2 ^ (k - 1)) % 2 == 1 and max[k] or min[k]
    end
    vertices[#vertices + 1] = vertex
  end
  return vertices
end

function model.palette()
  local palette = {}
  for value, form in pairs(FORMS) do
    palette[value] = stc.aabb({ min = form[1], max = form[2] })
  end
  return palette
end

-- The fields of a grid round the origin, of up to `side` cells each way and `extent` units across.
function model.grid_fields(random, side, extent)
  local fields = { size = {}, cell_size = {}, origin = {}, cells = {}, palette = model.palette() }
  for k = 1, 3 do
    fields.size[k] = random:integer(1, side)
    fields.cell_size[k] = extent / side * random:number(0.6, 1)
    fields.origin[k] = -fields.size[k] * fields.cell_size[k] / 2
  end
  local density, kinds = random:number(0.2, 0.9), random:pick({ 2, 5 })
  for i = 1, fields.size[1] * fields.size[2] * fields.size[3] do
    fields.cells[i] = (i == 1 or random:chance(density)) and random:integer(1, kinds) or 0
  end
  return fields
end

-- Calls `visit(index, min, max)` for each solid cell.
function model.each_cell(fields, visit)
  local size, cell_size = fields.size, fields.cell_size or WHOLE[2]
  for index, value in ipairs(fields.cells) do
    local n, form = index - 1, fields.palette and FORMS[value] or WHOLE
    local cell = { n % size[1], math.floor(n / size[1]) % size[2], math.floor(n / size[1] / size[2]) }
    local function corner(i) return add(fields.origin or WHOLE[1], stretch(cell_size, add(cell, form[i], 1)), 1) end
    if value > 0 then visit(index, corner(1), corner(2)) end
  end
end

-- These give convex shapes, each named by the number of its cell or triangle.
local pieces = {}

function pieces.grid(fields)
  local shapes = {}
  model.each_cell(
    fields,
    function(index, min, max)
      shapes[#shapes + 1] = stc.hull({ points = model.box_vertices(min, max), name = tostring(index) })
    end
  )
  return shapes
end

function pieces.heightfield(fields)
  local shapes, is_hole = {}, {}
  for _, hole in ipairs(fields.holes) do
    is_hole[(hole[1] - 1) * (#fields.heights[1] - 1) + hole[2]] = true
  end
  for number, corners in ipairs(surface_model.triangles(surface_model.mesh_of(fields))) do
    for i = 1, 3 do
      corners[3 + i] = { corners[i][1], BOTTOM, corners[i][3] }
    end
    if not is_hole[math.ceil(number / 2)] then
      shapes[#shapes + 1] = stc.hull({ points = corners, name = tostring(number) })
    end
  end
  return shapes
end

function pieces.mesh(fields)
  local shapes = {}
  for number, corners in ipairs(surface_model.triangles(fields)) do
    corners[4] = WHOLE[1]
    shapes[number] = stc.hull({ points = corners, name = tostring(number) })
  end
  return shapes
end

function model.fields(random, kind)
  if kind == "grid" then return model.grid_fields(random, 5, 4) end
  if kind == "mesh" then
    local vertices = surface_model.closed_mesh(random, random:integer(3, 6)).vertices
    for i = 1, #vertices, 3 do
      if random:chance(0.5) then
        vertices[i], vertices[i + 1] = vertices[i + 1], vertices[i]
      end
    end
    return { vertices = vertices, solid = true }
  end
  local rows, columns, holes = random:integer(2, 6), random:integer(2, 6), {}
  for cell = 1, (rows - 1) * (columns - 1) - 1 do
    if random:chance(0.15) then
      holes[#holes + 1] = { math.floor(cell / (columns - 1)) + 1, cell % (columns - 1) + 1 }
    end
  end
  return {
    heights = surface_model.heights(rows, columns, function() return random:number(-0.5, 0.5) end),
    spacing = { 3 / (columns - 1), 3 / (rows - 1) },
    origin = { -1.5, 0.25, -1.5 },
    holes = holes,
    solid = true,
  }
end

-- A body of a random solid of that kind, and one of its convex pieces, in one pose that may stretch, mirror and turn.
function model.random_twins(random, kind)
  local fields, pose = model.fields(random, kind), surface_model.random_pose(random)
  pose.shapes = { stc[kind](fields) }
  local solid = stc.body(pose)
  pose.shapes = pieces[kind](fields)
  return solid, stc.body(pose)
end

return model
