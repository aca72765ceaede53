-- Reads the pages that csrc/binding/api/journal*.c write between two captures. They are flat lists, in which a body is
-- the place of its sketch.
--
--   enter   two bodies, 1 and a point or 0
--   exit    two bodies
--   note    the text, 1 and a point or 0
--   leap    the name of the call
--   query   the name of the call, its filter (see filters.lua), a body or a shape or nil, a pose, a move, a figure, the
--           count of hits and of those kept; for each a body, a point, a normal, a fraction, a part and a triangle; and
--           for move_by, where it ends
--   sketch  a pose, whether that is of an impact, the track or nil, name, type, whether it is continuous, velocities,
--           tags up to a false, a count of shapes; for each the shape, a count and that many numbers
local root = (...):match("^(.*)%.replay%.")
local bodies = require(root .. ".replay.bodies") ---@module "stc.replay.bodies"
local spell_filter = require(root .. ".replay.filters") ---@module "stc.replay.filters"

local pairs = require(root .. ".traversal").pairs

local MOST_EVENTS, MOST_QUERIES = 100000, 1000
local TURN_AND_SCALE, MOVE, FIGURE_AND_COUNTS = 7, 3, 3

local Reader = {}
Reader.__index = Reader

local function new_reader(list, at, shift) return setmetatable({ list = list, at = at, shift = shift }, Reader) end

function Reader:next()
  self.at = self.at + 1
  return self.list[self.at]
end

function Reader:numbers(count, target)
  target = target or {}
  for _ = 1, count do
    target[#target + 1] = self:next()
  end
  return target
end

function Reader:point(target)
  target = target or {}
  for k = 1, 3 do
    target[#target + 1] = self:next() + self.shift[k]
  end
  return target
end

function Reader:optional_point() return self:next() == 1 and self:point() or nil end

---@return table<string, any>
local function read_sketch(reader)
  local sketch = { pose = reader:numbers(TURN_AND_SCALE, reader:point()), tags = {}, shapes = {}, parts = {} }
  sketch.is_at_impact, sketch.track, sketch.name = reader:next(), reader:next(), reader:next()
  sketch.type, sketch.continuous, sketch.velocities = reader:next(), reader:next(), reader:numbers(6)
  for tag in function() return reader:next() or nil end do
    sketch.tags[#sketch.tags + 1] = tag
  end
  table.sort(sketch.tags)
  for i = 1, reader:next() do
    sketch.shapes[i] = reader:next()
    sketch.parts[i] = reader:numbers(reader:next())
  end
  return sketch
end

-- Gives the track of the next body. `role` says how much it matters to show one that is no longer in the manager.
local function body_reader(history, log, page, shift)
  local body_at, sketch_at = {}, {}
  for body, place in pairs(page[3]) do
    body_at[place] = body
  end
  return function(place, role)
    local sketch = sketch_at[place]
    if not sketch then
      sketch = read_sketch(new_reader(page[2], math.floor(place), shift))
      sketch.track = sketch.track or bodies.track_of(history, body_at[place])
      sketch_at[place], log.sketches[#log.sketches + 1] = sketch, sketch
    end
    sketch[role] = true
    return sketch.track
  end
end

-- `filters` lets a frame hold each long text once.
local function read_query(reader, track_at, filters, refs, numbers)
  local name, filter, subject = reader:next(), spell_filter(reader), reader:next()
  filters[filter] = filters[filter] or filter
  refs[#refs + 1], refs[#refs + 2] = name, filters[filter]
  refs[#refs + 1] = type(subject) == "number" and track_at(subject, "is_subject") or subject or false
  reader:numbers(TURN_AND_SCALE + MOVE + FIGURE_AND_COUNTS, reader:point(numbers))
  for _ = 1, numbers[#numbers] do
    refs[#refs + 1] = track_at(reader:next(), "was_met")
    reader:numbers(6, reader:point(numbers))
  end
  if name == "move_by" then reader:point(numbers) end
end

local function add_event(log, tally, event)
  log[tally] = log[tally] + 1
  if log[tally] > MOST_EVENTS then
    log.lost_events = log.lost_events + 1
  else
    log.events[#log.events + 1] = event
  end
end

local ENTRY_READERS = {
  function(log, reader, track_at)
    local a, b = track_at(reader:next(), "was_met"), track_at(reader:next(), "was_met")
    add_event(log, "pair_count", { kind = "enter", a = a, b = b, point = reader:optional_point() })
  end,
  function(log, reader, track_at)
    local a, b = track_at(reader:next(), "has_exited"), track_at(reader:next(), "has_exited")
    add_event(log, "pair_count", { kind = "exit", a = a, b = b })
  end,
  function(log, reader)
    local text = reader:next()
    add_event(log, "note_count", { kind = "note", text = text, point = reader:optional_point() })
  end,
  function(log, reader)
    local name = reader:next()
    log.calls[name] = true
    add_event(log, "note_count", { kind = "call", text = name })
  end,
  function(log, reader, track_at)
    log.query_count = log.query_count + 1
    local is_kept = log.query_count <= MOST_QUERIES
    read_query(reader, track_at, log.filters, is_kept and log.query_refs or {}, is_kept and log.query_numbers or {})
    if not is_kept then log.lost_queries = log.lost_queries + 1 end
  end,
}

---What has happened since the last frame. There are several pages only after a capture that failed.
---@param history stc.replay.History
---@return table log
local function read_journal(history)
  local log = { events = {}, sketches = {}, query_refs = {}, query_numbers = {}, shift = { 0, 0, 0 }, detections = 0 }
  log.calls, log.filters = {}, {}
  log.pair_count, log.note_count, log.query_count, log.lost_events, log.lost_queries = 0, 0, 0, 0, 0
  local shifts = {}
  for i = #history.pages, 1, -1 do
    local page, later = history.pages[i], log.shift
    shifts[i] = { later[1] + page[9], later[2] + page[10], later[3] + page[11] }
    log.shift = shifts[i]
  end
  for i, page in ipairs(history.pages) do
    local reader, track_at = new_reader(page[1], 0, shifts[i]), body_reader(history, log, page, shifts[i])
    while reader.at < page[4] do
      ENTRY_READERS[reader:next()](log, reader, track_at)
    end
    log.lost_events, log.lost_queries = log.lost_events + page[5], log.lost_queries + page[6]
    log.detections, log.checks = log.detections + page[7], page[8]
  end
  return log
end

return read_journal
