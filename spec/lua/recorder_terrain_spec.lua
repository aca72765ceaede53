-- What is recorded of grids and heightfields. `make test-viewer` tests that they are drawn as they collide.
local read_replay = require("spec.support.replay_reader")
local stc = require("stc")

local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

local function from_base64(text)
  local bytes, bits, count = {}, 0, 0
  for digit in text:gmatch(".") do
    bits, count = bits % 2 ^ count * 64 + DIGITS:find(digit, 1, true) - 1, count + 6
    if count >= 8 then
      count = count - 8
      bytes[#bytes + 1] = math.floor(bits / 2 ^ count)
    end
  end
  return bytes
end

-- Writes into `target` after `place`, and returns where it ends.
local function unpack_bytes(text, target, place)
  local packed, at = from_base64(text), 1
  while packed[at] do
    local count, repeats = packed[at] % 128 + 1, packed[at] >= 128
    for i = 1, count do
      target[place + i] = packed[at + (repeats and 1 or i)]
    end
    place, at = place + count, at + 1 + (repeats and 1 or count)
  end
  return place
end

describe("recorded terrain", function()
  local manager
  before_each(function() manager = stc.manager() end)

  it("has a grid's cells as they were in each frame that is kept", function()
    local random, grid = require("spec.support.random")(4), stc.grid { size = { 30, 10, 30 } }
    local body, recorder, expected = stc.body { shapes = { grid } }, stc.recorder(manager, { max_frames = 8 }), {}
    for frame = 1, 12 do
      local i, j, k = random:integer(1, 20), random:integer(1, 5), random:integer(1, 10)
      grid:fill(i, j, k, i + 10, j + 5, k + 20, random:integer(0, 255))
      grid:set_cell(30, 10, 30, frame)
      manager[frame == 8 and "remove" or "add"](manager, body)
      recorder:capture()
      expected[frame - 4] = frame ~= 8 and grid:get_params().cells
    end
    grid:fill(1, 1, 1, 30, 10, 30, 7)
    local _, recording = read_replay(recorder)
    local cells, length = {}, 0
    for _, run in ipairs(recording.terrains[1]) do
      length = unpack_bytes(run, cells, length)
    end
    for frame = 8, 1, -1 do
      for index = 1, expected[frame] and 9000 or 0 do
        if cells[index] ~= expected[frame]:byte(index) then error(("frame %d, cell %d"):format(frame, index)) end
      end
      local edits = (recording.frames[frame].edits or { {} })[1]
      for i = 2, #edits, 2 do
        unpack_bytes(edits[i + 1], cells, edits[i])
      end
    end
    assert.equal(9000, length)
  end)

  it("is stored once for all its copies, and an edit only as far as it reaches", function()
    local heights = {}
    for row = 1, 100 do
      heights[row] = {}
      for column = 1, 100 do
        heights[row][column] = math.sin(row * column)
      end
    end
    local field, grid = stc.heightfield { heights = heights }, stc.grid { size = { 64, 64, 64 } }
    manager:add(
      stc.body { shapes = { field, grid, field:get_transformed_copy({ 0, 9, 0 }), grid:get_transformed_copy(nil, 2) } }
    )
    local recorder = stc.recorder(manager):capture()
    local size = #recorder:to_html()
    field:set_height(50, 50, 3)
    field:set_hole(7, 7, true)
    grid:set_cell(9, 9, 9, 1)
    assert.is_true(#recorder:capture():capture():to_html() - size < 200)
    local _, recording = read_replay(recorder)
    assert.same({ 4, 2, 2 }, { #recording.shapes, #recording.terrains, #recording.frames[2].edits })
    assert.is_nil(recording.frames[3].edits)
  end)

  it("stands as its finite bounds in a query without a body", function()
    local recorder = stc.recorder(manager)
    manager:query(stc.heightfield { heights = { { 0, 1 }, { 2, 1 } }, solid = true })
    assert.same({ min = { 0, 0, 0 }, max = { 1, 2, 1 } }, read_replay(recorder:capture())[1].queries[1].subject.params)
  end)
end)
