local child = require("spec.support.child")
local manual = require("spec.support.manual")
local stc = require("stc")

local function run(code, preparation)
  return child.run("main.lua", code, (preparation or "") .. child.quote(child.interpreter()) .. " main.lua")
end

describe("the module", function()
  it(
    "can still be called by a finalizer that is older than it, as the process exits",
    function() assert.equal("survived\n", run(manual.read("spec/support/late_finalizer.lua"))) end
  )

  for _, name in ipairs { "lib.stc", "lib/stc", "lib.stc.init" } do
    it("works from a game's own folder, as " .. name, function()
      local copy = ("(unset LD_PRELOAD; mkdir lib && cp -R %s lib && cp %s lib/stc) && "):format(
        child.quote(child.absolute("lua/stc")),
        child.quote(child.absolute(assert(package.searchpath("stc.core", package.cpath))))
      )
      local program = [[
        package.path, package.cpath = "./?.lua;./?/init.lua", "./?.so"
        local stc = require(%q)
        local manager = stc.manager()
        manager:add(stc.catalog{ ball = { shapes = { stc.sphere{ radius = 1 } } } }:create("ball"))
        print(#manager:query_point(0, 0, 0), assert(stc.recorder(manager):capture():to_html()):find("<script") ~= nil)
        for loaded in pairs(package.loaded) do assert(not loaded:find("^stc"), loaded) end
      ]]
      assert.equal("1\ttrue\n", run(program:format(name), copy))
    end)
  end
end)

describe("the viewer", function()
  it("knows each built-in type of shape by its number", function()
    local names = {}
    for name in manual.read("lua/stc/viewer/shapes.js"):match("SHAPE_KINDS = (%b[])"):gmatch('name: "(%w+)"') do
      names[#names + 1] = name
      assert.equal(#names, stc[name:upper()])
    end
    assert.same(require("stc.core").shape_types, names)
  end)
end)
