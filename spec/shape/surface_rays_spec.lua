local model = require("spec.support.surface_model")
local new_random = require("spec.support.random")
local shape_model = require("spec.support.shape_model")
local stc = require("stc")

local add, dot = shape_model.add, shape_model.dot

local function cast(shape, from, to) return shape:raycast(from[1], from[2], from[3], to[1], to[2], to[3]) end

-- The nearest crossing, its triangle and its normal; or false if the ray passes too near an edge or an end to tell.
local function brute_force(triangles, from, to)
  local best = { fraction = math.huge }
  for number, triangle in ipairs(triangles) do
    local fraction, inside, normal = model.cross_triangle(triangle, from, to)
    if math.min(inside, fraction, 1 - fraction) > 1e-4 then
      if fraction < best.fraction then best = { fraction = fraction, number = number, normal = normal } end
    elseif math.min(inside, fraction, 1 - fraction) > -1e-4 then
      return false
    end
  end
  return best
end

local function both_kinds(fields) return { stc.heightfield(fields), stc.mesh(model.mesh_of(fields)) } end

describe("a ray", function()
  for _, kind in ipairs({ "mesh", "heightfield" }) do
    it("hits the nearest triangle of a " .. kind .. ", and tells which", function()
      local random, hits = new_random(#kind), 0
      for round = 1, 300 do
        if round > 30 and hits > 150 then break end
        local surface, triangles = model.random_surface(random, kind, 300)
        for _ = 1, 40 do
          local from, to = random:vec(-4, 4), random:vec(-3, 3)
          if random:chance(0.3) then to = { from[1], to[2], random:pick({ from[3], to[3] }) } end
          local expected = brute_force(triangles, from, to)
          local fraction, _, _, _, nx, ny, nz, _, number = cast(surface, from, to)
          if expected then assert.equal(expected.number, number) end
          if expected and number then
            hits = hits + 1
            assert.near(expected.fraction, fraction, 1e-4)
            assert.near(1, math.abs(dot(shape_model.unit(expected.normal), { nx, ny, nz })), 1e-5)
            assert.is_true(dot(add(to, from, -1), { nx, ny, nz }) < 0)
          end
        end
      end
      assert.is_true(hits > 150)
    end)
  end

  it("cannot leave a closed mesh through a vertex or an edge, nor enter it from far away", function()
    local random = new_random(7)
    for _ = 1, 12 do
      local fields, pose = model.closed_mesh(random, 10), model.random_pose(random)
      local mesh, leaks = model.place(stc.mesh(fields), pose), 0
      for _, corners in ipairs(model.triangles(fields, pose)) do
        for _, along in ipairs({ 0, 0.5, random:number(0, 1) }) do
          local way = add(add(corners[1], add(corners[2], corners[1], -1), along), pose.position, -1)
          local outside = add(pose.position, way, random:pick({ 2, 1e3, 3e5 }))
          if not (cast(mesh, pose.position, outside) and cast(mesh, outside, pose.position)) then leaks = leaks + 1 end
        end
      end
      assert.equal(0, leaks)
    end
  end)

  it("hits on every grid line and corner, the outer ones too", function()
    local heights = model.heights(9, 12, function(x, z) return (3 * x + 7 * z) % 5 / 2 end)
    for _, spacing in ipairs({ 0.1, 1, 3, 7.3 }) do
      local fields = { heights = heights, spacing = { spacing, spacing }, origin = { -0.7, 0, 100.1 } }
      for _, surface in ipairs(both_kinds(fields)) do
        for row = 1, 9 do
          for column = 1, 12 do
            local x, z = -0.7 + (column - 1) * spacing, 100.1 + (row - 1) * spacing
            assert.near(heights[row][column], (select(3, surface:raycast(x, 10, z, x, -10, z))), 1e-3)
          end
        end
      end
    end
  end)

  it("finds the cut of a cell from its (+x, -z) corner to its (-x, +z) corner", function()
    local field = stc.heightfield({ heights = { { 0, 1 }, { 1, 0 } } })
    assert.equal(0.5, (field:raycast(0.5, 2, 0.5, 0.5, 0, 0.5)))
  end)

  it("counts triangles of no area and repeated ones in the numbers", function()
    local vertices = { 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1 }
    local mesh = stc.mesh({ vertices = vertices, indices = { 1, 1, 1, 1, 2, 3, 3, 2, 1, 2, 3, 2, 2, 3, 4 } })
    assert.equal(2, (select(9, mesh:raycast(0.2, 1, 0.2, 0.2, -1, 0.2))))
    assert.equal(5, (select(9, mesh:raycast(0.8, 1, 0.8, 0.8, -1, 0.8))))
  end)

  it("hits where it starts or ends on the surface, but not along it", function()
    for _, floor in ipairs(both_kinds({ heights = model.heights(3, 3, function() return 0.5 end) })) do
      assert.equal(0, (floor:raycast(1.25, 0.5, 1, 1, -1, 1)))
      assert.equal(1, (floor:raycast(0.3, 7, 0.1, 1.25, 0.5, 1)))
      assert.is_nil(floor:raycast(-1, 0.5, 0.7, 3, 0.5, 1.1))
    end
  end)

  it("hits a surface that is squashed flat, tiny or huge", function()
    local fields = { heights = model.heights(9, 9, function(x, z) return (x + z) % 3 end), origin = { -4, 0, -4 } }
    for _, surface in ipairs(both_kinds(fields)) do
      local flat = surface:get_transformed_copy({ 0, 5, 0 }, { 1, 1e-30, 1 })
      assert.near(0.5, flat:raycast(0.3, 6, 0.2, 1, 4, 2), 1e-6)
      assert.is_nil(flat:raycast(4.3, 6, 0.2, 4.1, 4, 2))
      local tiny = surface:get_transformed_copy(nil, 1e-20)
      assert.near(0.5, tiny:raycast(1e-20, 1, 0, 1e-20, -1, 0), 1e-6)
      assert.is_nil(tiny:raycast(1e-3, 1, 0, 1e-3, -1, 0))
      local huge = surface:get_transformed_copy(nil, { 1e6, 1, 1e6 }):get_transformed_copy(nil, { 1e6, 1, 1e6 })
      assert.near(2, (select(3, huge:raycast(5, 3, 5, 5, -1, 5))), 1e-5)
    end
  end)
end)
