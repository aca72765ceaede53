-- Child processes that find the same stc as the specs do.
local assert = require("luassert")
local lfs = require("lfs")

local child = {}

child.is_windows = package.config:sub(1, 1) == "\\"

function child.quote(text)
  if child.is_windows then return '"' .. text .. '"' end
  return "'" .. text:gsub("'", "'\\''") .. "'"
end

function child.absolute(paths)
  local function absolute(path)
    return (path:find("^/") or path:find("^%a:")) and path or lfs.currentdir() .. "/" .. path
  end
  return (paths:gsub("[^;]+", absolute))
end

function child.interpreter()
  local first = 0
  while arg[first - 1] do
    first = first - 1
  end
  return arg[first]:find("/") and child.absolute(arg[first]) or arg[first]
end

-- The library that the specs have loaded, and its function: the C module, or a build of stc.c.
function child.library()
  for _, name in ipairs { "stc.core", "stc" } do
    local path = package.searchpath(name, package.cpath)
    if path then return child.absolute(path), "luaopen_" .. name:gsub("%.", "_") end
  end
end

function child.copy_all(from, to)
  if lfs.attributes(from, "mode") ~= "directory" then
    local source, copy = assert(io.open(from, "rb")), assert(io.open(to, "wb"))
    return assert(copy:write(source:read("*a")) and source:close() and copy:close())
  end
  lfs.mkdir(to)
  for name in lfs.dir(from) do
    if name ~= "." and name ~= ".." then child.copy_all(from .. "/" .. name, to .. "/" .. name) end
  end
end

-- A path that nothing has yet.
function child.temporary_path()
  local path = os.tmpname()
  os.remove(path)
  -- Some of Windows' C libraries give a name in the root of the drive.
  return path:find("^\\") and os.getenv("TEMP") .. path:gsub("%.$", "") or path
end

function child.remove_all(path)
  if lfs.symlinkattributes(path, "mode") ~= "directory" then return assert(os.remove(path)) end
  for name in lfs.dir(path) do
    if name ~= "." and name ~= ".." then child.remove_all(path .. "/" .. name) end
  end
  assert(lfs.rmdir(path))
end

local function execute(folder, command)
  local paths, libraries = child.absolute(package.path), child.absolute(package.cpath)
  if child.is_windows then
    local script = 'cd /d "%s" && set "LUA_PATH=%s" && set "LUA_CPATH=%s" && %s < NUL > printed.txt 2>&1'
    local result = os.execute(script:format(folder, paths, libraries, command))
    local file = assert(io.open(folder .. "/printed.txt"))
    local output = file:read("*a")
    file:close()
    return result == true or result == 0, output
  end
  local script = 'cd %s && export LUA_PATH=%s LUA_CPATH=%s && { %s; } 2>&1 < /dev/null; echo "status $?"'
  local pipe = assert(io.popen(script:format(child.quote(folder), child.quote(paths), child.quote(libraries), command)))
  local output, status = pipe:read("*a"):match("^(.*)status (%d+)\n$")
  pipe:close()
  return status == "0", output
end

-- Runs a command in a new folder that holds one file, and what `prepare(folder)` adds. It must succeed.
-- Returns all that it printed.
function child.run(file_name, code, command, prepare)
  local folder = child.temporary_path()
  assert(lfs.mkdir(folder))
  local file = assert(io.open(folder .. "/" .. file_name, "wb"))
  file:write(code)
  file:close()
  if prepare then prepare(folder) end
  local succeeded, output = execute(folder, command)
  child.remove_all(folder)
  assert.is_true(succeeded, output)
  return output
end

return child
