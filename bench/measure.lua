-- Timing, in CPU time, and the statistics over it. It runs on LuaJIT too.
local measure = {}

local clock = os.clock

---The lower of the two middle values, where there are two.
---@param values number[]
---@return number
function measure.median(values)
  local sorted = table.move(values, 1, #values, 1, {})
  table.sort(sorted)
  return sorted[math.ceil(#sorted / 2)]
end

---A run's figure: the median of five stretches. A median of single frames would hide a rebuild every few frames.
---@param samples number[]
---@return number
function measure.figure(samples)
  local stretches, length = {}, math.max(1, math.floor(#samples / 5))
  for first = 1, #samples - length + 1, length do
    local sum = 0
    for i = first, first + length - 1 do
      sum = sum + samples[i]
    end
    table.insert(stretches, sum / length)
  end
  return measure.median(stretches)
end

---The bytes in Lua's heap after a full collection. The second one frees what the first has finalized.
---@return number
function measure.heap()
  collectgarbage()
  collectgarbage()
  return collectgarbage("count") * 1024
end

---Plays frames 1 to `frames`, and times those after the warm-up, `batch` at a time. The collector is stopped
---meanwhile, so that the heap's growth is the garbage made.
---@param play fun(frame: integer): integer, number?
---@param warmup integer
---@param frames integer
---@param batch integer
---@param deadline? number by os.clock
---@return { samples: number[], count: integer, fractions: number, garbage: number, frames_left: integer }
function measure.steady(play, warmup, frames, batch, deadline)
  local samples, count, fractions = {}, 0, 0.0
  for frame = 1, warmup do
    play(frame)
  end
  for i = 1, math.floor(frames / batch) do
    samples[i] = 0.0
  end
  measure.heap()
  collectgarbage("stop")
  local played, taken, heap = warmup, 0, nil
  repeat
    local before = clock()
    for frame = played + 1, played + batch do
      local found, sum = play(frame)
      count, fractions = count + found, fractions + (sum or 0)
    end
    played, taken = played + batch, taken + 1
    samples[taken] = (clock() - before) * 1000 / batch
    heap = heap or collectgarbage("count") -- the first batch regrows the call stack that collecting shrank
  until played + batch > frames or clock() > (deadline or math.huge)
  local garbage = (collectgarbage("count") - heap) * 1024 / (math.max(1, taken - 1) * batch)
  collectgarbage("restart")
  return {
    samples = table.move(samples, 1, taken, 1, {}),
    count = count,
    fractions = fractions,
    garbage = garbage,
    frames_left = frames - played,
  }
end

---Times every frame after the first, with the collector running, and keeps each one's best over several runs: a
---spike of stc's own comes at the same frame each time, and one of the machine's does not.
---@param start fun(): fun(frame: integer), integer builds a fresh world, and gives its player and number of frames
---@param runs integer
---@return number median_ms, number worst_ms, integer worst_frame
function measure.hitch(start, runs)
  local best = {}
  for _ = 1, runs do
    local play, frames = start()
    for i = #best + 1, frames - 1 do
      best[i] = math.huge
    end
    measure.heap()
    play(1)
    for frame = 2, frames do
      local before = clock()
      play(frame)
      best[frame - 1] = math.min(best[frame - 1], (clock() - before) * 1000)
    end
  end
  local worst = 1
  for i, ms in ipairs(best) do
    if ms > best[worst] then worst = i end
  end
  return measure.median(best), best[worst], worst + 1
end

return measure
