-- manager:explain: the first true reason why two bodies do or don't get a callback, and what to do about it.
local root = (...):match("^(.*)%.")
local check = require(root .. ".check") ---@module "stc.check"
local core = require(root .. ".native") ---@type stc.Core

local next = require(root .. ".traversal").next

local function type_text(body_type) return type(body_type) == "string" and body_type or ("%.0f"):format(body_type) end

local function show_type(body_type)
  return type(body_type) == "string" and check.quote(body_type) or type_text(body_type)
end

local function show_call(kind, type_a, type_b)
  return ("on_%s(%s, %s)"):format(kind, show_type(type_a), show_type(type_b))
end

local function show_body(body, ordinal)
  local name = body:get_name()
  local label = name and "body " .. check.quote(name) or "the " .. ordinal .. " body"
  return label .. " (type " .. show_type(body:get_type()) .. ")"
end

local function show_shape(shape)
  local kind, name = core.shape_types[shape:get_type()] or "script-defined shape", shape:get_name()
  return name and kind .. " " .. check.quote(name) or kind
end

-- What can be wrong with one body alone, in the order in which it is reported.
local BODY_FAULTS = {
  function(manager, body)
    if manager:has(body) then return nil end
    if not body:get_manager() then return "is not in this manager: add it with manager:add(body)" end
    return "is not in this manager but in another: remove it there, then add it with manager:add(body)"
  end,
  function(_, body) return not body:is_enabled() and "is disabled: call body:set_enabled(true)" end,
  function(_, body) return #body:get_shapes() == 0 and "has no shapes: give it one with body:add_shape(shape)" end,
}

local function is_near_miss(actual, wanted)
  if actual == wanted then return false end
  if type(actual) ~= "string" or type(wanted) ~= "string" then return type_text(actual) == type_text(wanted) end
  return core.suggest(actual, { wanted }) ~= nil
end

-- The rule that comes nearest to fitting, as { rule, actual, wanted }. A rule that fits the other type is best.
local function find_near_miss(rules, type_a, type_b)
  local has_rule, best, best_score = {}, nil, 0
  for _, rule in ipairs(rules) do
    has_rule[rule[1]], has_rule[rule[2]] = true, true
  end
  local function consider(rule, actual, wanted, other, other_wanted)
    if not is_near_miss(actual, wanted) then return end
    local fit = other == other_wanted and 3 or is_near_miss(other, other_wanted) and 2 or has_rule[actual] and 0 or 1
    local same_letters = type_text(actual):lower() == type_text(wanted):lower()
    local score = fit * (same_letters and 1.25 or 1)
    if score > best_score then
      best, best_score = { rule = rule, actual = actual, wanted = wanted }, score
    end
  end
  for _, rule in ipairs(rules) do
    for side = 1, 2 do
      consider(rule, type_a, rule[side], type_b, rule[3 - side])
      consider(rule, type_b, rule[side], type_a, rule[3 - side])
    end
  end
  return best
end

local function explain_no_callback(rules, type_a, type_b)
  local shown_a, shown_b = show_type(type_a), show_type(type_b)
  local cause = ("there is no callback for the types %s and %s"):format(shown_a, shown_b)
  local miss = find_near_miss(rules, type_a, type_b)
  if not miss then return ("%s: register one, such as manager:on_enter(%s, %s, fn)"):format(cause, shown_a, shown_b) end
  return ("%s, but there is %s: did you mean %s for %s?%s"):format(
    cause,
    show_call(miss.rule[3], miss.rule[1], miss.rule[2]),
    show_type(miss.wanted),
    show_type(miss.actual),
    type(miss.actual) ~= type(miss.wanted) and " A number and a string are different types." or ""
  )
end

-- The callbacks for two types, by kind, as they were registered.
local function find_callbacks(rules, type_a, type_b)
  local callbacks = {}
  for _, rule in ipairs(rules) do
    if (rule[1] == type_a and rule[2] == type_b) or (rule[1] == type_b and rule[2] == type_a) then
      callbacks[rule[3]] = show_call(rule[3], rule[1], rule[2])
    end
  end
  return callbacks
end

local function find_entered_pair(manager, a, b)
  for _, pair in ipairs(core.get_pairs(manager)) do
    if (pair.a == a and pair.b == b) or (pair.a == b and pair.b == a) then return pair end
  end
  return nil
end

local function is_built_in(shape) return core.shape_types[shape:get_type()] ~= nil end

-- Script-defined shapes have no distance.
local function list_measurable_shapes(body)
  local shapes = {}
  for _, shape in ipairs(body:get_world_shapes()) do
    if is_built_in(shape) then shapes[#shapes + 1] = shape end
  end
  return shapes
end

local function find_nearest_shape(shapes, target)
  local nearest, gap = nil, math.huge
  for _, shape in ipairs(shapes) do
    local distance = shape:get_distance(target)
    if distance and distance < gap then
      nearest, gap = shape, distance
    end
  end
  return nearest, gap
end

-- There may be no answer. A body searches its shapes through a tree, which spares trying every pair.
local function find_nearest_shapes(a, b)
  local shapes_b = list_measurable_shapes(b)
  local shape_a = find_nearest_shape(list_measurable_shapes(a), core.body { shapes = shapes_b })
  if not shape_a then return nil end
  local shape_b, gap = find_nearest_shape(shapes_b, shape_a)
  return gap, shape_a, shape_b
end

local function is_within_mesh_bounds(shape, mesh)
  if mesh:get_type() ~= core.MESH then return false end
  local inner, outer = { shape:get_bounds() }, { mesh:get_bounds() }
  for axis = 1, 3 do
    if inner[axis] < outer[axis] or inner[axis + 3] > outer[axis + 3] then return false end
  end
  return true
end

-- The gap, and how to close it.
local function describe_gap(a, b)
  local gap, shape_a, shape_b = find_nearest_shapes(a, b)
  if not (gap and shape_a and shape_b) then
    return "are apart, says the collision test of a script-defined shape", "move them closer, or check that test"
  end
  local text = ("are apart by %s, between the %s of the first and the %s of the second"):format(
    check.format_number("%.5g", gap),
    show_shape(shape_a),
    show_shape(shape_b)
  )
  if is_within_mesh_bounds(shape_a, shape_b) or is_within_mesh_bounds(shape_b, shape_a) then
    return text, "a mesh is hollow, so use a hull if its inside should count"
  end
  return text, "move them closer, or make a shape larger"
end

local function list_effects(callbacks, is_enter_spent)
  local effects = {}
  if callbacks.enter then
    local spent = " does not fire, for they have met already: it waits until they part and meet again"
    effects[#effects + 1] = callbacks.enter .. (is_enter_spent and spent or " fires at the next check")
  end
  if callbacks.collision then effects[#effects + 1] = callbacks.collision .. " fires at every check" end
  if callbacks.exit then effects[#effects + 1] = callbacks.exit .. " fires when they part" end
  return table.concat(effects, "; ")
end

local function explain_apart(manager, a, b, callbacks, have_met)
  local text, fix = describe_gap(a, b)
  local on_path, by_walking = core.get_outlook(manager, a, b)
  if on_path or by_walking then
    local how = on_path and "on the path of a continuous body" or "in move_by"
    return ("%s, but count as touching, for they met %s: %s"):format(text, how, list_effects(callbacks, have_met))
  end
  if not have_met then return text .. ": " .. fix end
  local exit = callbacks.exit and ", so " .. callbacks.exit .. " fires once a check finds them parted" or ""
  return text .. "; they met in the last check" .. exit
end

local function explain_touching(shapes, callbacks, have_met)
  return ("are touching, the %s of the first and the %s of the second: %s"):format(
    show_shape(shapes[1]),
    show_shape(shapes[2]),
    list_effects(callbacks, have_met)
  )
end

local function first_cause(manager, a, b, rules, have_met)
  local name_a, name_b = show_body(a, "first"), show_body(b, "second")
  if a == b then return name_a .. " was given twice, and a body never meets itself: pass two different bodies" end
  for _, find_fault in ipairs(BODY_FAULTS) do
    local fault_a, fault_b = find_fault(manager, a), find_fault(manager, b)
    if fault_a then return name_a .. " " .. fault_a end
    if fault_b then return name_b .. " " .. fault_b end
  end

  local both = name_a .. " and " .. name_b .. " "
  if a:is_ignored(b) then return both .. "are ignored by each other: call a:set_ignored(b, false)" end
  local callbacks = find_callbacks(rules, a:get_type(), b:get_type())
  if not next(callbacks) then return explain_no_callback(rules, a:get_type(), b:get_type()) end

  local ok, touching = pcall(a.get_touching_shapes, a, b)
  if not ok then return both .. "cannot be tested: " .. tostring(touching) end
  if touching[1] then return both .. explain_touching(touching[1], callbacks, have_met) end
  return both .. explain_apart(manager, a, b, callbacks, have_met)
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
  local rules, pair = core.get_rules(manager), find_entered_pair(manager, a, b)
  local cause = first_cause(manager, a, b, rules, pair and not pair.is_broken)
  local exit = pair and pair.is_broken and find_callbacks(rules, pair.one_type, pair.other_type).exit
  return exit and ("%s (their last meeting was broken off, so first %s fires)"):format(cause, exit) or cause
end

return explain
