-- A body that is one ball, and its family. Nothing turns, and a scale is one factor.
local Body = {}
Body.__index = Body

-- Itself and its descendants, depth first.
function Body:subtree(list)
  list = list or {}
  list[#list + 1] = self
  for _, child in ipairs(self.children) do
    child:subtree(list)
  end
  return list
end

function Body:root() return self.parent and self.parent:root() or self end

function Body:is_shown() return self.enabled and (not self.parent or self.parent:is_shown()) end

function Body:passes_through(other)
  if self:root() == other:root() then return true end
  local mine = self
  while mine do
    local its = other
    while its do
      if mine.ignored[its] then return true end
      its = its.parent
    end
    mine = mine.parent
  end
  return false
end

function Body:break_pairs() self.breaks = self.breaks + 1 end

function Body:begin_anew()
  self.was, self.is_anew = self.position, true
end

-- It has been removed, or hidden.
function Body:vanish()
  self:break_pairs()
  self.is_placed, self.spared = false, {}
end

-- Runs `change`, and then deals with the bodies that it has hidden or shown.
local function watch_visibility(top, change)
  local bodies, was_shown = top:subtree(), {}
  for i, body in ipairs(bodies) do
    was_shown[i] = body:is_shown()
  end
  change()
  for i, body in ipairs(bodies) do
    if was_shown[i] and not body:is_shown() then body:vanish() end
    if body:is_shown() and not was_shown[i] then body:begin_anew() end
  end
end

-- The pose ------------------------------------------------------------------------------------------------------------

local function note_local_pose(body)
  local parent = body.parent
  if not parent then return end
  body.offset, body.local_scale = {}, body.scale / parent.scale
  for k = 1, 3 do
    body.offset[k] = (body.position[k] - parent.position[k]) / parent.scale
  end
end

local function follow_parent(body)
  local parent, position = body.parent, {}
  for k = 1, 3 do
    position[k] = parent.position[k] + body.offset[k] * parent.scale
  end
  body.position, body.scale = position, parent.scale * body.local_scale
  body.radius = body.local_radius * body.scale
end

local function pose_changed(top)
  note_local_pose(top)
  for i, body in ipairs(top:subtree()) do
    if i > 1 then follow_parent(body) end
  end
end

local function moved(top, places)
  pose_changed(top)
  top.is_placed = true
  for _, body in ipairs(places and top:subtree() or {}) do
    body:begin_anew()
  end
end

function Body:get_position() return self.position[1], self.position[2], self.position[3] end

function Body:set_position(x, y, z)
  self.position = { x, y, z }
  moved(self, not self.is_placed)
end

function Body:translate(dx, dy, dz)
  self.position = { self.position[1] + dx, self.position[2] + dy, self.position[3] + dz }
  moved(self, false)
end

function Body:teleport(x, y, z)
  self.position = { x, y, z }
  moved(self, true)
  for _, body in ipairs(self:subtree()) do
    body:break_pairs()
    body.spared = body.touched
  end
end

function Body:set_local_transform(offset)
  assert(self.parent, "the body has no parent")
  self.offset, self.local_scale = offset, 1
  follow_parent(self)
  moved(self, not self.is_placed)
end

function Body:set_scale(scale)
  self.scale, self.radius = scale, self.local_radius * scale
  pose_changed(self)
end

-- The rest ------------------------------------------------------------------------------------------------------------

function Body:get_name() return self.name end

function Body:get_manager() return self.manager end

function Body:get_parent() return self.parent end

function Body:get_children() return { (table.unpack or unpack)(self.children) } end

function Body:set_type(type)
  if type ~= self.type then self:break_pairs() end
  self.type = type
end

-- The set is replaced, since pairs remember the one that they were found with.
function Body:set_tag(tag, on)
  local tags = {}
  for old in pairs(self.tags) do
    tags[old] = true
  end
  tags[tag] = on or nil
  self.tags = tags
end

function Body:set_enabled(enabled)
  watch_visibility(self, function() self.enabled = enabled end)
end

function Body:set_continuous(continuous)
  if continuous and not self.continuous then self:begin_anew() end
  self.continuous = continuous
end

function Body:set_ignored(other, ignored)
  self.ignored[other], other.ignored[self] = ignored, ignored
end

local function leave_parent(body)
  for i, sibling in ipairs(body.parent and body.parent.children or {}) do
    if sibling == body then table.remove(body.parent.children, i) end
  end
  body.parent = nil
end

function Body:detach()
  watch_visibility(self, function() leave_parent(self) end)
end

function Body:attach(parent)
  for _, body in ipairs(self:subtree()) do
    assert(body ~= parent, "a cycle")
  end
  assert(not (self.manager and parent.manager) or self.manager == parent.manager, "a body of another manager")
  if parent == self.parent then return end
  watch_visibility(self, function()
    leave_parent(self)
    self.parent = parent
    table.insert(parent.children, self)
  end)
  note_local_pose(self)
  if parent.manager and not self.manager then parent.manager:take_in(self) end
  if self.manager and not parent.manager then self.manager:put_out(self) end
end

return function(fields)
  local body = { name = fields.name, type = fields.type, continuous = fields.continuous, enabled = true, scale = 1 }
  body.position, body.is_placed = fields.position or { 0, 0, 0 }, fields.position ~= nil
  body.radius, body.local_radius = fields.shapes[1].radius, fields.shapes[1].radius
  body.breaks, body.tags, body.ignored, body.children, body.touched, body.spared = 0, {}, {}, {}, {}, {}
  for _, tag in ipairs(fields.tags or {}) do
    body.tags[tag] = true
  end
  return setmetatable(body, Body)
end
