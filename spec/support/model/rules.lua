-- A manager's rules: a list of callbacks in the order set, and the listeners, which count even without any.
local selectors = require("spec.support.model.selectors")

local Rules = {}
Rules.__index = Rules

local function drop(rules, is_dropped)
  local kept = {}
  for _, entry in ipairs(rules.entries) do
    if not is_dropped(entry) then kept[#kept + 1] = entry end
  end
  local count = #rules.entries - #kept
  rules.entries = kept
  return count > 0
end

local function key_of(a, b)
  local text_a, text_b = selectors.text(a), selectors.text(b)
  return text_a < text_b and text_a .. " | " .. text_b or text_b .. " | " .. text_a
end

function Rules:set(kind, a, b, callback)
  local key = key_of(a, b)
  local function is_same(entry) return entry.key == key and entry.kind == kind end
  if not callback then return drop(self, is_same) end
  for _, entry in ipairs(self.entries) do
    if is_same(entry) then
      entry.a, entry.b, entry.callback = a, b, callback
      return
    end
  end
  table.insert(self.entries, { key = key, kind = kind, a = a, b = b, callback = callback })
end

function Rules:off(a, b)
  local key = key_of(a, b)
  drop(self, function(entry) return entry.key == key end)
end

function Rules:listen(listener, a, b, callbacks)
  table.insert(self.entries, { key = listener, a = a, b = b })
  for kind, callback in pairs(callbacks or {}) do
    table.insert(self.entries, { key = listener, kind = kind, a = a, b = b, callback = callback })
  end
end

function Rules:remove(listener)
  return drop(self, function(entry) return entry.key == listener end)
end

function Rules:has(wanted)
  for _, entry in ipairs(self.entries) do
    if entry == wanted then return true end
  end
  return false
end

-- A view holds the types and tags of a pair's older and younger body at some moment.
function Rules.fits_in_order(entry, view)
  return selectors.matches(entry.a, view[1]) and selectors.matches(entry.b, view[2])
end

function Rules.fits(entry, view)
  return Rules.fits_in_order(entry, view) or selectors.matches(entry.a, view[2]) and selectors.matches(entry.b, view[1])
end

function Rules:any_fits(view)
  for _, entry in ipairs(self.entries) do
    if Rules.fits(entry, view) then return true end
  end
  return false
end

return function() return setmetatable({ entries = {} }, Rules) end
