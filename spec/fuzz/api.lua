-- Plays a fuzzer's input as calls on two managers, whose callbacks, filters and shape functions make calls of their
-- own. A call may raise one of stc's errors; it may not give a NaN or disagree with spec/fuzz/oracle.lua.
local input = ...
local oracle = require "spec.fuzz.oracle"
local random = require "spec.support.random"
local script_ball = require "spec.support.script_ball"
local stc = require "stc"
local values = require "spec.fuzz.values"(input)

local byte, number, pick, flag, vec, xyz = input.byte, input.number, values.pick, values.flag, values.vec, values.xyz
local unpack = table.unpack or unpack

local MOST_ACTIONS, MOST_NESTING, MOST_BODIES = 150, 4, 400
local game, act

local function must(condition, message)
  if not condition then input.fail(message) end
end

local function finite(...)
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    must(type(value) ~= "number" or math.abs(value) < math.huge, "a result is not finite")
  end
  return ...
end

local function body() return pick(game.bodies) end
local function shape() return pick(game.shapes) end
local function subject() return flag() and shape() or body() end
local function manager() return game.managers[byte() < 240 and 1 or 2] end
local function replace(list, value) list[byte() % #list + 1] = value end

-- The body of every function that stc calls.
local function meddle()
  if game.quiet or input.left() == 0 then return end
  local choice = byte()
  if choice == 255 then error("on purpose", 0) end
  if choice == 254 then coroutine.yield() end
  if choice >= 128 then act() end
end

local function judge()
  meddle()
  return byte() % 4 ~= 3
end

local function callback(a, b)
  if input.left() > 0 and flag() then
    replace(game.bodies, flag() and a or b)
    finite(select(2, pcall(a[pick({ "get_contact", "get_impact", "get_touching_shapes" })], a, b)))
  end
  meddle()
end

local function filter()
  local choice = byte() % 8
  if choice == 4 or choice == 5 then return values.selector() end
  if choice == 6 then return { types = flag() and values.type() or nil, ignore = { body(), body() } } end
  if choice == 3 then return { from_inside = true } end
  if choice == 7 then return judge end
end

-- Asks the oracle, with the script's functions kept from acting. Nil if it met a pair of shapes with no test.
local function quietly(question, ...)
  if game.placing then return end
  local was_quiet = game.quiet
  game.quiet = true
  local ok, least, most = pcall(question, ...)
  game.quiet = was_quiet
  if ok then return least, most end
end

-- A query from within `transform` or `bounds` cannot see the bodies that still wait for those, so it is not judged.
local function meddle_in_shape(name)
  local was_placing = game.placing
  game.placing = was_placing or name ~= "test"
  local ok, message = pcall(meddle)
  game.placing = was_placing
  if not ok then error(message, 0) end
end

local function define_ball() return script_ball(stc, "ball", meddle_in_shape) end

local function check()
  local checked = manager()
  local least, most = quietly(oracle.count_pairs, checked)
  if game.travelled then most = math.huge end
  local count = checked:check_collisions()
  if least then must(count >= least and count <= most, ("%d pairs, not %d to %s"):format(count, least, most)) end
end

local function query()
  local asked, probe = manager(), body()
  local function all() return true end
  local least, most = quietly(oracle.count_touching, asked:get_bodies(), probe, all)
  local count = #asked:query(probe)
  if least then must(count >= least and count <= most, ("%d found, not %d to %s"):format(count, least, most)) end
end

local function cast()
  local asked, from, to = manager(), vec(), vec()
  local latest = quietly(oracle.clear_hit, asked:get_bodies(), from, to)
  local struck, fraction = asked:raycast(from, to)
  if latest then must(struck and fraction <= latest, "a ray passed through a body") end
  if struck then must(struck:raycast(from, to) == fraction, "the manager's ray and the body's differ") end
end

local function pose_shape()
  local posed = body()
  local own = posed:get_shapes()
  posed:set_shape_transform(#own > 0 and pick(own) or shape(), vec(), values.scale(), values.orientation())
end

local function spawn()
  local new = stc.body({ type = values.type(), shapes = { shape() }, position = vec() })
  replace(game.bodies, manager():add(new))
end

local function scatter(bodies)
  local dice, spread = random(byte()), vec()
  local function along(k) return dice:number(-1, 1) * math.min(8 * math.abs(spread[k]), 1e6) end
  for i = 1, #bodies, 1 + byte() % 3 do
    bodies[i]:set_position(along(1), along(2), along(3))
  end
end

-- Enough bodies for the broad phase's special strategies.
local function spawn_crowd()
  local host, model, crowd = manager(), body(), {}
  if byte() < 224 or #model:get_shapes() > 1 or model:get_shapes()[1] ~= game.crowd_shape then return end
  for i = 1, math.min(byte(), MOST_BODIES - #host) do
    crowd[i] = host:add(model:clone({ type = i % 8 == 0 and "b" or "a" }))
  end
  scatter(crowd)
end

local function move_options()
  game.travelled = true
  local options = flag() and { filter = filter(), step_height = math.abs(number()), snap = math.abs(number()) } or {}
  if flag() then
    options.up, options.max_slope = values.direction(), byte() / 170
    options.accept, options.on_hit = flag() and judge or nil, flag() and meddle or nil
  end
  if flag() then
    options.one_way, options.lock = filter(), flag() and values.direction() or nil
  end
  return options
end

local function move_by()
  local options = move_options()
  options.dry_run = byte() >= 224 or nil
  finite(manager():move_by(body(), vec(), options))
end

local function walk()
  local fields = move_options()
  fields.body = body()
  local character = stc.character(fields)
  for _ = 1, byte() % 4 do
    character:update(byte() / 256, xyz())
    if flag() then character:jump(math.abs(number())) end
    meddle()
  end
  finite(character:get_vertical_speed(), character:get_ground())
end

local function finalize()
  local object = pick({ subject, subject, manager })()
  local finalizer = byte() >= 224 and getmetatable(object).__gc
  if finalizer then finalizer(object) end
end

local function with_filter(method, make_arguments)
  return function()
    local asked, arguments = manager(), { make_arguments() }
    arguments[#arguments + 1] = filter()
    finite(asked[method](asked, unpack(arguments)))
  end
end

local function segment() return number(), number(), number(), xyz() end

local function between_subjects(method)
  return function()
    local a = subject()
    finite(a[method](a, subject()))
  end
end

local function register(method)
  return function()
    local host = manager()
    host[method](host, values.selector(), values.selector(), byte() < 224 and callback)
  end
end

local function listen()
  local callbacks = { [pick({ "enter", "collision", "exit" })] = flag() and callback or nil }
  game.listeners[byte() % 3] = manager():listen(values.selector(), values.selector(), callbacks)
end

local function stop_listening()
  local listener = game.listeners[byte() % 3]
  if listener then listener:remove() end
end

local function reload()
  manager():set_rules(function()
    register("on_enter")()
    listen()
    meddle()
  end)
end

local function list_touching()
  local asked, probe = manager(), body()
  for _, other in ipairs(asked:get_touching(probe)) do
    must(asked:is_touching(other, probe), "get_touching and is_touching differ")
  end
  asked:get_touching(probe, filter(), game.out)
end

local function save()
  local slot = byte() % 3
  game.states[slot] = manager():save_state(flag() and game.states[slot] or nil)
end

-- It may bring back paths and meetings.
local function restore()
  local state = game.states[byte() % 3]
  if state then game.travelled = manager():restore_state(state) end
end

local function edit()
  local edited = flag() and body():get_shapes()[1] or shape()
  local function place() return 1 + byte() % 2 end
  if edited:get_type() == stc.GRID then
    edited:set_cell(place(), place(), 1, byte() % 3):fill(3, 1, 2, place(), place(), place(), byte() % 3)
  elseif flag() then
    edited:set_height(place(), place(), number())
  else
    edited:set_hole(place(), place(), flag())
  end
end

local actions = {
  edit,
  edit,
  check,
  check,
  check,
  query,
  spawn,
  spawn,
  spawn_crowd,
  move_by,
  move_by,
  function() body():set_ignored(body(), flag()) end,
  finalize,
  register("on_enter"),
  register("on_collision"),
  register("on_exit"),
  with_filter("raycast", segment),
  with_filter("raycast_all", segment),
  with_filter("query", subject),
  with_filter("query_point", xyz),
  with_filter("sweep", function() return subject(), xyz() end),
  with_filter("sweep_all", function() return subject(), xyz() end),
  with_filter("fits", function() return body(), xyz() end),
  with_filter("nearest", function() return number(), number(), number(), math.abs(number()) end),
  between_subjects("get_collision"),
  between_subjects("get_contact"),
  between_subjects("get_separation"),
  between_subjects("get_distance"),
  between_subjects("get_touching_shapes"),
  function() finite(subject():raycast(segment())) end,
  function() replace(game.shapes, values.shape()) end,
  function() replace(game.bodies, manager():add(stc.body({ type = values.type(), shapes = { values.shape() } }))) end,
  function() replace(game.shapes, define_ball()({ center = { 0, 0, 0 }, radius = math.abs(number()) })) end,
  function() replace(game.shapes, shape():get_transformed_copy(vec(), values.scale(), values.orientation())) end,
  function() replace(game.shapes, body():get_world_shapes()[1] or shape()) end,
  function() shape():apply_transform(shape(), vec(), values.scale(), values.orientation()) end,
  function() return shape():get_params(), tostring(subject()), subject():get_bounds() end,
  function() replace(game.bodies, body():clone({ position = vec() })) end,
  function() body():set_position(xyz()) end,
  function() body():translate(xyz()) end,
  function() body():teleport(xyz()) end,
  function() body():set_scale(values.scale()) end,
  function() body():set_orientation(values.orientation()) end,
  function() body():rotate(number(), values.direction()) end,
  function() finite(body():to_local(vec())) end,
  function() finite(body():to_world(vec())) end,
  function() body():set_type(values.type()) end,
  function() body():set_enabled(byte() % 4 ~= 3) end,
  function() game.travelled = body():set_continuous(byte() % 4 ~= 3) end,
  function() body():add_shape(shape()) end,
  function() body():remove_shape(shape()) end,
  pose_shape,
  cast,
  function() manager():add(body(), body()) end,
  function() manager():remove(body()) end,
  function() return byte() >= 192 and manager():clear() end,
  function() return byte() >= 192 and manager():clear_callbacks() end,
  function() manager():off(values.selector(), values.selector()) end,
  function() scatter(manager():get_bodies(values.selector(), flag() and game.out or nil)) end,
  function() return manager():explain(body(), body()), manager():get_stats() end,
  function()
    return #manager() < 10 and byte() >= 224 and manager():draw(flag() and meddle or finite, flag() and judge or nil)
  end,
  function()
    game.recorder = game.recorder or stc.recorder(manager(), { max_frames = 2 })
    return #game.managers[1] + #game.managers[2] < 20 and byte() >= 192 and game.recorder:note("n", xyz()):capture()
  end,
  function() stc.GameObject:new({ body = body():clone(), manager = manager() }):translate(xyz()) end,
  walk,
  function() return #manager() < 40 and manager():separate(values.selector(), move_options()) end,
  function() body():set_tag(values.tag(), flag()) end,
  listen,
  stop_listening,
  reload,
  list_touching,
  function() body():attach(body()) end,
  function() body():detach() end,
  function() finite(body():set_local_transform(vec(), values.scale(), values.orientation()):get_local_transform()) end,
  function() finite(body():set_velocity(xyz()):get_velocity()) end,
  function() finite(body():set_angular_velocity(xyz()):get_angular_velocity()) end,
  function() manager():advance(math.abs(number())) end,
  function() finite(body():look_at(vec(), flag() and values.direction() or nil):get_orientation()) end,
  function() finite(unpack(body():set_matrix(body():get_matrix(flag() and "row" or nil)):get_matrix())) end,
  save,
  restore,
  function() manager():settle() end,
  function() manager():shift(xyz()) end,
  function() finite(body():get_shape_transform(shape())) end,
  function() coroutine.wrap(act)() end,
  function() return byte() >= 240 and collectgarbage() end,
  function()
    for _ = 1, byte() % 40 do
      manager():check_collisions()
    end
  end,
}

function act()
  if game.actions == MOST_ACTIONS or game.nesting == MOST_NESTING then return end
  game.actions, game.nesting = game.actions + 1, game.nesting + 1
  local ok, message = pcall(pick(actions))
  game.nesting = game.nesting - 1
  if ok then return end
  if os.getenv("FUZZ_SHOW") then print(message) end
  must(not message:find("attempt to") or message:find("yield"), message)
  must(not message:find("out of memory") and not message:find("not enough memory"), message)
end

return function()
  local ball = stc.sphere({ radius = 0.5 })
  game = { actions = 0, nesting = 0, bodies = {}, listeners = {}, states = {}, out = {}, crowd_shape = ball }
  game.managers = { stc.manager(), stc.manager({ types = { "a", "b", 4 }, tags = { "red", "hot" } }) }
  game.shapes = { ball, stc.obb({ half_extents = { 1, 0.5, 1 } }), stc.capsule({ radius = 0.25, height = 1 }), ball }
  for i = 1, 6 do
    local fields = { type = i < 4 and "a" or "b", shapes = { game.shapes[i % 4 + 1] }, position = { i - 3, 0, 0 } }
    game.bodies[i] = game.managers[1]:add(stc.body(fields))
  end
  game.managers[1]:on_enter("a", "a", callback)
  game.managers[1]:on_collision("a", "b", callback)
  game.managers[1]:on_exit("b", "a", callback)
  while input.left() > 0 and game.actions < MOST_ACTIONS do
    act()
  end
  pcall(check)
  game = nil
  collectgarbage()
end
