local expect = require("spec.support.expect")
local model = require("spec.support.shape_model")
local new_random = require("spec.support.random")
local solid_model = require("spec.support.solid_model")
local stc = require("stc")
local surface_model = require("spec.support.surface_model")

local box_vertices = solid_model.box_vertices

local function ball(x, y, z, radius) return stc.sphere({ radius = radius or 0, center = { x, y, z } }) end

-- Boxes that reach from -y to y, and from -z to z likewise: { x1, x2, y }.
local function solid_of(random, ...)
  local vertices = {}
  for _, box in ipairs({ ... }) do
    box_vertices({ box[1], -box[3], -box[3] }, { box[2], box[3], box[3] }, vertices)
  end
  for i = 1, #vertices, 3 do
    if random:chance(0.5) then
      vertices[i], vertices[i + 2] = vertices[i + 2], vertices[i]
    end
  end
  return stc.mesh({ vertices = vertices, solid = true })
end

-- Where a ray along x enters, up to 20.
local function entries(shape, x)
  local found = {}
  while true do
    local fraction, at = shape:raycast(x, 0.1, 0.2, 20, 0.1, 0.2)
    if not fraction then return found end
    found[#found + 1], x = math.floor(at + 0.5), at + 0.01
  end
end

describe("a solid mesh", function()
  it("must be closed, or the error names an open edge", function()
    local vertices = box_vertices({ 0, 0, 0 }, { 1, 1, 1 })
    for _ = 1, 3 do
      table.remove(vertices)
    end
    expect.error(
      function() stc.mesh({ vertices = vertices, solid = true }) end,
      "mesh",
      "closed",
      "open edge",
      "vertex"
    )
    local sheet = { vertices = { 0, 0, 0, 2, 0, 0, 0, 0, 3 }, indices = { 1, 2, 3, 3, 2, 1 }, solid = true }
    expect.error(function() stc.mesh(sheet) end, "from vertex 1 (0, 0, 0) to vertex 2 (2, 0, 0)")
  end)

  it("is closed though its triangles repeat, or the sine of pi is not quite 0", function()
    local twice = solid_of(new_random(1), { -1, 1, 1 }, { -1, 1, 1 })
    assert.is_true(twice:get_collision(ball(0, 0, 0)))
    local vertices = {}
    local function rim(i) return { math.cos(i * math.pi / 3), 0, math.sin(i * math.pi / 3) } end
    for i = 0, 5 do
      for _, corner in ipairs({ rim(i), rim(i + 1), { 0, 1, 0 }, rim(i), rim(i + 1), { 0, -1, 0 } }) do
        vertices[#vertices + 1] = corner
      end
    end
    assert.is_true(stc.mesh({ vertices = vertices, solid = true }):get_collision(ball(0, 0, 0)))
  end)

  it("has caves, islands in them, and pieces that overlap or share a wall, however it is wound", function()
    for seed = 1, 10 do
      local random = new_random(seed)
      local nested = solid_of(random, { 0, 10, 3 }, { 2, 8, 2 }, { 4, 6, 1 })
      assert.same({ 0, 4, 8 }, entries(nested, -1))
      assert.same({ 4, 8 }, entries(stc.mesh(nested:get_params()), 1))
      expect.numbers({ 0.5 }, nested:get_distance(ball(2.5, 0, 0)))
      expect.numbers({ 0.75, 0, 0 }, ball(1.5, 0, 0, 0.25):get_separation(nested))
      local overlapping = solid_of(random, { 0, 5, 2 }, { 3, 9, 1 })
      for _, joined in ipairs({ overlapping, solid_of(random, { 0, 4, 1 }, { 4, 9, 1 }) }) do
        assert.same({ 0 }, entries(joined, -1))
        for x = 0.5, 8.5 do
          assert.is_true(joined:get_collision(ball(x, 0.1, 0.2)))
        end
      end
    end
  end)

  it("holds a point that is plumb under its vertices and edges", function()
    local mesh = solid_of(new_random(1), { -1, 1, 1 }, { 0, 2, 0.5 })
    for _, point in ipairs({ { 0, 0, 0 }, { 0, -0.75, 0.5 }, { 0.5, -0.75, 0.5 }, { 1, 0, 0 }, { 1.5, 0, 0.25 } }) do
      assert.is_true(mesh:get_collision(ball(point[1], point[2], point[3])))
    end
    assert.is_false(mesh:get_collision(ball(2, -0.75, 0.5)))
  end)

  it("follows the rules for a ray that starts on a solid", function()
    local mesh = solid_of(new_random(1), { -1, 1, 1 })
    expect.numbers({ 0, 0, 1, 0, 0, 1, 0 }, mesh:raycast(0, 1, 0, 0, 0, 0))
    assert.is_nil(mesh:raycast(0, 1, 0, 0, 2, 0))
    assert.is_nil(mesh:raycast(1, 1, 0, 0, 2, 0))
  end)

  it("is entered once and left once by what walks through it", function()
    local manager, events = stc.manager(), {}
    manager:add(stc.body({ type = "lake", shapes = { solid_of(new_random(1), { 0, 6, 3 }) } }))
    local fish = manager:add(stc.body({ type = "fish", shapes = { ball(-1, 0, 0, 0.3) } }))
    manager:on_enter("fish", "lake", function() events[#events + 1] = "enter" end)
    manager:on_exit("fish", "lake", function() events[#events + 1] = "exit" end)
    for _ = 1, 40 do
      fish:translate(0.25, 0, 0)
      manager:check_collisions()
    end
    assert.same({ "enter", "exit" }, events)
  end)
end)

describe("explain", function()
  it("offers solid = true for what lies in a hollow surface, and names an empty grid", function()
    local function explain(shape)
      local manager = stc.manager()
      local a, b = stc.body({ shapes = { shape } }), stc.body({ shapes = { ball(0.5, 0.5, 0.5, 0.1) } })
      manager:add(a, b)
      manager:listen(0, 0)
      return manager:explain(a, b)
    end
    local walls = box_vertices({ -1, -1, -1 }, { 2, 2, 2 })
    assert.matches("solid = true", explain(stc.mesh({ vertices = walls })), 1, true)
    assert.matches("solid = true", explain(stc.heightfield({ heights = { { 2, 2 }, { 2, 2 } } })), 1, true)
    assert.not_matches(
      "solid",
      explain(stc.mesh({ vertices = box_vertices({ 0, 0, 0 }, { 1, 1, 1 }, walls), solid = true }))
    )
    assert.matches("empty grid", explain(stc.grid({ size = { 1, 1, 1 } })))
  end)
end)

describe("a heightfield", function()
  local function level(solid)
    local heights = surface_model.heights(4, 4, function() return 1 end)
    return stc.heightfield({ heights = heights, spacing = 2, holes = { { 2, 3 } }, solid = solid })
  end

  it("has nothing where it has a hole", function()
    local field = level(false)
    assert.same({ true, false }, { field:is_hole(2, 3), field:is_hole(3, 2) })
    assert.is_nil(field:raycast(5, 9, 3, 5, -9, 3))
    expect.numbers({ 1 }, field:get_distance(ball(5, 1, 3)))
    assert.equal(field, field:set_hole(2, 3, false):set_hole(1, 1, true))
    expect.numbers({ 0.5 }, field:raycast(5, 9, 3, 5, -7, 3))
    assert.same({ { 1, 1 } }, field:get_params().holes)
    expect.error(function() field:set_hole(4, 1, true) end, "set_hole", "'row'", "1 to 3")
    expect.error(function() field:set_height(1, 5, 0) end, "set_height", "'column'", "1 to 4")
    expect.error(
      function() stc.heightfield({ heights = { { 0, 0 }, { 0, 0 } }, holes = { { 1, 2 } } }) end,
      "column",
      "'holes[1]'"
    )
  end)

  it("that is solid has walls without a lower end", function()
    for _, field in ipairs({ level(true), stc.heightfield(level(true):get_params()) }) do
      assert.same({ 0, -math.huge, 0, 6, 1, 6 }, { field:get_bounds() })
      for _, y in ipairs({ 0.5, -40, -9e5 }) do
        expect.numbers({ 0.5, 0, y, 3, -1, 0, 0 }, field:raycast(-2, y, 3, 2, y, 3))
        expect.numbers({ 0.5, 5, y, 4, 0, 0, -1 }, field:raycast(5, y, 1, 5, y, 7))
        expect.numbers({ 2.5, 6, y, 1 }, field:get_distance(ball(9, y, 1, 0.5)))
        expect.numbers({ 0.25, 0, 0 }, ball(6.25, y, 1, 0.5):get_separation(field))
        expect.numbers({ 0, 1.5 - y, 0 }, ball(0.75, y, 1, 0.5):get_separation(field))
      end
    end
  end)

  it("that is solid and upside down holds what is above it", function()
    local roof = level(true):get_transformed_copy(nil, { 1, -1, 1 })
    for _, field in ipairs({ roof, stc.heightfield(roof:get_params()) }) do
      expect.numbers({ 0, -6, 0 }, ball(1, 5, 1):get_separation(field))
      assert.is_false(field:get_collision(ball(1, -2, 1)))
    end
  end)

  it("that is solid meets planes and others like it far beneath its top", function()
    local field = level(true)
    local function plane(normal, y, solid) return stc.plane({ normal = normal, point = { 0, y, 0 }, solid = solid }) end
    expect.numbers({ 0, -51, 0 }, field:get_separation(plane({ 0, 1, 0 }, -50)))
    assert.equal(-50, (select(3, field:get_distance(plane({ 0, 1, 0 }, -50)))))
    assert.equal(0, (field:get_contact(plane({ 0, 1, 0 }, -50, true))))
    expect.numbers({ 2 }, field:get_distance(plane({ 0, -1, 0 }, 3, true)))
    expect.numbers({ 4 }, field:get_distance(field:get_transformed_copy({ 10, -500, 0 })))
    assert.is_true(field:get_collision(field:get_transformed_copy({ 10, 0, 0 }, 1, { 0, 0, -0.001, 1 })))
    assert.is_false(field:get_collision(field:get_transformed_copy({ 10, 0, 0 }, 1, { 0, 0, 0.001, 1 })))
  end)

  it("answers after edits as one that is made anew, in any pose", function()
    local random = new_random(1)
    for round = 1, 10 do
      local rows, columns, pose = random:integer(2, 20), random:integer(2, 20), surface_model.random_pose(random)
      local fields = { heights = surface_model.heights(rows, columns, function() return 0 end), solid = round % 2 == 0 }
      local field = stc.heightfield(fields)
      pose.shapes = { field, stc.sphere({ radius = 0 }) }
      local edited = stc.body(pose)
      for _ = 1, 20 do
        local row, column, y = random:integer(1, rows), random:integer(1, columns), random:pick({ 0, 0, -8.5, 9, 1 })
        fields.heights[row][column] = y
        assert.equal(y, field:set_height(row, column, y):get_height(row, column))
        pose.shapes = { stc.heightfield(fields), stc.sphere({ radius = 0 }) }
        local anew = stc.body(pose)
        assert.same({ anew:get_bounds() }, { edited:get_bounds() })
        local from =
          model.transform({ column - 0.5, y * 0.9 + 0.05, row - 0.5 }, pose.position, pose.scale, pose.orientation)
        local to, point = model.add(from, random:direction(), 9), stc.sphere({ radius = 0, center = from })
        assert.equal(anew:raycast(from, to), (edited:raycast(from, to)))
        assert.equal(anew:get_distance(point), (edited:get_distance(point)))
      end
    end
  end)
end)
