-- Prints the nanoseconds that one method takes on each of 1,000 bodies in a manager, on Lua 5.4 or LuaJIT.
--   lua5.4|luajit bench/calls.lua METHOD PASSES
local stc = require "stc"

local BODIES = 1000

local manager, bodies, shapes = stc.manager(), {}, { stc.sphere { radius = 0.5 } }
for i = 1, BODIES do
  bodies[i] = manager:add(stc.body { shapes = shapes, position = { 2 * i, 0, 0 } })
end

-- Each is given a sign that differs from that of the last pass.
local passes = {}

function passes.get_name()
  for i = 1, BODIES do
    bodies[i]:get_name()
  end
end

function passes.set_position(sign)
  for i = 1, BODIES do
    bodies[i]:set_position(2 * i, sign, 0)
  end
end

function passes.translate(sign)
  for i = 1, BODIES do
    bodies[i]:translate(0, sign, 0)
  end
end

function passes.set_orientation(sign)
  for i = 1, BODIES do
    bodies[i]:set_orientation(0, 0.6 * sign, 0, 0.8)
  end
end

function passes.advance() manager:advance(1 / 60) end

for _, body in ipairs(arg[1] == "advance" and bodies or {}) do
  body:set_velocity(0, 1, 0)
end

local pass, best = passes[arg[1]], math.huge
for _ = 1, tonumber(arg[2]) do
  manager:check_collisions()
  local start = os.clock()
  for _ = 1, 50 do
    pass(1)
    pass(-1)
  end
  best = math.min(best, os.clock() - start)
end
print(best * 1e9 / (100 * BODIES))
