-- Writes the replays that viewer.test.mjs opens into the folder arg[1].
local json = require("stc.replay.json")
local stc = require("stc")
local new_random = require("spec.support.random")

local function ignore() end

local function record(name, options, play)
  local manager = stc.manager()
  local recorder = stc.recorder(manager, options)
  local expected = play(manager, function()
    manager:check_collisions()
    recorder:capture()
  end)
  assert(recorder:save(arg[1] .. "/" .. name .. ".html"))
  local file = assert(io.open(arg[1] .. "/" .. name .. ".json", "wb"))
  file:write(json.encode(expected or {}))
  file:close()
end

local function ball(fields)
  fields.shapes = { stc.sphere { radius = 1 } }
  return stc.body(fields)
end

local function hills(size, spacing)
  local heights = {}
  for row = 1, size do
    heights[row] = {}
    for column = 1, size do
      heights[row][column] = math.sin(row / size * 9) * math.cos(column / size * 7) * size * spacing / 14
    end
  end
  return stc.heightfield {
    heights = heights,
    spacing = spacing,
    origin = { -size * spacing / 2, 0, -size * spacing / 2 },
  }
end

local ring = stc.define_shape {
  name = "ring",
  transform = function(params, position) return { center = position, radius = params.radius } end,
  bounds = function(params)
    local x, y, z, radius = params.center[1], params.center[2], params.center[3], params.radius
    return x - radius, y - 0.1, z - radius, x + radius, y + 0.1, z + radius
  end,
}

local function every_shape(random)
  local points = {}
  for i = 1, 30 do
    points[i] = random:vec(-1, 1)
  end
  local center, orientation = random:vec(-0.3, 0.3), random:orientation()
  local corners = { 0, 1, 0, 1, -1, 0, -1, -1, 1, -1, -1, -1 }
  return {
    stc.sphere { radius = 0.8, center = center },
    stc.aabb { half_extents = { 0.9, 0.5, 0.7 }, center = center },
    stc.obb { half_extents = { 0.9, 0.5, 0.7 }, center = center, orientation = orientation },
    stc.obb { half_extents = { 0.9, 0.5, 0.7 } },
    stc.obb { half_extents = { 0.9, 0, 0 }, orientation = orientation },
    stc.capsule { radius = 0.5, height = 2.2, center = center, orientation = orientation },
    stc.cylinder { radius = 0.6, height = 1.6, center = center, orientation = orientation },
    stc.hull { points = points },
    stc.hull { points = { -1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1 } },
    stc.hull { points = { center } },
    stc.mesh { vertices = corners, indices = { 1, 2, 3, 1, 3, 4, 1, 4, 2 } },
    hills(9, 0.25),
    hills(9, 0.25):get_transformed_copy(center, { 1, 2, -1 }, orientation),
    stc.capsule { radius = 0.5, from = center, to = { 0.6, 0.8, -0.3 } },
    ring { center = { 0, 0, 0 }, radius = 1 },
  }
end

-- Every shape under wild transforms. Expected: by frame and body, the bounds and the plane that stc itself has.
record("shapes", { title = "Every shape" }, function(manager, step)
  local random, expected = new_random(1), {}
  local function scale() return { random:number(0.4, 1.5), random:number(0.4, 1.5), -random:number(0.4, 1.5) } end
  for i, shape in ipairs(every_shape(random)) do
    manager:add(
      stc.body { type = i, shapes = { shape }, position = { (i - 1) % 5 * 3.5, 1.5, math.ceil(i / 5) * 3.5 } }
    )
  end
  local plane =
    manager:add(stc.body { type = "plane", shapes = { stc.plane { normal = { 0, 1, 0.05 }, distance = -0.2 } } })
  for frame = 1, 40 do
    step()
    expected[frame] = { boxes = {}, plane = plane:get_world_shapes()[1]:get_params() }
    for i, body in ipairs(manager:get_bodies()) do
      if body ~= plane then expected[frame].boxes[i] = { body:get_bounds() } end
      body:translate(random:vec(-0.1, 0.1))
      if random:chance(0.7) then body:set_orientation(random:orientation()) end
      if random:chance(0.5) then body:set_scale(random:chance(0.7) and scale() or random:number(0.5, 1.5)) end
      if frame > 15 and random:chance(0.5) then
        body:set_shape_transform(body:get_shapes()[1], random:vec(-1, 1), scale(), random:orientation())
      end
    end
  end
  return expected
end)

-- At frame n the ball is at x = n - 1. It touches the post at x = 10.5 in frames 10 to 13, and the bomb in frame 20.
local function roll(manager, step)
  local mover = manager:add(ball { type = "ball", name = "the ball" })
  manager:add(ball { type = "post", name = "the post", position = { 10.5, 0, 0 } })
  manager:add(ball { type = "bomb", name = "the bomb", position = { 20.5, 0, 0 } })
  manager:on_enter("ball", "post", ignore)
  manager:on_enter("ball", "bomb", function(_, bomb) manager:remove(bomb) end)
  for _ = 1, 30 do
    step()
    mover:translate(1, 0, 0)
  end
end

record("roll", { fps = 30 }, roll)
record("latest", { max_frames = 19 }, roll)
record("empty", {}, ignore)

record("text", { title = "</title></script><script>hacked = 1</script>" }, function(manager, step)
  manager:add(ball { type = "<!--<script>", name = '<img src=x onerror="hacked = 1">' })
  manager:add(
    ball { type = "__proto__", name = 'a\0b\255\226\128\168é\\"%1 /* include main.js */', position = { 1, 0, 0 } }
  )
  manager:add(ball { type = 4, position = { 4, 0, 0 } }, ball { type = "4", position = { 7, 0, 0 } })
  manager:on_enter("<!--<script>", "__proto__", ignore)
  step()
end)

record("family", {}, function(manager, step)
  local rider = manager:add(ball { type = "rider", name = "<b>Ann</b>" })
  ball({ type = "lance", tags = { "sharp", "<i>long</i>" }, position = { 3, 0, 0 } }):attach(rider)
  manager:add(ball { type = "post", position = { 4, 0, 0 } })
  manager:on_enter("lance", "post", ignore)
  step()
end)

record("large", { title = "A large level" }, function(manager, step)
  local random, balls = new_random(2), {}
  manager:add(stc.body { type = "terrain", shapes = { hills(200, 0.35) } })
  manager:add(ball { type = "stray", position = { 9e5, 0, 0 } })
  for i = 1, 300 do
    balls[i] = manager:add(ball { type = "ball" })
  end
  manager:on_enter("ball", "ball", ignore)
  for _ = 1, 50 do
    for _, body in ipairs(balls) do
      body:set_position(random:number(-25, 25), 6, random:number(-25, 25))
    end
    step()
  end
end)
