local child = require("spec.support.child")
local lfs = require("lfs")
local manual = require("spec.support.manual")

local function assert_runs(block, file_name, command)
  local output = child.run(file_name, block.code, command)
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
          function() assert_runs(block, "example.lua", child.quote(child.interpreter()) .. " example.lua") end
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

  -- A build of stc.c has the host of docs/shipping.md instead: see spec/shipping.
  local module, entry = child.library()
  if entry ~= "luaopen_stc_core" then return end

  it("has a C host that compiles and runs #unix", function()
    local host
    for _, block in ipairs((manual.parse("docs/recipes.md"))) do
      host = block.language == "c" and block or host
    end
    -- A module built with sanitizers needs their runtime in the host, but the compiler must run without it.
    -- The linker's remarks about that runtime are not the host's output.
    local compile = "(unset LD_PRELOAD; cc -Wall -Wextra -Werror host.c %s $(pkg-config --cflags --libs %s) -o host"
      .. " 2> log || cat log)"
    assert.is_string(host.output)
    assert_runs(
      host,
      "host.c",
      compile:format(child.quote(module), jit and "luajit" or "lua5.4") .. " && LUA_CPATH= ./host"
    )
  end)
end)
