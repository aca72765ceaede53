-- Follows the edits of grids and heightfields.
--
-- A recorder keeps one copy of each, however many shapes share it: its bytes at the last capture, cut into runs (see
-- csrc/binding/api/journal_terrain.c). A frame holds what its edits overwrote, so the viewer goes back from that copy,
-- and a frame can be dropped as it is.
local root = (...):match("^(.*)%.replay%.")
local core = require(root .. ".native") ---@type stc.Core
local sorted_keys = require(root .. ".sorted_keys") ---@module "stc.sorted_keys"

local pairs = require(root .. ".traversal").pairs

local terrain = {}

local GRAIN = 8

-- Appends a place, counted from 0, and the old bytes from there, for each stretch that differs.
local function append_differences(list, offset, old, new)
  local first
  for at = 1, #old + GRAIN, GRAIN do
    if old:sub(at, at + GRAIN - 1) ~= new:sub(at, at + GRAIN - 1) then
      first = first or at
    elseif first then
      list[#list + 1], list[#list + 2] = offset + first - 1, core.pack_bytes(old:sub(first, at - 1))
      first = nil
    end
  end
end

local function note_terrain(draft, shape, geometry, version)
  local known = draft.history.terrains[geometry]
  if known and known.version == version or draft.terrain_changes[geometry] then return end
  local copy = known or { runs = {} }
  local runs, overwritten = core.read_terrain(shape, copy.runs), {}
  draft.terrain_changes[geometry] = { copy = copy, version = version, runs = runs }
  for _, run in ipairs(known and sorted_keys(runs) or {}) do
    append_differences(overwritten, (run - 1) * #copy.runs[1], copy.runs[run], runs[run])
  end
  if overwritten[1] then draft.edits[#draft.edits + 1] = { copy = copy, overwritten = overwritten } end
end

---Puts into a draft the edits of those that can be edited.
---@param draft table
---@param shapes stc.Shape[]|{ lack_terrain: boolean? } a list that a look keeps, and that remembers if it has none
function terrain.note_shapes(draft, shapes)
  if shapes.lack_terrain or not shapes[1] then return end
  local has_terrain = false
  for _, shape in ipairs(shapes) do
    local geometry, version = core.get_terrain(shape)
    if geometry then note_terrain(draft, shape, geometry, version) end
    has_terrain = has_terrain or geometry ~= nil
  end
  shapes.lack_terrain = not has_terrain
end

---Brings the copies up to date.
---@param copies table<userdata, table>
---@param changes table<userdata, table>
function terrain.keep(copies, changes)
  for geometry, change in pairs(changes) do
    for run, bytes in pairs(change.runs) do
      change.copy.runs[run] = bytes
    end
    change.copy.version, copies[geometry] = change.version, change.copy
  end
end

return terrain
