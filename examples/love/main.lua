-- Sky Keep, a small game made with stc. From the checkout: `make love`.
local game = require("game")
local hud = require("hud")
local reloader = require("reloader")
local stc = require("stc")
local view = require("view")

local LONGEST_STEP = 1 / 20

local manager = game.manager
local recorder = stc.recorder(manager, { title = "Sky Keep", max_frames = 1800 })

local function held(...) return love.keyboard.isDown(...) and 1 or 0 end

local function read_input()
  return {
    x = held("right", "d") - held("left", "a"),
    z = held("down", "s") - held("up", "w"),
    jump = love.keyboard.isDown("space"),
    swing = love.keyboard.isDown("x", "j"),
  }
end

local function explain_nearest()
  local x, y, z = game.knight.body:get_position()
  local other = manager:nearest(x, y, z, 100, { except = { "player", "sword", "scenery" } })
  if other then game.say(manager:explain(game.knight.body, other)) end
end

local function save_replay()
  local saved, problem = love.filesystem.write("replay.html", assert(recorder:to_html()))
  game.say(saved and "Saved " .. love.filesystem.getSaveDirectory() .. "/replay.html" or problem)
end

local COMMANDS =
  { e = explain_nearest, r = save_replay, n = game.restart, tab = view.toggle_shapes, escape = love.event.quit }

function love.load() game.restart() end

function love.update(dt)
  reloader.update(dt, "rules.lua", manager, game)
  -- A half-written rule may raise an error, or leave nonsense for the next move. The manager survives both.
  local ok, problem = pcall(game.update, math.min(dt, LONGEST_STEP), read_input())
  if not ok then game.problem = tostring(problem) end
  view.follow(game.knight.body, dt)
  recorder:capture()
end

function love.keypressed(key)
  if COMMANDS[key] then COMMANDS[key]() end
end

function love.draw()
  view.draw(game)
  hud.draw(game)
end
