-- The player: an stc.character, with a sword on an attached body.
local stc = require("stc")

local atan2 = rawget(math, "atan2") or math.atan

local GRAVITY, JUMP_SPEED, WALKING_SPEED = 28, 10, 6
local SPEED_ON = { mud = 2.5 } -- by the ground's material
local SWING_SECONDS, RETURN_SECONDS = 0.16, 0.18
local HAND = { 0.45, 0.5, -0.1 }
local RIGHT, LEFT, RAISED = -1.3, 1.7, 1.1 -- the sword's angles

local Knight = {}
Knight.__index = Knight

---@param body stc.Body
---@param sword stc.Body
function Knight.new(body, sword)
  body:add_shape(stc.capsule { radius = 0.4, height = 1.45, center = { 0, 0.725, 0 } })
  -- A continuous sword hits all that lies in its arc, however few frames the swing takes.
  sword:attach(body):set_continuous(true)
  local walker = stc.character { body = body, gravity = GRAVITY, filter = { tags = "solid" }, step_height = 0.35 }
  return setmetatable({ body = body, sword = sword, walker = walker, since_swing = math.huge }, Knight)
end

---@param position stc.Vec
function Knight:put_at(position)
  self.body:teleport(position)
  self.walker:set_vertical_speed(0)
end

function Knight:walk(dt, x, z)
  local _, _, _, _, shape, triangle = self.walker:get_ground()
  local speed = (shape and SPEED_ON[shape:get_material(triangle)] or WALKING_SPEED)
    / math.max(1, math.sqrt(x * x + z * z))
  self.walker:update(dt, x * speed, 0, z * speed)
  if x == 0 and z == 0 then return end
  local own_x, own_y, own_z = self.body:get_position()
  local ahead_x, _, ahead_z = self.body:to_local(own_x + x, own_y, own_z + z)
  self.body:rotate(atan2(-ahead_x, -ahead_z) * math.min(1, 20 * dt), 0, 1, 0)
end

-- The sword cuts while it has the tag "swinging": see rules.lua.
function Knight:wield(dt, wants_swing)
  local is_ready = self.since_swing >= SWING_SECONDS + RETURN_SECONDS
  self.sword:set_tag("swinging", self.since_swing < SWING_SECONDS)
  self.since_swing = wants_swing and is_ready and 0 or self.since_swing + dt
  local out = math.min(self.since_swing / SWING_SECONDS, 1)
  local back = math.min(math.max(self.since_swing - SWING_SECONDS, 0) / RETURN_SECONDS, 1)
  local yaw, pitch = (RIGHT + (LEFT - RIGHT) * (out - back)) / 2, RAISED * back / 2
  local sin_y, cos_y, sin_p, cos_p = math.sin(yaw), math.cos(yaw), math.sin(pitch), math.cos(pitch)
  self.sword:set_local_transform(HAND, 1, { cos_y * sin_p, sin_y * cos_p, -sin_y * sin_p, cos_y * cos_p })
end

---@param dt number
---@param input { x: number, z: number, jump: boolean, swing: boolean }
function Knight:update(dt, input)
  if input.jump then self.walker:jump(JUMP_SPEED) end
  self:walk(dt, input.x, input.z)
  self:wield(dt, input.swing)
end

return Knight
