-- Finds the C module, under whatever name the folder was required. The drop-in folder has a file of its own for this.
local root = (...):match("^(.*)%.")

-- `require "lib.stc.core"` would look for luaopen_lib_stc_core, which the library does not have.
if root ~= "stc" and package and package.loadlib and package.cpath then
  local name = root:gsub("%.", "/") .. "/core"
  for template in package.cpath:gmatch("[^;]*%?[^;]*") do
    local path = template:gsub("%?", function() return name end)
    local open, problem = package.loadlib(path, "luaopen_stc_core")
    if open then return open() end
    local file = io and io.open and io.open(path, "rb")
    if file and file:close() then error(problem, 0) end
  end
end
return require("stc.core")
