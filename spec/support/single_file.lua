-- Prepares the specs for a build of stc.c, whose modules can be required only once stc itself has been.
require("stc")
require("spec.support.stop_faulty_jit")

-- The specs load text as later Luas do.
if _VERSION == "Lua 5.1" and not jit then
  local loadfile = loadfile
  local function with_globals(globals, chunk, problem)
    return chunk and globals and setfenv(chunk, globals) or chunk, problem
  end
  function _G.load(text, name, _, globals) return with_globals(globals, loadstring(text, name)) end
  function _G.loadfile(path, _, globals) return with_globals(globals, loadfile(path)) end
end
