local expect = require("spec.support.expect")
local new_random = require("spec.support.random")
local stc = require("stc")

local BALL = { stc.sphere({ radius = 0.5 }) }

local function settle(manager, checks)
  for _ = 1, checks do
    manager:check_collisions()
  end
end

describe("a search among thousands of bodies finds what a loop would", function()
  local random, manager, bodies = new_random(1), stc.manager(), {}
  local shapes = {
    stc.sphere({ radius = 0.5 }),
    stc.obb({ half_extents = { 0.5, 0.25, 1 } }),
    stc.aabb({ half_extents = { 0.5, 1, 0.25 } }),
    stc.capsule({ radius = 0.25, height = 2 }),
  }

  setup(function()
    -- All share one tree, and the keys lie off to one side.
    for i = 1, 2000 do
      local type = i % 500 == 0 and "gem" or i % 20 == 0 and "key" or "coin"
      local position = type == "key" and random:vec(15, 40) or random:vec(-20, 20)
      bodies[i] = manager:add(stc.body({
        type = type,
        shapes = { random:pick(shapes) },
        position = position,
        orientation = random:orientation(),
      }))
    end
    bodies[20]:set_enabled(false)
    settle(manager, 2)
  end)

  local function ranked(type, measure)
    local found, values = {}, {}
    for _, body in ipairs(bodies) do
      values[body] = (not type or body:get_type() == type) and body:is_enabled() and measure(body) or nil
      if values[body] then found[#found + 1] = { body = body, value = values[body], age = #found } end
    end
    table.sort(found, function(a, b) return a.value < b.value or a.value == b.value and a.age < b.age end)
    return found
  end

  local function bodies_of(hits)
    local list = {}
    for i, hit in ipairs(hits) do
      list[i] = hit.body
    end
    return list
  end

  for _, type in ipairs({ false, "key", "gem" }) do
    local filter = type or nil

    it("for the nearest " .. (type or "body") .. ", after searches that went near or far", function()
      for trial = 1, 40 do
        local center = random:vec(-20, 20)
        center[1] = center[1] * (trial % 3 == 0 and 20 or 1)
        for _ = 1, trial % 2 * 50 do
          manager:nearest(trial % 4 == 1 and 900 or 0, 0, 0)
        end
        local point = stc.sphere({ radius = 0, center = center })
        local best = ranked(filter, function(body) return body:get_distance(point) end)[1]
        local body, distance, x, y, z = manager:nearest(center, nil, filter)
        assert.equal(best.body, body)
        assert.near(best.value, distance, 1e-6 * (1 + distance))
        if distance > 0 then
          expect.numbers({ select(2, body:get_distance(point)) }, x, y, z, center[1], center[2], center[3])
        end
      end
    end)

    it("for each " .. (type or "body") .. " on a ray, or in a sphere of any size", function()
      for _ = 1, 30 do
        local from, to = random:vec(-25, 25), random:vec(-25, 40)
        local hits = bodies_of(ranked(filter, function(body) return body:raycast(from, to) end))
        expect.list(hits, bodies_of(manager:raycast_all(from, to, filter)))
        assert.equal(hits[1], (manager:raycast(from, to, filter)))
        local blast = stc.sphere({ radius = random:log_uniform(1, 40), center = from })
        expect.list(
          bodies_of(ranked(filter, function(body) return body:get_collision(blast) and 0 end)),
          manager:query(blast, filter)
        )
      end
    end)
  end
end)

describe("once a crowd has gone", function()
  local function crowded()
    local manager, crowd = stc.manager(), {}
    manager:on_enter(0, 0, function() end)
    for i = 1, 6000 do
      crowd[i] = manager:add(stc.body({ shapes = BALL, position = { i % 80 * 2, 0, math.floor(i / 80) * 2 } }))
    end
    return manager, crowd
  end

  for _, moves in ipairs({ 0, 3 }) do
    it(
      ("that %s, its memory is given back and the rest are still found"):format(moves > 0 and "moved" or "rested"),
      function()
        local manager, crowd = crowded()
        settle(manager, 1)
        for _ = 1, moves do
          for _, body in ipairs(crowd) do
            body:translate(0, 0.25, 0)
          end
          settle(manager, 1)
          manager:nearest(0, 0, 0)
        end
        local before = manager:get_stats().bytes
        for i = 11, #crowd do
          manager:remove(crowd[i])
        end
        settle(manager, 600)
        -- What is left goes by the slots: the trees and lists took over half.
        assert.is_true(manager:get_stats().bytes < 0.45 * before)
        crowd[1]:set_position(crowd[2]:get_position())
        assert.equal(1, manager:check_collisions())
        assert.equal(crowd[10], (manager:nearest(30, 0, 0)))
      end
    )
  end
end)
