-- Fails the nth allocation of a chapter of the tour. The call that it falls in must work or raise a memory error; it
-- is then repeated. Returns what the tour saw, which must be the same as ever; or nil if there is no nth allocation.
-- luacheck: read globals host
local chapter, n, mode = ...

if jit then jit.off() end

local wrong_error

local function settle(was_watching, ok, ...)
  host.watch(was_watching)
  return ok, ...
end

local function attempt(fn, ...) return settle(host.watch(true), pcall(fn, ...)) end

local function repeat_on_failure(again, ok, ...)
  if ok then return ... end
  host.fail_at(0)
  if host.failures() == 0 or not tostring((...)):find("memory") then wrong_error = wrong_error or tostring((...)) end
  return again()
end

local function try(fn, ...)
  local was_watching, count = host.watch(false), select("#", ...)
  local arguments = { ... }
  local function again() return fn((table.unpack or unpack)(arguments, 1, count)) end
  host.watch(was_watching)
  return repeat_on_failure(again, attempt(fn, ...))
end

-- Lua's own stack must not grow on the way into a callback, for that event would count as delivered.
local function grow_stack(depth) return depth == 0 and 0 or 1 + grow_stack(depth - 1) end

local function run()
  local open = chapter == "loading"
    and package.loadlib(package.searchpath("stc.core", package.cpath), "luaopen_stc_core")
  host.fail_at(tonumber(n), mode == "once")
  if open then package.loaded["stc.core"] = try(open, "stc.core") end
  local tour = require("spec.support.tour")
  collectgarbage("stop")
  grow_stack(200)
  if open then return tour.run("script_shapes", { try = tour.insist, hook = function() end }) end
  return tour.run(chapter, { try = try, hook = function() end })
end

local seen = run()
assert(not wrong_error, wrong_error)
return (n == "0" or host.failures() > 0) and seen or nil
