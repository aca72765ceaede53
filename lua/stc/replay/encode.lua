-- Turns a recorder's frames into the JSON that viewer/replay.js reads. Frames and indices count from 0.
--
--   types   every body type
--   shapes  { kind, params }, as get_params gives them, but a hull by its wireframe and a capsule with byTips
--   bodies  looks: { frame, name, type, tags, parent, state, parts }, or { frame } when it leaves
--           a part: { shape, pose } (pose as position, scale, orientation), or { bounds } for a script-defined shape
--           poses: a frame, then [position, orientation, scale] as far as it changed, and so on
--   events  [frame, kind, a, b, point]: a kind is "enter", "exit", or "touch" for a pair older than the first frame
local root = (...):match("^(.*)%.replay%.")
local core = require(root .. ".native") ---@type stc.Core
local json = require(root .. ".replay.json") ---@module "stc.replay.json"
local moves = require(root .. ".replay.moves") ---@module "stc.replay.moves"
local sorted_keys = require(root .. ".sorted_keys") ---@module "stc.sorted_keys"

local pairs = require(root .. ".traversal").pairs

-- A list that takes each key once, and gives its index.
local function new_index(describe)
  local list, indices = {}, {}
  return list,
    function(key)
      if not indices[key] then
        list[#list + 1] = describe(key)
        indices[key] = #list - 1
      end
      return indices[key]
    end
end

local function by_id(a, b) return a.id < b.id end

local function by_bodies(p, q) return p.a.id < q.a.id or (p.a == q.a and p.b.id < q.b.id) end

-- Its params do not tell whether a capsule is scaled from tip to tip or between its caps, but a squashed copy does.
local function encode_capsule(shape)
  local params = shape:get_params()
  local c, q = params.center, params.orientation
  local upright =
    shape:get_transformed_copy({ -c[1], -c[2], -c[3] }):get_transformed_copy(nil, 1, { -q[1], -q[2], -q[3], q[4] })
  local squashed = upright:get_transformed_copy(nil, { 1, 0.5, 1 }):get_params()
  params.byTips = squashed.height < (params.height + params.radius) / 2 or nil
  return params
end

local function encode_shape(shape)
  local kind = shape:get_type()
  if kind == core.CAPSULE then return { kind = kind, params = encode_capsule(shape) } end
  if kind ~= core.HULL then return { kind = kind, params = shape:get_params() } end
  return { kind = kind, params = { name = shape:get_name(), wireframe = core.get_wireframe(shape) } }
end

local function encode_parts(parts, shape_index)
  local list = {}
  for i, shape in ipairs(parts.shapes) do
    local bounds = parts.bounds and parts.bounds[i]
    list[i] = bounds and { bounds = bounds } or { shape = shape_index(shape), pose = parts.poses[i] or nil }
  end
  return list
end

---@param recorder table
---@return string
local function encode(recorder)
  local types, type_index = new_index(function(body_type) return body_type end)
  local shapes, shape_index = new_index(encode_shape)
  local bodies, body_index = new_index(function() return { looks = {}, poses = {} } end)
  local events, has_look = {}, {}

  local function add_looks(frame, looks)
    local tracks = sorted_keys(looks, by_id)
    -- A body that a callback removed may name a parent that was never shown.
    for _, track in ipairs(tracks) do
      has_look[track] = true
      body_index(track)
    end
    for _, track in ipairs(tracks) do
      local look, key = looks[track], { frame = frame }
      if look then
        key.name, key.type, key.state = look.name, type_index(look.type), look.state
        key.tags, key.parent = look.tags[1] and look.tags, look.parent and has_look[look.parent] and body_index(look.parent) or nil
        key.parts = encode_parts(look.parts, shape_index)
      end
      table.insert(bodies[body_index(track) + 1].looks, key)
    end
  end

  local function add_pose(frame, track, numbers)
    local poses = bodies[body_index(track) + 1].poses
    poses[#poses + 1], poses[#poses + 2] = frame, numbers
    return numbers
  end

  local function add_events(frame, kind, list)
    for _, pair in ipairs(list) do
      local shown_kind = kind == "enter" and pair.is_older and "touch" or kind
      events[#events + 1] =
        { frame, shown_kind, body_index(pair.a), body_index(pair.b), kind == "enter" and pair.point }
    end
  end

  add_looks(-1, recorder.start.looks)
  for track, pose in pairs(recorder.start.poses) do
    add_pose(-1, track, pose)
  end
  add_events(-1, "touch", sorted_keys(recorder.start.touching, by_bodies))
  for number = recorder.first, recorder.last do
    local frame = recorder.frames[number]
    add_looks(number - recorder.first, frame.looks)
    moves.unpack(frame.moves, function(track) return add_pose(number - recorder.first, track, {}) end)
    add_events(number - recorder.first, "exit", frame.exits)
    add_events(number - recorder.first, "enter", frame.enters)
  end

  return json.encode {
    title = recorder.title,
    fps = recorder.fps,
    firstFrame = recorder.first,
    frameCount = recorder.last - recorder.first + 1,
    types = types,
    shapes = shapes,
    bodies = bodies,
    events = events,
  }
end

return encode
