# What is shipped: the drop-in folder, stc.c and their zip.

.PHONY: dist-native

# $(call drop_in,FOLDER) writes stc.lua and stc/, as yet with no cores.
drop_in = rm -rf $1/stc $1/stc.lua && mkdir -p $1/stc/cores && cp -R lua/stc LICENSE $1 && mv $1/LICENSE $1/stc && \
          cp packaging/stc.lua $1 && cp packaging/native.lua $1/stc

dist-native: luajit ## Write a drop-in folder for this machine's LuaJIT alone into build/dist-native/
	@$(call drop_in,$(BUILD)/dist-native)
	@cp $(BUILD)/luajit/stc/core.so $(BUILD)/dist-native/stc/cores/luajit-own.so
