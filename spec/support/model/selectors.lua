-- Selectors, read into a test of anything that has a `type` and a set of `tags`, and a text that equal ones share.
local selectors = { ANY = setmetatable({}, {}) }

local function listed(value) return type(value) == "table" and value or { value } end

local function text_of(values)
  local words, seen = {}, {}
  for _, value in ipairs(listed(values)) do
    if not seen[value] then words[#words + 1] = type(value) .. " " .. value end
    seen[value] = true
  end
  table.sort(words)
  return table.concat(words, ",")
end

local function count_of(values, is_wanted)
  local count = 0
  for _, value in ipairs(listed(values)) do
    if is_wanted(value) then count = count + 1 end
  end
  return count
end

local function fields_of(selector)
  if type(selector) ~= "string" and getmetatable(selector) or type(selector) == "userdata" then return {} end -- an ANY
  if type(selector) ~= "table" or selector[1] ~= nil or next(selector) == nil then return { types = selector } end
  return selector
end

function selectors.matches(selector, body)
  if type(selector) == "string" or type(selector) == "number" then return selector == body.type end
  local fields = fields_of(selector)
  if fields.types and count_of(fields.types, function(type) return type == body.type end) == 0 then return false end
  if fields.tags and count_of(fields.tags, function(tag) return body.tags[tag] end) == 0 then return false end
  if fields.all_tags and count_of(fields.all_tags, function(tag) return not body.tags[tag] end) > 0 then
    return false
  end
  return not (fields.except and selectors.matches(fields.except, body))
end

function selectors.text(selector)
  local fields, parts = fields_of(selector), {}
  for _, name in ipairs({ "types", "tags", "all_tags" }) do
    if fields[name] then parts[#parts + 1] = name .. "(" .. text_of(fields[name]) .. ")" end
  end
  if fields.except then parts[#parts + 1] = "except(" .. selectors.text(fields.except) .. ")" end
  return table.concat(parts, " ")
end

return selectors
