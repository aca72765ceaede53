-- Reads a recorder's page back, by the format that replay/encode.lua describes. Bodies go by their names.
local core = require("stc.core")

local unpack = table.unpack or unpack

local function from_hex(digits) return string.char(tonumber(digits, 16)) end

-- The page's strings hold no bare quote.
local function decode_json(text)
  local strings = {}
  local source = text:gsub('"(.-)"(:?)', function(content, colon)
    strings[#strings + 1] = content:gsub("\\u00(%x%x)", from_hex)
    return (colon == "" and "s(%d)" or "<s(%d)>="):format(#strings)
  end)
  source = source:gsub("[][<>]", { ["["] = "{", ["]"] = "}", ["<"] = "[", [">"] = "]" })
  return assert((loadstring or load)("local s = ... return " .. source))(function(i) return strings[i] end)
end

local function first_values(channel)
  if channel == 1 then return { 0, 0, 0, 0, 0, 0 } end
  return { 0, 0, 0, 0, 0, 0, 1, 1, 1, 1 }
end

local Reader = {}
Reader.__index = Reader

function Reader:names(indices)
  local names = {}
  for i, index in ipairs(indices) do
    names[i] = self.name_of[index]
  end
  return names
end

function Reader:values(body, channel)
  local key = body .. " " .. math.floor(channel)
  self.channels[key] = self.channels[key] or first_values(channel)
  return self.channels[key]
end

function Reader:apply(record)
  for _, look in ipairs(record.looks or {}) do
    self.looks[look.body], self.name_of[look.body] = look.shapes and look, look.name or self.name_of[look.body]
  end
  local numbers, at = core.unpack_numbers(record.numbers or ""), 1
  for _, body in ipairs(record.moved or {}) do
    local values, count = self:values(body, math.floor(numbers[at] / 16)), numbers[at] % 16
    for i = 1, count do
      values[i] = numbers[at + i]
    end
    at = at + count + 1
  end
  return numbers
end

function Reader:body(look)
  local function copy(channel) return { unpack(self:values(look.body, channel)) } end
  local body =
    { pose = copy(0), velocities = copy(1), parts = {}, shapes = {}, type = self.recording.types[look.type + 1] }
  body.state, body.continuous, body.tags = look.state, look.continuous, look.tags
  body.parent, body.ignores = self.name_of[look.parent], look.ignores and self:names(look.ignores)
  for i, shape in ipairs(look.shapes) do
    body.parts[i], body.shapes[i] = copy(1 + i), self.recording.shapes[shape + 1]
  end
  return body
end

function Reader:queries(record)
  local queries, refs, numbers, ref, at = {}, record.queries or {}, core.unpack_numbers(record.queryNumbers or ""), 0, 0
  local function take(count)
    at = at + count
    return { unpack(numbers, at - count + 1, at) }
  end
  local function take_ref()
    ref = ref + 1
    return refs[ref]
  end
  while ref < #refs do
    local query =
      { name = self.recording.texts[take_ref() + 1], filter = self.recording.texts[take_ref() + 1], hits = {} }
    local subject = take_ref()
    query.subject, query.from, query.turn, query.move = self.name_of[subject] or subject, take(3), take(7), take(3)
    query.figure, query.count = unpack(take(2))
    for i = 1, take(1)[1] do
      query.hits[i] = { body = self.name_of[take_ref()], point = take(3), normal = take(3), fraction = take(3)[1] }
    end
    query.stop, queries[#queries + 1] = query.name == "move_by" and take(3) or nil, query
  end
  return queries
end

function Reader:frame(record)
  local frame = setmetatable(
    { numbers = self:apply(record), bodies = {}, lines = {}, points = {} },
    { __index = record }
  )
  frame.queries, frame.breaks = self:queries(record), record.breaks == true or self:names(record.breaks or {})
  for _, look in pairs(self.looks) do
    frame.bodies[look.name or look.body] = self:body(look)
  end
  for i, event in ipairs(record.events or {}) do
    local is_text = type(event[2]) == "string"
    frame.lines[i] = event[1] .. " " .. (is_text and event[2] or table.concat(self:names { event[2], event[3] }, " "))
    frame.points[i] = event[is_text and 3 or 4]
  end
  return frame
end

---Returns the whole state of each frame, and the recording as it is written.
return function(recorder)
  local recording = decode_json(recorder:to_html():match('<script id="recording" type="application/json">([^<]*)'))
  local reader, frames = setmetatable({ recording = recording, looks = {}, name_of = {}, channels = {} }, Reader), {}
  for _, record in ipairs(recording.start) do
    reader:apply(record)
  end
  for i, record in ipairs(recording.frames) do
    frames[i] = reader:frame(record)
  end
  return frames, recording
end
