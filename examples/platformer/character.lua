-- A platformer's character: gravity, jumping, stairs, slopes, and one-way and moving platforms.
local stc = require("stc")

local GRAVITY, JUMP_SPEED, RUN_SPEED = 25, 11, 4
local BLOCKING = { "solid", "one-way" }

---@class Character
---@field manager stc.Manager
---@field body stc.Body
---@field ground stc.Body? what it stands on
---@field rise number its upward speed
---@field options stc.MoveOptions
local Character = {}
Character.__index = Character

---@param manager stc.Manager
---@param position stc.Vec where its feet are
---@return Character
function Character.new(manager, position)
  local self = setmetatable({ manager = manager, rise = 0 }, Character)
  local capsule = stc.capsule({ radius = 0.4, height = 1.8, center = { 0, 0.9, 0 } })
  self.body = manager:add(stc.body({ type = "hero", position = position, shapes = { capsule } }))
  self.options = {
    filter = BLOCKING,
    step_height = 0.3,
    snap = 0.3,
    -- A one-way platform bears only a character that comes down on its top.
    accept = function(other, _, ny) return other:get_type() ~= "one-way" or (ny > 0.5 and self.rise <= 0) end,
    on_hit = function(_, _, _, _, _, ny)
      if ny < -0.5 then self.rise = math.min(self.rise, 0) end
    end,
  }
  return self
end

---Call it after a platform has moved, with the way that it went.
---@param platform stc.Body
---@param dx number
---@param dy number
---@param dz number
function Character:ride(platform, dx, dy, dz)
  if self.ground ~= platform then return end
  self.manager:move_by(self.body, dx, dy, dz, {
    filter = { types = BLOCKING, ignore = platform },
    accept = self.options.accept,
  })
end

---@param dt number
---@param run number from -1 (left) to 1 (right)
---@param jump boolean
function Character:update(dt, run, jump)
  if self.ground then self.rise = jump and JUMP_SPEED or 0 end
  self.rise = self.rise - GRAVITY * dt
  local _, _, _, ground = self.manager:move_by(self.body, run * RUN_SPEED * dt, self.rise * dt, 0, self.options)
  self.ground = ground
end

return Character
