-- The benchmarks' command line. `make bench ARGS="..."` builds what it needs and runs it from the project's root.
package.path = "./?.lua;" .. package.path
local docs = require "bench.report.docs"
local race = require "bench.scenes.race"
local variants = require "bench.peers.variants"

local USAGE = [[
usage: make bench ARGS="[OPTION...] [WHAT...]"

WHAT is a part, one of its rows (swarm, walkers; hitches:swarm where the name stands in several), or all.
By default, all parts but scaling are run.

%s

  --seed N      picks the scenes' random layout (1)
  --scale K     multiplies the counts, at constant density (1)
  --rounds N    runs each row N times and keeps the best (2 to 11, by part)
  --no-peers    times stc alone
  --variants    tries every configuration of every peer, not only the fastest known
  --write-docs  writes the figures of whole parts into docs/performance.md and README.md]]

local PART_NAMES = {
  "scenes",
  "advance",
  "calls",
  "questions",
  "cases",
  "features",
  "terrain",
  "rollback",
  "gltf",
  "memory",
  "hitches",
  "scaling",
}
local parts = {}
for _, name in ipairs(PART_NAMES) do
  parts[name] = require(name == "questions" and "bench.questions.part" or "bench.parts." .. name)
end

local function usage()
  local lines = {}
  for i, name in ipairs(PART_NAMES) do
    lines[i] = ("  %-10s%s"):format(name, table.concat(parts[name].names, " "))
  end
  return USAGE:format(table.concat(lines, "\n"))
end

local function refuse(why)
  io.stderr:write("bench: ", why, " (ARGS=--help lists the choices)\n")
  os.exit(2)
end

local function positive(flag, word, whole)
  local value = tonumber(word or "")
  value = whole and value and math.tointeger(value) or not whole and value
  if not value or value <= 0 then refuse(flag .. " takes a positive " .. (whole and "integer" or "number")) end
  return value
end

-- Adds to `chosen`, which lists the rows to run for each part.
local function choose(chosen, word)
  local found = false
  for _, part in ipairs(PART_NAMES) do
    for _, row in ipairs(parts[part].names) do
      if word == "all" or word == part or word == part .. ":" .. row or (word == row and not found) then
        chosen[part] = chosen[part] or {}
        table.insert(chosen[part], row)
        found = true
      end
    end
  end
  if not found then refuse("there is no option, part or row named " .. word) end
end

---@class bench.Options
---@field left_out? table<string, boolean> peers
---@field seed integer
---@field scale number
---@field rounds? integer
---@field peers boolean
---@field variants boolean
---@field write_docs boolean
---@field drivers string the folder of the peers' drivers
---@field luajit? string|false a command that starts LuaJIT with its build of stc
---@field samples? integer how many frames of a scene, or batches of them, are timed
---@field by_velocity? boolean play the second form of a scene

---@return bench.Options, table<string, string[]>
local function parse(words)
  local options, chosen = { seed = 1, scale = 1, peers = true, drivers = "build/bench" }, {}
  while #words > 0 do
    local word = table.remove(words, 1)
    if word == "--help" or word == "-h" then
      print(usage())
      os.exit(0)
    elseif word == "--seed" or word == "--rounds" or word == "--scale" then
      options[word:sub(3)] = positive(word, table.remove(words, 1), word ~= "--scale")
    elseif word == "--drivers" or word == "--luajit" then
      options[word:sub(3)] = table.remove(words, 1)
    elseif word == "--no-peers" then
      options.peers = false
    elseif word == "--variants" then
      options.variants = true
    elseif word == "--write-docs" then
      options.write_docs = true
    else
      choose(chosen, word)
    end
  end
  for _, part in ipairs(next(chosen) and {} or PART_NAMES) do
    if part ~= "scaling" then choose(chosen, part) end
  end
  return options, chosen
end

local options, chosen = parse { ... }
for _, driver in ipairs { "bullet", "ode", "fcl", "questions-embree", "tinygltf" } do
  local absent = not race.has_driver(options, driver)
  if absent and options.peers then
    local title = variants.titles[driver:match("%w+$")]
    print(title .. " is skipped: it or a C++ compiler is not installed. `make setup-bench` installs them.")
  end
  if options.write_docs and (absent or not options.peers) then refuse("--write-docs needs every peer") end
end
if not options.luajit then print("LuaJIT is skipped: it is not installed. `make setup-bench` installs it.") end
if options.write_docs and not options.luajit then refuse("--write-docs needs LuaJIT") end
for part, rows in pairs(options.write_docs and chosen or {}) do
  if #rows ~= #parts[part].names then refuse("--write-docs takes whole parts") end
  if not docs.has_block(part) then refuse("docs/performance.md has no block for " .. part) end
end

local RACES = { "scenes", "advance", "questions", "gltf" }
for _, part in ipairs(options.write_docs and RACES or {}) do
  if (chosen[part] == nil) ~= (chosen.scenes == nil) then
    refuse("--write-docs takes all or none of " .. table.concat(RACES, ", ") .. ", as they share the headline")
  end
end

local sheets, results = {}, {}
for _, part in ipairs(PART_NAMES) do
  if chosen[part] then
    local start = os.time()
    sheets[part], results[part] = parts[part].run(chosen[part], options)
    print(("(%s: %d s)"):format(part, os.time() - start))
  end
end
if options.write_docs then docs.write(sheets, results, options) end
