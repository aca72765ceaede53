-- Plays a small level with no window: up the stairs, down the slope, through a one-way shelf and over a gap by ferry.
local folder = arg[0]:match("^(.*[/\\])") or ""
local stc = require("stc")

local DT, RUN_SPEED, JUMP_SPEED, FERRY_RANGE, FERRY_PERIOD = 1 / 60, 4, 11, 6, 6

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

local capsule = stc.capsule({ radius = 0.4, height = 1.8, center = { 0, 0.9, 0 } })
local body = manager:add(stc.body({ type = "hero", position = { 0, 1, 0 }, shapes = { capsule } }))
local hero = stc.character({ body = body, gravity = 25, filter = "solid", one_way = "one-way" })
local time, won = 0, false

---@param text string
local function tell(text)
  local x, y = body:get_position()
  print(("%5.2f s  x %4.1f  y %3.1f  %s"):format(time, x, y, text))
end

manager:on_enter("hero", "flag", function()
  tell("takes the flag")
  won = true
end)

local function move_ferry()
  level.ferry:set_position(FERRY_RANGE * (1 - math.cos(2 * math.pi * time / FERRY_PERIOD)) / 2, 0, 0)
end

---Stands in for a player's keys.
---@return number run, boolean jump
local function read_keys()
  local x, ferry, ground = body:get_position(), level.ferry:get_position(), hero:get_ground()
  if ground == level.meadow and x > 12.5 then return 0, true end
  if not ground then return 0, false end
  local waits_for_ferry = ground == level.shelf and x > 15.5 and ferry > 0.3
  local rides = ground == level.ferry and x > 17 + ferry and ferry < FERRY_RANGE - 0.3
  return (waits_for_ferry or rides) and 0 or 1, false
end

while not won and time < 30 do
  time = time + DT
  move_ferry()
  local before = hero:get_ground()
  local run, jump = read_keys()
  if jump then hero:jump(JUMP_SPEED) end
  local ground = hero:update(DT, run * RUN_SPEED, 0, 0)
  if not ground then
    if before then tell(jump and "jumps" or "falls") end
  elseif ground ~= before then
    tell((before and "walks onto the " or "lands on the ") .. ground:get_name())
  end
  manager:check_collisions()
end
