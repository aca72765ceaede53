-- Puts the viewer's source files and a recording together into one page, and writes it.
local module_name = ...

local page = {}

local IS_WINDOWS = package and package.config:sub(1, 1) == "\\"

local function read_file(path)
  local file = io.open(path, "rb")
  if not file then return nil end
  local text = file:read("*a")
  file:close()
  return text
end

-- The viewer lies beside this file's folder: on disk, or inside a LÖVE game, which may be a zip.
local function read_viewer_file(name)
  local this_file = debug and debug.getinfo(1, "S").source:match("^@(.*)")
  this_file = this_file or package.searchpath(module_name, package.path) or "stc/replay/page.lua"
  local path = this_file:gsub("replay[/\\]page%.lua$", "viewer/") .. name
  local love = rawget(_G, "love")
  return love and love.filesystem and love.filesystem.read(path) or read_file(path), path
end

---@param recording string JSON
---@return string? html
---@return string? message
function page.build(recording)
  local missing
  local function read(name)
    local text, path = read_viewer_file(name)
    missing = missing or not text and path
    return text or ""
  end
  -- A page opened from disk cannot import, so each module takes the place of its first import, and all share a scope.
  local included = {}
  local function include(name)
    if included[name] then return "" end
    included[name] = true
    return (read(name):gsub("\nexport ", "\n"):gsub('import %b{} from "%./([%w.]+)";', include))
  end
  -- One pass, so that nothing put in is searched again.
  local html = read("viewer.html"):gsub(
    '"?/%* include ([%w.]+) %*/"?',
    function(name) return name == "recording" and recording or include(name) end
  )
  if missing then return nil, "cannot read " .. missing .. ": copy the whole stc folder, with its viewer" end
  return html
end

local function write_file(path, text)
  local file, open_error = io.open(path, "wb")
  if not file then return nil, open_error end
  local written, write_error = file:write(text)
  local closed, close_error = file:close()
  if written and closed then return true end
  return nil, write_error or close_error
end

local function unused_name(path)
  local number = 1
  while true do
    local name = path .. "." .. number .. ".tmp"
    local file = io.open(name, "rb")
    if not file then return name end
    file:close()
    number = number + 1
  end
end

local function replace(draft, path)
  local ok, message = os.rename(draft, path)
  if ok or not IS_WINDOWS or not read_file(path) then return ok, message end
  -- Windows does not rename onto an existing file.
  local backup = unused_name(path)
  if not os.rename(path, backup) then return nil, message end
  ok, message = os.rename(draft, path)
  if ok then
    os.remove(backup)
  else
    os.rename(backup, path)
  end
  return ok, message
end

---Writes a draft beside `path` and renames it, so that a failure leaves an existing file whole.
---@param path string
---@param html string
---@return true? ok
---@return string? message
function page.write(path, html)
  -- A rename would replace a device such as /dev/stdout instead of writing to it.
  local is_device = path:find("^/dev/[^/]+$")
  local draft = is_device and path or unused_name(path)
  local ok, message = write_file(draft, html)
  if ok and not is_device then
    ok, message = replace(draft, path)
  end
  if ok then return true end
  if not is_device then os.remove(draft) end
  return nil, "cannot write " .. path .. ": " .. tostring(message):gsub("^.*: ", "")
end

return page
