-- Writes a recording, a frame at a time, as the JSON that viewer/replay.js reads. Indices count from 0.
--
--   frames  each has what changed:
--     looks    { body, name, type, tags, parent, state, continuous, ignores, shapes }, or { body } when it leaves
--     moved    the bodies whose moves are packed in `numbers`: see moves.lua
--     breaks   the bodies that did not come here along a path, or true for all
--     events   [kind, a, b, point] or [kind, text, point]. "touch" and "part" are pairs that came or went unannounced
--     queries  for each, the texts of its name and filter, its subject (a body, a whole shape or false) and the bodies
--              hit; the rest is packed in `queryNumbers`: see journal.lua
--     edits    [terrain, place, packed bytes, place, ...]: see terrain.lua
--     shift    the sum of all the manager's shifts
--     rules    [selector, selector] for each
--     isUnchecked, lostEvents, lostQueries
--   start   two such frames, which lead up to the first: who had ever been there, and who had left
--   types, texts, shapes (see encode_shape.lua), terrains (each a list of packed runs of bytes)
local root = (...):match("^(.*)%.replay%.")
local core = require(root .. ".native") ---@type stc.Core
local encode_shape = require(root .. ".replay.encode_shape") ---@module "stc.replay.encode_shape"
local json = require(root .. ".replay.json") ---@module "stc.replay.json"
local moves = require(root .. ".replay.moves") ---@module "stc.replay.moves"
local sorted_keys = require(root .. ".sorted_keys") ---@module "stc.sorted_keys"

-- A list that takes each item once, and a function that gives its index.
local function new_index()
  local list, indices = {}, {}
  return list,
    function(item)
      if not indices[item] then
        indices[item], list[#list + 1] = #list, item
      end
      return indices[item]
    end
end

local function map(list, convert)
  local results = {}
  for i, item in ipairs(list) do
    results[i] = convert(item)
  end
  return results
end

local function by_id(a, b) return a.id < b.id end

local function encode_integers(list, convert) return "[" .. table.concat(map(list, convert), ",") .. "]" end

local function describe_look(index, track, look)
  if not look then return { body = index.body(track) } end
  return {
    body = index.body(track),
    name = look.name,
    type = index.type(look.type),
    state = look.state,
    continuous = look.continuous or nil,
    tags = look.tags[1] and look.tags,
    parent = look.parent and index.body(look.parent),
    ignores = look.ignores and look.ignores[1] and map(look.ignores, index.body),
    shapes = map(look.shapes, index.shape),
  }
end

local function encode_looks(index, looks)
  local tracks = sorted_keys(looks, by_id)
  map(tracks, index.body)
  return json.encode(map(tracks, function(track) return describe_look(index, track, looks[track]) end))
end

local function encode_event(index, event)
  if not event.a then return json.encode { event.kind, event.text, event.point } end
  local point = event.point and "," .. json.encode(event.point) or ""
  return ('["%s",%d,%d%s]'):format(event.kind, index.body(event.a), index.body(event.b), point)
end

local function query_ref(index, ref)
  if type(ref) == "string" then return index.text(ref) end
  if type(ref) == "userdata" then return encode_shape(ref, index) end
  return ref and index.body(ref) or "false"
end

local function encode_edit(index, edit)
  local items = map(edit.overwritten, function(item) return type(item) == "string" and '"' .. item .. '"' or item end)
  return ("[%d,%s]"):format(index.terrain(edit.copy), table.concat(items, ","))
end

local function encode_frame(index, frame)
  local fields = {}
  local function add(name, text) fields[#fields + 1] = '"' .. name .. '":' .. text end
  local function add_list(name, list, encode_item)
    if list then
      add(name, "[" .. table.concat(map(list, function(item) return encode_item(index, item) end), ",") .. "]")
    end
  end
  if frame.looks then add("looks", encode_looks(index, frame.looks)) end
  if frame.moves then
    add("moved", encode_integers(frame.moves.tracks, index.body))
    add("numbers", '"' .. frame.moves.numbers .. '"')
  end
  if frame.breaks then add("breaks", frame.breaks == true and "true" or encode_integers(frame.breaks, index.body)) end
  add_list("events", frame.events, encode_event)
  add_list("queries", frame.queries and frame.queries.refs, query_ref)
  if frame.queries then add("queryNumbers", '"' .. frame.queries.numbers .. '"') end
  add_list("edits", frame.edits, encode_edit)
  add_list("rules", frame.rules, function(_, rule) return json.encode { rule.a, rule.b } end)
  if frame.shift then add("shift", json.encode(frame.shift)) end
  if frame.is_unchecked then add("isUnchecked", "true") end
  if frame.lost_events then add("lostEvents", json.encode(frame.lost_events)) end
  if frame.lost_queries then add("lostQueries", json.encode(frame.lost_queries)) end
  return "{" .. table.concat(fields, ",") .. "}"
end

-- `tracks` are those that the frames name, and it grows with those that these name in turn.
local function start_frames(start, tracks, index)
  local before, after, changes =
    { looks = {} }, { looks = {}, rules = start.rules, shift = start.shift }, moves.new_changes()
  after.events = map(sorted_keys(start.touching), function(key)
    local pair = start.touching[key]
    return { kind = "touch", a = pair.a, b = pair.b }
  end)
  for _, track in ipairs(tracks) do
    local own = track.start or { values = {} }
    before.looks[track] = own.look
    if own.look then describe_look(index, track, own.look) end
    if own.look and not own.is_present then after.looks[track] = false end
    for _, channel in ipairs(sorted_keys(own.values)) do
      moves.note_start(changes, track, channel, own.values[channel])
    end
  end
  before.moves = moves.pack(changes)
  return before, after
end

---@param history stc.replay.History
---@param title string
---@param fps number
---@param write fun(text: string)
local function encode(history, title, fps, write)
  local index, lists = {}, {}
  for _, kind in ipairs { "body", "type", "text", "shape", "terrain" } do
    lists[kind], index[kind] = new_index()
  end
  function index.geometry(geometry) return index.terrain(history.terrains[geometry]) end
  for _, track in ipairs(sorted_keys(history.start.present, by_id)) do
    index.body(track)
    index.type(track.start.look.type)
  end
  local first = history.first
  write(('{"title":%s,"fps":%s,"firstFrame":%d,"frames":['):format(json.encode(title), json.encode(fps), first))
  for number = first, history.last do
    write((number > first and "," or "") .. encode_frame(index, history.frames[number] or {}))
  end
  local before, after = start_frames(history.start, lists.body, index)
  write(('],"start":[%s,%s],"shapes":['):format(encode_frame(index, before), encode_frame(index, after)))
  for i, shape in ipairs(lists.shape) do
    write(i > 1 and "," or "")
    write(encode_shape(shape, index))
  end
  write('],"terrains":[')
  for i, copy in ipairs(lists.terrain) do
    write((i > 1 and ',["' or '["') .. table.concat(map(copy.runs, core.pack_bytes), '","') .. '"]')
  end
  write(
    ('],"types":%s,"texts":%s,"bodyCount":%d}'):format(json.encode(lists.type), json.encode(lists.text), #lists.body)
  )
end

return encode
