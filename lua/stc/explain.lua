-- manager:explain: the first true reason why two bodies do or don't get a callback, and what to do about it.
local root = (...):match("^(.*)%.")
local check = require(root .. ".check") ---@module "stc.check"
local core = require(root .. ".native") ---@type stc.Core
local geometry = require(root .. ".explain.geometry") ---@module "stc.explain.geometry"
local rules = require(root .. ".explain.rules") ---@module "stc.explain.rules"
local show = require(root .. ".explain.show") ---@module "stc.explain.show"

-- The body, and then its ancestors up to the root.
local function lineage(body)
  local list = {}
  while body do
    list[#list + 1], body = body, body:get_parent()
  end
  return list
end

-- What can be wrong with one body alone, in the order in which it is reported.
local BODY_FAULTS = {
  function(manager, body)
    if manager:has(body) then return nil end
    local cure = body:get_parent() and "add the root of its family" or "add it with manager:add(body)"
    if not body:get_manager() then return "is not in this manager: " .. cure end
    return "is not in this manager but in another: remove it there, then " .. cure
  end,
  function(_, body) return not body:is_enabled() and "is disabled: call body:set_enabled(true)" end,
  function(_, body)
    for _, ancestor in ipairs(lineage(body)) do
      if not ancestor:is_enabled() then
        return ("is hidden by a disabled ancestor, %s: call set_enabled(true) on that"):format(
          show.body(ancestor, "a body")
        )
      end
    end
  end,
  function(_, body) return #body:get_shapes() == 0 and "has no shapes: give it one with body:add_shape(shape)" end,
}

-- Why two bodies pass through each other whatever the rules say, if they do.
local function describe_ignoring(a, b)
  local line_a, line_b, is_above_b = lineage(a), lineage(b), {}
  if line_a[#line_a] == line_b[#line_b] then
    return "are of one family, whose bodies ignore each other: detach one if they should meet"
  end
  for _, body in ipairs(line_b) do
    is_above_b[body] = true
  end
  for _, body in ipairs(line_a) do
    for _, other in ipairs(core.get_ignored(body)) do
      if body == a and other == b then return "are ignored by each other: call a:set_ignored(b, false)" end
      if is_above_b[other] then
        local text = "are ignored by each other through an ancestor: undo set_ignored between %s and %s"
        return text:format(show.body(body, "a body"), show.body(other, "a body"))
      end
    end
  end
end

-- A case holds the manager, `a` and `b`, all its `rules`, and the `pair` that has entered, if there is one.
local function matches_now(case, rule) return rules.matches(rule, case.side_a, case.side_b) end

local function has_entered_for(case, rule)
  local pair = case.pair
  if not pair then return false end
  return rules.matches(rule, { type = pair.type_a, tags = pair.tags_a }, { type = pair.type_b, tags = pair.tags_b })
end

local function have_met(case) return case.pair and not case.pair.is_broken end

local function list_exits(case, is_wanted)
  local exits = {}
  for _, rule in ipairs(case.rules) do
    if rule.kind == "exit" and has_entered_for(case, rule) and is_wanted(rule) then
      exits[#exits + 1] = show.rule(rule)
    end
  end
  return exits[1] and table.concat(exits, " and ") .. (exits[2] and " fire" or " fires")
end

local EFFECTS =
  { enter = " fires at the next check", collision = " fires at every check", exit = " fires when they part" }
local SPENT = " does not fire, for they have met already: it waits until they part and meet again"

local function list_effects(case)
  local effects = {}
  for _, kind in ipairs { "enter", "collision", "exit" } do
    for _, rule in ipairs(case.rules) do
      if rule.kind == kind and matches_now(case, rule) then
        local is_spent = kind == "enter" and have_met(case) and has_entered_for(case, rule)
        effects[#effects + 1] = show.rule(rule) .. (is_spent and SPENT or EFFECTS[kind])
      end
    end
  end
  return effects[1] and table.concat(effects, "; ")
    or "their only rule is a listener without callbacks, so nothing fires"
end

local function explain_apart(case)
  local text, fix = geometry.describe_gap(case.a, case.b)
  local on_path, by_walking, has_jumped = core.get_outlook(case.manager, case.a, case.b)
  if on_path or by_walking then
    local how = on_path and "on the path of a continuous body" or "in move_by"
    return ("%s, but count as touching, for they met %s: %s"):format(text, how, list_effects(case))
  end
  if has_jumped then
    local jump = "%s, and the %s is not continuous and has jumped right over the other's path: make it continuous too"
    return jump:format(text, case.a:is_continuous() and "second" or "first")
  end
  if not have_met(case) then return text .. ": " .. fix end
  local exits = list_exits(case, function(rule) return matches_now(case, rule) end)
  return text
    .. "; they met in the last check"
    .. (exits and ", so " .. exits .. " once a check finds them parted" or "")
end

local function has_rule(case)
  for _, rule in ipairs(case.rules) do
    if matches_now(case, rule) then return true end
  end
  return false
end

local function first_cause(case)
  local a, b, name_a, name_b = case.a, case.b, case.side_a.label, case.side_b.label
  if a == b then return name_a .. " was given twice, and a body never meets itself: pass two different bodies" end
  for _, find_fault in ipairs(BODY_FAULTS) do
    local fault_a, fault_b = find_fault(case.manager, a), find_fault(case.manager, b)
    if fault_a then return name_a .. " " .. fault_a end
    if fault_b then return name_b .. " " .. fault_b end
  end

  local both, ignoring = name_a .. " and " .. name_b .. " ", describe_ignoring(a, b)
  if ignoring then return both .. ignoring end
  if not has_rule(case) then return rules.describe_no_match(case.rules, case.side_a, case.side_b) end

  local ok, touch = pcall(geometry.describe_touch, a, b)
  if not ok then return both .. "cannot be tested: " .. tostring(touch) end
  return both .. (touch and touch .. ": " .. list_effects(case) or explain_apart(case))
end

local function describe_exits_due(case)
  local is_broken = not have_met(case)
  local exits = list_exits(case, function(rule) return is_broken or not matches_now(case, rule) end)
  local reason = is_broken and "their last meeting was broken off" or "their tags have changed"
  return exits and (" (%s, so first %s)"):format(reason, exits) or ""
end

local function side_of(body, nameless)
  return { type = body:get_type(), tags = body:get_tags(), label = show.body(body, nameless) }
end

---A sentence on why two bodies do or don't get a callback.
---@param manager stc.Manager
---@param a stc.Body
---@param b stc.Body
---@return string
local function explain(manager, a, b)
  check.self(core.kind_of(manager) == "manager", "explain", "a manager", manager)
  check.value(core.kind_of(a) == "body", "explain", "argument 'a'", "a body", a)
  check.value(core.kind_of(b) == "body", "explain", "argument 'b'", "a body", b)
  local case = { manager = manager, a = a, b = b, rules = core.get_rules(manager), pair = core.get_pair(manager, a, b) }
  table.sort(case.rules, function(one, other) return one.serial < other.serial end)
  case.side_a, case.side_b = side_of(a, "the first body"), side_of(b, "the second body")
  return first_cause(case) .. describe_exits_due(case)
end

return explain
