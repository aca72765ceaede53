local child = require("spec.support.child")
local lfs = require("lfs")
local manual = require("spec.support.manual")
local stc = require("stc")

local library, entry = child.library()
local EXTENSION = library:match("%.%w+$")

local function run(code, prepare)
  return child.run("main.lua", code, child.quote(child.interpreter()) .. " main.lua", prepare)
end

describe("the module", function()
  it(
    "can still be called by a finalizer that is older than it, as the process exits",
    function() assert.equal("survived\n", run(manual.read("spec/support/late_finalizer.lua"))) end
  )

  for _, name in ipairs(entry == "luaopen_stc_core" and { "lib.stc", "lib/stc", "lib.stc.init" } or {}) do
    it("works from a game's own folder, as " .. name, function()
      local function copy(folder)
        assert(lfs.mkdir(folder .. "/lib"))
        child.copy_all("lua/stc", folder .. "/lib/stc")
        child.copy_all(library, folder .. "/lib/stc/core" .. EXTENSION)
      end
      local program = [[
        package.path, package.cpath = "./?.lua;./?/init.lua", "./?.so;./?.dll"
        local stc = require(%q)
        local manager = stc.manager()
        manager:add(stc.catalog{ ball = { shapes = { stc.sphere{ radius = 1 } } } }:create("ball"))
        print(#manager:query_point(0, 0, 0), assert(stc.recorder(manager):capture():to_html()):find("<script") ~= nil)
        for loaded in pairs(package.loaded) do assert(not loaded:find("^stc"), loaded) end
      ]]
      assert.equal("1\ttrue\n", run(program:format(name), copy))
    end)
  end

  it("says so when it is given an object of a second copy", function()
    local program = [[
      local stc = require "stc"
      local other = assert(package.loadlib("./second%s", %q))()
      local manager, stray = stc.manager(), other.body{ shapes = { other.sphere{ radius = 1 } } }
      for _, call in ipairs{
        function() manager:add(stray) end,
        function() stc.body{ shapes = { other.sphere{ radius = 1 } } } end,
        function() stc.get_collision(stc.body{}, stray) end,
        function() stc.body{}:attach(stray) end,
        function() stc.body{}.get_position(stray) end,
        function() manager:on_enter(other.ANY, "wall", print) end,
        function() manager:query_point(0, 0, 0, { ignore = stray }) end,
        function() manager:restore_state(other.manager():save_state()) end,
        function() manager:explain(stray, stray) end,
        function() stc.recorder(other.manager()) end,
        function() stc.character{ body = stray } end,
      } do
        local _, message = pcall(call)
        assert(message:find("got an stc%%.%%a+ of another copy of stc"), message)
      end
      for _, own in ipairs{ manager:save_state(), manager:listen(1, 2), stc.ANY, manager } do
        local _, message = pcall(manager.add, manager, own)
        assert(not message:find("another copy"), message)
      end
    ]]
    run(
      program:format(EXTENSION, entry),
      function(folder) child.copy_all(library, folder .. "/second" .. EXTENSION) end
    )
  end)

  for _, lacking in ipairs {
    "io",
    "os",
    "debug",
    "package",
    "coroutine",
    "io, os, debug, package, load, loadstring, dofile",
  } do
    it("works in a sandbox without " .. lacking, function()
      local program = [[
        %s = nil
        local stc = require "stc"
        local manager = stc.manager()
        local ball = manager:add(stc.body{ shapes = { stc.sphere{ radius = 1 } } })
        assert(manager:raycast(0, 5, 0, 0, -9, 0) == ball)
        local recorder = stc.recorder(manager):capture()
        local page, message = recorder:to_html()
        assert(type(page or message) == "string")
        for _, load_model in ipairs{ stc.load_obj, stc.load_gltf } do
          assert(select(2, load_model("missing")):find("^missing: "))
        end
        local saved, problem = recorder:save("replay.html")
        assert(saved or problem:find("cannot"), problem)
      ]]
      run(program:format(lacking))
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
