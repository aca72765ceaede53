-- The compiled cores, inspected and then loaded where they do not belong.
local child = require("spec.support.child")
local manual = require("spec.support.manual")
local shipped = require("spec.support.shipped")

local function inspect(command, core)
  return shipped.run("", command .. " " .. child.quote(shipped.path("stc/cores/" .. core)))
end

local function all(text, pattern)
  local found = {}
  for item in text:gmatch(pattern) do
    found[#found + 1] = item
  end
  table.sort(found)
  return found
end

for lua, lua_dll in pairs { luajit = "lua51.dll", lua54 = "lua54.dll" } do
  for processor, format in pairs { x64 = "x86-64", arm64 = "aarch64" } do
    local linux, macos = lua .. "-linux-" .. processor .. ".so", lua .. "-macos-" .. processor .. ".so"

    it(linux .. " exports one function, and needs only glibc 2.17", function()
      local headers = inspect("llvm-objdump --private-headers", linux)
      assert.matches(format, headers:match("file format (%S+)"), 1, true)
      assert.same({ "luaopen_stc_core" }, all(inspect("llvm-nm -D --defined-only", linux), " %u (%S+)"))
      for _, library in ipairs(all(headers, "NEEDED%s+(%S+)")) do
        assert.is_truthy(
          (" libc.so.6 libm.so.6 libdl.so.2 libpthread.so.0 ld-linux-aarch64.so.1"):find(library, 1, true),
          library
        )
      end
      assert.matches("GLIBC_2", headers)
      for _, minor in ipairs(all(headers, "GLIBC_2%.(%d+)")) do
        assert.is_true(tonumber(minor) <= 17)
      end
    end)

    it(macos .. " exports one function, and leaves only Lua's for the host to supply", function()
      local headers, imports =
        inspect("llvm-objdump --macho --private-headers", macos),
        inspect("llvm-objdump --macho --bind --lazy-bind", macos)
      assert.matches(processor == "x64" and "X86_64" or "ARM64", headers)
      assert.same({ "/usr/lib/libSystem.B.dylib" }, all(headers, "LC_LOAD_DYLIB.-name (%S+)"))
      assert.same(
        { "_luaopen_stc_core" },
        all(inspect("llvm-objdump --macho --exports-trie", macos), "0x%x+%s+(_%a%S+)")
      )
      assert.matches("flat%-namespace%s+_lua_settop", imports)
      for _, name in ipairs(all(imports, "flat%-namespace%s+(%S+)")) do
        assert.matches("^_luaL?_", name)
      end
      if processor == "arm64" then assert.matches("LC_CODE_SIGNATURE", headers) end
    end)
  end

  it(lua .. "-windows-x64.dll exports one function, and needs only " .. lua_dll .. " and Windows", function()
    local headers = inspect("x86_64-w64-mingw32-objdump -p", lua .. "-windows-x64.dll")
    assert.same({ "KERNEL32.dll", lua_dll, "msvcrt.dll" }, all(headers, "DLL Name: (%S+)"))
    assert.same({ "luaopen_stc_core" }, all(headers:match("Name Pointer%] Table(.-)\n\n"), "%] (%S+)"))
  end)
end

describe("a core in the wrong Lua gives an error:", function()
  local WRONG = {
    ["lua54-linux-x64.so"] = { "luajit", "lua51", "lua53", "lua55", "lua54_32_bits" },
    ["luajit-linux-x64.so"] = { "lua53", "lua54", "lua55" },
    ["lua54-linux-arm64.so"] = { "lua54" },
    ["lua54-windows-x64.dll"] = { "luajit_windows" },
    ["luajit-windows-x64.dll"] = { "lua54_windows" },
  }
  for core, luas in pairs(WRONG) do
    for _, lua in ipairs(luas) do
      it(core .. " in " .. lua, function()
        local function copy(folder) child.copy_all(shipped.path("stc/cores/" .. core), folder .. "/stc.so") end
        local output = shipped.run(
          'package.cpath = "./?.so" print(pcall(require, "stc.core"))',
          shipped.LUAS[lua] .. " main.lua",
          copy
        )
        assert.matches("^false\t", output)
        assert.is_truthy(
          output:find("error loading") or output:find("version mismatch") or output:find("numeric types"),
          output
        )
      end)
    end
  end
end)

it("the zip holds the drop-in folder, stc.c, the licence, the annotations and the manual", function()
  local version = manual.read("lua/stc/init.lua"):match('_VERSION = "(.-)"')
  local listing = shipped.run("", "unzip -Z1 " .. child.quote(shipped.path("stc-" .. version .. ".zip")))
  local paths = { "stc.lua", "stc.c", "LICENSE", "stc/LICENSE", "stc/meta/body.lua", "stc/viewer/viewer.html" }
  for _, path in ipairs(manual.pages()) do
    paths[#paths + 1] = path
  end
  for _, path in ipairs(paths) do
    assert.matches("stc-" .. version .. "/" .. path .. "\n", listing, 1, true)
  end
  assert.equal(10, #all(listing, "/stc/cores/lua"))
end)
