rockspec_format = "3.0"
package = "stc"
version = "dev-1"

-- `luarocks make` builds the checkout and ignores this. `make rock` packs this archive into the source rock.
source = { url = "file://stc-dev.tar.gz" }

description = {
  summary = "3D collision detection for Lua game scripts",
  detailed = [[
    Bodies made of shapes, rules by pairs of types, contacts, casts, queries and a character mover,
    over a C11 core. For Lua 5.4 and LuaJIT. Building needs the headers of cglm and jsmn
    (Debian: libcglm-dev, libjsmn-dev).
  ]],
  license = "MIT",
  labels = { "collision", "3d", "gamedev", "love" },
}

-- luarocks counts LuaJIT as Lua 5.1.
dependencies = { "lua >= 5.1, ~= 5.2, ~= 5.3, < 5.5" }

-- No header is named, since the Makefile looks for it and can say which package to install.
external_dependencies = { CGLM = {}, JSMN = {} }

build = {
  type = "make",
  -- A folder of its own, removed afterwards, so that `sudo luarocks make` leaves root nothing in the checkout.
  variables = {
    BUILD = "build.rock",
    CFLAGS = "$(CFLAGS) -O3", -- luarocks has -O2 in its own
    LIBFLAG = "$(LIBFLAG)",
    LUA_INCDIR = "$(LUA_INCDIR)",
    CGLM_INCDIR = "$(CGLM_INCDIR)",
    JSMN_INCDIR = "$(JSMN_INCDIR)",
  },
  install_target = "install clean-build",
  install_variables = { LUADIR = "$(LUADIR)", LIBDIR = "$(LIBDIR)" },
}

test = { type = "command", command = "make test" }
