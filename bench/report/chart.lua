-- An SVG bar chart of stc's lead on each scene and question.
local WIDTH, LEFT, RIGHT, TOP, ROW, BAR = 720, 130, 130, 64, 22, 16
local INK, FAINT, GRID, AHEAD, BEHIND = "#1f2328", "#59636e", "#e1e4e8", "#1f6feb", "#bc4c00"

local OPEN = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%d" font-family="sans-serif">'
local RECT = '<rect x="%d" y="%d" width="%.1f" height="%d" rx="3" fill="%s"/>'
local LINE = '<path d="M%.1f %dV%d" stroke="%s"/>'
local TEXT = '<text x="%.1f" y="%d" font-size="%d" text-anchor="%s" fill="%s">%s</text>'

local SECTIONS = {
  { "scenes", "Scenes, each body placed by the script" },
  { "advance", "Scenes, moved by velocities" },
  { "questions", "Single questions" },
}

---@param results table<string, { scene: string, lead: number, fastest: string }[]> by part
---@return string
return function(results)
  local most, bottom = 2, TOP
  for _, section in ipairs(SECTIONS) do
    bottom = bottom + (#results[section[1]] + 2) * ROW
    for _, result in ipairs(results[section[1]]) do
      most = math.max(most, math.ceil(result.lead))
    end
  end
  local unit, y = (WIDTH - LEFT - RIGHT) / most, TOP
  local parts = { OPEN:format(WIDTH, bottom, WIDTH), RECT:format(0, 0, WIDTH, bottom, "#fff") }
  local function draw(template, ...) table.insert(parts, template:format(...)) end

  draw(TEXT, 16, 28, 16, "start", INK, "Speed of stc from Lua 5.4, over the fastest peer from C++")
  draw(TEXT, 16, 48, 13, "start", FAINT, "Past the dark line, stc is faster. Each bar names its fastest peer.")
  for _, section in ipairs(SECTIONS) do
    local rows = results[section[1]]
    draw(TEXT, 16, y + 14, 13, "start", FAINT, section[2])
    local top, foot = y + ROW - 2, y + (#rows + 1) * ROW - 4
    for tick = 0, most do
      draw(LINE, LEFT + tick * unit, top, foot, GRID)
    end
    for _, result in ipairs(rows) do
      y = y + ROW
      local length, label = result.lead * unit, ("%.2f× %s"):format(result.lead, result.fastest)
      draw(TEXT, LEFT - 10, y + 13, 13, "end", INK, result.scene)
      draw(RECT, LEFT, y, length, BAR, result.lead >= 1 and AHEAD or BEHIND)
      draw(TEXT, LEFT + math.max(length, unit) + 8, y + 13, 13, "start", INK, label)
    end
    draw(LINE, LEFT + unit, top, foot, INK)
    y = y + 2 * ROW
  end
  return table.concat(parts, "\n") .. "\n</svg>\n"
end
