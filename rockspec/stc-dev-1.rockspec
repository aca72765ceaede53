rockspec_format = "3.0"
package = "stc"
version = "dev-1"

-- `luarocks make` builds the checkout and ignores this. `make rock` packs this archive into the source rock.
source = { url = "file://stc-dev.tar.gz" }

description = {
  summary = "3D collision detection for Lua game scripts",
  detailed = [[
    Bodies made of shapes, rules by pairs of types, contacts, casts, queries and a character mover,
    over a C11 core. For LuaJIT and Lua 5.1, 5.3, 5.4 and 5.5. Building needs the headers of
    cglm and jsmn (Debian: libcglm-dev, libjsmn-dev).
  ]],
  license = "MIT",
  labels = { "collision", "3d", "gamedev", "love" },
}

-- luarocks counts LuaJIT as Lua 5.1.
dependencies = { "lua >= 5.1, ~= 5.2, < 5.6" }

-- No header is named, since the Makefile looks for it and can say which package to install.
external_dependencies = { CGLM = {}, JSMN = {} }

local join_sources = [[echo Joining the sources & mkdir build.rock 2> NUL & ]]
  .. [["$(LUA)" packaging/amalgamate.lua build.rock/stc.c "$(CGLM_INCDIR)" "$(JSMN_INCDIR)" && ]]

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
  install_target = "install-rock clean-build",
  install_variables = { PREFIX = "$(PREFIX)", LUADIR = "$(LUADIR)", LIBDIR = "$(LIBDIR)" },
  copy_directories = { "docs", "examples" },

  -- Windows has no Unix shell for the Makefile, so the sources are joined into one file and compiled by one command.
  platforms = {
    windows = {
      type = "command",
      build_command = join_sources
        .. [[$(CC) $(CFLAGS) /std:c11 /LD /DSTC_CORE_ONLY /I"$(LUA_INCDIR)" /Fobuild.rock\stc.obj]]
        .. [[ /Febuild.rock\core.dll build.rock\stc.c "$(LUA_LIBDIR)/$(LUALIB)"]],
      install_command = [[echo Copying & xcopy /e /i /q /y lua "$(LUADIR)"]]
        .. [[ && xcopy /q /y *.md "$(PREFIX)" && xcopy /q /y LICENSE "$(PREFIX)"]],
      install = { lib = { ["stc.core"] = "build.rock/core.dll" } },
    },
    mingw32 = {
      build_command = join_sources
        .. [[$(CC) $(CFLAGS) -std=c11 -O3 -fno-math-errno -shared -DSTC_CORE_ONLY -I"$(LUA_INCDIR)"]]
        .. [[ -o build.rock/core.dll build.rock/stc.c "$(LUA_LIBDIR)/$(LUALIB)"]],
    },
  },
}

test = { type = "command", command = "make test" }
