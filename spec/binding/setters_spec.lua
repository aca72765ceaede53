local child = require("spec.support.child")

-- Makes the same calls by each way into a setter, and prints all that a script can see of them. A process of its own
-- chooses whether LuaJIT compiles, and has an FFI, before stc loads.
local CALLS = [[
local way = ...
local unpack, jit = table.unpack or unpack, rawget(_G, "jit")
if jit and way == "interpreted" then jit.off() end
if way == "sandboxed" then package.loaded.ffi, package.preload.ffi = nil, nil end
local stc = require "stc"
local manager = stc.manager()
local by_ffi = debug.getinfo(stc.body{}.translate, "S").what == "Lua"
assert(by_ffi == (jit ~= nil and (way == "usual" or way == "by objects")), "the wrong setters were chosen")

-- An object in place of the numbers always takes the plain method.
local function call(body, method, ...)
  local result = way == "by objects" and body[method](body, { ... }) or body[method](body, ...)
  assert(result == body)
end

local shapes =
  { stc.sphere{ radius = 1 }, stc.obb{ half_extents = { 1, 2, 0.5 } }, stc.capsule{ radius = 1, height = 4 } }
local bodies, state = {}, 1
local function random(size)
  state = state * 48271 % 2147483647
  return size * (state / 2147483647 * 2 - 1)
end
for i = 1, 40 do
  bodies[i] = stc.body{ shapes = { shapes[i % 3 + 1] }, continuous = i % 7 == 0, enabled = i % 11 ~= 0 }
  if i % 13 ~= 0 then manager:add(bodies[i]) end
  if i % 10 == 0 then bodies[i]:attach(bodies[i - 1]) end
end
manager:on_enter(0, 0, function() end)
for frame = 1, 60 do
  for i, body in ipairs(bodies) do
    local angle, length = random(3), (frame + i) % 5 == 0 and 3 or 1
    if (frame + i) % 3 == 0 then
      call(body, "set_position", random(9), math.floor(random(9)), random(frame == 9 and 1e6 or 9))
    end
    call(body, "set_orientation", 0, length * math.sin(angle), 0, length * math.cos(angle))
    if frame < 9 or frame > 12 then call(body, "translate", random(1), 0, random(1)) end
    call(body, "set_velocity", (frame + i) % 4 == 0 and 0 or random(1), 0, 0)
  end
  manager:advance(0.1)
  print(manager:check_collisions())
end
for _, body in ipairs(bodies) do
  print(("%.9g %.9g %.9g"):format(body:get_position()), ("%.9g %.9g %.9g %.9g"):format(body:get_orientation()))
end

local body = bodies[1]:set_position(9e5, 0, 0)
local impostor = newproxy and newproxy(true) or io.stdout
if newproxy then getmetatable(impostor).__metatable = getmetatable(body) end
local wrong = {
  { body, 0 / 0, 0, 0, 1 }, { body, 0, math.huge, 0, 1 }, { body, 0, 0, "1", 1 }, { body, 1, 2 }, { body, 1e39, 0, 0 },
  { manager, 0, 0, 0, 1 }, { impostor, 0, 0, 0, 1 }, { setmetatable({}, getmetatable(body)), 0, 0, 0, 1 },
  { 0, 0, 0, 1 },
}
local function refuse(method, arguments)
  local ok, message
  for _ = 1, 100 do
    ok, message = pcall(function() body[method](unpack(arguments)) end)
    assert(not ok)
  end
  print(message)
end
for _, method in ipairs { "set_position", "translate", "set_orientation", "set_velocity" } do
  for _, arguments in ipairs(wrong) do refuse(method, arguments) end
  manager:query(body:clone(), function() refuse(method, { body, 0, 0, 0, 1 }) end)
end
refuse("translate", { body, 2e5, 0, 0 })
refuse("set_orientation", { body, 0, 0, 0, 0 })
assert(body:get_position() == 9e5)
]]

describe("every way into a setter", function()
  local function play(way)
    return child.run("calls.lua", CALLS, child.quote(child.interpreter()) .. " calls.lua " .. child.quote(way))
  end

  for _, way in ipairs({ "usual", "interpreted", "sandboxed" }) do
    it("gives the results and the errors of the plain method: " .. way, function()
      local output = play(way)
      assert.equal(play("by objects"), output)
      assert.equal(4, select(2, output:gsub("calls.lua:%d+: [%w_]+: cannot change", "")))
    end)
  end
end)
