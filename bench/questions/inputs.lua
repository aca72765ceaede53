-- The seeded inputs of each question.
local input_file = require "bench.questions.file"
local vectors = require "spec.support.shape_model"

local add, length, unit = vectors.add, vectors.length, vectors.unit
local SPHERE, BOX, CAPSULE, HULL = input_file.SPHERE, input_file.BOX, input_file.CAPSULE, input_file.HULL
local ZERO = { 0, 0, 0 }
local TO_TIP = 0.9 -- from the centre of the capsule that sweeps and walks

local function between(low, high) return low + (high - low) * math.random() end
local function three_between(low, high) return { between(low, high), between(low, high), between(low, high) } end
local function gaussian() return math.sqrt(-2 * math.log(1 - math.random())) * math.cos(between(0, 2 * math.pi)) end
local function direction() return unit { gaussian(), gaussian(), gaussian() } end
local function scaled(count, scale) return math.ceil(count * scale) end

local function orientation()
  local x, y, z, w = gaussian(), gaussian(), gaussian(), gaussian()
  local size = math.sqrt(x * x + y * y + z * z + w * w)
  return { x / size, y / size, z / size, w / size }
end

local function append(list, ...)
  for _, numbers in ipairs { ... } do
    table.move(numbers, 1, #numbers, #list + 1, list)
  end
end

-- A shaken spiral on an ellipsoid, so that every point is a corner.
local function append_hull(points, radii)
  for i = 0, input_file.HULL_POINTS - 1 do
    local y, angle = 1 - 2 * (i + between(0.2, 0.8)) / input_file.HULL_POINTS, 2.4 * i + between(-0.2, 0.2)
    local ring = math.sqrt(1 - y * y)
    append(points, vectors.stretch(radii, { ring * math.cos(angle), y, ring * math.sin(angle) }))
  end
end

-- How far from its centre along `way`, in its own frame, a body surely is solid; or, if `parted`, surely is not.
local function span_of(kind, size, way, parted)
  if parted then return length(vectors.stretch(size, way)) end
  local x, y, z = way[1] / size[1], way[2] / size[2], way[3] / size[3]
  return kind == HULL and 0.85 / length { x, y, z } or 1 / math.max(math.abs(x), math.abs(y), math.abs(z))
end

-- Each two bodies are a pair.
local function pairs_of(kind, scale, parted)
  local sizes, input = {}, { points = {}, bodies = {} }
  for i = 1, 64 do
    sizes[i] = three_between(0.5, 1.5)
    if kind == HULL then append_hull(input.points, sizes[i]) end
  end
  for _ = 1, scaled(4000, scale) do
    local way, at, span = direction(), three_between(-20, 20), 0
    local both = {}
    for i = 1, 2 do
      both[i] = { number = math.random(#sizes), turn = orientation() }
      span = span + span_of(kind, sizes[both[i].number], vectors.unrotate(both[i].turn, way), parted)
    end
    span = parted and span + between(0.05, 2) or span * between(0.85, 1)
    for i, body in ipairs(both) do
      local size = kind == BOX and sizes[body.number] or { body.number - 1, 0, 0 }
      append(input.bodies, { kind }, size, add(at, way, (i - 1) * span), body.turn)
    end
  end
  return input
end

local CELL = 4
local function cell_of(x, y, z) return ((x // CELL) * 4096 + y // CELL) * 4096 + z // CELL end

local function note_in_cells(cells, at, reach)
  local ball = { at = at, reach = reach }
  for x = at[1] - reach, at[1] + reach + CELL, CELL do
    for y = at[2] - reach, at[2] + reach + CELL, CELL do
      for z = at[3] - reach, at[3] + reach + CELL, CELL do
        local cell = cell_of(x, y, z)
        cells[cell] = cells[cell] or {}
        table.insert(cells[cell], ball)
      end
    end
  end
end

local function is_clear(cells, point)
  for _, ball in ipairs(cells[cell_of(table.unpack(point))] or {}) do
    if length(add(point, ball.at, -1)) <= ball.reach then return false end
  end
  return true
end

-- Spheres, boxes and capsules in a cube. With a `clearance`, each ask starts that far from them all.
local function crowd(scale, plan)
  local side, input, cells = plan.side * scale ^ (1 / 3), { bodies = {}, asks = {} }, {}
  for i = 1, scaled(10000, scale) do
    local kind, size, at = i % 3, three_between(0.3, 1), three_between(0, side)
    if kind == CAPSULE then size[1] = 0.6 * size[1] end
    append(input.bodies, { kind }, size, at, orientation())
    local reach = kind == SPHERE and size[1] or kind == BOX and length(size) or size[1] + size[2]
    if plan.clearance then note_in_cells(cells, at, reach + plan.clearance) end
  end
  while #input.asks < 6 * scaled(plan.asks, scale) do
    local start = three_between(0, side)
    if is_clear(cells, start) then append(input.asks, start, plan.move and plan.move(start, side) or ZERO) end
  end
  return input
end

local function append_ground(input, columns, rows, height)
  for z = 0, rows do
    for x = 0, columns do
      append(input.vertices, { x, height(x, z) + between(-0.05, 0.05), z })
      local near, far = z * (columns + 1) + x, (z + 1) * (columns + 1) + x
      if x < columns and z < rows then append(input.indices, { near, far, near + 1, near + 1, far, far + 1 }) end
    end
  end
end

-- Rolling ground of 200,000 triangles. Each ask starts `lift()` above it, and clear of the boxes.
local function terrain(scale, plan)
  local MARGIN = 20
  local columns = 2 * MARGIN + scaled(400 - 2 * MARGIN, math.sqrt(scale))
  local rows = 2 * MARGIN + scaled(250 - 2 * MARGIN, math.sqrt(scale))
  local a, b, c = table.unpack(three_between(0, 6))
  local function height(x, z)
    local hills = 5 * math.sin(x / 23 + a) * math.cos(z / 19 + b)
    return hills + 0.6 * math.sin(x / 4 + z / 5 + c)
  end
  local function place() return between(MARGIN, columns - MARGIN), between(MARGIN, rows - MARGIN) end
  local function square_of(x, z) return math.floor(z) * columns + math.floor(x) end

  local input, taken = { vertices = {}, indices = {}, bodies = {}, asks = {} }, {}
  append_ground(input, columns, rows, height)
  for _ = 1, scaled(plan.boxes or 0, scale) do
    local turn, x, z = between(0, math.pi), place()
    append(input.bodies, { BOX }, three_between(0.4, 1.2), { x, height(x, z), z, 0, math.sin(turn), 0, math.cos(turn) })
    for i = 0, 48 do
      taken[square_of(x + i % 7 - 3, z + i // 7 - 3)] = true
    end
  end
  while #input.asks < 6 * scaled(plan.asks, scale) do
    local x, z = place()
    if not taken[square_of(x, z)] then append(input.asks, { x, height(x, z) + plan.lift(), z }, plan.move()) end
  end
  return input
end

local function level_move(distance, rise)
  local angle = between(0, 2 * math.pi)
  return { distance * math.cos(angle), rise, distance * math.sin(angle) }
end

---Each takes the scale, and draws from math.random.
---@type table<string, fun(scale: number): bench.Input>
local inputs = {}

function inputs.contact_box(scale) return pairs_of(BOX, scale) end
function inputs.contact_hull(scale) return pairs_of(HULL, scale) end
function inputs.distance_hull(scale) return pairs_of(HULL, scale, true) end
function inputs.query(scale) return crowd(scale, { side = 100, asks = 20000 }) end
function inputs.nearest(scale) return crowd(scale, { side = 100, asks = 10000 }) end

function inputs.sweep(scale)
  local function move() return add(ZERO, direction(), between(1, 20)) end
  return crowd(scale, { side = 100, asks = 5000, clearance = TO_TIP + 0.1, move = move })
end

function inputs.sight(scale)
  local function move(start, side) return add(three_between(0, side), start, -1) end
  return crowd(scale, { side = 70, asks = 20000, clearance = 0.01, move = move })
end

function inputs.sweep_mesh(scale)
  return terrain(scale, {
    asks = 2000,
    lift = function() return between(1.2, 3) end,
    move = function() return level_move(between(0, 8), between(-4, 0)) end,
  })
end

function inputs.mesh_build(scale)
  return terrain(scale, {
    asks = 100,
    lift = function() return 1 end,
    move = function() return { 0, between(-2, -0.1), 0 } end,
  })
end

function inputs.walker(scale)
  return terrain(scale, {
    asks = 100,
    boxes = 2000,
    lift = function() return TO_TIP + 0.2 end,
    move = function() return level_move(4 / 60, 0) end,
  })
end

return inputs
