-- Finds every function by walking the module and the metatables, finds arguments that it accepts, and then spoils each
-- argument, and each field of each table among them, in every way.
local audit = require("spec.support.audit")
local expect = require("spec.support.expect")
local fixture = require("spec.support.fixture")
local foreign_userdata = require("spec.support.foreign_userdata")
local meddler = require("spec.support.meddler")
local stc = require("stc")

local unpack = table.unpack or unpack

local TRAP = "raised by a metamethod"

local function trap() error(TRAP, 0) end

-- Where a function is welcome, its own error is no refusal of the call.
local CALLBACK = "raised by a callback"

local function callback() error(CALLBACK, 0) end

local cycle = {}
cycle[1], cycle.x = cycle, cycle

local WRONG = {
  false,
  true,
  0,
  -1,
  0.5,
  0 / 0,
  math.huge,
  -math.huge,
  1e300,
  1e-320,
  2 ^ 31,
  2 ^ 53 + 2,
  math.mininteger or -2 ^ 63,
  "",
  "1",
  "%s%n\0",
  ("long"):rep(300),
  callback,
  coroutine.create(trap),
  io.stdout,
  foreign_userdata(nil),
  foreign_userdata({ __index = trap, __len = trap, __tostring = trap, __name = "stc.Body" }),
  {},
  { nil, nil, 3 },
  { 1, 2, 3, [2 ^ 40] = 1 },
  { [true] = 1, [0.5] = 1 },
  { {}, {}, {} },
  cycle,
  setmetatable({}, { __index = trap, __len = trap, __pairs = trap, __tostring = trap, __eq = trap }),
  setmetatable({}, { __index = function() return 1 end, __len = function() return 2 ^ 40 end }),
}
local WRONG_OBJECTS = { "shape", "body", "manager", "state", "finalized", "nothing" }

local MEDDLING = {
  function(f) f.manager:clear() end,
  function(f) meddler.finalize_by_hand(f.manager) end,
  function(f)
    f.manager:remove(f.body:add_shape(f.shape))
    f.body:remove_shape(f.ball)
    stc.manager():add(f.loose)
  end,
}

local function sorted_keys(table_)
  local keys = {}
  for key in pairs(table_) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  return keys
end

-- The methods that only one type of shape has.
local SHAPE_FOR = {
  get_cell = "grid",
  set_cell = "grid",
  fill = "grid",
  locate = "grid",
  get_height = "field",
  set_height = "field",
  is_hole = "field",
  set_hole = "field",
}

-- Each has a `label`, a `name`, the function `fn`, and for a method `self`, which picks its object from a fixture.
local function find_entry_points()
  local entries, seen = {}, {}
  local function walk(owner, functions, self)
    for _, name in ipairs(sorted_keys(functions)) do
      local fn = functions[name]
      if type(fn) == "function" and not seen[fn] then
        local own = owner == "shape:" and SHAPE_FOR[name] and function(f) return f[SHAPE_FOR[name]] end or self
        seen[fn], entries[#entries + 1] = true, { label = owner .. name, name = name, fn = fn, self = own }
      end
    end
  end
  walk("stc.", stc)
  walk("", { ["fixture orb"] = fixture.orb })
  walk(
    "GameObject:",
    { new = stc.GameObject.new, extend = stc.GameObject.extend },
    function() return stc.GameObject end
  )
  local sample = fixture.new()
  for _, kind in ipairs({
    "shape",
    "body",
    "manager",
    "state",
    "listener",
    "catalog",
    "recorder",
    "character",
    "object",
  }) do
    local metatable = getmetatable(sample[kind])
    local function self(f) return f[kind] end
    walk(kind .. ":", metatable, self)
    if type(metatable.__index) == "table" then walk(kind .. ":", metatable.__index, self) end
  end
  walk("core.", require("stc.core"))
  return entries
end

local Prober = {}
Prober.__index = Prober

function Prober:reset()
  self.f = fixture.new()
  self.before, self.lists = fixture.snapshot(self.f), fixture.arguments(self.f)
end

-- Calls the function with a list of arguments, after putting `spoil(fixture, old)` in the place that `path` leads to.
-- Returns what pcall does, and whether anything changed.
function Prober:call(index, path, spoil)
  local entry, list = self.entry, self.lists[index]
  local arguments = entry.self and { entry.self(self.f), unpack(list) } or { unpack(list) }
  local count, holder = #arguments, arguments
  for i = 1, #path - 1 do
    holder = holder[path[i]]
  end
  local key = path[#path] or 0
  local old = holder[key]
  holder[key] = spoil and spoil(self.f, old)
  local ok, message = pcall(entry.fn, unpack(arguments, 1, count))
  holder[key] = old
  return ok, message
end

-- Starts afresh if the last call changed anything, and says whether it had.
function Prober:tidy()
  local ok, after = pcall(fixture.snapshot, self.f)
  local changed = not ok or #after ~= #self.before
  for i = 1, changed and 0 or #after do
    changed = changed or not rawequal(after[i], self.before[i])
  end
  if changed then self:reset() end
  return changed
end

local function add_paths(paths, value, prefix)
  for _, key in ipairs(sorted_keys(value)) do
    if #prefix == 0 or type(key) ~= "number" or key == #value then
      local path = { unpack(prefix) }
      path[#path + 1] = key
      paths[#paths + 1] = path
      local item = value[key]
      path.is_plain_table = type(item) == "table" and not getmetatable(item)
      if path.is_plain_table then add_paths(paths, item, path) end
    end
  end
  return paths
end

function Prober:paths(index)
  local list = self.lists[index]
  return add_paths({}, self.entry.self and { false, unpack(list) } or list, {})
end

-- The lists that it accepts and whose last argument it reads; or else the first that it accepts.
function Prober:find_good_lists()
  local good, first = {}, nil
  for index, list in ipairs(self.lists) do
    if self:call(index, {}) then
      self:tidy()
      first = first or index
      local last = #list + (self.entry.self and 1 or 0)
      if #list > 0 and not self:call(index, { last }, function() return io.stdout end) then good[#good + 1] = index end
    end
    self:tidy()
  end
  return good[1] and good or { first }
end

function Prober:spoil(index, path, label, spoil)
  local ok, message = self:call(index, path, spoil)
  local changed = self:tidy()
  if ok or message == CALLBACK then return end
  local fault = changed and "changed something" or nil
  local name = self.entry.name
  local must_name = self.entry.is_public
    and message ~= TRAP
    and not (self.entry.is_lua and self.entry.self and path[1] == 1)
  if must_name and not tostring(message):find(name, 1, true) then fault = "does not name the function" end
  if fault then
    self.faults[#self.faults + 1] = ("%s at %s of list %d %s: %s"):format(
      label,
      table.concat(path, "."),
      index,
      fault,
      tostring(message)
    )
  end
end

-- The table reads as it should, but changes the scene at its nth read.
function Prober:meddle(index, path, deed, n)
  local reads = 0
  self:call(index, path, function(f, original)
    local function read(_, key)
      reads = reads + 1
      if reads == n then deed(f) end
      if key == nil then return #original end
      return original[key]
    end
    return setmetatable({}, { __index = read, __len = function() return read() end })
  end)
  if reads >= n then audit(self.f.manager) end
  self:reset()
end

function Prober:run(index)
  self:reset() -- a call may have filled an `out` table
  for _, path in ipairs(self:paths(index)) do
    for i, value in ipairs(WRONG) do
      self:spoil(index, path, "wrong value " .. i, function() return value end)
    end
    for _, kind in ipairs(WRONG_OBJECTS) do
      self:spoil(index, path, kind, function(f) return f[kind] end)
    end
    for i, deed in ipairs(path.is_plain_table and MEDDLING or {}) do
      self:meddle(index, path, deed, i)
    end
  end
end

describe("with any wrong argument, a call works, or raises a clear error and changes nothing:", function()
  local entries, open = find_entry_points(), io.open

  -- Any string may be taken for the path of a file to write.
  setup(function()
    rawset(io, "open", function(path) return nil, path .. ": not in this spec", 2 end)
  end)
  teardown(function() rawset(io, "open", open) end)

  for _, entry in ipairs(entries) do
    it(entry.label, function()
      entry.is_lua = debug.getinfo(entry.fn, "S").what ~= "C"
      entry.is_public = not entry.label:find("^core%.") and not entry.name:find("^__")
      local prober = setmetatable({ entry = entry, faults = {} }, Prober)
      prober:reset()
      local good = prober:find_good_lists()
      assert(good[1] or not entry.is_public, "no list in spec/support/fixture.lua suits it")
      for i = 1, math.min(math.max(#good, 1), 3) do
        prober:run(good[#good + 1 - i] or 1)
      end
      expect.list({}, { unpack(prober.faults, 1, 1) }, #prober.faults .. " faults")
    end)
  end

  it("and the walk found them all", function() assert.is_true(#entries > 120) end)
end)
