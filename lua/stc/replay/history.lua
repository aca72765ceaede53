-- The frames that a recorder keeps. A frame holds only what changed, so one past the limit is folded into the start:
-- the state before the oldest frame kept.
local root = (...):match("^(.*)%.replay%.")
local core = require(root .. ".native") ---@type stc.Core
local moves = require(root .. ".replay.moves") ---@module "stc.replay.moves"
local terrain = require(root .. ".replay.terrain") ---@module "stc.replay.terrain"

local pairs = require(root .. ".traversal").pairs

local history = {}

---What a recording knows a body by.
---@class stc.replay.Track
---@field id integer
---@field look? table in the last frame, if it was there
---@field values table<integer, number[]> by channel, as last recorded: see moves.lua
---@field version any of its shapes then
---@field restart? number the journal's mark of its path then
---@field start? { look: table?, is_present: boolean?, values: table<integer, number[]> }

---@class stc.replay.History
---@field manager stc.Manager
---@field journal userdata
---@field tracks table<stc.Body, stc.replay.Track>
---@field restarts table<stc.Body, number>
---@field terrains table<userdata, table> see terrain.lua
---@field track_count integer
---@field max_frames integer
---@field frames table<integer, table> from `first` to `last`
---@field first integer
---@field last integer
---@field start { present: table<stc.replay.Track, true>, touching: table<string, table>, rules: table?, shift: table? }
---@field pages table[] taken from the journal, and in no frame yet
---@field latest { present: stc.replay.Track[], touching: table[], shift: number[], rules_version: any, checks: any }
---@field unfinished? table a draft that is partly committed

---@param manager stc.Manager
---@param max_frames integer
---@param takes_queries boolean
---@return stc.replay.History
function history.new(manager, max_frames, takes_queries)
  local journal, tracks, restarts = core.open_journal(manager, takes_queries)
  return {
    manager = manager,
    journal = journal,
    tracks = tracks,
    restarts = restarts,
    terrains = setmetatable({}, { __mode = "k" }),
    track_count = 0,
    max_frames = max_frames,
    frames = {},
    first = 1,
    last = 0,
    start = { present = {}, touching = {} },
    pages = {},
    latest = { present = {}, touching = {}, shift = { 0, 0, 0 } },
  }
end

---@param pair { a: stc.replay.Track, b: stc.replay.Track }
---@return string
function history.key_of(pair) return math.min(pair.a.id, pair.b.id) .. " " .. math.max(pair.a.id, pair.b.id) end

local function start_of(track)
  track.start = track.start or { values = {} }
  return track.start
end

local function fold_look(start, track, look)
  local own = start_of(track)
  -- A later exit may still name one that has left, but it must not keep a chain of others.
  own.look = look or { name = own.look.name, type = own.look.type, tags = own.look.tags, shapes = own.look.shapes }
  own.is_present, start.present[track] = look ~= false, look and true or nil
end

local function fold_frame(start, frame)
  moves.unpack(frame.moves, function(track) return start_of(track).values end)
  for track, look in pairs(frame.looks or {}) do
    fold_look(start, track, look)
  end
  for _, event in ipairs(frame.events or {}) do
    local is_touching = event.kind == "enter" or event.kind == "touch"
    if event.a then start.touching[history.key_of(event)] = is_touching and event or nil end
  end
  start.rules, start.shift = frame.rules or start.rules, frame.shift or start.shift
end

local function update_tracks(draft)
  for track, look in pairs(draft.frame.looks or {}) do
    track.look = look or nil
  end
  for field, values in pairs(draft.marks) do
    for track, value in pairs(values) do
      track[field] = value
    end
  end
  moves.keep(draft.changes)
end

---Ctrl-C can stop a commit anywhere. Each of its steps can be taken twice, so the next call begins it again.
---@param self stc.replay.History
function history.finish(self)
  local draft = self.unfinished
  if not draft then return end
  update_tracks(draft)
  terrain.keep(self.terrains, draft.terrain_changes)
  self.frames[draft.number], self.last = draft.frame, draft.number
  self.latest, self.pages = draft.latest, {}
  local dropped = draft.number - self.max_frames
  if self.frames[dropped] then
    fold_frame(self.start, self.frames[dropped])
    self.first = dropped + 1
    self.frames[dropped] = nil
  end
  self.unfinished = nil
end

---@param self stc.replay.History
---@param draft table
function history.commit(self, draft)
  -- A finalizer or a script-defined shape may have captured meanwhile.
  if draft.number ~= self.last + 1 then return end
  self.unfinished = draft
  history.finish(self)
end

return history
