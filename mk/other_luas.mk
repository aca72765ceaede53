# The specs on other interpreters. Those that Debian does not package are installed into TOOLS.

CURRENT_LUAJIT = $(tools)/luajit/bin/luajit
CHECKED_LUA = $(tools)/lua-apicheck/lua
APICHECK_SPECS = spec/binding spec/body spec/world spec/lua
# $(call paths_of,INTERPRETER) lets another find busted, and what busted needs, where the system's does.
paths_of = LUA_PATH="$$($1 -e 'io.write(package.path)')" LUA_CPATH="$$($1 -e 'io.write(package.cpath)')"

.PHONY: test-luajit-current test-apicheck

# The compiler is on, which the system's LuaJIT may not survive (lua/stc/traversal.lua).
test-luajit-current: ## Run the specs on a current LuaJIT; needs micromamba
	@[ -x "$(CURRENT_LUAJIT)" ] || micromamba create -q -y -p "$(tools)/luajit" -c conda-forge luajit=2.1.1744318430
	@PATH="$(tools)/luajit/bin:$$PATH" $(MAKE) test-luajit LUAJIT=luajit $(call paths_of,$(LUAJIT))

# An overflow of Lua's stack, or a wrong index, is silent on an ordinary Lua and an assertion on this one.
test-apicheck: $(MODULE) ## Run the binding's specs on a Lua 5.4 built with LUA_USE_APICHECK
	@[ -x "$(CHECKED_LUA)" ] || CC='$(CC)' sh .ci/lua_variant "$(tools)/lua-apicheck" -O1 -g -DLUA_USE_APICHECK
	@$(MAKE) test LUA='"$(CHECKED_LUA)"' $(call paths_of,$(LUA)) SPEC='$(or $(SPEC),$(APICHECK_SPECS))'

# Builds of stc.c ------------------------------------------------------------------------------------------------------

# The geometry is the same C under every Lua, so its long seeded specs are left out. SPEC=-v runs them all.
OTHER_LUA_SPECS = spec/obj spec/gltf spec/body spec/binding spec/lua spec/docs \
                  $(filter-out %_games_spec.lua %/long_paths_spec.lua,$(wildcard spec/world/*_spec.lua))
OTHER_LUA_CFLAGS ?= -O1
LUA_55 = $(tools)/lua55

.PHONY: setup-shipping setup-other-luas test-other-luas

setup-shipping: setup-other-luas setup-dist setup-windows setup-arm64 ## Install what test-other-luas, test-dist and test-windows need
	@sh .ci/install love
	@[ -x "$(tools)/lua-32-bits/lua" ] || CC='$(CC)' sh .ci/lua_variant "$(tools)/lua-32-bits" -DLUA_32BITS=1

# Debian has no 5.5, and so no LuaFileSystem for it. busted's libraries assign to loop variables, which 5.5 forbids.
setup-other-luas:
	@sh .ci/install base other-luas
	@[ -x "$(LUA_55)/bin/lua" ] || micromamba create -q -y -p "$(LUA_55)" -c conda-forge lua=5.5.0
	@[ -f "$(LUA_55)/lfs.so" ] || { sh .ci/sources "$(LUA_55)" lua-filesystem && cd "$(LUA_55)" && \
	  sed 's/<= 504/<= 505/' lua-filesystem/src/lfs.c | $(CC) -shared -fPIC -Iinclude -Ilua-filesystem/src -o lfs.so -x c -; }
	@[ -d "$(LUA_55)/busted" ] || { cp -RL $(BUSTED_FOLDER) "$(LUA_55)/busted" && cd "$(LUA_55)/busted" && \
	  sed -i -E 's/^\s*for (\w+)\b.* in .* do$$/& local \1 = \1/' pl/*.lua busted/modules/files/*.lua; }

test-other-luas: test-lua5.1 test-lua5.3 test-lua5.5 ## Run the specs on Lua 5.1, 5.3 and 5.5, each with a build of stc.c

other_headers = $(if $(filter 5.5,$*),"$(LUA_55)/include",/usr/include/lua$*)
other_lua = $(if $(filter 5.5,$*),LUA_PATH="$(STAND_INS)/?.lua;$(LUA_55)/busted/?.lua;$(LUA_55)/busted/?/init.lua" \
              LUA_CPATH="$(LUA_55)/?.so" "$(LUA_55)/bin/lua",lua$*)
STAND_INS = $(CURDIR)/spec/support/stand_ins

test-lua%: $(BUILD)/lua%/stc.so
	@$(other_lua) $(lastword $(BUSTED)) --run=single --cpath='$(BUILD)/lua$*/?.so' $(or $(SPEC),$(OTHER_LUA_SPECS))

.PRECIOUS: $(BUILD)/lua%/stc.so
$(BUILD)/lua%/stc.so: $(BUILD)/lua%/stc.c
	@echo "  CC   $<"
	@$(CC) -std=c11 $(OTHER_LUA_CFLAGS) $(WARNINGS) -isystem $(other_headers) -fPIC $(LIBFLAG) -o $@ $< -lm
