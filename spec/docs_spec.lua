local lfs = require("lfs")
local manual = require("spec.support.manual")

local function quote(text) return "'" .. text:gsub("'", "'\\''") .. "'" end

local function absolute(paths)
  return (paths:gsub("[^;]+", function(path) return path:find("^/") and path or lfs.currentdir() .. "/" .. path end))
end

local function interpreter()
  local first = 0
  while arg[first - 1] do
    first = first - 1
  end
  return arg[first]:find("/") and absolute(arg[first]) or arg[first]
end

-- Runs a command in a new folder that holds one file, and compares all that it prints.
local function assert_runs(block, file_name, command)
  local folder = os.tmpname()
  assert(os.remove(folder) and lfs.mkdir(folder))
  local file = assert(io.open(folder .. "/" .. file_name, "w"))
  file:write(block.code)
  file:close()

  local script = 'cd %s && export LUA_PATH=%s LUA_CPATH=%s && { %s; } 2>&1 < /dev/null; echo "status $?"'
  local paths = quote(absolute(package.path))
  local pipe = assert(io.popen(script:format(quote(folder), paths, quote(absolute(package.cpath)), command)))
  local output, status = pipe:read("*a"):match("^(.*)status (%d+)\n$")
  pipe:close()
  os.execute("LD_PRELOAD= rm -r " .. quote(folder))

  assert.equal("0", status, output)
  if block.output then assert.equal(block.output, output) end
end

local function anchors_of(path)
  local anchors = {}
  for _, line in ipairs(select(2, manual.parse(path))) do
    local heading = line:match("^#+ (.*)")
    if heading then anchors[heading:lower():gsub("[^%w _\128-\255-]", ""):gsub(" ", "-")] = true end
  end
  return anchors
end

local function broken_links(page, prose)
  local broken = {}
  for link in table.concat(prose, "\n"):gsub("`[^`\n]*`", ""):gmatch("%]%(([^)]+)%)") do
    local file, anchor = link:match("^([^#]*)#?(.*)$")
    local target = file == "" and page or page:gsub("[^/]*$", "") .. file
    local resolves = link:find("^https?://") or lfs.attributes(target) and (anchor == "" or anchors_of(target)[anchor])
    if not resolves then broken[#broken + 1] = link end
  end
  return broken
end

for _, page in ipairs(manual.pages()) do
  describe(page, function()
    local blocks, prose = manual.parse(page)

    for _, block in ipairs(blocks) do
      if block.language == "lua" then
        it(
          "has a working program at line " .. block.line,
          function() assert_runs(block, "example.lua", quote(interpreter()) .. " example.lua") end
        )
      end
    end

    it("links only to what exists", function() assert.same({}, broken_links(page, prose)) end)
  end)
end

describe("the manual", function()
  it("has every page listed in the README", function()
    local readme = manual.read("README.md")
    for _, page in ipairs(manual.files_in("docs", ".md")) do
      assert.is_truthy(readme:find("(" .. page .. ")", 1, true), page)
    end
  end)

  it("has a C host that compiles and runs", function()
    local host
    for _, block in ipairs((manual.parse("docs/recipes.md"))) do
      host = block.language == "c" and block or host
    end
    local module = absolute(assert(package.searchpath("stc.core", package.cpath)))
    -- A module built with sanitizers needs their runtime in the host, but the compiler must run without it.
    -- The linker's remarks about that runtime are not the host's output.
    local compile = "(unset LD_PRELOAD; cc -Wall -Wextra -Werror host.c %s $(pkg-config --cflags --libs %s) -o host"
      .. " 2> log || cat log)"
    assert.is_string(host.output)
    assert_runs(host, "host.c", compile:format(quote(module), jit and "luajit" or "lua5.4") .. " && LUA_CPATH= ./host")
  end)
end)
