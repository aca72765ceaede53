local expect = require("spec.support.expect")
local new_stage = require("spec.support.stage")
local stc = require("stc")

local function nothing() end

describe("a manager's bodies", function()
  local manager, a, b, c

  before_each(function()
    manager = stc.manager()
    a, b, c = stc.body({ type = 4 }), stc.body({ type = "4" }), stc.body({ type = 4.0 })
  end)

  it("are listed in the order added, all or by type", function()
    assert.equal(c, manager:add(c, b, a))
    expect.list({ c, b, a }, manager:get_bodies())
    expect.list({ c, a }, manager:get_bodies(4))
    expect.list({ c, a }, manager:get_bodies(4.0))
    expect.list({ b }, manager:get_bodies("4"))
    expect.list({}, manager:get_bodies("nobody"))
    b:set_type(4):set_enabled(false)
    expect.list({ c, b, a }, manager:get_bodies(4))
    assert.same({ 3, 3 }, { #manager, manager:get_stats().bodies })
  end)

  it("keep their place when added again, and lose it when removed first", function()
    manager:add(a, b, a, c)
    manager:add(a)
    expect.list({ a, b, c }, manager:get_bodies())
    assert.same({ true, false, false }, { manager:remove(a), manager:remove(a), manager:has(a) })
    assert.is_nil(a:get_manager())
    manager:add(a)
    expect.list({ b, c, a }, manager:get_bodies())
    assert.equal(manager, a:get_manager())
    assert.is_true(manager:has(a))
  end)

  it("are added all or none", function()
    local other = stc.manager()
    other:add(c)
    expect.error(function() manager:add(a, b, c) end, "add", "another manager")
    expect.error(function() manager:add(a, nil, b) end, "add", "nil")
    expect.error(function() manager:add(a, stc.sphere({ radius = 1 })) end, "add", "ody")
    expect.error(function() manager:add() end, "add")
    assert.same({ 0, false, false, true }, { #manager, manager:has(c), manager:remove(c), other:has(c) })
    assert.is_nil(a:get_manager())
  end)

  it("are free to join another after clear", function()
    manager:add(a, b)
    manager:clear()
    assert.same({ 0, false }, { #manager, manager:has(a) })
    assert.equal(a, stc.manager():add(a, b))
  end)

  it("may come by the thousand in one call", function()
    local bodies = {}
    for i = 1, 3000 do
      bodies[i] = stc.body({ type = i % 700 })
    end
    manager:add((table.unpack or unpack)(bodies))
    expect.list(bodies, manager:get_bodies())
  end)

  it("must be bodies", function()
    expect.error(function() manager:remove(nil) end, "remove", "'body'")
    expect.error(function() manager:has("a") end, "has", "'body'")
    expect.error(function() manager:get_bodies(1.5) end, "get_bodies", "'type'")
    expect.error(function() manager.add(a) end, "add", "anager")
  end)
end)

describe("the module", function()
  it("has one default manager and a version", function()
    assert.equal(stc.default_manager, require("stc").default_manager)
    assert.equal(getmetatable(stc.manager()), getmetatable(stc.default_manager))
    assert.matches("[Mm]anager", tostring(stc.default_manager))
    assert.is_string(stc._VERSION)
  end)

  it("still knows its objects after a script reloads it", function()
    local body = stc.body({ shapes = { stc.sphere({ radius = 1 }) } })
    local first, first_core = package.loaded.stc, package.loaded["stc.core"]
    finally(function()
      package.loaded.stc, package.loaded["stc.core"] = first, first_core
    end)
    package.loaded.stc, package.loaded["stc.core"] = nil, nil
    local again = require("stc")
    assert.equal(stc.default_manager, again.default_manager)
    assert.is_true(again.get_collision(again.manager():add(body), again.sphere({ radius = 1 })))
  end)
end)

describe("registering a callback", function()
  it("refuses nil, being most often a typo, and keeps the old one", function()
    local stage = new_stage()
    stage:add("a", "x", 0)
    stage:add("b", "x", 1)
    stage:on("enter", "x", "x")
    for _, name in ipairs({ "on_enter", "on_collision", "on_exit" }) do
      expect.error(function() stage.manager[name](stage.manager, "x", "x", nil) end, name, "function", "nil")
      expect.error(function() stage.manager[name](stage.manager, "x", "x", true) end, name, "function")
      expect.error(function() stage.manager[name](stage.manager, "x", nothing) end, name, "'type_b'")
      expect.error(function() stage.manager[name](stage.manager, nil, "x", nothing) end, name, "'type_a'")
    end
    expect.error(function() stage.manager:off("x") end, "off", "'type_b'")
    assert.same({ "enter a b" }, (stage:check()))
  end)

  it("tells apart types that print alike, and integers that round alike in float32", function()
    local stage, types = new_stage(), { 4, "4", 2 ^ 53, 2 ^ 53 - 1, "a\0b", "a\0c", 2 ^ 32 + 4 }
    stage:add("hero", "hero", 0)
    for i, type in ipairs(types) do
      stage:add(tostring(i), type, 0)
    end
    for i, type in ipairs(types) do
      stage.manager:clear_callbacks()
      stage:on("collision", "hero", type)
      assert.same({ "collision hero " .. i }, (stage:check()))
    end
  end)

  it("keeps its rule and its bodies' types while other types come and go", function()
    local stage = new_stage()
    local ghost, visitor = stage:add("ghost", "ghost", 0), stage:add("visitor", 0, 50)
    local leaver = stage:add("leaver", "leaver", 0)
    stage:on("enter", "ghost", "awaited")
    stage:watch("ghost", "leaver")
    stage:check()
    stage.manager:remove(leaver)
    for i = 1, 2000 do
      visitor:set_type("made up " .. i)
      stage.manager:on_enter("ghost", i, nothing)
      stage.manager:off(i, "ghost")
    end
    stage:add("late", "awaited", 1)
    assert.same({ "exit ghost leaver", "enter ghost late" }, (stage:check()))
    expect.list({ ghost }, stage.manager:get_bodies("ghost"))
  end)
end)

describe("a typed manager", function()
  local stage, manager, hero

  before_each(function()
    stage = new_stage({ types = { "player", "enemy", 7 } })
    manager, hero = stage.manager, stage:add("hero", "player", 0)
  end)

  it("works as any other with its own types", function()
    stage:add("seven", 7.0, 1)
    stage:on("enter", 7, "player")
    assert.same({ "enter seven hero" }, (stage:check()))
    assert.same({}, manager:query(hero, "enemy"))
  end)

  it("suggests the nearest type wherever a wrong one is given", function()
    local probe = stc.sphere({ radius = 1 })
    for name, misuse in pairs({
      add = function() manager:add(stc.body({ type = "enemy" }), stc.body({ type = "enmey" })) end,
      set_type = function() hero:set_type("enmey") end,
      on_enter = function() manager:on_enter("player", "enmey", nothing) end,
      on_collision = function() manager:on_collision("enmey", "player", nothing) end,
      on_exit = function() manager:on_exit("player", "enmey", false) end,
      off = function() manager:off("player", "enmey") end,
      get_bodies = function() manager:get_bodies("enmey") end,
      query = function() manager:query(probe, "enmey") end,
      query_point = function() manager:query_point(0, 0, 0, { "player", "enmey" }) end,
      raycast = function() manager:raycast(0, 0, 0, 1, 0, 0, { types = "enmey" }) end,
      raycast_all = function() manager:raycast_all(0, 0, 0, 1, 0, 0, { types = { "enmey" } }) end,
      sweep = function() manager:sweep(probe, 1, 0, 0, "enmey") end,
      nearest = function() manager:nearest(0, 0, 0, 1, "enmey") end,
      move_by = function() manager:move_by(hero, 1, 0, 0, { filter = "enmey" }) end,
    }) do
      expect.error(misuse, name, "'enmey'", "did you mean 'enemy'")
    end
    assert.same({ 1, "player", 0 }, { #manager, hero:get_type(), (hero:get_position()) })
  end)

  it("refuses the default type, and the text of one of its integers", function()
    expect.error(function() manager:add(stc.body({})) end, "add", "0")
    expect.error(function() hero:set_type("7") end, "set_type", "7")
  end)

  it("keeps its types through clear, and lets go of a removed body", function()
    manager:clear()
    manager:clear_callbacks()
    assert.equal("anything", hero:set_type("anything"):get_type())
    expect.error(function() manager:add(hero) end, "anything")
    assert.equal(hero, manager:add(hero:set_type("enemy")))
  end)

  it("names a bad option", function()
    expect.error(function() stc.manager({ typse = {} }) end, "manager", "did you mean 'types'")
    expect.error(function() stc.manager({ types = { "a", 1.5 } }) end, "manager", "types")
    expect.error(function() stc.manager({ types = true }) end, "manager", "types")
    expect.error(function() stc.manager(3) end, "manager", "table")
  end)
end)
