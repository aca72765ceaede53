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
      -- On Windows, the size of the stack is written into the program.
      local command = (child.is_windows and "" or "ulimit -s 512 && ")
        .. child.quote(child.interpreter())
        .. " main.lua"
      local output = child.run("main.lua", SCENE:format(way), command)
      local depth, holders, message = output:match("^(%d+)\t(%d+)\t(.*)")
      assert.is_true(tonumber(depth) >= 25, output)
      assert.equal("1", holders)
      assert.is_truthy(message:find("stack overflow") or message:find("nested more than"), message)
    end)
  end
end)

describe("the C stack that a script uses on its own is not charged to stc:", function()
  local stc = require("stc")
  -- Each level of gsub holds a buffer. These depths take over 256 KiB, and are within what Lua allows.
  local DEPTH = _VERSION == "Lua 5.4" and 150 or 40

  local function descend(depth, visit)
    visit(depth)
    if depth > 0 then (""):gsub("", function() descend(depth - 1, visit) end) end
  end

  local function in_checks(count, run)
    if count == 0 then return run() end
    local manager, ball = stc.manager(), stc.sphere { radius = 1 }
    manager:add(stc.body { shapes = { ball } }, stc.body { shapes = { ball } })
    manager:on_enter(0, 0, function() in_checks(count - 1, run) end):check_collisions()
  end

  local function climb_down(at_bottom)
    local body = stc.body {}
    descend(DEPTH, function(depth)
      body:translate { 1, 0, 0 }
      if depth == 0 and at_bottom then at_bottom() end
    end)
    assert.equal(DEPTH + 1, (body:get_position()))
  end

  it("between calls", function() climb_down() end)
  it("within a callback", function() in_checks(2, climb_down) end)
  it("within a coroutine", function() coroutine.wrap(climb_down)() end)

  it("beneath calls that are nested", function()
    local reached = false
    climb_down(function()
      in_checks(8, function() reached = true end)
    end)
    assert.is_true(reached)
  end)
end)
