-- The nine scenes that stc and its peers play. docs/performance.md describes them.
local Builder = require "bench.scenes.builder"
local kinds = require "bench.scenes.kinds"

local SPHERE, BOX, MESH = kinds.SPHERE, kinds.BOX, kinds.MESH
local WALL, ENEMY, SPELL = 1, 2, 3

local scenes = { names = { "swarm", "tumble", "tower", "bullets", "idle", "churn", "small", "rays", "meshrays" } }
scenes.moving = { "swarm", "tumble", "tower", "bullets", "idle", "churn", "small" }
local define = {}

function define.swarm(s, random)
  local shapes = s:mixed_shapes({ SPHERE }, 0.4, 0.6)
  for _ = 1, s:fill_cube(10000, 4.1) do
    s:body { shape = random:pick(shapes), type = 1, position = s:point(), direction = random:direction() }
  end
  s.rules = { { 1, 1 } }
end

function define.tumble(s, random)
  local shapes = s:mixed_shapes({ SPHERE, BOX }, 0.25, 2)
  for _ = 1, s:fill_cube(10000, 30) do
    s:body {
      shape = random:pick(shapes),
      type = random:integer(1, 8),
      position = s:point(),
      orientation = random:orientation(),
      direction = random:direction(),
      spin = random:number(0.02, 0.1),
    }
  end
  for a = 1, 8 do
    for b = a, 8 do
      table.insert(s.rules, { a, b })
    end
  end
end

-- Returns the spells' shape, and a function that gives a place for one.
local function flat_level(s, random, walls, enemies, spells)
  local side = math.sqrt(16 * s:count(walls))
  local function spot(y) return { random:number(0, side), y, random:number(0, side) } end
  local function spell_spot() return spot(random:number(0.5, 2)) end
  local wall_shapes, enemy, spell = {}, s:shape(BOX, 0.4, 0.9, 0.4), s:shape(SPHERE, 0.25)
  for i = 1, 32 do
    wall_shapes[i] = s:shape(BOX, random:number(0.5, 2), 1.5, random:number(0.2, 0.4))
  end
  for _ = 1, s:count(walls) do
    s:body { shape = random:pick(wall_shapes), type = WALL, position = spot(1.5), orientation = s:yaw() }
  end
  for _ = 1, s:count(enemies) do
    s:body {
      shape = enemy,
      type = ENEMY,
      position = spot(0.9),
      orientation = s:yaw(),
      direction = s:heading(),
      speed = { 0.03, 0.09 },
    }
  end
  for _ = 1, s:count(spells) do
    s:body { shape = spell, type = SPELL, position = spell_spot(), direction = s:heading(), speed = { 1, 2 } }
  end
  s.size = { side, 0, side }
  s.rules = { { SPELL, ENEMY }, { SPELL, WALL }, { ENEMY, WALL } }
  return spell, spell_spot
end

function define.tower(s, random) flat_level(s, random, 20000, 2000, 500) end

function define.churn(s, random)
  local spell, spot = flat_level(s, random, 5000, 500, 125)
  local pools = {}
  for pool = 0, 3 do
    pools[pool] = {}
    for i = 1, s:count(300) do
      pools[pool][i] = s:body { shape = spell, type = SPELL, position = spot(), absent = pool > 0 }
    end
  end
  function s.swaps(frame) return pools[(frame - 1) % 4], pools[frame % 4] end
  s.spawn_point = spot
  s.batch = 4
end

function define.small(s, random)
  flat_level(s, random, 150, 30, 10)
  s.warmup, s.batch = 100, 100
end

function define.bullets(s, random)
  local bullet = s:shape(SPHERE, 0.1)
  for _ = 1, s:fill_cube(20000, 50) do
    s:body { shape = bullet, type = 1, position = s:point(), direction = random:direction(), speed = { 1, 3 } }
  end
  for _ = 1, s:count(50) do
    s:body {
      shape = s:shape(BOX, random:number(2, 4), random:number(1, 2), random:number(4, 6)),
      type = 2,
      position = s:point(),
      orientation = random:orientation(),
      direction = random:direction(),
      speed = { 0.02, 0.05 },
      spin = random:number(0.005, 0.02),
    }
  end
  s.rules = { { 1, 2 } }
end

function define.idle(s, random)
  local shapes, ball = s:mixed_shapes({ BOX }, 0.5, 1.5), s:shape(SPHERE, 0.75)
  for _ = 1, s:fill_cube(100000, 40) do
    s:body { shape = random:pick(shapes), type = 1, position = s:point(), orientation = random:orientation() }
  end
  for _ = 1, s:count(100) do
    s:body { shape = ball, type = 2, position = s:point(), direction = random:direction() }
  end
  s.rules = { { 2, 1 } }
  s.batch = 10
end

local function segment(from, direction, length)
  local x, y, z = table.unpack(from)
  return x, y, z, x + length * direction[1], y + length * direction[2], z + length * direction[3]
end

-- Returns a function that tells whether a point is outside the bounding spheres of all the bodies.
local function clearance_test(bodies)
  local CELL, nearby = 4, {}
  local function key(x, y, z) return (x * 65536 + y) * 65536 + z end
  for _, body in ipairs(bodies) do
    local p, size = body.position, body.shape.size
    local reach = 0.05 + (body.shape.kind == BOX and math.sqrt(size[1] ^ 2 + size[2] ^ 2 + size[3] ^ 2) or size[1])
    for x = (p[1] - reach) // CELL, (p[1] + reach) // CELL do
      for y = (p[2] - reach) // CELL, (p[2] + reach) // CELL do
        for z = (p[3] - reach) // CELL, (p[3] + reach) // CELL do
          nearby[key(x, y, z)] = { center = p, reach = reach, next = nearby[key(x, y, z)] }
        end
      end
    end
  end
  return function(p)
    local ball = nearby[key(p[1] // CELL, p[2] // CELL, p[3] // CELL)]
    while ball do
      local c = ball.center
      if (p[1] - c[1]) ^ 2 + (p[2] - c[2]) ^ 2 + (p[3] - c[3]) ^ 2 <= ball.reach ^ 2 then return false end
      ball = ball.next
    end
    return true
  end
end

function define.rays(s, random)
  local shapes = s:mixed_shapes({ SPHERE, BOX }, 0.5, 1.5)
  for _ = 1, s:fill_cube(10000, 100) do
    s:body { shape = random:pick(shapes), type = 1, position = s:point(), orientation = random:orientation() }
  end
  -- The libraries disagree on a ray that starts inside a solid.
  local is_clear = clearance_test(s.bodies)
  function s.ray()
    local from = s:point()
    if not is_clear(from) then return s.ray() end
    return segment(from, random:direction(), random:log_uniform(2, 100))
  end
  s.rays = s:count(2000)
end

function define.meshrays(s, random)
  local side, top = s:terrain(100000)
  s:body { shape = s:shape(MESH, 0), type = 1, position = { 0, 0, 0 } }
  function s.ray()
    local x, z, heading = random:number(0, side), random:number(0, side), s:heading()
    -- A probe for the ground, a shot or a line of sight.
    local pitch = random:pick { -math.pi / 2, random:number(-1.2, -0.2), random:number(-0.2, 0.1) }
    local direction = { heading[1] * math.cos(pitch), math.sin(pitch), heading[3] * math.cos(pitch) }
    return segment({ x, top(x, z) + random:log_uniform(0.5, 10), z }, direction, random:log_uniform(2, 200))
  end
  s.rays = s:count(2000)
end

---@param name string
---@param seed integer
---@param scale number
---@return bench.Builder
function scenes.build(name, seed, scale)
  local builder = Builder.new(seed, scale)
  define[name](builder, builder.random)
  return builder
end

return scenes
