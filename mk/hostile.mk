.PHONY: bench-hostile

bench-hostile: $(MODULE) ## Time the hostile scenes at 1 and 10 times their size; ARGS='PATTERN SCALE' narrows it
	@$(LUA_ENV) $(LUA) bench/hostile.lua $(ARGS)
