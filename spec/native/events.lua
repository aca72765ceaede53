-- Prints the events and answers of one seeded scene with every shape type, to the last bit. All builds print the same.
local random = require "spec.support.random"(tonumber(arg[1]) or 1)
local random_shapes = require "spec.support.random_shapes"
local stc = require "stc"

local unpack = table.unpack or unpack

local function note(...)
  local words = {}
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    if type(value) == "userdata" then value = value:get_name() end
    words[i] = type(value) == "number" and ("%.17g"):format(value + 0.0) or tostring(value)
  end
  print(table.concat(words, " "))
end

local manager, movers = stc.manager(), {}

local function add(count, type, kinds)
  for _ = 1, count do
    local body = random_shapes.body(random, random:pick(kinds), 14):set_type(type):set_name(type .. #manager)
    manager:add(body):set_continuous(type == "shot")
    if type ~= "level" then movers[#movers + 1] = body end
  end
end

add(60, "level", random_shapes.ALL)
add(40, "prop", random_shapes.ALL)
add(400, "crowd", { "sphere", "sphere", "aabb", "obb", "capsule" })
add(20, "shot", random_shapes.CONVEX)

for _, types in ipairs({ { "prop", "level" }, { "prop", "prop" }, { "crowd", "crowd" }, { "shot", "crowd" } }) do
  manager:on_enter(types[1], types[2], function(a, b) note("enter", a, b, a:get_contact(b)) end)
  manager:on_exit(types[1], types[2], function(a, b) note("exit", a, b, a:get_distance(b)) end)
end

for _ = 1, 20 do
  for _, body in ipairs(movers) do
    if random:chance(0.7) then body:translate(random:vec(-0.5, 0.5)) end
    if random:chance(0.1) then body:set_orientation(random:orientation()) end
  end
  note("touching", manager:check_collisions())
  for _ = 1, 10 do
    local probe = random_shapes.body(random, random:pick(random_shapes.CONVEX), 14)
    local from, move = random:vec(-14, 14), random:vec(-8, 8)
    note("ray", manager:raycast(from, move))
    note("nearest", manager:nearest(from, 5, "crowd"))
    note("sweep", manager:sweep(probe, move))
    note("query", unpack(manager:query(probe)))
    note("move_by", manager:move_by(probe, move, { filter = "crowd", step_height = 0.3 }))
  end
end
