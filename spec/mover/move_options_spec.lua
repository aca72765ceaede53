local course = require "spec.support.course"
local new_random = require "spec.support.random"
local stc = require "stc"
local yard = require "spec.support.yard"

local box, strip, is_at = yard.box, yard.strip, yard.is_at

-- The loop of a game. Returns the last ground.
local function play(manager, body, frames, vx, rise, options, hz)
  local ground
  hz = hz or 60
  for _ = 1, frames do
    rise = rise - 25 / hz
    ground = select(4, manager:move_by(body, vx / hz, rise / hz, 0, options))
    rise = ground and 0 or rise
  end
  return ground
end

describe("move_by with one_way", function()
  local shelves = {
    box = box(-2, 2.4, -2, 2, 2.5, 2),
    sheet = strip { -2, 2.5, 2, 2.5 },
    ["closed mesh"] = strip { -2, 2, 2, 2, 2, 2.5, -2, 2.5, -2, 2 },
  }
  local function is_shelf(body) return body:get_type() == "shelf" end

  for name, shape in pairs(shelves) do
    it("lands on a " .. name .. " only from a jump that clears it", function()
      for _, walker in ipairs { "capsule", "box", "snowman" } do
        local manager = yard.of(yard.floor())
        local shelf, hero = yard.add(manager, "shelf", shape), yard.add(manager, "hero", course.walkers[walker]())
        for _, options in ipairs {
          { one_way = "shelf" },
          { one_way = { "shelf" }, filter = "solid", step_height = 0.3, snap = 0.3 },
          { one_way = is_shelf, filter = function(body) return not is_shelf(body) end },
        } do
          for _, apex in ipairs { 0.9, 1.8, 2.3, 2.48, 2.7 } do
            hero:set_position(0, 0.002, 0)
            local ground = play(manager, hero, 90, 0, math.sqrt(50 * apex) + 25 / 120, options)
            is_at(hero, 0, apex > 2.5 and 2.5 or 0, 0)
            assert.equal(apex > 2.5, ground == shelf)
          end
        end
      end
    end)
  end

  it("walks through its side, and is never pushed out of it", function()
    local manager = yard.of(yard.floor())
    yard.add(manager, "shelf", box(1, 0, -2, 3, 0.25, 2))
    local hero = yard.add(manager, "hero", yard.capsule(), 0, 0.002, 0)
    play(manager, hero, 60, 2, 0, { one_way = "shelf", step_height = 0.3 })
    is_at(hero, 2, 0, 0)
  end)

  it("bears a body that rests flush on it, over seams and up a slope", function()
    local manager = stc.manager()
    for x = 0, 3 do
      yard.add(manager, "shelf", box(x, -0.1, -1, x + 1, 0, 1))
    end
    yard.add(manager, "shelf", strip { 4, 0, 6, 1, 9, 1 })
    for _, shape in ipairs { yard.capsule(), yard.crate() } do
      local hero = stc.body { shapes = { shape }, position = { 0.5, 0, 0 } }
      assert.truthy(play(manager, hero, 120, 3.5, 0, { one_way = "shelf" }))
      is_at(hero, 7.5, 1, 0)
    end
  end)

  it("passes on the error of a function, and moves nothing", function()
    local manager = yard.of(yard.floor())
    local hero = yard.add(manager, "hero", yard.capsule(), 0, 1, 0)
    local function move()
      manager:move_by(hero, 0, -2, 0, { one_way = function() error("a slip") end })
    end
    assert.error_matches(move, "a slip")
    is_at(hero, 0, 1, 0, 0)
  end)
end)

describe("move_by with a lock", function()
  it("never moves along it, among random slanted things and from inside them", function()
    local freed = 0
    for seed = 1, 60 do
      local random, manager = new_random(seed), stc.manager()
      for _ = 1, 25 do
        yard.add(
          manager,
          "solid",
          stc.obb { center = random:vec(-3, 3), half_extents = random:vec(0.1, 1), orientation = random:orientation() }
        )
      end
      local axis, lock = seed % 3 + 1, { 0, 0, 0 }
      lock[axis] = random:pick { -2, 1 }
      local body = yard.add(manager, "hero", course.walkers[random:pick { "capsule", "box" }]())
      for _ = 1, 30 do
        local was_inside = #manager:query(body) > 0
        local gone = { manager:move_by(body, random:vec(-1, 1), { lock = lock, step_height = 0.3, snap = 0.3 }) }
        assert.equal(0, gone[axis])
        if gone[8] then
          body:set_position(random:vec(-3, 3))
        else
          freed = freed + (was_inside and 1 or 0)
          assert.same({}, manager:query(body))
        end
      end
    end
    assert.is_true(freed > 10)
  end)

  it("is freed within its plane, where across it would be shorter", function()
    local manager = yard.of(box(-2, -1, -0.1, 2, 1, 0.1))
    for _, y in ipairs { 0.8, 0.2 } do
      local ball = stc.body { shapes = { stc.sphere { radius = 0.4 } }, position = { 0, y, 0 } }
      manager:move_by(ball, 0, -0.01, 0, { lock = { 0, 0, 1 } })
      is_at(ball, 0, 1.4, 0)
    end
  end)

  it("is stopped by a wall at an angle, climbs steps, and stands on what slopes only along the lock", function()
    local manager = yard.of(
      stc.plane { normal = { 0, 1, 2 } },
      stc.plane { normal = { -1, 0, 1 }, point = { 5, 0, 0 } },
      box(2, -9, -9, 9, 0.7, 9)
    )
    local ball = yard.add(manager, "hero", stc.sphere { radius = 0.4, center = { 0, 0.4, 0 } }, 0, 1, 0)
    assert.truthy(play(manager, ball, 180, 2, 0, { lock = { 0, 0, 1 }, step_height = 0.3 }))
    is_at(ball, 5 - 0.4 * math.sqrt(2), 0.7, 0)
  end)

  it("along up keeps its height, and takes a ramp for a wall", function()
    local manager = yard.of(yard.floor(), strip { 2, 0, 12, 1 })
    local hero = yard.add(manager, "hero", yard.crate())
    local ground = select(4, manager:move_by(hero, 5, -1, 3, { lock = { 0, 1, 0 }, step_height = 0.3 }))
    is_at(hero, 1.6, 0, 3, 0.03)
    assert.equal(0, yard.height(hero))
    assert.truthy(ground)
  end)

  it("at any angle keeps to its plane", function()
    local manager = yard.of(yard.floor(), box(3, 0, -50, 4, 5, 50))
    local hero = yard.add(manager, "hero", yard.capsule(), 0, 0.002, 0)
    play(manager, hero, 120, 6, 0, { lock = { 1, 0, -1 } })
    is_at(hero, 2.6, 0, 2.6)
  end)
end)

describe("move_by with dry_run", function()
  it("gives the results and hits of the real move, but moves and meets nothing", function()
    local manager = yard.of(yard.floor(), box(1, 0, -9, 9, 0.2, 9), strip { 3, 0, 3, 5 })
    local hero = yard.add(manager, "hero", yard.capsule(), 0, -0.1, 0)
    manager:on_enter("hero", "solid", function() end)
    local function move(dry_run)
      local hits = {}
      local options = { dry_run = dry_run, step_height = 0.3, on_hit = function(...) hits[#hits + 1] = { ... } end }
      return { hits, manager:move_by(hero, 5, -0.1, 1, options) }
    end
    local dry = move(true)
    is_at(hero, 0, -0.1, 0, 1e-6)
    assert.equal(1, manager:check_collisions()) -- the floor that it is in
    assert.same(dry, move(false))
    is_at(hero, 2.6, 0.2, 1)
    assert.equal(3, manager:check_collisions())
  end)

  it("leaves the ground met", function()
    local manager = yard.of(yard.floor())
    local hero = yard.add(manager, "hero", yard.capsule(), 0, 1, 0)
    manager:on_enter("hero", "solid", function() end)
    manager:move_by(hero, 0, -2, 0)
    manager:check_collisions()
    manager:move_by(hero, 0, 5, 0, { dry_run = true })
    assert.equal(1, manager:check_collisions())
  end)
end)

describe("move_by names the shape and the triangle", function()
  local manager, level, hero, floor, wall

  before_each(function()
    floor, wall = strip({ -5, 0, 1, 0, 1, 0.25, 9, 0.25 }, 2), box(5, 0, -9, 6, 5, 9)
    manager = stc.manager()
    level, hero = yard.add(manager, "solid", { wall, floor }), yard.add(manager, "hero", yard.crate(), 0, 0.002, -1.5)
  end)

  it("of its ground, after `stuck`", function()
    assert.same({ level, 0, 1, 0, nil, floor, 1 }, { select(4, manager:move_by(hero, 0, -1, 0)) })
    assert.equal(10, select("#", manager:move_by(hero, 0, 1, 0)))
    local shape, triangle = select(9, manager:move_by(hero:set_position(5.5, 9, 0), 0, -9, 0))
    assert.equal(wall, shape)
    assert.is_nil(triangle)
  end)

  it("to on_hit, with each level of one mesh, and to accept", function()
    local hits, asked = {}, {}
    manager:move_by(hero, 9, -0.01, 0, {
      step_height = 0.3,
      on_hit = function(_, _, y, _, _, ny, _, shape, triangle)
        hits[#hits + 1] = shape == floor and ("floor %.2f %.0f %d"):format(math.abs(y), ny, triangle)
          or shape == wall and not triangle and "wall"
      end,
      accept = function(_, _, _, _, shape, triangle) asked[shape] = triangle or "none" end,
    })
    assert.same({ "floor 0.00 1 1", "floor 0.25 1 5", "wall" }, hits)
    assert.same({ [floor] = 5, [wall] = "none" }, asked)
  end)
end)

describe("move_by's options", function()
  it("may be inherited, and are named when wrong", function()
    local manager = yard.of(yard.floor())
    local hero = yard.add(manager, "hero", yard.capsule(), 0, 1, 0)
    manager:move_by(hero, 1, 0, 1, setmetatable({ snap = 2 }, { __index = { lock = { 1, 0, 0 } } }))
    is_at(hero, 0, 0, 1)
    for message, options in pairs {
      ["field 'lock' must"] = { lock = { 0, 0, 0 } },
      ["field 'dry_run' must be"] = { dry_run = 1 },
      ["field 'one_way' must be"] = { one_way = true },
      ["did you mean 'one_way'"] = { oneway = "shelf" },
      ["unknown field"] = { ["snap\0"] = 1 },
    } do
      assert.error_matches(function() manager:move_by(hero, 1, 0, 0, options) end, message, 1, true)
    end
    is_at(hero, 0, 0, 1)
  end)
end)

describe("move_by finds ground", function()
  it("between steep slopes, with up for its normal, and walks along their crease", function()
    for _, line in ipairs { { -3, 4, 0, 0, 3, 4 }, { -1, 9, 0, 0, 1, 9 }, { 0, 9, 0, 0, 5, 9 } } do
      for _, name in ipairs { "capsule", "box", "cylinder" } do
        local manager, pit = yard.of(strip(line))
        local hero = yard.add(manager, "hero", course.walkers[name](), 0.45, 6, 0)
        pit:set_angle_axis(-0.1, 1, 0, 0)
        play(manager, hero, 120, 0, 0)
        for _, dz in ipairs { 0, 0.05, 0.05, 0 } do
          local results = { manager:move_by(hero, 0, -0.01, dz) }
          yard.near("dz", dz, results[3], 1e-4)
          assert.same({ pit, 0, 1, 0 }, { results[4], results[5], results[6], results[7] })
        end
      end
    end
  end)

  it("nowhere in a steep gully, or in a shaft that it just fits", function()
    local manager, gully = yard.of(strip { -3, 4, 0, 0, 3, 4 })
    gully:set_angle_axis(1, 1, 0, 0)
    assert.is_nil(play(manager, yard.add(manager, "hero", stc.sphere { radius = 0.4 }, 0, 1.5, 0), 40, 0, 0))
    manager = yard.of(box(-2, -50, -9, -0.401, 9, 9), box(0.401, -50, -9, 2, 9, 9))
    assert.is_nil(play(manager, yard.add(manager, "hero", yard.capsule()), 40, 0, 0))
  end)

  it("on a slope of just max_slope, wherever it lies and however slowly it is climbed", function()
    for _, x in ipairs { 0, 7.3, 200, 1000.1 } do
      for _, name in ipairs { "capsule", "box", "cylinder" } do
        for _, pace in ipairs { { 1, 60 }, { 0.6, 240 }, { 5, 30 } } do
          local manager = yard.of(strip { x - 9, 0, x, 0, x + 1, 1, x + 20, 1 })
          local hero = yard.add(manager, "hero", course.walkers[name](), x - 1, 0.002, 0)
          play(manager, hero, 3 / pace[1] * pace[2], pace[1], 0, nil, pace[2])
          is_at(hero, x + 2, 1, 0, 0.005 + 2e-5 * x)
        end
      end
    end
  end)

  it("on a ragged edge in every frame, however little it asks to fall", function()
    local vertices = {
      { 3.63222, 1.02921, -8.48481 },
      { 3.54858, 0.493695, -8.929455 },
      { 4.180755, 0.953445, -8.344545 },
      { 3.70524, 1.394265, -8.29104 },
      { 4.18698, 1.31079, -7.94289 },
      { 3.219795, 1.152705, -9.264315 },
    }
    local manager = yard.of(stc.mesh { vertices = vertices, indices = { 1, 2, 3, 4, 1, 5, 1, 4, 6 } })
    local hero = yard.add(manager, "hero", yard.crate(), 4.12223101, 0.814803004, -9.02071381)
    for _, fall in ipairs { 0.007, 0, 1e-5, 0.014, 0.007, 1 } do
      assert.truthy((select(4, manager:move_by(hero, 0, -fall, 0, { step_height = 0.6, snap = 0.35 }))))
    end
  end)
end)

describe("a continuous walker's path", function()
  it("follows its way round a corner and up a stair, over several moves", function()
    local manager = yard.of(box(-1, -1, 2, 9, 3, 3), yard.floor(), box(7, 0, -9, 9, 0.5, 9))
    local hero, met = yard.add(manager, "hero", stc.sphere { radius = 0.2 }, 0, 0.202, 0):set_continuous(true), {}
    for name, at in pairs {
      first = { 2.5, 0.2, 1.8 },
      second = { 8, 0.7, 1.8 },
      shortcut = { 3, 0.2, 0.9 },
      third = { 8.5, 0.7, 0 },
    } do
      yard.add(manager, "coin", stc.sphere { radius = 0.05, center = at }):set_name(name)
    end
    manager:on_enter("hero", "coin", function(_, coin) met[#met + 1] = coin:get_name() end)
    local options = { filter = "solid", step_height = 0.6 }
    manager:move_by(hero, 6, 0, 6, options)
    manager:move_by(hero, 2.5, 0, 0, options)
    manager:move_by(hero, 0, 0, -4, options)
    manager:check_collisions()
    assert.same({ "first", "second", "third" }, met)
  end)
end)
