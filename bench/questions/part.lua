-- Contacts, distances, casts and queries, beside the peers. All run in turn, round after round, and each one's figure
-- is its best pass.
local Sheet = require "bench.report.sheet"
local input_file = require "bench.questions.file"
local inputs = require "bench.questions.inputs"
local race = require "bench.scenes.race"

local PEERS = { "bullet", "fcl", "embree" }
local TITLES = { bullet = "Bullet", fcl = "FCL", embree = "Embree" }
local ROUNDS, PASS_SECONDS, QUESTION_SECONDS = 11, 0.1, 6 -- the last two at scale 1

-- A peer's variants are described at the top of its driver, and the first is the one that races. Counts and sums must
-- agree within 0.1%, or within `tolerance` where a peer is inexact by design.
local QUESTIONS = {
  -- The peers prefer a face to an edge that is up to 5% shallower.
  { "contact_box", bullet = "boxes", fcl = "indep", tolerance = 0.01 },
  { "contact_hull", bullet = "inline pair", fcl = "ccd" },
  { "distance_hull", bullet = "inline pair", fcl = "ccd indep" },
  -- Bullet's fastest cast takes a miss by 0.01 for a hit.
  { "sweep", bullet = "subsimplex continuous world", tolerance = 0.02 },
  { "sweep_mesh", bullet = "subsimplex continuous world", tolerance = 0.01 },
  { "query", bullet = "tree", fcl = "tree", embree = "user" },
  { "nearest", fcl = "tree", embree = "user" },
  { "sight", bullet = "tree", embree = "user native" },
  -- Embree's Morton builder is quicker, for a worse tree.
  { "mesh_build", bullet = "plain quantized", fcl = "aabb", embree = "sah morton" },
  -- The two controllers follow different rules.
  { "walker", bullet = "world", tolerance = 0.05 },
}

local part, by_name = { names = {} }, {}
for i, question in ipairs(QUESTIONS) do
  part.names[i], by_name[question[1]] = question[1], question
end

local function quote(word) return "'" .. word:gsub("'", [['\'']]) .. "'" end

local function list_contestants(question, options)
  local list = { { name = "stc", program = quote(arg[-1]) .. " bench/questions/driver.lua", variant = "" } }
  for _, peer in ipairs(options.peers and PEERS or {}) do
    local driver = "questions-" .. peer
    for variant in (race.has_driver(options, driver) and question[peer] or ""):gmatch("%S+") do
      table.insert(list, { name = peer, program = quote(options.drivers .. "/" .. driver), variant = variant })
      if not options.variants then break end
    end
  end
  return list
end

local function run_driver(contestant, arguments)
  local command = ("%s %s %s"):format(contestant.program, arguments, contestant.variant)
  local pipe = assert(io.popen(command))
  local ns, count, sum = pipe:read("a"):match("ns=(%S+) count=(%S+) sum=(%S+)")
  if not pipe:close() then error("the driver failed: " .. command, 0) end
  contestant.ns = math.min(contestant.ns or math.huge, tonumber(ns))
  contestant.count, contestant.sum = tonumber(count), tonumber(sum)
end

local function play_rounds(contestants, arguments, options)
  local deadline = os.time() + QUESTION_SECONDS * math.max(1, options.scale)
  for round = 1, options.rounds or ROUNDS do
    for i = 1, #contestants do
      run_driver(contestants[round % 2 == 1 and i or #contestants + 1 - i], arguments)
    end
    if round >= 3 and not options.rounds and os.time() > deadline then break end
  end
end

-- However small the scale, two answers may differ.
local function check_totals(question, ours, peer)
  for _, total in ipairs { "count", "sum" } do
    local share = math.max(question.tolerance or 0.001, 2 / math.max(ours.count, 1))
    if math.abs(ours[total] - peer[total]) > share * ours[total] then
      error(("%s: %s is %s for stc and %s for %s"):format(question[1], total, ours[total], peer[total], peer.name), 0)
    end
  end
end

local function run_question(question, options)
  local name, contestants = question[1], list_contestants(question, options)
  math.randomseed(options.seed)
  local file <close> = input_file.write(inputs[name](options.scale))
  play_rounds(contestants, ("%s %s %g"):format(quote(file.path), name, PASS_SECONDS * options.scale), options)

  local ours = table.remove(contestants, 1)
  local result, least = { scene = name, ns = ours.ns, peers = {} }, math.huge
  for _, peer in ipairs(contestants) do
    check_totals(question, ours, peer)
    if options.variants then print(("  %s %s: %s ns"):format(peer.name, peer.variant, Sheet.number(peer.ns))) end
    result.peers[peer.name] = math.min(result.peers[peer.name] or math.huge, peer.ns)
    if peer.ns < least then
      least, result.fastest, result.lead = peer.ns, TITLES[peer.name], peer.ns / ours.ns
    end
  end
  return result
end

---Raises an error if a driver fails or the answers disagree.
---@param names string[]
---@param options bench.Options
---@return bench.Sheet, { scene: string, lead: number?, fastest: string? }[]
function part.run(names, options)
  local sheet, results = Sheet.new { "question", "Bullet ns", "FCL ns", "Embree ns", "stc ns", "lead" }, {}
  for i, name in ipairs(names) do
    local result = run_question(by_name[name], options)
    sheet:add(name, result.peers.bullet, result.peers.fcl, result.peers.embree, result.ns, result.lead)
    results[i] = result
  end
  return sheet, results
end

return part
