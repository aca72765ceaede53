-- `next` and `pairs` that are safe on every LuaJIT. Some builds that call themselves 2.1.0-beta3, as Debian 12's does,
-- now and then compile `next` with a 32-bit swap of a pointer, and crash. There, it is kept out of compiled code.
local builtin_next, builtin_pairs = _G.next, _G.pairs
local jit = rawget(_G, "jit")

local traversal = { next = builtin_next, pairs = builtin_pairs }
traversal.is_miscompiled = jit ~= nil and jit.version == "LuaJIT 2.1.0-beta3"

if traversal.is_miscompiled then
  local function interpreted_next(map, previous)
    local key, value = builtin_next(map, previous)
    return key, value
  end
  jit.off(interpreted_next)

  local function interpreted_pairs(map)
    local step, state, first = builtin_pairs(map)
    return step == builtin_next and interpreted_next or step, state, first
  end

  traversal.next, traversal.pairs = interpreted_next, interpreted_pairs
end

return traversal
