local root = (...):match("^(.*)%.")
local pairs = require(root .. ".traversal").pairs

---A table's keys in an order that is the same on every run.
---@generic K
---@param map table<K, any>
---@param comes_before? fun(a: K, b: K): boolean
---@return K[]
local function sorted_keys(map, comes_before)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys, comes_before)
  return keys
end

return sorted_keys
