-- What `make dist` wrote, and the interpreters to try it on. `make test-dist` sets both variables.
local child = require("spec.support.child")
local lfs = require("lfs")
local manual = require("spec.support.manual")

local shipped = { folder = assert(os.getenv("STC_DIST"), "run these specs by `make test-dist`") }
local tools = os.getenv("STC_TOOLS")

local function tool(path) return child.quote(tools .. "/" .. path) end

shipped.LUAS = {
  luajit = "luajit",
  lua51 = "lua5.1",
  lua53 = "lua5.3",
  lua54 = "lua5.4",
  lua55 = tool("lua55/bin/lua"),
  lua54_32_bits = tool("lua-32-bits/lua"),
  lua54_arm64 = os.getenv("STC_ARM64_LUA"),
  luajit_windows = "wine " .. tool("windows/luajit/luajit.exe"),
  lua54_windows = "wine " .. tool("windows/lua54/lua.exe"),
}

-- Touches the C module, the Lua files and the viewer, and prints this. NAME is how stc is required.
shipped.PROGRAM = [[
  local stc = require "NAME"
  local manager = stc.manager()
  manager:add(stc.catalog{ ball = { shapes = { stc.sphere{ radius = 1 } } } }:create("ball"))
  assert(#manager:query_point(0, 0, 0) == 1 and assert(stc.recorder(manager):capture():to_html()):find("<script"))
  print("works")
]]

function shipped.program(name) return (shipped.PROGRAM:gsub("NAME", name)) end

function shipped.path(name) return shipped.folder .. "/" .. name end

function shipped.write(path, text)
  local file = assert(io.open(path, "wb"))
  assert(file:write(text) and file:close())
end

function shipped.drop_into(folder)
  lfs.mkdir(folder)
  child.copy_all(shipped.path("stc"), folder .. "/stc")
  child.copy_all(shipped.path("stc.lua"), folder .. "/stc.lua")
end

-- As child.run for main.lua, with none of Lua's paths set, and with Unix line ends in what it returns.
function shipped.run(code, command, prepare)
  return (child.run("main.lua", code, "unset LUA_PATH LUA_CPATH; " .. command, prepare):gsub("\r", ""))
end

-- The first block of docs/shipping.md in that language.
function shipped.sample(language)
  for _, block in ipairs((manual.parse("docs/shipping.md"))) do
    if block.language == language then return block end
  end
end

return shipped
