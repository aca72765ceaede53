-- Which rules match two bodies, and if none does, the one that was most likely meant to.
local root = (...):match("^(.*)%.explain%.")
local core = require(root .. ".native") ---@type stc.Core
local show = require(root .. ".explain.show") ---@module "stc.explain.show"

local rules = {}

---What rules know of a body, now or at an earlier check.
---@class stc.explain.Side
---@field type stc.BodyType
---@field tags string[]
---@field label? string

local function contains(list, wanted)
  for _, value in ipairs(list) do
    if value == wanted then return true end
  end
  return false
end

local function has_any(tags, wanted)
  for _, tag in ipairs(wanted) do
    if contains(tags, tag) then return true end
  end
  return false
end

-- The first part of a selector that a body fails, and the values that would do. Nil if it matches.
local function find_failure(selector, side)
  if selector.types and not contains(selector.types, side.type) then return "types", selector.types end
  if selector.tags and not has_any(side.tags, selector.tags) then return "tags", selector.tags end
  for _, tag in ipairs(selector.all_tags or {}) do
    if not contains(side.tags, tag) then return "tags", { tag } end
  end
  if selector.except and not find_failure(selector.except, side) then return "except", {} end
end

---@param rule stc.core.Rule
---@param a stc.explain.Side
---@param b stc.explain.Side
---@return boolean
function rules.matches(rule, a, b)
  return not (find_failure(rule.a, a) or find_failure(rule.b, b))
    or not (find_failure(rule.a, b) or find_failure(rule.b, a))
end

local function is_near_miss(actual, wanted)
  if actual == wanted then return false end
  if type(actual) ~= "string" or type(wanted) ~= "string" then return show.bare(actual) == show.bare(wanted) end
  return core.suggest(actual, { wanted }) ~= nil
end

local function find_slip(actual_values, wanted_values)
  for _, actual in ipairs(actual_values) do
    for _, wanted in ipairs(wanted_values) do
      if is_near_miss(actual, wanted) then return actual, wanted end
    end
  end
end

-- How a body misses a selector, or nil. With a likely misspelling, it has `actual` and `wanted`.
local function find_miss(selector, side)
  local part, choices = find_failure(selector, side)
  if not part then return nil end
  local actual, wanted = find_slip(part == "types" and { side.type } or side.tags, choices)
  return { part = part, choices = choices, actual = actual, wanted = wanted, side = side, selector = selector }
end

-- A misspelling is the likelier the better the other body fits. A missing tag or an `except` counts only if it does.
local function score_of(miss, other_miss, has_rule)
  if not miss.actual then
    if other_miss or miss.part == "types" then return 0 end
    return miss.part == "except" and 2.75 or 2.6
  end
  local fit = not other_miss and 3 or other_miss.actual and 2 or has_rule[miss.actual] and 0 or 1
  return fit * (show.bare(miss.actual):lower() == show.bare(miss.wanted):lower() and 1.25 or 1)
end

local function find_best_miss(list, a, b)
  local has_rule, best, best_score = {}, nil, 0
  for _, rule in ipairs(list) do
    for _, values in ipairs { rule.a.types or {}, rule.b.types or {}, rule.a.tags or {}, rule.b.tags or {} } do
      for _, value in ipairs(values) do
        has_rule[value] = true
      end
    end
  end
  local function consider(rule, miss, other_miss)
    local score = miss and score_of(miss, other_miss, has_rule) or 0
    if score > best_score then
      best, best_score, miss.rule = miss, score, rule
    end
  end
  for _, rule in ipairs(list) do
    for _, sides in ipairs { { a, b }, { b, a } } do
      local first, second = find_miss(rule.a, sides[1]), find_miss(rule.b, sides[2])
      consider(rule, first, second)
      consider(rule, second, first)
    end
  end
  return best
end

local function describe_miss(miss)
  if miss.actual then
    return ("did you mean %s%s for %s?%s"):format(
      miss.part == "tags" and "the tag " or "",
      show.value(miss.wanted),
      show.value(miss.actual),
      type(miss.actual) ~= type(miss.wanted) and " A number and a string are different types." or ""
    )
  end
  local label = miss.side.label
  if miss.part == "except" then
    return ("except = %s leaves out %s"):format(show.selector(miss.selector.except), label)
  end
  if #miss.choices == 0 then return "an empty list of tags matches no body" end
  local lack = #miss.choices == 1 and "lacks the tag" or "has none of the tags"
  return ("%s %s %s: call body:set_tag(%s, true)"):format(
    label,
    lack,
    show.choices(miss.choices),
    show.value(miss.choices[1])
  )
end

---@param list stc.core.Rule[] none of which matches
---@param a stc.explain.Side
---@param b stc.explain.Side
---@return string
function rules.describe_no_match(list, a, b)
  local shown_a, shown_b = show.value(a.type), show.value(b.type)
  local cause = ("there is no callback for the types %s and %s"):format(shown_a, shown_b)
  local miss = find_best_miss(list, a, b)
  if not miss then return ("%s: register one, such as manager:on_enter(%s, %s, fn)"):format(cause, shown_a, shown_b) end
  if miss.part ~= "types" then cause = ("no rule matches %s and %s"):format(a.label, b.label) end
  return ("%s, but there is %s: %s"):format(cause, show.call(miss.rule), describe_miss(miss))
end

return rules
