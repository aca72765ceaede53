# Windows, under wine. Its Luas are built from Debian's sources into TOOLS.

WINDOWS = $(BUILD)/windows
WINDOWS_TOOLS = $(tools)/windows
WINDOWS_CFLAGS ?= -O1
WINE_ENV = WINEPREFIX="$(WINDOWS_TOOLS)/prefix" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe=d' \
           LC_ALL=C.UTF-8
# busted is all Lua, but for the modules that have stand-ins.
BUSTED_FOLDER ?= /usr/share/lua/5.4

.PHONY: setup-windows test-windows test-windows-rock

setup-windows:
	@sh .ci/install base dist wine
	@[ -f "$(WINDOWS_TOOLS)/luajit/luajit.exe" ] || sh .ci/windows_luas "$(WINDOWS_TOOLS)"
	@[ -d "$(WINDOWS_TOOLS)/prefix" ] || $(WINE_ENV) sh -c 'wineboot --init 2> /dev/null && wineserver --wait'

test-windows: $(WINDOWS)/stc/core.dll test-windows-rock ## Run the specs and install the rock under wine; needs setup-shipping
	@$(WINE_ENV) LUA_PATH='Z:$(STAND_INS)/?.lua;Z:$(BUSTED_FOLDER)/?.lua;Z:$(BUSTED_FOLDER)/?/init.lua' \
	  LUA_CPATH='Z:$(WINDOWS_TOOLS)/lua54/?.dll' wine "$(WINDOWS_TOOLS)/lua54/lua.exe" $(lastword $(BUSTED)) \
	  --cpath='$(WINDOWS)/?.dll' --exclude-tags=unix $(SPEC) < /dev/null

test-windows-rock:
	@$(WINE_ENV) bash .ci/windows_rock "$(WINDOWS_TOOLS)/lua54"

$(WINDOWS)/stc/core.dll: $(WINDOWS)/stc.c
	@mkdir -p $(@D) && echo "  CC   $@"
	@sh packaging/windows_core $@ lua54.dll -std=c11 $(WINDOWS_CFLAGS) -Wall -Wextra -Werror -DSTC_CORE_ONLY \
	  -isystem "$(WINDOWS_TOOLS)/lua54" $<
