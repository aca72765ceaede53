-- The numbers that changed in one frame, which are most of a recording.
--
-- A body's numbers lie in channels: 0 is its pose, 1 its velocities, and 1 + i the pose of its shape i, or the bounds
-- of a script-defined one. A pose is position, orientation and scale. A frame lists a track for each move, and packs
-- for each `channel * 16 + count` and that many leading numbers; the rest are as before.
local root = (...):match("^(.*)%.replay%.")
local core = require(root .. ".native") ---@type stc.Core

local moves = {}

moves.POSE, moves.VELOCITIES = 0, 1
moves.IDENTITY = { 0, 0, 0, 0, 0, 0, 1, 1, 1, 1 }

local STILL, UNKNOWN = { 0, 0, 0, 0, 0, 0 }, {}
local COUNTS = 16

local function first_values(channel)
  return channel == moves.POSE and UNKNOWN or channel == moves.VELOCITIES and STILL or moves.IDENTITY
end

---@return table changes
function moves.new_changes() return { tracks = {}, channels = {}, values = {}, numbers = {} } end

local function append(changes, track, channel, values, count)
  local numbers, move = changes.numbers, #changes.tracks + 1
  local at = #numbers + 1
  changes.tracks[move], changes.channels[move], changes.values[move] = track, channel, values
  numbers[at] = channel * COUNTS + count
  for i = 1, count do
    numbers[at + i] = values[i]
  end
end

---Adds a move of all that `unpack` has gathered in a channel.
---@param changes table
---@param track stc.replay.Track
---@param channel integer
---@param values number[]
function moves.note_start(changes, track, channel, values) append(changes, track, channel, values, #values) end

---@param track stc.replay.Track
---@param channel integer
---@return number[] values as last recorded
function moves.last_values(track, channel) return track.values[channel] or first_values(channel) end

---Adds a move, unless `values` are what the track has. It may keep that table.
---@param changes table
---@param track stc.replay.Track
---@param channel integer
---@param values number[]
function moves.note(changes, track, channel, values)
  local old, count = moves.last_values(track, channel), #values
  while count > 0 and values[count] == old[count] do
    count = count - 1
  end
  if count > 0 then append(changes, track, channel, values, count) end
end

---@param changes table
---@return { tracks: stc.replay.Track[], numbers: string }?
function moves.pack(changes)
  return changes.tracks[1] and { tracks = changes.tracks, numbers = core.pack_numbers(changes.numbers) }
end

---Makes the changes what their tracks have.
---@param changes table
function moves.keep(changes)
  for move, track in ipairs(changes.tracks) do
    track.values[changes.channels[move]] = changes.values[move]
  end
end

---Copies each move's numbers into the channels that `values_of` gives for its track.
---@param packed? { tracks: stc.replay.Track[], numbers: string }
---@param values_of fun(track: stc.replay.Track): table<integer, number[]>
function moves.unpack(packed, values_of)
  if not packed then return end
  local numbers, at = core.unpack_numbers(packed.numbers), 1
  for _, track in ipairs(packed.tracks) do
    local values, channel, count = values_of(track), math.floor(numbers[at] / COUNTS), numbers[at] % COUNTS
    local target = values[channel] or {}
    for i = 1, count do
      target[i] = numbers[at + i]
    end
    values[channel], at = target, at + count + 1
  end
end

return moves
