-- An SVG bar chart of stc's lead on each scene.
local variants = require "bench.peers.variants"

local WIDTH, LEFT, RIGHT, TOP, ROW, BAR = 720, 96, 130, 68, 30, 20
local INK, FAINT, GRID, AHEAD, BEHIND = "#1f2328", "#59636e", "#e1e4e8", "#1f6feb", "#bc4c00"

local OPEN = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%d" font-family="sans-serif">'
local RECT = '<rect x="%d" y="%d" width="%.1f" height="%d" rx="3" fill="%s"/>'
local LINE = '<path d="M%.1f %dV%d" stroke="%s"/>'
local TEXT = '<text x="%.1f" y="%d" font-size="%d" text-anchor="%s" fill="%s">%s</text>'

---@param results { scene: string, lead: number, fastest: string }[]
---@return string
return function(results)
  local most = 2
  for _, result in ipairs(results) do
    most = math.max(most, math.ceil(result.lead))
  end
  local bottom, unit = TOP + #results * ROW, (WIDTH - LEFT - RIGHT) / most
  local parts = { OPEN:format(WIDTH, bottom + 34, WIDTH), RECT:format(0, 0, WIDTH, bottom + 34, "#fff") }
  local function draw(template, ...) table.insert(parts, template:format(...)) end

  draw(TEXT, 16, 28, 16, "start", INK, "Speed of stc from Lua, over the fastest of Bullet, ODE and FCL from C++")
  draw(TEXT, 16, 48, 13, "start", FAINT, "Past the dark line, stc is faster. Each bar names that scene's fastest peer.")
  for tick = 0, most do
    draw(LINE, LEFT + tick * unit, TOP - 4, bottom, GRID)
    draw(TEXT, LEFT + tick * unit, bottom + 18, 12, "middle", FAINT, tick .. "×")
  end
  for i, result in ipairs(results) do
    local y, length = TOP + (i - 1) * ROW, result.lead * unit
    local label = ("%.2f× %s"):format(result.lead, variants.titles[result.fastest])
    draw(TEXT, LEFT - 10, y + 15, 14, "end", INK, result.scene)
    draw(RECT, LEFT, y, length, BAR, result.lead >= 1 and AHEAD or BEHIND)
    draw(TEXT, LEFT + math.max(length, unit) + 8, y + 15, 13, "start", INK, label)
  end
  draw(LINE, LEFT + unit, TOP - 4, bottom, INK)
  return table.concat(parts, "\n") .. "\n</svg>\n"
end
