# The specs with LuaJIT's compiler on, which the system's LuaJIT may not survive (lua/stc/traversal.lua).

CURRENT_LUAJIT = $(TOOLS)/luajit/bin/luajit

.PHONY: test-luajit-current

# It finds busted, and what busted needs, on the paths of the system's LuaJIT.
test-luajit-current: $(CURRENT_LUAJIT) ## Run the specs on a current LuaJIT; needs micromamba
	@$(MAKE) test-luajit LUAJIT=$(CURRENT_LUAJIT) LUA_PATH="$$($(LUAJIT) -e 'io.write(package.path)')" \
	  LUA_CPATH="$$($(LUAJIT) -e 'io.write(package.cpath)')"

$(CURRENT_LUAJIT):
	micromamba create -q -y -p "$(TOOLS)/luajit" -c conda-forge luajit=2.1.1744318430
