-- Uses each part of an installed stc once: the C module, the Lua modules and the viewer's files.
local stc = require "stc"

local catalog = stc.catalog { wall = { type = "wall", shapes = { stc.obb { half_extents = { 0.5, 2, 2 } } } } }
local manager = stc.manager()
local wall = manager:add(catalog:create("wall", { position = { 3, 0, 0 } }))
local ball = stc.GameObject:new {
  body = stc.body { type = "ball", shapes = { stc.sphere { radius = 0.75 } } },
  manager = manager,
}
local recorder = stc.recorder(manager)

local entered_at
manager:on_enter("ball", "wall", function(body) entered_at = body:get_position() end)
for _ = 1, 3 do
  ball:translate(1, 0, 0)
  manager:check_collisions()
  recorder:capture()
end
assert(entered_at == 2, "the ball enters the wall on its second step")
assert(#manager:explain(ball:get_body(), wall) > 0)
assert(#assert(stc.parse_obj("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")).indices == 3)

assert(recorder:save("replay.html"))
local file = assert(io.open("replay.html"))
assert(file:read("*a"):find("<script"), "the replay holds its viewer")
file:close()
print(stc._VERSION .. " works on " .. (jit and jit.version or _VERSION))
