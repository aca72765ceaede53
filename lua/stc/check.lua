-- Argument checks for the parts of stc that are written in Lua, worded like those of the C module.
-- A public function calls these directly, so that the error points at the line that called it.
local core = require("stc.core")

local next = require("stc.traversal").next

local check = {}

local CALLER = 3
local LONGEST_QUOTE = 60
local MOST_LISTED = 12

---`string.format` for one number, with a decimal point in every locale.
---@param format string
---@param number number
---@return string
function check.format_number(format, number) return (format:format(number):gsub("[^%w+-]+", ".")) end

---A string as it would be typed in a script.
---@param text string
---@return string
function check.quote(text) return (("%q"):format(text):gsub("\\\n", "\\n")) end

---What a message says it got.
---@param value any
---@return string
function check.describe(value)
  local kind = type(value)
  if kind == "number" then return value ~= value and "NaN" or check.format_number("%.14g", value) end
  if kind == "string" and #value <= LONGEST_QUOTE then return check.quote(value) end
  if kind == "nil" or kind == "boolean" then return tostring(value) end
  local metatable = getmetatable(value)
  local name = type(metatable) == "table" and rawget(metatable, "__name")
  return "a " .. (core.kind_of(value) or type(name) == "string" and name or kind)
end

---" (did you mean 'x'?)", or the candidates after `heading` if none is near.
---@param word any
---@param candidates string[]
---@param heading string
---@return string
function check.suggestion(word, candidates, heading)
  local nearest = type(word) == "string" and core.suggest(word, candidates)
  if nearest then return " (did you mean '" .. nearest .. "'?)" end
  if #candidates == 0 then return "" end
  local listed = table.concat(candidates, "', '", 1, math.min(#candidates, MOST_LISTED))
  return " (" .. heading .. " '" .. listed .. (#candidates > MOST_LISTED and "', ...)" or "')")
end

---@param ok any
---@param name string the public function
---@param what string such as "argument 'path'"
---@param expected string such as "a string"
---@param value any
function check.value(ok, name, what, expected, value)
  if not ok then error(("%s: %s must be %s, got %s"):format(name, what, expected, check.describe(value)), CALLER) end
end

---A method's `self`, which is most often wrong because of a dot typed for a colon.
---@param ok any
---@param name string
---@param expected string
---@param value any
function check.self(ok, name, expected, value)
  if ok then return end
  local message = "%s: must be called on %s, got %s (did you write '.%s' for ':%s'?)"
  error(message:format(name, expected, check.describe(value), name, name), CALLER)
end

---@param name string
---@param fields table
---@param known string[]
function check.fields(name, fields, known)
  for key in next, fields do
    local found = false
    for _, field in ipairs(known) do
      found = found or key == field
    end
    if not found then
      local shown = type(key) == "string" and "'" .. key .. "'" or check.describe(key)
      error(("%s: unknown field %s%s"):format(name, shown, check.suggestion(key, known, "the fields are")), CALLER)
    end
  end
end

---Takes what `pcall` returned for a function of the C module, and raises its error at the user's line.
---Not for a tail call, which would drop the level that is counted on.
---@generic T
---@param ok boolean
---@param result T
---@return T
function check.result(ok, result)
  if not ok then error(result, CALLER) end
  return result
end

return check
