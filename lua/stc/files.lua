-- Reading the files of models. Trouble gives nil and a message that starts with the path.
local root = (...):match("^(.*)%.")
local open_file = require(root .. ".open_file") ---@module "stc.open_file"

local files = {}

local MIB = 1024 * 1024

---@param path string
---@param read fun(file: file*, size: integer): string?, string? gives the bytes, or what follows the path in a message
---@return string? bytes, string? message
local function with_file(path, read)
  local file, message = open_file(path, "rb")
  if not file then return nil, message end
  local size = file:seek("end") or 0
  file:seek("set")
  local bytes, rest
  local _, problem = file:read(0) -- a directory opens, and claims any size
  if problem then
    rest = ": " .. problem
  else
    bytes, rest = read(file, size)
  end
  file:close()
  return bytes, rest and path .. rest
end

---A whole file. A pipe or a device does not tell its size and may have no end, so `refuse` sees its first MiB.
---@param path string
---@param most_mib integer
---@param refuse fun(start: string): string? gives what follows the path in a message, or nil to go on
---@return string? bytes, string? message
function files.read(path, most_mib, refuse)
  return with_file(path, function(file, size)
    local pieces, total = {}, 0
    while math.max(size, total) <= most_mib * MIB do
      local piece, problem = file:read(size > total and size - total or MIB)
      if problem then return nil, ": " .. problem end
      if not piece then return #pieces == 1 and pieces[1] or table.concat(pieces) end
      pieces[#pieces + 1], total = piece, total + #piece
      local cause = total == MIB and size < MIB and refuse(piece)
      if cause then return nil, cause end
    end
    return nil, (": larger than the limit of %d MiB"):format(most_mib)
  end)
end

---The first `length` bytes of a file, or as many as it has.
---@param path string
---@param length integer
---@return string? bytes, string? message
function files.read_start(path, length)
  return with_file(path, function(file, size)
    local bytes, problem = file:read(math.min(size, length))
    if problem then return nil, ": " .. problem end
    return bytes or ""
  end)
end

return files
