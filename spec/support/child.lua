-- Child processes that find the same stc as the specs do.
local assert = require("luassert")
local lfs = require("lfs")

local child = {}

function child.quote(text) return "'" .. text:gsub("'", "'\\''") .. "'" end

function child.absolute(paths)
  return (paths:gsub("[^;]+", function(path) return path:find("^/") and path or lfs.currentdir() .. "/" .. path end))
end

function child.interpreter()
  local first = 0
  while arg[first - 1] do
    first = first - 1
  end
  return arg[first]:find("/") and child.absolute(arg[first]) or arg[first]
end

-- Runs a command in a new folder that holds one file. It must succeed; returns all that it printed.
function child.run(file_name, code, command)
  local folder = os.tmpname()
  assert(os.remove(folder) and lfs.mkdir(folder))
  local file = assert(io.open(folder .. "/" .. file_name, "w"))
  file:write(code)
  file:close()

  local script = 'cd %s && export LUA_PATH=%s LUA_CPATH=%s && { %s; } 2>&1 < /dev/null; echo "status $?"'
  local paths = child.quote(child.absolute(package.path))
  local pipe =
    assert(io.popen(script:format(child.quote(folder), paths, child.quote(child.absolute(package.cpath)), command)))
  local output, status = pipe:read("*a"):match("^(.*)status (%d+)\n$")
  pipe:close()
  os.execute("LD_PRELOAD= rm -r " .. child.quote(folder))

  assert.equal("0", status, output)
  return output
end

return child
