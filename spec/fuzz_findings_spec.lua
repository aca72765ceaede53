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

describe("a small shape beside a vast triangle", function()
  it("is at distance 0 only if it touches", function()
    local wall = stc.mesh({ vertices = { -1e6, -1e6, 0, 1e6, -1e6, 0, 0, 1e6, 0 } }):get_transformed_copy(nil, 1e6)
    local ball = stc.sphere({ radius = 0.5, center = { 0, 0, 0.5625 } })
    assert.equal(ball:get_collision(wall), ball:get_distance(wall) == 0)
  end)
end)
