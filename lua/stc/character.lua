-- The loop round move_by: gravity, jumps, and riding the ground.
local root = (...):match("^(.*)%.")
local check = require(root .. ".check") ---@module "stc.check"
local core = require(root .. ".native") ---@type stc.Core

local getmetatable, begin_update = getmetatable, core.begin_update
local atan2 = rawget(math, "atan2") or math.atan

local DEFAULT_GRAVITY, STEPS_IN_A_HEIGHT, LIMIT = 20, 6, 1e6
local EDGE = LIMIT - 1
local Y = { 0, 1, 0 }
local OPTIONS = { "filter", "one_way", "up", "lock", "max_slope", "step_height", "snap", "accept", "on_hit" }
local FIELDS =
  { "body", "gravity", "filter", "one_way", "up", "lock", "max_slope", "step_height", "snap", "accept", "on_hit" }

-- How far the normal of a ceiling points down, and that of an overhang.
local CEILING, OVERHANG = 0.5, 0.01

local KEPT = { "speed", "stuck", "ground", "nx", "ny", "nz", "shape", "triangle" }

---The options of move_by, but `dry_run`. `step_height` is a sixth of the body's height by default, and `snap` the same.
---@class stc.CharacterFields: stc.MoveOptions
---@field body stc.Body
---@field gravity? number 20 by default

---What a character keeps between frames.
---@class stc.CharacterState
---@field package speed number along `up`
---@field package stuck boolean
---@field package ground stc.Body|false
---@field package nx number
---@field package ny number
---@field package nz number
---@field package shape stc.Shape|false
---@field package triangle integer|false
---@field package seat userdata where it and its ground were
local State = { __name = "stc.CharacterState" }

---A body that walks, falls, jumps and rides what it stands on.
---@class stc.Character: stc.CharacterState
---@field package body stc.Body
---@field package gravity number
---@field package ux number
---@field package uy number
---@field package uz number
---@field package options table<"standing"|"falling"|"rising"|"riding", stc.MoveOptions>
---@field package next_speed number for the end of this update: a ceiling or `on_hit` may change it
---@field package met_overhang boolean in this update's rise
---@field package met_wall boolean in this update's ride
local Character = {}
local METATABLE = { __name = "stc.Character", __index = Character }

local function is_character(value) return rawequal(getmetatable(value), METATABLE) end
local function is_state(value) return rawequal(getmetatable(value), State) end
local function is_within(value, low) return type(value) == "number" and value >= low and value <= LIMIT end

---@param options stc.MoveOptions
---@param changes table
---@return stc.MoveOptions
local function with(options, changes)
  for _, name in ipairs(OPTIONS) do
    if changes[name] == nil then changes[name] = options[name] end
  end
  return changes
end

---@param self stc.Character
---@param standing stc.MoveOptions
local function make_options(self, standing)
  local on_hit, accept = standing.on_hit, standing.accept
  local function watch_for_ceiling(other, x, y, z, nx, ny, nz, shape, triangle)
    local downward = -(nx * self.ux + ny * self.uy + nz * self.uz)
    if downward > CEILING then self.next_speed = math.min(self.next_speed, 0) end
    if downward > OVERHANG then self.met_overhang = true end
    if on_hit then on_hit(other, x, y, z, nx, ny, nz, shape, triangle) end
  end
  -- What is ridden has moved already, so it is not in the way.
  local function all_but_ground(other, ...)
    if core.is_ridden(other, self.ground, self.seat) then return false end
    self.met_wall = true
    return not accept or accept(other, ...)
  end
  self.options = {
    standing = standing,
    falling = with(standing, { snap = 0 }),
    rising = with(standing, { snap = 0, on_hit = watch_for_ceiling }),
    riding = with(standing, { snap = 0, accept = all_but_ground }),
  }
end

---Takes the body along its ground's move, and turns it by the part of the ground's turn that is about `up`.
---@param self stc.Character
---@param manager stc.Manager
local function ride(self, manager, dx, dy, dz, qx, qy, qz, qw)
  local body, options = self.body, self.options.riding
  local twist = qx * self.ux + qy * self.uy + qz * self.uz
  if twist ~= 0 then body:rotate(2 * atan2(twist, qw), self.ux, self.uy, self.uz) end
  self.met_wall = false
  local x, y, z = manager:move_by(body, dx, dy, dz, options)
  if not self.met_wall then return end
  -- A wall that moves with the ground has pushed it a part of that way already.
  local asked = dx * dx + dy * dy + dz * dz
  local excess = asked > 0 and (x * dx + y * dy + z * dz) / asked - 1 or 0
  if excess > 0.01 and excess <= 1.5 then manager:move_by(body, -excess * dx, -excess * dy, -excess * dz, options) end
end

---The part of a move along one axis that stays in the world, with room for rounding.
local function within_world(at, way) return math.max(math.min(way, math.max(EDGE - at, 0)), math.min(-EDGE - at, 0)) end

---Plays one frame at a walking velocity, whose part along `up` is dropped.
---@param dt number
---@param vx number
---@param vy number
---@param vz number
---@return stc.Body? ground
---@overload fun(self: stc.Character, dt: number, velocity: stc.Vec): stc.Body?
function Character:update(dt, vx, vy, vz)
  if getmetatable(self) ~= METATABLE then check.self(false, "update", "a character", self) end
  local body, stood_on = self.body, self.ground
  local manager, stays, dx, dy, dz, qx, qy, qz, qw = begin_update(body, stood_on, self.seat, dt, vx, vy, vz)
  if dx then
    ride(self, manager, dx, dy, dz, qx, qy, qz, qw)
  elseif not manager then
    check.value(is_within(dt, 0), "update", "argument 'dt'", "a number from 0 to 1e6", dt)
    if vy == nil and vx ~= nil and type(vx) ~= "number" then
      local ok, x, y, z = pcall(core.read_vector, "update", "argument 'velocity'", vx)
      return self:update(dt, check.result(ok, x), y, z)
    end
    check.value(is_within(vx, -LIMIT), "update", "argument 'vx'", "a number within 1e6", vx)
    check.value(is_within(vy, -LIMIT), "update", "argument 'vy'", "a number within 1e6", vy)
    check.value(is_within(vz, -LIMIT), "update", "argument 'vz'", "a number within 1e6", vz)
    error("update: the character's body must be in a manager", 2)
  end

  -- By the mean speed over the frame, a jump is as high at any frame rate.
  local speed, loss, options = self.speed, self.gravity * dt, self.options
  local ux, uy, uz = self.ux, self.uy, self.uz
  local lift = speed - loss / 2 - (vx * ux + vy * uy + vz * uz)
  self.next_speed, self.met_overhang = speed - loss, false
  local mx, my, mz = (vx + lift * ux) * dt, (vy + lift * uy) * dt, (vz + lift * uz) * dt
  if not stays then
    -- One that has dropped out of the level comes to rest at the end of the world.
    local x, y, z = body:get_position()
    if math.max(math.abs(x + mx), math.abs(y + my), math.abs(z + mz)) > EDGE then
      mx, my, mz, self.next_speed = within_world(x, mx), within_world(y, my), within_world(z, mz), 0
    end
  end
  local how = speed > 0 and options.rising or stays and options.standing or options.falling
  local x, y, z, ground, nx, ny, nz, stuck, shape, triangle = manager:move_by(body, mx, my, mz, how)

  -- Steep surfaces that stop a rise between them are a ceiling too.
  local is_wedged = self.met_overhang and x * ux + y * uy + z * uz < speed * dt / 4
  speed = is_wedged and self.next_speed == speed - loss and math.min(speed - loss, 0) or self.next_speed
  self.speed, self.stuck, self.ground = (stuck or ground and speed < 0) and 0 or speed, stuck or false, ground or false
  if not ground then return nil end
  self.nx, self.ny, self.nz, self.shape, self.triangle = nx, ny, nz, shape, triangle or false
  if dx or not stays or ground ~= stood_on then core.take_seat(body, ground, self.seat) end
  return ground
end

---Leaves the ground at that upward speed, if it stands on any.
---@param speed number
---@return boolean jumped
function Character:jump(speed)
  check.self(is_character(self), "jump", "a character", self)
  check.value(is_within(speed, 0), "jump", "argument 'speed'", "a number from 0 to 1e6", speed)
  if not self.ground or self.speed > 0 then return false end
  self.speed, self.next_speed = speed, speed
  return true
end

---@return number speed along `up`
function Character:get_vertical_speed()
  check.self(is_character(self), "get_vertical_speed", "a character", self)
  return self.speed
end

---@param speed number along `up`
---@return stc.Character
function Character:set_vertical_speed(speed)
  check.self(is_character(self), "set_vertical_speed", "a character", self)
  check.value(is_within(speed, -LIMIT), "set_vertical_speed", "argument 'speed'", "a number within 1e6", speed)
  self.speed, self.next_speed = speed, speed
  return self
end

---What it stood on at the end of its last update, or nil.
---@return stc.Body? ground
---@return number? nx, number? ny, number? nz
---@return stc.Shape? shape, integer? triangle
function Character:get_ground()
  check.self(is_character(self), "get_ground", "a character", self)
  if not self.ground then return nil end
  return self.ground or nil, self.nx, self.ny, self.nz, self.shape or nil, self.triangle or nil
end

---Whether its last update found it inside something, with no way out.
---@return boolean
function Character:is_stuck()
  check.self(is_character(self), "is_stuck", "a character", self)
  return self.stuck
end

---@return stc.Body
function Character:get_body()
  check.self(is_character(self), "get_body", "a character", self)
  return self.body
end

---@param from stc.CharacterState
---@param to stc.CharacterState
local function copy_state(from, to)
  for i = 1, #KEPT do
    to[KEPT[i]] = from[KEPT[i]]
  end
  core.copy_seat(from.seat, to.seat)
end

---What it keeps between frames. Its body's pose is in the manager's state.
---@param state? stc.CharacterState an old one, to be used again
---@return stc.CharacterState
function Character:save_state(state)
  check.self(is_character(self), "save_state", "a character", self)
  check.value(state == nil or is_state(state), "save_state", "argument 'state'", "a character's state", state)
  state = state or setmetatable({ seat = core.new_seat(0, Y) }, State)
  copy_state(self, state)
  return state
end

---@param state stc.CharacterState
---@return stc.Character
function Character:restore_state(state)
  check.self(is_character(self), "restore_state", "a character", self)
  check.value(is_state(state), "restore_state", "argument 'state'", "a character's state", state)
  copy_state(state, self)
  return self
end

core.guard_methods(Character)

---Lets move_by itself judge a body and options, where nothing is in the way. Returns as pcall does.
local function try_options(body, options)
  local ok, problem =
    pcall(core.manager_methods.move_by, core.manager(), body, 0, 0, 0, with(options, { dry_run = true }))
  return ok, not ok and (tostring(problem):gsub("^move_by:", "character:"):gsub("argument 'body'", "field 'body'"))
end

---@param fields stc.CharacterFields
---@return stc.Character
return function(fields)
  check.value(type(fields) == "table", "character", "argument 'fields'", "a table", fields)
  check.fields("character", fields, FIELDS)
  local body, gravity = fields.body, fields.gravity
  if gravity == nil then gravity = DEFAULT_GRAVITY end
  check.value(core.kind_of(body) == "body", "character", "field 'body'", "a body", body)
  check.value(is_within(gravity, 0), "character", "field 'gravity'", "a number from 0 to 1e6", gravity)
  local options = with(fields --[[@as stc.MoveOptions]], {})
  check.result(try_options(body, options))

  local ux, uy, uz = core.read_vector("character", "field 'up'", options.up or Y)
  local length = math.sqrt(ux * ux + uy * uy + uz * uz)
  options.up = options.up and { ux, uy, uz }
  options.lock = options.lock and { core.read_vector("character", "field 'lock'", options.lock) }
  local height = core.get_height(body, { ux, uy, uz })
  options.step_height = options.step_height or height / STEPS_IN_A_HEIGHT
  options.snap = options.snap or options.step_height

  local seat = core.new_seat(height, { ux, uy, uz })
  local self = setmetatable({ body = body, gravity = gravity, seat = seat }, METATABLE)
  self.ux, self.uy, self.uz = ux / length, uy / length, uz / length
  self.speed, self.next_speed, self.stuck, self.met_overhang, self.met_wall = 0, 0, false, false, false
  self.ground, self.nx, self.ny, self.nz, self.shape, self.triangle = false, 0, 0, 0, false, false
  make_options(self, options)
  return self
end
