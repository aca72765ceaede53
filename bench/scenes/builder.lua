-- What the scenes are described with. Ids count from 0, as in the scene file; y is up.
local kinds = require "bench.scenes.kinds"
local new_random = require "spec.support.random"

---@class bench.Builder
local Builder = {}
Builder.__index = Builder

---@param seed integer
---@param scale number multiplies the counts, at constant density
---@return bench.Builder
function Builder.new(seed, scale)
  return setmetatable({
    random = new_random(seed),
    seed = seed,
    scale = scale,
    size = { 0, 0, 0 }, -- movers bounce inside this box; 0 is no limit
    shapes = {},
    bodies = {},
    rules = {},
    vertices = {},
    triangles = {},
    movers = {},
    turners = {},
    warmup = 5,
    samples = 60,
    batch = 1, -- frames a sample
  }, Builder)
end

function Builder:count(n) return math.max(1, math.floor(n * self.scale + 0.5)) end

---Sizes the scene as a cube that gives each of `n` bodies this volume, and returns the scaled count.
function Builder:fill_cube(n, volume_each)
  local side = (self:count(n) * volume_each) ^ (1 / 3)
  self.size = { side, side, side }
  return self:count(n)
end

function Builder:point()
  local random, size = self.random, self.size
  return { random:number(0, size[1]), random:number(0, size[2]), random:number(0, size[3]) }
end

function Builder:heading()
  local angle = self.random:number(0, 2 * math.pi)
  return { math.cos(angle), 0, math.sin(angle) }
end

function Builder:yaw()
  local heading = self:heading()
  return { 0, heading[1], 0, heading[3] }
end

function Builder:shape(kind, x, y, z)
  local shape = { id = #self.shapes, kind = kind, size = { x, y or x, z or x } }
  table.insert(self.shapes, shape)
  return shape
end

---128 shapes whose sizes are spread geometrically from `low` to `high`.
function Builder:mixed_shapes(choices, low, high)
  local shapes = {}
  for i = 0, 127 do
    local size, kind = low * (high / low) ^ (i / 127), choices[i % #choices + 1]
    local extents = kind == kinds.BOX and self.random:vec(size / 2, size) or { size }
    shapes[i + 1] = self:shape(kind, table.unpack(extents))
  end
  return shapes
end

---Fields: shape, type, position, orientation, absent; and for a body that moves, direction, speed (a range, in body
---widths a frame) and spin (radians a frame).
function Builder:body(body)
  body.id = #self.bodies
  body.orientation = body.orientation or { 0, 0, 0, 1 }
  table.insert(self.bodies, body)
  if body.direction then
    local width = 2 * math.max(table.unpack(body.shape.size))
    body.step = width * self.random:number(table.unpack(body.speed or { 0.05, 0.2 }))
    body.axis = body.spin and self.random:direction()
    table.insert(body.spin and self.turners or self.movers, body)
  end
  return body
end

local function bounce(x, side) return side == 0 and x or math.abs((x + side) % (2 * side) - side) end

---Where a body with `position`, `direction` and `step` is in a frame: its straight flight, folded into the scene.
function Builder:position_at(body, frame)
  local p, d, way, size = body.position, body.direction, frame * body.step, self.size
  return bounce(p[1] + way * d[1], size[1]), bounce(p[2] + way * d[2], size[2]), bounce(p[3] + way * d[3], size[3])
end

---A spinning body's orientation in a frame.
function Builder.orientation_at(body, frame)
  local sine, d = math.sin(frame * body.spin / 2), math.cos(frame * body.spin / 2)
  local a, b, c = body.axis[1] * sine, body.axis[2] * sine, body.axis[3] * sine
  local x, y, z, w = table.unpack(body.orientation)
  return d * x + a * w + b * z - c * y,
    d * y - a * z + b * w + c * x,
    d * z + a * y - b * x + c * w,
    d * w - a * x - b * y - c * z
end

---Rolling terrain in unit squares, two triangles each. Returns the squares along a side and `top(x, z)`, the highest
---corner of the square at that place.
function Builder:terrain(squares)
  local random, waves = self.random, {}
  local side = math.max(2, math.floor(math.sqrt(self:count(squares)) + 0.5))
  local row = side + 1
  for i, length in ipairs { 130, 60, 27, 11, 5 } do
    waves[i] = { heading = self:heading(), length = length, phase = random:number(0, 7) }
  end
  for i = 0, row * row - 1 do
    local x, y, z = i % row, random:number(-0.1, 0.1), i // row
    for _, wave in ipairs(waves) do
      local along = wave.heading[1] * x + wave.heading[3] * z
      y = y + wave.length / 25 * math.sin(2 * math.pi * along / wave.length + wave.phase)
    end
    self.vertices[i + 1] = { x, y, z }
    if x < side and z < side then
      table.insert(self.triangles, { i, i + row, i + 1 })
      table.insert(self.triangles, { i + 1, i + row, i + row + 1 })
    end
  end
  local function top(x, z)
    local v, i = self.vertices, math.floor(z) * row + math.floor(x) + 1
    return math.max(v[i][2], v[i + 1][2], v[i + row][2], v[i + row + 1][2])
  end
  return side, top
end

return Builder
