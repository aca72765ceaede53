-- Work is counted here, not timed: `make bench-hostile` does that.
local new_random = require("spec.support.random")
local scenes = require("spec.support.hostile_scenes")
local stc = require("stc")

local FRAMES = 3

-- For each body and touching pair. A tree's depth or a grid's neighbours make up the box tests; a loop over all pairs
-- would need thousands.
local MOST = { refreshed = 1, candidates = 3, box_tests = 100, tree_edits = 3, boxes_built = 3, fallbacks = 0.05 }

describe("a hostile scene costs a check about as much as its bodies and pairs", function()
  for _, scene in ipairs(scenes) do
    it(scene.name, function()
      for _, share in ipairs({ 0.01, 0.1 }) do
        local manager = stc.manager()
        local change, touching = scene.build(manager, math.floor(scene.size * share), new_random(1))
        manager:check_collisions()
        for frame = 1, FRAMES do
          change(frame)
          assert.equal(touching, manager:check_collisions())
          local stats = manager:get_stats()
          for counter, most in pairs(MOST) do
            local count, allowed = stats[counter], most * (#manager + touching)
            assert.is_true(count <= allowed, ("%s: %d for %d bodies"):format(counter, count, #manager))
          end
        end
        -- Once nothing moves, and no impact is left to look at again, a check tests no pair.
        manager:check_collisions()
        manager:check_collisions()
        assert.equal(0, manager:get_stats().candidates)
      end
    end)
  end
end)

describe("a question looks at few of 10,000 bodies", function()
  local names = { "line along x", "line along diagonal", "one plane, level", "one far off at 1e6", "all teleporting" }
  local wanted = {}
  for _, name in ipairs(names) do
    wanted[name] = true
  end

  for _, scene in ipairs(scenes) do
    if wanted[scene.name] then
      it(scene.name, function()
        local manager, random, asked = stc.manager(), new_random(2), 0
        local change = scene.build(manager, 10000, random)
        local bodies, probe = manager:get_bodies(), stc.body({ shapes = { stc.sphere({ radius = 0.4 }) } })
        local function count()
          asked = asked + 1
          return true
        end
        for frame = 1, FRAMES do
          change(frame)
          manager:check_collisions()
          local x, y, z = bodies[random:integer(2, #bodies)]:get_position()
          local to_x, to_y, to_z = bodies[random:integer(2, #bodies)]:get_position()
          probe:set_position(x, y + 1, z)
          assert.is_truthy(manager:raycast(x, y + 1, z, to_x, to_y, to_z, count))
          assert.is_truthy(manager:sweep(probe, to_x - x, to_y - y - 1, to_z - z, count))
          assert.is_truthy(manager:nearest(x, y + 1, z, 1e6, count))
          assert.is_truthy(manager:query_point(x, y, z, count)[1])
          manager:move_by(probe, 0.5, -1, 0.5, { filter = count })
        end
        assert.is_true(asked >= 5 * FRAMES and asked <= 100 * FRAMES, asked .. " bodies were offered to the filter")
      end)
    end
  end
end)
