-- A manager, named balls on its x axis, and a diary of its events such as "enter a b".
local stc = require("stc")

local Stage = {}
Stage.__index = Stage

-- Adds a ball of radius 1. `fields` may hold more fields of a body, other shapes too.
function Stage:add(name, type, x, fields)
  fields = fields or {}
  fields.name, fields.type, fields.position = name, type, fields.position or { x, 0, 0 }
  fields.shapes = fields.shapes or { stc.sphere({ radius = 1 }) }
  return self.manager:add(stc.body(fields))
end

-- Registers a callback that writes to the diary and then calls `action`, if there is one.
function Stage:on(kind, type_a, type_b, action)
  self.manager["on_" .. kind](self.manager, type_a, type_b, function(a, b)
    self.events[#self.events + 1] = ("%s %s %s"):format(kind, a:get_name(), b:get_name())
    if action then action(a, b) end
  end)
end

function Stage:watch(type_a, type_b)
  for _, kind in ipairs({ "enter", "collision", "exit" }) do
    self:on(kind, type_a, type_b)
  end
end

-- Returns the events of one check, and its count.
function Stage:check()
  self.events = {}
  local count = self.manager:check_collisions()
  return self.events, count
end

return function(options) return setmetatable({ manager = stc.manager(options), events = {} }, Stage) end
