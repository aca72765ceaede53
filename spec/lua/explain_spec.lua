local assert_refused = require("spec.support.script").assert_refused
local stc = require("stc")

local function ignore() end

describe("manager:explain", function()
  local manager, a, b

  local function assert_says(text) assert.matches(text, manager:explain(a, b), 1, true) end

  before_each(function()
    manager = stc.manager()
    a = manager:add(stc.body { type = "spell", name = "bolt", shapes = { stc.sphere { radius = 1 } } })
    b = manager:add(stc.body { type = "enemy", shapes = { stc.sphere { radius = 1 } } })
  end)

  it("gives the first true cause, and each fix leads to the next", function()
    local other = stc.manager()
    b = other:add(stc.body { type = "enemy", enabled = false, position = { 5, 0, 0 } })
    a:set_ignored(b, true)
    assert_says('the second body (type "enemy") is not in this manager but in another')
    other:remove(b)
    assert_says("is not in this manager: add it")
    manager:add(b)
    assert_says("is disabled: call body:set_enabled(true)")
    b:set_enabled(true)
    assert_says("has no shapes")
    b:add_shape(stc.sphere { radius = 0.5, center = { 0, 9, 0 }, name = "head" })
    b:add_shape(stc.aabb { half_extents = { 1.5, 1, 1 }, name = "shield" })
    assert_says("are ignored by each other")
    a:set_ignored(b, false)
    assert_says('no callback for the types "spell" and "enemy": register one')
    manager:on_enter("enemy", "spell", ignore)
    assert_says('apart by 2.5, between the sphere of the first and the aabb "shield" of the second')
    a:translate(2.5, 0, 0)
    assert_says('are touching, the sphere of the first and the aabb "shield" of the second')
    assert_says('on_enter("enemy", "spell") fires at the next check')
  end)

  it("lists the callbacks that fire, and knows when the enter is spent", function()
    manager:on_enter("spell", "enemy", ignore)
    manager:on_collision("spell", "enemy", ignore)
    manager:on_exit("enemy", "spell", ignore)
    manager:check_collisions()
    assert_says('on_enter("spell", "enemy") does not fire, for they have met already')
    assert_says('on_collision("spell", "enemy") fires at every check; on_exit("enemy", "spell") fires when they part')
    a:translate(9, 0, 0)
    assert_says('they met in the last check, so on_exit("enemy", "spell") fires')
  end)

  for name, break_pair in pairs {
    teleport = function() a:teleport(0, 0, 0) end,
    disabling = function() a:set_enabled(false):set_enabled(true) end,
    removal = function() return manager:remove(b) and manager:add(b) end,
  } do
    it("knows that a pair broken by " .. name .. " enters anew", function()
      manager:on_enter("spell", "enemy", ignore)
      manager:check_collisions()
      break_pair()
      assert_says('on_enter("spell", "enemy") fires at the next check')
    end)
  end

  it("names the exit that a broken pair is owed, under the types that it entered with", function()
    local owed = 'so first on_exit("enemy", "spell") fires'
    manager:on_exit("enemy", "spell", ignore):check_collisions()
    assert.is_nil(manager:explain(a, b):find("broken"))
    a:teleport(0, 0, 0)
    assert_says(owed)
    a:set_type("spent")
    assert_says('no callback for the types "spent" and "enemy"')
    assert_says(owed)
    manager:on_exit("spent", "enemy", ignore)
    a:translate(9, 0, 0)
    assert_says("move them closer")
    assert.is_nil(manager:explain(a, b):find('on_exit("spent"', 1, true))
    manager:remove(a)
    assert_says(owed)
    manager:check_collisions()
    assert.is_nil(manager:explain(a, b):find("broken"))
  end)

  it("knows that a path through the other body counts as touching, until a teleport", function()
    manager:on_enter("spell", "enemy", ignore)
    a:set_continuous(true):teleport(-5, 0, 0):translate(10, 0, 0)
    assert_says("apart by 3, ")
    assert_says('they met on the path of a continuous body: on_enter("spell", "enemy") fires at the next check')
    a:teleport(5, 0, 0)
    assert_says("move them closer")
  end)

  it("knows that a meeting in move_by counts as touching", function()
    manager:on_enter("spell", "enemy", ignore)
    manager:move_by(a:set_position(-5, 0, 0), 10, 0, 0)
    assert_says('they met in move_by: on_enter("spell", "enemy") fires at the next check')
    manager:check_collisions()
    assert_says("second; they met in the last check")
    manager:move_by(a, 1, 0, 0)
    assert_says('they met in move_by: on_enter("spell", "enemy") does not fire, for they have met already')
  end)

  for _, case in ipairs {
    { "enemy", "Enemy", 'did you mean "Enemy" for "enemy"?' },
    { "enmy", "enemy", 'did you mean "enemy" for "enmy"?' },
    { 4, "4", 'did you mean "4" for 4? A number and a string are different types.' },
    { "4", 4.0, 'did you mean 4 for "4"?' },
    { 4, 5, "register one" },
    { "enemy", "door", "register one" },
  } do
    it(("judges the type %q against a rule for %q"):format(case[1], case[2]), function()
      b:set_type(case[1])
      manager:on_exit(case[2], "spell", ignore)
      assert_says(case[3])
    end)
  end

  it("names a body that is not continuous and has jumped right over a shot", function()
    manager:on_enter("spell", "enemy", ignore)
    a:set_continuous(true):teleport(0, 0, -5)
    b:teleport(-9, 0, 0)
    manager:check_collisions()
    a:translate(0, 0, 10)
    b:translate(18, 0, 0)
    assert_says("the second is not continuous and has jumped right over")
    assert.equal(0, manager:check_collisions())
  end)

  it("finds the tag that is misspelt or missing, and the except that leaves a body out", function()
    manager:on_enter({ "spell", "torch" }, { tags = "flammable", except = { tags = "wet" } }, ignore)
    assert_says('on_enter({ "spell", "torch" }, { tags = "flammable", except = { tags = "wet" } })')
    assert_says('the second body (type "enemy") lacks the tag "flammable"')
    b:set_tag("flamable", true)
    assert_says('did you mean the tag "flammable" for "flamable"?')
    b:set_tag("flammable", true):set_tag("wet", true)
    assert_says('except = { tags = "wet" } leaves out the second body')
    b:set_tag("wet", false)
    assert_says("fires at the next check")
  end)

  it("lists every rule that matches, listeners too", function()
    manager:listen(stc.ANY, "spell")
    assert_says("a listener without callbacks")
    manager:listen("enemy", stc.ANY, { enter = ignore })
    manager:on_enter("spell", stc.ANY, ignore)
    assert_says('the enter of listen("enemy", stc.ANY) fires at the next check; on_enter("spell", stc.ANY) fires')
  end)

  it("knows what a change of tags will bring", function()
    manager:on_enter("spell", "enemy", ignore):on_enter("spell", { tags = "cold" }, ignore)
    manager:on_exit("spell", { tags = "hot" }, ignore)
    b:set_tag("hot", true)
    manager:check_collisions()
    b:set_tag("hot", false):set_tag("cold", true)
    assert_says('on_enter("spell", "enemy") does not fire')
    assert_says('on_enter("spell", { tags = "cold" }) fires at the next check')
    assert_says('their tags have changed, so first on_exit("spell", { tags = "hot" }) fires')
  end)

  it("knows of families: one for both, a disabled ancestor, and an ignored one", function()
    local root = manager:add(stc.body { name = "rider" })
    manager:on_enter("spell", "enemy", ignore)
    b:attach(stc.body({}):attach(root))
    a:attach(root)
    assert_says("are of one family")
    a:detach()
    root:set_enabled(false)
    assert_says('is hidden by a disabled ancestor, body "rider"')
    root:set_enabled(true):set_ignored(a, true)
    assert_says('undo set_ignored between body "bolt" (type "spell") and body "rider"')
    manager:remove(root)
    assert_says("add the root of its family")
  end)

  it("prefers the near miss whose other type fits", function()
    manager:on_enter("enemys", "door", ignore)
    manager:on_collision("spell", "Enemy", ignore)
    assert_says('there is on_collision("spell", "Enemy")')
  end)

  it("says that a mesh is hollow, and that a body never meets itself", function()
    manager:on_enter("spell", "enemy", ignore)
    local corners = { 0, 9, 0, 9, -9, 0, -9, -9, 9, -9, -9, -9 }
    b:remove_shape(b:get_shapes()[1])
    b:add_shape(stc.mesh { vertices = corners, indices = { 1, 2, 3, 1, 3, 4, 1, 4, 2, 2, 3, 4 } })
    assert_says("a mesh is hollow")
    b = a
    assert_says("never meets itself")
  end)

  it("copes with a script-defined shape, which has no distance and may have no test", function()
    local fog, FOG = stc.define_shape {
      name = "explained fog",
      transform = function(params) return params end,
      bounds = function() return -1, -1, -1, 1, 1, 1 end,
    }
    b = manager:add(stc.body { type = "enemy", shapes = { fog {} } })
    manager:on_enter("spell", "enemy", ignore)
    assert_says("cannot be tested")
    local answer = false
    stc.add_collision_test(FOG, stc.SPHERE, function() return answer end)
    assert_says("are apart, says the collision test")
    answer = true
    assert_says("are touching")
  end)

  it("refuses what is not a body", function()
    local names = { m = manager, a = a, object = stc.GameObject:new() }
    assert_refused(names, "m:explain(a)", "explain: argument 'b' must be a body, got nil")
    assert_refused(names, "m:explain(object, a)", "explain: argument 'a' must be a body, got a stc.GameObject")
    assert_refused(names, "m.explain(a, a)", "did you write '.explain' for ':explain'?")
  end)
end)
