local child = require("spec.support.child")

-- In a process of its own, since it changes the collector's mode and counts on the size of the heap.
local LEVELS = [[
local stc = require "stc"
pcall(collectgarbage, "generational")
local shapes, alive, most = { stc.sphere { radius = 1 } }, setmetatable({}, { __mode = "k" }), 0
local kept = {}
for i = 1, 50000 do kept[i] = { i } end
collectgarbage()
for _ = 1, 30 do
  local manager, bytes = stc.manager(), 0
  manager:on_exit(0, 0, print)
  for _ = 1, 150 do manager:add(stc.body { shapes = shapes }) end
  manager:check_collisions()
  for i = 1, 6000 do local _ = ("x"):rep(1000) .. i end -- the manager grows old
  alive[manager] = #kept
  for other in pairs(alive) do bytes = bytes + other:get_stats().bytes end
  most = math.max(most, bytes / manager:get_stats().bytes)
end
print(most)
]]

describe("the generational collector", function()
  it("frees the managers of levels that are over", function()
    local most = tonumber(child.run("levels.lua", LEVELS, child.quote(child.interpreter()) .. " levels.lua"))
    assert.is_true(most < 15, most .. " of 30 were held at once")
  end)
end)
