-- Walks the module and its objects, so that a new function cannot go without a manual entry or an annotation.
local manual = require("spec.support.manual")
local stc = require("stc")

local function join(paths)
  local texts = {}
  for i, path in ipairs(paths) do
    texts[i] = manual.read(path)
  end
  return table.concat(texts, "\n")
end

local function methods_of(object) return getmetatable(object).__index end

-- `written` is how the manual may start a call, and `declared` how the annotations may.
local OWNERS = {
  module = { members = stc, written = { "stc." }, declared = { "function api.", "\nstc.", "@field " } },
  shape = {
    members = methods_of(stc.sphere { radius = 1 }),
    written = { "shape:", "`a:", "grid:", "field:" },
    declared = { "function Shape:", "function Collider:" },
  },
  body = {
    members = methods_of(stc.body {}),
    written = { "body:", "`a:" },
    declared = { "function Body:", "function Collider:" },
  },
  manager = { members = methods_of(stc.manager()), written = { "manager:" }, declared = { "function Manager:" } },
  character = {
    members = methods_of(stc.character { body = stc.body { shapes = { stc.sphere { radius = 1 } } } }),
    written = { "character:" },
    declared = { "function Character:" },
  },
  listener = {
    members = methods_of(stc.manager():listen("a", "b")),
    written = { "listener:", "`" },
    declared = { "function Listener:" },
  },
  catalog = { members = methods_of(stc.catalog {}), written = { "catalog:" }, declared = { "function Catalog:" } },
  recorder = {
    members = methods_of(stc.recorder(stc.manager())),
    written = { "recorder:" },
    declared = { "function Recorder:" },
  },
  ["game object"] = {
    members = stc.GameObject,
    written = { "object:", "Class:" },
    declared = { "function GameObject:", "\nGameObject." },
  },
}

local function missing_from(text, members, prefixes)
  local missing, count = {}, 0
  for name in pairs(members) do
    local found = name:find("^__")
    for _, prefix in ipairs(prefixes) do
      found = found or text:find(prefix:gsub("%p", "%%%0") .. name .. "[^%w_]")
    end
    if not found then missing[#missing + 1] = name end
    count = count + 1
  end
  assert(count > 0)
  return missing
end

describe("the reference", function()
  local NOT_REFERENCE =
    { "README", "CHANGELOG", "tutorial", "recipes", "original%-stc", "architecture", "testing", "performance" }
  local lines = {}
  for _, page in ipairs(manual.pages()) do
    local is_reference = true
    for _, name in ipairs(NOT_REFERENCE) do
      is_reference = is_reference and not page:find(name)
    end
    if is_reference then lines[#lines + 1] = table.concat(select(2, manual.parse(page)), "\n") end
  end
  local prose = table.concat(lines, "\n")

  for name, owner in pairs(OWNERS) do
    it("covers the " .. name, function() assert.same({}, missing_from(prose, owner.members, owner.written)) end)
  end
end)

describe("the annotations", function()
  local source = join(manual.files_in("lua/stc/meta", ".lua")) .. join(manual.files_in("lua/stc", ".lua"))

  for name, owner in pairs(OWNERS) do
    it("cover the " .. name, function() assert.same({}, missing_from(source, owner.members, owner.declared)) end)
  end

  it("declare nothing that does not exist", function()
    local classes =
      { api = "module", Shape = "shape", Collider = "body", Body = "body", Manager = "manager", Listener = "listener" }
    for class, name in join(manual.files_in("lua/stc/meta", ".lua")):gmatch("\nfunction (%w+)[.:]([%w_]+)") do
      assert.is_function(OWNERS[classes[class]].members[name], class .. "." .. name)
    end
  end)
end)
