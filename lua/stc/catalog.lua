local root = (...):match("^(.*)%.")
local check = require(root .. ".check") ---@module "stc.check"
local core = require(root .. ".native") ---@type stc.Core
local sorted_keys = require(root .. ".sorted_keys") ---@module "stc.sorted_keys"

local pairs = require(root .. ".traversal").pairs

---Named kinds of body, for loading levels.
---@class stc.Catalog
---@field private templates table<string, stc.Body>
local Catalog = { __name = "stc.Catalog" }
Catalog.__index = Catalog

local function is_catalog(value) return rawequal(getmetatable(value), Catalog) end

local function entry_context(function_name, name) return function_name .. ": entry '" .. name .. "'" end

-- Returns as pcall does. The clone has its own `data`, so later edits of `fields` do not reach the catalog.
local function try_template(function_name, name, fields)
  local context = entry_context(function_name, name)
  local ok, body = pcall(core.new_body, context, nil, fields)
  if not ok then return ok, body end
  return pcall(core.new_body, context, body, nil)
end

---Adds an entry, or replaces it. Bodies made earlier stay as they are.
---@param name string
---@param fields stc.BodyFields
---@return stc.Catalog
function Catalog:define(name, fields)
  check.self(is_catalog(self), "define", "a catalog", self)
  check.value(type(name) == "string", "define", "argument 'name'", "a string", name)
  check.value(type(fields) == "table", "define", "argument 'fields'", "a table", fields)
  self.templates[name] = check.result(try_template("define", name, fields))
  return self
end

---A new body: a clone of the entry.
---@param name string
---@param overrides? stc.BodyFields
---@return stc.Body
function Catalog:create(name, overrides)
  check.self(is_catalog(self), "create", "a catalog", self)
  check.value(type(name) == "string", "create", "argument 'name'", "a string", name)
  check.value(overrides == nil or type(overrides) == "table", "create", "argument 'overrides'", "a table", overrides)
  local template = self.templates[name]
  if not template then
    error("create: unknown name '" .. name .. "'" .. core.suggestion(name, self:get_names(), "the names are"), 2)
  end
  local body = check.result(pcall(core.new_body, "create", template, overrides))
  return body
end

---@return string[] names sorted
function Catalog:get_names()
  check.self(is_catalog(self), "get_names", "a catalog", self)
  return sorted_keys(self.templates)
end

---@return string
function Catalog:__tostring()
  check.self(is_catalog(self), "__tostring", "a catalog", self)
  local count = #self:get_names()
  return ("stc.Catalog (%d %s)"):format(count, count == 1 and "entry" or "entries")
end

---Makes a catalog from a table of names and the fields that `stc.body` takes.
---@param entries? table<string, stc.BodyFields>
---@return stc.Catalog
local function catalog(entries)
  if entries == nil then entries = {} end
  check.value(type(entries) == "table", "catalog", "argument 'entries'", "a table", entries)
  for name in pairs(entries) do
    check.value(type(name) == "string", "catalog", "the name of an entry", "a string", name)
  end
  local names, templates = sorted_keys(entries), {}
  -- A shape that a body has used can no longer be changed, so all entries are tried before any is made.
  for _, name in ipairs(names) do
    local fields = entries[name]
    check.value(type(fields) == "table", "catalog", "entry '" .. name .. "'", "a table", fields)
    check.result(pcall(core.new_body, entry_context("catalog", name), nil, fields, true))
  end
  for _, name in ipairs(names) do
    templates[name] = check.result(try_template("catalog", name, entries[name]))
  end
  return setmetatable({ templates = templates }, Catalog)
end

core.guard_methods(Catalog)

return catalog
