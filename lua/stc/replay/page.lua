-- Puts the viewer's source files together into one page.
local root = (...):match("^(.*)%.replay%.")
local read_viewer_file = require(root .. ".replay.viewer_files") ---@module "stc.replay.viewer_files"

local page = {}

---@return string? head all that comes before the recording
---@return string tail all that comes after it; or a message
function page.read()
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
    return (read(name):gsub("\nexport ", "\n"):gsub('import %b{} from "%./([%w_.]+)";', include))
  end
  local function expand(html) return (html:gsub("/%* include ([%w_.]+) %*/", include)) end
  local head, tail = read("viewer.html"):match('^(.-)"/%* include recording %*/"(.*)$')
  head, tail = expand(head or ""), expand(tail or "")
  if missing then return nil, "cannot read " .. missing .. ": copy the whole stc folder, with its viewer" end
  return head, tail
end

return page
