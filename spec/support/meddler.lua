-- Finalizers, and the worst that they can do to a scene of the tour.
local stc = require("stc")

local meddler = {}

-- Returns an object that calls `action` when it is finalized.
function meddler.finalizer(action)
  if not newproxy then return setmetatable({}, { __gc = action }) end
  local proxy = newproxy(true)
  getmetatable(proxy).__gc = action
  return proxy
end

function meddler.finalize_by_hand(object)
  local finalize = getmetatable(object).__gc
  if finalize then finalize(object) end
end

-- Calls `action` from a finalizer in each cycle of the collector, until the function returned is called.
function meddler.in_every_cycle(action)
  local stopped = false
  local function again()
    if stopped then return end
    meddler.finalizer(again)
    action()
  end
  meddler.finalizer(again)
  return function() stopped = true end
end

local function new_body(random)
  return stc.body({ type = random:integer(0, 3), position = random:vec(0, 3), shapes = { stc.sphere({ radius = 1 }) } })
end

local DEEDS = {
  function(manager, _, random) return #manager < 60 and manager:add(new_body(random), new_body(random)) end,
  function(manager, body) manager:add(body) end,
  function(manager, body) manager:remove(body) end,
  function(manager, body) return manager:remove(body), stc.manager():add(body) end,
  function(manager) manager:check_collisions() end,
  function(manager, body) manager:query(body) end,
  function(manager)
    manager:raycast_all(-9, 0, 0, 50, 0, 0, function() return true end)
  end,
  function(manager, body) manager:move_by(body, 1, -1, 0) end,
  function(manager, body)
    manager:on_enter(body:get_type(), 0, function(a) manager:remove(a) end)
  end,
  function(manager, body) manager:off(body:get_type(), 0) end,
  function(manager, body) manager:separate(body:get_type()) end,
  function(manager, body)
    manager:listen(body:get_type(), stc.ANY, { exit = function() end })
  end,
  function(manager, _, random)
    return random:chance(0.2) and manager:set_rules(function() end)
  end,
  function(_, body, random) body:set_tag("tag" .. random:integer(0, 9), random:chance(0.5)) end,
  function(_, body, random) new_body(random):attach(body) end,
  function(_, body, random) body:attach(new_body(random)) end,
  function(_, body) body:detach() end,
  function(manager, body, random) return body:set_velocity(random:vec(-1, 1)), manager:advance(0.5) end,
  function(manager, body)
    local state = manager:save_state()
    manager:remove(body)
    manager:restore_state(state)
  end,
  function(manager) manager:shift(1, 0, 0):settle() end,
  function(_, body, random) body:set_position(random:vec(0, 3)) end,
  function(_, body, random) body:set_type("type " .. random:integer(1, 200)) end,
  function(_, body, random) body:set_enabled(random:chance(0.7)) end,
  function(_, body, random) body:set_ignored(new_body(random), true) end,
  function(_, body) return #body:get_shapes() < 20 and body:add_shape(stc.sphere({ radius = 0.5 })) end,
  function(_, body, random) body:remove_shape(random:pick(body:get_shapes())) end,
  function(_, body, random) body:set_shape_transform(random:pick(body:get_shapes()), { 0, 0.5, 0 }) end,
  function(_, body) body:clone():get_world_shapes() end,
  function(_, _, random, shapes) random:pick(shapes):apply_transform(random:pick(shapes), { 1, 0, 0 }) end,
  function(_, _, random, shapes) stc.body({ shapes = { random:pick(shapes) } }) end,
  function(manager, _, random) return random:chance(0.2) and manager:clear() end,
  function(manager, _, random) return random:chance(0.2) and manager:clear_callbacks() end,
  function(manager, _, random) return random:chance(0.03) and meddler.finalize_by_hand(manager) end,
}

-- Does something at random, most often to the newest body. It may well be refused.
function meddler.meddle(scene, random)
  local body = random:chance(0.5) and scene.bodies[#scene.bodies] or random:pick(scene.bodies)
  pcall(random:pick(DEEDS), scene.manager, body, random, scene.shapes)
end

return meddler
