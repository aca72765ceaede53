local expect = require("spec.support.expect")
local model = require("spec.support.shape_model")
local new_random = require("spec.support.random")
local solid_model = require("spec.support.solid_model")
local stc = require("stc")
local surface_model = require("spec.support.surface_model")

local ROUNDS = tonumber(os.getenv("STC_ROUNDS")) or 1

local function lines_of(shape)
  local manager, lines = stc.manager(), {}
  manager:add(stc.body({ shapes = { shape } }))
  manager:draw(function(...) lines[#lines + 1] = { ... } end)
  return lines
end

describe("stc.grid", function()
  it("counts its cells from 1, x fastest, from a list or a string", function()
    assert.equal(11, stc.GRID)
    local list = {}
    for index = 1, 24 do
      list[index] = index * 10
    end
    for _, cells in ipairs({ list, string.char((table.unpack or unpack)(list)) }) do
      local grid = stc.grid({ size = { 2, 3, 4 }, cell_size = { 1, 2, 0.5 }, origin = { 5, 0, -1 }, cells = cells })
      for index = 1, 24 do
        local i, j, k = grid:locate(index)
        assert.equal(index, i + 2 * (j - 1 + 3 * (k - 1)))
        assert.equal(index * 10, grid:get_cell(i, j, k))
        assert.equal(index * 10, grid:get_material(index))
      end
      assert.same({ 0, 0, 0 }, { grid:get_cell(0, 1, 1), grid:get_cell(1, 4, 1), grid:get_cell(1, 1, -2 ^ 40) })
      assert.same({ 5, 0, -1, 7, 6, 1 }, { grid:get_bounds() })
      assert.same({ 0.25, 6.5, 6, 0.25, 0, 1, 0, grid, 18 }, { grid:raycast(6.5, 8, 0.25, 6.5, 0, 0.25) })
    end
  end)

  it("is empty without cells: bounded, but with nothing to touch", function()
    local grid, ball = stc.grid({ size = { 9, 9, 9 } }), stc.sphere({ radius = 5 })
    assert.same({ 0, 0, 0, 9, 9, 9 }, { grid:get_bounds() })
    assert.is_false(grid:get_collision(ball))
    assert.is_nil(grid:get_contact(ball))
    assert.is_nil(grid:get_distance(ball))
    assert.is_nil(grid:raycast(-1, -1, -1, 10, 10, 10))
    assert.same({}, lines_of(grid))
  end)

  it("refuses bad fields and arguments by name, and changes nothing", function()
    local function make(name, value)
      return function() stc.grid({ size = { 2, 1, 1 }, [name] = value }) end
    end
    expect.error(make("cells", { 1 }), "grid", "'cells'", "2 cells", "got 1")
    expect.error(make("cells", "abc"), "grid", "'cells'", "got 3")
    expect.error(make("cells", { 1, 256 }), "'cells[2]'", "256")
    expect.error(make("cells", { 0.5, 1 }), "'cells[1]'")
    expect.error(make("cell_size", { 1, 0, 1 }), "'cell_size'")
    expect.error(make("palette", { stc.aabb({ half_extents = { 0.5, 0.5, 0.5 } }) }), "'palette[1]'", "unit cube")
    expect.error(make("palette", { stc.sphere({ radius = 0 }) }), "'palette[1]'", "aabb")
    expect.error(make("palette", { [0] = true }), "'palette'", "1 to 255")
    expect.error(function() stc.grid({ size = { 2, 0, 1 } }) end, "the y of field 'size'")
    expect.error(function() stc.grid({ size = { 1024, 257, 1024 } }) end, "'size'", "268435456")
    local grid = stc.grid({ size = { 2, 1, 1 } })
    expect.error(function() grid:set_cell(3, 1, 1, 1) end, "set_cell", "'i'", "1 to 2")
    expect.error(function() grid:set_cell(1, 1, 1, 256) end, "set_cell", "'value'")
    expect.error(function() grid:fill(1, 1, 1, 2, 1, 2, 1) end, "fill", "'k2'")
    expect.error(function() grid:get_cell(1, 1.5, 1) end, "get_cell", "'j'", "whole")
    expect.error(function() grid:locate(3) end, "locate", "'index'")
    expect.error(function() grid:get_height(1, 1) end, "get_height", "heightfield", "grid")
    expect.error(function() stc.manager():sweep(grid, 1, 0, 0) end, "grid", "not swept")
    assert.equal("\0\0", grid:get_params().cells)
  end)

  it("is made again from its params, in any pose and after edits", function()
    local random = new_random(1)
    for _ = 1, 20 do
      local grid = stc.grid(solid_model.grid_fields(random, 4, 3))
      local placed = surface_model.place(grid, surface_model.random_pose(random))
      grid:set_cell(1, 1, 1, 3)
      local again = stc.grid(placed:get_params())
      grid:set_cell(1, 1, 1, 4)
      assert.equal(3, again:get_cell(1, 1, 1))
      grid:set_cell(1, 1, 1, 3)
      for _ = 1, 20 do
        local ball = stc.sphere({ radius = 0, center = random:vec(-3, 3) })
        assert.near(placed:get_distance(ball), again:get_distance(ball), 1e-5)
      end
    end
  end)

  it("draws each edge of its open faces once", function()
    local grid = stc.grid({ size = { 2, 2, 2 }, cells = { 1, 0, 0, 0, 0, 0, 0, 0 } })
    assert.equal(12, #lines_of(grid))
    assert.equal(20, #lines_of(grid:set_cell(2, 1, 1, 1)))
    assert.equal(48, #lines_of(grid:fill(2, 2, 2, 1, 1, 1, 1)))
  end)

  it("takes about a byte a cell, which copies share", function()
    collectgarbage()
    local before, grids = collectgarbage("count"), { stc.grid({ size = { 128, 64, 128 } }) }
    for i = 2, 10 do
      grids[i] = grids[1]:get_transformed_copy({ i, 0, 0 })
    end
    collectgarbage()
    assert.is_true((collectgarbage("count") - before) * 1024 < 1.1 * 128 * 64 * 128)
    assert.equal(7, grids[1]:set_cell(1, 1, 1, 7) and grids[10]:get_cell(1, 1, 1))
  end)
end)

describe("a ray in a grid", function()
  it("starts on the surface by the rules for solids, also on seams and in creases", function()
    local grid = stc.grid({ size = { 4, 2, 2 } }):fill(1, 1, 1, 4, 1, 2, 1):fill(4, 2, 1, 4, 2, 2, 1)
    expect.numbers({ 0, 1, 1, 1, 0, 1, 0 }, grid:raycast(1, 1, 1, 1, 0, 1))
    expect.numbers({ 0, 3, 1, 1 }, grid:raycast(3, 1, 1, 4, 0, 1))
    expect.numbers({ 0, 3, 1, 1, -1, 0, 0 }, grid:raycast(3, 1, 1, 4, 2, 1))
    expect.numbers({ 0.5, 3, 1, 1, -1, 0, 0 }, grid:raycast(1, 1, 1, 5, 1, 1))
    assert.is_nil(grid:raycast(2.5, 1, 1, -2, 1, 1))
    assert.is_nil(grid:raycast(3, 1, 1, 2, 2, 1))
    assert.is_nil(grid:raycast(0, 1, 1, 0, -1, 1))
    assert.is_nil(grid:raycast(1, 0.5, 1, 9, 0.5, 1))
  end)

  it("misses a far grid that has been squashed flat at a slant", function()
    local flat = stc.grid({ size = { 2, 2, 2 } }):fill(1, 1, 1, 2, 2, 2, 1):get_transformed_copy(nil, 1, { 1, 2, 3, 4 })
    flat = flat:get_transformed_copy(nil, { 1e-30, 1, 1 }):get_transformed_copy({ 0, 1e5, 0 }, 1, { 4, 3, 2, 1 })
    local random = new_random(1)
    for _ = 1, 100 do
      assert.is_nil(flat:raycast(random:vec(-9, 9), random:vec(-9, 9)))
    end
  end)

  it("does not slip between two cells that share only an edge", function()
    local grid = stc.grid({ size = { 2, 1, 2 }, cells = { 0, 1, 1, 0 } })
    expect.numbers({ 0.5, 1, 0.5, 1 }, grid:raycast(0.5, 0.5, 0.5, 1.5, 0.5, 1.5))
  end)

  -- Whole and half coordinates send many rays through edges and along faces, where boxes answer exactly.
  it("hits what the same boxes do, across empty blocks and after edits", function()
    local random, hits = new_random(2), 0
    for _ = 1, 6 * ROUNDS do
      local size = { random:integer(1, 70), random:integer(1, 40), random:integer(1, 40) }
      local grid, manager, bodies = stc.grid({ size = size, palette = solid_model.palette() }), stc.manager(), {}
      local function any_cell()
        return random:integer(1, size[1]), random:integer(1, size[2]), random:integer(1, size[3])
      end
      for _ = 1, 3 do
        local i, j, k = any_cell()
        local i2, j2, k2 = any_cell()
        grid:fill(i, j, k, i2, j2, k2, 1):fill(i, j, k, i2, j2, k2, 0)
        for _ = 1, 8 do
          i, j, k = any_cell()
          local far = { math.min(i + 2, size[1]), math.min(j + 1, size[2]), math.min(k + 2, size[3]) }
          grid:fill(i, j, k, far[1], far[2], far[3], random:integer(0, 5))
        end
      end
      local fields = grid:get_params()
      local text = fields.cells
      fields.cells = {}
      for index = 1, #text do
        fields.cells[index] = text:byte(index)
      end
      solid_model.each_cell(
        fields,
        function(_, min, max)
          bodies[#bodies + 1] = manager:add(stc.body({ shapes = { stc.aabb({ min = min, max = max }) } }))
        end
      )
      for _ = 1, bodies[1] and 400 or 0 do
        local from, to = {}, { random:pick(bodies):get_bounds() }
        to = { to[1], to[2], to[3] }
        for k = 1, 3 do
          to[k] = math.floor(to[k]) + random:integer(-2, 4) / 2
          from[k] = random:chance(0.3) and to[k] or random:integer(-4, 2 * size[k] + 4) / 2
        end
        if random:chance(0.5) then to = model.add(to, model.add(to, from, -1), 1) end
        local point = stc.sphere({ radius = 0, center = from })
        assert.near(select(2, manager:nearest(from)), grid:get_distance(point), 1e-5)
        if not manager:query_point(from)[1] then
          local _, wanted = manager:raycast(from, to)
          assert.equal(wanted, (grid:raycast(from, to)))
          hits = hits + (wanted and 1 or 0)
        end
      end
    end
    assert.is_true(hits > 300)
  end)

  it("that starts in a solid hits the next that it enters from empty space", function()
    local grid = stc.grid({ size = { 64, 16, 16 }, palette = solid_model.palette() }):fill(1, 1, 1, 64, 16, 16, 1)
    assert.is_nil(grid:raycast(0.5, 8.25, 8.5, 70, 8.25, 8.5))
    grid:set_cell(20, 9, 9, 3):set_cell(41, 9, 9, 0)
    expect.numbers({ 0.5, 41, 8.25, 8.5, -1, 0, 0 }, grid:raycast(1, 8.25, 8.5, 81, 8.25, 8.5))
    expect.numbers({ 0.5, 20, 8.75, 8.5, -1, 0, 0 }, grid:raycast(1, 8.75, 8.5, 39, 8.75, 8.5))
  end)
end)

describe("a point that is swept off a wall", function()
  it("hits the wall across from it, of a grid or a mesh", function()
    local walls = solid_model.box_vertices({ 0, 0, 0 }, { 1, 1, 1 }, solid_model.box_vertices({ 2, 0, 0 }, { 3, 1, 1 }))
    for _, shape in ipairs({ stc.grid({ size = { 3, 1, 1 }, cells = { 1, 0, 1 } }), stc.mesh({ vertices = walls }) }) do
      local manager = stc.manager()
      manager:add(stc.body({ shapes = { shape } }))
      for x, way in pairs({ 4, -4 }) do
        expect.numbers(
          { 0.25 },
          select(2, manager:sweep(stc.sphere({ radius = 0, center = { x, 0.25, 0.5 } }), way, 0, 0))
        )
      end
    end
  end)
end)

describe("the seams of a grid's floor", function()
  it("stop no sweep and give no normal, however it is turned", function()
    local random = new_random(3)
    for round = 1, 12 * ROUNDS do
      local grid = stc.grid({ size = { 12, 2, 12 }, origin = { -6, -1.5, -6 }, palette = solid_model.palette() })
      grid:fill(1, 1, 1, 12, 1, 12, 1):fill(1, 2, 1, 12, 2, 12, 3)
      local turn, manager = round % 2 == 0 and random:orientation() or { 0, 0, 0, 1 }, stc.manager()
      local floor, up =
        manager:add(stc.body({ shapes = { grid }, orientation = turn })), model.rotate(turn, { 0, 1, 0 })
      for _, shape in ipairs({
        stc.obb({ half_extents = { 0.4, 0.9, 0.4 } }),
        stc.capsule({ radius = 0.3, height = 1.8 }),
        stc.cylinder({ radius = 0.7, height = 1.8 }),
        stc.cone({ radius = 0.7, height = 1.8 }),
      }) do
        local x, z, depth = random:integer(-4, 4) / 2, random:number(-2, 2), random:pick({ 0, 0.01, 0.5, 0.95, 1.1 })
        local body =
          stc.body({ shapes = { shape }, position = model.rotate(turn, { x, 0.9 - depth, z }), orientation = turn })
        local move = model.rotate(turn, { random:number(-3, 3), 0, random:number(-3, 3) })
        assert.is_nil(manager:sweep(body, move))
        expect.numbers(up, select(6, manager:sweep(body, model.add(move, up, -0.1))))
        expect.numbers(model.add({ 0, 0, 0 }, up, depth), body:get_separation(floor))
      end
    end
  end)
end)
