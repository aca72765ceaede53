-- What the scenes of the viewer's tests share.
local json = require("stc.replay.json")
local stc = require("stc")

local studio = {}

function studio.ignore() end

-- `play` gets a manager, a function that checks and captures, and the recorder. What it returns is saved as JSON.
function studio.record(name, options, play)
  local manager, path = stc.manager(), studio.folder .. "/" .. name
  local recorder = stc.recorder(manager, options)
  local function step()
    manager:check_collisions()
    recorder:capture()
  end
  local expected = play(manager, step, recorder)
  assert(recorder:save(path .. ".html"))
  if not expected then return end
  local file = assert(io.open(path .. ".json", "wb"))
  file:write(json.encode(expected))
  file:close()
end

function studio.ball(fields, radius)
  fields.shapes = { stc.sphere { radius = radius or 1 } }
  return stc.body(fields)
end

function studio.block(fields, half_extents)
  fields.shapes = { stc.aabb { half_extents = half_extents } }
  return stc.body(fields)
end

function studio.hills(size, spacing)
  local heights = {}
  for row = 1, size do
    heights[row] = {}
    for column = 1, size do
      heights[row][column] = math.sin(row / size * 9) * math.cos(column / size * 7) * size * spacing / 14
    end
  end
  return stc.heightfield {
    heights = heights,
    spacing = spacing,
    origin = { -size * spacing / 2, 0, -size * spacing / 2 },
  }
end

return studio
