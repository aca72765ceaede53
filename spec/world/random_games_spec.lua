local expect = require("spec.support.expect")
local new_model = require("spec.support.rules_model")
local play = require("spec.support.random_game")
local stc = require("stc")

-- Plays each game on both, and returns how many events were compared.
local function compare(options)
  local events = 0
  for seed = 1, options.games do
    local expected, certain = {}, math.huge
    -- Balls at rest are exact. With paths or families, a game is compared up to an answer within the tolerance.
    local model = new_model(function(margin)
      if (options.fast or options.families) and math.abs(margin) < 1e-4 then certain = math.min(certain, #expected) end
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

local GAMES = {
  { "with callbacks that only watch", games = 20, bodies = 16, types = 5, size = 4, frames = 60, actions = 8 },
  { "with callbacks that change things", games = 40, meddling = 0.3 },
  { "with callbacks that fail and yield", games = 40, frames = 60, meddling = 0.2, errors = 0.06 },
  { "among a few bodies of one type", games = 80, bodies = 4, types = 1, size = 1, meddling = 0.4, errors = 0.1 },
  { "in a crowd that mostly rests", games = 1, bodies = 90, size = 9, frames = 250, actions = 2, meddling = 0.01 },
  { "with fast bodies", games = 80, fast = true, size = 5, actions = 12, meddling = 0.2, errors = 0.03 },
  { "with selectors, tags and listeners", games = 30, selectors = true, actions = 8, meddling = 0.2, errors = 0.03 },
  { "with tags on a few bodies", games = 60, selectors = true, bodies = 4, size = 1, meddling = 0.4, errors = 0.1 },
  { "with families", games = 30, families = true, actions = 8, meddling = 0.2, errors = 0.03 },
  {
    "with all at once",
    games = 40,
    fast = true,
    selectors = true,
    families = true,
    actions = 8,
    meddling = 0.2,
    errors = 0.03,
  },
}
local USUAL = { __index = { bodies = 12, types = 3, size = 3, frames = 40, actions = 4, meddling = 0, errors = 0 } }

describe("a random game gives the model's events, in its order,", function()
  for _, options in ipairs(GAMES) do
    it(options[1], function() assert.is_true(compare(setmetatable(options, USUAL)) > 1000) end)
  end
end)
