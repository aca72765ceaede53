-- The public face of stc: the C module's public part, and the parts written in Lua.
local root = (...):gsub("[./]init$", "")
local core = require(root .. ".native") ---@type stc.Core
local gltf = require(root .. ".gltf") ---@module "stc.gltf"
local obj = require(root .. ".obj") ---@module "stc.obj"

---@class stc: stc.Api
local stc = {}

stc._VERSION = "0.2.0"

for number, name in ipairs(core.shape_types) do
  stc[name], stc[name:upper()] = core[name], number
end
for _, name in ipairs { "ANY", "body", "manager", "get_collision", "define_shape", "add_collision_test" } do
  stc[name] = core[name]
end

stc.catalog = require(root .. ".catalog") ---@module "stc.catalog"
stc.character = require(root .. ".character") ---@module "stc.character"
stc.GameObject = require(root .. ".game_object") ---@module "stc.game_object"
stc.recorder = require(root .. ".recorder") ---@module "stc.recorder"
stc.load_obj = obj.load_obj
stc.parse_obj = obj.parse_obj
stc.load_gltf = gltf.load_gltf
stc.parse_gltf = gltf.parse_gltf
stc.make_bodies = require(root .. ".make_bodies") ---@module "stc.make_bodies"

core.manager_methods.explain = require(root .. ".explain") ---@module "stc.explain"
require(root .. ".ffi_setters").install_if_quicker(core)

-- Kept in the C module, which a Lua state opens once, so that it survives a reload of this file.
core.default_manager = core.default_manager or core.manager()
stc.default_manager = core.default_manager

return stc
