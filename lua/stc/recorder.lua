-- Records a manager frame by frame, for a replay in the browser.
--
-- A frame holds only what changed: looks (a body's name, type, tags, parent, state and shapes), poses, and pairs that
-- entered or exited. A frame past the limit is folded into `start`, the state before the oldest frame kept. Frames name
-- a body by its track, which does not keep the body or its data alive.
local root = (...):match("^(.*)%.")
local check = require(root .. ".check") ---@module "stc.check"
local core = require(root .. ".native") ---@type stc.Core
local encode = require(root .. ".replay.encode") ---@module "stc.replay.encode"
local moves = require(root .. ".replay.moves") ---@module "stc.replay.moves"
local page = require(root .. ".replay.page") ---@module "stc.replay.page"

local pairs = require(root .. ".traversal").pairs

---@class stc.RecorderOptions
---@field title? string
---@field fps? number frames a second when played, 60 by default
---@field max_frames? integer how many of the latest frames are kept, 3600 by default

---@class stc.Recorder
---@field package manager stc.Manager
---@field package title string
---@field package fps number
---@field package max_frames integer
---@field package frames table<integer, table> from `first` to `last`
---@field package first integer
---@field package last integer
---@field package start table
---@field package tracks table<stc.Body, table>
---@field package track_count integer
---@field package present table[] the tracks of the last frame
---@field package touching table[] the pairs of the last frame
---@field package checks? integer the manager's count of checks at the last frame
local Recorder = { __name = "stc.Recorder" }
Recorder.__index = Recorder

local OPTIONS = { "title", "fps", "max_frames" }
local RECORDER = "a recorder"

local function is_recorder(value) return rawequal(getmetatable(value), Recorder) end

-- The body's pose if it differs from `old`.
local function changed_pose(body, old)
  local x, y, z = body:get_position()
  local qx, qy, qz, qw = body:get_orientation()
  local sx, sy, sz = body:get_scale()
  local same = old and old[1] == x and old[2] == y and old[3] == z
  same = same and old[4] == qx and old[5] == qy and old[6] == qz and old[7] == qw
  same = same and old[8] == sx and old[9] == sy and old[10] == sz
  return not same and { x, y, z, qx, qy, qz, qw, sx, sy, sz }
end

-- A shape that a body has used never changes, so it is read only on saving. Only a script can transform a
-- script-defined shape, so its place is taken by its world bounds.
local function read_parts(body)
  local parts = { shapes = body:get_shapes(), poses = core.get_shape_poses(body) }
  local world_shapes
  for i, shape in ipairs(parts.shapes) do
    if not core.shape_types[shape:get_type()] then
      world_shapes = world_shapes or body:get_world_shapes()
      parts.bounds = parts.bounds or {}
      parts.bounds[i] = { world_shapes[i]:get_bounds() }
    end
  end
  return parts
end

local function track_of(recorder, body)
  local track = recorder.tracks[body]
  if not track then
    recorder.track_count = recorder.track_count + 1
    track = { id = recorder.track_count }
    recorder.tracks[body] = track
  end
  return track
end

local function are_same(list, other)
  for i = 1, math.max(#list, #other) do
    if list[i] ~= other[i] then return false end
  end
  return true
end

-- The body's look if it differs from `old`.
local function changed_look(body, old, state, parent, has_moved)
  local name, body_type, tags, version = body:get_name(), body:get_type(), body:get_tags(), core.get_shape_version(body)
  local parts = old and old.version == version and not (has_moved and old.parts.bounds) and old.parts
  local same = parts and old.name == name and old.type == body_type and old.state == state and old.parent == parent
  if same and are_same(old.tags, tags) then return nil end
  parts = parts or read_parts(body)
  return { name = name, type = body_type, tags = tags, parent = parent, state = state, version = version, parts = parts }
end

local function note_body(recorder, frame, body, state)
  local track = track_of(recorder, body)
  if not frame.seen[track] then
    local parent = body:get_parent()
    frame.seen[track], frame.present[#frame.present + 1] = true, track
    frame.poses[track] = changed_pose(body, track.pose) or nil
    frame.looks[track] = changed_look(body, track.look, state, parent and track_of(recorder, parent), frame.poses[track])
  end
  return track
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

local function contact_point(entry)
  if entry.x then return { entry.x, entry.y, entry.z } end
  local ok, depth, x, y, z = pcall(entry.a.get_contact, entry.a, entry.b)
  return ok and depth and { x, y, z } or nil
end

local function note_pairs(recorder, frame)
  local known, kept = {}, {}
  for _, pair in ipairs(recorder.touching) do
    known[pair.key] = pair
  end
  local entered, checks = core.get_pairs(recorder.manager)
  for i, entry in ipairs(entered) do
    -- A body that a callback removed is still shown, for this one frame.
    local a, b = note_body(recorder, frame, entry.a, "removed"), note_body(recorder, frame, entry.b, "removed")
    local key, is_new = a.id .. " " .. b.id, entry.is_new and checks ~= recorder.checks
    local pair = known[key]
    if is_new or not pair then
      local is_older = recorder.last == 0 and not is_new
      pair = { key = key, a = a, b = b, point = contact_point(entry), is_older = is_older }
      frame.enters[#frame.enters + 1] = pair
    end
    kept[pair], frame.touching[i] = true, pair
  end
  for _, pair in ipairs(recorder.touching) do
    if not kept[pair] then frame.exits[#frame.exits + 1] = pair end
  end
  frame.checks = checks
end

local function drop_oldest_frame(recorder)
  local frame, start = recorder.frames[recorder.first], recorder.start
  moves.unpack(frame.moves, function(track)
    start.poses[track] = start.poses[track] or {}
    return start.poses[track]
  end)
  for track, look in pairs(frame.looks) do
    start.looks[track] = look or nil
    if not look then start.poses[track] = nil end
  end
  for _, pair in ipairs(frame.exits) do
    start.touching[pair] = nil
  end
  for _, pair in ipairs(frame.enters) do
    start.touching[pair] = true
  end
  recorder.frames[recorder.first], recorder.first = nil, recorder.first + 1
end

local function commit(recorder, frame)
  for _, track in ipairs(recorder.present) do
    if not frame.seen[track] then
      frame.looks[track], track.pose = false, nil
    end
  end
  local list = {}
  for track, pose in pairs(frame.poses) do
    moves.append(list, track, pose, track.pose)
    track.pose = pose
  end
  for track, look in pairs(frame.looks) do
    track.look = look or nil
  end
  recorder.present, recorder.touching, recorder.checks = frame.present, frame.touching, frame.checks
  recorder.last = recorder.last + 1
  recorder.frames[recorder.last] = { looks = frame.looks, moves = list, enters = frame.enters, exits = frame.exits }
  if recorder.last - recorder.first >= recorder.max_frames then drop_oldest_frame(recorder) end
end

---Records a frame. Call it after each `check_collisions`.
---@return self
function Recorder:capture()
  check.self(is_recorder(self), "capture", RECORDER, self)
  -- A script-defined shape may raise an error, so nothing is kept until all has been read.
  local frame = { looks = {}, poses = {}, enters = {}, exits = {}, seen = {}, present = {}, touching = {} }
  local is_shown = {}
  for _, body in ipairs(self.manager:get_bodies()) do
    note_body(self, frame, body, state_of(body, is_shown))
  end
  note_pairs(self, frame)
  commit(self, frame)
  return self
end

---@return integer count the number of frames kept
function Recorder:get_frame_count()
  check.self(is_recorder(self), "get_frame_count", RECORDER, self)
  return self.last - self.first + 1
end

---The replay as a string, for a host with its own way to write files.
---@return string? html
---@return string? message
function Recorder:to_html()
  check.self(is_recorder(self), "to_html", RECORDER, self)
  return page.build(encode(self))
end

---Writes the replay as one HTML file. A failure leaves an existing file as it was.
---@param path string
---@return true? ok
---@return string? message
function Recorder:save(path)
  check.self(is_recorder(self), "save", RECORDER, self)
  local is_path = type(path) == "string" and not path:find("\0", 1, true)
  check.value(is_path, "save", "argument 'path'", "a file name", path)
  local html, message = self:to_html()
  if not html then return nil, message end
  return page.write(path, html)
end

---@return string
function Recorder:__tostring()
  check.self(is_recorder(self), "__tostring", RECORDER, self)
  return ("stc.Recorder %s (%d of at most %d frames)"):format(
    check.quote(self.title),
    self:get_frame_count(),
    self.max_frames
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
  local title, fps, limit = options.title, options.fps, options.max_frames
  check.value(title == nil or type(title) == "string", "recorder", "field 'title'", "a string", title)
  check.value(fps == nil or is_between(fps, 1e-3, 1e6), "recorder", "field 'fps'", "a number from 0.001 to 1e6", fps)
  local is_limit = limit == nil or (is_between(limit, 1, 1e9) and limit % 1 == 0)
  check.value(is_limit, "recorder", "field 'max_frames'", "an integer from 1 to 1e9", limit)
  return setmetatable({
    manager = manager,
    title = title or "stc replay",
    fps = fps or 60,
    max_frames = limit or 3600,
    frames = {},
    first = 1,
    last = 0,
    start = { looks = {}, poses = {}, touching = {} },
    tracks = setmetatable({}, { __mode = "k" }),
    track_count = 0,
    present = {},
    touching = {},
  }, Recorder)
end

core.guard_methods(Recorder)

return recorder
