-- A script that calls stc again from wherever stc calls it, for ever, in a process with a small C stack.
local child = require("spec.support.child")

local SCENE = [[
local stc = require "stc"
local ball = stc.sphere{ radius = 1 }
local manager = stc.manager()
local body = manager:add(stc.body{ shapes = { ball }, position = { 0, 1, 0 } })
manager:add(stc.body{ shapes = { stc.hull{ points = { -9, 0, -9, 9, 0, -9, 0, 0, 9, 0, -1, 0 } } } })
local again
local trap = setmetatable({}, { __index = function() return again() end })
local function padded(frames, run) if frames == 0 then run() else padded(frames - 1, run) end end
local function check(callback)
  local inner = stc.manager()
  inner:add(body:clone(), body:clone())
  inner:on_enter(0, 0, callback):check_collisions()
end
local orb = stc.define_shape{ name = "orb", transform = function() return again() end, bounds = print }
local depth = 0
again = function() depth = depth + 1; %s end
local _, message = pcall(again)
print(depth, #manager:query_point(0, -0.5, 0), message)
]]

local WAYS = {
  "body:set_position(trap)",
  "manager:move_by(body, trap)",
  "manager:move_by(body, 0, 0, 0, trap)",
  "manager:move_by(body, 0, -1, 0, { on_hit = again })",
  "manager:query(body, function() manager:sweep(body, 0, -1, 0, again) end)",
  "manager:raycast(0, 5, 0, 0, -5, 0, trap)",
  "manager:draw(again)",
  "stc.body(trap)",
  "stc.mesh{ vertices = { trap, trap, trap } }",
  "stc.heightfield{ heights = { { 0, 0 }, { 0, 0 } }, spacing = trap }",
  "stc.define_shape(trap)",
  "orb(trap)",
  "orb{}:get_transformed_copy()",
  "stc.body{ shapes = { orb{} } }:get_bounds()",
  "check(again)",
  "check(function() padded(20, again) end)",
  "check(coroutine.wrap(again))",
}

describe("on a C stack of 512 KiB, endless recursion ends in an error:", function()
  for _, way in ipairs(WAYS) do
    it(way, function()
      local command = "ulimit -s 512 && " .. child.quote(child.interpreter()) .. " main.lua"
      local output = child.run("main.lua", SCENE:format(way), command)
      local depth, holders, message = output:match("^(%d+)\t(%d+)\t(.*)")
      assert.is_true(tonumber(depth) >= 25, output)
      assert.equal("1", holders)
      assert.is_truthy(message:find("stack overflow") or message:find("nested more than"), message)
    end)
  end
end)
