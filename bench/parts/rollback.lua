-- What saving and restoring cost, with 200 bodies that move among many that rest.
local Builder = require "bench.scenes.builder"
local Sheet = require "bench.report.sheet"
local crowd = require "bench.crowd"
local measure = require "bench.measure"
local stc = require "stc"

local part = { names = { "among_20k", "among_200k" } }

local RESTING = { among_20k = 20000, among_200k = 200000 }
local WARMUP, FRAMES, TURNS = 20, 9, 10

local function build(s, count)
  local manager = crowd.manager("ball", "box")
  crowd.scatter(s, s:fill_cube(count, 40), "box", crowd.boxes(s), manager)
  local balls = crowd.scatter(s, s:count(200), "ball", { { stc.sphere { radius = 0.75 } } }, manager)
  local fly = crowd.flight(s, balls, 0.1)
  local function play(frame)
    fly(frame)
    return manager:check_collisions()
  end
  return manager, play
end

local function best_ms(turn, options)
  local best = math.huge
  for _ = 1, options.rounds or 11 do
    local start = os.clock()
    for _ = 1, TURNS do
      turn()
    end
    best = math.min(best, (os.clock() - start) * 1000 / TURNS)
  end
  return best
end

local function add_row(sheet, name, options)
  local heap, frame = measure.heap(), 0
  local manager, play = build(Builder.new(options.seed, options.scale), RESTING[name])
  local function bytes() return measure.heap() + manager:get_stats().bytes - heap end
  for _ = 1, WARMUP do
    frame = frame + 1
    play(frame)
  end
  local alone_ms = best_ms(function()
    for _ = 1, FRAMES do
      frame = frame + 1
      play(frame)
    end
  end, options)

  local manager_bytes, states, expected = bytes(), { [0] = manager:save_state() }, nil
  local saving_ms = best_ms(function()
    manager:restore_state(states[0])
    local count = 0
    for i = 1, FRAMES do
      count = count + play(frame + i)
      states[i] = manager:save_state(states[i])
    end
    expected = expected or count
    if count ~= expected then error(name .. ": the same frames gave other counts after a restore", 0) end
  end, options)
  sheet:add(name, alone_ms, saving_ms, saving_ms / alone_ms, manager_bytes / 1e6, (bytes() - manager_bytes) / 1e6)
end

function part.run(names, options)
  local sheet = Sheet.new { "rollback", "nine frames ms", "with rollback ms", "ratio", "manager MB", "ten states MB" }
  for _, name in ipairs(names) do
    add_row(sheet, name, options)
  end
  return sheet
end

return part
