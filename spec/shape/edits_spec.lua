local expect = require("spec.support.expect")
local solid_model = require("spec.support.solid_model")
local stc = require("stc")

local function new_grid() return stc.grid({ size = { 3, 9, 3 } }):fill(1, 1, 1, 3, 1, 3, 1) end
local function new_field(solid)
  return stc.heightfield({ heights = { { 1, 1, 1 }, { 1, 1, 1 }, { 1, 1, 1 } }, spacing = 1.5, solid = solid })
end

-- Each is 1 high. `raise` makes it that high in the middle, and `open` takes the ground from under (1.25, 1.25).
local TERRAINS = {
  grid = {
    new = new_grid,
    raise = function(grid, y) grid:fill(2, 2, 2, 2, 9, 2, 0):fill(2, 1, 2, 2, y, 2, 1) end,
    open = function(grid) grid:fill(1, 1, 1, 2, 1, 2, 0) end,
  },
}
for name, solid in pairs({ heightfield = false, ["solid heightfield"] = true }) do
  TERRAINS[name] = {
    new = function() return new_field(solid) end,
    raise = function(field, y) field:set_height(2, 2, y) end,
    open = function(field) field:set_hole(1, 1, true) end,
  }
end

local function watched(body)
  local manager, events = stc.manager(), {}
  manager:add(body)
  local ball =
    manager:add(stc.body({ type = "ball", shapes = { stc.sphere({ radius = 0.2 }) }, position = { 1.5, 6, 1.5 } }))
  manager:on_enter("ball", "land", function() events[#events + 1] = "enter" end)
  manager:on_exit("ball", "land", function() events[#events + 1] = "exit" end)
  local function check()
    events = {}
    manager:check_collisions()
    return table.concat(events, " ")
  end
  return check, manager, ball
end

for name, terrain in pairs(TERRAINS) do
  describe("an edit of a " .. name, function()
    it("shows in every body and copy, in any manager, and breaks no pair", function()
      local shape, checks = terrain.new(), {}
      local plain = stc.body({ type = "land", shapes = { shape } })
      for i, body in ipairs({
        plain,
        plain:clone(),
        stc.body({ type = "land", shapes = plain:get_world_shapes() }),
        stc.body({ type = "land", shapes = { stc.sphere({ radius = 1 }), shape:get_transformed_copy() } }),
        stc.body({ type = "land" }):add_shape(terrain.new():apply_transform(shape)),
      }) do
        checks[i] = watched(body)
      end
      local function assert_all(wanted)
        for _, check in ipairs(checks) do
          assert.equal(wanted, check())
        end
      end
      for _ = 1, 100 do
        assert_all("")
      end
      terrain.raise(shape, 6)
      assert_all("enter")
      terrain.raise(shape, 2)
      terrain.raise(shape, 6)
      assert_all("")
      terrain.raise(shape, 1)
      assert_all("exit")
    end)

    it("ends the meeting of a walker with it", function()
      local shape = terrain.new()
      local check, manager, ball = watched(stc.body({ type = "land", shapes = { shape } }))
      manager:move_by(ball:set_position(1.25, 2, 1.25), 0, -5, 0)
      assert.same({ "enter", "" }, { check(), check() })
      terrain.open(shape)
      assert.equal("exit", check())
      assert.is_nil((select(4, manager:move_by(ball, 0, -5, 0))))
    end)

    it("outlasts going back in time, also in a body that had left", function()
      local shape = terrain.new()
      local land = stc.body({ type = "land", shapes = { shape, stc.sphere({ radius = 1 }) } })
      local check, manager = watched(land)
      check()
      local state = manager:save_state()
      local changes = { check, function() manager:remove(land) end, function() land:remove_shape(shape) end }
      for _, change in ipairs(changes) do
        change()
        terrain.raise(shape, 6)
        check()
        manager:restore_state(state)
        assert.equal(land, (manager:raycast(1.5, 9, 1.5, 1.5, 5, 1.5, "land")))
        assert.equal("enter", check())
        terrain.raise(shape, 1)
        assert.equal("exit", check())
        manager:restore_state(state)
        assert.equal("", check())
      end
    end)

    it("is an error inside a filter, and fine in a callback or while drawing", function()
      local shape = terrain.new()
      local _, manager = watched(stc.body({ type = "land", shapes = { shape } }))
      expect.error(function()
        manager:raycast(1, 9, 1, 1, 0, 1, function() terrain.open(shape) end)
      end, "filter")
      expect.numbers({ 0.8 }, shape:raycast(1, 9, 1, 1, -1, 1))
      terrain.raise(shape, 6)
      manager:on_collision("ball", "land", function() terrain.raise(shape, 1) end)
      assert.same({ 1, 0 }, { manager:check_collisions(), manager:check_collisions() })
      manager:draw(function() terrain.open(shape) end)
      assert.is_nil(shape:raycast(1, 9, 1, 1, -1, 1))
    end)

    it("keeps no body alive", function()
      local shape = terrain.new()
      local bodies = setmetatable({ stc.body({ shapes = { shape } }) }, { __mode = "v" })
      collectgarbage()
      collectgarbage()
      terrain.open(shape)
      assert.is_nil(bodies[1])
    end)
  end)
end

describe("a path", function()
  local SOLIDS = {
    grid = function() return new_grid():fill(1, 1, 1, 3, 1, 3, 7) end,
    heightfield = function() return new_field(true) end,
    mesh = function()
      local vertices = solid_model.box_vertices({ 0, 0, 0 }, { 3, 1, 3 })
      return stc.mesh({ vertices = vertices, solid = true })
    end,
  }

  -- What get_contact gives in the callback, as seen from the shot.
  local function shoot(solid, shape, position, move)
    local manager, met = stc.manager(), nil
    manager:add(stc.body({ type = "land", shapes = { solid } }))
    local shot = manager:add(stc.body({ type = "shot", shapes = { shape }, position = position, continuous = true }))
    manager:on_collision("shot", "land", function(a, b) met = { fraction = a:get_impact(b), a:get_contact(b) } end)
    move(shot, manager)
    manager:check_collisions()
    return met
  end

  for name, new in pairs(SOLIDS) do
    it("hits a solid " .. name .. " from outside, straight or turning, and names what it hit", function()
      local solid, dart = new(), stc.mesh({ vertices = { 0, 0, 0, 0.1, 0.2, 0, 0, 0.2, 0.1 } })
      local triangle = select(9, solid:raycast(1.25, 5, 0.4, 1.25, 0, 0.4))
      for own, shape in ipairs({ dart, stc.sphere({ radius = 0.1, center = { 0, 0.1, 0 } }) }) do
        local met = shoot(solid, shape, { 1.25, 5, 0.4 }, function(shot) shot:translate(0, -8, 0) end)
        expect.numbers({ 0.5, 0, 1.25, 1, 0.4, 0, 1, 0 }, met.fraction, (table.unpack or unpack)(met))
        assert.same({ own == 1 and 1 or false, triangle }, { met[10] or false, met[11] })
      end
      local sword = stc.capsule({ radius = 0, from = { 0, 0, 0 }, to = { 2, 0, 0 } })
      local met = shoot(solid, sword, { 0.5, 2, 0.4 }, function(shot, manager)
        manager:check_collisions()
        shot:set_angle_axis(-math.rad(170), 0, 0, 1)
      end)
      assert.near(30 / 170, met.fraction, 1e-3)
      assert.equal(select(9, solid:raycast(met[2], 5, met[4], met[2], 0, met[4])), met[11])
    end)

    it("hits a solid " .. name .. " point-blank, but not as it leaves later", function()
      local ball = stc.sphere({ radius = 0.1 })
      local met = shoot(new(), ball, { 1.25, 0.75, 1.25 }, function(shot) shot:translate(0, 9, 0) end)
      expect.numbers({ 0, 0 }, met.fraction, met[1])
      assert.is_number(met[11])
      for _, angle in ipairs({ 0, 1 }) do
        local manager = stc.manager()
        manager:add(stc.body({ shapes = { new() } }))
        local stick = stc.capsule({ radius = 0.02, height = 0.1 })
        local shot = manager:add(stc.body({ shapes = { stick }, position = { 1.25, 0.75, 1.25 }, continuous = true }))
        manager:listen(0, 0)
        assert.equal(1, manager:check_collisions())
        shot:translate(0, 9, 0):set_angle_axis(angle, 1, 0, 0)
        assert.equal(0, manager:check_collisions())
      end
    end)

    it("of a solid " .. name .. " hits what lies in its way, straight or turning", function()
      for _, angle in ipairs({ 0, 0.01 }) do
        local met = shoot(
          stc.sphere({ radius = 0.5, center = { 10, 0.5, 1.5 } }),
          new(),
          { 0, 0, 0 },
          function(shot, manager)
            manager:check_collisions()
            shot:translate(26, 0, 0):set_angle_axis(angle, 0, 1, 0)
          end
        )
        assert.near(0.25, met.fraction, 1e-3)
        assert.is_number(met[10])
      end
    end)
  end
end)
