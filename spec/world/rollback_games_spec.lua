-- What a game must do after a restore is what a twin did that never saved or went back.
local expect = require("spec.support.expect")
local new_world = require("spec.support.busy_world")

local function count_events(log)
  local count = 0
  for _, line in ipairs(log) do
    if line:find("^enter") or line:find("^exit") then count = count + 1 end
  end
  return count
end

describe("a random game with every feature goes on, to the bit,", function()
  local GAMES = tonumber(os.getenv("STC_GAMES")) or 20

  it("as it did, after a save, another game and a restore", function()
    local events = 0
    for seed = 1, GAMES do
      local world, twin, label = new_world(seed, 16), new_world(seed, 16), "seed " .. seed
      expect.list(twin:play(seed, seed % 9), world:play(seed, seed % 9), label)
      local saved, expected = world:save(), twin:play(1000 + seed, 20)
      expect.list(expected, world:play(1000 + seed, 20), label .. ", after the save")
      for other = 1, 2 do
        world:restore(saved)
        world:play(2000 * other + seed, 12)
        world:restore(saved)
        expect.list(expected, world:play(1000 + seed, 20), label .. ", after a restore")
      end
      events = events + count_events(expected)
    end
    assert.is_true(events > 10 * GAMES)
  end)

  it("from each of a ring of states that are used again, back or forward", function()
    for seed = 1, GAMES / 2 do
      local world, twin, ring, expected = new_world(seed, 12), new_world(seed, 12), {}, {}
      for stretch = 1, 9 do
        ring[stretch % 4] = world:save(ring[stretch % 4])
        expected[stretch] = twin:play(100 * seed + stretch, 4)
        world:play(100 * seed + stretch, 4)
      end
      for _, stretch in ipairs({ 7, 9, 6, 8, 6, 9 }) do
        world:restore(ring[stretch % 4])
        local label = ("seed %d, stretch %d"):format(seed, stretch)
        expect.list(expected[stretch], world:play(100 * seed + stretch, 4), label)
      end
    end
  end)
end)
