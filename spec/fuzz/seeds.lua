-- Writes seeded random inputs. From no corpus at all, a fuzzer would take long to make inputs of a useful length.
--   usage: lua5.4 spec/fuzz/seeds.lua FOLDER
local random = require "spec.support.random"(1)

for i = 1, 500 do
  local file = assert(io.open(("%s/seed-%03d"):format(arg[1], i), "wb"))
  for _ = 1, random:integer(20, 400) do
    file:write(string.char(random:integer(0, 255)))
  end
  file:close()
end
