-- Writes glTF for the specs, without string.pack, which LuaJIT lacks. `json` is the model, open to any change.
local Builder = { INT8 = 5120, UINT8 = 5121, INT16 = 5122, UINT16 = 5123, UINT32 = 5125, FLOAT = 5126 }
Builder.__index = Builder

local SIZES = { [5120] = 1, [5121] = 1, [5122] = 2, [5123] = 2, [5125] = 4, [5126] = 4 }
local WIDTHS = { SCALAR = 1, VEC3 = 3, VEC4 = 4 }
local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

local function little_endian(whole, size)
  local bytes = {}
  for i = 1, size do
    bytes[i] = string.char(math.floor(whole / 256 ^ (i - 1)) % 256)
  end
  return table.concat(bytes)
end

local function float_bits(value)
  if value == 0 then return 0 end
  if value ~= value then return 0x7FC00000 end
  local size, exponent = math.abs(value), 0
  while size >= 2 ^ (exponent + 1) do
    exponent = exponent + 1
  end
  while size < 2 ^ exponent do
    exponent = exponent - 1
  end
  return (value < 0 and 2 ^ 31 or 0) + (exponent + 126) * 2 ^ 23 + math.floor(size / 2 ^ (exponent - 23) + 0.5)
end

function Builder.pack(values, component)
  local pieces = {}
  for i, value in ipairs(values) do
    pieces[i] = little_endian(component == Builder.FLOAT and float_bits(value) or value, SIZES[component])
  end
  return table.concat(pieces)
end

function Builder.base64(bytes)
  return (
    bytes:gsub("..?.?", function(three)
      local a, b, c = three:byte(1, 3)
      local bits, four = (a * 256 + (b or 0)) * 256 + (c or 0), ""
      for i = 0, 3 do
        local digit = math.floor(bits / 64 ^ (3 - i)) % 64 + 1
        four = four .. (i <= #three and DIGITS:sub(digit, digit) or "=")
      end
      return four
    end)
  )
end

-- JSON text that is written as it is.
function Builder.raw(text)
  return function() return text end
end

-- An empty table is an array.
local function encode(value)
  if type(value) == "function" then return value() end
  if type(value) == "string" then return '"' .. value:gsub('[\\"]', "\\%0") .. '"' end
  if type(value) == "number" then
    local short = ("%.14g"):format(value)
    return tonumber(short) == value and short or ("%.17g"):format(value)
  end
  if type(value) ~= "table" then return tostring(value) end
  local items, is_array = {}, value[1] ~= nil or next(value) == nil
  for key, item in (is_array and ipairs or pairs)(value) do
    items[#items + 1] = is_array and encode(item) or encode(key) .. ":" .. encode(item)
  end
  if is_array then return "[" .. table.concat(items, ",") .. "]" end
  table.sort(items)
  return "{" .. table.concat(items, ",") .. "}"
end

function Builder.new()
  local json = { asset = { version = "2.0" }, scenes = { { nodes = {} } }, buffers = { { byteLength = 0 } } }
  return setmetatable({ json = json, data = "" }, Builder)
end

-- This and the next five return the number of what they add, which glTF counts from 0.
function Builder:add(list, item)
  self.json[list] = self.json[list] or {}
  table.insert(self.json[list], item)
  return #self.json[list] - 1
end

function Builder:view(bytes, stride)
  local view = { buffer = 0, byteOffset = #self.data, byteLength = #bytes, byteStride = stride }
  self.data = self.data .. bytes .. ("\0"):rep(-#bytes % 4)
  self.json.buffers[1].byteLength = #self.data
  return self:add("bufferViews", view)
end

function Builder:accessor(values, type, component, normalized)
  return self:add("accessors", {
    bufferView = self:view(Builder.pack(values, component)),
    type = type,
    componentType = component,
    normalized = normalized,
    count = #values / WIDTHS[type],
  })
end

-- Indices count from 0.
function Builder:mesh(vertices, indices, material)
  return self:add("meshes", { primitives = { self:primitive(vertices, indices, material) } })
end

function Builder:node(fields, parent)
  local number = self:add("nodes", fields)
  local holder, key = parent and self.json.nodes[parent + 1] or self.json.scenes[1], parent and "children" or "nodes"
  holder[key] = holder[key] or {}
  table.insert(holder[key], number)
  return number
end

-- A cube from -1 to 1, facing out, with the vertices of each face apart, as a flat-shaded export has them.
function Builder:cube(material)
  local vertices, indices = {}, {}
  for face = 0, 5 do
    local axis, side = face % 3, face < 3 and 1 or -1
    for corner, pair in ipairs { { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, 1 } } do
      local first = 12 * face + 3 * corner - 2
      vertices[first + axis] = side
      vertices[first + (axis + 1) % 3], vertices[first + (axis + 2) % 3] = pair[1] * side, pair[2]
    end
    for _, corner in ipairs { 0, 1, 2, 0, 2, 3 } do
      indices[#indices + 1] = 4 * face + corner
    end
  end
  return self:mesh(vertices, indices, material)
end

function Builder:primitive(vertices, indices, material)
  return {
    attributes = { POSITION = self:accessor(vertices, "VEC3", Builder.FLOAT) },
    indices = indices and self:accessor(indices, "SCALAR", Builder.UINT16),
    material = material and self:add("materials", { name = material }),
  }
end

-- The text form, with the data in the file `uri`, or else within it.
function Builder:text(uri)
  self.json.buffers[1].uri = uri or "data:application/octet-stream;base64," .. Builder.base64(self.data)
  return encode(self.json)
end

function Builder:binary()
  self.json.buffers[1].uri = nil
  local text = encode(self.json)
  text = text .. (" "):rep(-#text % 4)
  local chunks = little_endian(#text, 4) .. "JSON" .. text .. little_endian(#self.data, 4) .. "BIN\0" .. self.data
  return "glTF" .. little_endian(2, 4) .. little_endian(12 + #chunks, 4) .. chunks
end

-- One triangle, on one node.
function Builder.triangle()
  local builder = Builder.new()
  builder:node { name = "face", mesh = builder:mesh({ 0, 0, 0, 1, 0, 0, 0, 1, 0 }, { 0, 1, 2 }, "stone") }
  return builder
end

-- A little of all that the reader knows.
function Builder.sampler()
  local b = Builder.triangle()
  local strip = b:primitive { 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1 }
  local fan = { attributes = { POSITION = b:accessor({ 0, 0, 0, 9, 0, 0, 9, 9, 0, 0, 9, 0 }, "VEC3", b.INT16, true) } }
  strip.mode, fan.mode = 5, 6
  b.json.accessors[strip.attributes.POSITION + 1].sparse = {
    count = 1,
    indices = { bufferView = b:view("\3"), componentType = b.UINT8 },
    values = { bufferView = b:view(b.pack({ 2, 0, 2 }, b.FLOAT)) },
  }
  local mesh = b:add("meshes", { primitives = { strip, fan } })
  local extras = b.raw('{"type":"z\\u00f6ne","tags":"a, b","collider":"hull","more":[1.5e1,null,true,{}]}')
  local parent = b:node { mesh = mesh, scale = { -1, 2, 1 }, translation = { 1, 2, 3 }, extras = extras }
  b:node({ mesh = 0, rotation = { 0, 0, 0.6, 0.8 }, extras = { collider = "box" } }, parent)
  b:node({ mesh = 0, matrix = { 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1 } }, parent)
  local attributes = {
    TRANSLATION = b:accessor({ 0, 0, 0, 4, 0, 0 }, "VEC3", b.FLOAT),
    ROTATION = b:accessor({ 0, 0, 0, 127, 0, 127, 0, 0 }, "VEC4", b.INT8, true),
  }
  b:node { mesh = 0, extensions = { EXT_mesh_gpu_instancing = { attributes = attributes } } }
  return b
end

return Builder
