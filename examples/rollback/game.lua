-- A duel. All that a frame depends on is in the manager, in `score`, or among its inputs.
local stc = require("stc")

local DT, PACE, SHOT_SPEED = 1 / 60, 5, 40
local FIGHTER, PELLET = stc.capsule { radius = 0.5, height = 2 }, stc.sphere { radius = 0.1 }
local WALLS = { { 0, 6, 12, 0.5 }, { 0, -6, 12, 0.5 }, { 12, 0, 0.5, 6 }, { -12, 0, 0.5, 6 }, { 0, 0, 0.3, 1 } }
local WALKING = { filter = "wall" }

---@class rollback.Input
---@field step integer -1, 0 or 1: the way to sidestep
---@field fire boolean

---@class rollback.Game
---@field manager stc.Manager
---@field fighters stc.Body[]
---@field score integer[]
local Game = {}
Game.__index = Game

---@return rollback.Game
function Game.new()
  local manager = stc.manager()
  local game = setmetatable({ manager = manager, fighters = {}, score = { 0, 0 } }, Game)
  for _, wall in ipairs(WALLS) do
    local box = stc.aabb { center = { wall[1], 0, wall[2] }, half_extents = { wall[3], 2, wall[4] } }
    manager:add(stc.body { type = "wall", shapes = { box } })
  end
  for player, x in ipairs { -8, 8 } do
    game.fighters[player] = manager:add(stc.body { type = "fighter", shapes = { FIGHTER }, position = { x, 0, 3 } })
  end
  manager:on_enter("shot", { except = "shot" }, function(shot, target)
    local player = shot:get_data()
    if target:get_type() == "fighter" then game.score[player] = game.score[player] + 1 end
    manager:remove(shot)
  end)
  return game
end

---@param inputs rollback.Input[] one for each player
function Game:step(inputs)
  for player, fighter in ipairs(self.fighters) do
    self.manager:move_by(fighter, 0, 0, inputs[player].step * PACE * DT, WALKING)
    if inputs[player].fire then
      local shot = stc.body { type = "shot", shapes = { PELLET }, continuous = true, data = player }
      shot:set_position(fighter:get_position()):set_velocity(player == 1 and SHOT_SPEED or -SHOT_SPEED, 0, 0)
      self.manager:add(shot):set_ignored(fighter, true)
    end
  end
  self.manager:advance(DT)
  self.manager:check_collisions()
end

---@param saved? table an old one, to use again
---@return table
function Game:save(saved)
  saved = saved or {}
  saved.state, saved[1], saved[2] = self.manager:save_state(saved.state), self.score[1], self.score[2]
  return saved
end

---@param saved table
function Game:restore(saved)
  self.manager:restore_state(saved.state)
  self.score[1], self.score[2] = saved[1], saved[2]
end

---@return string text the score and every body's position, to the last bit
function Game:describe()
  local lines = { table.concat(self.score, " to ") }
  for _, body in ipairs(self.manager:get_bodies()) do
    lines[#lines + 1] = ("%s %.9g %.9g %.9g"):format(body:get_type(), body:get_position())
  end
  return table.concat(lines, "\n")
end

return Game
