local course = require "spec.support.course"
local new_random = require "spec.support.random"
local stc = require "stc"
local yard = require "spec.support.yard"

local box, strip, is_at = yard.box, yard.strip, yard.is_at
local WALKERS = { "capsule", "box", "cylinder", "hull", "snowman" }

local function is_stuck(manager, body) return select(8, manager:move_by(body, 0, -0.01, 0)) == true end

local function fall(manager, body)
  for _ = 1, 40 do
    manager:move_by(body, 0, -0.1, 0)
  end
end

describe("a body that cannot be freed by a short way is stuck", function()
  it("between a ram and a railing of any height, and never gets beyond it", function()
    for _, name in ipairs(WALKERS) do
      for _, top in ipairs { 0.5, 0.8, 1.2, 5 } do
        local railings = { strip { 1, 0, 1, top }, box(1, 0, -9, 1.1, top, 9), box(1, 0.35, -9, 1.02, top, 9) }
        for _, railing in ipairs(railings) do
          local manager, ram = yard.of(box(-5, 0, -9, -1, 9, 9), yard.floor(), railing)
          local body = yard.add(manager, "hero", course.walkers[name](), 0, 0.002, 0)
          for _ = 1, 36 do
            ram:translate(0.05, 0, 0)
            manager:move_by(body, 0, -0.01, 0)
          end
          assert.is_true(is_stuck(manager, body))
          is_at(body, 0.6, 0, 0, 0.06)
        end
      end
    end
  end)

  it("under a crusher, although there is room to one side", function()
    local slab = { -1, 2, 1, 2, 1, 4, -1, 4, -1, 2 }
    for _, name in ipairs { "capsule", "box", "cylinder" } do
      for _, shape in ipairs { box(-1, 2, -9, 1, 4, 9), strip(slab) } do
        local manager, crusher = yard.of(shape, yard.floor())
        local body = yard.add(manager, "hero", course.walkers[name](), 0.65, 0.002, 0)
        for _ = 1, 25 do
          crusher:translate(0, -0.02, 0)
          manager:move_by(body, 0, -0.01, 0)
        end
        assert.is_true(is_stuck(manager, body))
        is_at(body, 0.65, 0, 0)
      end
    end
  end)

  it("between two doors that close on it", function()
    local manager = yard.of(yard.floor(), box(-3, 0, -1, -0.2, 2, 1), box(0.2, 0, -1, 3, 2, 1))
    assert.is_true(is_stuck(manager, yard.add(manager, "hero", yard.capsule(), 0, 0.002, 0)))
  end)

  it(
    "with its sword most of the way through a thin wall, but is pushed back from one that it has just entered",
    function()
      for _, wall in ipairs { strip { 0, 0, 0, 5 }, box(0, 0, -9, 0.2, 5, 9) } do
        local manager = yard.of(yard.floor(), wall)
        local sword = stc.capsule { radius = 0.05, from = { 0.3, 1, 0 }, to = { 1.2, 1, 0 } }
        local hero = yard.add(manager, "hero", { yard.capsule(), sword })
        for _, x in ipairs { -0.402, -0.55 } do
          assert.is_true(is_stuck(manager, hero:set_position(x, 0.002, 1)))
          is_at(hero, x, 0, 1)
        end
        assert.is_false(is_stuck(manager, hero:set_position(-1.1, 0.002, 1)))
        is_at(hero, -1.25, 0, 1)
      end
    end
  )
end)

describe("freeing, from random overlaps among thin walls,", function()
  it("ends clear, crosses nothing that the body was clear of, and goes no more than three times the depth", function()
    local freed = 0
    for seed = 1, 600 do
      local random, manager = new_random(seed), stc.manager()
      local ball = stc.body { shapes = { stc.sphere { radius = 0.5 } } }
      local depth, clear = 0, {}
      for _ = 1, random:integer(2, 6) do
        local way, distance = random:direction(), random:number(0.2, 1)
        local slab = stc.obb {
          half_extents = { 0.005, random:number(0.1, 2), random:number(0.1, 2) },
          orientation = random:orientation(),
        }
        local wall = yard.add(manager, "solid", slab, way[1] * distance, way[2] * distance, way[3] * distance)
        local overlap = ball:get_contact(wall)
        depth, clear[wall] = math.max(depth, overlap or 0), not overlap
      end
      local dx, dy, dz, _, _, _, _, stuck = manager:move_by(ball, 0, 0, 0)
      if stuck then
        is_at(ball, 0, 0, 0, 0)
      elseif depth > 0 then
        freed = freed + 1
        assert.same({}, manager:query(ball))
        assert.is_nil((manager:raycast(0, 0, 0, dx, dy, dz)))
        assert.is_true(math.sqrt(dx * dx + dy * dy + dz * dz) < 3 * depth + 0.05, "seed " .. seed)
        local core = stc.sphere { radius = 0.48 }
        assert.is_nil((manager:sweep(core, dx, dy, dz, function(wall) return clear[wall] end)), "seed " .. seed)
      end
    end
    assert.is_true(freed > 100)
  end)

  it("lifts a narrow body out of a floor of fine triangles or of thin columns", function()
    local line, columns = {}, {}
    for i = -20, 20 do
      line[#line + 1], line[#line + 2] = i / 10, 0
      columns[#columns + 1] = box(i / 10, -3, -9, (i + 1) / 10, 0, 9)
    end
    for _, floor in ipairs { { strip(line), 0.85 }, { columns, 1.3 } } do
      local manager = stc.manager()
      yard.add(manager, "solid", floor[1])
      local pole = stc.capsule { radius = 0.15, height = 1.8, center = { 0, 0.9, 0 } }
      local body = yard.add(manager, "hero", pole, 0.03, -floor[2], 5)
      manager:move_by(body, 0, 0, 0)
      is_at(body, 0.03, 0, 5)
    end
  end)
end)

describe("a body sunk in a heightfield", function()
  it("comes out on top, from any depth, on any terrain", function()
    for seed = 1, 150 do
      local random = new_random(seed)
      local spacing, grade = random:pick { 0.25, 1, 5 }, random:number(-0.8, 0.8)
      local field = yard.terrain(16, spacing, function(x) return grade * x + random:number(-0.2, 0.2) * spacing end)
      local manager, terrain = yard.of(field)
      local x, z = random:number(-1, 1), random:number(-1, 1)
      local _, _, surface = terrain:raycast(x, 50, z, x, -50, z)
      local body =
        yard.add(manager, "hero", course.walkers[random:pick(WALKERS)](), x, surface - random:number(0.05, 1.25), z)
      assert.is_nil((select(8, manager:move_by(body, 0, 0, 0))))
      assert.is_true(yard.height(body) > surface - 0.3, "seed " .. seed)
      assert.is_false(body:get_collision(terrain))
      yard.near("gap", 0, body:get_distance(terrain), 0.03)
    end
  end)

  it("goes down only if that is shorter and there is ground within its height", function()
    for _, case in ipairs { { -1.7, -2.5, -2.5 }, { -1.7, -3.5, -3.5 }, { -1.7, -3.8, 0 }, { -0.7, -2, 0 } } do
      local manager = yard.of(yard.terrain(2, 10), box(-9, -9, -9, 9, case[2], 9))
      local body = yard.add(manager, "hero", yard.capsule(), 3, case[1], 2)
      fall(manager, body)
      is_at(body, 3, case[3], 2)
    end
  end)

  it("is stuck in a cave that is too low", function()
    local manager = yard.of(yard.terrain(2, 10), box(-9, -9, -9, 9, -1.6, 9))
    assert.is_true(is_stuck(manager, yard.add(manager, "hero", yard.capsule(), 3, -1.598, 2)))
  end)

  it("comes out on the top of one that is turned, in a game with another up", function()
    local manager, terrain = yard.of(yard.terrain(2, 10))
    terrain:set_angle_axis(math.pi / 2, 1, 0, 0)
    local ball = yard.add(manager, "hero", stc.sphere { radius = 0.5 }, 1, 2, -0.4)
    manager:move_by(ball, 0, 0, 0, { up = { 0, 0, 1 } })
    is_at(ball, 1, 2, 0.5)
  end)

  it("is pushed off its outline, not onto it", function()
    local manager = yard.of(yard.terrain(2, 10))
    local body = yard.add(manager, "hero", yard.capsule(), 10.3, -1, 2)
    manager:move_by(body, 0, 0, 0)
    is_at(body, 10.4, -1, 2)
  end)
end)

describe("a body that grows on its ground", function()
  local function hanging(height) return box(-0.3, -height, -0.3, 0.3, 0, 0.3) end
  local changes = {
    scaled = function(body) body:set_scale(1, 2.5, 1) end,
    ["given a shape"] = function(body) body:add_shape(hanging(2)) end,
    ["given another shape"] = function(body)
      body:remove_shape(body:get_shapes()[1])
      body:add_shape(hanging(2))
    end,
  }

  for name, change in pairs(changes) do
    it("stays above a thin floor when " .. name, function()
      for _, floor in ipairs { box(-9, -0.1, -9, 9, 0, 9), strip { -9, 0, 9, 0 } } do
        local manager = yard.of(floor)
        local body = yard.add(manager, "hero", hanging(0.8), 1, 2, 1)
        fall(manager, body)
        manager:check_collisions()
        change(body)
        fall(manager, body)
        is_at(body, 1, 2, 1)
      end
    end)
  end

  it("stays above it when turned on end", function()
    local manager = yard.of(strip { -9, 0, 9, 0 })
    local plank = yard.add(manager, "hero", stc.capsule { radius = 0.2, from = { 0, 0, 0 }, to = { 2, 0, 0 } }, 0, 1, 0)
    fall(manager, plank)
    fall(manager, plank:rotate(-math.pi / 2, 0, 0, 1))
    is_at(plank, 0, 2.2, 0)
  end)

  it("is stuck under a low, thin ceiling for as long as that is there", function()
    for _, case in ipairs { { hanging(0.8), 0.802, 2 }, { box(-0.3, 0, -0.3, 0.3, 0.8, 0.3), 0.002, 0 } } do
      local manager, ceiling = yard.of(strip { -9, 0.85, 9, 0.85 }, strip { -9, 0, 9, 0 })
      local body = yard.add(manager, "hero", case[1], 1, case[2], 1)
      fall(manager, body)
      body:set_scale(1, 2.5, 1)
      for _ = 1, 3 do
        assert.is_true(is_stuck(manager, body))
        is_at(body, 1, case[2], 1)
      end
      manager:remove(ceiling)
      fall(manager, body)
      is_at(body, 1, case[3], 1)
    end
  end)

  it("is not lifted if it has been put elsewhere", function()
    local manager = yard.of(yard.floor())
    local body = yard.add(manager, "hero", hanging(0.8), 1, 2, 1)
    fall(manager, body)
    manager:move_by(body:set_position(5, 9, 5):set_scale(1, 2.5, 1), 0, 0, 0)
    is_at(body, 5, 9, 5, 0)
  end)
end)

describe("a continuous body that runs into a walker", function()
  local manager, door, hero

  before_each(function()
    manager, door = yard.of(strip({ 0, 0, 0, 3 }, 3), yard.floor())
    door:set_position(-1, 0, 0):set_continuous(true)
    hero = yard.add(manager, "hero", yard.capsule(), 0, 0.002, 0)
    manager:move_by(hero, 0, -0.01, 0)
    manager:check_collisions()
  end)

  it("carries it to the end of its path, at any speed, with or without checks", function()
    for frame, way in ipairs { 0.7, 0.01, 0.3, 1, 30, 0.001, 5 } do
      door:translate(way, 0, 0)
      if frame % 3 == 0 then manager:check_collisions() end
      local met
      manager:move_by(hero, 0, -0.01, 0, { on_hit = function(other) met = met or other == door end })
      is_at(hero, door:get_position() + 0.4, 0, 0)
      assert.is_true(met or way < 0.005)
    end
  end)

  it("carries it round when it swings", function()
    door:teleport(-0.5, 0, 2)
    manager:check_collisions()
    door:rotate(-math.pi / 2, 0, 1, 0)
    manager:move_by(hero, 0, -0.01, 0)
    local x, _, z = hero:get_position()
    yard.near("distance from the hinge", math.sqrt(0.5 ^ 2 + 2 ^ 2), math.sqrt((x + 0.5) ^ 2 + (z - 2) ^ 2), 0.01)
    yard.near("z", 2.4, z, 0.01)
    assert.is_true(x > 0)
  end)

  it("lifts it, from below", function()
    local lift = yard.add(manager, "solid", strip({ 4, 0, 6, 0 }, 1), 0, 1, 0):set_continuous(true)
    manager:move_by(hero:teleport(5, 2, 0), 0, -2, 0)
    manager:check_collisions()
    lift:translate(0, 20, 0)
    assert.equal(lift, (select(4, manager:move_by(hero, 0, -0.01, 0))))
    is_at(hero, 5, 21, 0)
  end)

  it("leaves it stuck at a wall, not beyond", function()
    yard.add(manager, "solid", strip { 2, 0, 2, 3 })
    door:translate(2.9, 0, 0)
    assert.is_true(is_stuck(manager, hero))
    is_at(hero, 1.6, 0, 0)
  end)

  it("does not carry one that steps in behind it", function()
    manager:move_by(hero, 0, 0, 4)
    door:translate(5, 0, 0)
    manager:move_by(hero, 0, 0, -4)
    manager:move_by(hero, 0, 0, 0)
    is_at(hero, 0, 0, 0)
  end)

  it("does not if it is no solid to it, or was teleported", function()
    door:translate(5, 0, 0)
    manager:move_by(hero, 0, 0, 0, { filter = { ignore = door } })
    door:teleport(-5, 0, 0)
    manager:move_by(hero, 0, 0, 0)
    is_at(hero, 0, 0, 0)
  end)

  it("does not if it only walks round it", function()
    local other = yard.add(manager, "hero", yard.capsule(), 0.1, 0.002, -0.9):set_continuous(true)
    manager:remove(door)
    for _ = 1, 20 do
      manager:check_collisions()
      manager:move_by(other, 0, -0.01, 0.3)
      manager:move_by(hero, 0, -0.01, 0)
    end
    is_at(hero, 0, 0, 0)
    assert.is_true(select(3, other:get_position()) > 1)
  end)
end)
