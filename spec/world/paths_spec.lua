-- The rules of paths, one by one. Balls have a radius of 1 unless they say otherwise.
local expect = require("spec.support.expect")
local new_stage = require("spec.support.stage")
local stc = require("stc")

local function ball(radius, center, name) return stc.sphere({ radius = radius, center = center, name = name }) end
local function slab(half) return stc.aabb({ half_extents = { half, 5, 5 } }) end

describe("a path", function()
  local stage, manager

  local function gives(...) assert.same({ ... }, (stage:check())) end
  local function wall(name, x, half) return stage:add(name, "thing", x, { shapes = { slab(half or 0) } }) end

  local function shoot(x, name)
    return stage:add(name or "shot", "shot", x, { continuous = true, shapes = { ball(0.125) } })
  end

  local function unplaced()
    local fields = { name = "shot", type = "shot", continuous = true, shapes = { ball(1) } }
    return stc.body(fields)
  end

  -- What `ask(shot, thing)` returns in the enter callback.
  local function ask_on_enter(ask)
    local answer
    manager:on_enter("shot", "thing", function(a, b) answer = { ask(a, b) } end)
    manager:check_collisions()
    assert.is_table(answer, "there was no enter")
    return (table.unpack or unpack)(answer)
  end

  before_each(function()
    stage = new_stage()
    manager = stage.manager
    stage:on("enter", "shot", "thing")
  end)

  describe("begins where a body is placed", function()
    before_each(function() wall("wall", 10) end)

    for name, make in pairs({
      ["once it is made"] = function() return manager:add(unplaced()) end,
      ["once it is cloned"] = function() return manager:add(unplaced():set_position(1, 0, 0):clone()) end,
      ["once it is made and aimed"] = function() return manager:add(unplaced()):rotate(1, 0, 1, 0) end,
      ["though a query has seen it"] = function()
        local shot = manager:add(unplaced())
        return manager:query_point(0, 0, 0) and shot
      end,
      ["once it was removed"] = function()
        local shot = shoot(0)
        return stage:check() and manager:remove(shot) and manager:add(shot)
      end,
      ["once it was disabled through a check"] = function()
        local shot = shoot(0):set_enabled(false)
        return stage:check() and shot:set_enabled(true)
      end,
    }) do
      it(name, function()
        local shot = make():set_position(20, 0, 0)
        gives()
        shot:set_position(0, 0, 0)
        gives("enter shot wall")
      end)
    end

    for name, prepare in pairs({
      ["a position"] = function() return shoot(0) end,
      ["the position that it had"] = function() return manager:add(unplaced()):set_position(0, 0, 0) end,
      ["a position among its overrides"] = function()
        local clone = unplaced():clone({ position = { 0, 0, 0 } })
        return manager:add(clone)
      end,
      ["a move"] = function() return manager:add(unplaced()):translate(1, 0, 0) end,
      ["a check"] = function()
        local shot = manager:add(unplaced())
        return stage:check() and shot
      end,
    }) do
      it("but not after " .. name, function()
        prepare():set_position(20, 0, 0)
        gives("enter shot wall")
      end)
    end
  end)

  describe("that begins anew within a solid", function()
    it("hits it at the start, against its way", function()
      wall("wall", 0, 1)
      shoot(0.5):translate(3, 4, 0)
      expect.numbers({ 0, 0.5, 0, 0, -0.6, -0.8, 0 }, ask_on_enter(function(a, b) return a:get_contact(b) end))
    end)

    it("hits a solid plane, but no hollow shape", function()
      stage:add("water", "thing", 1, { shapes = { stc.plane({ normal = { 1, 0, 0 }, solid = true }) } })
      stage:add("sheet", "thing", -1, { shapes = { stc.plane({ normal = { -1, 0, 0 } }) } })
      shoot(0):translate(5, 0, 0)
      gives("enter shot water")
    end)

    it("does so by the centre of any of its shapes, and not by their rims", function()
      wall("deep", -3, 0.5)
      wall("grazed", -1, 0.5)
      shoot(0):add_shape(ball(0.75)):add_shape(ball(0.125, { -2.75, 0, 0 })):translate(0.5, 0, 0):translate(1, 0, 0)
      gives("enter shot deep", "enter shot grazed") -- the third ball runs into the second wall
      manager:clear()
      wall("grazed", -1, 0.5)
      shoot(0):add_shape(ball(0.75)):translate(2, 0, 0)
      gives()
    end)

    it("needs a solid that has moved to hold it at both ends", function()
      for _, case in ipairs({ { -3, 0 }, { 0, -3 }, { -0.25, 0, "enter shot ship" } }) do
        manager:clear()
        local ship = stage:add("ship", "thing", case[1])
        gives()
        ship:set_position(case[2], 0, 0)
        shoot(0.5):translate(20, 0, 0)
        gives(case[3])
      end
    end)

    it("spares after a teleport only what it touched", function()
      wall("struck", 5, 1)
      wall("other", -5, 1)
      local shot = shoot(0):translate(5, 0, 0)
      gives("enter shot struck")
      shot:teleport(4.5, 0, 0):translate(-2, 0, 0)
      gives()
      shot:teleport(-4.5, 0, 0):translate(2, 0, 0)
      gives("enter shot other")
    end)
  end)

  describe("and a body that moves without one", function()
    it("meet if it was in the way, however far it has gone", function()
      for _, aside in ipairs({ 0, 90 }) do -- the second path is long and slanting
        manager:clear()
        local shot, door = shoot(0), stage:add("door", "thing", 0, { position = { 9, aside / 10, 0 } })
        gives()
        shot:translate(90, aside, 0)
        door:translate(-20, -20 * aside / 90, 0)
        gives("enter shot door")
      end
    end)

    it("meet at the moment when both are there", function()
      local shot, door = shoot(0), wall("door", 6.125)
      gives()
      shot:translate(8, 0, 0)
      door:translate(-4, 0, 0)
      local fraction, x, door_x = ask_on_enter(function(a, b)
        local at, own = a:get_impact(b)
        return at, own, select(2, b:get_impact(a))
      end)
      expect.numbers({ 0.5, 4, 4.125 }, fraction, x, door_x)
    end)

    it("do not meet if it has left, or comes, at another time", function()
      local shot, leaving = shoot(0), stage:add("leaving", "thing", 10)
      local coming = stage:add("coming", "thing", 0, { position = { 20, 9, 0 } })
      gives()
      leaving:translate(0, 9, 0)
      coming:translate(0, -9, 0)
      shot:translate(30, 0, 0)
      gives()
    end)

    it("do not meet if it only jumps across", function()
      local shot, coin = shoot(0), stage:add("coin", "thing", 0, { position = { 5, 9, 0 } })
      gives()
      shot:translate(10, 0, 0)
      coin:translate(0, -18, 0)
      gives()
    end)

    it("meet where it is if it was teleported or added there", function()
      local shot, coming = shoot(0), stage:add("coming", "thing", 0, { position = { 20, 9, 0 } })
      gives()
      coming:teleport(20, 0, 0)
      stage:add("new", "thing", 0, { position = { 10, 9, 0 } }):translate(0, -9, 0)
      shot:translate(30, 0, 0)
      gives("enter shot new", "enter shot coming")
    end)

    it("do not meet where it was if the path began anew", function()
      local door = wall("door", 1)
      gives()
      door:translate(-3, 0, 0)
      shoot(0):translate(5, 0, 0)
      gives()
    end)
  end)

  describe("of any shape", function()
    local corners = { 0, -1, -1, 0, 1, -1, 0.5, 0, 1 }

    for name, make in pairs({
      mesh = function() return stc.mesh({ vertices = corners }) end,
      heightfield = function()
        return stc.heightfield({ heights = { { 0, 0.5 }, { 0.5, 0 } }, origin = { -0.5, 0, -0.5 } })
      end,
    }) do
      it("takes a " .. name .. " to a mesh and to a plane", function()
        stage:add("mesh", "thing", 10, { shapes = { stc.mesh({ vertices = { 0, -9, -9, 0, 9, -9, 0, 0, 9 } }) } })
        stage:add("plane", "thing", 5, { shapes = { stc.plane({ normal = { 1, 0, 0 } }) } })
        stage:add("shot", "shot", 0, { continuous = true, shapes = { make() } }):translate(20, 0, 0)
        gives("enter shot plane", "enter shot mesh")
      end)
    end

    describe("is stepped through a script-defined one", function()
      local tests
      -- A wall of no thickness through its position, with bounds that are far thicker.
      local film, FILM = stc.define_shape({
        name = "paths_film",
        transform = function(_, position) return { x = position[1] } end,
        bounds = function(params) return params.x - 2, -2, -2, params.x + 2, 2, 2 end,
      })
      stc.add_collision_test(FILM, stc.SPHERE, function(a, b)
        tests = tests + 1
        return math.abs(a:get_params().x - b:get_params().center[1]) <= b:get_params().radius
      end)

      before_each(function() tests = 0 end)

      it("by the mover's width, and only within the bounds", function()
        for i = 0, 9 do
          manager:clear()
          stage:add("film", "thing", 500 + i * 0.037, { shapes = { film({ x = 0 }) } })
          shoot(0):translate(1000, 0, 0)
          local _, x = ask_on_enter(function(a, b) return a:get_impact(b) end)
          assert.near(500 + i * 0.037, x, 0.126)
        end
        assert.is_true(tests <= 10 * 2 * 4.25 / 0.25)
      end)

      it("also when that is the one that flies", function()
        stage:add("ball", "thing", 50)
        stage:add("shot", "shot", 0, { continuous = true, shapes = { film({ x = 0 }) } }):translate(100, 0, 0)
        stage:add("far ball", "thing", 0, { position = { 20, 9, 0 }, shapes = { ball(3) } })
        stage:add("big ball", "thing", 70, { shapes = { ball(2) } })
        assert.same("enter shot big ball", table.remove((stage:check())))
      end)

      it("and leaves it in the check after it has flown out", function()
        stage:on("exit", "shot", "thing")
        stage:add("film", "thing", 0, { shapes = { film({ x = 0 }) } })
        local shot = shoot(-0.1)
        gives("enter shot film")
        shot:translate(5, 0, 0)
        gives("exit shot film")
      end)
    end)
  end)

  describe("tells in its callbacks", function()
    local ship, shot

    local function names(a, b)
      local list = {}
      for i, pair in ipairs(a:get_touching_shapes(b)) do
        list[i] = pair[1]:get_name() .. " " .. pair[2]:get_name()
      end
      return table.concat(list, ", ")
    end

    before_each(function()
      local shapes = { ball(1, { 10, 0, 0 }, "core"), ball(1, { 0, 9, 0 }, "mast"), ball(1, nil, "bow") }
      ship = stage:add("ship", "thing", 10, { shapes = shapes })
      shapes = { ball(0.5, { -4, 0, 0 }, "tail"), ball(0.5, nil, "tip") }
      shot = stage:add("shot", "shot", 0, { continuous = true, shapes = shapes }):translate(40, 0, 0)
    end)

    it("every two shapes that met, earliest first", function()
      local forward, backward = ask_on_enter(function(a, b) return names(a, b), names(b, a) end)
      assert.equal("tip bow, tail bow, tip core, tail core", forward)
      assert.equal("bow tip, bow tail, core tip, core tail", backward)
      assert.equal("", names(shot, ship))
    end)

    it("those shapes after the bodies have moved, and lost them", function()
      local listed = ask_on_enter(function(a, b)
        a:teleport(0, 50, 0):remove_shape("tail")
        b:remove_shape("core")
        collectgarbage()
        return manager:remove(a) and names(a, b)
      end)
      assert.equal("tip bow, tail bow, tip core, tail core", listed)
    end)

    it("how far along each was", function()
      expect.numbers({ 8.5 / 40, 8.5, 0, 0 }, ask_on_enter(shot.get_impact))
      assert.is_nil(shot:get_impact(ship))
      expect.error(function() shot:get_impact("ship") end, "get_impact", "'b'", "a body")
    end)

    it("no impact for a pair that merely touches", function()
      manager:clear()
      wall("wall", 0)
      shoot(0)
      assert.is_nil(ask_on_enter(shot.get_impact))
    end)
  end)

  describe("whose hit an error has kept from its callback", function()
    local bad, good

    before_each(function()
      wall("near", 5)
      wall("far", 15)
      bad, good = shoot(0, "bad"):translate(20, 0, 0), shoot(-1, "good"):translate(20, 0, 0)
      stage:on("enter", "shot", "thing", function(shot) assert(shot ~= bad, "a slip") end)
      expect.error(function() stage:check() end, "a slip")
    end)

    it("delivers it next, ahead of newer ones, unless its body was in the failed event", function()
      wall("next", 19.5):translate(0, 0, 0)
      good:translate(9, 0, 0)
      gives("enter good near", "enter good far", "enter good next")
      gives()
    end)

    it("still describes it", function()
      manager:remove(manager:get_bodies("thing")[2])
      good:translate(0, 50, 0)
      expect.numbers({ 5.875 / 20, 4.875, 0, 0 }, ask_on_enter(good.get_impact))
    end)

    it("keeps it through another error", function()
      local third = shoot(0, "third")
      stage:on("exit", "shot", "thing", function() error("another slip") end)
      expect.error(function() stage:check() end, "another slip")
      manager:remove(third)
      gives("enter good near", "enter good far")
    end)

    it("drops it if the pair breaks", function()
      good:teleport(19, 0, 0)
      gives()
    end)
  end)
end)
