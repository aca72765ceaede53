-- On Lua 5.4 the usual form of a question goes round Lua's API. A filter that turns nothing away, or a shape in place
-- of a body, takes the plain method.
local new_random = require("spec.support.random")
local stc = require("stc")

local function anything() return true end

local function random_body(random)
  local shapes = {
    stc.sphere({ radius = random:number(0.2, 1) }),
    stc.obb({ half_extents = random:vec(0.2, 1) }),
    stc.capsule({ radius = 0.3, height = 2 }),
    stc.cylinder({ radius = 0.5, height = 1 }),
  }
  return stc.body({
    shapes = random:chance(0.2) and { shapes[1], shapes[3] } or { random:pick(shapes) },
    position = random:vec(-3, 3),
    orientation = random:orientation(),
  })
end

local function assert_equal_lists(expected, actual)
  assert.equal(#expected, #actual)
  for i = 1, 10 + #expected do
    assert(expected[i] == actual[i], "item " .. i .. " differs")
  end
end

describe("the usual form of a question", function()
  local random, manager, bodies

  before_each(function()
    random, manager, bodies = new_random(1), stc.manager(), {}
    for i = 1, 60 do
      bodies[i] = manager:add(random_body(random))
      if i % 10 == 0 then bodies[i]:set_ignored(bodies[i - 1], true) end
      if i % 10 == 5 then bodies[i]:attach(bodies[i - 1]) end
    end
  end)

  it("gets what a manager's plain method answers, while bodies move", function()
    local list, found = {}, 0
    for _ = 1, 300 do
      local body = (random:chance(0.7) and random:pick(bodies) or random_body(random)):set_position(random:vec(-3, 3))
      local from, way = random:vec(-4, 4), random:vec(-4, 4)
      local x, y, z = way[1], way[2], way[3]
      assert.equal(list, manager:query(body, nil, list))
      assert_equal_lists(manager:query(body, anything), list)
      random:pick(bodies):translate(0.1, 0, 0)
      local hit = { manager:sweep(body, x, y, z) }
      assert_equal_lists({ manager:sweep(body, way, anything) }, hit)
      random:pick(bodies):translate(0, 0.1, 0)
      hit = { manager:raycast(from[1], from[2], from[3], x, y, z) }
      assert_equal_lists({ manager:raycast(from, way, anything) }, hit)
      found = found + math.min(#list, #hit)
    end
    assert.is_true(found > 100)
  end)

  it("gets the contact that the world shapes have", function()
    local met = 0
    for _ = 1, 300 do
      local a, b = random_body(random):set_position(random:vec(-1, 1)), random_body(random):set_position(0, 0, 0)
      local contact = { a:get_contact(b) }
      if #a:get_shapes() + #b:get_shapes() == 2 then
        local expected = { a:get_world_shapes()[1]:get_contact(b:get_world_shapes()[1]) }
        if expected[1] then
          met, expected[8], expected[9] = met + 1, a:get_shapes()[1], b:get_shapes()[1]
        end
        assert_equal_lists(expected, contact)
      end
    end
    assert.is_true(met > 50)
  end)

  it("may be asked within a filter, and leaves the outer query whole", function()
    local probe, list = stc.body({ shapes = { stc.sphere({ radius = 2 }) } }), {}
    local expected = manager:query(probe)
    local outer = manager:query(probe, function()
      assert_equal_lists(expected, manager:query(probe, nil, list))
      return true
    end)
    assert.is_true(#expected > 1)
    assert_equal_lists(expected, outer)
  end)
end)
