-- A table of results. Rows are printed as they come, and kept for the docs.

---@class bench.Sheet
local Sheet = {}
Sheet.__index = Sheet

local function print_row(self, cells)
  local padded = { ("%-16s"):format(cells[1]) }
  for i = 2, #cells do
    padded[i] = (" "):rep(math.max(8, #self.columns[i]) - #cells[i]) .. cells[i]
  end
  print(table.concat(padded, "  "))
  io.stdout:flush()
end

---@param columns string[]
---@return bench.Sheet
function Sheet.new(columns)
  local self = setmetatable({ columns = columns, rows = {} }, Sheet)
  print()
  print_row(self, columns)
  return self
end

---Three significant digits, with no exponent; a dash for nil.
---@param value number?
---@return string
function Sheet.number(value)
  if not value then return "-" end
  if value == 0 or math.type(value) == "integer" then return ("%d"):format(value) end
  if value ~= value or value == math.huge then return "-" end
  return ("%." .. math.max(0, 2 - math.floor(math.log(math.abs(value), 10))) .. "f"):format(value)
end

---@param ... string|number|nil a cell for each column
function Sheet:add(...)
  local given, cells = { ... }, {}
  for i = 1, #self.columns do
    cells[i] = type(given[i]) == "string" and given[i] or Sheet.number(given[i])
  end
  table.insert(self.rows, cells)
  print_row(self, cells)
end

---@return string
function Sheet:markdown()
  local lines = { "| " .. table.concat(self.columns, " | ") .. " |", "| --- |" .. (" ---: |"):rep(#self.columns - 1) }
  for _, cells in ipairs(self.rows) do
    table.insert(lines, "| " .. table.concat(cells, " | ") .. " |")
  end
  return table.concat(lines, "\n")
end

return Sheet
