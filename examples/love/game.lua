-- The state of a game, and one step of it. What happens when things meet is in rules.lua.
local Knight = require("knight")
local level = require("level")
local slimes = require("slimes")
local stc = require("stc")

local SAFE_SECONDS, MESSAGE_SECONDS, RECOIL_SPEED = 1.5, 4, 7

local game = { HEARTS = 3, manager = stc.manager() }
local manager = game.manager

function game.restart()
  manager:clear()
  level.build(manager)
  game.knight = Knight.new(manager:get_bodies("player")[1], manager:get_bodies("sword")[1])
  game.checkpoint = level.find("Spawn").position
  game.time, game.safe_until, game.message_until, game.hearts, game.coins = 0, 0, 0, game.HEARTS, 0
  game.has_key, game.won_at, game.hint, game.bursts = false, nil, nil, {}
  game.knight:put_at(game.checkpoint)
end

---@param message string
function game.say(message)
  game.message, game.message_until = message, game.time + MESSAGE_SECONDS
end

---Removes a body in a burst of its own colour.
---@param body stc.Body
function game.destroy(body)
  manager:remove(body)
  table.insert(game.bursts, { time = game.time, material = body:get_data().mesh.materials[1], body:get_position() })
end

function game.hurt()
  if game.time < game.safe_until or game.won_at then return end
  game.hearts, game.safe_until = game.hearts - 1, game.time + SAFE_SECONDS
  game.knight.walker:set_vertical_speed(RECOIL_SPEED)
  if game.hearts > 0 then return end
  game.hearts = game.HEARTS
  game.knight:put_at(game.checkpoint)
  game.say("Out of hearts. Try again from here.")
end

-- Platforms move first, then those who may stand on them, and the check comes last.
function game.update(dt, input)
  game.time = game.time + dt
  manager:advance(dt)
  level.move_rafts(manager, game.time)
  game.knight:update(dt, input)
  game.knight.body:set_tag("hidden", game.time < game.safe_until and game.time % 0.2 < 0.08) -- blinks when hurt
  slimes.update(manager, dt, game.knight.body)
  manager:check_collisions()
end

return game
