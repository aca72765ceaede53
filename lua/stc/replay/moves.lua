-- The poses that changed in one frame, which are most of a recording's memory, as one flat list.
-- A pose is position, orientation and scale. A move is a track, a count, and that many leading numbers of its pose.
local moves = {}

local POSITION_LENGTH = 3

---Appends `pose`, less the end that it shares with `previous`.
---@param list table
---@param track table
---@param pose number[]
---@param previous? number[]
function moves.append(list, track, pose, previous)
  local count, at = #pose, #list + 2
  while previous and count > POSITION_LENGTH and pose[count] == previous[count] do
    count = count - 1
  end
  list[at - 1], list[at] = track, count
  for i = 1, count do
    list[at + i] = pose[i]
  end
end

---Copies each move's numbers into the array that `target_for` gives for its track.
---@param list table
---@param target_for fun(track: table): number[]
function moves.unpack(list, target_for)
  local at = 2
  while list[at] do
    local target = target_for(list[at - 1])
    for i = 1, list[at] do
      target[i] = list[at + i]
    end
    at = at + list[at] + 2
  end
end

return moves
