-- Writes a run's figures into the docs, between `<!-- bench:NAME -->` and `<!-- /bench -->`.
local chart = require "bench.report.chart"
local variants = require "bench.peers.variants"

local docs = {}

local PAGE = "docs/performance.md"

local function first_line(command)
  local pipe <close> = assert(io.popen("{ " .. command .. "; } 2> /dev/null"))
  return pipe:read("l") or "unknown"
end

local function describe_machine(options)
  local peers = {}
  for i, peer in ipairs(variants.peers) do
    peers[i] = variants.titles[peer] .. " " .. first_line("pkg-config --modversion " .. peer)
  end
  local embree =
    [[printf '#include <embree3/rtcore.h>\nRTC_VERSION_STRING' | ${CXX:-c++} -E -x c++ - | tail -n 1 | tr -d '"']]
  table.insert(peers, "Embree " .. first_line(embree))
  table.insert(peers, "tinygltf " .. first_line("pkg-config --modversion tinygltf"))
  local luajit = first_line(options.luajit .. " -e 'print(jit.version)'")
  return table.concat({
    ("- Processor: %s, %s cores, of which one is used"):format(
      first_line("sed -n 's/^model name[^:]*: //p' /proc/cpuinfo || sysctl -n machdep.cpu.brand_string"),
      first_line("getconf _NPROCESSORS_ONLN")
    ),
    "- System: " .. first_line('[ -f /etc/os-release ] && . /etc/os-release && echo "$PRETTY_NAME" || uname -sr'),
    ("- stc: built by `make` with %s, on %s and %s"):format(first_line("${CC:-cc} --version"), _VERSION, luajit),
    "- Peers: " .. table.concat(peers, ", "),
    ("- Seed %d, scale %g"):format(options.seed, options.scale),
  }, "\n")
end

-- "1.2 to 4.7"
local function range_of(results, field)
  local least, most = math.huge, 0
  for _, result in ipairs(results) do
    least, most = math.min(least, result[field]), math.max(most, result[field])
  end
  -- Rounded down, so that a loss never reads as 1.0.
  return ("%.1f to %.1f"):format(least * 10 // 1 / 10, most * 10 // 1 / 10)
end

local function losses_of(results, field, where)
  local losses = {}
  for _, result in ipairs(results) do
    if result[field] < 1 then
      table.insert(losses, ("`%s`%s (%.2f)"):format(result.scene, where, result[field] * 100 // 1 / 100))
    end
  end
  return losses
end

local HEADLINE = [[
stc called from Lua is raced against the fastest of Bullet, ODE, FCL and Embree, or against tinygltf, called from C++.
Its speed over theirs:

| | on Lua 5.4 | on LuaJIT |
| --- | --- | --- |
| %d scenes of moving bodies and rays, each body placed by the script | %s times | %s times |
| the %d with moving bodies, moved by velocities | %s times | %s times |
| %d single questions: contacts, distances, casts, queries | %s times | not raced |
| %d glTF files, each loaded into Lua tables | %s times | not raced |

%s]]

local function summarize(results)
  local scenes, advance, questions, losses = results.scenes, results.advance, results.questions, {}
  for _, some in ipairs {
    losses_of(scenes, "lead", ""),
    losses_of(scenes, "jit_lead", " on LuaJIT"),
    losses_of(advance, "lead", " by velocities"),
    losses_of(advance, "jit_lead", " by velocities on LuaJIT"),
    losses_of(questions, "lead", ""),
    losses_of(results.gltf, "lead", " in glTF"),
    losses_of(results.gltf, "bare_lead", " in glTF if tinygltf makes no tables"),
  } do
    table.move(some, 1, #some, #losses + 1, losses)
  end
  return HEADLINE:format(
    #scenes,
    range_of(scenes, "lead"),
    range_of(scenes, "jit_lead"),
    #advance,
    range_of(advance, "lead"),
    range_of(advance, "jit_lead"),
    #questions,
    range_of(questions, "lead"),
    #results.gltf,
    range_of(results.gltf, "lead"),
    #losses > 0 and "It is the slower at\n" .. table.concat(losses, ",\n") .. "." or "It loses none."
  )
end

local function write_file(path, text)
  local file = assert(io.open(path, "w"))
  assert(file:write(text))
  assert(file:close())
  print("wrote " .. path)
end

local function read_file(path)
  local file <close> = assert(io.open(path))
  return file:read("a")
end

---@param part string
---@return boolean
function docs.has_block(part) return read_file(PAGE):find("<!-- bench:" .. part .. " -->", 1, true) ~= nil end

local function replace_blocks(path, blocks)
  local old = read_file(path)
  local new = old:gsub(
    "(<!%-%- bench:(%w+) %-%->).-(<!%-%- /bench %-%->)",
    function(open, name, close) return blocks[name] and table.concat({ open, blocks[name], close }, "\n\n") end
  )
  if new ~= old then write_file(path, new) end
end

---Blocks of parts that were not run stay as they are.
---@param sheets table<string, bench.Sheet> by part
---@param results table<string, table[]> by part, of those that race
---@param options bench.Options
function docs.write(sheets, results, options)
  local blocks = { machine = describe_machine(options) }
  for part, sheet in pairs(sheets) do
    blocks[part] = sheet:markdown()
  end
  if results.scenes then
    blocks.headline = summarize(results)
    write_file("docs/performance.svg", chart(results))
  end
  replace_blocks(PAGE, blocks)
  replace_blocks("README.md", blocks)
end

return docs
