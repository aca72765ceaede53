-- Runs an example and returns what it printed, a line to an item.
local function run(path)
  local lines = {}
  local globals = { arg = { [0] = path }, print = function(line) lines[#lines + 1] = line end }
  assert(loadfile(path, "t", setmetatable(globals, { __index = _G })))()
  return lines
end

describe("the examples", function()
  it("take the platformer's hero over every part of its level, at the heights that the level has", function()
    local events = {}
    for i, line in ipairs(run("examples/platformer/main.lua")) do
      local height, event = line:match("y (%S+)  (.*)")
      events[i] = ("%s at %.0f"):format(event, tonumber(height))
    end
    assert.same({
      "lands on the meadow at 0",
      "walks onto the stairs at 0",
      "walks onto the slope at 1",
      "walks onto the meadow at 0",
      "jumps at 0",
      "lands on the shelf at 2",
      "walks onto the ferry at 2",
      "walks onto the island at 2",
      "takes the flag at 2",
    }, events)
  end)

  it(
    "turn the bullet by a right angle at each plate, and spare what is behind the first",
    function()
      assert.same({
        "frame 3  x 40.0  z  0.0  glances off the first plate",
        "frame 6  x 40.0  z 25.0  glances off the second plate",
        "frame 8  x 22.0  z 25.0  breaks the window",
        "frame 9  x 20.0  z 25.0  stops in the bullseye",
      }, run("examples/ricochet/main.lua"))
    end
  )
end)
