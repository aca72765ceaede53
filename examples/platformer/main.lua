-- Plays a small level with no window: up the stairs, down the slope, through a one-way shelf and over a gap by ferry.
local folder = arg[0]:match("^(.*[/\\])") or ""
package.path = folder .. "?.lua;" .. package.path

local Character = require("character")
local stc = require("stc")

local DT, FERRY_RANGE, FERRY_PERIOD = 1 / 60, 6, 6

local manager = stc.manager({ types = { "hero", "solid", "one-way", "flag" } })

local whole, objects = stc.load_obj(folder .. "level.obj")
assert(whole, objects)
---@cast objects -string
local level = {} ---@type table<string, stc.Body>
for _, object in ipairs(objects) do
  level[object.name] = manager:add(stc.body({
    name = object.name,
    type = object.name == "shelf" and "one-way" or "solid",
    shapes = { stc.mesh({ vertices = object.vertices, indices = object.indices }) },
  }))
end
manager:add(stc.body({ type = "flag", position = { 28, 3, 0 }, shapes = { stc.sphere({ radius = 0.5 }) } }))

local hero = Character.new(manager, { 0, 1, 0 })
local time, won = 0, false

---@param text string
local function tell(text)
  local x, y = hero.body:get_position()
  print(("%5.2f s  x %4.1f  y %3.1f  %s"):format(time, x, y, text))
end

manager:on_enter("hero", "flag", function()
  tell("takes the flag")
  won = true
end)

local function move_ferry()
  local way = FERRY_RANGE * (1 - math.cos(2 * math.pi * time / FERRY_PERIOD)) / 2 - level.ferry:get_position()
  level.ferry:translate(way, 0, 0)
  hero:ride(level.ferry, way, 0, 0)
end

---Stands in for a player's keys.
---@return number run, boolean jump
local function read_keys()
  local x, ferry = hero.body:get_position(), level.ferry:get_position()
  if hero.ground == level.meadow and x > 12.5 then return 0, true end
  if not hero.ground then return 0, false end
  local waits_for_ferry = hero.ground == level.shelf and x > 15.5 and ferry > 0.3
  local rides = hero.ground == level.ferry and x > 17 + ferry and ferry < FERRY_RANGE - 0.3
  return (waits_for_ferry or rides) and 0 or 1, false
end

while not won and time < 30 do
  time = time + DT
  move_ferry()
  local before = hero.ground
  local run, jump = read_keys()
  hero:update(DT, run, jump)
  if not hero.ground then
    if before then tell(jump and "jumps" or "falls") end
  elseif hero.ground ~= before then
    tell((before and "walks onto the " or "lands on the ") .. hero.ground:get_name())
  end
  manager:check_collisions()
end
