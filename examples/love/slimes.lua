-- Slimes hop after a knight that is near, and keep away from edges and from each other.
local stc = require("stc")

local SIGHT, SPEED, HOP_SPEED = 6.5, 2.2, 4
local SOLID = { tags = "solid" }

local slimes = {}

local function chase(manager, slime, dt, prey)
  local data = slime:get_data()
  data.walker = data.walker or stc.character { body = slime, filter = SOLID }
  local x, y, z = slime:get_position()
  local prey_x, _, prey_z = prey:get_position()
  local speed = 0
  if (prey_x - x) ^ 2 + (prey_z - z) ^ 2 < SIGHT ^ 2 then
    slime:look_at(prey_x, y, prey_z)
    data.walker:jump(HOP_SPEED)
    speed = SPEED
  end
  local ahead_x, _, ahead_z = slime:to_world(0, 0, -1)
  if not manager:raycast(ahead_x, y + 1, ahead_z, ahead_x, y - 2, ahead_z, SOLID) then speed = 0 end
  data.walker:update(dt, (ahead_x - x) * speed, 0, (ahead_z - z) * speed)
end

---@param manager stc.Manager
---@param dt number
---@param prey stc.Body
function slimes.update(manager, dt, prey)
  for _, slime in ipairs(manager:get_bodies("slime")) do
    chase(manager, slime, dt, prey)
  end
  manager:separate("slime", { filter = SOLID })
end

return slimes
