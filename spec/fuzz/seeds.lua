-- Writes a fuzzer's first inputs. From no corpus at all, it would take long to make inputs of a useful length.
--   usage: lua5.4 spec/fuzz/seeds.lua FOLDER FUZZER
local Builder = require "spec.support.gltf_builder"
local random = require "spec.support.random"(1)

local seeds = {}
if arg[2] == "gltf" then
  for _, b in ipairs { Builder.triangle(), Builder.sampler() } do
    seeds[#seeds + 1] = b:binary()
    seeds[#seeds + 1] = b:text()
    seeds[#seeds + 1] = b:text("a%20b.bin") .. "\0" .. b.data
  end
else
  for i = 1, 500 do
    local bytes = {}
    for k = 1, random:integer(20, 400) do
      bytes[k] = string.char(random:integer(0, 255))
    end
    seeds[i] = table.concat(bytes)
  end
end

for i, seed in ipairs(seeds) do
  local file = assert(io.open(("%s/seed-%03d"):format(arg[1], i), "wb"))
  file:write(seed)
  file:close()
end
