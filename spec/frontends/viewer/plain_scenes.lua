-- Scenes for playing, listing and finding.
local new_random = require("spec.support.random")
local stc = require("stc")
local studio = require("spec.frontends.viewer.studio")

local ball, block, hills, ignore, record = studio.ball, studio.block, studio.hills, studio.ignore, studio.record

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

record("text", { title = "</title></script><script>hacked = 1</script>" }, function(manager, step, recorder)
  local shape = stc.sphere { radius = 1, name = "<u>edge</u>", material = "<img src=x>" }
  manager:add(stc.body {
    type = "<!--<script>",
    name = '<img src=x onerror="hacked = 1">',
    tags = { "<i>long</i>" },
    shapes = { shape },
  })
  manager:add(
    ball { type = "__proto__", name = 'a\0b\255\226\128\168é\\"%1 /* include main.js */', position = { 1, 0, 0 } }
  )
  manager:add(ball { type = 4, position = { 4, 0, 0 } }, ball { type = "4", position = { 7, 0, 0 } })
  manager:on_enter("<!--<script>", "__proto__", ignore)
  manager:raycast(-5, 0, 0, 0, 0, 0, "<!--<script>")
  step()
  recorder:note("</script><img src=x>", 0, 1, 0):capture()
end)

local LONG = "the left front hinge of the north gate of the outer courtyard, as rebuilt after the siege"

record("long", { title = LONG }, function(manager, step)
  manager:add(ball { type = "hinges_and_other_moving_parts_of_gates_and_drawbridges_outside", name = LONG })
  manager:add(ball { type = "b", name = LONG:gsub("%W", "_") .. "_2", position = { 1.5, 0, 0 } })
  manager:on_enter(stc.ANY, stc.ANY, ignore)
  step()
end)

-- In frame n, from 1 to 240, the bolt enters ogre (n - 1) % 12 + 1, and exits the one before. They stand 300 apart.
record("ogres", {}, function(manager, step)
  local bolt = manager:add(ball({ type = "spell", name = "bolt 1" }, 0.3))
  for i = 1, 12 do
    manager:add(
      ball { type = "enemy", name = "ogre " .. i, tags = i == 7 and { "boss" } or nil, position = { 300 * i, 0, 0 } }
    )
  end
  manager:add(ball({ type = "prop", name = "the far pebble", position = { 0, 0, -9e4 } }, 0.01))
  manager:on_enter("spell", "enemy", ignore)
  for frame = 1, 240 do
    bolt:set_position(300 * ((frame - 1) % 12 + 1), 1, 0)
    step()
  end
end)

-- A ball is sunk a little in a ramp, and another lies within a zone. A speck floats above.
record("yard", {}, function(manager, step)
  manager:add(stc.body { type = "floor", name = "the floor", shapes = { stc.plane { normal = { 0, 1, 0 } } } })
  local wedge = { -6, 0, -2, -6, 0, 2, 0, 0, -2, 0, 0, 2, -6, 3, -2, -6, 3, 2 }
  manager:add(stc.body { type = "ramp", name = "the ramp", shapes = { stc.hull { points = wedge } } })
  manager:add(block({ type = "zone", name = "the zone", position = { 4, 1.5, 0 } }, { 2, 1.5, 2 }))
  manager:add(ball({ type = "ball", name = "the sleeper", position = { -3, 1.7, 0 } }, 0.5))
  manager:add(ball({ type = "ball", name = "the guest", position = { 4, 1, 0 } }, 0.5))
  manager:add(ball({ type = "speck", name = "the speck", position = { 1, 4, 0 } }, 0.002))
  manager:on_enter("ball", { "ramp", "zone" }, ignore)
  for _ = 1, 20 do
    step()
  end
end)

local function closed_room()
  local corners = {}
  for i = 0, 7 do
    corners[i + 1] = { i % 2 * 20 - 10, math.floor(i / 2) % 2 * 6, math.floor(i / 4) * 20 - 10 }
  end
  local faces, indices =
    { { 1, 5, 7, 3 }, { 2, 4, 8, 6 }, { 1, 2, 6, 5 }, { 3, 7, 8, 4 }, { 1, 3, 4, 2 }, { 5, 6, 8, 7 } }, {}
  for _, face in ipairs(faces) do
    for _, corner in ipairs { 1, 2, 3, 1, 3, 4 } do
      indices[#indices + 1] = face[corner]
    end
  end
  return stc.mesh { vertices = corners, indices = indices }
end

-- At frame n the hero is at x = n / 2 - 8. The world is shifted before frame 21, and it ends behind a screen.
record("room", {}, function(manager, step)
  manager:add(stc.body { type = "level", name = "the room", shapes = { closed_room() } })
  local capsule = stc.capsule { radius = 0.5, height = 2 }
  local hero = manager:add(stc.body { type = "hero", name = "the hero", position = { -8, 1, 0 }, shapes = { capsule } })
  manager:add(ball({ type = "prop", name = "the vase", position = { 0, 0.7, -5 } }, 0.7))
  manager:add(block({ type = "level", name = "the screen", position = { 7, 2.5, 1.5 } }, { 2.5, 2.5, 0.1 }))
  for frame = 1, 30 do
    if frame == 21 then manager:shift(-1000, 0, 0) end
    manager:move_by(hero, 0.5, -0.1, 0, { filter = "level" })
    step()
  end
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
