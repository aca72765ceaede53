-- Tags, selectors, listeners and set_rules, case by case. All are balls of radius 1.
local expect = require("spec.support.expect")
local new_stage = require("spec.support.stage")
local stc = require("stc")

local function nothing() end

describe("rules by selector", function()
  local stage, manager, torch, crate

  local function gives(...) assert.same({ ... }, (stage:check())) end

  local function say(text)
    return function(a, b) table.insert(stage.events, ("%s %s %s"):format(text, a:get_name(), b:get_name())) end
  end

  before_each(function()
    stage = new_stage()
    manager = stage.manager
    torch, crate = stage:add("torch", "torch", 0), stage:add("crate", "crate", 1, { tags = { "wood", "dry" } })
  end)

  describe("tags", function()
    it("are a sorted set, which a clone copies", function()
      crate:set_tag("big", true):set_tag("big", true):set_tag("dry", false)
      assert.same({ "big", "wood" }, crate:clone():get_tags())
      assert.same({}, crate:clone({ tags = {} }):get_tags())
      assert.same({ true, false }, { crate:has_tag("big"), crate:has_tag("dry") })
      expect.error(function() crate:set_tag("big") end, "set_tag", "'on'")
      expect.error(function() stc.body({ tags = { 4 } }) end, "'tags'", "a string")
    end)

    it("can be declared, and then a slip is an error", function()
      manager:remove(crate)
      local strict = stc.manager({ tags = { "wood", "wet" } })
      expect.error(function() strict:add(crate) end, "add", "unknown tag 'dry'")
      strict:add(crate:set_tag("dry", false))
      expect.error(function() crate:set_tag("wod", true) end, "did you mean 'wood'")
      expect.error(function() strict:on_enter("a", { except = { tags = "wett" } }, nothing) end, "did you mean 'wet'")
      expect.error(function() strict:query_point(0, 0, 0, { all_tags = "x" }) end, "unknown tag")
      assert.same({ "wood" }, crate:get_tags())
    end)

    it("do not pile up when a game makes them up", function()
      manager:listen(stc.ANY, stc.ANY)
      local function play(first)
        for i = first, first + 2000 do
          crate:set_tag("id " .. i, true):set_tag("id " .. i - 1, false)
          manager:check_collisions()
        end
        return manager:get_stats().bytes
      end
      assert.is_true(2 * play(0) > play(2001) and 2 * play(4002) > play(6003))
    end)
  end)

  for _, extra in ipairs({ 0, 100 }) do
    it("pick the same bodies in rules, filters and lists, among " .. extra .. " other kinds", function()
      local star = stage:add("star", "*", 0.5, { tags = { "dry" } })
      for i = 1, extra do
        manager:remove(stage:add("other", "crate", 0, { tags = { "id " .. i } }))
      end
      local probe = stage:add("probe", "probe", 0)
      for _, case in ipairs({
        { "*", star },
        { { "torch", "*" }, torch, star },
        { stc.ANY, torch, crate, star },
        { { tags = { "wood", "new" } }, crate },
        { { types = { "crate", "*" }, all_tags = { "dry", "wood" } }, crate },
        { { all_tags = { "dry", "new" } } },
        { { tags = {} } },
        { { except = {} }, torch, crate, star },
        { { except = stc.ANY } },
        { { except = { tags = "dry", except = "crate" } }, torch, crate },
      }) do
        local selector, met = table.remove(case, 1), {}
        manager:clear_callbacks():on_collision("probe", selector, function(_, b) met[#met + 1] = b end)
        manager:add(probe)
        manager:check_collisions()
        expect.list(case, met)
        manager:listen("probe", stc.ANY)
        manager:check_collisions()
        expect.list(case, manager:get_touching(probe, selector))
        manager:remove(probe)
        expect.list(case, manager:get_bodies(selector, { 1, 2, 3, 4, 5 }))
        expect.list(case, manager:query_point(0.5, 0, 0, selector))
      end
    end)
  end

  it("refuse what is no selector, and change nothing", function()
    local cycle = {}
    cycle.except = cycle
    for _, bad in ipairs({ {}, print, true, { ignore = torch }, { tag = "dry" }, { tags = 4 }, { stc.ANY }, cycle }) do
      expect.error(function() manager:on_enter("torch", bad, nothing) end, "on_enter")
      expect.error(function() manager:listen(bad, "torch") end, "listen")
    end
    assert.equal(0, manager:check_collisions())
  end)

  it("replace and drop only what has the same two selectors", function()
    manager:on_enter("torch", { "crate", "box" }, say("old")):on_enter("torch", "crate", say("narrow"))
    manager:listen("torch", "crate", { enter = say("listener") })
    manager:on_enter({ types = { "box", "crate", "box" } }, { "torch" }, say("new")):off({ types = "crate" }, "torch")
    assert.same({ { "new crate torch", "listener torch crate" }, 1 }, { stage:check() })
  end)

  it("fix the callbacks of an event as it begins", function()
    local dropped
    manager:on_enter(stc.ANY, stc.ANY, function()
      manager:remove(torch)
      manager:on_enter("crate", "torch", say("replaced")):listen("torch", "crate", { enter = say("added") })
      assert.same({ true, false }, { dropped:remove(), dropped:remove() })
    end)
    dropped = manager:listen("torch", "crate", { enter = say("dropped") })
    manager:on_enter("torch", "crate", say("original"))
    gives("replaced crate torch")
  end)

  it("follow a change of tags without breaking the pair", function()
    for _, tag in ipairs({ "dry", "wet", "wood" }) do
      manager:listen("torch", { tags = tag }, { enter = say("+" .. tag), exit = say("-" .. tag) })
    end
    gives("+dry torch crate", "+wood torch crate")
    crate:set_tag("dry", false):set_tag("wet", true)
    assert.is_true(manager:is_touching(crate, torch))
    gives("-dry torch crate", "+wet torch crate")
    crate:set_tag("dry", true):translate(9, 0, 0)
    gives("-wet torch crate", "-wood torch crate")
  end)

  it("give every enter one exit when an error comes between a change's exits and enters", function()
    manager:listen("torch", { tags = "dry" }, { exit = function() error("a slip") end })
    manager:listen("torch", { tags = "wet" }, { enter = say("+wet"), exit = say("-wet") })
    manager:listen("torch", "crate", { exit = say("-crate") })
    gives()
    crate:set_tag("dry", false):set_tag("wet", true)
    expect.error(function() stage:check() end, "a slip")
    crate:translate(9, 0, 0)
    gives("-crate torch crate")
  end)

  it("see the new tags of a pair that touches again before an error has let it exit", function()
    local far = stage:add("far", "far", 0)
    manager:remove(crate)
    manager:add(crate)
    manager:on_exit("torch", "far", function() error("a slip") end)
    manager:listen("torch", { tags = "dry" }, { exit = say("-dry") })
    manager:listen("torch", { tags = "wet" }, { enter = say("+wet") })
    gives()
    far:translate(-9, 0, 0)
    crate:set_tag("dry", false):set_tag("wet", true):translate(9, 0, 0)
    expect.error(function() stage:check() end, "a slip")
    crate:translate(-9, 0, 0)
    gives("-dry torch crate", "+wet torch crate")
  end)

  describe("set_rules", function()
    local listener

    before_each(function()
      listener = manager:listen("torch", "crate", { enter = say("old enter"), exit = say("old exit") })
      gives("old enter torch crate")
    end)

    it("replaces all, unnoticed by touching pairs", function()
      manager:set_rules(
        function(own) own:on_enter("torch", "crate", say("enter")):on_exit("torch", "crate", say("exit")) end
      )
      gives()
      assert.is_false(listener:remove())
      crate:translate(9, 0, 0)
      gives("exit torch crate")
    end)

    it("puts the old ones back after an error, also from within itself", function()
      expect.error(function()
        manager:set_rules(function()
          manager:set_rules(function() manager:on_exit("torch", "crate", say("inner")) end)
          manager:clear_callbacks():check_collisions()
        end)
      end, "check_collisions", "set_rules")
      gives()
      crate:translate(9, 0, 0)
      gives("old exit torch crate")
      assert.is_true(listener:remove())
    end)

    it("is refused in a callback", function()
      manager:on_collision("torch", "crate", function() manager:set_rules(nothing) end)
      expect.error(function() stage:check() end, "set_rules", "callback")
    end)
  end)

  it("cross no more than a wide rule and many narrow ones call for", function()
    manager:clear()
    local wide, narrow = 0, 0
    for i = 1, 300 do
      stage:add("ball", i, 1.5 * i, { tags = i % 3 > 0 and { "wide" } or nil })
      manager:on_enter(i, i + 1, function() narrow = narrow + 1 end)
    end
    manager:on_enter({ tags = "wide" }, { tags = "wide" }, function() wide = wide + 1 end)
    assert.same({ 299, 299, 100 }, { manager:check_collisions(), narrow, wide })
    assert.is_true(manager:get_stats().bytes < 300 * 4000)
  end)
end)
