local read_file = require("spec.support.manual").read

describe("the demo", function()
  it("tells what hit what until no enemy is left, and then where its replay is", function()
    local path, lines = os.tmpname(), {}
    finally(function() os.remove(path) end)
    local globals = { arg = { path }, print = function(line) lines[#lines + 1] = line end }
    assert(loadfile("examples/demo/main.lua", "t", setmetatable(globals, { __index = _G })))()

    local account = table.concat(lines, "\n")
    for _, deed in ipairs { "bolt %d+ hits goblin", "shield of ogre", "blast burns", "the frost", "crystal stands" } do
      assert.matches(deed, account)
    end
    local function count(text) return select(2, account:gsub(text, "")) end
    assert.equal(tonumber(account:match("^(%d+) enemies")), count("it falls") + count("strikes the crystal"))
    assert.equal(path, lines[#lines]:sub(-#path))
    assert.matches('"name":"ogre 1"', read_file(path), 1, true)
  end)
end)
