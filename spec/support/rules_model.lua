-- The rules of a check, of paths and of families, by brute force, behind the same calls as stc's.
-- A body is one ball. Nothing is cached but the pairs that owe an exit and the hits that an error put off.
local new_body = require("spec.support.model.body")
local new_rules = require("spec.support.model.rules")
local paths = require("spec.support.model.paths")
local selectors = require("spec.support.model.selectors")

local Manager = {}
Manager.__index = Manager

local function is_broken(pair) return pair.a.breaks ~= pair.breaks_a or pair.b.breaks ~= pair.breaks_b end

-- Membership ----------------------------------------------------------------------------------------------------------

function Manager:has(body) return body.manager == self end

function Manager:take_in(top)
  for _, body in ipairs(top:subtree()) do
    self.added = self.added + 1
    body.manager, body.order, body.touched, body.spared = self, self.added, {}, {}
    body:begin_anew()
    table.insert(self.bodies, body)
  end
end

function Manager:put_out(top)
  for _, body in ipairs(top:subtree()) do
    body.manager = nil
    body:vanish()
  end
  for i = #self.bodies, 1, -1 do
    if not self.bodies[i].manager then table.remove(self.bodies, i) end
  end
end

function Manager:add(body)
  if body.manager == self then return body end
  assert(not body.manager, "the body belongs to another manager")
  assert(not body.parent, "the body is a child")
  self:take_in(body)
  return body
end

function Manager:remove(body)
  if body.manager ~= self then return false end
  body:detach()
  self:put_out(body)
  return true
end

function Manager:clear()
  while self.bodies[1] do
    self:put_out(self.bodies[1]:root())
  end
  self.entered, self.clears = {}, self.clears + 1
end

function Manager:get_bodies(selector)
  local list = {}
  for _, body in ipairs(self.bodies) do
    if selector == nil or selectors.matches(selector, body) then list[#list + 1] = body end
  end
  return list
end

function Manager:query(subject, selector)
  local list = {}
  for _, body in ipairs(self:get_bodies(selector)) do
    local seen = body:is_shown() and not body:passes_through(subject)
    if seen and paths.overlap(subject, body, self.doubt) then list[#list + 1] = body end
  end
  return list
end

function Manager:is_touching(a, b)
  for pair in pairs(self.entered) do
    if (pair.a == a and pair.b == b or pair.a == b and pair.b == a) and not is_broken(pair) then return true end
  end
  return false
end

function Manager:get_touching(subject, selector)
  local list = {}
  for _, body in ipairs(self:get_bodies(selector)) do
    if self:is_touching(subject, body) then list[#list + 1] = body end
  end
  return list
end

-- Rules ---------------------------------------------------------------------------------------------------------------

for _, kind in ipairs({ "enter", "collision", "exit" }) do
  Manager["on_" .. kind] = function(self, a, b, callback) self.rules:set(kind, a, b, callback) end
end

function Manager:off(a, b) self.rules:off(a, b) end

function Manager:clear_callbacks() self.rules = new_rules() end

function Manager:listen(a, b, callbacks)
  local listener = {}
  function listener.remove() return self.rules:remove(listener) end
  self.rules:listen(listener, a, b, callbacks)
  return listener
end

function Manager:set_rules(fn)
  assert(not self.checking, "a callback reloaded its own manager's rules")
  local old = self.rules
  self.rules, self.reloading = new_rules(), true
  local ok, failure = pcall(fn, self)
  self.reloading = false
  if ok then return end
  self.rules = old
  error(failure, 0)
end

-- Detection -----------------------------------------------------------------------------------------------------------

local function by_order(p, q) return p.key < q.key end

local function by_impact(p, q)
  if p.turn ~= q.turn then return p.turn < q.turn end
  return by_order(p, q)
end

-- A pair's `turn` is the fraction of its impact. Hits that were put off come before those, and other pairs after.
local function meet(manager, a, b, put_off)
  if not (a:is_shown() and b:is_shown()) or a:passes_through(b) then return nil end
  local key = a.order * 1e6 + b.order
  local old = put_off[key]
  local turn = old and old.turn or paths.impact(a, b, a.touched[b], manager.doubt)
  if not paths.overlap(a, b, manager.doubt) and not turn then return nil end
  local view = { { type = a.type, tags = a.tags }, { type = b.type, tags = b.tags } }
  if not manager.rules:any_fits(view) then return nil end
  local pair =
    { a = a, b = b, view = view, breaks_a = a.breaks, breaks_b = b.breaks, key = key, turn = turn or math.huge }
  pair.on_path_of = old and old.on_path_of or { [a] = paths.has_path(a), [b] = paths.has_path(b) }
  return pair
end

local function detect(manager)
  local touching, bodies, put_off = {}, manager.bodies, {}
  for i, pair in ipairs(manager.put_off) do
    pair.turn = i - 1e6
    if not is_broken(pair) then put_off[pair.key] = pair end
  end
  for i = 1, #bodies do
    for j = i + 1, #bodies do
      touching[#touching + 1] = meet(manager, bodies[i], bodies[j], put_off)
    end
  end
  table.sort(touching, by_impact)
  for i = 2, #touching do
    local turn = touching[i].turn
    if turn > 0 and turn <= 1 then manager.doubt(turn - touching[i - 1].turn) end
  end
  for _, body in ipairs(bodies) do
    body.was, body.is_anew, body.touched, body.spared = body.position, false, {}, {}
    body.is_placed = body.is_placed or body:is_shown()
  end
  for _, pair in ipairs(touching) do
    pair.a.touched[pair.b], pair.b.touched[pair.a] = true, true
  end
  manager.put_off = {}
  return touching
end

-- Returns the pairs that have entered, in order, and links each with the same two bodies as they touch now.
local function compare(manager, touching)
  local by_key, entered = {}, {}
  for _, pair in ipairs(touching) do
    by_key[pair.key] = pair
  end
  for pair in pairs(manager.entered) do
    if manager.rules:any_fits(pair.views[1]) then
      entered[#entered + 1] = pair
      pair.now = not is_broken(pair) and by_key[pair.key] or nil
      if pair.now then pair.now.before = pair end
    else
      manager.entered[pair] = nil
    end
  end
  table.sort(entered, by_order)
  return entered
end

-- Delivery ------------------------------------------------------------------------------------------------------------

-- The rules that a pair has entered for are those that fit all of its `views`. It has several only between the exits
-- and the enters that come of a change of tags.
local function has_entered_for(rules, entry, pair)
  for _, view in ipairs(pair and pair.views or {}) do
    if not rules.fits(entry, view) then return false end
  end
  return pair ~= nil
end

local function fix_callbacks(rules, kind, is_due)
  local due = {}
  for _, entry in ipairs(rules.entries) do
    if entry.kind == kind and is_due(entry) then due[#due + 1] = entry end
  end
  return due
end

local function call(manager, pair, view, due)
  local clears = manager.clears
  manager.current = pair
  for _, entry in ipairs(due) do
    if manager.clears == clears and manager.rules:has(entry) then
      local in_order = manager.rules.fits_in_order(entry, view)
      entry.callback(in_order and pair.a or pair.b, in_order and pair.b or pair.a)
    end
  end
end

local function deliver_exit(manager, pair)
  local rules, now = manager.rules, pair.now
  local due = fix_callbacks(
    rules,
    "exit",
    function(entry) return has_entered_for(rules, entry, pair) and not (now and rules.fits(entry, now.view)) end
  )
  local view = pair.views[#pair.views]
  if now then
    table.insert(pair.views, now.view)
  else
    manager.entered[pair] = nil
  end
  call(manager, pair, view, due)
end

local function deliver_touch(manager, pair)
  local rules = manager.rules
  local due = fix_callbacks(
    rules,
    "enter",
    function(entry) return rules.fits(entry, pair.view) and not has_entered_for(rules, entry, pair.before) end
  )
  manager.entered[pair.before or pair] = nil
  manager.entered[pair], pair.views, pair.before = true, { pair.view }, nil
  call(manager, pair, pair.view, due)
  if is_broken(pair) then return end
  rules = manager.rules
  call(
    manager,
    pair,
    pair.view,
    fix_callbacks(rules, "collision", function(entry) return rules.fits(entry, pair.view) end)
  )
end

local function deliver(manager, entered, touching)
  for _, pair in ipairs(entered) do
    if manager.entered[pair] then deliver_exit(manager, pair) end
  end
  for _, pair in ipairs(touching) do
    if not is_broken(pair) then deliver_touch(manager, pair) end
  end
end

local function put_off_hits(manager, touching)
  local failed = manager.current
  for _, pair in ipairs(touching) do
    local is_waiting = pair.turn <= 1 and not pair.views
    if is_waiting and not pair.on_path_of[failed.a] and not pair.on_path_of[failed.b] then
      table.insert(manager.put_off, pair)
    end
  end
end

function Manager:check_collisions()
  assert(not self.checking and not self.reloading, "a manager was checked from its own callback or set_rules")
  local touching = detect(self)
  local entered = compare(self, touching)
  self.checking = true
  -- gsub is a C function, so a callback under it cannot yield.
  local ok, failure = pcall(string.gsub, "x", "x", function() deliver(self, entered, touching) end)
  self.checking = false
  if ok then return #touching end
  put_off_hits(self, touching)
  error(failure, 0)
end

-- Returns a stand-in for the module.
return function(doubt)
  local model = { ANY = selectors.ANY, body = new_body }

  function model.sphere(fields) return fields end

  function model.manager()
    local manager = { bodies = {}, added = 0, clears = 0, rules = new_rules(), entered = {}, put_off = {} }
    manager.doubt = doubt
    return setmetatable(manager, Manager)
  end

  return model
end
