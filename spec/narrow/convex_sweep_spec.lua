local stc = require("stc")

local function cube_hull(half)
  local points = {}
  for i = 0, 7 do
    points[i + 1] = { (i % 2 * 2 - 1) * half[1], i % 4 < 2 and -half[2] or half[2], i < 4 and -half[3] or half[3] }
  end
  return stc.hull({ points = points })
end

-- Each reaches 1 from its centre along every axis.
local MOVERS = {
  sphere = stc.sphere({ radius = 1 }),
  aabb = stc.aabb({ half_extents = { 1, 1, 1 } }),
  obb = stc.obb({ half_extents = { 1, 1, 1 } }),
  capsule = stc.capsule({ radius = 1, height = 2 }),
  cylinder = stc.cylinder({ radius = 1, height = 2 }),
  hull = cube_hull({ 1, 1, 1 }),
}

-- Each has its top at y = 0.
local function floors(thickness)
  local half, down = { 8, thickness / 2, 8 }, { 0, -thickness / 2, 0 }
  return {
    stc.aabb({ half_extents = half, center = down }),
    stc.obb({ half_extents = half, center = down }),
    stc.cylinder({ radius = 8, height = thickness, center = down }),
    cube_hull(half):get_transformed_copy(down),
    stc.plane({ normal = { 0, 1, 0 }, solid = thickness > 0 }),
  }
end

-- The fraction, the point and the normal; or nil.
local function sweep(shape, from, move, obstacle)
  local manager = stc.manager()
  manager:add(stc.body({ shapes = { obstacle } }))
  local body, fraction, x, y, z, nx, ny, nz = manager:sweep(shape:get_transformed_copy(from), move[1], move[2], move[3])
  return body and { fraction, x, y, z, nx, ny, nz }
end

local function assert_hit(wanted, hit)
  assert.is_table(hit)
  for i, value in ipairs(wanted) do
    assert.near(value, hit[i], i == 1 and 1e-7 or 1e-4)
  end
end

for kind, mover in pairs(MOVERS) do
  describe("a swept " .. kind, function()
    it("lands on a floor, at the middle of its underside", function()
      for _, floor in ipairs(floors(2)) do
        assert_hit({ 0.5, 2, 0, 1, 0, 1, 0 }, sweep(mover, { 0, 3, 1 }, { 4, -4, 0 }, floor))
      end
    end)

    it("hits what it reaches at the very end, and nothing beyond", function()
      for _, floor in ipairs(floors(2)) do
        assert_hit({ 1 }, sweep(mover, { 0, 3, 1 }, { 1, -2, 0 }, floor))
        assert.is_nil(sweep(mover, { 0, 3, 1 }, { 1, -1.999, 0 }, floor))
      end
    end)

    it("hits what it starts on or in only by going deeper", function()
      for _, floor in ipairs(floors(8)) do
        for _, height in ipairs({ 1, 0.75, -0.5 }) do
          local from = { 1, height, 0.5 }
          assert.is_nil(sweep(mover, from, { 2, 0, -1 }, floor))
          assert.is_nil(sweep(mover, from, { 2, 0.1, -1 }, floor))
          assert.is_nil(sweep(mover, from, { 0, 0, 0 }, floor))
          assert_hit({ 0, 1, 0, 0.5, 0, 1, 0 }, sweep(mover, from, { 2, -0.01, -1 }, floor))
        end
      end
    end)

    it("slides down a turned face that it is sunk into", function()
      local turn = { 0, 0, math.sin(0.2), math.cos(0.2) }
      local ramp = stc.obb({ half_extents = { 50, 1, 50 }, orientation = turn })
      assert.is_nil(sweep(mover, { 0, 1.9, 0 }, { -9 * math.cos(0.4), -9 * math.sin(0.4), 2 }, ramp))
    end)

    it("is stopped by a sheet of no thickness in a move of 10,000 units", function()
      local speck = mover:get_transformed_copy(nil, 2 ^ -10)
      for _, sheet in ipairs(floors(0)) do
        assert_hit({ 0.3 - 2 ^ -10 / 1e4, 1.3, 0, 2, 0, -1, 0 }, sweep(speck, { 1, -3000, 2 }, { 1, 1e4, 0 }, sheet))
      end
    end)

    it("passes just beside an obstacle", function()
      for _, obstacle in pairs(MOVERS) do
        assert.is_nil(sweep(mover, { -500, 0, 2.001 }, { 1000, 0, 0 }, obstacle))
        assert.is_table(sweep(mover, { -500, 0, 1.999 }, { 1000, 0, 0 }, obstacle))
      end
    end)
  end)
end

describe("a sweep that starts at the edge of a box", function()
  it("is a hit only if it goes against both faces", function()
    for _, mover in ipairs({ MOVERS.aabb, MOVERS.obb, MOVERS.hull }) do
      for _, move in ipairs({ { 1, 1, 0 }, { -1, -1, 0 }, { 0, -1, 0 }, { -1, 0, 0 }, { 0, 0, 1 }, { 0.2, -3, 0 } }) do
        local wanted = move[1] < 0 and move[2] < 0 and 0 or nil
        assert.equal(wanted, (sweep(mover, { 2, 2, 0 }, move, MOVERS.aabb) or {})[1])
      end
    end
  end)
end)

describe("a sphere centred on a two-sided plane", function()
  it("can go no deeper", function()
    for _, dy in ipairs({ 1, -1 }) do
      assert.is_nil(sweep(MOVERS.sphere, { 0, 0, 0 }, { 0, dy, 0 }, stc.plane({ normal = { 0, 1, 0 } })))
    end
  end)
end)
