-- Continuous bodies against rows of thin walls. Each wall is centred on the line of fire, so its place is the answer.
local new_random = require("spec.support.random")
local stc = require("stc")

local SHOTS = 1500

-- No wall or bullet reaches half this far along the line.
local SPACING = 8

-- These lie flat in the xz plane.
local walls = {
  function(thin) return stc.sphere({ radius = 0.02 + thin }) end,
  function(thin) return stc.obb({ half_extents = { 1, thin, 1 } }) end,
  function() return stc.plane({ normal = { 0, 1, 0 } }) end,
  function(thin) return stc.capsule({ radius = 0.02 + thin, from = { -1, 0, 0 }, to = { 1, 0, 0 } }) end,
  function(thin) return stc.cylinder({ radius = 1, height = thin }) end,
  function(thin) return stc.hull({ points = { -1, 0, -1, 1, 0, -1, 0, 0, 1, 0, thin, 0 } }) end,
  function()
    local vertices = { 0, 0, 0, -1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1 }
    return stc.mesh({ vertices = vertices, indices = { 1, 2, 3, 1, 3, 4, 1, 4, 5, 1, 5, 2 } })
  end,
  function()
    local row = { 0, 0, 0 }
    return stc.heightfield({ heights = { row, row, row }, origin = { -1, 0, -1 } })
  end,
}

local bullets = {
  function(size) return stc.sphere({ radius = size }) end,
  function(size) return stc.aabb({ half_extents = { size, size, size } }) end,
  function(size) return stc.obb({ half_extents = { size, size / 2, size } }) end,
  function(size) return stc.capsule({ radius = size / 2, height = 2 * size }) end,
  function(size) return stc.cylinder({ radius = size, height = size }) end,
  function(s) return stc.hull({ points = { s, s, s, s, -s, -s, -s, s, -s, -s, -s, s } }) end,
}

local function new_wall(random, way)
  local thin = random:chance(0.3) and 0 or random:log_uniform(1e-5, 0.01)
  if random:integer(0, #walls) == 0 then
    local half_extents, axis = { 1, 1, 1 }, 1
    for k = 2, 3 do
      axis = math.abs(way[k]) > math.abs(way[axis]) and k or axis
    end
    half_extents[axis] = thin
    return stc.body({ type = "wall", shapes = { stc.aabb({ half_extents = half_extents }) } })
  end
  local wall = stc.body({ type = "wall", shapes = { random:pick(walls)(thin) } })
  repeat
    local x, y, z = wall:set_orientation(random:orientation()):to_world(0, 1, 0)
  until math.abs(x * way[1] + y * way[2] + z * way[3]) > 0.3
  return wall
end

-- Returns the manager, the number of walls, and a function that flies the bullet past them all.
local function new_range(random)
  local manager, way, speed = stc.manager(), random:direction(), random:log_uniform(2, 10000)
  if random:chance(0.3) then speed = 10000 end
  local row, distance = {}, 0
  for place = 1, random:integer(1, 6) do
    distance = distance + SPACING + random:log_uniform(0.01, speed / 2)
    local wall = new_wall(random, way):set_position(way[1] * distance, way[2] * distance, way[3] * distance)
    table.insert(row, random:integer(1, place), wall:set_data(place))
  end
  for _, wall in ipairs(row) do
    manager:add(wall)
  end
  local shape = random:pick(bullets)(random:log_uniform(0.001, 0.3))
  local bullet =
    stc.body({ type = "bullet", continuous = true, shapes = { shape }, orientation = random:orientation() })
  manager:add(bullet:set_position(0, 0, 0))

  local function fire()
    for frame = 1, math.ceil((distance + SPACING) / speed) do
      bullet:set_position(way[1] * speed * frame, way[2] * speed * frame, way[3] * speed * frame)
      manager:check_collisions()
    end
  end
  return manager, #row, fire
end

local function places_hit(shot, stops)
  local manager, count, fire = new_range(new_random(10000 + shot))
  local places = {}
  manager:on_enter("bullet", "wall", function(bullet, wall)
    places[#places + 1] = wall:get_data()
    if stops then manager:remove(bullet) end
  end)
  fire()
  return table.concat(places), count
end

describe("a continuous body at up to 10,000 units a frame", function()
  it("hits every thin wall of every type on its way, nearest first", function()
    for shot = 1, SHOTS do
      local places, count = places_hit(shot, false)
      assert.equal(("123456"):sub(1, count), places, "shot " .. shot)
    end
  end)

  it("never gets through the nearest, if that stops it", function()
    for shot = 1, SHOTS do
      assert.equal("1", places_hit(shot, true), "shot " .. shot)
    end
  end)
end)
