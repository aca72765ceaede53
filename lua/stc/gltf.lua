-- glTF 2.0 files. The model itself is read in C; this fetches the files that it names.
local root = (...):match("^(.*)%.")
local check = require(root .. ".check") ---@module "stc.check"
local core = require(root .. ".native") ---@type stc.Core
local files = require(root .. ".files") ---@module "stc.files"

local gltf = {}

local MAX_MIB = 1024 -- STC_GLTF_MAX_MIB in csrc/gltf/gltf.h

---Triangles, as `stc.mesh` takes them.
---@class stc.GltfMesh: stc.MeshFields
---@field vertices number[] x, y, z of each vertex in turn
---@field indices integer[] three vertex numbers a triangle, counted from 1
---@field materials (string|false)[] one a triangle

---An object of the scene, with its pose in world space.
---@class stc.GltfNode
---@field name? string
---@field parent? stc.GltfNode
---@field extras any custom properties: nearly always a table, or nil
---@field position number[]
---@field scale number[] no factor is zero
---@field orientation number[]
---@field mesh? stc.GltfMesh in the node's own space; nodes may share it

---@class stc.core.GltfFile
---@field name string
---@field length integer how many bytes the model needs of it
---@field has_scheme boolean

---@param label string what a message starts with
---@param bytes string
---@param fetch fun(file: stc.core.GltfFile): string?, any
---@return stc.GltfMesh? model
---@return stc.GltfNode[]|string nodes
local function parse(label, bytes, fetch)
  local model, result = core.parse_gltf(bytes)
  if model == false then
    local longest, fetched, contents = {}, {}, {}
    for _, file in ipairs(result) do
      if not longest[file.name] or file.length > longest[file.name].length then longest[file.name] = file end
    end
    for i, file in ipairs(result) do
      local content, problem = fetched[file.name], nil
      if not content then
        content, problem = fetch(longest[file.name])
      end
      if not content then
        local why = type(problem) == "string" and ": " .. problem or ""
        return nil, label .. ": cannot read '" .. file.name .. "'" .. why
      end
      contents[i], fetched[file.name] = content, content
    end
    model, result = core.parse_gltf(bytes, contents)
  end
  if not model then return nil, label .. ": " .. result end
  return model, result
end

---Reads glTF 2.0, as text or binary. What is broken gives nil and "<bytes>: cause".
---@param bytes string
---@param read? fun(name: string): string?, any gives the bytes of a file that the model names, or nil
---@return stc.GltfMesh? model the scene in world space
---@return stc.GltfNode[]|string nodes or the message
function gltf.parse_gltf(bytes, read)
  check.value(type(bytes) == "string", "parse_gltf", "argument 'bytes'", "a string", bytes)
  check.value(read == nil or type(read) == "function", "parse_gltf", "argument 'read'", "a function", read)
  local wrong
  local model, nodes = parse("<bytes>", bytes, function(file)
    if not read then return nil, "parse_gltf was given no 'read' function" end
    local content, problem = read(file.name)
    if type(content) == "string" then return content end
    wrong = content
    return nil, problem
  end)
  check.value(not wrong, "parse_gltf", "the result of argument 'read'", "a string or nil", wrong)
  return model, nodes
end

---@param start string
---@return string? cause
local function refuse_other_formats(start)
  local model, cause = core.parse_gltf(start)
  return model == nil and cause:find("^not a glTF file") and ": " .. cause or nil
end

---Reads a .gltf or .glb file, and the buffers beside it. Trouble gives nil and a message that starts with the path.
---@param path string
---@return stc.GltfMesh? model the scene in world space
---@return stc.GltfNode[]|string nodes or the message
function gltf.load_gltf(path)
  check.path("load_gltf", path)
  local bytes, problem = files.read(path, MAX_MIB, refuse_other_formats)
  if not bytes then return nil, tostring(problem) end
  local folder = path:match("^.*[/\\]") or ""
  return parse(path, bytes, function(file)
    if file.has_scheme then return nil, "a name with a scheme or a drive is refused; it must be relative" end
    local name = file.name:gsub("\\", "/") -- as glTF recommends
    if name:find("^/") or name:find("^%a:") then return nil, "an absolute name is refused; it must be relative" end
    return files.read_start(folder .. name, file.length)
  end)
end

return gltf
