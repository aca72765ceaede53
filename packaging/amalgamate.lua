-- Writes stc.c. It runs in the root of the checkout, on any Lua and on Windows too.
--   usage: lua packaging/amalgamate.lua OUTPUT FOLDER...      the folders are searched for cglm/ and jsmn.h
local output_path = assert(arg[1], "usage: lua packaging/amalgamate.lua OUTPUT FOLDER...")

local IS_WINDOWS = package.config:sub(1, 1) == "\\"
local LONGEST_PIECE = 4000 -- C promises 4,095 characters in a string

---@param path string
---@return string?
local function try_to_read(path)
  local file = io.open(path, "rb")
  if not file then return nil end
  local text = file:read("*a")
  file:close()
  return (text:gsub("\r\n", "\n"))
end

local function read(path) return try_to_read(path) or error("cannot read " .. path) end

---@param folder string
---@return string[] paths sorted, from the root of the checkout
local function files_under(folder)
  local listing = assert(io.popen(IS_WINDOWS and "dir /b /s /a-d " .. folder or "find " .. folder .. " -type f"))
  local paths = {}
  for line in listing:lines() do
    local path = ("/" .. line):gsub("\r", ""):gsub("\\", "/"):match("^.*/(" .. folder .. "/.*)$")
    if path and not path:find("/%.") then paths[#paths + 1] = path end
  end
  listing:close()
  table.sort(paths)
  return paths
end

local function without_dots(path)
  local shorter, count = path:gsub("[^/]+/%.%./", "", 1)
  return count == 0 and path or without_dots(shorter)
end

---@param name string such as "cglm/struct/vec3.h"
local function read_library_header(name)
  for i = 2, #arg do
    local text = try_to_read(arg[i] .. "/" .. name)
    if text then return text end
  end
  io.stderr:write("stc: cannot find ", name, ". Install cglm and jsmn, or set CGLM_INCDIR and JSMN_INCDIR.\n")
  os.exit(1)
end

local function is_library_header(name) return name:find("^cglm/") or name == "jsmn.h" end

local lines, system_headers = {}, {}

local function add(line) lines[#lines + 1] = line end

-- By name: whether the header is in for every build, rather than under some `#if`; and whether it is being read.
local is_in, is_open = {}, {}

---Standard headers go to the top, where no macro of stc's can disturb them.
local function add_system_header(name, is_certain)
  if is_in[name] then return end
  if is_certain and name ~= "stdnoreturn.h" then
    is_in[name], system_headers[#system_headers + 1] = true, "#include <" .. name .. ">"
  else
    add("STC_END_HIDDEN\n#include <" .. name .. ">\nSTC_BEGIN_HIDDEN")
  end
end

---@param name string as csrc/ includes it, or a path from the root
---@param is_certain boolean whether no `#if` can leave it out
local function add_file(name, is_certain)
  if is_in[name] or is_open[name] then return end
  local is_library = is_library_header(name)
  local text = is_library and read_library_header(name) or try_to_read("csrc/" .. name) or read(name)
  local guard = ("\n" .. text):find("\n#pragma once\n") and "STC_HAS_" .. name:upper():gsub("%W", "_")
  is_in[name], is_open[name] = is_certain, true
  add("\n/* ---- " .. name .. " ---- */")
  if guard then add("#ifndef " .. guard .. "\n#define " .. guard) end
  if is_library then add("STC_BEGIN_LIBRARY") end
  local depth = is_library and -1 or 0 -- a library's include guard is no condition
  for line in text:gsub("[^\n]$", "%0\n"):gmatch("(.-)\n") do
    local bracket, header = line:match('^%s*#%s*include%s*(["<])([^">]+)')
    if not header then
      depth = depth + (line:find("^%s*#%s*if") and 1 or line:find("^%s*#%s*endif") and -1 or 0)
      if line ~= "#pragma once" then add(line) end
    elseif bracket == "<" and not is_library_header(header) then
      add_system_header(header, is_certain and depth <= 0)
    else
      local is_relative = is_library and bracket == '"'
      add_file(is_relative and without_dots(name:gsub("[^/]*$", "") .. header) or header, is_certain and depth <= 0)
    end
  end
  if is_library then add("STC_END_LIBRARY") end
  if guard then add("#endif") end
  is_open[name] = false
end

local function escape(character)
  if character == "\n" then return "\\n" end
  return character:find('["\\?]') and "\\" .. character or ("\\%03o"):format(character:byte())
end

local function add_pieces(variable, text)
  add("static const char *const " .. variable .. "[] = {")
  for first = 1, #text, LONGEST_PIECE do
    for line in text:sub(first, first + LONGEST_PIECE - 1):gmatch("[^\n]*\n?") do
      if line ~= "" then add('"' .. line:gsub('[%c"\\?\128-\255]', escape) .. '"') end
    end
    add(",")
  end
  add("NULL};")
end

local function add_embedded_files()
  local rows = {}
  for _, path in ipairs(files_under("lua/stc")) do
    if not path:find("^lua/stc/meta/") then
      local variable = "embedded_" .. path:gsub("%W", "_")
      add_pieces(variable, read(path))
      rows[#rows + 1] = ('        {"%s", %s},'):format(path:sub(#"lua/" + 1), variable)
    end
  end
  add("\nstatic const StcEmbeddedFile *embedded_files(void) {\n    static const StcEmbeddedFile files[] = {")
  add(table.concat(rows, "\n"))
  add("        {NULL, NULL},\n    };\n    return files;\n}")
end

for _, path in ipairs(files_under("csrc")) do
  if path:find("%.c$") then add_file(path:sub(#"csrc/" + 1), true) end
end
add("\n#ifndef STC_CORE_ONLY")
add_file("packaging/embedded.h", false)
add_embedded_files()
add("#endif")
table.sort(system_headers)

local version = read("lua/stc/init.lua"):match('_VERSION = "(.-)"')
local text = table.concat({
  "/* stc "
    .. version
    .. ", 3D collision detection for Lua, in one file. It is generated: change the sources instead.\n",
  read("LICENSE"),
  read("packaging/NOTICES") .. "*/\n",
  read("packaging/prologue.h"),
  table.concat(system_headers, "\n"),
  "\nSTC_BEGIN_HIDDEN",
  table.concat(lines, "\n"),
  "STC_END_HIDDEN\n",
}, "\n")

-- An unchanged file keeps its date, so that make builds nothing anew.
if try_to_read(output_path) ~= text then
  local output = assert(io.open(output_path, "wb"))
  assert(output:write(text))
  assert(output:close())
end
