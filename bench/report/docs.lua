-- Writes a run's figures into the docs, between `<!-- bench:NAME -->` and `<!-- /bench -->`.
local chart = require "bench.report.chart"
local measure = require "bench.measure"
local variants = require "bench.peers.variants"

local docs = {}

local function first_line(command)
  local pipe <close> = assert(io.popen("{ " .. command .. "; } 2> /dev/null"))
  return pipe:read("l") or "unknown"
end

local function describe_machine(options)
  local peers = {}
  for i, peer in ipairs(variants.peers) do
    peers[i] = variants.titles[peer] .. " " .. first_line("pkg-config --modversion " .. peer)
  end
  return table.concat({
    ("- Processor: %s, %s cores, of which one is used"):format(
      first_line("sed -n 's/^model name[^:]*: //p' /proc/cpuinfo || sysctl -n machdep.cpu.brand_string"),
      first_line("getconf _NPROCESSORS_ONLN")
    ),
    "- System: " .. first_line('[ -f /etc/os-release ] && . /etc/os-release && echo "$PRETTY_NAME" || uname -sr'),
    ("- stc: built by `make` with %s, on %s"):format(first_line("${CC:-cc} --version"), _VERSION),
    "- Peers: " .. table.concat(peers, ", "),
    ("- Seed %d, scale %g"):format(options.seed, options.scale),
  }, "\n")
end

local function summarize(results)
  local leads, losses = {}, {}
  for _, result in ipairs(results) do
    if result.lead >= 1 then
      table.insert(leads, result.lead)
    else
      table.insert(losses, ("`%s` (%.2f times its speed)"):format(result.scene, result.lead))
    end
  end
  local sentences = {}
  if #leads > 0 then
    local sentence = "Called from Lua, stc is %.1f to %.1f times as fast as the fastest of Bullet, ODE and FCL called "
      .. "from C++\non %d of %d scenes, and %.1f times on the median one of those."
    local least, most = math.min(table.unpack(leads)), math.max(table.unpack(leads))
    table.insert(sentences, sentence:format(least, most, #leads, #results, measure.median(leads)))
  end
  if #losses > 0 then table.insert(sentences, "It loses to the fastest on " .. table.concat(losses, ", ") .. ".") end
  return table.concat(sentences, "\n")
end

local function write_file(path, text)
  local file = assert(io.open(path, "w"))
  assert(file:write(text))
  assert(file:close())
  print("wrote " .. path)
end

local function replace_blocks(path, blocks)
  local file <close> = assert(io.open(path))
  local old = file:read("a")
  local new = old:gsub(
    "(<!%-%- bench:(%w+) %-%->).-(<!%-%- /bench %-%->)",
    function(open, name, close) return blocks[name] and table.concat({ open, blocks[name], close }, "\n\n") end
  )
  if new ~= old then write_file(path, new) end
end

---Blocks of parts that were not run stay as they are.
---@param sheets table<string, bench.Sheet> by part
---@param results? table[] of the scenes
---@param options bench.Options
function docs.write(sheets, results, options)
  local blocks = { machine = describe_machine(options) }
  for part, sheet in pairs(sheets) do
    blocks[part] = sheet:markdown()
  end
  if results then
    blocks.headline = summarize(results)
    write_file("docs/performance.svg", chart(results))
  end
  replace_blocks("docs/performance.md", blocks)
  replace_blocks("README.md", blocks)
end

return docs
