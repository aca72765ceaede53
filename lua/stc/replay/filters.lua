-- Writes a filter or a table of options as a script would, from the tokens of csrc/binding/api/journal_queries.c.
local root = (...):match("^(.*)%.replay%.")
local check = require(root .. ".check") ---@module "stc.check"

local PLAIN, BODY, FUNCTION, ANY, OTHER, TABLE, END = 1, 2, 3, 4, 5, 6, 7
local WORDS = { [FUNCTION] = "<a function>", [ANY] = "stc.ANY", [OTHER] = "..." }

local function spell_plain(value)
  if type(value) == "number" then return check.format_number(value % 1 == 0 and "%.0f" or "%.6g", value) end
  return type(value) == "string" and check.quote(value) or tostring(value)
end

local spell

local function spell_table(reader)
  local items, fields = {}, {}
  for token in function() return reader:next() end do
    if token == END then break end
    local value, key = spell(reader, token), spell(reader, reader:next())
    if key == tostring(#items + 1) then
      items[#items + 1] = value
    else
      fields[#fields + 1] = (key:match('^"([%a_][%w_]*)"$') or ("[" .. key .. "]")) .. " = " .. value
    end
  end
  table.sort(fields)
  if reader:next() == 1 then fields[#fields + 1] = "..." end
  for _, field in ipairs(fields) do
    items[#items + 1] = field
  end
  return items[1] and "{ " .. table.concat(items, ", ") .. " }" or "{}"
end

function spell(reader, token)
  if token == PLAIN then return spell_plain(reader:next()) end
  if token == TABLE then return spell_table(reader) end
  if token ~= BODY then return WORDS[token] end
  local name, body_type = reader:next(), reader:next()
  return name and "<" .. name .. ">" or "<a body of type " .. spell_plain(body_type) .. ">"
end

---@param reader { next: fun(self: table): any }
---@return string text empty if there was none
local function spell_filter(reader)
  local text = spell(reader, reader:next())
  return text ~= "nil" and text or ""
end

return spell_filter
