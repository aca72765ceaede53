-- Scenes in which something does not happen, for a reason that the page must give.
local stc = require("stc")
local studio = require("spec.frontends.viewer.studio")

local ball, block, ignore, record = studio.ball, studio.block, studio.ignore, studio.record

-- Each shot is at x = 4 * n - 22 in frame n, so it passes the wall between frames 5 and 6.
record("range", { title = "Why did that miss?" }, function(manager, step)
  local wall = manager:add(block({ type = "wall", name = "the wall" }, { 0.1, 2, 8 }))
  local shots = {}
  local function shot(name, z, fields)
    fields.name, fields.type, fields.position, fields.velocity =
      name, fields.type or "shot", { -22, 0, z }, { 240, 0, 0 }
    shots[name] = manager:add(ball(fields, 0.25))
    return shots[name]
  end
  shot("tunneller", -6, {})
  shot("striker", -4, { continuous = true })
  shot("stranger", -2, { continuous = true, type = "Shot" })
  shot("friend", 0, { continuous = true }):set_ignored(wall, true)
  shot("sleeper", 2, { continuous = true, enabled = true })
  shot("blinker", 4, { continuous = true })
  shot("exempt", 6, { continuous = true, tags = { "ghostly" } })
  shot("wide", 9, {})
  manager:on_enter({ types = "shot", except = { tags = "ghostly" } }, "wall", function(hit) manager:remove(hit) end)
  for frame = 1, 10 do
    manager:advance(1 / 60)
    if frame == 6 then shots.blinker:teleport(2, 0, 4) end
    if frame == 5 then shots.sleeper:set_enabled(false) end
    step()
  end
end)

record("family", {}, function(manager, step)
  local rider = manager:add(ball { type = "rider", name = "Ann", position = { 0, 1, 0 } })
  local lance = ball {
    type = "lance",
    name = "the lance",
    tags = { "sharp", "long" },
    position = { 3, 1, 0 },
    scale = { 0.5, 0.5, 1.5 },
    orientation = { 0, 1, 0, 1 },
    velocity = { 1, 2, 3 },
    continuous = true,
  }
  lance:attach(rider):set_ignored(manager:add(ball { type = "post", name = "the post", position = { 4, 1, 0 } }), true)
  rider:set_ignored(manager:add(ball { type = "post", name = "the squire", position = { -4, 1, 0 } }), true)
  manager:on_enter(stc.ANY, stc.ANY, ignore)
  step()
  rider:set_enabled(false)
  step()
end)

record("casts", { title = "Rays and queries" }, function(manager, step, recorder)
  local stone = stc.aabb { half_extents = { 1, 1, 1 }, name = "core", material = "stone" }
  manager:add(stc.body { type = "crate", name = "the crate", position = { 0, 1, 0 }, shapes = { stone } })
  manager:add(block({ type = "floor", name = "the floor", position = { 0, -0.5, 0 } }, { 8, 0.5, 8 }))
  local walker = manager:add(ball({ type = "hero", name = "the walker", position = { 4, 0.5, 0 } }, 0.5))
  step()
  manager:raycast(-6, 1, 0, 6, 1, 0)
  manager:raycast(-6, 1.5, -0.5, 6, 1.5, -0.5, { types = "Crate", ignore = walker })
  manager:sweep(stc.sphere { radius = 0.5, center = { 0, 1, 6 } }, 0, 0, -9, "crate")
  manager:query(stc.sphere { radius = 1.5, center = { -1, 3, -1 } })
  manager:nearest(-4, 1, -4, 2, "crate")
  manager:fits(walker, 0, 1, -1.2)
  manager:move_by(walker, -4, -0.1, 0)
  recorder:note("fired at the crate", -6, 1, 0)
  step()
  for i = 1, 1250 do
    manager:raycast(i / 100 - 6, 5, -6, i / 100 - 6, 3, -6)
  end
  step()
end)
