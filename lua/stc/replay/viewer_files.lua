-- Reads the viewer's files, which lie beside this file's folder: on disk, or inside a LÖVE game, which may be a zip.
local module_name = ...

local function read_file(path)
  local file = io and io.open and io.open(path, "rb")
  if not file then return nil end
  local text = file:read("*a")
  file:close()
  return text
end

local function find_this_file()
  local source = debug and debug.getinfo and debug.getinfo(1, "S").source:match("^@(.*)")
  local search = package and package.path and package.searchpath
  return source or search and search(module_name, package.path) or module_name:gsub("%.", "/") .. ".lua"
end

---@param name string
---@return string? text
---@return string path where it was looked for
local function read_viewer_file(name)
  local path = find_this_file():gsub("replay[/\\]viewer_files%.lua$", "viewer/") .. name
  local love = rawget(_G, "love")
  return love and love.filesystem and love.filesystem.read(path) or read_file(path), path
end

return read_viewer_file
