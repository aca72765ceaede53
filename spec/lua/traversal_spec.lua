local traversal = require("stc.traversal")

describe("stc's own next and pairs", function()
  local map = { 1, 2, four = 4, eight = 8 }

  it("visit every entry once", function()
    local by_next, by_pairs = 0, 0
    for key, value in traversal.next, map do
      by_next = by_next + value + map[key]
    end
    for key, value in traversal.pairs(map) do
      by_pairs = by_pairs + value + map[key]
    end
    assert.same({ 30, 30 }, { by_next, by_pairs })
    assert.is_nil((traversal.next({})))
  end)

  if not traversal.is_miscompiled then return end

  -- Whether a hot loop leaves machine code that calls the routine whose results get swapped.
  local function compiles_next(iterate)
    local util, names = require("jit.util"), require("jit.vmdef")
    local loop = assert(load("local iterate, map = ... for _ = 1, 500 do for _ in iterate(map) do end end"))
    local found = false
    jit.flush()
    jit.on()
    loop(iterate, map)
    jit.off()
    for trace = 1, 100 do
      for ref = 1, util.traceinfo(trace) and util.traceinfo(trace).nins or 0 do
        local _, opcode, _, callee = util.traceir(trace, ref)
        local at = 6 * math.floor(opcode / 256)
        found = found or (names.irnames:sub(at + 1, at + 4) == "CALL" and names.ircall[callee] == "lj_vm_next")
      end
    end
    jit.flush()
    return found
  end

  it("stay out of compiled code on a LuaJIT that gets it wrong", function()
    assert.is_false(compiles_next(traversal.pairs))
    assert.is_false(compiles_next(function(t) return traversal.next, t end))
    -- The earliest builds of that name do not compile `next` at all.
    if table.concat(require("jit.vmdef").ircall, " "):find("lj_vm_next") then assert.is_true(compiles_next(pairs)) end
  end)
end)
