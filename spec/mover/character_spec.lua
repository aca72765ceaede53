local course = require "spec.support.course"
local garbage_of = require "spec.support.garbage"
local new_random = require "spec.support.random"
local stc = require "stc"
local yard = require "spec.support.yard"

local box, is_at, near = yard.box, yard.is_at, yard.near

describe("stc.character", function()
  local manager, floor, body

  local function new(fields)
    fields = fields or {}
    fields.body = body
    local character = stc.character(fields)
    character:update(1 / 60, 0, 0, 0)
    return character
  end

  local function play(character, seconds, vx, hz, each)
    hz = hz or 60
    for _ = 1, math.floor(seconds * hz + 0.5) do
      if each then each(1 / hz) end
      character:update(1 / hz, vx or 0, 0, 0)
    end
  end

  before_each(function()
    manager, floor = yard.of(yard.floor())
    body = yard.add(manager, "hero", yard.capsule(), 0, 0.002, 0)
  end)

  it("walks at the level part of its velocity, and tells its ground", function()
    local character = new()
    assert.equal(floor, character:update(0.5, 2, 100, -4))
    assert.equal(floor, character:update(0.5, { x = 2, y = -100, z = 0 }))
    is_at(body, 2, 0, -2)
    assert.same({ floor, 0, 1, 0, floor:get_shapes()[1] }, { character:get_ground() })
    assert.equal(body, character:get_body())
    assert.equal(0, character:get_vertical_speed())
  end)

  it("falls and jumps on the same parabola at any frame rate", function()
    for _, hz in ipairs { 30, 60, 240 } do
      local character = new()
      assert.is_true(character:jump(10))
      assert.is_false(character:jump(10))
      play(character, 0.5, 0, hz)
      is_at(body, 0, 2.5, 0)
      assert.is_nil(character:get_ground())
      assert.is_false(character:jump(10))
      play(character, 0.3, 0, hz)
      near("speed", -6, character:get_vertical_speed(), 1e-9)
      is_at(body, 0, 1.6, 0)
      play(character, 0.3, 0, hz)
      assert.equal(floor, (character:get_ground()))
    end
  end)

  it("steps a sixth of its height and snaps as far, unless told otherwise", function()
    yard.add(manager, "solid", { box(1, 0, -9, 2, 0.29, 9), box(4, 0, -9, 5, 0.31, 9) })
    local character = new()
    play(character, 3, 2, 60, function() assert.truthy(character:get_ground()) end)
    is_at(body, 3.61, 0, 0, 0.01)
    play(new { step_height = 0.4 }, 0.5, 2)
    is_at(body, 4.61, 0.31, 0, 0.01)
  end)

  it("does not snap in a jump or a fall", function()
    for _, speed in ipairs { 0.5, 4 } do
      local character, last = new { snap = 1 }, 0
      character:jump(speed)
      play(character, 1, 0, 240, function()
        near("a frame's move", 0, yard.height(body) - last, speed / 240 + 0.005)
        last = yard.height(body)
      end)
    end
  end)

  it("ends its rise at a ceiling, but not at a wall or a one-way shelf", function()
    yard.add(manager, "solid", { box(-9, 3, -9, 9, 4, 9), box(0.402, 0, -9, 1, 9, 9) })
    yard.add(manager, "shelf", box(-9, 2, -9, 9, 2.1, 9))
    local ceilings = 0
    local character =
      new { one_way = "shelf", on_hit = function(_, _, _, _, _, ny) ceilings = ceilings + (ny < -0.9 and 1 or 0) end }
    character:jump(20)
    play(character, 3 / 60, 1)
    near("speed", 19, character:get_vertical_speed(), 1e-9)
    play(character, 1 / 60, 1)
    is_at(body, 0, 1.2, 0)
    assert.equal(0, character:get_vertical_speed())
    assert.equal(1, ceilings)
  end)

  it("keeps a speed that is set, also from on_hit, and through a frame of no time", function()
    local character
    character = new {
      on_hit = function()
        if character and character:get_vertical_speed() < -1 then character:set_vertical_speed(5) end
      end,
    }
    character:set_vertical_speed(3):update(0, 0, 0, 0)
    assert.equal(3, character:get_vertical_speed())
    play(character, 0.31, 0, 100)
    assert.is_true(character:get_vertical_speed() > 4.5)
  end)

  it("goes by its own up", function()
    floor:set_angle_axis(math.pi / 2, 1, 0, 0)
    body:set_angle_axis(math.pi / 2, 1, 0, 0):set_position(0, 0, 2)
    yard.add(manager, "solid", box(1, -9, 0, 9, 9, 0.29))
    play(new { up = { 0, 0, 5 } }, 2, 1)
    is_at(body, 2, 0, 0.29)
  end)

  it("is stuck under a crusher, and gathers no speed there", function()
    local crusher, character = yard.add(manager, "solid", box(-9, 1.5, -9, 9, 3, 9)), new()
    play(character, 1, 1)
    assert.is_true(character:is_stuck())
    assert.equal(0, character:get_vertical_speed())
    manager:remove(crusher)
    play(character, 1, 1)
    assert.is_false(character:is_stuck())
    is_at(body, 1, 0, 0)
  end)

  describe("on moving ground", function()
    local raft

    before_each(function()
      raft = yard.add(manager, "raft", box(-4, -0.1, -4, 4, 0, 4), 0, 9, 0)
      body:set_position(2, 9.002, 0)
    end)

    it("does not drift on a platform that moves and turns, and turns with it", function()
      local decks = {
        stc.obb { half_extents = { 4, 0.1, 4 }, center = { 0, -0.1, 0 } },
        stc.cylinder { radius = 4, height = 0.2, center = { 0, -0.1, 0 } },
        yard.strip({ -4, 0, 1.9, 0, 4, 0 }, 4),
        yard.terrain(8, 1),
      }
      for seed = 1, 24 do
        local random = new_random(seed)
        manager = stc.manager()
        raft = yard.add(manager, "raft", decks[seed % 4 + 1]):set_continuous(random:chance(0.3))
        body = yard.add(
          manager,
          "hero",
          course.walkers[random:pick { "capsule", "cylinder", "box", "snowman" }](),
          2,
          0.002,
          1
        )
        local character = new { one_way = random:chance(0.3) and "raft" or nil }
        local hz, spin, sway, time = random:pick { 30, 60, 240 }, random:number(-4, 4), random:vec(-6, 6), 0
        play(character, 2, 0, hz, function(dt)
          assert(character:get_ground() == raft, "lost its ground")
          manager:check_collisions()
          time = time + dt
          raft
            :set_position(sway[1] * math.sin(time), sway[2] * math.sin(3 * time), sway[3] * time)
            :rotate(spin * dt, 0, 1, 0)
        end)
        is_at(body, raft:to_world(2, 0.002, 1))
        local x, _, z = raft:to_local(body:to_world(1, 0, 0))
        near("where it faces", 0, math.abs(x - 3) + math.abs(z - 1), 0.005)
      end
    end)

    it("stays upright on one that tilts", function()
      raft:remove_shape(raft:get_shapes()[1])
      raft:add_shape(stc.obb { half_extents = { 4, 0.1, 4 }, center = { 0, -0.1, 0 } })
      local character = new()
      play(character, 1, 0, 60, function(dt) raft:rotate(0.3 * dt, 0, 0, 1) end)
      assert.equal(raft, (character:get_ground()))
      assert.same({ 0, 0, 0, 1 }, { body:get_orientation() })
      near("distance from the pivot", 2, raft:to_local(body:get_position()), 0.02)
    end)

    it("is held back by a wall", function()
      yard.add(manager, "solid", yard.strip { 3, 0, 3, 20 })
      play(new(), 1, 0, 60, function(dt) raft:translate(2 * dt, 0, 0) end)
      is_at(body, 2.6, 9, 0)
    end)

    it("is not pushed ahead by a wall that moves with it", function()
      local wall = yard.add(manager, "solid", box(1, 9, -4, 1.598, 12, 4))
      play(new(), 1, 0, 60, function(dt)
        raft:translate(6 * dt, 0, 0)
        wall:translate(6 * dt, 0, 0)
      end)
      is_at(body, 8, 9, 0, 0.01)
    end)

    it("keeps its place beside a wall that is attached to it", function()
      yard.add(manager, "solid", box(1, 9, -4, 1.598, 12, 4)):attach(raft)
      play(new(), 1, 0, 30, function(dt) raft:translate(30 * dt, 0, 0) end)
      is_at(body, 32, 9, 0)
    end)

    it("stays above it when it stands up", function()
      body = yard.add(manager, "hero", box(-0.3, -0.8, -0.3, 0.3, 0, 0.3), -2, 9.802, 0)
      local character = new()
      body:set_scale(1, 2.5, 1)
      play(character, 1, 0, 60, function(dt) raft:translate(dt, 0, 0) end)
      is_at(body, -1, 11, 0)
    end)

    it("leaves it when put elsewhere, or when it is removed or disabled", function()
      for _, part in ipairs {
        function() raft:set_enabled(false) end,
        function() body:set_position(30, 9, 0) end,
        function() manager:remove(raft) end,
      } do
        body:set_position(raft:set_enabled(true):get_position())
        local character = new()
        part()
        local x = body:get_position()
        raft:translate(1, 0, 0):rotate(0.1, 0, 1, 0)
        assert.is_nil(character:update(1 / 60, 0, 0, 0))
        assert.equal(x, (body:get_position()))
      end
    end)

    it("rides on through a shift of the world, and does not ride the shift", function()
      local character = new()
      play(character, 1, 0, 60, function(dt)
        raft:translate(dt, 0, 0)
        manager:shift(-5, 0, 0.25)
      end)
      is_at(body, 3 - 300, 9, 15)
    end)

    it("plays the same frames again from a saved state", function()
      local character, state = new(), nil
      local function frames()
        local log = {}
        for frame = 1, 60 do
          raft:translate(0.03, 0.01, 0):rotate(0.02, 0, 1, 0)
          if frame == 10 then character:jump(3) end
          character:update(1 / 60, 1, 0, 0.5)
          log[frame] = { character:get_vertical_speed(), { character:get_ground() }, body:get_position() }
        end
        return log
      end
      for _ = 1, 2 do
        local old, world = state, manager:save_state()
        state = character:save_state(old)
        assert.equal(old or state, state)
        local first = frames()
        manager:restore_state(world)
        assert.equal(character, character:restore_state(state))
        assert.same(first, frames())
      end
    end)

    it("makes no garbage", function()
      local character = new { on_hit = function() end }
      local state = character:save_state()
      local function frames()
        for frame = 1, 2000 do
          raft:translate(0.001, 0, 0):rotate(0.001, 0, 1, 0)
          if frame % 100 == 0 then character:jump(2) end
          character:update(1 / 60, 0, 0, 0)
          character:save_state(state)
        end
      end
      assert.equal(0, garbage_of(frames))
    end)
  end)

  it("names what is wrong, and changes nothing", function()
    local character = new()
    local function refuses(message, ...)
      local ok, problem = pcall(...)
      assert.is_false(ok)
      assert.matches(message, problem, 1, true)
    end
    refuses("character: argument 'fields' must be a table", stc.character, body)
    refuses("character: field 'body' must be a body", stc.character, {})
    refuses("character: unknown field 'gravety' (did you mean 'gravity'?)", stc.character, { body = body, gravety = 1 })
    refuses("character: unknown field 'dry_run'", stc.character, { body = body, dry_run = true })
    refuses("character: field 'gravity' must be", stc.character, { body = body, gravity = -20 })
    refuses("character: field 'snap' must be", stc.character, { body = body, snap = "far" })
    refuses("character: field 'up' must", stc.character, { body = body, up = { 0, 0, 0 } })
    refuses(
      "character: field 'body' must have only",
      stc.character,
      { body = stc.body { shapes = { yard.terrain(1, 1) } } }
    )
    refuses("update: must be called on a character", character.update, 1 / 60, 0, 0, 0)
    refuses("update: argument 'dt' must be", character.update, character, -1, 0, 0, 0)
    refuses("update: argument 'vz' must be", character.update, character, 1, 1, 0)
    refuses("update: argument 'vx' must be", character.update, character, 1, 0 / 0, 0, 0)
    refuses("update: z of argument 'velocity'", character.update, character, 1, { 1, 2 })
    refuses("jump: argument 'speed' must be", character.jump, character)
    refuses("set_vertical_speed: argument 'speed' must be", character.set_vertical_speed, character, math.huge)
    refuses("save_state: argument 'state' must be", character.save_state, character, {})
    refuses("restore_state: argument 'state' must be", character.restore_state, character, character)
    refuses("did you mean 'get_ground'", function() return character:getGround() end)
    manager:remove(body)
    refuses("update: the character's body must be in a manager", character.update, character, 1, 1, 0, 0)
    is_at(body, 0, 0, 0)
    assert.equal(0, character:get_vertical_speed())
  end)
end)
