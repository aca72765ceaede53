-- One of each kind of object in a steady scene, good arguments for every function, and a snapshot to show any change.
local Builder = require("spec.support.gltf_builder")
local define_ball = require("spec.support.script_ball")
local meddler = require("spec.support.meddler")
local stc = require("stc")

local function yes() return true end

local function same(params) return params end

local function unit_bounds() return -1, -1, -1, 1, 1, 1 end

local orb = define_ball(stc, "fixture orb")
local _, SPARE = stc.define_shape({ name = "fixture spare", transform = same, bounds = unit_bounds })

local SLAB = stc.aabb({ min = { 0, 0, 0 }, max = { 1, 0.5, 1 } })
local GLTF = Builder.triangle():binary()

local fixture = { orb = orb }

function fixture.new()
  local f = { manager = stc.manager(), ball = stc.sphere({ name = "ball", radius = 1 }), events = 0 }
  f.shape, f.finalized = stc.sphere({ radius = 2 }), stc.manager()
  f.grid = stc.grid({ size = { 3, 3, 3 } })
  f.field = stc.heightfield({ heights = { { 0, 0, 0 }, { 0, 0, 0 } } })
  f.body = stc.body({ name = "hero", type = "a", shapes = { f.ball }, continuous = true })
  f.other = stc.body({ type = "b", shapes = { f.ball }, position = { 1.5, 0, 0 } })
  f.loose = stc.body({ type = "a", shapes = { f.ball } })
  f.manager:add(f.body:attach(stc.body({})):get_parent(), f.other)
  f.object = stc.GameObject:new({ body = f.other, manager = f.manager })
  f.catalog = stc.catalog({ a = { shapes = { f.ball } } })
  f.character = stc.character({ body = f.body, filter = "b" })
  f.listener = f.manager:listen("a", { tags = "t" })
  f.recorder = stc.recorder(f.manager)
  meddler.finalize_by_hand(f.finalized)
  for kind, weight in pairs({ on_collision = 1, on_enter = 10, on_exit = 100 }) do
    f.manager[kind](f.manager, "a", "b", function() f.events = f.events + weight end)
  end
  f.manager:check_collisions()
  f.state = f.manager:save_state()
  return f
end

-- A check is part of it, since only that shows a broken pair, an ignored body or a changed rule.
function fixture.snapshot(f)
  local values, count = {}, 0
  local function add(...)
    for i = 1, select("#", ...) do
      values[count + i] = select(i, ...) or false
    end
    count = count + select("#", ...)
  end
  f.events = 0
  add(
    f.manager:check_collisions(),
    f.events,
    #f.manager,
    #f.catalog:get_names(),
    f.object:get_body(),
    f.object:get_entity()
  )
  add(f.shape:get_bounds())
  add(f.grid:get_cell(1, 2, 3), f.field:get_height(1, 2), f.field:is_hole(1, 2))
  add((table.unpack or unpack)(f.object:get_node().position))
  for _, body in ipairs({ f.body, f.other, f.loose }) do
    add(body:get_type(), body:get_name(), body:get_data(), body:get_manager(), body:is_enabled(), body:is_continuous())
    add(table.concat(body:get_tags(), " "))
    add(body:get_parent(), #body:get_children())
    add(#body:get_shapes(), body:to_world(1, 2, 3))
    add(body:get_bounds())
    add(body:get_velocity())
    add(body:get_angular_velocity())
  end
  return values
end

local function triangle() return { 0, 0, 0, 1, 0, 0, 0, 0, 1 } end

local function tetrahedron() return { 1, 2, 3, 1, 2, 4, 1, 3, 4, 2, 3, 4 } end

local function body_fields(f)
  return {
    type = "a",
    name = "n",
    tags = { "t", "u" },
    shapes = { f.ball },
    position = { 1, 2, 3 },
    scale = { 1, 2, 3 },
    orientation = { 0, 0, 0, 1 },
    velocity = { 1, 2, 3 },
    angular_velocity = { 1, 2, 3 },
    data = {},
    enabled = true,
    continuous = true,
  }
end

-- Lists of arguments, without `self`. They are tried on every function, so a new one is likely to find its own here.
function fixture.arguments(f)
  local vec, quat = { 1, 2, 3 }, { x = 0, y = 1, z = 0, w = 1 }
  local filter = { types = { "a", "b" }, ignore = { f.loose } }
  local selector = { types = { "a", "b" }, tags = "t", all_tags = { "t" }, except = { tags = { "u" } } }
  local moving =
    { filter = "b", up = { 0, 1, 0 }, max_slope = 1, step_height = 0.1, snap = 0.1, accept = yes, on_hit = yes }
  moving.one_way, moving.lock = "a", { 0, 0, 1 }
  return {
    {},
    { true },
    { "a" },
    { 2 },
    { vec },
    { quat },
    { yes },
    { f.body },
    { f.loose },
    { f.shape },
    { f.manager },
    { "ball" },
    { 1, 2, 3 },
    { 1, 2, 3, 4 },
    { 1, vec },
    { 1, 0, 0, filter },
    { 1, 2, 3, 9, { "a" } },
    { vec, vec },
    { -9, 0, 0, 9, 0, 0 },
    { -9, 0, 0, 9, 0, 0, yes },
    { "a", "b" },
    { "a", "b", yes },
    { f.body, f.other },
    { f.loose, f.body },
    { f.other, true },
    { f.shape, filter },
    { f.shape, 1, 2, 3, "a" },
    { f.body, -1, 0, 0, moving },
    { vec, vec, quat },
    { f.ball, vec, 2, quat },
    { SPARE, stc.OBB, yes },
    { "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n" },
    { GLTF, yes },
    { { { name = "n", position = vec, extras = { tags = "t", collider = "box" }, mesh = { vertices = triangle() } } } },
    {
      { { mesh = { vertices = triangle(), materials = { "m" } } } },
      { type = "a", tags = { "t" }, collider = "hull" },
    },
    { body_fields(f) },
    { "a", body_fields(f) },
    { { a = { type = "a" } } },
    { { types = { "a", 1 }, tags = { "t" } } },
    { f.manager, { title = "t", fps = 30, max_frames = 9 } },
    { { body = f.loose, manager = f.manager, entity = 1, tags = { "t" } } },
    { "a", moving },
    { f.body, vec, { dry_run = true } },
    { { body = f.body, gravity = 9, step_height = 0.1, filter = "b", up = { 0, 1, 0 }, on_hit = yes } },
    { 0.1, 1, 0, 0 },
    { f.character:save_state() },
    { "t", true },
    { selector, {} },
    { stc.ANY, selector },
    { selector, { "a", "b" }, yes },
    { "a", selector, { enter = yes, collision = yes, exit = yes } },
    { f.body, selector, {} },
    { 1, 0, 0, selector, {} },
    { vec, { -9, 0, 0 }, filter, {} },
    { 1, 2, 3, { 0, 1, 0 } },
    { { 2, 0, 0, 1, 0, 2, 0, 2, 0, 0, 2, 3, 0, 0, 0, 1 }, "row" },
    { "row", {} },
    { f.body, 1, 2, 3, filter },
    { f.shape, vec, { from_inside = true }, {} },
    { f.state },
    { { name = "fixture spare", transform = same, bounds = unit_bounds } },
    { { name = "n", radius = 1, center = vec } },
    { { min = { 0, 0, 0 }, max = vec } },
    { { half_extents = vec, center = vec } },
    { { half_extents = vec, orientation = quat } },
    { { normal = vec, point = vec, solid = true } },
    { { normal = vec, distance = 1 } },
    { { radius = 1, height = 3, orientation = quat } },
    { { radius = 1, from = { 0, 0, 0 }, to = vec } },
    { { points = triangle() } },
    { { points = { vec, { 0, 0, 0 } } } },
    { { vertices = triangle(), indices = { 1, 2, 3 } } },
    { { heights = { { 0, 1 }, { 1, 0 } }, spacing = { 1, 2 }, origin = vec } },
    { { heights = { { 0, 1 }, { 1, 0 } }, holes = { { 1, 1 } }, solid = true, material = "m" } },
    { { vertices = { vec, { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }, indices = tetrahedron(), solid = true } },
    { { size = { 2, 1, 1 }, cell_size = vec, origin = vec, cells = { 1, 2 }, palette = { SLAB } } },
    { 1, 2, 3, 3, 3, 3, 7 },
    { 1, 2, true },
  }
end

return fixture
