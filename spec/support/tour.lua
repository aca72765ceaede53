-- A tour of every feature, in chapters, for the tests that interfere with it: by failing allocations, running
-- finalizers, raising errors or closing the state.
--
-- A rig has `try(fn, ...)`, through which every call of stc goes, and `hook()`, which every callback, filter and
-- function of a script-defined shape calls first. If a call fails, `try` returns nothing and the tour goes on. Between
-- a `try` and the calls nested in it the tour allocates nothing, so a rig may repeat a failed call.
local Builder = require("spec.support.gltf_builder")
local define_ball = require("spec.support.script_ball")
local stc = require("stc")

local CHAPTERS = {}

local function cloud(count)
  local points = {}
  for i = 1, count do
    local y = 2 * (i - 0.5) / count - 1
    points[i] = { math.sqrt(1 - y * y) * math.cos(2.4 * i), y, math.sqrt(1 - y * y) * math.sin(2.4 * i) }
  end
  return points
end

local function one_of_each(t)
  local heights = { { 0, 0.2, 0 }, { 0.3, 0, 0.1 }, { 0, 0.1, 0 } }
  local indices = {}
  for i = 1, 36 do
    indices[i] = math.floor((i - 1) / 3) + (i - 1) % 3 + 1
  end
  return {
    t.step(stc.sphere, { name = "ball", radius = 1 }) or false,
    t.step(stc.aabb, { half_extents = { 1, 1, 1 } }) or false,
    t.step(stc.obb, { half_extents = { 1, 0.5, 1 }, orientation = { 1, 2, 3, 4 } }) or false,
    t.step(stc.capsule, { radius = 0.5, height = 2 }) or false,
    t.step(stc.cylinder, { radius = 0.5, height = 2 }) or false,
    t.step(stc.hull, { name = "rock", points = cloud(40) }) or false,
    t.step(stc.hull, { points = { 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1 } }) or false,
    t.step(stc.plane, { normal = { 0, 1, 0 } }) or false,
    t.step(stc.mesh, { vertices = cloud(14), indices = indices }) or false,
    t.step(stc.heightfield, { heights = heights, origin = { -1, 0, -1 } }) or false,
    t.step(stc.cone, { radius = 1, height = 2, material = "felt" }) or false,
  }
end

function CHAPTERS.shapes(t)
  local probe = t.step(stc.capsule, { radius = 0.4, height = 3, center = { 0.3, 0.2, 0 } })
  for _, shape in ipairs(one_of_each(t)) do
    local copy = t.call(shape, "get_transformed_copy", { 0.1, 0, 0 }, { 1, 2, -1 }, { 0, 1, 0, 2 })
    t.scene.shapes[#t.scene.shapes + 1] = copy
    t.call(copy, "apply_transform", shape, { 0, 0.1, 0 })
    t.call(copy, "get_contact", probe)
    t.call(copy, "get_distance", probe)
    t.call(copy, "get_touching_shapes", probe)
    t.call(copy, "raycast", 0.2, 5, 0.1, 0.2, -5, 0.1)
    t.call(shape, "get_params")
    t.try(tostring, copy)
  end
end

function CHAPTERS.solids(t)
  local manager, faces = t.manager, { 1, 2, 3, 1, 2, 4, 1, 3, 4, 2, 3, 4 }
  local slab = t.step(stc.aabb, { min = { 0, 0, 0 }, max = { 1, 0.5, 1 } })
  local grid = t.step(stc.grid, { size = { 2, 2, 2 }, cells = { 1, 1, 0, 2, 1, 1, 0, 0 }, palette = { [2] = slab } })
  local field = t.step(stc.heightfield, { heights = { { 1, 1, 1 }, { 1, 2, 1 } }, holes = { { 1, 2 } }, solid = true })
  local mesh = t.step(stc.mesh, { vertices = cloud(4), indices = faces, materials = { 1, 1, "tin", 2 }, solid = true })
  local walker = t.add("walker", "walker", -5)
  t.watch("walker", "solid")
  for i, shape in ipairs({ grid or false, field or false, mesh or false }) do
    local body = t.add("solid" .. i, "solid", 10 * i, { shapes = { shape } })
    t.call(body, "clone")
    t.call(shape, "get_params")
    t.call(walker, "teleport", 10 * i + 0.1, 0.1, 0.1)
    t.check()
    t.call(walker, "get_contact", body)
    t.call(manager, "move_by", walker, 0.1, -0.1, 0)
    t.call(grid, "set_cell", 1, 2, 1, i)
    t.call(grid, "fill", 1, 2, 2, 2, 2, 2, i)
    t.call(field, "set_height", 1, 1, i)
    t.call(field, "set_hole", 1, 2, i == 2)
    t.check()
  end
end

function CHAPTERS.bodies(t)
  local shapes = one_of_each(t)
  local body = t.add("knight", "a", 0, { shapes = { shapes[1] }, data = { hp = 1 } })
  for i = 2, 7 do
    t.call(body, "add_shape", shapes[i])
    t.call(body, "set_shape_transform", shapes[i], { i, 0, 0 }, 0.5)
  end
  local twin = t.call(body, "clone", { name = "twin", position = { 0.5, 0, 0 } })
  t.call(t.manager, "add", twin)
  t.call(twin, "remove_shape", "rock")
  t.call(twin, "set_type", "b")
  t.call(body, "get_touching_shapes", twin)
  t.call(body, "get_world_shapes")
  t.call(twin, "get_shapes")
  t.call(twin, "get_data")
  t.call(t.manager, "query", body)
  t.call(body, "set_ignored", twin, true)
  t.call(t.manager, "query", body)
  t.call(body, "set_ignored", twin, false)
  t.try(tostring, body)
  local typed = t.step(stc.manager, { types = { "a", "b", 3 } })
  t.call(typed, "add", t.call(body, "clone"), t.call(twin, "clone"))
  t.call(typed, "get_bodies")
end

function CHAPTERS.checks(t)
  local manager = t.manager
  for i = 1, 12 do
    t.add("ball" .. i, i % 4, i)
  end
  for type = 0, 3 do
    t.watch(type, (type + 1) % 4)
  end
  t.check()
  local bodies, late = t.scene.bodies, t.step(stc.body, { name = "late", type = "new", shapes = { t.ball } })
  t.call(bodies[1], "set_position", 0, 9, 0)
  t.call(bodies[3], "set_enabled", false)
  t.call(bodies[5], "set_type", "new")
  t.call(manager, "remove", bodies[7])
  t.watch("new", 2, function(a, b)
    t.call(manager, "add", late)
    t.call(manager, "query", a)
    t.call(manager, "remove", b)
  end)
  t.check()
  t.call(manager, "off", 0, 1)
  t.check()
  t.call(manager, "clear_callbacks")
  t.watch(2, 3)
  t.check()
  t.call(manager, "clear")
  t.call(manager, "add", bodies[2], bodies[11], bodies[10])
  t.check()
end

function CHAPTERS.movement(t)
  local shapes, manager = one_of_each(t), t.manager
  for i, shape in ipairs(shapes) do
    t.add("target" .. i, "target", 4 * i, { shapes = { shape } })
  end
  local shot = t.add("shot", "shot", -5, { continuous = true, shapes = { t.ball, shapes[4] } })
  local crossing = t.add("crossing", "target", 60, { continuous = true })
  t.watch("shot", "target", function(a, b)
    t.call(a, "get_contact", b)
    t.call(a, "get_impact", b)
    t.call(a, "get_touching_shapes", b)
    t.call(b, "remove_shape", "rock")
  end)
  t.call(shot, "translate", 60, 0.1, 0)
  t.call(crossing, "translate", -20, 0, 0)
  t.check()
  t.call(shot, "translate", -50, -30, 30)
  t.call(crossing, "translate", -30, -30, 30)
  t.check()
  local options = { step_height = 0.3, snap = 0.2, filter = t.accept_all, accept = t.accept_all }
  function options.on_hit(...)
    t.hook()
    t.record(...)
  end
  t.call(shot, "set_continuous", false)
  for _, x in ipairs({ 5, 33 }) do
    t.call(shot, "teleport", x, 0.8, 0)
    t.call(manager, "move_by", shot, 4, -0.5, 0, options)
  end
  t.check()
end

function CHAPTERS.queries(t)
  local manager, shapes = t.manager, one_of_each(t)
  for i = 1, 20 do
    t.add("body" .. i, i % 3, i, { shapes = { shapes[i % #shapes + 1] } })
  end
  local bodies, wide = t.scene.bodies, t.step(stc.aabb, { min = { 0, -1, -1 }, max = { 30, 1, 1 } })
  local function nested(body)
    t.hook()
    return t.try(manager.raycast, manager, 3, 5, 0, 3, -5, 0) ~= body
  end
  for _, filter in ipairs({ { types = { 0, 1 }, ignore = { bodies[1], bodies[3] } }, nested }) do
    t.call(manager, "raycast", -5, 0.1, 0, 30, 0.1, 0, filter)
    t.call(manager, "query", wide, filter)
    t.call(bodies[2], "translate", 0.1, 0, 0)
    t.call(manager, "sweep", bodies[10], -9, 0, 0, filter)
    t.call(manager, "sweep_all", bodies[10], -4, 0, 0, filter)
    t.call(manager, "fits", bodies[10], 3, 1, 0, filter)
    t.call(manager, "query_point", 10, 0, 0, filter)
    t.call(manager, "nearest", 9, 4, 0, 50, filter)
    t.call(manager, "raycast_all", -5, 0.1, 0, 6, 0.1, 0, filter)
  end
  t.call(manager, "raycast", 10, 0, 0, 10, 9, 0, { from_inside = true })
  t.call(manager, "get_bodies", 1)
end

function CHAPTERS.walking(t)
  local manager, slab = t.manager, t.step(stc.aabb, { min = { -9, -2, -9 }, max = { 9, -0.75, 9 } })
  t.add("floor", "floor", 0, { shapes = { slab } })
  t.call(t.add("shelf", "shelf", 0, { shapes = { slab } }), "translate", 0, 3, 0)
  local runner = t.add("runner", "runner", -4, { continuous = true })
  for i = 1, 4 do
    t.add("rat" .. i, "rat", 0.4 * i)
  end
  t.watch("runner", "rat")
  t.watch("runner", "shelf")
  local options = { filter = "floor", one_way = t.accept_all, lock = { 0, 0, 1 }, on_hit = t.hook_once }
  t.call(manager, "move_by", runner, 0, -1, 0, { dry_run = true })
  t.call(manager, "move_by", runner, 8, -1, 0, options)
  t.call(manager, "move_by", runner, 0, 5, 0, options)
  t.call(manager, "move_by", runner, -1, -5, 0, options)
  t.call(manager, "separate", "rat", { filter = t.accept_all })
  t.check()
  t.check()
end

function CHAPTERS.rules(t)
  local manager, bodies, out = t.manager, t.scene.bodies, {}
  for i = 1, 6 do
    t.add("ball" .. i, i % 3, i, { tags = { "tag" .. i % 2, "round" } })
  end
  local hot, calm = { tags = { "tag1", "hot" }, except = 2 }, { types = { 0, 1 }, all_tags = { "round", "tag0" } }
  local function note(a, b)
    t.hook()
    t.record(a, b)
  end
  t.watch(stc.ANY, hot, function(a) t.call(a, "set_tag", "hot", true) end)
  local listener = t.call(manager, "listen", calm, stc.ANY, { enter = note, exit = note })
  t.call(manager, "listen", { 1, 2 }, 2)
  t.check()
  t.call(bodies[1], "set_tag", "tag1", false)
  t.call(t.call(bodies[2], "clone"), "get_tags")
  t.check()
  t.call(manager, "get_touching", bodies[3], t.accept_all, out)
  t.call(manager, "is_touching", bodies[3], bodies[4])
  t.call(manager, "get_bodies", calm, {})
  t.call(manager, "query", bodies[4], hot, {})
  t.call(manager, "raycast_all", -5, 0.1, 0, 9, 0.1, 0, hot, { {}, {} })
  t.call(listener, "remove")
  t.call(manager, "off", hot, stc.ANY)
  -- These calls are not tried one by one, since it is the whole reload that fails or works.
  t.call(manager, "set_rules", function()
    manager:on_exit(hot, stc.ANY, note)
    t.hook()
    manager:listen(0, calm, nil)
  end)
  t.call(manager, "remove", bodies[3])
  t.check()
  t.call(t.step(stc.manager, { tags = { "round", "tag1" } }), "add", t.call(bodies[5], "clone", { tags = { "round" } }))
end

function CHAPTERS.families(t)
  local manager = t.manager
  local rider, post = t.add("rider", "rider", 0), t.add("post", "post", 0)
  local arm = t.step(stc.body, { name = "arm", type = "limb", shapes = { t.ball }, position = { 1, 0, 0 } })
  local blade = t.step(stc.obb, { half_extents = { 1, 0.1, 0.1 }, center = { 2, 0, 0 } })
  local sword = t.step(stc.body, { name = "sword", type = "limb", shapes = { blade }, continuous = true })
  t.call(post, "set_position", 0, 0, -3)
  t.call(sword, "attach", arm)
  t.call(arm, "attach", rider)
  t.call(sword, "set_local_transform", { 0.5, 0, 0 }, 1, { 0, 0, 0, 1 })
  t.watch("limb", stc.ANY, function(a, b)
    t.call(a, "get_touching_shapes", b)
    t.call(a, "get_parent")
  end)
  t.check()
  t.call(rider, "rotate", 2.5, 0, 1, 0)
  t.check()
  t.call(rider, "set_ignored", post, true)
  t.call(rider, "set_scale", 1, 1, -2)
  t.call(sword, "get_local_transform")
  t.call(manager, "query", sword)
  t.call(rider, "set_enabled", false)
  t.call(sword, "attach", rider)
  t.call(rider, "get_children")
  t.call(rider, "set_enabled", true)
  t.call(rider, "teleport", 0, 0, -3)
  t.call(arm, "detach")
  t.check()
  t.call(manager, "remove", rider)
  t.call(manager, "add", rider)
  t.call(manager, "remove", sword)
  t.check()
end

function CHAPTERS.motion(t)
  local bodies = t.scene.bodies
  for i = 1, 20 do
    t.add("ball" .. i, "ball", 2 * i, { velocity = i % 2 == 0 and { -1, 0, 0 } or nil })
  end
  t.watch("ball", "ball")
  t.call(bodies[1], "set_velocity", 0, 1, 0)
  t.call(bodies[3], "set_angular_velocity", 0, 1, 0)
  t.call(t.manager, "add", t.call(bodies[2], "clone", { angular_velocity = { 1, 0, 0 } }))
  t.call(t.manager, "remove", bodies[4])
  t.call(t.manager, "advance", 1)
  t.check()
  t.call(bodies[5], "look_at", 0, 3, 1)
  t.call(bodies[7], "set_matrix", t.call(bodies[5], "get_matrix", "row"), "row")
  t.call(bodies[7], "get_orientation")
  t.call(bodies[4], "get_velocity")
end

function CHAPTERS.rollback(t)
  local manager, bodies, shapes = t.manager, t.scene.bodies, one_of_each(t)
  for i = 1, 6 do
    t.add("ball" .. i, i % 2, 1.2 * i, { tags = { "tag" .. i % 3 }, continuous = i == 1, velocity = { 0, 0, i % 2 } })
  end
  t.watch(0, stc.ANY)
  t.call(bodies[2], "attach", bodies[3])
  t.call(bodies[4], "set_ignored", bodies[5], true)
  t.call(manager, "settle")
  t.call(manager, "move_by", bodies[1], 1, 0, 0)
  local early = t.call(manager, "save_state")
  t.call(bodies[5], "add_shape", shapes[3])
  t.call(bodies[5], "set_shape_transform", shapes[3], { 0, 1, 0 })
  t.call(bodies[5], "set_type", "new")
  t.call(bodies[6], "set_tag", "new", true)
  t.call(bodies[2], "detach")
  t.call(bodies[4], "set_ignored", bodies[5], false)
  t.call(manager, "remove", bodies[3])
  t.add("late", 0, 7)
  t.call(manager, "advance", 0.5)
  t.check()
  local late = t.call(manager, "save_state")
  t.call(manager, "restore_state", early)
  t.check()
  t.call(manager, "save_state", early)
  t.call(manager, "restore_state", late)
  t.call(manager, "shift", -100, 0, 0)
  t.call(bodies[5], "get_shape_transform", shapes[3])
  t.check()
end

function CHAPTERS.script_shapes(t)
  local orb = t.try(define_ball, stc, "orb", t.hook)
  local shape = t.step(orb, { name = "halo", center = { 0, 0, 0 }, radius = 1 })
  local trap = t.add("trap", "trap", 0, { shapes = { shape, t.ball } })
  t.add("snare", "trap", 1.5, { shapes = { shape } })
  local hero = t.add("hero", "hero", 1)
  t.watch("trap", "hero")
  t.check()
  t.call(trap, "set_shape_transform", "halo", { 0, 0.5, 0 })
  t.call(t.manager, "query", hero, t.accept_all)
  t.call(t.manager, "query_point", 1, 0, 0)
  t.call(t.call(trap, "clone"), "get_world_shapes")
  t.call(t.call(shape, "get_transformed_copy", { 1, 0, 0 }), "get_touching_shapes", trap)
  t.try(define_ball, stc, "orb", t.hook)
  t.call(hero, "translate", 2, 0, 0)
  t.check()
end

-- Enough bodies and frames for the broad phase to change its strategies. Only the count of each check is kept.
function CHAPTERS.crowd(t)
  local manager, bodies = t.manager, t.scene.bodies
  local function place(i, frame)
    local x = (i * 7 + frame) % 23 + (frame == 2 and i == 5 and 1e5 or 0)
    bodies[i]:set_position(x, i * 5 % 17, i * 3 % 19)
  end
  t.call(manager, "on_exit", "many", "many", t.hook_once)
  t.call(manager, "on_exit", "shots", "few", t.hook_once)
  for i = 1, 500 do
    bodies[i] = stc.body({ type = i <= 200 and "many" or i <= 490 and "shots" or "few", shapes = { t.ball or nil } })
    t.try(manager.add, manager, bodies[i])
  end
  for frame = 1, 140 do
    for i = 1, (frame < 5 or frame == 139) and #bodies or 2 do
      place(i, frame)
    end
    t.check()
    if frame % 45 == 3 then t.call(manager, "nearest", 9, 9, 30, 50) end
  end
  t.call(manager, "on_exit", "many", "shots", t.hook_once)
  for _ = 1, 4 do
    for i = 491, 500 do
      bodies[i]:translate(0.1, 0, 0)
    end
    t.check()
  end
end

function CHAPTERS.files(t)
  local text = "o roof\nv 0 0 0\nv 2 0 0\nv 1 0 0.5\nv 1 0 2\nf 1 2 3 4\ng wall\nusemtl brick\nv 0 1 0\nf 1 \\\n2 -1\n"
  t.step(stc.mesh, (t.step(stc.parse_obj, "usemtl tile\n" .. text)))
  t.step(stc.parse_obj, text .. "f 1 2 9\n")
  for i, shape in ipairs(one_of_each(t)) do
    t.add("drawn" .. i, "drawn", i, { shapes = { shape } })
  end
  t.call(t.manager, "draw", t.hook_once)
  t.call(t.manager, "draw", t.hook_once, t.accept_all)
  t.try(t.manager.get_stats, t.manager)
end

function CHAPTERS.levels(t)
  local sampler = Builder.sampler()
  local binary, embedded, text = sampler:binary(), Builder.triangle():text(), Builder.triangle():text("a.bin")
  local _, nodes = t.try(stc.parse_gltf, binary)
  for _, body in ipairs(t.step(stc.make_bodies, nodes or {}, { type = "level" }) or {}) do
    t.call(body, "get_bounds")
  end
  t.step(stc.mesh, (t.try(stc.parse_gltf, embedded)))
  t.step(stc.mesh, (t.try(stc.parse_gltf, text, function()
    t.hook()
    return sampler.data
  end)))
  t.step(stc.parse_gltf, text)
end

-- While a recorder lives, checks and queries write in its journal. Running out of memory there is like doing so in the
-- event's callback, which is not called again, so this rule has none.
function CHAPTERS.recorded(t)
  local manager, probe = t.manager, t.step(stc.hull, { points = cloud(5) })
  t.scene.recorder = t.try(stc.recorder, manager)
  local shot = t.add("shot", "shot", -5, { continuous = true, tags = { "hot" } })
  local target = t.add("target", "target", 0)
  t.add("terrain", "terrain", 9, { shapes = { t.step(stc.heightfield, { heights = { { 0, 1 }, { 1, 0 } } }) } })
  t.call(manager, "listen", "shot", "target")
  for _ = 1, 2 do
    t.call(shot, "translate", 5, 0, 0)
    t.check()
    t.call(manager, "is_touching", shot, target)
    t.call(manager, "raycast_all", -9, 0, 0, 9, 0, 0, { types = { "shot", "target" }, ignore = target })
    t.call(manager, "sweep", probe, 12, 0, 0, t.accept_all)
    t.call(manager, "query", shot)
    t.call(manager, "move_by", target, 0, 0.1, 0, { filter = "terrain" })
    t.call(manager, "shift", 0, 1, 0)
    t.try(function() return t.scene.recorder and t.scene.recorder:note("seen", 1, 2, 3):capture() end)
  end
end

-- What is written in Lua is not all or nothing, so each try starts afresh.
function CHAPTERS.tools(t)
  t.step(function()
    local manager = stc.manager()
    local catalog = stc.catalog({ goblin = { type = "enemy", shapes = { t.ball }, data = { hp = 1 } } })
    local a = stc.GameObject:new({ body = catalog:create("goblin"), manager = manager })
    local b = manager:add(catalog:create("goblin"))
    local recorder = stc.recorder(manager)
    manager:on_enter("enemy", "enemy", t.hook)
    a:translate(0.5, 0, 0)
    manager:check_collisions()
    recorder:capture()
    manager:explain(a:get_body(), b)
    local character = stc.character({ body = b })
    character:update(0.1, 1, 0, 0)
    character:restore_state(character:save_state())
  end)
end

local function describe(value)
  if type(value) == "userdata" then
    local kind = getmetatable(value).__name
    return (kind == "stc.Body" or kind == "stc.Shape") and tostring(value:get_name()) or kind
  end
  if type(value) ~= "table" then return tostring(value) end
  local items = {}
  for key, item in pairs(value) do
    assert(item ~= false or type(key) ~= "number", "a list has a hole")
    items[#items + 1] = key .. "=" .. describe(item)
  end
  table.sort(items)
  return "{" .. table.concat(items, ",") .. "}"
end

local function new_guide(rig, scene, values)
  local t = { try = rig.try, hook = rig.hook, scene = scene, manager = scene.manager }
  local hooked = false

  function t.record(...)
    for i = 1, select("#", ...) do
      values.count = values.count + 1
      values[values.count] = select(i, ...) or false
    end
    return ...
  end

  function t.step(fn, ...)
    if fn then return t.record(rig.try(fn, ...)) end
  end

  function t.call(object, method, ...) return t.step(object and object[method], object, ...) end

  function t.check() t.call(t.manager, "check_collisions") end

  function t.add(name, type, x, fields)
    fields = fields or {}
    fields.name, fields.type, fields.position, fields.shapes = name, type, { x, 0, 0 }, fields.shapes or { t.ball }
    local body = t.step(stc.body, fields)
    scene.bodies[#scene.bodies + 1] = body
    t.call(t.manager, "add", body)
    return body
  end

  function t.watch(type_a, type_b, on_enter)
    for _, kind in ipairs({ "on_enter", "on_collision", "on_exit" }) do
      t.call(t.manager, kind, type_a, type_b, function(a, b)
        t.hook()
        t.record(kind, a, b)
        if on_enter and kind == "on_enter" then on_enter(a, b) end
      end)
    end
  end

  function t.accept_all()
    t.hook()
    return true
  end

  function t.hook_once()
    if hooked then return end
    hooked = true
    t.hook()
  end

  t.ball = stc.sphere({ radius = 0.75 })
  return t
end

local tour = { chapters = {} }
for name in pairs(CHAPTERS) do
  tour.chapters[#tour.chapters + 1] = name
end
table.sort(tour.chapters)

-- What a rig may meddle with.
function tour.new_scene() return { manager = stc.manager(), bodies = {}, shapes = {} } end

-- Returns all that the chapter saw, as text.
function tour.run(chapter, rig, scene)
  local values = { count = 0 }
  for i = 1, 2000 do
    values[i] = false
  end
  CHAPTERS[chapter](new_guide(rig, scene or tour.new_scene(), values))
  local words = {}
  for i = 1, values.count do
    words[i] = describe(values[i])
  end
  return table.concat(words, " ")
end

local function results(ok, ...)
  if ok then return ... end
end

-- A `try` that lets any call fail.
function tour.shrug(fn, ...) return results(pcall(fn, ...)) end

-- A `try` that lets none.
function tour.insist(fn, ...) return fn(...) end

return tour
