-- Draws a manager's wireframes in perspective, with LÖVE's 2D lines.
local view = {}

local EYE_Y, EYE_Z, PITCH, NEAR = 15, 19, 0.68, 0.5
local SIN, COS = math.sin(PITCH), math.cos(PITCH)
local OTHER = { 0.8, 0.8, 0.8 }
local TOUCHING = { 1, 1, 1 }
local COLORS = {
  solid = { 0.4, 0.5, 0.7 },
  player = { 0.3, 0.9, 0.7 },
  coin = { 1, 0.85, 0.3 },
  spring = { 0.7, 0.55, 1 },
  blade = { 1, 0.4, 0.4 },
  mud = { 0.75, 0.55, 0.35 },
}

local function project(x, y, z)
  y, z = y - EYE_Y, z - EYE_Z
  local depth = -y * SIN - z * COS
  if depth < NEAR then return nil end
  local width, height = love.graphics.getDimensions()
  local zoom = math.min(height * 1.4, width * 0.88) / depth
  return width / 2 + x * zoom, height / 2 - (y * COS - z * SIN) * zoom
end

local function draw_line(x1, y1, z1, x2, y2, z2, body, touching)
  local from_x, from_y = project(x1, y1, z1)
  local to_x, to_y = project(x2, y2, z2)
  if not (from_x and from_y and to_x and to_y) then return end
  love.graphics.setColor(touching and TOUCHING or COLORS[body:get_type()] or OTHER)
  love.graphics.line(from_x, from_y, to_x, to_y)
end

-- A mark on the ground shows where a jump will land.
local function draw_shadow(manager, body)
  local x, y, z = body:get_position()
  local ground, _, _, ground_y = manager:raycast(x, y + 0.1, z, x, y - 20, z, "solid")
  if not ground then return end
  local screen_x, screen_y = project(x, ground_y, z)
  love.graphics.setColor(0.3, 0.9, 0.7, 0.25)
  if screen_x and screen_y then love.graphics.ellipse("fill", screen_x, screen_y, 18, 10) end
end

function view.draw(game)
  local width, height = love.graphics.getDimensions()
  love.graphics.clear(0.06, 0.075, 0.11)
  love.graphics.setLineWidth(1.5)
  love.graphics.setLineJoin("none")
  draw_shadow(game.manager, game.player)
  game.manager:draw(draw_line)

  love.graphics.setColor(1, 1, 1)
  love.graphics.printf(("Coins: %s\n%s"):format(game.score, tostring(game.message)), 20, 16, width - 40)
  love.graphics.setColor(0.6, 0.65, 0.75)
  local help = "Arrows or WASD walk, Space jumps, E explains, R saves a replay, N starts anew. Edit rules.lua and save."
  love.graphics.print(help, 20, height - 34)
  if not game.problem then return end
  love.graphics.setColor(1, 0.45, 0.45)
  -- An error may quote half a character, which LÖVE refuses to print.
  love.graphics.printf(game.problem:gsub("[\128-\255]", "?"), 20, 64, width - 40)
end

return view
