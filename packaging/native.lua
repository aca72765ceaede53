-- Loads the C module that fits this Lua and this system from `cores/`. It is the drop-in folder's `native.lua`.
local module_name = ...

local ENTRY = "luaopen_stc_core"
local COPIES = "stc-cores"
local UNIX_SYSTEMS = { "linux-x64", "linux-arm64", "macos-arm64", "macos-x64" }

if not (package and package.loadlib) then error("stc: this Lua cannot load C modules. Link stc.c into the host", 0) end

local jit = rawget(_G, "jit")
local engine = rawget(_G, "love") or rawget(_G, "lovr")
local game_files = type(engine) == "table" and engine.filesystem ---@type any
local is_windows = package.config:sub(1, 1) == "\\"
local extension = is_windows and ".dll" or ".so"
local is_luajit = tostring(_G.next):find("builtin") ~= nil -- a host may hide `jit`
local lua_name = is_luajit and "luajit" or "lua" .. _VERSION:gsub("%D", "")

---@return string folder this file's, with a separator at its end
local function own_folder()
  local path = debug and debug.getinfo and debug.getinfo(1, "S").source:match("^@(.*native%.lua)$")
  path = path or package.searchpath and package.searchpath(module_name, package.path)
  return (path or module_name:gsub("%.", "/") .. ".lua"):match("^(.*[/\\])")
end

---Only LuaJIT knows its processor. For the others, the system itself refuses a library that is not made for it.
---@return string[]
local function likely_systems()
  if jit and jit.os then return { (jit.os == "OSX" and "macos" or jit.os:lower()) .. "-" .. jit.arch } end
  return is_windows and { "windows-x64" } or UNIX_SYSTEMS
end

---@return string
local function system_name()
  if jit and jit.os then return likely_systems()[1] end
  if is_windows then return "Windows " .. (os and os.getenv and os.getenv("PROCESSOR_ARCHITECTURE") or "") end
  local opened, pipe = pcall(function() return assert(io.popen("uname -sm")) end)
  if not opened then return "this system" end
  local name = pipe:read("*l")
  pipe:close()
  return name or "this system"
end

---The engine's paths are UTF-8, which `loadlib` cannot read on Windows. It does find a loaded library by its bare name.
---@param folder string
---@param name string
---@return function? open, string? problem
local function load_copy(folder, name)
  local path = folder .. "/" .. name
  if not (is_windows and is_luajit) then return package.loadlib(path, ENTRY) end
  local ffi = require("ffi")
  ffi.cdef([[
    int __stdcall stc_widen(unsigned, unsigned long, const char *, int, uint16_t *, int) __asm__("MultiByteToWideChar");
    void *__stdcall stc_load_library(const uint16_t *) __asm__("LoadLibraryW");
  ]])
  local UTF8, wide_path = 65001, ffi.new("uint16_t[?]", #path + 1)
  ffi.C.stc_widen(UTF8, 0, (path:gsub("/", "\\")), -1, wide_path, #path + 1)
  if ffi.C.stc_load_library(wide_path) == nil then return nil, "Windows cannot load " .. path end
  return package.loadlib(name, ENTRY)
end

---Each copy has a name of its own and is written once, so a game that runs meanwhile never has its core written over.
---@param bytes string
---@return string? name, string? problem
local function write_copy(bytes)
  local name
  repeat
    name = ("%s-%s%s"):format(tostring({}):match("%x+$"), tostring(os and os.time and os.time()), extension)
  until not game_files.getRealDirectory(COPIES .. "/" .. name)
  game_files.createDirectory(COPIES)
  local written, problem = game_files.write(COPIES .. "/" .. name, bytes)
  if written then return name end
  return nil, "cannot copy it to the save directory: " .. tostring(problem)
end

---A system loads only real files, so a core within an archive is loaded from a copy in the save directory.
---@param bytes string
---@return function? open, string? problem
local function load_bytes(bytes)
  local folder, open, problem = game_files.getSaveDirectory() .. "/" .. COPIES, nil, nil
  -- A game that starts at the same moment may take a half-written copy for an outdated one.
  for _ = 1, 3 do
    local copy
    for _, name in ipairs(game_files.getDirectoryItems(COPIES)) do
      if game_files.read(COPIES .. "/" .. name) == bytes then
        copy = copy or name
      else
        game_files.remove(COPIES .. "/" .. name) -- a game that has loaded it keeps it
      end
    end
    if not copy then
      copy, problem = write_copy(bytes)
    end
    if copy then
      open, problem = load_copy(folder, copy)
    end
    if open then break end
  end
  return open, problem
end

---@param path string
---@return function? open, string? problem neither, if there is no such file
local function load_core(path)
  local place = game_files and game_files.getRealDirectory(path)
  if place then
    local open = package.loadlib(place .. "/" .. path, ENTRY)
    if open then return open end
    return load_bytes((assert(game_files.read(path))))
  end
  if io and io.open then
    local file = io.open(path, "rb")
    if not file then return nil end
    file:close()
  end
  return package.loadlib(is_windows and (path:gsub("/", "\\")) or path, ENTRY)
end

local stem, problems = own_folder() .. "cores/" .. lua_name .. "-", ""
local systems = likely_systems()
for i = 0, #systems do
  local system = systems[i] or "own"
  local open, problem = load_core(stem .. system .. extension)
  if open then return open() end
  if problem then problems = problems .. "\n  " .. lua_name .. "-" .. system .. ": " .. problem end
end

local ADVICE = [[
stc has no core for %s on %s. Build one from stc.c, which comes with this folder:
  cc -O2 -shared -fPIC -DSTC_CORE_ONLY -I FOLDER_OF_LUA_H stc.c -o %s %s%s]]
local linking = is_windows and "PATH_OF_LUA_DLL" or "-lm   (on macOS, add -undefined dynamic_lookup)"
local tried = problems == "" and "" or "\nThese did not load:" .. problems
error(ADVICE:format(is_luajit and "LuaJIT" or _VERSION, system_name(), stem .. "own" .. extension, linking, tried), 0)
