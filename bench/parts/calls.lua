-- What it costs to move one body in each way, beside the cheapest call into C.
local Sheet = require "bench.report.sheet"
local race = require "bench.scenes.race"

local part = { names = { "get_name", "set_position", "translate", "set_orientation", "advance" } }

local function time(interpreter, method, options)
  local command = ("%s bench/calls.lua %s %d"):format(interpreter, method, 3 * (options.rounds or 11))
  local pipe <close> = assert(io.popen(command))
  return pipe:read("n") or error("the driver failed: " .. command, 0)
end

function part.run(names, options)
  local sheet = Sheet.new { "method", "Lua 5.4 ns", "LuaJIT ns" }
  for _, name in ipairs(names) do
    sheet:add(name, time(race.own_lua, name, options), options.luajit and time(options.luajit, name, options))
  end
  return sheet
end

return part
