-- The level and how things move in it. What happens when they meet is in rules.lua.
local stc = require("stc")

local GRAVITY, JUMP_SPEED = 28, 10
local START = { 0, 0.1, 6 }
local COINS = { { 0, 0.8, 3.5 }, { 7, 0.8, 4 }, { -4, 0.8, -1 }, { 7, 2.8, -5 }, { -7.5, 4.8, -5.5 }, { 1, 0.8, -2 } }

local game = { WALKING_SPEED = 6, manager = stc.manager() }
local manager = game.manager

local wedge = { -2, 0, -1.5, -2, 0, 1.5, 2, 0, -1.5, 2, 0, 1.5, 2, 2, -1.5, 2, 2, 1.5 }
local catalog = stc.catalog {
  block = { type = "solid", shapes = { stc.aabb { min = { -0.5, 0, -0.5 }, max = { 0.5, 1, 0.5 } } } },
  ramp = { type = "solid", shapes = { stc.hull { points = wedge } } },
  player = { type = "player", shapes = { stc.capsule { radius = 0.4, height = 1.6, center = { 0, 0.8, 0 } } } },
  coin = { type = "coin", shapes = { stc.cylinder { radius = 0.4, height = 0.1, orientation = { 1, 0, 0, 1 } } } },
  spring = { type = "spring", shapes = { stc.cylinder { radius = 0.8, height = 0.3, center = { 0, 0.15, 0 } } } },
  blade = { type = "blade", shapes = { stc.obb { half_extents = { 3, 0.12, 0.15 } } } },
  mud = { type = "mud", shapes = { stc.aabb { min = { -2, 0, -2 }, max = { 2, 0.2, 2 } } } },
}

local function add(kind, position, scale)
  return manager:add(catalog:create(kind, { name = kind, position = position, scale = scale }))
end

function game.say(message) game.message = message end

function game.respawn()
  game.player:teleport(START)
  game.walker:set_vertical_speed(0)
end

function game.restart()
  manager:clear()
  add("block", { 0, -0.5, 0 }, { 20, 0.5, 16 })
  add("block", { 7, 0, -5 }, { 4, 2, 3 })
  add("block", { -7.5, 0, -5.5 }, { 3, 4, 3 })
  add("ramp", { 3, 0, -5 })
  add("spring", { -7.5, 0, -2.5 })
  add("mud", { 7, 0, 4 })
  for _, position in ipairs(COINS) do
    add("coin", position):set_angular_velocity(0, 3, 0)
  end
  add("blade", { -2, 0.4, -1 }):set_angular_velocity(0, 1.2, 0)
  game.player = add("player", START):rotate(math.pi / 4, 0, 1, 0)
  game.walker = stc.character { body = game.player, gravity = GRAVITY, filter = "solid", step_height = 0.35 }
  game.score, game.speed = 0, game.WALKING_SPEED
  game.say("Collect the coins.")
end

---@param dt number
---@param x number the way to walk, from -1 to 1
---@param z number
---@param wants_jump boolean
function game.move(dt, x, z, wants_jump)
  manager:advance(dt)
  if wants_jump then game.walker:jump(JUMP_SPEED) end
  local speed = game.speed / math.max(1, math.sqrt(x * x + z * z))
  game.ground = game.walker:update(dt, x * speed, 0, z * speed)
  if select(2, game.player:get_position()) < -15 then game.respawn() end
end

return game
