-- What a check and a query must find, by a loop over the bodies. Pairs that only graze may go either way.
local core = require "stc.core"
local fits = require("spec.support.model.rules")().fits
local stc = require "stc"

local oracle = {}

local MOST_FOR_A_LOOP = 40

local function largest(limit, value, ...)
  if not value then return limit end
  return largest(math.abs(value) < math.huge and math.max(limit, math.abs(value)) or limit, ...)
end

local function reach(body)
  local most = largest(largest(0, body:get_position()), body:get_bounds())
  for _, shape in ipairs(body:get_world_shapes()) do
    if shape:get_type() == stc.PLANE then most = largest(most, shape:get_params().distance) end
  end
  return most
end

local function overlap_clearly(a, b)
  local ok, depth = pcall(a.get_contact, a, b)
  return ok and depth and depth > 1e-3 * (reach(a) + reach(b)) + 1e-30
end

local function is_shown(body) return not body or body:is_enabled() and is_shown(body:get_parent()) end

local function may_meet(a, b)
  local mine = a
  while mine do
    local its = b
    while its do
      if mine == its or mine:is_ignored(its) then return false end
      its = its:get_parent()
    end
    mine = mine:get_parent()
  end
  return is_shown(b)
end

-- The least and the most bodies of the manager that `body` touches, among those that `wanted` accepts.
function oracle.count_touching(candidates, body, wanted)
  local least, most = 0, 0
  for _, other in ipairs(candidates) do
    if wanted(other) and may_meet(body, other) and body:get_collision(other) then
      most = most + 1
      if most > MOST_FOR_A_LOOP then return least, math.huge end
      if overlap_clearly(body, other) then least = least + 1 end
    end
  end
  return least, most
end

local function side_of(body)
  local tags = {}
  for _, tag in ipairs(body:get_tags()) do
    tags[tag] = true
  end
  return { type = body:get_type(), tags = tags }
end

-- The core lists a selector that matches all as one without fields.
local function spell_any(selector)
  if selector.except then selector.except = spell_any(selector.except) end
  return next(selector) and selector or stc.ANY
end

local function rules_of(manager)
  local rules = core.get_rules(manager)
  for _, rule in ipairs(rules) do
    rule.a, rule.b = spell_any(rule.a), spell_any(rule.b)
  end
  return rules
end

local function have_rule(rules, a, b)
  local view = { side_of(a), side_of(b) }
  for _, rule in ipairs(rules) do
    if fits(rule, view) then return true end
  end
  return false
end

-- The same for the pairs of a check. In a crowd, queries stand in for the loop: they search in another way.
function oracle.count_pairs(manager)
  local rules, bodies, later = rules_of(manager), manager:get_bodies(), {}
  local least, most = 0, 0
  for i = #bodies, 1, -1 do
    local body = bodies[i]
    if is_shown(body) and rules[1] then
      local function wanted(other) return later[other] and have_rule(rules, body, other) end
      local candidates = #bodies > MOST_FOR_A_LOOP and manager:query(body) or bodies
      local low, high = oracle.count_touching(candidates, body, wanted)
      least, most = least + low, most + high
      if most > 200 then return least, math.huge end
    end
    later[body] = true
  end
  return least, #bodies > MOST_FOR_A_LOOP and math.huge or most
end

-- The least fraction at which a ray hits one of the bodies, or nil. A hit counts only if rays beside it hit too.
function oracle.clear_hit(bodies, from, to)
  local least
  for _, body in ipairs(bodies) do
    local fraction = is_shown(body) and body:raycast(from, to)
    local aside = fraction and 1e-4 * largest(reach(body), from[1], from[2], from[3], to[1], to[2], to[3]) + 1e-30
    for i = 0, fraction and 5 or -1 do
      local k, start, finish = i % 3 + 1, { from[1], from[2], from[3] }, { to[1], to[2], to[3] }
      start[k], finish[k] = start[k] + (i < 3 and aside or -aside), finish[k] + (i < 3 and aside or -aside)
      fraction = body:raycast(start, finish) and fraction
    end
    if fraction then least = math.min(least or 1, fraction + 1e-5) end
  end
  return least
end

return oracle
