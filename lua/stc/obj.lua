-- Wavefront OBJ files. The text itself is read in C.
local root = (...):match("^(.*)%.")
local check = require(root .. ".check") ---@module "stc.check"
local core = require(root .. ".native") ---@type stc.Core

local obj = {}

local MIB = 1024 * 1024
local MAX_MIB = 512 -- STC_OBJ_MAX_MIB in csrc/obj/obj.h

---A whole file's triangles, as `stc.mesh` takes them.
---@class stc.ObjModel: stc.MeshFields
---@field vertices number[] x, y, z of each vertex in turn
---@field indices integer[] three vertex numbers a triangle, counted from 1

---The faces under one `o` or `g` line, with only the vertices that they use.
---@class stc.ObjGroup: stc.ObjModel
---@field name string

---@param path string
---@return nil, string
local function too_large(path) return nil, ("%s: larger than the limit of %d MiB"):format(path, MAX_MIB) end

---Reads in pieces, because a pipe or a device does not tell its size and may have no end.
---@param file file*
---@param path string
---@return string? text, string? problem
local function read_text(file, path)
  local size = file:seek("end") or 0
  file:seek("set")
  local pieces, total = {}, 0
  while true do
    local piece, problem = file:read(MIB)
    if problem then return nil, path .. ": " .. problem end
    if not piece then return table.concat(pieces) end
    total = total + #piece
    if math.max(size, total) > MAX_MIB * MIB then return too_large(path) end
    if total == MIB and size < MIB then
      local model, cause = core.parse_obj(piece, "")
      if not model and cause:find("^:%d+: not a text file") then return nil, path .. cause end
    end
    pieces[#pieces + 1] = piece
  end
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
  check.value(type(path) == "string", "load_obj", "argument 'path'", "a string", path)
  check.value(not path:find("\0", 1, true), "load_obj", "argument 'path'", "a path with no zero byte", path)
  local file, problem = io.open(path, "rb")
  if not file then return nil, tostring(problem) end
  local text, cause = read_text(file, path)
  file:close()
  if not text then return nil, tostring(cause) end
  return core.parse_obj(text, path)
end

return obj
