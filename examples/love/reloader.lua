-- Loads a rules file again whenever it is saved. While the file is broken, the last good rules stay in force.
local reloader = {}

local SECONDS_BETWEEN_LOOKS = 0.2

local wait, loaded_text = 0, nil

local function load_rules(path, text, manager, game)
  local rules = assert(load(text, "@" .. path))()
  assert(type(rules) == "function", path .. " must return a function")
  manager:set_rules(function() rules(manager, game) end)
end

---Call this every frame. It sets `game.problem` to the file's error, or to nil once the file loads.
---@param dt number
---@param path string
---@param manager stc.Manager
---@param game table
function reloader.update(dt, path, manager, game)
  wait = wait - dt
  if wait > 0 then return end
  wait = SECONDS_BETWEEN_LOOKS
  -- A file's time counts whole seconds, which would miss a quick second save.
  local text = love.filesystem.read(path)
  if not text or text == loaded_text then return end
  local ok, problem = pcall(load_rules, path, text, manager, game)
  if ok and loaded_text then game.say(path .. " reloaded.") end
  loaded_text, game.problem = text, not ok and tostring(problem) or nil
end

return reloader
