-- The public face of stc: the C module's public part, and the parts written in Lua.
local core = require("stc.core")
local obj = require("stc.obj")

---@class stc: stc.Api
local stc = {}

stc._VERSION = "0.1.0"

for _, name in ipairs { "sphere", "aabb", "plane", "obb", "capsule", "cylinder", "hull", "mesh", "heightfield" } do
  stc[name] = core[name]
end
for _, name in ipairs { "SPHERE", "AABB", "PLANE", "OBB", "CAPSULE", "CYLINDER", "HULL", "MESH", "HEIGHTFIELD" } do
  stc[name] = core[name]
end
for _, name in ipairs { "body", "manager", "get_collision", "define_shape", "add_collision_test" } do
  stc[name] = core[name]
end

stc.catalog = require("stc.catalog")
stc.GameObject = require("stc.game_object")
stc.recorder = require("stc.recorder")
stc.load_obj = obj.load_obj
stc.parse_obj = obj.parse_obj

core.manager_methods.explain = require("stc.explain")

-- Kept in the C module, which a Lua state opens once, so that it survives a reload of this file.
core.default_manager = core.default_manager or core.manager()
stc.default_manager = core.default_manager

return stc
