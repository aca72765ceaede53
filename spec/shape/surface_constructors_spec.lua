local core = require("stc.core")
local model = require("spec.support.surface_model")
local new_random = require("spec.support.random")
local shape_model = require("spec.support.shape_model")
local stc = require("stc")

local SQUARE = { 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1 }
local FLAT = { { 0, 0 }, { 0, 0 } }

local function refuses(constructor, cases)
  for _, case in ipairs(cases) do
    it("says: " .. case[2], function()
      assert.error_matches(function() stc[constructor](case[1]) end, constructor .. ": " .. case[2], 1, true)
    end)
  end
end

local function kilobytes_kept_by(make)
  collectgarbage()
  collectgarbage()
  local before = collectgarbage("count")
  local kept = make()
  collectgarbage()
  collectgarbage()
  return collectgarbage("count") - before, kept
end

describe("stc.mesh", function()
  it("gives back its vertices and indices, unused and repeated ones too", function()
    local fields = { vertices = SQUARE, indices = { 3, 1, 2, 1, 1, 2, 1, 2, 3 }, name = "floor" }
    local mesh = stc.mesh(fields)
    assert.equal(stc.MESH, mesh:get_type())
    assert.same(fields, mesh:get_params())
  end)

  it("takes a list of vectors three at a time when there are no indices", function()
    local mesh = stc.mesh({ vertices = { { 0, 0, 0 }, { x = 1, y = 0, z = 0 }, { 0, 2, 0 } } })
    assert.same({ vertices = { 0, 0, 0, 1, 0, 0, 0, 2, 0 }, indices = { 1, 2, 3 } }, mesh:get_params())
  end)

  it("leaves unused vertices out of its bounds", function()
    local mesh = stc.mesh({ vertices = { 0, 0, 0, 1, 0, 0, 0, 2, 0, 9, 9, 9 }, indices = { 1, 2, 3 } })
    assert.same({ 0, 0, 0, 1, 2, 0 }, { mesh:get_bounds() })
  end)

  it("keeps under 100 bytes a triangle, and shares them between bodies", function()
    local fields = model.closed_mesh(new_random(1), 70)
    local size, mesh = kilobytes_kept_by(function() return stc.mesh(fields) end)
    assert.is_true(size * 1024 < 100 * #fields.vertices / 3)
    local copies = kilobytes_kept_by(function()
      local bodies = {}
      for i = 1, 100 do
        bodies[i] = stc.body({ shapes = { mesh }, scale = { i, 1, 1 } })
        bodies[i]:get_bounds()
      end
      return bodies
    end)
    assert.is_true(copies < size / 4)
  end)

  it("draws each edge once, even if its vertices are repeated", function()
    local corners = shape_model.vecs(SQUARE)
    local vertices = { corners[1], corners[2], corners[3], corners[1], corners[3], corners[4] }
    assert.equal(5 * 6, #core.get_wireframe(stc.mesh({ vertices = vertices })))
  end)

  it("draws a triangle once, however often it is repeated", function()
    local indices = {}
    for i = 1, 30000 do
      indices[i] = i % 3 + 1
    end
    assert.equal(3 * 6, #core.get_wireframe(stc.mesh({ vertices = SQUARE, indices = indices })))
  end)

  refuses("mesh", {
    { {}, "missing field 'vertices'" },
    { { vertices = {} }, "field 'vertices' must not be empty" },
    { { vertices = SQUARE }, "field 'vertices' must hold 3 points for each triangle unless 'indices' is given, got 4" },
    { { vertices = SQUARE, indices = {} }, "field 'indices' must hold 3 for each of 1 or more triangles, got 0" },
    { { vertices = SQUARE, indices = { 1, 2 } }, "field 'indices' must hold 3 for each of 1 or more triangles, got 2" },
    {
      { vertices = SQUARE, indices = { 0, 1, 2 } },
      "field 'indices[1]' must be a whole number from 1 to 4 (indices count from 1), got 0",
    },
    { { vertices = SQUARE, indices = { 1, 5, 2 } }, "field 'indices[2]' must be a whole number from 1 to 4, got 5" },
    {
      { vertices = SQUARE, indices = { 1, 2, 2.5 } },
      "field 'indices[3]' must be a whole number from 1 to 4, got 2.5",
    },
    { { vertices = SQUARE, indices = { 1, 2, "3" } }, "field 'indices[3]' must be a whole number" },
    { { vertices = SQUARE, indices = { 0 / 0, 2, 3 } }, "field 'indices[1]' must be a whole number" },
    { { vertices = SQUARE, indices = { { 1, 2, 3 } } }, "field 'indices' must be a flat list of numbers" },
    { { vertices = SQUARE, indexes = {} }, "unknown field 'indexes'" },
  })
end)

describe("stc.heightfield", function()
  local heights = { { 0, 1, 2 }, { 3, 4, -5 } }

  it("runs columns along x and rows along z", function()
    local field = stc.heightfield({ heights = heights, spacing = { 2, 3 }, origin = { 10, 20, 30 } })
    assert.equal(stc.HEIGHTFIELD, field:get_type())
    assert.same({ 10, 15, 30, 14, 24, 33 }, { field:get_bounds() })
    assert.same({ heights = heights, spacing = { 2, 3 }, origin = { 10, 20, 30 } }, field:get_params())
  end)

  it("takes its spacing as one number, by name, or not at all", function()
    assert.same({ 1, 1 }, stc.heightfield({ heights = heights }):get_params().spacing)
    assert.same({ 2, 2 }, stc.heightfield({ heights = heights, spacing = 2 }):get_params().spacing)
    assert.same({ 2, 4 }, stc.heightfield({ heights = heights, spacing = { x = 2, z = 4 } }):get_params().spacing)
  end)

  it("folds a scale into its spacing and heights", function()
    local field = stc.heightfield({ heights = heights }):get_transformed_copy({ 1, 2, 3 }, { 2, -2, 4 })
    local expected = { heights = { { 0, -2, -4 }, { -6, -8, 10 } }, spacing = { 2, 4 }, origin = { 1, 2, 3 } }
    assert.same(expected, field:get_params())
  end)

  it("tells of a mirror by its basis", function()
    local field = stc.heightfield({ heights = heights }):get_transformed_copy(nil, { -2, 1, 1 })
    assert.same({ { -1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }, field:get_params().basis)
  end)

  it(
    "draws its grid and the cut of each cell",
    function() assert.equal((4 + 3 + 2) * 6, #core.get_wireframe(stc.heightfield({ heights = heights }))) end
  )

  local wide = model.heights(1, 8194, function() return 0 end)[1]
  local too_many = {}
  for row = 1, 8193 do
    too_many[row] = wide
  end

  refuses("heightfield", {
    { {}, "missing field 'heights'" },
    { { heights = { 1, 2, 3, 4 } }, "field 'heights[1]' must be a row: a list of numbers, got 1" },
    { { heights = { { 1, 2 } } }, "field 'heights' must have at least 2 rows of 2 numbers, got 1 by 2" },
    { { heights = { { 1, 2 }, { 1 } } }, "field 'heights[2]' must hold 2 numbers like the first row, got 1" },
    { { heights = { { 1, 2 }, { 0 / 0, 2 } } }, "field 'heights[2][1]' must be" },
    { { heights = { { 1, 2e6 }, { 1, 2 } } }, "field 'heights[1][2]' must be" },
    { { heights = too_many }, "field 'heights' must make at most 67108864 cells, got 8192 by 8193" },
    { { heights = FLAT, spacing = 0 }, "field 'spacing' must be above 0" },
    { { heights = FLAT, spacing = { 1, -1 } }, "the z of field 'spacing' must be" },
    { { heights = FLAT, spacing = { 1, 1, 1 } }, "field 'spacing' must be a number or {x, z}" },
    { { heights = FLAT, basis = { { 1, 0, 0 } } }, "field 'basis' must be a list of three vectors" },
    { { heights = FLAT, basis = { { 1, 0, 0 }, { 0, 0, 0 }, { 0, 0, 1 } } }, "field 'basis[2]' must not be zero" },
  })
end)

for _, kind in ipairs({ "mesh", "heightfield" }) do
  describe("a transformed " .. kind, function()
    it("has tight bounds, and params that make it again", function()
      local random = new_random(#kind)
      for _ = 1, 40 do
        local surface, triangles = model.random_surface(random, kind, 400)
        local copy = stc[kind](surface:get_params())
        for k = 1, 3 do
          local min, max = math.huge, -math.huge
          for _, corners in ipairs(triangles) do
            min = math.min(min, corners[1][k], corners[2][k], corners[3][k])
            max = math.max(max, corners[1][k], corners[2][k], corners[3][k])
          end
          for _, shape in ipairs({ surface, copy }) do
            assert.near(min, (select(k, shape:get_bounds())), 1e-5)
            assert.near(max, (select(k + 3, shape:get_bounds())), 1e-5)
          end
        end
      end
    end)
  end)
end
