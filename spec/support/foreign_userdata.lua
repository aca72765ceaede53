-- A userdata of some other library, with that metatable or none.
return function(metatable)
  -- Lua 5.4 has no other way to make one, and LuaJIT's compiler crashes on a file that has lost its metatable.
  local object = newproxy and newproxy() or io.tmpfile()
  if not newproxy then object:close() end
  debug.setmetatable(object, metatable)
  return object
end
