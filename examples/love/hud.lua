-- What is written over the picture.
local palette = require("palette")

local HELP =
  "Arrows or WASD walk   Space jumps   X swings   Tab shows shapes   E explains   R saves a replay   N restarts"
local HEART = { 0, 12, -12, -1, -12, -7, -6, -12, 0, -7, 6, -12, 12, -7, 12, -1 }
local SHADE, LOST = { 0.08, 0.1, 0.2, 0.72 }, { 1, 1, 1, 0.25 }

local graphics = love.graphics
local small, medium, large = graphics.newFont(13), graphics.newFont(18), graphics.newFont(30)

local hud = {}

-- Text in the middle of a dark panel, whose lower edge is at `bottom`.
local function banner(text, font, bottom, color)
  local width, lines = font:getWrap(text, graphics.getWidth() - 80)
  local left, height = math.floor((graphics.getWidth() - width) / 2), #lines * font:getHeight()
  graphics.setColor(SHADE)
  graphics.rectangle("fill", left - 16, bottom - height - 16, width + 32, height + 16, 10)
  graphics.setColor(color or palette.white)
  graphics.printf(text, font, left, bottom - height - 8, width + 1, "center")
end

local function draw_status(game)
  graphics.setColor(SHADE)
  graphics.rectangle("fill", 16, 16, game.has_key and 252 or 196, 44, 10)
  for i = 1, game.HEARTS do
    graphics.push()
    graphics.translate(10 + 30 * i, 38)
    graphics.setColor(i <= game.hearts and palette.red or LOST)
    for _, triangle in ipairs(love.math.triangulate(HEART)) do
      graphics.polygon("fill", triangle)
    end
    graphics.pop()
  end
  graphics.setColor(palette.gold)
  graphics.circle("fill", 146, 38, 11)
  graphics.print(tostring(game.coins), medium, 165, 27)
  if game.has_key then graphics.print("Key", medium, 216, 27) end
end

function hud.draw(game)
  local height = graphics.getHeight()
  draw_status(game)
  banner(HELP, small, height - 12)
  local text = game.time < game.message_until and game.message or game.hint
  if text then banner(tostring(text), medium, height - 56) end
  if game.won_at then
    local won = ("The gem is yours!\n%s coins in %.0f seconds\nN plays again"):format(game.coins, game.won_at)
    banner(won, large, 200, palette.gold)
  end
  -- An error may quote half a character, which LÖVE refuses to print.
  if game.problem then banner(game.problem:gsub("[\128-\255]", "?"), medium, 160, { 1, 0.55, 0.55 }) end
end

return hud
