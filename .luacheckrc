-- "min" allows only what Lua 5.1 to 5.4 and LuaJIT have in common.
std = "min"
max_line_length = 120
exclude_files = { "build" }

-- Code reaches these as `table.unpack or unpack`, or after testing for them.
read_globals = {
  "jit",
  "loadstring",
  "newproxy",
  "setfenv",
  "unpack",
  math = { fields = { "maxinteger", "mininteger", "tointeger", "type" } },
  package = { fields = { "searchpath" } },
  table = { fields = { "pack", "unpack" } },
}

-- lua/stc/traversal.lua has the ones to use.
files["lua"] = { not_globals = { "next", "pairs" } }
files["spec"] = { std = "+busted" }
files["bench"] = { std = "lua54" }
files["examples/love"] = { globals = { "love" } }
files["spec/frontends"] = { globals = { "love" } }
