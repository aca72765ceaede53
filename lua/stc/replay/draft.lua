-- Works out the next frame, and changes nothing that a frame depends on: a script-defined shape may raise an error.
local root = (...):match("^(.*)%.replay%.")
local bodies = require(root .. ".replay.bodies") ---@module "stc.replay.bodies"
local core = require(root .. ".native") ---@type stc.Core
local key_of = require(root .. ".replay.history").key_of
local moves = require(root .. ".replay.moves") ---@module "stc.replay.moves"
local read_journal = require(root .. ".replay.journal") ---@module "stc.replay.journal"

local next = require(root .. ".traversal").next

-- A body that met something and then left is shown for this one frame. So is one that was only asked about.
local function note_absent(draft, log)
  for i = #log.sketches, 1, -1 do
    local sketch = log.sketches[i]
    local track = sketch.track
    local is_unknown = not track.values[moves.POSE]
    if not draft.seen[track] and (sketch.was_met or sketch.is_subject or is_unknown) then
      local was_member = sketch.was_met or sketch.has_exited or (track.look and track.look.state ~= "outside")
      bodies.note_sketch(draft, sketch, was_member and "removed" or "outside")
    end
  end
end

-- One that has been removed is still owed its exit.
local function track_of_entered(draft, body)
  local track = bodies.track_of(draft.history, body)
  if draft.seen[track] then return track end
  if track.look and track.look.state == "removed" then
    bodies.note_again(draft, track)
  else
    bodies.note(draft, body, "removed")
  end
  return track
end

-- Pairs also come and go without events: by `clear`, `settle`, a restore or a change of rules, or past the limit.
local function reconcile_pairs(draft, events)
  local open, opened, is_entered = {}, {}, {}
  for _, list in ipairs { draft.history.latest.touching, events } do
    for _, event in ipairs(list) do
      local key = event.a and key_of(event)
      if key then
        opened[#opened + 1], open[key] = key, event.kind ~= "exit" and event
      end
    end
  end
  local entered, touching = core.get_entered(draft.history.manager), draft.latest.touching
  for i = 1, #entered, 2 do
    local pair =
      { kind = "touch", a = track_of_entered(draft, entered[i]), b = track_of_entered(draft, entered[i + 1]) }
    local key = key_of(pair)
    if not open[key] then events[#events + 1] = pair end
    touching[#touching + 1], is_entered[key] = pair, true
  end
  for _, key in ipairs(opened) do
    if open[key] and not is_entered[key] then
      events[#events + 1] = { kind = "part", a = open[key].a, b = open[key].b }
    end
    open[key] = false
  end
end

-- Rolling back and playing forward again, as netcode does in every frame, is no jump.
local function has_jumped(log, checks_before)
  if not checks_before then return false end
  local checks = log.checks - checks_before
  return log.calls.settle or log.calls.restore_state and (checks < 1 or checks > log.detections)
end

local function changed_shift(shift, old)
  return (shift[1] ~= old[1] or shift[2] ~= old[2] or shift[3] ~= old[3]) and shift or nil
end

local function some(list) return next(list) ~= nil and list or nil end

local function frame_of(draft, log)
  local history = draft.history
  return {
    looks = some(draft.looks),
    moves = moves.pack(draft.changes),
    breaks = has_jumped(log, history.latest.checks) or some(draft.breaks),
    events = some(log.events),
    queries = log.query_refs[1] and { refs = log.query_refs, numbers = core.pack_numbers(log.query_numbers) },
    shift = changed_shift(draft.latest.shift, history.latest.shift),
    edits = some(draft.edits),
    rules = draft.latest.rules_version ~= history.latest.rules_version and core.get_rules(history.manager) or nil,
    is_unchecked = log.detections == 0 and log.checks == (history.latest.checks or 0) or nil,
    lost_events = log.lost_events > 0 and log.lost_events or nil,
    lost_queries = log.lost_queries > 0 and log.lost_queries or nil,
  }
end

---@param history stc.replay.History
---@return table draft
local function draft_frame(history)
  local number = history.last + 1
  core.take_pages(history.manager, history.journal, history.pages)
  local members = history.manager:get_bodies()
  -- The page lists bodies, and colours types, in the order that they got their tracks.
  for _, body in ipairs(members) do
    bodies.track_of(history, body)
  end
  local log, sketches = read_journal(history), {}
  local draft = {
    history = history,
    number = number,
    was_restored = log.calls.restore_state,
    latest = {
      present = {},
      touching = {},
      rules_version = core.get_rules_version(history.manager),
      checks = log.checks,
      shift = { core.get_shift(history.manager) },
    },
    marks = { version = {}, restart = {} },
    changes = moves.new_changes(),
    seen = {},
    looks = {},
    breaks = {},
    edits = {},
    terrain_changes = {},
  }
  for _, sketch in ipairs(log.sketches) do
    sketches[sketch.track] = sketch
  end
  bodies.note_members(draft, members, sketches)
  note_absent(draft, log)
  reconcile_pairs(draft, log.events)
  for _, track in ipairs(history.latest.present) do
    if not draft.seen[track] then draft.looks[track] = false end
  end
  draft.frame = frame_of(draft, log)
  return draft
end

return draft_frame
