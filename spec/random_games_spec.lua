local expect = require("spec.support.expect")
local new_model = require("spec.support.rules_model")
local play = require("spec.support.random_game")
local stc = require("stc")

local FIRST_SEED = tonumber(os.getenv("STC_SEED")) or 1

-- Plays each game on both, and returns how many events were compared.
local function compare(games, options)
  local events = 0
  for seed = FIRST_SEED, FIRST_SEED + games - 1 do
    local expected, certain = {}, math.huge
    -- Balls at rest are exact. On a path, a game is compared up to the first answer within the tolerance.
    local model = new_model(function(margin)
      if options.fast and math.abs(margin) < 1e-4 then certain = math.min(certain, #expected) end
    end)
    play(model, seed, options, expected)
    local actual = play(stc, seed, options)
    for i = math.max(#expected, #actual), certain + 1, -1 do
      expected[i], actual[i] = nil, nil
    end
    expect.list(expected, actual, "seed " .. seed)
    for _, line in ipairs(actual) do
      if line:find("^%a+#") then events = events + 1 end
    end
  end
  return events
end

describe("a random game gives the model's events, in its order,", function()
  local function game(name, games, options)
    it(name, function() assert.is_true(compare(games, options) > 2000) end)
  end

  game(
    "with callbacks that only watch",
    30,
    { bodies = 16, types = 5, size = 4, frames = 60, actions = 8, meddling = 0, errors = 0 }
  )
  game(
    "with callbacks that change things",
    60,
    { bodies = 14, types = 3, size = 3, frames = 40, actions = 5, meddling = 0.3, errors = 0 }
  )
  game(
    "with callbacks that fail and yield",
    60,
    { bodies = 12, types = 3, size = 3, frames = 60, actions = 4, meddling = 0.2, errors = 0.06 }
  )
  game(
    "among a few bodies of one type",
    100,
    { bodies = 4, types = 1, size = 1, frames = 50, actions = 2, meddling = 0.4, errors = 0.1 }
  )
  game(
    "in a crowd that mostly rests",
    1,
    { bodies = 90, types = 4, size = 10, frames = 250, actions = 2, meddling = 0.01, errors = 0.002 }
  )
  game(
    "with fast bodies",
    120,
    { bodies = 10, types = 3, size = 5, frames = 30, actions = 12, meddling = 0.2, errors = 0.03, fast = true }
  )
end)
