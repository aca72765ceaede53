local expect = require("spec.support.expect")
local model = require("spec.support.shape_model")
local new_random = require("spec.support.random")
local solid_model = require("spec.support.solid_model")
local stc = require("stc")
local surface_model = require("spec.support.surface_model")

local ROUNDS = tonumber(os.getenv("STC_ROUNDS")) or 1
local CAPSULE = stc.capsule({ radius = 0.3, height = 1.8, center = { 0, 0.9, 0 } })
local CRATE = stc.obb({ half_extents = { 0.3, 0.9, 0.3 }, center = { 0, 0.9, 0 } })
local NEAR = 0.01

local function level_of(...)
  local manager = stc.manager()
  for _, shape in ipairs({ ... }) do
    manager:add(stc.body({ type = "level", shapes = { shape } }))
  end
  return manager
end

local function walker(shape, x, y, z) return stc.body({ shapes = { shape }, position = { x, y, z } }) end

local function assert_at(body, ...)
  for k, coordinate in ipairs({ ... }) do
    assert.near(coordinate, (select(k, body:get_position())), NEAR)
  end
end

-- Columns of random heights, some with a slab or a post on top, within a wall.
local function new_yard(random)
  local grid = stc.grid({ size = { 10, 8, 10 }, palette = solid_model.palette() }):fill(1, 1, 1, 10, 8, 10, 2)
  for i = 2, 9 do
    for k = 2, 9 do
      local top = random:pick({ 1, 1, 1, 1, 2, 3 })
      grid:fill(i, top + 1, k, i, 8, k, 0):set_cell(i, top + 1, k, random:pick({ 0, 0, 0, 0, 3, 3, 4 }))
    end
  end
  local fields = grid:get_params()
  fields.cells = { fields.cells:byte(1, -1) }
  local boxes = stc.manager()
  solid_model.each_cell(
    fields,
    function(_, min, max) boxes:add(stc.body({ shapes = { stc.aabb({ min = min, max = max }) } })) end
  )
  return grid, boxes
end

describe("a walker in a grid", function()
  it("goes where it would among the same boxes, and stands on a cell under it", function()
    local random, moves, apart = new_random(1), 0, 0
    for round = 1, 8 * ROUNDS do
      local grid, boxes = new_yard(random)
      local manager, body = level_of(grid), walker(round % 2 == 0 and CAPSULE or CRATE, 5, 6, 5)
      local options, angle = { step_height = 0.55, snap = 0.3 }, 0
      for frame = 1, 150 do
        if frame % 15 == 1 then angle = random:number(0, 7) end
        local move = { 0.1 * math.cos(angle), -0.2, 0.1 * math.sin(angle) }
        local wanted = { boxes:move_by(body:clone(), move, options) }
        local dx, dy, dz, ground, _, _, _, stuck, shape, index = manager:move_by(body, move, options)
        assert.is_nil(stuck)
        assert.is_true(boxes:fits(body, body:get_position()))
        moves, apart = moves + 1, apart + (model.length(model.add({ dx, dy, dz }, wanted, -1)) > NEAR and 1 or 0)
        if ground then
          local i, j, k = shape:locate(index)
          assert.is_true(grid:get_material(index) > 0)
          assert.near(0, body:get_distance(stc.aabb({ min = { i - 1, j - 1, k - 1 }, max = { i, j, k } })), NEAR)
        end
      end
    end
    -- On the very corner of a step, either of two ways is right.
    assert.is_true(apart <= moves / 200, apart .. " of " .. moves)
  end)

  it("slides along a floor and a wall at full speed, also where the grid is turned or sheared", function()
    local grid = stc.grid({ size = { 30, 4, 4 } }):fill(1, 1, 1, 30, 1, 4, 1):fill(1, 1, 1, 30, 4, 1, 1)
    local sheared = grid:get_params()
    sheared.basis = { { 1, 0, 0 }, { 0.5, 1, 0 }, { 0, 0, 1 } }
    for _, level in ipairs({ { grid, 0 }, { grid, 0.7 }, { stc.grid(sheared), 0 } }) do
      for _, shape in ipairs({ CAPSULE, CRATE }) do
        local turn, manager = { 0, math.sin(level[2] / 2), 0, math.cos(level[2] / 2) }, stc.manager()
        manager:add(stc.body({ shapes = { level[1] }, orientation = turn }))
        local body = stc.body({ shapes = { shape }, position = model.rotate(turn, { 3, 1, 1.3 }), orientation = turn })
        local function on_hit(_, _, _, _, nx, ny, nz) assert.near(0, model.unrotate(turn, { nx, ny, nz })[1], 1e-4) end
        for _ = 1, 200 do
          manager:move_by(body, model.rotate(turn, { 0.1, -0.05, -0.05 }), { on_hit = on_hit })
        end
        assert_at(body, (table.unpack or unpack)(model.rotate(turn, { 23, 1, 1.3 })))
      end
    end
  end)

  it("wades through the cells that accept refuses, on those beneath", function()
    local grid =
      stc.grid({ size = { 9, 5, 3 } }):fill(1, 1, 1, 9, 1, 3, 1):fill(3, 2, 1, 7, 4, 3, 2):fill(8, 2, 1, 8, 5, 3, 1)
    local manager, body = level_of(grid), walker(CAPSULE, 1, 1, 1.5)
    local function accept(_, _, _, _, shape, index) return shape:get_material(index) ~= 2 end
    for _ = 1, 80 do
      manager:move_by(body, 0.1, -0.1, 0, { accept = accept })
    end
    assert_at(body, 6.7, 1, 1.5)
  end)

  it("is moved out of blocks that are set round it, or is stuck if it is entombed", function()
    local grid = stc.grid({ size = { 21, 21, 21 } }):fill(1, 1, 1, 21, 2, 21, 1)
    local manager = level_of(grid)
    for _, shape in ipairs({ CAPSULE, CRATE }) do
      local body = walker(shape, 10.3, 0.8, 10)
      assert.is_nil((select(8, manager:move_by(body, 0, 0, 0))))
      assert_at(body, 10.3, 2, 10)
    end
    local body = walker(CAPSULE, 10.7, 2, 10.5)
    grid:fill(11, 3, 11, 11, 4, 11, 1)
    manager:move_by(body, 0, 0, 0)
    assert_at(body, 11.3, 2, 10.5)
    grid:fill(1, 1, 1, 21, 21, 21, 1)
    assert.is_true((select(8, manager:move_by(body:set_position(10, 10, 10), 1, 0, 0))))
    assert_at(body, 10, 10, 10)
  end)

  it("is parted from a crowd, and kept within the walls", function()
    local manager = level_of(stc.grid({ size = { 6, 3, 6 } }):fill(1, 1, 1, 6, 3, 6, 1):fill(2, 2, 2, 5, 3, 5, 0))
    for _ = 1, 12 do
      manager:add(walker(CAPSULE, 1.4, 1, 1.4):set_type("npc"))
    end
    for _ = 1, 60 do
      manager:separate("npc")
    end
    for _, body in ipairs(manager:get_bodies("npc")) do
      assert.is_true(manager:fits(body, body:get_position()))
      assert.near(1, select(2, body:get_position()), NEAR)
    end
  end)
end)

describe("a walker", function()
  local function new_terrain()
    local heights = surface_model.heights(6, 6, function(x) return x end)
    return stc.heightfield({ heights = heights, spacing = 4, holes = { { 4, 4 } }, solid = true })
  end

  it("comes out on top of solid terrain from any depth, though there is ground beneath", function()
    for _, depth in ipairs({ 0.5, 1, 1.7, 3, 500 }) do
      local cellar = stc.aabb({ min = { 0, -depth - 2, 0 }, max = { 9, -depth - 1, 9 } })
      local body = walker(CRATE, 4.7, 1 - depth, 5)
      assert.is_nil((select(8, level_of(new_terrain(), cellar):move_by(body, 0, 0, 0))))
      assert_at(body, 4.7, 1.25, 5)
    end
  end)

  it("falls down a hole in solid terrain, between its walls", function()
    local manager, body = level_of(new_terrain()), walker(CAPSULE, 14, 6, 14)
    for _ = 1, 100 do
      manager:move_by(body, 0.1, -2, -0.1)
    end
    assert_at(body, 15.7, -194, 12.3)
  end)

  it("is freed from a solid mesh by the nearest way that no wall blocks, unless it may pass", function()
    local mesh = stc.mesh({ vertices = solid_model.box_vertices({ 0, 0, 0 }, { 9, 9, 9 }), solid = true })
    local body = walker(CAPSULE, 1, 4, 2)
    level_of(mesh):move_by(body, 0, 0, 0)
    assert_at(body, -0.3, 4, 2)
    level_of(mesh, stc.aabb({ min = { -1, 0, 0 }, max = { 0, 9, 9 } })):move_by(body:set_position(1, 4, 2), 0, 0, 0)
    assert_at(body, 1, 4, -0.3)
    level_of(mesh):move_by(body:set_position(1, 4, 2), 0, 0, 0, { lock = { 1, 0, 0 } })
    assert_at(body, 1, 4, -0.3)
    for _, options in ipairs({ { one_way = "level" }, { accept = function() return false end } }) do
      expect.numbers({ 0, -9, 0 }, level_of(mesh):move_by(body:set_position(1, 4, 2), 0, -9, 0, options))
    end
  end)
end)
