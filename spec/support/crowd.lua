-- A manager of many boxes, balls and floors, with a plain copy of their numbers to check it against.
-- Coordinates and sizes lie on a grid that float32 holds, where these shapes are exact.
local expect = require("spec.support.expect")
local stc = require("stc")

local Crowd = {}
Crowd.__index = Crowd

local function snap(value) return math.floor(value * 8 + 0.5) / 8 end

-- A member is a box with half extents hx, hy, hz, grown by a radius r. A floor is an endless flat box.
local function touch(a, b)
  local reach = a.r + b.r
  local dx = math.abs(a.x - b.x) - a.hx - b.hx
  if dx > reach then return false end
  local dy, dz = math.abs(a.y - b.y) - a.hy - b.hy, math.abs(a.z - b.z) - a.hz - b.hz
  if dy > reach or dz > reach then return false end
  return math.max(dx, 0) ^ 2 + math.max(dy, 0) ^ 2 + math.max(dz, 0) ^ 2 <= reach ^ 2
end

local function key_of(a, b) return math.min(a.order, b.order) * 2 ^ 20 + math.max(a.order, b.order) end

local function join(crowd, member, shape)
  crowd.added = crowd.added + 1
  member.order, member.body =
    crowd.added, crowd.manager:add(stc.body({ type = member.type, shapes = { shape }, data = member }))
  crowd.members[#crowd.members + 1] = member
  return member
end

-- `size` is a ball's radius or a list of a box's half extents.
function Crowd:add(body_type, size, x, y, z)
  local member = { type = body_type, hx = 0, hy = 0, hz = 0, r = 0 }
  local shape
  if type(size) == "table" then
    member.hx, member.hy, member.hz = snap(size[1]), snap(size[2]), snap(size[3])
    shape = stc.aabb({ half_extents = { member.hx, member.hy, member.hz } })
  else
    member.r = snap(size)
    shape = stc.sphere({ radius = member.r })
  end
  return self:move(join(self, member, shape), x, y, z)
end

function Crowd:add_floor(type, y)
  local member = { type = type, hx = math.huge, hy = 0, hz = math.huge, r = 0 }
  return self:move(join(self, member, stc.plane({ normal = { 0, 1, 0 } })), 0, y, 0)
end

function Crowd.move(_, member, x, y, z)
  member.x, member.y, member.z, member.changed = snap(x), snap(y), snap(z), true
  member.body:set_position(member.x, member.y, member.z)
  return member
end

function Crowd:nudge(member, step)
  local random = self.random
  local dx, dy, dz = random:number(-step, step), random:number(-step, step), random:number(-step, step)
  local axes = self.axes
  self:move(member, member.x + dx * axes[1], member.y + dy * axes[2], member.z + dz * axes[3])
end

function Crowd:remove(index)
  local member = table.remove(self.members, index)
  self.manager:remove(member.body)
  member.changed, member.broken = true, true
end

function Crowd.retype(_, member, type)
  if type == member.type then return end
  member.body:set_type(type)
  member.type, member.changed, member.broken = type, true, true
end

function Crowd:set_rule(type_a, type_b, wanted)
  for _, kind in ipairs({ "exit", "enter", "collision" }) do
    self.manager["on_" .. kind](self.manager, type_a, type_b, wanted and function(a, b)
      local log = self.logs[kind]
      log[#log + 1] = key_of(a:get_data(), b:get_data())
    end)
  end
  self.rules[type_a], self.rules[type_b] = self.rules[type_a] or {}, self.rules[type_b] or {}
  self.rules[type_a][type_b], self.rules[type_b][type_a], self.rules_changed = wanted, wanted, true
end

-- Each changed member against all. Any two others touch if they did.
local function find_touching(crowd)
  local touching, members = {}, crowd.members
  for key, pair in pairs(crowd.rules_changed and {} or crowd.touching) do
    if not pair[1].changed and not pair[2].changed then touching[key] = pair end
  end
  for i, a in ipairs(members) do
    local rules = crowd.rules[a.type]
    if rules and (a.changed or crowd.rules_changed) then
      for j = 1, crowd.rules_changed and i or #members do
        local b = members[j]
        if rules[b.type] and (j < i or not b.changed and j > i) and touch(a, b) then
          touching[key_of(a, b)] = { a, b, a.type, b.type }
        end
      end
    end
  end
  return touching
end

local function expected_logs(crowd, touching)
  local logs = { exit = {}, enter = {}, collision = {} }
  for key, pair in pairs(crowd.touching) do
    local ended = not touching[key] or pair[1].broken or pair[2].broken
    if ended and crowd.rules[pair[3]][pair[4]] then table.insert(logs.exit, key) end
  end
  for key, pair in pairs(touching) do
    if not crowd.touching[key] or pair[1].broken or pair[2].broken then table.insert(logs.enter, key) end
    table.insert(logs.collision, key)
  end
  return logs
end

-- Runs a check, and fails unless it gives the right events in the right order.
function Crowd:check()
  self.frame, self.logs = self.frame + 1, { exit = {}, enter = {}, collision = {} }
  local count, touching = self.manager:check_collisions(), find_touching(self)
  for kind, keys in pairs(expected_logs(self, touching)) do
    table.sort(keys)
    expect.list(keys, self.logs[kind], ("%s in frame %d"):format(kind, self.frame))
  end
  assert(count == #self.logs.collision, "wrong count")
  for _, member in ipairs(self.members) do
    member.changed, member.broken = false, false
  end
  self.touching, self.rules_changed, self.enters = touching, false, self.enters + #self.logs.enter
end

local function bodies_touching(crowd, probe, type)
  local list = {}
  for _, member in ipairs(crowd.members) do
    if (not type or member.type == type) and touch(probe, member) then list[#list + 1] = member.body end
  end
  return list
end

-- Asks each kind of search near a random member, and fails unless it agrees with a loop over them all.
function Crowd:search()
  local random, manager = self.random, self.manager
  local near, type = random:pick(self.members), random:chance(0.5) and random:pick(self.members).type or nil
  local x, y, z = near.x + snap(random:number(-3, 3)), near.y + snap(random:number(-1, 1)), near.z + 0.5
  local ball = { x = x, y = y, z = z, hx = 0, hy = 0, hz = 0, r = 2 }
  local within = bodies_touching(self, ball, type)
  expect.list(within, manager:query(stc.sphere({ center = { x, y, z }, radius = 2 }), type), "query")
  local nearest, distance = manager:nearest(x, y, z, 2.001, type)
  assert((nearest ~= nil) == (#within > 0), "nearest and query disagree")
  ball.r = (distance or 0) - 1e-3
  assert(ball.r < 0 or #bodies_touching(self, ball, type) == 0, "nearest missed a nearer body")

  local aim, first, least = random:pick(self.members), nil, math.huge
  local ax, ay, az = aim.x + 0.0625, aim.y - 0.0625, aim.z
  for _, member in ipairs(self.members) do
    local fraction = (not type or member.type == type) and member.body:raycast(x, y, z, ax, ay, az)
    if fraction and fraction < least then
      first, least = member.body, fraction
    end
  end
  assert(first == manager:raycast(x, y, z, ax, ay, az, type), "a ray hit the wrong body")
end

-- `axes` scales each direction of a nudge.
return function(random, axes)
  local crowd = { random = random, axes = axes or { 1, 1, 1 }, manager = stc.manager(), members = {} }
  crowd.rules, crowd.touching, crowd.added, crowd.frame, crowd.enters = {}, {}, 0, 0, 0
  return setmetatable(crowd, Crowd)
end
