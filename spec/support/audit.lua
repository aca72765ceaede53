-- Fails unless a manager is whole, whatever it went through: it agrees with its bodies, and its checks and queries
-- agree with a loop over them. It replaces the manager's callbacks, and its bodies stop ignoring each other and
-- leave their parents.
local core = require("stc.core")

-- Ground stays met across the small gap that `move_by` leaves.
local function stands_on(manager, a, b)
  local _, by_walking = core.get_outlook(manager, a, b)
  return by_walking and a:get_distance(b) < 0.01
end

local function touching_pairs(bodies, also)
  local list = {}
  for i, a in ipairs(bodies) do
    for j = i + 1, #bodies do
      local b = bodies[j]
      if a:is_enabled() and b:is_enabled() and (a:get_collision(b) or also and also(a, b)) then
        a:set_ignored(b, false)
        list[#list + 1] = i .. "-" .. j
      end
    end
  end
  return table.concat(list, " ")
end

return function(manager)
  local bodies, place, types, seen = manager:get_bodies(), {}, {}, {}
  assert(#bodies == #manager and #bodies == manager:get_stats().bodies, "the counts of bodies differ")
  for i, body in ipairs(bodies) do
    assert(not place[body] and manager:has(body) and body:get_manager() == manager, "a body is listed wrongly")
    place[body], types[body:get_type()] = i, true
  end
  if #bodies == 0 then
    local _, result = pcall(manager.check_collisions, manager)
    return assert(result == 0 or tostring(result):find("was finalized"), "an empty manager gave " .. tostring(result))
  end

  for _, body in ipairs(bodies) do
    assert(not body:get_parent() or place[body:get_parent()], "a family is only partly in the manager")
    body:detach()
  end
  manager:clear_callbacks()
  assert(manager:check_collisions() == 0, "pairs touch without a rule")
  local expected = touching_pairs(bodies, function(a, b) return stands_on(manager, a, b) end)
  local function note(a, b) seen[#seen + 1] = math.min(place[a], place[b]) .. "-" .. math.max(place[a], place[b]) end
  for type_a in pairs(types) do
    for type_b in pairs(types) do
      manager:on_enter(type_a, type_b, note)
      manager:on_exit(type_a, type_b, error)
    end
  end
  manager:check_collisions()
  manager:check_collisions()
  assert(table.concat(seen, " ") == expected, ("entered: %s\nexpected: %s"):format(table.concat(seen, " "), expected))

  seen = {}
  for i, a in ipairs(bodies) do
    for _, b in ipairs(a:is_enabled() and manager:query(a) or {}) do
      if place[b] > i then note(a, b) end
    end
  end
  assert(table.concat(seen, " ") == touching_pairs(bodies), "queries disagree with the bodies")
end
