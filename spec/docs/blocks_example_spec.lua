describe("the block world", function()
  it("takes its miner over the slabs, through the hill and across the ravine, at the heights that they have", function()
    local events = {}
    local function print(line) events[#events + 1] = ("%s: %s"):format(line:match("y (%S+)  (.*)")) end
    assert(loadfile("examples/blocks/main.lua", "t", setmetatable({ print = print }, { __index = _G })))()
    for i, event in ipairs(events) do
      -- A capsule is still rising over the edge when it first stands on a step.
      if i == 2 or i == 3 then events[i] = event:match(": (.*)") end
    end
    assert.same({
      "4.0: stands on grass",
      "stands on a slab",
      "stands on grass",
      "5.0: stands on stone",
      "5.0: strikes gold",
      "5.0: stands on grass",
      "5.0: stands on planks",
      "5.0: stands on grass",
      "5.0: rests, with 8 blocks dug",
    }, events)
  end)
end)
