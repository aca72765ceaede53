local child = require("spec.support.child")
local lfs = require("lfs")
local manual = require("spec.support.manual")
local shipped = require("spec.support.shipped")

local function events_of(command, prepare)
  local program = ("package.path = package.path .. %q\n"):format(";" .. lfs.currentdir() .. "/?.lua")
  local text = shipped.run(program .. manual.read("spec/native/events.lua"), command .. " main.lua", prepare)
  -- LuaJIT and C round the last digit of one number in different ways.
  return (text:gsub("%d+%.%d+", function(digits) return ("%a"):format(tonumber(digits)) end))
end

describe("the drop-in folder", function()
  local events_of_make = events_of(
    ("LUA_PATH=%s LUA_CPATH=%s lua5.4"):format(
      child.quote(child.absolute("lua/?.lua;lua/?/init.lua")),
      child.quote(child.absolute(package.cpath))
    )
  )

  for _, lua in ipairs { "luajit", "lua54", "lua54_arm64", "luajit_windows", "lua54_windows" } do
    describe("on " .. lua, function()
      local command = shipped.LUAS[lua] .. " main.lua"

      it("works in a subfolder of a game whose path has spaces", function()
        local function prepare(folder)
          assert(lfs.mkdir(folder .. "/my gäme 日本"))
          shipped.drop_into(folder .. "/my gäme 日本/lib")
        end
        assert.equal(
          "works\n",
          shipped.run(shipped.program("lib.stc"), "mv main.lua my* && cd my* && " .. command, prepare)
        )
      end)

      -- Unoptimised, mingw-w64 takes square roots on the x87, which rounds twice.
      it(
        "gives the events of a build by make, to the bit" .. (lua:find("windows") and " #optimised" or ""),
        function()
          assert.is_true(#events_of_make > 1e4 and events_of(shipped.LUAS[lua], shipped.drop_into) == events_of_make)
        end
      )

      it(
        "can be called by a finalizer as the process exits",
        function()
          assert.equal(
            "survived\n",
            shipped.run(manual.read("spec/support/late_finalizer.lua"), command, shipped.drop_into)
          )
        end
      )
    end)
  end

  it("keeps its objects through a reload, and needs no io, os or debug", function()
    local program = [[
      io, os, debug = nil
      local body = require("stc").body{}
      for name in pairs(package.loaded) do
        if name:find("^stc") then package.loaded[name] = nil end
      end
      print(require("stc").manager():add(body) == body)
    ]]
    assert.equal("true\n", shipped.run(program, "luajit main.lua", shipped.drop_into))
    assert.equal("true\n", shipped.run(program, "lua5.4 main.lua", shipped.drop_into))
  end)

  it("names the system if no core fits, with a command that builds one", function()
    local message = shipped.run('print(select(2, pcall(require, "stc")))', "lua5.3 main.lua", shipped.drop_into)
    assert.matches("no core for Lua 5.3 on Linux x86_64", message)
    local build = message:match("\n  (cc .- %-lm)"):gsub("FOLDER_OF_LUA_H", "/usr/include/lua5.3")
    local commands = "cp %s . && %s -O0 && lua5.3 main.lua && mv stc/cores/lua53-own.so stc/cores/luajit-own.so"
      .. " && rm stc/cores/luajit-linux* && ! luajit main.lua"
    local output =
      shipped.run(shipped.program("stc"), commands:format(child.quote(shipped.path("stc.c")), build), shipped.drop_into)
    assert.matches("^works\n.*no core for LuaJIT on linux%-x64.*luajit%-own: .*undefined symbol", output)
  end)
end)

describe("stc.c", function()
  it("carries the licences of what it holds", function()
    local start = manual.read(shipped.path("stc.c")):match("^.-%*/")
    for _, words in ipairs { manual.read("LICENSE"), "Recep Aslantas", "Serge Zaitsev" } do
      assert.matches(words, start, 1, true)
    end
  end)

  it("links into the manual's host, which has no files and no `require`", function()
    local host = shipped.sample("c")
    local command = shipped.sample("sh").code:gsub("%-O2", "-O0"):gsub("\n$", "")
    local function prepare(folder)
      shipped.write(folder .. "/host.c", host.code)
      child.copy_all(shipped.path("stc.c"), folder .. "/stc.c")
    end
    assert.equal(host.output, shipped.run("", command, prepare))
  end)

  it("as a library exports luaopen_stc alone, and can be called by a finalizer as the process exits", function()
    local build = "cc -shared -fPIC -I/usr/include/luajit-2.1 "
      .. child.quote(shipped.path("stc.c"))
      .. " -o stc.so -lm"
    local program = manual.read("spec/support/late_finalizer.lua") .. shipped.program("stc")
    local output = shipped.run(program, build .. " && nm -D --defined-only -j stc.so && luajit main.lua")
    assert.equal("luaopen_stc\nworks\nsurvived\n", output)
  end)
end)
