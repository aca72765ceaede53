-- Stands in for the LÖVE example's main.lua: runs the real one, holds keys for it and saves its rules file.
function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end

require("example_main")
local game = require("game")

local RULES = love.filesystem.getSource() .. "/rules.lua"
local original_rules = love.filesystem.read("rules.lua")
local held_key

function love.keyboard.isDown(key) return key == held_key end

local function play(frames)
  for _ = 1, frames do
    coroutine.yield()
  end
end

local function save_rules(text)
  local file = assert(io.open(RULES, "wb"))
  file:write(text)
  file:close()
  play(10)
end

local function expect(description, holds)
  if not holds then error(("%s (score %s, problem %s)"):format(description, game.score, game.problem), 2) end
  print("ok  " .. description)
end

local function shows_problem(text) return game.problem and game.problem:find(text, 1, true) end

-- The first coin lies straight ahead of the start.
local function score_of_first_coin()
  love.keypressed("n")
  held_key = "up"
  play(12)
  held_key = nil
  return game.score
end

local function count_coin_colored_pixels()
  local count
  love.graphics.captureScreenshot(function(image)
    image:encode("png", "screenshot.png")
    count = 0
    image:mapPixel(function(_, _, red, green, blue, alpha)
      if red > 0.8 and green > 0.65 and blue < 0.4 then count = count + 1 end
      return red, green, blue, alpha
    end)
  end)
  play(2)
  return count
end

local function script()
  play(5)
  expect("the player stands on the floor", game.ground and not game.problem)
  expect("the coins are drawn", count_coin_colored_pixels() > 200)
  expect("a coin scores 1", score_of_first_coin() == 1)

  local richer_rules = original_rules:gsub("game%.score %+ 1", "game.score + 10")
  save_rules(richer_rules)
  expect("saved rules take effect", score_of_first_coin() == 10)

  save_rules("return function(\195")
  expect(
    "a syntax error is shown, and the old rules stay",
    shows_problem("rules.lua:1") and score_of_first_coin() == 10
  )
  save_rules('return function(manager) manager:on_enter("player", "coin", nil) end')
  expect("a bad rule is shown, and the old rules stay", shows_problem("on_enter") and score_of_first_coin() == 10)
  save_rules('return function(manager) manager:on_enter("player", "coin", function() error("boom") end) end')
  expect("an error in a callback is shown", score_of_first_coin() == 0 and shows_problem("boom"))

  save_rules(original_rules)
  expect("mended rules clear the error", not game.problem and score_of_first_coin() == 1)
  game.player:teleport(6, 0.05, 5)
  play(5)
  expect("mud slows the player", game.speed < game.WALKING_SPEED)
  save_rules(richer_rules)
  expect("a reload repeats no enter", game.message == "rules.lua reloaded.")
  love.keypressed("e")
  expect("E explains", game.message:find("are touching"))
  game.respawn()
  play(2)
  expect("a reload loses no exit", game.speed == game.WALKING_SPEED)

  love.keypressed("r")
  local replay = love.filesystem.read("replay.html") or ""
  expect("R saves a replay, with the viewer from inside the game", replay:find('"mud"') and replay:find("class Viewer"))
  love.event.quit(0)
  play(math.huge)
end

local update, resume_script = love.update, coroutine.wrap(script)

function love.update()
  update(1 / 30)
  resume_script()
end
