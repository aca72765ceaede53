-- A small playable scene whose rules reload on save. From the checkout: `make love`.
local game = require("game")
local reloader = require("reloader")
local stc = require("stc")
local view = require("view")

local LONGEST_STEP = 1 / 20

local manager = game.manager
local recorder = stc.recorder(manager, { title = "stc in LÖVE", max_frames = 1800 })

local function held(...) return love.keyboard.isDown(...) and 1 or 0 end

local function explain_nearest()
  local x, y, z = game.player:get_position()
  local other = manager:nearest(x, y, z, 100, function(body) return body ~= game.player and body ~= game.ground end)
  if other then game.say(manager:explain(game.player, other)) end
end

local function save_replay()
  local saved, problem = love.filesystem.write("replay.html", assert(recorder:to_html()))
  game.say(saved and "Saved " .. love.filesystem.getSaveDirectory() .. "/replay.html" or problem)
end

local COMMANDS = { e = explain_nearest, r = save_replay, n = game.restart, escape = love.event.quit }

function love.load()
  love.graphics.setNewFont(15)
  game.restart()
end

function love.update(dt)
  reloader.update(dt, "rules.lua", manager, game)
  local x, z = held("right", "d") - held("left", "a"), held("down", "s") - held("up", "w")
  -- A half-written rule may raise an error, or leave nonsense for the next move. The manager survives both.
  local ok, problem = pcall(function()
    game.move(math.min(dt, LONGEST_STEP), x, z, love.keyboard.isDown("space"))
    manager:check_collisions()
  end)
  if not ok then game.problem = tostring(problem) end
  recorder:capture()
end

function love.keypressed(key)
  if COMMANDS[key] then COMMANDS[key]() end
end

function love.draw() view.draw(game) end
