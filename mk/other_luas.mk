# The specs on interpreters that Debian does not package. They are installed into TOOLS.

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
	@[ -x "$(CHECKED_LUA)" ] || CC='$(CC)' sh .ci/checked_lua "$(tools)/lua-apicheck"
	@$(MAKE) test LUA='"$(CHECKED_LUA)"' $(call paths_of,$(LUA)) SPEC='$(or $(SPEC),$(APICHECK_SPECS))'
