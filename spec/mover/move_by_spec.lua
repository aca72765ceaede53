local garbage_of = require "spec.support.garbage"
local stc = require "stc"

local function box(min_x, min_y, min_z, max_x, max_y, max_z)
  return stc.aabb { min = { min_x, min_y, min_z }, max = { max_x, max_y, max_z } }
end

local function quad(y)
  return stc.mesh { vertices = { -9, y, -9, 9, y, -9, 9, y, 9, -9, y, 9 }, indices = { 1, 2, 3, 1, 3, 4 } }
end

describe("manager:move_by", function()
  local manager, ball, floor, wall

  local function add(type, ...) return manager:add(stc.body { type = type, shapes = { ... } }) end

  local function assert_at(x, y, z, body)
    local position = { (body or ball):get_position() }
    for k, wanted in ipairs { x, y, z } do
      assert.near(wanted, position[k], 0.005)
    end
  end

  before_each(function()
    manager = stc.manager()
    floor = add("floor", box(-50, -1, -50, 50, 0, 50))
    wall = add("wall", box(3, 0, -50, 4, 5, 50))
    ball = add("player", stc.sphere { radius = 0.5 }):set_position(0, 0.502, 0)
  end)

  describe("returns", function()
    it("the way gone, the ground and its normal", function()
      local results = { manager:move_by(ball, 5, -1, 2) }
      assert.equal(floor, results[4])
      for i, wanted in pairs { 2.5, 0, 2, [5] = 0, [6] = 1, [7] = 0 } do
        assert.near(wanted, results[i], 0.005)
      end
      assert.equal(results[1], (ball:get_position()))
    end)

    it("the whole move and no ground when nothing is in the way", function()
      ball:set_position(0, 8, 0)
      assert.same({ -1000, 2, 0.5 }, { manager:move_by(ball, { x = -1000, y = 2, z = 0.5 }, { snap = 1 }) })
    end)

    it("the tile under the middle of a box as its ground", function()
      local tiles = { add("tile", box(-9, 0, -1, -7, 1, 1)), add("tile", box(-7, 0, -1, -5, 1, 1)) }
      local crate = add("player", box(-0.5, 0, -0.5, 0.5, 1, 0.5)):set_position(-7.2, 1.002, 0)
      assert.equal(tiles[1], (select(4, manager:move_by(crate, 0, -0.1, 0))))
      assert.equal(tiles[2], (select(4, manager:move_by(crate, 0.4, 0, 0))))
    end)
  end)

  describe("is blocked by", function()
    local floors = {
      plane = stc.plane { normal = { 0, -1, 0 }, point = { 0, 10, 0 } },
      ["solid plane"] = stc.plane { normal = { 0, 1, 0 }, distance = 10, solid = true },
      ["flat box"] = box(-9, 10, -9, 9, 10, 9),
      sphere = stc.sphere { radius = 1, center = { 0, 9, 0 } },
      capsule = stc.capsule { radius = 1, from = { -2, 9, 0 }, to = { 2, 9, 0 } },
      cylinder = stc.cylinder { radius = 1, height = 2, center = { 0, 9, 0 } },
      mesh = quad(10),
      heightfield = stc.heightfield { heights = { { 0, 0, 0 }, { 0, 0, 0 }, { 0, 0, 0 } }, origin = { -1, 10, -1 } },
    }
    for name, shape in pairs(floors) do
      it("a " .. name .. " at any speed, however small the body", function()
        local ground = add("floor", shape)
        for _, radius in ipairs { 0, 0.001, 0.5 } do
          local body = stc.body { shapes = { stc.sphere { radius = radius } }, position = { 0, 500, 0 } }
          assert.equal(ground, (select(4, manager:move_by(body, 0, -1e6, 0))))
          assert_at(0, 10 + radius, 0, body)
          assert.is_false(body:get_collision(ground))
        end
      end)
    end

    it("a wall far from the origin, and stays clear of it once its position is rounded", function()
      local far = add("wall", stc.plane { normal = { -1, 0.1, 0 }, point = { 9e5, 0, 0 }, solid = true })
      manager:remove(wall)
      manager:move_by(ball, 1e6, 0, 0)
      assert.near(9e5, ball:get_position(), 2)
      assert.is_false(ball:get_collision(far))
    end)

    it("only what the filter lets through", function()
      local function not_wall(body) return body ~= wall end
      for _, filter in ipairs { "floor", { "floor" }, { ignore = wall }, not_wall } do
        manager:move_by(ball:set_position(0, 0.502, 0), 6, -1, 0, { filter = filter })
        assert_at(6, 0.5, 0)
      end
    end)

    it("nothing that is disabled or ignored", function()
      wall:set_enabled(false)
      ball:set_ignored(floor, true)
      assert.near(6, manager:move_by(ball, 6, -1, 0), 1e-6)
      assert_at(6, -0.5, 0)
    end)

    it("no script-defined shape, so that a body with no other is refused", function()
      local fog = stc.define_shape {
        name = "fog",
        transform = function(params) return params end,
        bounds = function() return -9, -9, -9, 9, 9, 9 end,
      }
      local cloud = add("fog", fog {})
      manager:move_by(ball, 6, -1, 0)
      assert_at(2.5, 0.5, 0)
      assert.error_matches(
        function() manager:move_by(cloud, 6, -1, 0) end,
        "move_by: argument 'body' has only script%-defined"
      )
      assert_at(0, 0, 0, cloud)
      assert.same({ 6, -1, 0 }, { manager:move_by(stc.body {}, 6, -1, 0) })
    end)
  end)

  it("walks up stairs of flush boxes far from the origin, at the pace that float32 allows", function()
    for _, far in ipairs({ 1e4, 1e5 }) do
      for x = 0, 11 do
        add("stair", box(0, -1, -9, 1, math.floor(x / 3) / 4, 9)):set_position(far + x, far, -far)
      end
      for _, shape in ipairs({ stc.sphere({ radius = 0.5 }), box(-0.5, -0.5, -0.5, 0.5, 0.5, 0.5) }) do
        local body = stc.body({ shapes = { shape }, position = { far + 0.5, far + 0.5, -far } })
        for _ = 1, 80 do
          local dx, _, _, ground = manager:move_by(body, 0.125, -0.05, 0, { step_height = 0.3 })
          assert.equal(0.125, dx)
          assert.truthy(ground)
          assert.same({}, manager:query(body))
        end
        assert.near(far + 1.25, select(2, body:get_position()), 2e-6 * far)
      end
    end
  end)

  it("crosses rough terrain in one long move without sinking in", function()
    local heights = {}
    for row = 1, 200 do
      heights[row] = {}
      for column = 1, 200 do
        heights[row][column] = 0.4 * math.sin(row * 0.7) + 0.4 * math.cos(column * 0.5)
      end
    end
    local terrain = add("terrain", stc.heightfield { heights = heights, origin = { 100, 0, 100 } })
    for _, scale in ipairs { 1, 0.002 } do
      local dx, _, dz, ground = manager:move_by(ball:set_scale(scale):set_position(105, 2, 105), 180, -300, 170)
      assert.equal(terrain, ground)
      assert.near(180, dx, 1e-3)
      assert.near(170, dz, 1e-3)
      assert.near(0.0025, ball:get_distance(terrain), 0.0025)
    end
  end)

  describe("frees a body that starts", function()
    it("inside a wall by the shortest way, and then moves it", function()
      local dx, _, dz = manager:move_by(ball:set_position(3.2, 0.502, 0), 0, 0, 1)
      assert.near(-0.7, dx, 0.005)
      assert.near(1, dz, 1e-6)
    end)

    it("in a corner", function()
      manager:move_by(ball:set_position(2.8, 0.2, 0), 0, 0, 0)
      assert_at(2.5, 0.5, 0)
    end)

    it("deep in a floor of small tiles", function()
      for i = 0, 35 do
        add("tile", box(0, 0, 0, 0.5, 1, 0.5)):set_position(-9 + i % 6 / 2, 0, math.floor(i / 6) / 2)
      end
      local crate = add("player", box(-0.5, 0, -0.5, 0.5, 2, 0.5)):set_position(-7.4, 0.2, 1.6)
      manager:move_by(crate, 0, 0, 0)
      assert_at(-7.4, 1, 1.6, crate)
    end)

    it("with its centre on a terrain, upwards", function()
      local heights = {}
      for row = 1, 21 do
        heights[row] = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }
      end
      add("terrain", stc.heightfield { heights = heights, spacing = 0.3, origin = { -3, 20, -3 } })
      local shapes = {
        stc.sphere { radius = 0.9 },
        stc.capsule { radius = 0.3, height = 1.8 },
        box(-0.3, -0.9, -0.3, 0.3, 0.9, 0.3),
      }
      for _, shape in ipairs(shapes) do
        local body = stc.body { shapes = { shape }, position = { 0.1, 20, 0.05 } }
        manager:move_by(body, 0, 0, 0)
        assert_at(0.1, 20.9, 0.05, body)
      end
    end)

    it("in a lift that has risen", function()
      for frame = 1, 20 do
        floor:translate(0, 0.1, 0)
        assert.equal(floor, (select(4, manager:move_by(ball, 0, -0.01, 0))))
        assert_at(0, 0.5 + 0.1 * frame, 0)
      end
    end)

    it("but leaves one that has no way out where it is", function()
      for _, ceiling in ipairs { box(-50, 0.8, -50, 50, 2, 50), quad(0.8) } do
        local crusher = add("ceiling", ceiling)
        assert.same({ 0, 0, 0, [8] = true }, { manager:move_by(ball, 1, 0, 0) })
        assert_at(0, 0.502, 0)
        manager:remove(crusher)
      end
    end)
  end)

  describe("with accept", function()
    local function one_way(other, _, ny) return other:get_type() ~= "platform" or ny > 0.5 end

    for name, shape in pairs { box = box(-9, 1.9, -9, 2, 2, 9), mesh = quad(2) } do
      it("jumps through a one-way " .. name .. " and lands on it", function()
        local platform, speed, ground = add("platform", shape), 0.3, nil
        for _ = 1, 80 do
          ground = select(4, manager:move_by(ball, 0, speed, 0, { accept = one_way }))
          speed = ground and -0.01 or speed - 0.01
        end
        assert.equal(platform, ground)
        assert_at(0, 2.5, 0)
      end)

      it("passes a one-way " .. name .. " in one move, at no gain", function()
        add("platform", shape)
        assert.near(4, select(2, manager:move_by(ball, 0, 4, 0, { accept = one_way })), 1e-6)
      end)
    end

    it("does not fall between flush one-way tiles", function()
      for x = -20, -11 do
        add("platform", box(x, 1.9, -1, x + 1, 2, 1))
      end
      local crate = add("player", box(-0.5, 0, -0.5, 0.5, 1, 0.5)):set_position(-19.5, 2, 0)
      for _ = 1, 80 do
        assert.truthy((select(4, manager:move_by(crate, 0.1, -0.2, 0, { accept = one_way }))))
      end
      assert_at(-11.5, 2, 0, crate)
    end)

    it("leaves a body inside what it refuses", function()
      local function not_wall(other) return other ~= wall end
      assert.is_nil((select(8, manager:move_by(ball:set_position(3.4, 0.502, 0), 0, 0, 1, { accept = not_wall }))))
      assert_at(3.4, 0.5, 1)
    end)

    it("passes through a thousand refused triangles", function()
      local vertices = {}
      for i = 1, 3000, 3 do
        vertices[i], vertices[i + 1], vertices[i + 2] = { i / 2000, 0, -2 }, { i / 2000, 0, 2 }, { i / 2000, 3, 0 }
      end
      local bush = add("bush", stc.mesh { vertices = vertices })
      manager:move_by(ball, 6, 0, 0, { accept = function(other) return other ~= bush end })
      assert_at(2.5, 0.5, 0)
    end)

    it("is blocked when it returns nothing", function()
      manager:move_by(ball, 6, 0, 0, { accept = function() end })
      assert_at(2.5, 0.5, 0)
    end)

    it("may query but not change, and its error leaves the body where it was", function()
      manager:move_by(ball, 0, -1, 0, { accept = function() return #manager:query_point(3.5, 1, 0) == 1 end })
      assert_at(0, 0.5, 0)
      local problem = {}
      for _, name in ipairs { "accept", "filter" } do
        local _, raised = pcall(manager.move_by, manager, ball, 6, 0, 0, { [name] = function() error(problem) end })
        assert.equal(problem, raised)
        local function move() manager:move_by(ball, 1, 0, 0) end
        for _, change in ipairs { move, function() manager:remove(wall) end } do
          assert.error_matches(function() manager:move_by(ball, 6, 0, 0, { [name] = change }) end, "filter")
        end
        assert_at(0, 0.5, 0)
        assert.is_true(manager:has(wall))
      end
    end)
  end)

  describe("with on_hit", function()
    it("reports each surface once, in the order met, after the move", function()
      local hits = {}
      ball:set_position(0, 2, 0)
      manager:move_by(
        ball,
        10,
        -2,
        0,
        { on_hit = function(...) hits[#hits + 1] = { at = ball:get_position(), ... } end }
      )
      assert.equal(2, #hits)
      for i, wanted in ipairs { { wall, 3, 1.5, 0, -1, 0, 0 }, { floor, 2.5, 0, 0, 0, 1, 0 } } do
        assert.equal(wanted[1], hits[i][1])
        assert.near(2.5, hits[i].at, 0.005)
        for k = 2, 7 do
          assert.near(wanted[k], hits[i][k], 0.005)
        end
      end
    end)

    it("raises an error if it moves the body again without end", function()
      local options = {}
      function options.on_hit() manager:move_by(ball, 0, -1, 0, options) end
      assert.error_matches(options.on_hit, "stack overflow")
    end)

    it("may do anything, and still gets every hit", function()
      local met = {}
      local function on_hit(other)
        met[#met + 1] = other:get_type()
        manager:move_by(ball, -1, 0, 0)
        manager:clear()
        floor, wall = nil, nil
        collectgarbage()
      end
      local dx, _, _, ground = manager:move_by(ball, 6, -1, 0, { on_hit = on_hit })
      assert.same({ "floor", "wall" }, met)
      assert.near(2.5, dx, 0.005)
      assert.equal("floor", ground:get_type())
    end)
  end)

  describe("and the next check", function()
    local events

    local function check()
      events = {}
      manager:check_collisions()
      return table.concat(events, " ")
    end

    before_each(function()
      for _, type in ipairs { "floor", "wall" } do
        manager:on_enter("player", type, function() events[#events + 1] = "+" .. type end)
        manager:on_exit("player", type, function() events[#events + 1] = "-" .. type end)
      end
    end)

    it("count what was met as touching, for as long as it is met", function()
      manager:move_by(ball, 6, 0, 0)
      assert.equal("+floor +wall", check())
      for _, push in ipairs { 0.1, 0.0001, 0.0001 } do
        manager:move_by(ball, push, 0, 0)
        assert.equal("", check())
      end
      manager:move_by(ball, -1, 0, 0)
      assert.equal("-wall", check())
      assert.equal("", check())
      manager:move_by(ball, 0, 1, 0)
      assert.equal("-floor", check())
    end)

    it("give the meeting as the contact", function()
      local contact
      manager:on_enter("player", "wall", function(a, b) contact = { a:get_contact(b) } end)
      manager:move_by(ball, 6, 0, 0)
      check()
      for k, wanted in ipairs { 0, 3, 0.5, 0, -1, 0, 0 } do
        assert.near(wanted, contact[k], 0.005)
      end
      assert.equal(wall:get_shapes()[1], contact[9])
    end)

    it("know of no meeting of a body that is disabled or in no manager", function()
      local ghost = ball:clone()
      manager:move_by(ball:set_enabled(false), 6, 0, 0)
      ball:set_enabled(true)
      manager:move_by(ghost, 6, 0, 0, { filter = { "floor", "wall" } })
      assert_at(2.5, 0.5, 0)
      assert_at(2.5, 0.5, 0, ghost)
      assert.equal("", check())
    end)
  end)

  it("makes no garbage", function()
    local options =
      { filter = { "floor", "wall" }, step_height = 0.3, accept = function() return true end, on_hit = type }
    local function play()
      for _ = 1, 2000 do
        manager:move_by(ball, 0.1, -0.1, 0.001, options)
      end
    end
    assert.equal(0, garbage_of(play))
  end)

  it("names what is wrong with its arguments, and moves nothing", function()
    local function refuses(message, ...)
      local ok, problem = pcall(manager.move_by, manager, ...)
      assert.is_false(ok)
      assert.matches("move_by: " .. message, problem)
      assert_at(0, 0.502, 0)
    end
    refuses("argument 'body' must be", stc.sphere { radius = 1 }, 1, 0, 0)
    refuses("argument 'dy' must be", ball, 1, 0 / 0, 0)
    refuses("argument 'options' must be", ball, 1, 0, 0, "wall")
    refuses("unknown field 'step_hieght' %(did you mean 'step_height'%?%)", ball, 1, 0, 0, { step_hieght = 1 })
    refuses("field 'max_slope' must be an angle in radians", ball, 1, 0, 0, { max_slope = 45 })
    refuses("field 'snap' must be", ball, 1, 0, 0, { snap = -1 })
    refuses("field 'up' must", ball, 1, 0, 0, { up = { 0, 0, 0 } })
    refuses("field 'on_hit' must be a function", ball, 1, 0, 0, { on_hit = true })
    refuses("argument 'body' must have only bounded convex shapes, but has a mesh", add("level", quad(30)), 1, 0, 0)
    local far = ball:clone { position = { -9e5, 0, 0 } }
    refuses("the move must end within 1e6", far, -2e5, 0, 0)
    assert_at(-9e5, 0, 0, far)
  end)
end)
