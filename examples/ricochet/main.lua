-- A bullet that flies 15 units a frame glances off two steel plates as thin as foil, breaks a pane and hits a target.
local stc = require("stc")

local DT, RADIUS = 1 / 60, 0.01

local manager = stc.manager({ types = { "bullet", "steel", "glass", "target" } })
local sheet = stc.obb({ half_extents = { 0.001, 2, 2 } })

---@param type string
---@param name string
---@param position stc.Vec
---@param degrees number the turn about the vertical
local function add_sheet(type, name, position, degrees)
  local body = manager:add(stc.body({ type = type, name = name, position = position, shapes = { sheet } }))
  body:set_angle_axis(math.rad(degrees), 0, 1, 0)
end

add_sheet("steel", "first plate", { 40, 0, 0 }, 45)
add_sheet("target", "dummy behind the first plate", { 43, 0, 0 }, 0)
add_sheet("steel", "second plate", { 40, 0, 25 }, -45)
add_sheet("glass", "window", { 22, 0, 25 }, 0)
add_sheet("target", "bullseye", { 20, 0, 25 }, 0)

local velocity = { 900, 0, 0 }
local bullet = stc.body({ type = "bullet", continuous = true, shapes = { stc.sphere({ radius = RADIUS }) } })
manager:add(bullet)
local frame = 0

---@param verb string
---@param shot stc.Body
---@param other stc.Body
local function tell(verb, shot, other)
  local _, x, _, z = shot:get_contact(other)
  print(("frame %d  x %4.1f  z %4.1f  %s the %s"):format(frame, x, math.abs(z), verb, other:get_name()))
end

-- Teleporting breaks the bullet's pairs, so what lay farther along its old path is not hit.
manager:on_enter("bullet", "steel", function(shot, plate)
  tell("glances off", shot, plate)
  local _, _, _, _, nx, ny, nz = shot:get_contact(plate)
  local inward = velocity[1] * nx + velocity[2] * ny + velocity[3] * nz
  for axis, along in ipairs({ nx, ny, nz }) do
    velocity[axis] = 0.8 * (velocity[axis] - 2 * inward * along)
  end
  local _, x, y, z = shot:get_impact(plate) -- where the bullet was as it struck
  shot:teleport(x, y, z)
end)

manager:on_enter("bullet", "glass", function(shot, pane)
  tell("breaks", shot, pane)
  manager:remove(pane)
end)

manager:on_enter("bullet", "target", function(shot, target)
  tell("stops in", shot, target)
  manager:remove(shot)
end)

while manager:has(bullet) and frame < 60 do
  frame = frame + 1
  bullet:translate(velocity[1] * DT, velocity[2] * DT, velocity[3] * DT)
  manager:check_collisions()
end
