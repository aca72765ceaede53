-- Turns level.gltf into bodies. Each object's custom properties give its type, tags, collider and data.
local stc = require("stc")

local level = {}

local _, nodes = assert(stc.parse_gltf(assert(love.filesystem.read("level.gltf")), love.filesystem.read))
---@cast nodes stc.GltfNode[]

---@param name string
---@return stc.GltfNode
function level.find(name)
  for _, node in ipairs(nodes) do
    if node.name == name then return node end
  end
  error("level.gltf has no object named " .. name)
end

---Adds the whole level to a manager. What has no properties is solid scenery.
---@param manager stc.Manager
function level.build(manager)
  local bodies, count = stc.make_bodies(nodes, { type = "scenery", tags = { "solid" } }), 0
  for _, node in ipairs(nodes) do
    if node.mesh then
      count = count + 1
      local body = manager:add(bodies[count])
      local data = body:get_data()
      data.mesh, data.home = node.mesh, node.position
      if data.spin then body:set_angular_velocity(0, data.spin, 0) end
    end
  end
end

---Moves each raft along its `travel` and back, once in its `seconds`.
---@param manager stc.Manager
---@param time number
function level.move_rafts(manager, time)
  for _, raft in ipairs(manager:get_bodies("raft")) do
    local data = raft:get_data()
    local home, travel, part = data.home, data.travel, (1 - math.cos(2 * math.pi * time / data.seconds)) / 2
    raft:set_position(home[1] + part * travel[1], home[2] + part * travel[2], home[3] + part * travel[3])
  end
end

return level
