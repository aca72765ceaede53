-- What the fuzzers of spec/fuzz/ have found, each cut down to a small case.
local expect = require("spec.support.expect")
local stc = require("stc")

describe("a hull squashed flat", function()
  local corners = { { -1, -1, -1 }, { 1, 1, -1 }, { 1, -1, 1 }, { -1, 1, 1 } }

  for _, factor in ipairs({ 1e-6, 1e-12, 1e-20, 1e-30, 1e-44 }) do
    it("by " .. factor .. " is hit by rays within its outline, and by no others", function()
      local body = stc.body({ shapes = { stc.hull({ points = corners }) }, scale = { 1, factor, 1 } })
      expect.numbers({ 0.5, 0.5, 0, 0.25 }, body:raycast(0, 3, 0, 1, -3, 0.5))
      assert.is_nil(body:raycast(0, 3, 0, 2.5, -3, 0.5))
      assert.is_nil(body:raycast(500, 3, 0, 500, -3, 0))
    end)
  end
end)

describe("a hull that is flat but for noise", function()
  for _, noise in ipairs({ 1e-9, 1e-13, math.sin(math.pi), 1e-26, 1e-38 }) do
    it("of " .. noise .. " is hit by rays within its outline, and by no others", function()
      local hull = stc.hull({ points = { { -1, 0, -1 }, { 1, 0, -1 }, { 1, noise, 1 }, { -1, 0, 1 } } })
      expect.numbers({ 0.5, 0.5, 0, 0.25 }, hull:raycast(0, 3, 0, 1, -3, 0.5))
      assert.is_nil(hull:raycast(0, 30, 0, 2.5, -30, 0.5))
      assert.is_nil(hull:raycast(500, 3, 0, 500, -3, 0))
    end)
  end
end)
