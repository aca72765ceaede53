-- Puts bodies into a draft: their looks (name, type, tags, parent, state, shapes and so on), and their numbers.
local root = (...):match("^(.*)%.replay%.")
local core = require(root .. ".native") ---@type stc.Core
local moves = require(root .. ".replay.moves") ---@module "stc.replay.moves"
local terrain = require(root .. ".replay.terrain") ---@module "stc.replay.terrain"

local bodies = {}

local NONE = {}

---@param history stc.replay.History
---@param body? stc.Body nil for one that has been collected
---@return stc.replay.Track
function bodies.track_of(history, body)
  local track = body and history.tracks[body]
  if not track then
    history.track_count = history.track_count + 1
    track = { id = history.track_count, values = {} }
    if body then history.tracks[body] = track end
  end
  return track
end

-- The old list if the new one has the same items, so that lists compare at once and are stored once.
local function reuse(old, list)
  if not list[1] then return NONE end
  for i = 1, math.max(#list, old and #old or 0) do
    if not old or list[i] ~= old[i] then return list end
  end
  return old
end

-- A table is made only for a look that has changed, since most bodies of a level never do.
local function note_look(draft, track, name, body_type, state, continuous, parent, tags, ignores, shapes)
  local old = track.look or NONE
  draft.seen[track], draft.latest.present[#draft.latest.present + 1] = true, track
  local is_same = old.name == name and old.type == body_type and old.state == state and old.continuous == continuous
  is_same = is_same and old.parent == parent and old.tags == tags and old.ignores == ignores and old.shapes == shapes
  if not is_same then
    draft.looks[track] = {
      name = name,
      type = body_type,
      state = state,
      continuous = continuous,
      parent = parent,
      tags = tags,
      ignores = ignores,
      shapes = shapes,
    }
  end
  terrain.note_shapes(draft, shapes)
end

local function by_id(a, b) return a.id < b.id end

local function read_ignores(history, body)
  local tracks = {}
  for _, other in ipairs(core.get_ignored(body)) do
    if history.manager:has(other) then tracks[#tracks + 1] = bodies.track_of(history, other) end
  end
  table.sort(tracks, by_id)
  return tracks
end

local function is_scripted(shape) return not core.shape_types[shape:get_type()] end

local function flatten(pose)
  local at, scale, q = pose[1], pose[2], pose[3]
  return { at[1], at[2], at[3], q[1], q[2], q[3], q[4], scale[1], scale[2], scale[3] }
end

-- As long as a pose, which the same channel may hold before and after.
local function padded_bounds(x1, y1, z1, x2, y2, z2) return { x1, y1, z1, x2, y2, z2, 1, 1, 1, 1 } end

-- Only a script can transform a script-defined shape, so its place is taken by its world bounds.
local function note_parts(draft, track, body, version)
  local shapes, poses, world_shapes = body:get_shapes(), core.get_shape_poses(body), nil
  for i, shape in ipairs(shapes) do
    local values = poses[i] and flatten(poses[i]) or moves.IDENTITY
    if is_scripted(shape) then
      world_shapes = world_shapes or body:get_world_shapes()
      values = padded_bounds(world_shapes[i]:get_bounds())
    end
    moves.note(draft.changes, track, moves.VELOCITIES + i, values)
  end
  -- Those bounds change with the body's pose too, so no version stands for them.
  draft.marks.version[track] = not world_shapes and version
  return shapes
end

local function note_motion(draft, track, body, impact)
  local x, y, z, qx, qy, qz, qw, sx, sy, sz, vx, vy, vz, wx, wy, wz = core.get_motion(body)
  local old = moves.last_values(track, moves.POSE)
  local is_same = old[1] == x and old[2] == y and old[3] == z and old[8] == sx and old[9] == sy and old[10] == sz
  if impact or not (is_same and old[4] == qx and old[5] == qy and old[6] == qz and old[7] == qw) then
    moves.note(draft.changes, track, moves.POSE, impact or { x, y, z, qx, qy, qz, qw, sx, sy, sz })
  end
  old = moves.last_values(track, moves.VELOCITIES)
  if old[1] == vx and old[2] == vy and old[3] == vz and old[4] == wx and old[5] == wy and old[6] == wz then return end
  moves.note(draft.changes, track, moves.VELOCITIES, { vx, vy, vz, wx, wy, wz })
end

local function note_restart(draft, track, body)
  local restart = draft.history.restarts[body]
  if restart == track.restart then return end
  draft.marks.restart[track] = restart
  if track.look then draft.breaks[#draft.breaks + 1] = track end
end

---A body that is at hand.
---@param draft table
---@param body stc.Body
---@param state string
---@param impact? number[] a pose to show it in, if not the one that it has
function bodies.note(draft, body, state, impact)
  local history = draft.history
  local track = bodies.track_of(history, body)
  local old = track.look or NONE
  note_motion(draft, track, body, impact)
  if not impact then note_restart(draft, track, body) end
  local name, body_type, continuous, parent_body, has_tags, has_ignores, version = core.get_look(body)
  local parent = parent_body and history.manager:has(parent_body) and bodies.track_of(history, parent_body) or nil
  local tags = has_tags and reuse(old.tags, body:get_tags()) or NONE
  local ignores = has_ignores and reuse(old.ignores, read_ignores(history, body)) or NONE
  local is_same = old.shapes and not draft.was_restored and track.version == version
  local shapes = is_same and old.shapes or reuse(old.shapes, note_parts(draft, track, body, version))
  note_look(draft, track, name, body_type, state, continuous, parent, tags, ignores, shapes)
end

-- The numbers of a sketch's part are none, bounds or a pose.
local function values_of_part(numbers)
  if not numbers[1] then return moves.IDENTITY end
  return numbers[7] and numbers or padded_bounds(numbers[1], numbers[2], numbers[3], numbers[4], numbers[5], numbers[6])
end

---A body that is not in the manager, and of which the journal has a sketch.
---@param draft table
---@param sketch table
---@param state string
function bodies.note_sketch(draft, sketch, state)
  local track = sketch.track
  local old = track.look or NONE
  moves.note(draft.changes, track, moves.POSE, sketch.pose)
  moves.note(draft.changes, track, moves.VELOCITIES, sketch.velocities)
  for i, numbers in ipairs(sketch.parts) do
    moves.note(draft.changes, track, moves.VELOCITIES + i, values_of_part(numbers))
  end
  draft.marks.version[track] = false
  local tags, shapes = reuse(old.tags, sketch.tags), reuse(old.shapes, sketch.shapes)
  note_look(
    draft,
    track,
    sketch.name,
    sketch.type,
    state,
    sketch.continuous,
    old.parent,
    tags,
    old.ignores or NONE,
    shapes
  )
end

---Shows a track just as in the last frame.
---@param draft table
---@param track stc.replay.Track
function bodies.note_again(draft, track)
  local look = track.look or NONE
  note_look(
    draft,
    track,
    look.name,
    look.type,
    look.state,
    look.continuous,
    look.parent,
    look.tags,
    look.ignores,
    look.shapes
  )
end

-- `is_shown` keeps the answers for parents, so that a long chain is climbed once.
local function state_of(body, is_shown)
  if not body:is_enabled() then return "disabled" end
  local ancestor = body:get_parent()
  if not ancestor then return "enabled" end
  local climbed = {}
  while ancestor and is_shown[ancestor] == nil and ancestor:is_enabled() do
    climbed[#climbed + 1], ancestor = ancestor, ancestor:get_parent()
  end
  local answer = not ancestor or is_shown[ancestor] == true
  for _, link in ipairs(climbed) do
    is_shown[link] = answer
  end
  return answer and "enabled" or "hidden"
end

---All that are in the manager. A pooled shot that its callback disabled is shown where it struck.
---@param draft table
---@param members stc.Body[]
---@param sketches table<stc.replay.Track, table>
function bodies.note_members(draft, members, sketches)
  local is_shown = {}
  for _, body in ipairs(members) do
    local state, sketch = state_of(body, is_shown), sketches[draft.history.tracks[body]]
    bodies.note(draft, body, state, state ~= "enabled" and sketch and sketch.is_at_impact and sketch.pose or nil)
  end
end

return bodies
