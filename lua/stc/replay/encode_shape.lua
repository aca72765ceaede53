-- Writes a shape as { kind, params }, with the params that get_params gives, but for these:
--
--   capsule           has byTips if it is scaled from tip to tip
--   hull              wireframe, in the place of points
--   mesh              its vertices are packed, its materials are [first triangle, material] for each run, and its
--                     indices stand beside its params
--   grid, heightfield those of core.get_terrain_params, and the index of its terrain
--   script-defined    has kind 0, and only its name
local root = (...):match("^(.*)%.replay%.")
local core = require(root .. ".native") ---@type stc.Core
local json = require(root .. ".replay.json") ---@module "stc.replay.json"

local ADJUSTMENTS = {}

-- Its params do not tell whether a capsule is scaled from tip to tip or between its caps, but a squashed copy does.
function ADJUSTMENTS.capsule(params, shape)
  local c, q = params.center, params.orientation
  local upright =
    shape:get_transformed_copy({ -c[1], -c[2], -c[3] }):get_transformed_copy(nil, 1, { -q[1], -q[2], -q[3], q[4] })
  local squashed = upright:get_transformed_copy(nil, { 1, 0.5, 1 }):get_params()
  params.byTips = squashed.height < (params.height + params.radius) / 2 or nil
end

function ADJUSTMENTS.hull(params, shape)
  params.points, params.wireframe = nil, core.get_wireframe(shape)
end

---@param params table<string, any>
function ADJUSTMENTS.mesh(params)
  local runs = {}
  for triangle, material in ipairs(params.materials or {}) do
    if material ~= params.materials[triangle - 1] then runs[#runs + 1] = { triangle, material } end
  end
  params.vertices, params.materials = core.pack_numbers(params.vertices), runs
end

local function params_of(shape, index)
  local kind_name, geometry = core.shape_types[shape:get_type()], core.get_terrain(shape)
  if not kind_name then return { name = shape:get_name() } end
  local params = geometry and core.get_terrain_params(shape) or shape:get_params()
  if geometry then
    params.name, params.material, params.terrain = shape:get_name(), shape:get_material(), index.geometry(geometry)
  end
  if ADJUSTMENTS[kind_name] then ADJUSTMENTS[kind_name](params, shape) end
  return params
end

---@param shape stc.Shape
---@param index { geometry: fun(geometry: userdata): integer }
---@return string
local function encode_shape(shape, index)
  local kind, params = shape:get_type(), params_of(shape, index)
  -- A mesh's millions of whole numbers need none of json.encode's care.
  local indices = params.indices and ',"indices":[' .. table.concat(params.indices, ",") .. "]" or ""
  params.indices = nil
  return '{"kind":' .. (core.shape_types[kind] and kind or 0) .. ',"params":' .. json.encode(params) .. indices .. "}"
end

return encode_shape
