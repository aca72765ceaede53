-- A character on ground that tilts, is scaled, lies far out, or is one part of a family.
local course = require "spec.support.course"
local stc = require "stc"
local yard = require "spec.support.yard"

local box, is_at, near = yard.box, yard.is_at, yard.near
local DT = 1 / 60

local function slab(x1, y1, x2, y2) return course.block(x1, y1, -9, x2, y2, 9) end

local function stand(manager, shapes, x, y, fields)
  fields = fields or {}
  fields.body = yard.add(manager, "hero", shapes, x, y + 0.002, 0)
  local character = stc.character(fields)
  assert.truthy(character:update(DT, 0, 0, 0))
  return character, fields.body
end

describe("a character's ride", function()
  it("keeps it on a one-way platform that rocks, rises and falls", function()
    for _, name in ipairs { "capsule", "box", "cylinder" } do
      local manager, plank = yard.of(slab(-4, -0.1, 4, 0))
      local character, body = stand(manager, course.walkers[name](), 2, 0, { one_way = "solid" })
      for frame = 1, 120 do
        plank:set_angle_axis(0.3 * math.sin(frame * math.pi / 20), 0, 0, 1)
        plank:set_position(0, 3 * math.sin(frame * math.pi / 30), 0)
        assert(character:update(DT, 0, 0, 0) == plank, name .. " fell")
      end
      is_at(body, 2, 0, 0, 0.03)
    end
  end)

  it("keeps its foot in place on a seesaw, wherever its position is", function()
    for _, foot in ipairs { 0, -0.9, -1.8 } do
      local manager, plank = yard.of(slab(-4, -0.1, 4, 0))
      local shape = stc.capsule { radius = 0.4, height = 1.8, center = { 0, 0.9 + foot, 0 } }
      local character, body = stand(manager, shape, 2, -foot)
      for frame = 1, 60 do
        plank:set_angle_axis(0.3 * frame / 60, 0, 0, 1)
        character:update(DT, 0, 0, 0)
      end
      near("x", 2 * math.cos(0.3), body:get_position(), 0.01)
    end
  end)

  it("keeps it above a thin, fast lift as it stands up", function()
    for _, pace in ipairs { -3, 0.8, 3 } do
      local manager, lift = yard.of(yard.strip { -4, 0, 4, 0 })
      local character, body = stand(manager, box(-0.3, -0.8, -0.3, 0.3, 0, 0.3), 0, 0.8)
      body:set_scale(1, 2.5, 1)
      lift:translate(0, pace, 0)
      assert.equal(lift, character:update(DT, 0, 0, 0))
      is_at(body, 0, 2 + pace, 0)
    end
  end)

  it("does not follow a change of scale", function()
    local manager, plank = yard.of(slab(-4, -0.1, 4, 0))
    local character, body = stand(manager, yard.capsule(), 2, 0)
    plank:set_scale(-1, 1, 1)
    character:update(DT, 0, 0, 0)
    is_at(body, 2, 0, 0)
    plank:set_scale(0)
    assert.is_nil(character:update(DT, 0, 0, 0))
    is_at(body, 2, 0, 0, 0.01)
  end)

  it("adds up ways that are too short for float32", function()
    local manager = stc.manager()
    local disc = yard.add(manager, "solid", slab(-4, -0.1, 4, 0), 5000, 0, 0)
    local character, body = stand(manager, yard.capsule(), 5000, 0)
    body:translate(0, 0, 1.5)
    character:update(DT, 0, 0, 0)
    for frame = 1, 500 do
      disc:set_angle_axis(frame * 1e-4, 0, 1, 0)
      character:update(DT, 0, 0, 0)
    end
    is_at(body, 5000 + 1.5 * math.sin(0.05), 0, 1.5 * math.cos(0.05))
  end)

  it("is blocked by the walls of the level that its platform is attached to", function()
    local manager, level, platform = yard.of(slab(2, 0, 2.05, 5), slab(-9, -1, 9, 0))
    platform:attach(level)
    local character, body = stand(manager, yard.capsule(), 0, 0)
    for _ = 1, 4 do
      platform:translate(1.3, 0, 0)
      character:update(DT, 0, 0, 0)
    end
    is_at(body, 1.6, 0, 0)
  end)

  it("is not disturbed by the continuous walls of its ship, and a fast door of the ship carries it", function()
    local manager, ship, deck, door = yard.of(slab(8, 0, 9, 3), slab(-9, -1, 9, 0), slab(-1.02, 0.1, -1, 3))
    deck:attach(ship)
    door:attach(ship):set_continuous(true)
    local character, body = stand(manager, yard.capsule(), 0, 0)
    manager:check_collisions()
    ship:translate(20, 0, 0)
    character:update(DT, 0, 0, 0)
    is_at(body, 20, 0, 0)
    ship:translate(0.1, 0, 0)
    door:translate(3, 0, 0)
    character:update(DT, 0, 0, 0)
    near("x", 22.5, body:get_position(), 0.11)
  end)
end)

describe("a character", function()
  it("ends its rise where steep surfaces stop it between them", function()
    local manager = yard.of(yard.floor(), yard.strip { -1, 1, 0, 4, 1, 1 })
    local character, body = stand(manager, yard.crate(), 0, 0)
    character:jump(20)
    local highest = 0
    for _ = 1, 6 do
      character:update(DT, 0, 0, 0)
      highest = math.max(highest, yard.height(body))
    end
    near("the top of the jump", 4 - 3 * 0.4 - 1.8, highest, 0.01)
    assert.is_true(character:get_vertical_speed() <= 0)
  end)

  it("rises on along one such surface", function()
    local manager = yard.of(yard.floor(), yard.strip { -1, 1, 2, 10 })
    local character = stand(manager, yard.crate(), 0, 0)
    character:jump(12)
    for _ = 1, 18 do
      character:update(DT, 0, 0, 0)
    end
    near("speed", 12 - 20 * 18 * DT, character:get_vertical_speed(), 1e-6)
  end)

  it("that falls out of the level stops at the end of the world", function()
    for _, up in ipairs { { 0, 1, 0 }, { 0, 0, -1 } } do
      local body = yard.add(stc.manager(), "hero", yard.capsule())
      local character = stc.character { body = body, gravity = 900, up = up }
      for _ = 1, 120 do
        assert.is_nil(character:update(0.5, 0, 0, 0))
      end
      is_at(body, 0, -1e6 * up[2], -1e6 * up[3], 2)
    end
  end)
end)
