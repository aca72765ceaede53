-- Records a manager frame by frame, for a replay in the browser.
--
-- A capture drafts a frame, which changes nothing (replay/draft.lua), and then commits it (replay/history.lua). Frames
-- name a body by its track, which does not keep the body or its data alive.
local root = (...):match("^(.*)%.")
local check = require(root .. ".check") ---@module "stc.check"
local core = require(root .. ".native") ---@type stc.Core
local draft_frame = require(root .. ".replay.draft") ---@module "stc.replay.draft"
local encode = require(root .. ".replay.encode") ---@module "stc.replay.encode"
local history = require(root .. ".replay.history") ---@module "stc.replay.history"
local page = require(root .. ".replay.page") ---@module "stc.replay.page"
local write_file = require(root .. ".replay.write_file") ---@module "stc.replay.write_file"

---@class stc.RecorderOptions
---@field title? string
---@field fps? number frames a second when played, 60 by default
---@field max_frames? integer how many of the latest frames are kept, 3600 by default
---@field queries? boolean whether rays, sweeps, queries and moves are recorded, as they are by default

---@class stc.Recorder
---@field package title string
---@field package fps number
---@field package history stc.replay.History
local Recorder = { __name = "stc.Recorder" }
Recorder.__index = Recorder

local OPTIONS = { "title", "fps", "max_frames", "queries" }
local RECORDER = "a recorder"

local function is_recorder(value) return rawequal(getmetatable(value), Recorder) end

---Records a frame. Call it after each `check_collisions`.
---@return self
function Recorder:capture()
  check.self(is_recorder(self), "capture", RECORDER, self)
  history.finish(self.history)
  history.commit(self.history, draft_frame(self.history))
  return self
end

---Adds a line to the events of the next frame captured, and with a point, shows it there too.
---@param text string
---@param x? number|stc.Vec
---@param y? number
---@param z? number
---@return self
function Recorder:note(text, x, y, z)
  check.self(is_recorder(self), "note", RECORDER, self)
  check.result(pcall(core.note, self.history.manager, self.history.journal, text, x, y, z))
  return self
end

---@return integer count the number of frames kept
function Recorder:get_frame_count()
  check.self(is_recorder(self), "get_frame_count", RECORDER, self)
  history.finish(self.history)
  return self.history.last - self.history.first + 1
end

-- A function that writes the whole page, piece by piece; or nil and a message.
local function page_writer(recorder)
  local head, tail = page.read()
  if not head then return nil, tail end
  history.finish(recorder.history)
  return function(write)
    write(head)
    encode(recorder.history, recorder.title, recorder.fps, write)
    write(tail)
  end
end

---The replay as a string, for a host with its own way to write files.
---@return string? html
---@return string? message
function Recorder:to_html()
  check.self(is_recorder(self), "to_html", RECORDER, self)
  local write_page, message = page_writer(self)
  if not write_page then return nil, message end
  local pieces = {}
  write_page(function(text) pieces[#pieces + 1] = text end)
  return table.concat(pieces)
end

---Writes the replay as one HTML file. A failure leaves an existing file as it was.
---@param path string
---@return true? ok
---@return string? message
function Recorder:save(path)
  check.self(is_recorder(self), "save", RECORDER, self)
  local is_path = type(path) == "string" and not path:find("\0", 1, true)
  check.value(is_path, "save", "argument 'path'", "a file name", path)
  local write_page, message = page_writer(self)
  if not write_page then return nil, message end
  return write_file(path, write_page)
end

---@return string
function Recorder:__tostring()
  check.self(is_recorder(self), "__tostring", RECORDER, self)
  return ("stc.Recorder %s (%d of at most %d frames)"):format(
    check.quote(self.title),
    self:get_frame_count(),
    self.history.max_frames
  )
end

local function is_between(value, low, high) return type(value) == "number" and value >= low and value <= high end

---@param manager stc.Manager
---@param options? stc.RecorderOptions
---@return stc.Recorder
local function recorder(manager, options)
  check.value(core.kind_of(manager) == "manager", "recorder", "argument 'manager'", "a manager", manager)
  if options == nil then options = {} end
  check.value(type(options) == "table", "recorder", "argument 'options'", "a table", options)
  check.fields("recorder", options, OPTIONS)
  local title, fps, limit, queries = options.title, options.fps, options.max_frames, options.queries
  check.value(title == nil or type(title) == "string", "recorder", "field 'title'", "a string", title)
  check.value(fps == nil or is_between(fps, 1e-3, 1e6), "recorder", "field 'fps'", "a number from 0.001 to 1e6", fps)
  local is_limit = limit == nil or (is_between(limit, 1, 1e9) and limit % 1 == 0)
  check.value(is_limit, "recorder", "field 'max_frames'", "an integer from 1 to 1e9", limit)
  check.value(queries == nil or type(queries) == "boolean", "recorder", "field 'queries'", "true or false", queries)
  return setmetatable({
    title = title or "stc replay",
    fps = fps or 60,
    history = history.new(manager, math.floor(limit or 3600), queries ~= false),
  }, Recorder)
end

core.guard_methods(Recorder)

return recorder
