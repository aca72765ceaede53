-- The driver of host.c: `host spec/native/drive.lua TEST[:CHAPTER]...` runs those of the tests below.
-- luacheck: read globals host
local chapters = require("spec.support.tour").chapters

local SEEDS = tonumber(os.getenv("STC_SEEDS")) or 30

-- Writes all that the tour has loaded from Lua files as bytecode, for guest.lua.
local function compile_modules()
  local entries, name_of_file = {}, os.tmpname()
  for name in pairs(package.loaded) do
    local path = (name:find("^stc") or name:find("^spec%.")) and package.searchpath(name, package.path)
    local code = path and string.dump(assert(loadfile(path)))
    if code then entries[#entries + 1] = ("[%q] = { path = %q, code = %q },"):format(name, path, code) end
  end
  local file = assert(io.open(name_of_file, "wb"))
  assert(file:write(string.dump(assert(load("return {" .. table.concat(entries) .. "}")))))
  assert(file:close())
  return name_of_file
end

local MODULES = compile_modules()

local function run(script, ...)
  local ok, result = pcall(host.run, "spec/native/guest.lua", MODULES, "spec/native/" .. script .. ".lua", ...)
  if not ok then error(("%s %s: %s"):format(script, table.concat({ ... }, " "), tostring(result)), 0) end
  return result
end

local function expect_same(expected, actual, context)
  if expected == actual then return end
  local at = 1
  while expected:byte(at) == actual:byte(at) do
    at = at + 1
  end
  local from, to = math.max(1, at - 150), at + 80
  error(("%s\nexpected: %s\n     got: %s"):format(context, expected:sub(from, to), actual:sub(from, to)), 0)
end

-- Each returns how many states it ran.
local TESTS = {}

function TESTS.out_of_memory(chapter)
  local expected, count = run("out_of_memory", chapter, 0, "once"), 0
  for _, mode in ipairs({ "once", "from then on" }) do
    for n = 1, math.huge do
      local seen = run("out_of_memory", chapter, n, mode)
      if not seen then break end
      expect_same(expected, seen, ("out_of_memory %s %d %s"):format(chapter, n, mode))
      count = count + 1
    end
  end
  return count
end

function TESTS.closing(chapter)
  local count = 0
  while run("closing", chapter, count + 1) == "closed" do
    count = count + 1
  end
  return count
end

function TESTS.collector(chapter)
  local expected, modes = run("out_of_memory", chapter, 0, "once"), { "incremental", not jit and "generational" or nil }
  for _, mode in ipairs(modes) do
    expect_same(expected, run("collector", chapter, mode, 0), ("collector %s %s 0"):format(chapter, mode))
    for seed = 1, SEEDS do
      run("collector", chapter, mode, seed)
    end
  end
  return #modes * (SEEDS + 1)
end

function TESTS.old_age()
  for seed = 1, SEEDS do
    run("old_age", seed)
  end
  return SEEDS
end

function TESTS.threads()
  local results, expected = { host.run_many(8, "spec/native/threads.lua") }, run("threads")
  assert(#results == 8, "some threads did not start")
  for i, seen in ipairs(results) do
    expect_same(expected, seen, "thread " .. i)
  end
  return #results
end

local PARTS = { threads = { "all" }, old_age = { "all" } }
PARTS.out_of_memory = { "loading", (table.unpack or unpack)(chapters) }

for _, argument in ipairs({ ... }) do
  local name, only = argument:match("^([^:]*):?(.*)$")
  local count = 0
  for _, part in ipairs(only ~= "" and { only } or PARTS[name] or chapters) do
    count = count + assert(TESTS[name], "no such test")(part)
  end
  assert(count > 0, argument .. " ran nothing")
  print(("%s on %s: %d states, no fault"):format(argument, jit and "LuaJIT" or _VERSION, count))
end
os.remove(MODULES)
