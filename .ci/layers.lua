-- Holds csrc/ to its one-way order: a folder includes, declares and calls only what it or an earlier folder has.
--   usage: nm -A -g -P OBJECT... | lua .ci/layers.lua SOURCE_OR_HEADER...
local ORDER =
  "base obj gltf shape narrow broad body world mover binding/runtime binding/object binding/script binding/api"
local LUA_HEADERS =
  { ["lua.h"] = true, ["lauxlib.h"] = true, ["lualib.h"] = true, ["luaconf.h"] = true, ["luajit.h"] = true }
local MAY_PEEK = {
  ["binding/runtime/peek.c"] = true,
  ["binding/api/quick_methods.c"] = true,
  ["binding/api/check.c"] = true,
  ["binding/api/module.c"] = true,
}

local ranks, count = {}, 0
for folder in ORDER:gmatch("%S+") do
  count = count + 1
  ranks[folder] = count
end

local faults = 0
local function fault(file, format, ...)
  faults = faults + 1
  io.stderr:write("csrc/", file, ": ", format:format(...), "\n")
end

local function rank_of(file) return ranks[file:match("^(.*)/")] end
local function is_later(file, than) return (rank_of(file) or 0) > (rank_of(than) or math.huge) end
local function is_binding(file) return file:find("^binding/") ~= nil end

local function read_symbols()
  local home, uses = {}, {}
  for line in io.lines() do
    local stem, symbol, kind = line:match("^.-/obj/(.*)%.o: _?(%S+) (%a)")
    if kind == "U" then
      uses[#uses + 1] = { file = stem .. ".c", symbol = symbol }
    elseif kind then
      home[symbol] = stem .. ".c"
    end
  end
  assert(next(home), "nm listed no symbols")
  return home, uses
end

local function check_use(file, symbol, home)
  if home and is_later(home, file) then fault(file, "uses %s of %s, which comes later", symbol, home) end
  if symbol:find("^luaL?_") and not is_binding(file) then
    fault(file, "uses %s, but only binding/ knows Lua", symbol)
  end
end

local function check_include(file, bracket, header)
  local name = header:match("[^/]*$")
  if LUA_HEADERS[name] then
    if not is_binding(file) then fault(file, "includes %s, but only binding/ knows Lua", header) end
  elseif bracket == '"' and not rank_of(header) then
    fault(file, "includes %s, which is not a path from csrc/", header)
  elseif is_later(header, file) then
    fault(file, "includes %s, which comes later", header)
  elseif name == "peek.h" and not MAY_PEEK[file] then
    fault(file, "includes peek.h, which is fenced")
  end
end

local function read_code(path)
  local file = assert(io.open(path))
  local text = file:read("*a")
  file:close()
  return (text:gsub("/%*.-%*/", ""))
end

local home, uses = read_symbols()
for _, use in ipairs(uses) do
  check_use(use.file, use.symbol, home[use.symbol])
end
for _, path in ipairs(arg) do
  local file, code = path:gsub("^csrc/", ""), read_code(path)
  if not rank_of(file) then fault(file, "is in none of the folders: %s", ORDER) end
  for bracket, header in code:gmatch('#%s*include%s*(["<])([^">]+)') do
    check_include(file, bracket, header)
  end
  -- A header has no object, so its declarations and inline calls are found by name.
  for symbol in (file:find("%.h$") and code or ""):gmatch("[%a_][%w_]*") do
    check_use(file, symbol, home[symbol])
  end
end
os.exit(faults == 0 and 0 or 1)
