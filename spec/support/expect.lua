-- Assertions that the specs of bodies and managers share.
local assert = require("luassert")

local expect = {}

-- `action` raises an error whose text holds each of the other arguments.
function expect.error(action, ...)
  local ok, message = pcall(action)
  assert.is_false(ok, "no error was raised")
  for _, words in ipairs({ ... }) do
    assert.is_truthy(tostring(message):find(words, 1, true), ("%q lacks %q"):format(tostring(message), words))
  end
end

-- The values after `expected` begin with those numbers, give or take the tolerance of shapes about 1 across.
function expect.numbers(expected, ...)
  for i, number in ipairs(expected) do
    assert.near(number, (select(i, ...)), 2e-4, "value " .. i)
  end
end

-- Two lists hold the very same objects. assert.same would do for userdata, but prints no place.
function expect.list(expected, actual, context)
  for i = 1, math.max(#expected, #actual) do
    if expected[i] ~= actual[i] then
      local before = {}
      for j = math.max(1, i - 12), i - 1 do
        before[#before + 1] = tostring(expected[j])
      end
      local text = "%s: item %d is %s, expected %s, after\n  %s"
      error(
        text:format(context or "list", i, tostring(actual[i]), tostring(expected[i]), table.concat(before, "\n  ")),
        2
      )
    end
  end
end

return expect
