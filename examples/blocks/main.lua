-- Plays a block world with no window: a miner climbs a slab, tunnels through a hill and bridges a ravine.
local stc = require("stc")

local DT, WALK_SPEED, SWING_TIME, REACH = 1 / 60, 3, 0.25, 0.8
local GRASS, STONE, GOLD, SLAB, PLANK = 1, 2, 3, 4, 5
local NAMES = { "grass", "stone", "gold", "a slab", "planks" }

local world = stc.grid({
  size = { 24, 12, 5 },
  palette = { [SLAB] = stc.aabb({ min = { 0, 0, 0 }, max = { 1, 0.5, 1 } }) },
})
world:fill(1, 1, 1, 24, 3, 5, STONE):fill(1, 4, 1, 5, 4, 5, GRASS)
world:fill(4, 5, 1, 4, 5, 5, SLAB):fill(5, 5, 1, 5, 5, 5, SLAB):fill(6, 4, 1, 24, 5, 5, GRASS)
world:fill(9, 5, 1, 12, 10, 5, STONE):set_cell(11, 7, 3, GOLD)
world:fill(16, 1, 1, 18, 5, 5, 0)

local manager = stc.manager({ types = { "miner", "world" } })
manager:add(stc.body({ type = "world", shapes = { world } }))

local capsule = stc.capsule({ radius = 0.3, height = 1.8, center = { 0, 0.9, 0 } })
local body = manager:add(stc.body({ type = "miner", position = { 1.5, 4, 2.5 }, shapes = { capsule } }))
local miner = stc.character({ body = body, step_height = 0.55, filter = "world" })
local time, busy_until, dug = 0, 0, 0

---@param text string
local function tell(text)
  local x, y = body:get_position()
  print(("%5.2f s  x %4.1f  y %3.1f  %s"):format(time, x, y, text))
end

---Digs the block ahead, at that height above the miner's feet.
---@param height number
---@return boolean dug
local function dig(height)
  local x, y, z = body:get_position()
  local index = select(10, manager:raycast(x, y + height, z, x + REACH, y + height, z, "world"))
  if not index then return false end
  if world:get_material(index) == GOLD then tell("strikes gold") end
  local i, j, k = world:locate(index)
  world:set_cell(i, j, k, 0)
  dug = dug + 1
  return true
end

---Lays a plank beside the ground, if the next step would be into thin air.
---@param index integer of the cell underfoot
---@return boolean built
local function bridge(index)
  local i, j, k = world:locate(index)
  if world:get_cell(i + 1, j, k) ~= 0 then return false end
  world:set_cell(i + 1, j, k, PLANK)
  return true
end

local footing
while body:get_position() < 22 and time < 30 do
  time = time + DT
  miner:update(DT, time < busy_until and 0 or WALK_SPEED, 0, 0)
  local index = select(6, miner:get_ground())
  if index then
    local value = world:get_material(index)
    if value ~= footing then tell("stands on " .. NAMES[value]) end
    footing = value
    if time >= busy_until and (dig(1.5) or dig(0.7) or bridge(index)) then busy_until = time + SWING_TIME end
  end
end
tell(("rests, with %d blocks dug"):format(dug))
