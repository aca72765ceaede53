-- Helpers for the specs of the parts of stc that are written in Lua.
local assert = require("luassert")

local script = {}

---Runs one statement with `names` as its globals. Its error must hold `text` and point at the statement itself.
function script.assert_refused(names, statement, text)
  local ok, message = pcall(assert(load(statement, "=statement", "t", names)))
  assert.is_false(ok, statement)
  assert.matches("^statement:1: [%w_]+: ", message)
  assert.matches(text, message, 1, true)
end

return script
