-- Wavefront OBJ files. The text itself is read in C.
local root = (...):match("^(.*)%.")
local check = require(root .. ".check") ---@module "stc.check"
local core = require(root .. ".native") ---@type stc.Core
local files = require(root .. ".files") ---@module "stc.files"

local obj = {}

local MAX_MIB = 512 -- STC_OBJ_MAX_MIB in csrc/obj/obj.h

---A whole file's triangles, as `stc.mesh` takes them.
---@class stc.ObjModel: stc.MeshFields
---@field vertices number[] x, y, z of each vertex in turn
---@field indices integer[] three vertex numbers a triangle, counted from 1
---@field materials? (string|false)[] one a triangle, if the file has `usemtl`

---The faces under one `o` or `g` line, with only the vertices that they use.
---@class stc.ObjGroup: stc.ObjModel
---@field name string

---@param start string
---@return string? cause
local function refuse_binary(start)
  local model, cause = core.parse_obj(start, "")
  return not model and cause:match("^:%d+: not a text file.*") or nil
end

---Reads OBJ text. What is broken gives nil and "<text>:line: cause".
---@param text string
---@return stc.ObjModel? model
---@return stc.ObjGroup[]|string groups or the message
function obj.parse_obj(text)
  check.value(type(text) == "string", "parse_obj", "argument 'text'", "a string", text)
  return core.parse_obj(text, "<text>")
end

---Reads an OBJ file. One that is missing or broken gives nil and a message that starts with the path.
---@param path string
---@return stc.ObjModel? model
---@return stc.ObjGroup[]|string groups or the message
function obj.load_obj(path)
  check.path("load_obj", path)
  local text, problem = files.read(path, MAX_MIB, refuse_binary)
  if not text then return nil, tostring(problem) end
  return core.parse_obj(text, path)
end

return obj
