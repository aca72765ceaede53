-- What busted uses of LuaSystem, for a Lua that has no build of it.
return { gettime = os.time, monotime = os.clock }
