-- A program whose last finalizer calls stc. LuaJIT has by then let go of the library, which must stay mapped.
-- luacheck: globals KEEP
local stc

local function finalize()
  pcall(stc.manager)
  print("survived")
end

KEEP = newproxy and newproxy(true) or setmetatable({}, { __gc = finalize })
getmetatable(KEEP).__gc = finalize
stc = require("stc")
