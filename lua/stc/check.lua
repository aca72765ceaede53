-- Argument checks for the parts of stc that are written in Lua, worded like those of the C module.
-- A public function calls these directly, so that the error points at the line that called it.
local root = (...):match("^(.*)%.")
local core = require(root .. ".native") ---@type stc.Core

local next = require(root .. ".traversal").next

local check = {}

local CALLER = 3

---`string.format` for one number, with a decimal point in every locale.
---@param format string
---@param number number
---@return string
function check.format_number(format, number) return (format:format(number):gsub("[^%w+-]+", ".")) end

---A string as it would be typed in a script.
---@param text string
---@return string
function check.quote(text) return (("%q"):format(text):gsub("\\\n", "\\n")) end

local function mismatch(name, what, expected, value)
  return ("%s: %s must be %s, got %s"):format(name, what, expected, core.describe(value))
end

---@param ok any
---@param name string the public function
---@param what string such as "argument 'path'"
---@param expected string such as "a string"
---@param value any
function check.value(ok, name, what, expected, value)
  if not ok then error(mismatch(name, what, expected, value), CALLER) end
end

---The path of a file to read. The system would end it at a zero byte.
---@param name string
---@param path any
function check.path(name, path)
  local expected = type(path) ~= "string" and "a string" or path:find("\0", 1, true) and "a path with no zero byte"
  if expected then error(mismatch(name, "argument 'path'", expected, path), CALLER) end
end

---A method's `self`, which is most often wrong because of a dot typed for a colon.
---@param ok any
---@param name string
---@param expected string
---@param value any
function check.self(ok, name, expected, value)
  if ok then return end
  local message = "%s: must be called on %s, got %s (did you write '.%s' for ':%s'?)"
  error(message:format(name, expected, core.describe(value), name, name), CALLER)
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
      local shown = type(key) == "string" and "'" .. key .. "'" or core.describe(key)
      error(("%s: unknown field %s%s"):format(name, shown, core.suggestion(key, known, "the fields are")), CALLER)
    end
  end
end

---Takes what `pcall` returned for a function of the C module, and raises its error at the user's line.
---Not for a tail call, which would drop the level that is counted on.
---@generic T
---@param ok boolean
---@param result T
---@param ... any
---@return T, any ...
function check.result(ok, result, ...)
  if not ok then error(result, CALLER) end
  return result, ...
end

return check
