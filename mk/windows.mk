# Windows, under wine. Its Luas are built from Debian's sources into TOOLS.

WINDOWS = $(BUILD)/windows
WINDOWS_TOOLS = $(tools)/windows
WINDOWS_CFLAGS ?= -O1
WINE_ENV = WINEPREFIX="$(WINDOWS_TOOLS)/prefix" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe=d' \
           LC_ALL=C.UTF-8
# busted is all Lua, but for the modules that have stand-ins.
BUSTED_FOLDER ?= /usr/share/lua/5.4
# $(call windows_lua,FOLDER,PROGRAM)
windows_lua = $(WINE_ENV) LUA_CPATH='$(WINDOWS)/$1/?.dll;Z:$(WINDOWS_TOOLS)/$1/?.dll' \
  LUA_PATH='lua/?.lua;lua/?/init.lua;?.lua;Z:$(STAND_INS)/?.lua;Z:$(BUSTED_FOLDER)/?.lua;Z:$(BUSTED_FOLDER)/?/init.lua' \
  wine "$(WINDOWS_TOOLS)/$1/$2"
windows_busted = $(windows_lua) $(lastword $(BUSTED)) --cpath='$(WINDOWS)/$1/?.dll' --exclude-tags=unix
# What could differ between the two Luas on Windows alone: errors through C, the stack, the FFI, loading and files.
WINDOWS_LUAJIT_SPECS = $(addprefix spec/binding/,host_vectors_spec.lua interruptions_spec.lua recursion_spec.lua \
                         setters_spec.lua) spec/lua/loading_spec.lua spec/lua/paths_spec.lua

.PHONY: setup-windows test-windows test-windows-lua54 test-windows-luajit test-windows-events test-windows-rock

setup-windows:
	@sh .ci/install base dist wine
	@[ -f "$(WINDOWS_TOOLS)/luajit/luajit.exe" ] || sh .ci/windows_luas "$(WINDOWS_TOOLS)"
	@[ -d "$(WINDOWS_TOOLS)/prefix" ] || $(WINE_ENV) sh -c 'wineboot --init 2> /dev/null && wineserver --wait'

test-windows: test-windows-lua54 test-windows-luajit test-windows-events test-windows-rock ## Test under wine; needs setup-shipping

test-windows-lua54: $(WINDOWS)/lua54/stc/core.dll
	@$(call windows_busted,lua54,lua.exe) $(or $(SPEC),$(OTHER_LUA_SPECS)) < /dev/null

test-windows-luajit: $(WINDOWS)/luajit/stc/core.dll
	@$(call windows_busted,luajit,luajit.exe) $(or $(SPEC),$(WINDOWS_LUAJIT_SPECS)) < /dev/null

test-windows-events: $(WINDOWS)/lua54/stc/core.dll $(MODULE)
	@$(LUA_ENV) $(LUA) spec/native/events.lua > $(WINDOWS)/events.txt
	@$(call windows_lua,lua54,lua.exe) spec/native/events.lua < /dev/null | tr -d '\r' | cmp - $(WINDOWS)/events.txt
	@echo "  the Windows build gives the same events"

test-windows-rock:
	@$(WINE_ENV) bash .ci/windows_rock "$(WINDOWS_TOOLS)/lua54"

$(WINDOWS)/%/stc/core.dll: $(WINDOWS)/stc.c
	@mkdir -p $(@D) && echo "  CC   $@"
	@sh packaging/windows_core $@ $(lua_dll) -std=c11 -fno-math-errno $(WINDOWS_CFLAGS) -Wall -Wextra \
	  -DSTC_CORE_ONLY -isystem $(if $(filter luajit,$*),$(LUAJIT_INCDIR),"$(WINDOWS_TOOLS)/lua54") $<
