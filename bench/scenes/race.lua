-- Runs stc and the peers on one scene in turn, round after round, and checks their counts against each other.
local measure = require "bench.measure"
local scene_file = require "bench.scenes.file"
local scenes = require "bench.scenes.definitions"
local variants = require "bench.peers.variants"

local race = {}

local TOLERANCE = 0.001 -- the libraries round differently where shapes graze
local DRIFT = 0.01 -- between the two forms of a scene, as sums of velocities round differently from poses
local CAP_SECONDS, SCENE_SECONDS = 6, 9 -- for a run and for all rounds, at scale 1

local function quote(word) return "'" .. tostring(word):gsub("'", [['\'']]) .. "'" end

---The command that started this interpreter.
race.own_lua = quote(arg[-1])

local function run_driver(contestant, cap)
  local command = ("%s %s %g %s"):format(contestant.program, quote(contestant.path), cap, contestant.variant or "")
  local pipe = assert(io.popen(command))
  local output, run, samples = pipe:read("a"), {}, {}
  if not pipe:close() then error("the driver failed: " .. command, 0) end
  for name, value in output:gmatch("([%w_]+)=(%S+)") do
    run[name] = tonumber(value)
  end
  for ms in output:gmatch("sample (%S+)") do
    table.insert(samples, tonumber(ms))
  end
  run.ms = measure.figure(samples)
  return run
end

---@param options bench.Options
---@param peer string
---@return boolean
function race.has_driver(options, peer)
  local file <close> = io.open(options.drivers .. "/" .. peer)
  return file ~= nil
end

local function stc_contestant(name, interpreter, path)
  return { name = name, program = interpreter .. " bench/scenes/driver.lua", path = path, ms = math.huge }
end

-- Each of stc's is also found by its name.
local function list_contestants(options, scene, path, posed_path)
  local list = { stc_contestant("stc", race.own_lua, path) }
  if options.luajit then table.insert(list, stc_contestant("LuaJIT", options.luajit, path)) end
  if posed_path then table.insert(list, stc_contestant("posed", race.own_lua, posed_path)) end
  for _, contestant in ipairs(list) do
    list[contestant.name] = contestant
  end
  for _, peer in ipairs(variants.peers) do
    for variant in variants.each(peer, scene, options.variants) do
      if options.peers and not (options.left_out or {})[peer] and race.has_driver(options, peer) then
        local program = quote(options.drivers .. "/" .. peer)
        table.insert(list, { name = peer, variant = variant, program = program, path = path, ms = math.huge })
      end
    end
  end
  return list
end

local function fastest_peer(contestants, name)
  local fastest
  for _, contestant in ipairs(contestants) do
    local eligible = contestant.variant and (name == nil or contestant.name == name)
    if eligible and (not fastest or contestant.ms < fastest.ms) then fastest = contestant end
  end
  return fastest
end

local function play_rounds(contestants, rounds, stretch)
  local deadline = os.time() + SCENE_SECONDS * stretch
  for round = 1, rounds do
    for i = 1, #contestants do
      local contestant = contestants[round % 2 == 1 and i or #contestants + 1 - i]
      local is_far_behind = round > 2 and contestant.variant and contestant.ms > 2 * fastest_peer(contestants).ms
      if not is_far_behind then
        local run = run_driver(contestant, CAP_SECONDS * stretch)
        contestant.ms = math.min(contestant.ms, run.ms)
        if run.frames_left == 0 then contestant.whole_run = run end
      end
    end
    if round >= 3 and os.time() > deadline then break end
  end
end

-- Returns whether any peer finished, so that there was something to compare with.
local function check_counts(contestants, scene)
  local ours, checked = contestants[1].whole_run, false
  if not ours then error(scene .. ": stc ran out of time", 0) end
  for _, other in ipairs(contestants) do
    for _, total in ipairs(other.whole_run and { "count", "fractions" } or {}) do
      local theirs = other.whole_run[total]
      if math.abs(ours[total] - theirs) > math.max(1, (other == contestants.posed and DRIFT or TOLERANCE) * theirs) then
        error(("%s: %s is %s for stc and %s for %s"):format(scene, total, ours[total], theirs, other.name), 0)
      end
      checked = checked or other.variant ~= nil
    end
  end
  return checked
end

---@class bench.Result
---@field ms number stc's best round
---@field count integer touching pairs or ray hits in the timed frames
---@field garbage number bytes a frame
---@field peers table<string, { name: string, variant: string, ms: number, whole_run: table? }> each at its fastest
---@field fastest? string that peer's title
---@field lead? number the fastest peer's time over stc's, given only when the counts were compared
---@field jit_ms? number on LuaJIT
---@field jit_lead? number
---@field gain? number in the second form: stc's time for the first over `ms`

---Raises an error if a driver fails or the counts disagree.
---@param scene string
---@param options bench.Options
---@return bench.Result
function race.run(scene, options)
  local function write(by_velocity)
    local built = scenes.build(scene, options.seed, options.scale)
    built.samples = options.samples or built.samples
    return scene_file.write(built, by_velocity)
  end
  local file <close> = write(options.by_velocity)
  local posed <close> = options.by_velocity and write(false)
  local contestants = list_contestants(options, scene, file.path, posed and posed.path)
  play_rounds(contestants, options.rounds or 11, math.max(1, options.scale))
  local checked = check_counts(contestants, scene)

  local ours, fastest = contestants[1], fastest_peer(contestants)
  local result = { ms = ours.ms, count = ours.whole_run.count, garbage = ours.whole_run.garbage, peers = {} }
  for _, peer in ipairs(variants.peers) do
    result.peers[peer] = fastest_peer(contestants, peer)
  end
  result.jit_ms = contestants.LuaJIT and contestants.LuaJIT.ms
  result.gain = contestants.posed and contestants.posed.ms / ours.ms
  if checked then
    result.fastest, result.lead = variants.titles[fastest.name], fastest.ms / ours.ms
    result.jit_lead = result.jit_ms and fastest.ms / result.jit_ms
  end
  return result
end

---A copy of the options with some changed.
---@param options bench.Options
---@param changes table
---@return bench.Options
function race.with(options, changes) return setmetatable(changes, { __index = options }) end

return race
