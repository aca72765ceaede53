-- Pairs what is drawn (a node and an entity) with what collides (a body).
--
-- Every change of pose is made on a body first and then copied to the node, so the C module checks the arguments and
-- does the maths. An object without a body borrows a shapeless one for that.
local root = (...):match("^(.*)%.")
local check = require(root .. ".check") ---@module "stc.check"
local core = require(root .. ".native") ---@type stc.Core
local sorted_keys = require(root .. ".sorted_keys") ---@module "stc.sorted_keys"

local next = require(root .. ".traversal").next

---@class stc.GameObjectFields
---@field body? stc.Body
---@field node? any by default a table with the arrays `position`, `scale` and `orientation`
---@field entity? any
---@field manager? stc.Manager the body joins it
---@field tags? string[] each body of the object gets them
---@field [any] any for `init`

---@class stc.GameObject
---@field super? stc.GameObject the class that this one extends
---@field package _body? stc.Body
---@field package _node any
---@field package _entity any
---@field package _manager? stc.Manager where a body goes, while there is none to take the place of
---@field package _retired? stc.Body the last body, while there is none
---@field package _tags? table<string, boolean> those set through the object, on or off
---@field package _pose number[][] the arrays handed to `write_node`
---@field [any] any
local GameObject = { __name = "stc.GameObject" }
GameObject.__index = GameObject

local POSITION, SCALE, ORIENTATION = 1, 2, 3
local PART_NAMES = { "position", "scale", "orientation" }
local OBJECT = "a game object"

local spare_body = core.body {}

local function is_class(value) return type(value) == "table" and rawequal(rawget(value, "__index"), value) end

local function is_object(value) return type(value) == "table" and rawget(value, "_pose") ~= nil end

local function is_plain_table(value) return type(value) == "table" and getmetatable(value) == nil end

local HAS_FIELDS = { table = true, userdata = true, cdata = true }

local uniform_scale = { 1, 1, 1 }

-- The numbers of a vec, a quat or a scale, in any of their forms. Returns as pcall does.
local function try_read(name, what, part, value)
  if part == SCALE and not HAS_FIELDS[type(value)] then
    if type(value) ~= "number" then
      return false, ("%s: %s must be one or three numbers, got %s"):format(name, what, core.describe(value))
    end
    uniform_scale[1], uniform_scale[2], uniform_scale[3] = value, value, value
    value = uniform_scale
  end
  return pcall(part == ORIENTATION and core.read_quaternion or core.read_vector, name, what, value)
end

local GETTERS = { spare_body.get_position, spare_body.get_scale, spare_body.get_orientation }
local SETTERS = { spare_body.set_position, spare_body.set_scale, spare_body.set_orientation }

local function read_part(body, part, array)
  array[1], array[2], array[3], array[4] = GETTERS[part](body)
  return array
end

local function read_pose(body, pose)
  return read_part(body, POSITION, pose[1]), read_part(body, SCALE, pose[2]), read_part(body, ORIENTATION, pose[3])
end

-- These two return as pcall does. Trying a node's pose on the spare body first keeps a bad one off the real body.
local function try_part(name, part, value)
  local ok, message = pcall(SETTERS[part], spare_body, value)
  if ok then return true end
  return false, ("%s: cannot use the node's %s (%s)"):format(name, PART_NAMES[part], tostring(message))
end

local function try_pose(name, position, scale, orientation)
  local ok, message = try_part(name, POSITION, position)
  if ok then
    ok, message = try_part(name, SCALE, scale)
  end
  if not ok then return ok, message end
  return try_part(name, ORIENTATION, orientation)
end

-- A fast body, or one that may carry such, must not sweep the way from wherever it was made. Without a position it is
-- left for `init` to place.
local function place(body, position, scale, orientation)
  local move = (body:is_continuous() or body:get_children()[1]) and body.teleport or body.set_position
  if position then move(body, position) end
  body:set_scale(scale):set_orientation(orientation)
end

local function why_not_free(body, object, manager)
  local data, home = body:get_data(), body:get_manager()
  if is_object(data) then
    if data._body == body and not rawequal(data, object) then return "already belongs to another game object" end
  elseif data ~= nil and not is_plain_table(data) then
    return "must have no data, or a table with no metatable as its data, got " .. core.describe(data)
  end
  if manager and home and home ~= manager then return "belongs to another manager" end
end

-- Returns as pcall does. A stand-in finds out whether the body's manager knows the tags, so a refusal changes nothing.
local function try_tags(name, body, manager, tags)
  local ok, stand_in = pcall(core.new_body, name, nil, { type = body and body:get_type(), tags = tags })
  manager = body and (manager or body:get_manager())
  if not (ok and manager) then return ok, stand_in end
  local is_known, message = pcall(manager.add, manager, stand_in)
  if is_known then manager:remove(stand_in) end
  return is_known, not is_known and name .. ": " .. tostring(message):gsub("^add: ", "") or stand_in
end

-- Returns as pcall does. This is the last step that can refuse a body.
local function try_join(name, what, body, object, manager)
  local problem = why_not_free(body, object, manager)
  if problem then return false, ("%s: %s %s"):format(name, what, problem) end
  if not manager then return true end
  local ok, message = pcall(manager.add, manager, body)
  return ok, not ok and name .. ": " .. tostring(message):gsub("^add: ", "")
end

local function is_within(body, ancestor)
  while body and body ~= ancestor do
    body = body:get_parent()
  end
  return body ~= nil
end

-- The local transform is copied, since `attach` rounds it, and loses it at a scale of 0. But setting it would place a
-- disabled body, which is for the script to do when it takes that from its pool.
local function attach_like(body, parent, model)
  local x, y, z, sx, sy, sz, qx, qy, qz, qw = model:get_local_transform()
  body:attach(parent)
  if not body:is_enabled() then return end
  -- One that has grown past the limits of a transform stays as `attach` made it.
  pcall(body.set_local_transform, body, { x, y, z }, { sx, sy, sz }, { qx, qy, qz, qw })
end

-- What the old body ignored, its parent and its children all pass to the new one, which has its pose already.
local function succeed(old, body)
  for _, other in ipairs(core.get_ignored(old)) do
    if other ~= body then body:set_ignored(other, true) end
  end
  local home = old:get_manager()
  if home and home ~= body:get_manager() then return end
  if is_within(body, old) then body:detach() end
  if old:get_parent() and not is_within(old, body) then attach_like(body, old:get_parent(), old) end
  for _, child in ipairs(old:get_children()) do
    attach_like(child, body, child)
  end
end

local RESERVED =
  { _body = true, _node = true, _entity = true, _manager = true, _pose = true, _retired = true, _tags = true }

local function adopt(object, body)
  local data = body:get_data()
  body:set_data(object)
  object._body, object._manager, object._retired = body, nil, nil
  for _, tag in ipairs(object._tags and sorted_keys(object._tags) or {}) do
    body:set_tag(tag, object._tags[tag])
  end
  if not is_plain_table(data) then return end
  for key, value in next, data do
    if not RESERVED[key] then object[key] = value end
  end
end

---A subclass, whose `super` is this class.
---@param name? string shown by `tostring`
---@return stc.GameObject
function GameObject:extend(name)
  check.self(is_class(self), "extend", "a class", self)
  check.value(name == nil or type(name) == "string", "extend", "argument 'name'", "a string", name)
  local class = {}
  -- Lua does not inherit metamethods.
  for key, value in next, self do
    if type(key) == "string" and key:sub(1, 2) == "__" then class[key] = value end
  end
  class.__index, class.__name, class.super = class, name or self.__name, self
  return setmetatable(class, { __index = self })
end

---@param fields? stc.GameObjectFields
---@return stc.GameObject
function GameObject:new(fields)
  check.self(is_class(self), "new", "a class", self)
  if fields == nil then fields = {} end
  check.value(type(fields) == "table", "new", "argument 'fields'", "a table", fields)
  local body, node, manager = fields.body, fields.node, fields.manager
  check.value(body == nil or core.kind_of(body) == "body", "new", "field 'body'", "a body", body)
  check.value(manager == nil or core.kind_of(manager) == "manager", "new", "field 'manager'", "a manager", manager)
  local is_readable = node == nil or type(node) == "table" or self.read_node ~= GameObject.read_node
  check.value(is_readable, "new", "field 'node'", "a table, unless the class overrides read_node", node)

  local pose = { { 0, 0, 0 }, { 1, 1, 1 }, { 0, 0, 0, 1 } }
  if body then read_pose(body, pose) end
  local object = setmetatable({ _node = node, _entity = fields.entity, _manager = manager, _pose = pose }, self)
  if fields.tags ~= nil then
    object._tags = {}
    for _, tag in ipairs(check.result(try_tags("new", body, manager, fields.tags)):get_tags()) do
      object._tags[tag] = true
    end
  end
  local position, scale, orientation = pose[1], pose[2], pose[3]
  if node == nil then
    object._node = { position = { 0, 0, 0 }, scale = { 1, 1, 1 }, orientation = { 0, 0, 0, 1 } }
    object:write_node(position, scale, orientation)
  else
    position, scale, orientation = object:read_node()
  end
  -- A node may leave out a part of its pose, and then gets the body's.
  local is_partial, has_position = not (position and scale and orientation), position ~= nil
  position, scale, orientation = position or pose[1], scale or pose[2], orientation or pose[3]
  if node ~= nil then check.result(try_pose("new", position, scale, orientation)) end

  if body then
    check.result(try_join("new", "field 'body'", body, object, manager))
    if node ~= nil then place(body, has_position and position, scale, orientation) end
    adopt(object, body)
  end
  if is_partial then object:write_node(position, scale, orientation) end
  object:init(fields)
  return object
end

---Runs last in `new`. For a subclass to override.
---@param fields stc.GameObjectFields
function GameObject:init(fields) end -- luacheck: no unused args

---For a subclass to override; stc never calls it.
---@param dt? number
function GameObject:update(dt) end -- luacheck: no unused args

---Override this and `write_node` for an engine's own nodes.
---@return number[] position, number[] scale, number[] orientation
function GameObject:read_node()
  check.self(is_object(self), "read_node", OBJECT, self)
  local node = self._node
  return node.position, node.scale, node.orientation
end

local ARGUMENTS = { "argument 'position'", "argument 'scale'", "argument 'orientation'" }

-- Raw first, then by name: a vector library's __index may refuse numbers.
local function is_array(value) return type(value) == "table" and (rawget(value, 1) ~= nil or value.x == nil) end

-- A part that is the node's own gives no numbers, since there is nothing to write.
local function try_argument(node, part, value)
  if rawequal(node[PART_NAMES[part]], value) then return true end
  return try_read("write_node", ARGUMENTS[part], part, value)
end

-- Writes in place, since the game may hold on to the node's arrays.
local function write_part(node, part, x, y, z, w)
  if not x then return end
  local key = PART_NAMES[part]
  local target = node[key]
  if not HAS_FIELDS[type(target)] then
    node[key] = { x, y, z, w }
  elseif is_array(target) then
    target[1], target[2], target[3] = x, y, z
    if w then target[4] = w end
  else
    target.x, target.y, target.z = x, y, z
    if w then target.w = w end
  end
end

---The arrays are used again for the next call: copy their numbers.
---@param position number[]
---@param scale number[]
---@param orientation number[]
function GameObject:write_node(position, scale, orientation)
  check.self(is_object(self), "write_node", OBJECT, self)
  local node = self._node
  local x, y, z = check.result(try_argument(node, POSITION, position))
  local sx, sy, sz = check.result(try_argument(node, SCALE, scale))
  local qx, qy, qz, qw = check.result(try_argument(node, ORIENTATION, orientation))
  write_part(node, POSITION, x, y, z)
  write_part(node, SCALE, sx, sy, sz)
  write_part(node, ORIENTATION, qx, qy, qz, qw)
end

---@return stc.Body?
function GameObject:get_body()
  check.self(is_object(self), "get_body", OBJECT, self)
  return self._body
end

---The new body takes the object's pose and the old one's ignores and its place in its manager and family. `false`
---leaves the object without one. The old body keeps the object as its data, for the sake of its exits.
---@param body stc.Body|false
---@return self
function GameObject:set_body(body)
  check.self(is_object(self), "set_body", OBJECT, self)
  check.value(body == false or core.kind_of(body) == "body", "set_body", "argument 'body'", "a body or false", body)
  local old = self._body
  if (body or nil) == old then return self end
  local manager = old and old:get_manager() or self._manager
  if body then
    if not old then check.result(try_pose("set_body", self:read_node())) end
    if self._tags then check.result(try_tags("set_body", body, manager, sorted_keys(self._tags))) end
    check.result(try_join("set_body", "argument 'body'", body, self, manager))
    place(body, read_pose(old or spare_body, { {}, {}, {} }))
    local last = old or self._retired
    if last and last ~= body and rawequal(last:get_data(), self) then
      if not old then place(last, read_pose(body, { {}, {}, {} })) end
      succeed(last, body)
    end
  end
  if old and manager then check.result(pcall(manager.remove, manager, old)) end
  if old and old:get_parent() then check.result(pcall(old.detach, old)) end
  self._body, self._manager, self._retired = nil, manager, old
  if body then adopt(self, body) end
  return self
end

---@return any
function GameObject:get_node()
  check.self(is_object(self), "get_node", OBJECT, self)
  return self._node
end

---@return any
function GameObject:get_entity()
  check.self(is_object(self), "get_entity", OBJECT, self)
  return self._entity
end

---@param entity any
---@return self
function GameObject:set_entity(entity)
  check.self(is_object(self), "set_entity", OBJECT, self)
  self._entity = entity
  return self
end

---Sets a tag on the body, and on any that later replaces it.
---@param tag string
---@param on boolean
---@return self
function GameObject:set_tag(tag, on)
  check.self(is_object(self), "set_tag", OBJECT, self)
  local body = self._body or spare_body
  check.result(pcall(body.set_tag, body, tag, on))
  self._tags = self._tags or {}
  self._tags[tag] = body:has_tag(tag)
  spare_body:set_tag(tag, false)
  return self
end

---@param tag string
---@return boolean
function GameObject:has_tag(tag)
  check.self(is_object(self), "has_tag", OBJECT, self)
  local is_on_body = check.result(pcall(spare_body.has_tag, self._body or spare_body, tag))
  return is_on_body or (not self._body and self._tags ~= nil and self._tags[tag] == true)
end

---@return string[] tags sorted
function GameObject:get_tags()
  check.self(is_object(self), "get_tags", OBJECT, self)
  if self._body then return self._body:get_tags() end
  local tags = {}
  for _, tag in ipairs(sorted_keys(self._tags or {})) do
    tags[#tags + 1] = self._tags[tag] and tag or nil
  end
  return tags
end

local function getter(name, part)
  local what = "the node's " .. PART_NAMES[part]
  return function(self)
    check.self(is_object(self), name, OBJECT, self)
    if self._body then return GETTERS[part](self._body) end
    local x, y, z, w = check.result(try_read(name, what, part, (select(part, self:read_node()))))
    if part == ORIENTATION then return x, y, z, w end
    return x, y, z
  end
end

-- The node's other two parts are left as they are: they may be waiting for synchronize_body.
local function setter(name, part, needs_position)
  local change = spare_body[name]
  return function(self, ...)
    check.self(is_object(self), name, OBJECT, self)
    local position, scale, orientation = self:read_node()
    local body = self._body or spare_body
    if body == spare_body then check.result(try_part(name, part, (select(part, position, scale, orientation)))) end
    if body == spare_body and needs_position then check.result(try_part(name, POSITION, position)) end
    check.result(pcall(change, body, ...))
    local new = read_part(body, part, self._pose[part])
    self:write_node(
      part == POSITION and new or position,
      part == SCALE and new or scale,
      part == ORIENTATION and new or orientation
    )
    return self
  end
end

---@type fun(self: stc.GameObject): number, number, number
GameObject.get_position = getter("get_position", POSITION)
---@type fun(self: stc.GameObject): number, number, number
GameObject.get_scale = getter("get_scale", SCALE)
---@type fun(self: stc.GameObject): number, number, number, number
GameObject.get_orientation = getter("get_orientation", ORIENTATION)
---@type fun(self: stc.GameObject, x: number|stc.Vec, y?: number, z?: number): stc.GameObject
GameObject.set_position = setter("set_position", POSITION)
---@type fun(self: stc.GameObject, dx: number|stc.Vec, dy?: number, dz?: number): stc.GameObject
GameObject.translate = setter("translate", POSITION)
---@type fun(self: stc.GameObject, x: number|stc.Vec, y?: number, z?: number): stc.GameObject
GameObject.teleport = setter("teleport", POSITION)
---@type fun(self: stc.GameObject, x: number|stc.Vec, y?: number, z?: number): stc.GameObject
GameObject.set_scale = setter("set_scale", SCALE)
---@type fun(self: stc.GameObject, x: number|stc.Quat, y?: number, z?: number, w?: number): stc.GameObject
GameObject.set_orientation = setter("set_orientation", ORIENTATION)
---@type fun(self: stc.GameObject, angle: number, ax: number|stc.Vec, ay?: number, az?: number): stc.GameObject
GameObject.set_angle_axis = setter("set_angle_axis", ORIENTATION)
---@type fun(self: stc.GameObject, angle: number, ax: number|stc.Vec, ay?: number, az?: number): stc.GameObject
GameObject.rotate = setter("rotate", ORIENTATION)
---@type fun(self: stc.GameObject, x: number|stc.Vec, y?: number|stc.Vec, z?: number, up?: stc.Vec): stc.GameObject
GameObject.look_at = setter("look_at", ORIENTATION, true)

---Copies the node's pose to the body.
---@return self
function GameObject:synchronize_body()
  check.self(is_object(self), "synchronize_body", OBJECT, self)
  local body = self._body
  if not body then return self end
  local position, scale, orientation = self:read_node()
  check.result(try_pose("synchronize_body", position, scale, orientation))
  body:set_position(position):set_scale(scale):set_orientation(orientation)
  return self
end

---Copies the body's pose to the node.
---@return self
function GameObject:synchronize_node()
  check.self(is_object(self), "synchronize_node", OBJECT, self)
  if self._body then self:write_node(read_pose(self._body, self._pose)) end
  return self
end

---Takes the body out of its manager.
---@return self
function GameObject:destroy()
  check.self(is_object(self), "destroy", OBJECT, self)
  local manager = self._body and self._body:get_manager()
  if manager then check.result(pcall(manager.remove, manager, self._body)) end
  self._manager = nil
  return self
end

---@return string
function GameObject:__tostring()
  check.self(is_object(self), "__tostring", OBJECT, self)
  return self.__name .. " (" .. (self._body and tostring(self._body) or "no body") .. ")"
end

return GameObject
