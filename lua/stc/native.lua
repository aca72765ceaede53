-- Finds the C module, under whatever name the folder was required.
local root = (...):match("^(.*)%.")

-- `require "lib.stc.core"` would look for luaopen_lib_stc_core, which the library does not have.
local path = root ~= "stc" and package.searchpath(root .. ".core", package.cpath)
if path then return assert(package.loadlib(path, "luaopen_stc_core"))() end
return require("stc.core")
