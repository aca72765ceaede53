-- JSON that is safe inside an HTML script element, and the same in every locale.
local root = (...):match("^(.*)%.replay%.")
local check = require(root .. ".check") ---@module "stc.check"
local sorted_keys = require(root .. ".sorted_keys") ---@module "stc.sorted_keys"

local next = require(root .. ".traversal").next

local json = {}

local FAR = 1e16

-- Well-formed UTF-8, from table 3-7 of the Unicode standard.
local SEQUENCES = {
  "^[\194-\223][\128-\191]",
  "^\224[\160-\191][\128-\191]",
  "^[\225-\236\238\239][\128-\191][\128-\191]",
  "^\237[\128-\159][\128-\191]",
  "^\240[\144-\191][\128-\191][\128-\191]",
  "^[\241-\243][\128-\191][\128-\191][\128-\191]",
  "^\244[\128-\143][\128-\191][\128-\191]",
}
local LINE_SEPARATORS = { ["\226\128\168"] = "\\u2028", ["\226\128\169"] = "\\u2029" }

local function spell_byte(byte) return ("\\\\x%02X"):format(byte:byte()) end

local function escape_ascii(byte) return ("\\u%04x"):format(byte:byte()) end

-- A byte above 127 with the continuation bytes after it. What is not UTF-8 is shown as \xNN.
local function escape_run(run)
  for _, pattern in ipairs(SEQUENCES) do
    local character = run:match(pattern)
    if character then
      return (LINE_SEPARATORS[character] or character) .. run:sub(#character + 1):gsub(".", spell_byte)
    end
  end
  return (run:gsub(".", spell_byte))
end

local function encode_string(text)
  return '"' .. text:gsub('[%z\1-\31"\\<>&\127]', escape_ascii):gsub("[\128-\255][\128-\191]*", escape_run) .. '"'
end

local function encode_number(number)
  number = number ~= number and 0 or math.max(-FAR, math.min(FAR, number))
  if number % 1 == 0 then return ("%.0f"):format(number) end
  -- Far from the origin it takes all of a float32's digits to keep small things in place.
  return check.format_number(math.abs(number) < 100 and "%.7g" or "%.9g", number)
end

---A table with a string key is an object, any other an array.
---@param value boolean|number|string|table
---@return string
function json.encode(value)
  if type(value) == "number" then return encode_number(value) end
  if type(value) == "string" then return encode_string(value) end
  if type(value) ~= "table" then return tostring(value) end
  local items = {}
  if type(next(value)) ~= "string" then
    for i = 1, #value do
      items[i] = json.encode(value[i])
    end
    return "[" .. table.concat(items, ",") .. "]"
  end
  for i, key in ipairs(sorted_keys(value)) do
    items[i] = encode_string(key) .. ":" .. json.encode(value[key])
  end
  return "{" .. table.concat(items, ",") .. "}"
end

return json
