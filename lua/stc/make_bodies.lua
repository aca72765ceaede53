-- Bodies from the nodes of a glTF scene.
local root = (...):match("^(.*)%.")
local check = require(root .. ".check") ---@module "stc.check"
local core = require(root .. ".native") ---@type stc.Core

local next = require(root .. ".traversal").next

---@alias stc.ColliderKind "mesh"|"solid"|"hull"|"box"|"none"

---What a node gets unless its extras say otherwise.
---@class stc.BodyDefaults
---@field type? string|integer
---@field tags? string[]
---@field collider? stc.ColliderKind

local COLLIDERS = { "mesh", "solid", "hull", "box", "none" }

---A box or a hull has no triangles to tell materials apart, so it gets one only if the whole mesh has it.
local function only_material(mesh)
  local materials = type(mesh.materials) == "table" and mesh.materials or {}
  local first = rawget(materials, 1)
  for _, material in next, materials do
    if material ~= first then return nil end
  end
  return first or nil
end

-- The makers of shapes return as pcall does, with messages that have no line of this file in them.
local makers = {}

local function make_mesh(mesh, solid)
  return pcall(
    core.mesh,
    { vertices = mesh.vertices, indices = mesh.indices, materials = mesh.materials, solid = solid }
  )
end

function makers.mesh(mesh) return make_mesh(mesh, nil) end

function makers.solid(mesh) return make_mesh(mesh, true) end

function makers.hull(mesh) return pcall(core.hull, { points = mesh.vertices, material = only_material(mesh) }) end

function makers.box(mesh)
  local low, high, count = { math.huge, math.huge, math.huge }, { -math.huge, -math.huge, -math.huge }, 0
  local vertices = type(mesh.vertices) == "table" and mesh.vertices or {}
  local value = rawget(vertices, 1)
  while type(value) == "number" and value == value do
    local k = count % 3 + 1
    if value < low[k] then low[k] = value end
    if value > high[k] then high[k] = value end
    count = count + 1
    value = rawget(vertices, count + 1)
  end
  if value ~= nil or count == 0 or count % 3 ~= 0 then
    return false, "field 'vertices' of its mesh must be a flat list of numbers, 3 for each point"
  end
  local center, half_extents = {}, {}
  for k = 1, 3 do
    center[k], half_extents[k] = (low[k] + high[k]) / 2, (high[k] - low[k]) / 2
  end
  return pcall(core.obb, { center = center, half_extents = half_extents, material = only_material(mesh) })
end

function makers.none() return true, nil end

---@return string? message
local function collider_fault(collider)
  if makers[collider] then return nil end
  local hint = type(collider) == "string" and core.suggestion(collider, COLLIDERS, "the colliders are") or ""
  return "field 'collider' must name a collider, got " .. core.describe(collider) .. hint
end

---Blender has no property that is a list of strings.
local function split_tags(text)
  local tags = {}
  for piece in text:gmatch("[^,]+") do
    local first = piece:find("[^ \t\r\n]")
    tags[#tags + 1] = first and piece:match(".*[^ \t\r\n]", first)
  end
  return tags
end

local function choose(extras, defaults, key)
  if type(extras) == "table" and extras[key] ~= nil then return extras[key] end
  return defaults[key]
end

---@param shapes table<string, table<table, stc.Shape>> those made so far, by collider and mesh
---@return boolean ok, stc.Body|string body or the message
local function make_body(context, node, defaults, shapes)
  local mesh, extras = node.mesh, node.extras
  if type(mesh) ~= "table" then
    return false, context .. ": field 'mesh' must be a table, got " .. core.describe(mesh)
  end
  local collider, tags = choose(extras, defaults, "collider"), choose(extras, defaults, "tags")
  local fault = collider_fault(collider)
  if fault then return false, context .. ": " .. fault end
  if not shapes[collider][mesh] then
    local ok, shape = makers[collider](mesh)
    if not ok then return false, context .. ": " .. tostring(shape) end
    shapes[collider][mesh] = shape
  end
  return pcall(core.new_body, context, nil, {
    name = node.name,
    type = choose(extras, defaults, "type"),
    tags = type(tags) == "string" and split_tags(tags) or tags,
    position = node.position,
    scale = node.scale,
    orientation = node.orientation,
    shapes = { shapes[collider][mesh] },
    data = extras == nil and {} or core.copy_deeply(extras),
  })
end

---@return integer? length nil for what is not a list
local function length_of(list)
  if type(list) ~= "table" then return nil end
  local count = 0
  for _ in next, list do
    count = count + 1
    if rawget(list, count) == nil then return nil end
  end
  return count
end

---A body for each node that has a mesh. The `type`, `tags` and `collider` of its extras replace the defaults.
---@param nodes stc.GltfNode[] the second result of `stc.load_gltf`, or some of them
---@param defaults? stc.BodyDefaults
---@return stc.Body[] bodies in no manager yet
local function make_bodies(nodes, defaults)
  local count = length_of(nodes)
  check.value(count, "make_bodies", "argument 'nodes'", "a list of nodes (the second result of load_gltf)", nodes)
  if defaults == nil then defaults = {} end
  check.value(type(defaults) == "table", "make_bodies", "argument 'defaults'", "a table", defaults)
  check.fields("make_bodies", defaults, { "type", "tags", "collider" })
  local usual = { type = defaults.type, tags = defaults.tags }
  check.result(pcall(core.new_body, "make_bodies: argument 'defaults'", nil, usual, true))
  usual.collider = choose(defaults, { collider = "mesh" }, "collider")
  local fault = collider_fault(usual.collider)
  if fault then error("make_bodies: argument 'defaults': " .. fault, 2) end

  local bodies, shapes = {}, {}
  for _, collider in ipairs(COLLIDERS) do
    shapes[collider] = {}
  end
  for i = 1, count do
    local node = rawget(nodes, i)
    check.value(type(node) == "table", "make_bodies", "node " .. i, "a table", node)
    if node.mesh ~= nil then
      local context = "make_bodies: node " .. i .. (type(node.name) == "string" and " ('" .. node.name .. "')" or "")
      bodies[#bodies + 1] = check.result(make_body(context, node, usual, shapes))
    end
  end
  return bodies
end

return make_bodies
