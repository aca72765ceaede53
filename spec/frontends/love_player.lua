-- Lies in the save directory as main.lua, where it hides the packed example's. It runs that, holds keys for it, and
-- saves rules for it. A frame is drawn only for a screenshot.
function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end

assert(love.filesystem.remove("main.lua"))
love.filesystem.load("main.lua")()

local game = require("game")

local original_rules, update, keys = love.filesystem.read("rules.lua"), love.update, {}

function love.keyboard.isDown(key) return keys[key] or false end

local function play(frames)
  for _ = 1, frames do
    update(1 / 30)
  end
end

local function position() return game.knight.body:get_position() end
local function height() return (select(2, position())) end
local function count(selector) return #game.manager:get_bodies(selector) end
local function ground() return game.knight.walker:get_ground() end
local function shows_problem(text) return game.problem and game.problem:find(text, 1, true) end

local function fail(description)
  local state = "%s (%s coins, %s hearts, problem %s, at %.2f, %.2f, %.2f)"
  error(state:format(description, game.coins, game.hearts, game.problem, position()), 3)
end

local function expect(description, holds)
  if not holds then fail(description) end
  print("ok  " .. description)
end

local function play_until(description, is_done)
  for _ = 1, 600 do
    if is_done() then return end
    play(1)
  end
  fail("it never happened that " .. description)
end

local function walk_to(x, z)
  play_until(("the knight reached %g, %g"):format(x, z), function()
    local own_x, _, own_z = position()
    keys.right, keys.left, keys.down, keys.up = x - own_x > 0.15, own_x - x > 0.15, z - own_z > 0.15, own_z - z > 0.15
    return not (keys.right or keys.left or keys.down or keys.up)
  end)
end

local function hold(key, frames)
  keys[key] = true
  play(frames)
  keys[key] = false
end

local function save_rules(text)
  assert(love.filesystem.write("rules.lua", text))
  play(10)
end

-- Saves a screenshot, and returns the share of its pixels that are the green of sunlit grass.
local function look(name)
  local share
  love.graphics.captureScreenshot(function(image)
    image:encode("png", name .. ".png")
    local green_pixels = 0
    image:mapPixel(function(_, _, red, green, blue, alpha)
      if green > 0.7 and red < 0.6 and blue < 0.45 then green_pixels = green_pixels + 1 end
      return red, green, blue, alpha
    end)
    share = green_pixels / (image:getWidth() * image:getHeight())
  end)
  coroutine.yield()
  return share
end

-- The first coin lies straight ahead of the start.
local function worth_of_first_coin()
  love.keypressed("n")
  hold("up", 12)
  return game.coins
end

local function try_reloading()
  expect("a coin counts 1", worth_of_first_coin() == 1)
  local richer_rules = original_rules:gsub("game%.coins %+ 1", "game.coins + 10")
  save_rules(richer_rules)
  expect("saved rules take effect", worth_of_first_coin() == 10)

  save_rules("return function(\195")
  expect(
    "a syntax error is shown, and the old rules stay",
    shows_problem("rules.lua:1") and worth_of_first_coin() == 10
  )
  look("error")
  save_rules('return function(manager) manager:on_enter("player", "coin", nil) end')
  expect("a bad rule is shown, and the old rules stay", shows_problem("on_enter") and worth_of_first_coin() == 10)
  save_rules('return function(manager) manager:on_enter("player", "coin", function() error("boom") end) end')
  expect("an error in a callback is shown", worth_of_first_coin() == 0 and shows_problem("boom"))
  save_rules(original_rules)
  expect("mended rules clear the error", not game.problem and worth_of_first_coin() == 1)

  game.hint = "unchanged"
  save_rules(richer_rules)
  expect("a reload repeats no enter", game.hint == "unchanged" and game.message == "rules.lua reloaded.")
  love.keypressed("e")
  expect("E explains", game.message:find("are touching"))
  walk_to(0, -1)
  expect("a reload loses no exit", game.hint == nil)
  save_rules(original_rules)
end

local function cross_the_meadow()
  walk_to(3, 2.5)
  hold("right", 12)
  expect("mud slows the knight to 2.5", math.abs(position() - 4) < 0.2)
  walk_to(3, 0)
  hold("up", 20)
  local coins = game.coins
  expect("a crate blocks, and a sword at rest cuts nothing", select(3, position()) > -1.2 and count("crate") == 2)
  hold("x", 8)
  expect("a swing breaks it, for the coins in its extras", count("crate") == 1 and game.coins == coins + 2)
  walk_to(0, -3)
  walk_to(0, -13)
  expect("the courtyard is drawn, in its own colours", look("courtyard") > 0.1)
  play_until("a slime came", function() return game.hearts < game.HEARTS end)
  keys.x = true
  walk_to(-3, -18)
  walk_to(4, -18)
  walk_to(0, -20)
  keys.x = false
  expect("slimes bite, and can be cut", count("slime") < 3)
end

local function fetch_the_key()
  local raft = game.manager:get_bodies("raft")[1]
  local function cross(from, to, raft_from, raft_to)
    walk_to(from, -20)
    play_until("the raft came", function() return math.abs(raft:get_position() - raft_from) < 0.05 end)
    walk_to(raft_from, -20)
    play_until("the raft crossed", function() return math.abs(raft:get_position() - raft_to) < 0.05 end)
    expect("the raft carries the knight", ground() == raft and math.abs(position() - raft_to) < 1.3)
    walk_to(to, -20)
  end
  keys.x = true
  cross(10.5, 21, 12.9, 17.9)
  keys.x = false
  play(20)
  look("forge")
  local hearts = game.hearts
  walk_to(22, -22.8)
  walk_to(25, -23.2)
  expect("lava hurts", game.hearts ~= hearts)
  walk_to(30, -22.5)
  keys.space = true
  walk_to(30.8, -20)
  keys.space = false
  play(20)
  expect("a jump reaches the key", game.has_key)
  hold("right", 25)
  play_until("the knight fell", function() return height() < -5 end)
  play(20)
  expect("a fall ends at the last checkpoint", math.abs(position() - 21.7) < 0.1)
  cross(20, 10, 17.9, 12.9)
end

local function script()
  expect("the game is packed", love.filesystem.getSource():find("%.love$") and love.filesystem.getInfo("stc.lua"))
  play(30)
  expect("the knight stands at the spawn point, in a hint", ground() and game.hint and not game.problem)
  expect("the island is drawn", look("start") > 0.1)
  try_reloading()

  love.keypressed("n")
  cross_the_meadow()
  keys.x = true
  hold("up", 30)
  expect("the gate is locked", count("gate") == 1 and game.message:find("Locked"))
  walk_to(0, -19)
  walk_to(-8.5, -18)
  walk_to(-14, -18)
  play(30)
  expect("the spring reaches the crag", math.abs(height() - 3) < 0.01)
  love.keypressed("tab")
  look("shapes")
  love.keypressed("tab")
  walk_to(-9.5, -20.5)
  walk_to(0, -20)
  fetch_the_key()
  walk_to(0, -20)
  walk_to(0, -28)
  play(5)
  expect("the key opens the gate, and the gem wins the game", game.won_at and not game.problem)
  look("won")

  love.keypressed("r")
  local replay = love.filesystem.read("replay.html") or ""
  expect(
    "R saves a replay, with the viewer from inside the game",
    replay:find('"Gate"') and replay:find("class Viewer")
  )
  love.event.quit(0)
end

local resume_script = coroutine.wrap(script)

function love.update() resume_script() end
