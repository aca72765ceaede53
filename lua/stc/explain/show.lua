-- Bodies, shapes and rules as `explain` writes them: as a script would, where it can.
local root = (...):match("^(.*)%.explain%.")
local check = require(root .. ".check") ---@module "stc.check"
local core = require(root .. ".native") ---@type stc.Core

local show = {}

local MOST_LISTED = 6

---@param value stc.BodyType a type or a tag
---@return string
function show.bare(value) return type(value) == "string" and value or ("%.0f"):format(value) end

---@param value stc.BodyType a type or a tag
---@return string
function show.value(value) return type(value) == "string" and check.quote(value) or show.bare(value) end

---@param values stc.BodyType[]
---@return string
function show.choices(values)
  if #values == 1 then return show.value(values[1]) end
  local words = {}
  for i = 1, math.min(#values, MOST_LISTED + 1) do
    words[i] = i > MOST_LISTED and "..." or show.value(values[i])
  end
  return #values == 0 and "{}" or "{ " .. table.concat(words, ", ") .. " }"
end

---@param selector stc.core.Selector
---@return string
function show.selector(selector)
  local fields = {}
  for _, name in ipairs { "types", "tags", "all_tags" } do
    if selector[name] then fields[#fields + 1] = name .. " = " .. show.choices(selector[name]) end
  end
  if selector.except then fields[#fields + 1] = "except = " .. show.selector(selector.except) end
  if #fields == 1 and selector.types then return show.choices(selector.types) end
  return #fields == 0 and "stc.ANY" or "{ " .. table.concat(fields, ", ") .. " }"
end

---The call that set it, which for a listener is one for all its callbacks.
---@param rule stc.core.Rule
---@return string
function show.call(rule)
  local name = rule.is_listener and "listen" or "on_" .. rule.kind
  return ("%s(%s, %s)"):format(name, show.selector(rule.a), show.selector(rule.b))
end

---@param rule stc.core.Rule
---@return string
function show.rule(rule)
  return (rule.is_listener and rule.kind and "the " .. rule.kind .. " of " or "") .. show.call(rule)
end

---@param body stc.Body
---@param nameless string what to call it if it has no name
---@return string
function show.body(body, nameless)
  local name = body:get_name()
  return (name and "body " .. check.quote(name) or nameless) .. " (type " .. show.value(body:get_type()) .. ")"
end

---@param shape stc.Shape
---@return string
function show.shape(shape)
  local kind, name = core.shape_types[shape:get_type()] or "script-defined shape", shape:get_name()
  return name and kind .. " " .. check.quote(name) or kind
end

return show
