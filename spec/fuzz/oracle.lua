-- What a check and a query must find, by a loop over the bodies. Pairs that only graze may go either way.
local core = require "stc.core"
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

local function may_meet(ignored, a, b) return a ~= b and b:is_enabled() and not (ignored[a] and ignored[a][b]) end

-- The least and the most bodies of the manager that `body` touches, among those that `wanted` accepts.
function oracle.count_touching(candidates, ignored, body, wanted)
  local least, most = 0, 0
  for _, other in ipairs(candidates) do
    if wanted(other) and may_meet(ignored, body, other) and body:get_collision(other) then
      most = most + 1
      if most > MOST_FOR_A_LOOP then return least, math.huge end
      if overlap_clearly(body, other) then least = least + 1 end
    end
  end
  return least, most
end

-- The same for the pairs of a check. In a crowd, queries stand in for the loop: they search in another way.
function oracle.count_pairs(manager, ignored)
  local ruled, bodies, later = {}, manager:get_bodies(), {}
  for _, rule in ipairs(core.get_rules(manager)) do
    for side = 1, 2 do
      ruled[rule[side]] = ruled[rule[side]] or {}
      ruled[rule[side]][rule[3 - side]] = true
    end
  end
  local least, most = 0, 0
  for i = #bodies, 1, -1 do
    local body = bodies[i]
    local partners = body:is_enabled() and ruled[body:get_type()]
    if partners then
      local function wanted(other) return later[other] and partners[other:get_type()] end
      local candidates = #bodies > MOST_FOR_A_LOOP and manager:query(body) or bodies
      local low, high = oracle.count_touching(candidates, ignored, body, wanted)
      least, most = least + low, most + high
      if most > 200 then return least, math.huge end
    end
    later[body] = true
  end
  return least, #bodies > MOST_FOR_A_LOOP and math.huge or most
end

return oracle
