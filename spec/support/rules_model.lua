-- The seven rules of a check and the paths of fast bodies, by brute force, behind the same calls as stc's.
-- A body is one ball. Nothing is cached but the pairs that owe an exit.
local Body, Manager = {}, {}
Body.__index, Manager.__index = Body, Manager

-- Geometry ------------------------------------------------------------------------------------------------------------

local function minus(p, q) return { p[1] - q[1], p[2] - q[2], p[3] - q[3] } end

local function dot(p, q) return p[1] * q[1] + p[2] * q[2] + p[3] * q[3] end

-- `doubt` is told of each margin that decides an answer, since stc may go either way on a very small one.
local function overlap(a, b, doubt)
  local offset = minus(a.position, b.position)
  local gap = math.sqrt(dot(offset, offset)) - a.radius - b.radius
  doubt(gap)
  return gap <= 0
end

local function path_start(body) return body.continuous and body.start or body.position end

-- The fraction of their paths at which two balls meet, or nil.
local function impact(a, b, doubt)
  local offset = minus(path_start(a), path_start(b))
  local move = minus(minus(a.position, path_start(a)), minus(b.position, path_start(b)))
  local length, distance, reach = math.sqrt(dot(move, move)), math.sqrt(dot(offset, offset)), a.radius + b.radius
  if length == 0 then return nil end
  local ahead = -dot(offset, move) / length
  doubt(distance - reach)
  if distance <= reach then
    doubt(ahead ^ 2 / reach)
    return ahead > 0 and 0 or nil
  end
  if ahead <= 0 then return nil end
  local miss = math.sqrt(math.max(0, distance ^ 2 - ahead ^ 2))
  doubt(miss - reach)
  if miss > reach then return nil end
  local way = ahead - math.sqrt(reach ^ 2 - miss ^ 2)
  return way <= length and way / length or nil
end

-- Bodies --------------------------------------------------------------------------------------------------------------

local function break_pairs(body) body.breaks = body.breaks + 1 end

function Body:get_name() return self.name end

function Body:get_manager() return self.manager end

function Body:get_position() return self.position[1], self.position[2], self.position[3] end

function Body:set_position(x, y, z) self.position = { x, y, z } end

function Body:set_scale(scale) self.radius = self.local_radius * scale end

function Body:teleport(x, y, z)
  self:set_position(x, y, z)
  self.start = self.position
  break_pairs(self)
end

function Body:set_type(type)
  if type ~= self.type then break_pairs(self) end
  self.type = type
end

function Body:set_enabled(enabled)
  if self.enabled and not enabled then break_pairs(self) end
  if enabled and not self.enabled then self.start = self.position end
  self.enabled = enabled
end

function Body:set_continuous(continuous)
  if not self.continuous then self.start = self.position end
  self.continuous = continuous
end

function Body:set_ignored(other, ignored)
  self.ignored[other], other.ignored[self] = ignored, ignored
end

-- Membership and rules ------------------------------------------------------------------------------------------------

function Manager:has(body) return body.manager == self end

function Manager:add(body)
  if body.manager == self then return body end
  assert(not body.manager, "the body belongs to another manager")
  self.added = self.added + 1
  body.manager, body.order, body.start = self, self.added, body.position
  table.insert(self.bodies, body)
  return body
end

function Manager:remove(body)
  for i, member in ipairs(self.bodies) do
    if member == body then
      table.remove(self.bodies, i).manager = nil
      break_pairs(body)
      return true
    end
  end
  return false
end

function Manager:clear()
  while self.bodies[1] do
    self:remove(self.bodies[1])
  end
  for pair in pairs(self.entered) do
    self.entered[pair] = nil
  end
end

function Manager:get_bodies(type)
  local list = {}
  for _, body in ipairs(self.bodies) do
    if type == nil or body.type == type then list[#list + 1] = body end
  end
  return list
end

function Manager:query(subject, type)
  local list = {}
  for _, body in ipairs(self:get_bodies(type)) do
    local seen = body ~= subject and body.enabled and not body.ignored[subject]
    if seen and overlap(subject, body, self.doubt) then list[#list + 1] = body end
  end
  return list
end

-- The callbacks of an unordered pair of types, by kind.
local function rule_of(manager, type_a, type_b)
  local rules = manager.rules
  rules[type_a], rules[type_b] = rules[type_a] or {}, rules[type_b] or {}
  rules[type_a][type_b] = rules[type_a][type_b] or {}
  rules[type_b][type_a] = rules[type_a][type_b]
  return rules[type_a][type_b]
end

for _, kind in ipairs({ "enter", "collision", "exit" }) do
  Manager["on_" .. kind] = function(self, type_a, type_b, callback)
    rule_of(self, type_a, type_b)[kind] = callback and { first_type = type_a, callback = callback } or nil
  end
end

function Manager:off(type_a, type_b)
  local rule = rule_of(self, type_a, type_b)
  rule.enter, rule.collision, rule.exit = nil, nil, nil
end

function Manager:clear_callbacks() self.rules = {} end

-- A check -------------------------------------------------------------------------------------------------------------

local function is_broken(pair) return pair.a.breaks ~= pair.breaks_a or pair.b.breaks ~= pair.breaks_b end

local function by_order(p, q) return p.key < q.key end

local function by_impact(p, q)
  if p.fraction ~= q.fraction then return p.fraction < q.fraction end
  return by_order(p, q)
end

local function meet(manager, a, b)
  if not (a.enabled and b.enabled) or a.ignored[b] or not next(rule_of(manager, a.type, b.type)) then return nil end
  local fraction = impact(a, b, manager.doubt)
  if not overlap(a, b, manager.doubt) and not fraction then return nil end
  local pair = { a = a, b = b, type_a = a.type, type_b = b.type, breaks_a = a.breaks, breaks_b = b.breaks }
  pair.key, pair.fraction = a.order * 1e6 + b.order, fraction or math.huge
  return pair
end

local function detect(manager)
  local touching, bodies = {}, manager.bodies
  for i = 1, #bodies do
    for j = i + 1, #bodies do
      touching[#touching + 1] = meet(manager, bodies[i], bodies[j])
    end
  end
  table.sort(touching, by_impact)
  for i = 2, #touching do
    local fraction = touching[i].fraction
    if fraction > 0 and fraction <= 1 then manager.doubt(fraction - touching[i - 1].fraction) end
  end
  for _, body in ipairs(bodies) do
    body.start = body.position
  end
  return touching
end

-- Returns the pairs that must exit, and notes in each touching pair whether it has entered.
local function compare(manager, touching)
  local by_key, exits = {}, {}
  for _, pair in ipairs(touching) do
    by_key[pair.key] = pair
  end
  for pair in pairs(manager.entered) do
    if not next(rule_of(manager, pair.type_a, pair.type_b)) then
      manager.entered[pair] = nil
    elseif is_broken(pair) or not by_key[pair.key] then
      exits[#exits + 1] = pair
    else
      by_key[pair.key].has_entered = true
    end
  end
  table.sort(exits, by_order)
  return exits
end

local function call(manager, pair, kind)
  local entry = rule_of(manager, pair.type_a, pair.type_b)[kind]
  if not entry then return end
  if entry.first_type == pair.type_a then return entry.callback(pair.a, pair.b) end
  return entry.callback(pair.b, pair.a)
end

local function deliver(manager, exits, touching)
  for _, pair in ipairs(exits) do
    if manager.entered[pair] then
      manager.entered[pair] = nil
      call(manager, pair, "exit")
    end
  end
  for _, pair in ipairs(touching) do
    if not is_broken(pair) and not pair.has_entered then
      manager.entered[pair] = true
      call(manager, pair, "enter")
    end
    if not is_broken(pair) then call(manager, pair, "collision") end
  end
end

function Manager:check_collisions()
  assert(not self.checking, "a callback checked its own manager")
  local touching = detect(self)
  local exits = compare(self, touching)
  self.checking = true
  -- gsub is a C function, so a callback under it cannot yield.
  local ok, failure = pcall(string.gsub, "x", "x", function() deliver(self, exits, touching) end)
  self.checking = false
  if not ok then error(failure, 0) end
  return #touching
end

-- Returns a stand-in for the module.
return function(doubt)
  local model = {}

  function model.sphere(fields) return fields end

  function model.body(fields)
    local radius = fields.shapes[1].radius
    local body = { name = fields.name, type = fields.type, position = fields.position, continuous = fields.continuous }
    body.radius, body.local_radius, body.enabled, body.breaks, body.ignored = radius, radius, true, 0, {}
    return setmetatable(body, Body)
  end

  function model.manager()
    return setmetatable({ bodies = {}, added = 0, rules = {}, entered = {}, doubt = doubt }, Manager)
  end

  return model
end
