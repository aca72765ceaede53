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

describe("a box on a needle a billion times its size", function()
  it("shares a point with it that lies in the box", function()
    -- stylua: ignore
    local points = {
      -999999.938, 0.354435027, -1, -0.5, 1.25, 2.6683352, 0, 0, 2.25, 678272, 2, 1000, -2.65142536, -1.25, 1.25,
      0.25, -1.5, -0.75,
    }
    local needle = stc
      .hull({ points = points })
      :get_transformed_copy({ 0, 0.25, -0.5 }, { 1000, -1.5, -1e-20 }, { -1.25, 1.21494412, 0.75, -0.5 })
    local box = stc.aabb({ half_extents = { 1.75, 0.5, 0.0119040348 }, center = { 1, 1, 0.75 } })
    local _, _, _, _, x, y, z = needle:get_distance(box)
    assert.is_true(box:get_distance(stc.sphere({ radius = 0, center = { x, y, z } })) < 1e-3)
  end)
end)

describe("a small terrain on a needle a billion times its size", function()
  local function needle_of(points)
    return stc
      .hull({ points = points })
      :get_transformed_copy({ 1, 1, 1 }, 1, { 1, 1, 1, 1 })
      :get_transformed_copy({ 1, 1, 1 }, { -105728, 1, 1 }, { 1, 1, 1, 1 })
      :get_transformed_copy(nil, { -2.25, 9216.125, -0.25 }, { 2.25, 1.75, 3.41883898, 2.25 })
      :get_transformed_copy({ 3.40382147, 0, 3.8234539 })
  end

  it("has its nearest point on the terrain", function()
    local heights = { { -2, 1.00000001e-07 }, { -2.25, 2.8252244 }, { 0.25, 1.71418107 } }
    local terrain = stc.heightfield({ heights = heights, spacing = { 1, 0.75000006 } })
    terrain = terrain:get_transformed_copy({ -3.54245782, -1, -0.001 }, { 2, 0.25, 1.25 })
    -- stylua: ignore
    local points = {
      0.99999994, -2.98180819, 1.5, 1.99999988, 1, 1.75, 1.25, 1.75, 1, 1.5, 0.75, 1.5, -2, 0.934131026, -0.25,
      -1.75, 0.432452232, 0.25, -1.25, -2.60576272, -1.75, -1.25, 0, -0.75, 0, 1.00000012, 0, 0.573713422, -0.75, 2.25,
    }
    local _, x, y, z = terrain:get_distance(needle_of(points))
    assert.near(0, terrain:get_distance(stc.sphere({ radius = 0, center = { x, y, z } })), 1e-3)
  end)

  it("has its contact within the depth of the terrain", function()
    local heights = { { -2, 1.00000001e-07 }, { -2.25, 1.74690187 }, { -0.75, 1.71442521 } }
    local terrain = stc.heightfield({ heights = heights, spacing = { 1, 0.75000006 } })
    terrain = terrain:get_transformed_copy({ -0.5, -1, 1.75000012 }, { 0.5, 0.25, 1.25 })
    -- stylua: ignore
    local points = {
      0.99999994, -2.98180819, 1.5, 1.99999988, 1, 1.75, 1.25, 1.75, 1, 1.5, -0.25, 2.49679518, 0.50000006, 0, -0.25,
      -1.25, -2.60576272, -1.75, -1.25, 0, -0.75, 0, 1.00000012, 0, 0.573713422, -0.75, 2.25, 1.5, 0.75, 1.5,
    }
    local depth, x, y, z = terrain:get_contact(needle_of(points))
    assert.is_true(terrain:get_distance(stc.sphere({ radius = 0, center = { x, y, z } })) <= depth + 1e-3)
  end)
end)

describe("a triangle with two corners that only noise parts, as at a sphere's pole,", function()
  it("ends at its third corner", function()
    for exponent = 10, 24 do
      local noise = 10 ^ -exponent
      local mesh = stc.mesh({ vertices = { { 0, 0, 0 }, { noise, 0, 2 * noise }, { 1, 2, 2 } } })
      for _, along in ipairs({ 2, 3, 7 }) do
        local center, gap = { along, 2 * along, 2 * along }, 3 * (along - 1) - 0.5
        local across = stc.capsule({ radius = 0.5, from = center, to = { along + 2, 2 * along - 1, 2 * along } })
        assert.near(gap, mesh:get_distance(stc.sphere({ radius = 0.5, center = center })), 1e-5)
        assert.near(gap, mesh:get_distance(across), 1e-5)
      end
    end
  end)
end)

describe("a ray through a triangle of no area", function()
  it("hits it where they cross, or not at all", function()
    local mesh = stc.mesh({ vertices = { { -1, -2, -3 }, { 1, 2, 3 }, { 4, 8, 12 } } })
    for dx = -7, 7 do
      for dy = -7, 7 do
        for _, dz in ipairs({ 11, 13, 17 }) do
          local fraction = mesh:raycast(2 - dx, 4 - dy, 6 - dz, 2 + dx, 4 + dy, 6 + dz)
          assert.near(0.5, fraction or 0.5, 1e-6)
        end
      end
    end
  end)
end)

describe("a disc a trillion units wide, through a small terrain", function()
  it("is at a distance of 0 just when it touches", function()
    local heights = {
      { 2, -0.5, -2.25, 2.25, 0.75 },
      { 1, -0.25, -1000, 2.25, 2.35663271 },
      { -1.40129846e-45, 0.75000006, 0.75, -1.2939992, 0.25 },
      { -2, 0.25, -2.25, 0, -0.25 },
    }
    local terrain = stc.heightfield({ heights = heights })
    local disc = stc.cylinder({ radius = 999999.938, height = 1.57797048e-18 })
    terrain = terrain:get_transformed_copy({ -1, 0, -32448 }, { 1.71430314, -1.5, 0.25 })
    disc = disc:get_transformed_copy({ -1, -0.75, -0.5 }, { 999999.938, -2, -1000 }, { -2, 1.25, 1.50000012, 1.5 })
    assert.equal(disc:get_collision(terrain), disc:get_distance(terrain) == 0)
  end)
end)
