local new_random = require("spec.support.random")
local stc = require("stc")

-- On a grid of whole numbers, so that many are equally near, and some are at one place.
local function cloud(random, count, x)
  local shapes = {}
  for i = 1, count do
    local center = { x + random:integer(-6, 6), random:integer(-2, 2), random:integer(-6, 6) }
    shapes[i] = random:chance(0.5) and stc.sphere({ radius = 0.5, center = center })
      or stc.aabb({ half_extents = { 0.5, 0.25, 0.5 }, center = center })
  end
  return shapes
end

-- The answer with the least first value, and of equal ones the earliest.
local function keep_least(best, answer) return answer[1] and (not best[1] or answer[1] < best[1]) and answer or best end

describe("a body of many shapes answers as the best of them would, and the earliest of equals", function()
  it("to a ray, also along the axes and the sides of its boxes", function()
    local random, hits = new_random(1), 0
    for _ = 1, 60 do
      local shapes = cloud(random, random:integer(2, 150), 0)
      local body = stc.body({ shapes = shapes })
      for _ = 1, 10 do
        local from, to, expected = random:vec(-7, 7), random:vec(-7, 7), {}
        for k = 1, 3 do
          if random:chance(0.4) then
            from[k] = random:integer(-8, 8) / 4
            to[k] = from[k]
          end
        end
        for _, shape in ipairs(shapes) do
          expected = keep_least(expected, { shape:raycast(from, to) })
        end
        assert.same(expected, { body:raycast(from, to) })
        hits = hits + (expected[1] and 1 or 0)
      end
    end
    assert.is_true(hits > 100)
  end)

  it("to the distance of another, apart or not", function()
    local random, touching = new_random(2), 0
    for _ = 1, 120 do
      local ours, theirs =
        cloud(random, random:integer(1, 30), 0), cloud(random, random:integer(1, 30), random:pick({ 0, 9, 20 }))
      local expected = {}
      for _, a in ipairs(ours) do
        for _, b in ipairs(theirs) do
          expected = keep_least(expected, { a:get_distance(b) })
        end
      end
      assert.same(expected, { stc.body({ shapes = ours }):get_distance(stc.body({ shapes = theirs })) })
      touching = touching + (expected[1] == 0 and 1 or 0)
    end
    assert.is_true(touching > 10 and touching < 110)
  end)

  it("with a plane among them", function()
    local ball, floor = stc.sphere({ radius = 1, center = { 0, 5, 0 } }), stc.plane({ normal = { 0, 1, 0 } })
    local body = stc.body({ shapes = { ball, floor } })
    local hit = { body:raycast(9, 1, 0, 9, -1, 0) }
    assert.same({ 0.5, floor }, { hit[1], hit[8] })
    assert.equal(2, (body:get_distance(stc.sphere({ radius = 1, center = { 9, 3, 0 } }))))
  end)
end)
