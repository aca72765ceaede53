-- Runs a script with the modules that drive.lua has compiled: parsing them in each state would be most of the work.
-- luacheck: read globals package.searchers package.loaders
local modules, script = dofile((...)), select(2, ...)

table.insert(package.searchers or package.loaders, 2, function(name)
  if modules[name] then return load(modules[name].code), modules[name].path end
end)

return assert(loadfile(script))(select(3, ...))
