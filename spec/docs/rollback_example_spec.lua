describe("the rollback example", function()
  it("ends with two peers that have often gone back, have scored, and agree", function()
    local path, lines = "examples/rollback/main.lua", {}
    local globals = { arg = { [0] = path }, print = function(line) lines[#lines + 1] = line end }
    assert(loadfile(path, "t", setmetatable(globals, { __index = _G })))()

    local scores = {}
    for peer = 1, 2 do
      local rollbacks, first, second = lines[peer]:match("back (%d+) times.* (%d+) to (%d+)")
      assert.is_true(tonumber(rollbacks) > 50 and tonumber(first) > 0 and tonumber(second) > 0, lines[peer])
      scores[peer] = { first, second }
    end
    assert.same(scores[1], scores[2])
    assert.matches("Both agree", lines[3])
  end)
end)
