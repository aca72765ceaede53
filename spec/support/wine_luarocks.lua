-- Runs luarocks under wine, with LuaFileSystem in place of the file tools that it brings along on Windows.
--   usage: wine lua.exe spec/support/wine_luarocks.lua PATH_OF_LUAROCKS ARGUMENT...
package.loaded["luarocks.core.hardcoded"] = { SYSTEM = "mingw", PROCESSOR = "x86_64" }
package.loaded.md5 = { sumhexa = function() return ("0"):rep(32) end }

-- These tell a folder by an error code that wine does not give.
package.preload["luarocks.fs.win32"] = function(name)
  local win32 = dofile(assert(package.searchpath(name, package.path)))
  win32.is_dir, win32.is_file = nil, nil
  win32.set_permissions = function() return true end
  return win32
end

assert(loadfile(table.remove(arg, 1)))(select(2, ...))
