-- `io.open` for a user's path. It copes with a sandbox that has no files, and with names in UTF-8 on Windows.
local root = (...):match("^(.*)%.")
local core = require(root .. ".native") ---@type stc.Core

---On Windows the file may be stc's own, which has only `read(count)`, `write(text)`, `seek(whence)` and `close()`.
---@param path string
---@param mode "rb"|"wb"|"ab"
---@return file*? file
---@return string? message which starts with the path
local function open_file(path, mode)
  if not (io and io.open) then return nil, path .. ": this Lua has no io library, and so no files" end
  local open_utf8 = rawget(core, "open_utf8")
  if not (open_utf8 and path:find("[\128-\255]")) then return io.open(path, mode) end
  local file, message = open_utf8(io.open, path, mode)
  -- The name may be in the system's code page, or that of a file which the script made with `io.open`.
  if not file and (not message or mode == "rb") then return io.open(path, mode) end
  return file, message
end

return open_file
