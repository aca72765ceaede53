# What is shipped: the drop-in folder, stc.c and their zip. Every core is compiled from stc.c.

DIST = $(BUILD)/dist
CORES = $(BUILD)/cores
DIST_CFLAGS ?= -O3
ZIG ?= ZIG_GLOBAL_CACHE_DIR="$(tools)/zig/cache" ZIG_LOCAL_CACHE_DIR="$(tools)/zig/cache" "$(tools)/zig/bin/zig"

core_files = $(foreach lua,luajit lua54,$(addprefix $(CORES)/$(lua)-, \
               linux-x64.so linux-arm64.so macos-x64.so macos-arm64.so windows-x64.dll))
zig_linux-x64 = -target x86_64-linux-gnu.2.17 -fno-plt
zig_linux-arm64 = -target aarch64-linux-gnu.2.17
zig_macos-x64 = -target x86_64-macos.10.13 -undefined dynamic_lookup
zig_macos-arm64 = -target aarch64-macos.11.0 -undefined dynamic_lookup
# These take the name of a Lua from the start of the target's.
core_lua = $(firstword $(subst -, ,$*))
lua_dll = $(if $(filter luajit,$(core_lua)),lua51.dll,lua54.dll)
core_flags = -std=c11 -fno-math-errno $(DIST_CFLAGS) -DSTC_CORE_ONLY -isystem $(CORES)/include/$(core_lua)

# $(call drop_in,FOLDER) writes stc.lua and stc/, as yet with no cores.
drop_in = rm -rf $1/stc $1/stc.lua && mkdir -p $1 && cp -R lua/stc packaging/stc.lua $1 && mkdir $1/stc/cores && \
          cp packaging/native.lua $1/stc && { cat LICENSE && echo && cat packaging/NOTICES; } > $1/stc/LICENSE

.PHONY: setup-dist dist dist-files dist-native single-file test-dist try-dist

setup-dist: ## Install the cross tools that dist needs; needs micromamba
	@sh .ci/install base luajit dist
	@$(ZIG) version > /dev/null 2>&1 || micromamba create -q -y -p "$(tools)/zig" -c conda-forge zig=0.15.2

dist: setup-dist ## Write the drop-in folder for every system, stc.c and their zip into build/dist/
	@$(MAKE) dist-files

dist-files: $(core_files) $(DIST)/stc.c
	@$(call drop_in,$(DIST)) && cp $(core_files) $(DIST)/stc/cores
	@rm -rf $(DIST)/stc-* && mkdir $(DIST)/stc-$(VERSION)
	@cp -R $(addprefix $(DIST)/,stc stc.lua stc.c) $(FRONT_PAGES) docs examples $(DIST)/stc-$(VERSION)
	@cd $(DIST) && zip -q -r -m stc-$(VERSION).zip stc-$(VERSION)
	@echo "  ZIP  $(DIST)/stc-$(VERSION).zip"

single-file: $(DIST)/stc.c ## Write build/dist/stc.c alone, which needs no cross tools

dist-native: luajit ## Write a drop-in folder for this machine's LuaJIT alone into build/dist-native/
	@$(call drop_in,$(BUILD)/dist-native)
	@cp $(BUILD)/luajit/stc/core.so $(BUILD)/dist-native/stc/cores/luajit-own.so

.PRECIOUS: $(BUILD)/%/stc.c
$(BUILD)/%/stc.c: FORCE
	@mkdir -p $(@D)
	@$(LUA) packaging/amalgamate.lua $@ $(CGLM_INCDIR) $(JSMN_INCDIR) $(include_roots)

$(CORES)/%-windows-x64.dll: $(DIST)/stc.c $(CORES)/flags
	@echo "  CC   $@"
	@sh packaging/windows_core $@ $(lua_dll) $(core_flags) $<

$(CORES)/%.so: $(DIST)/stc.c $(CORES)/flags
	@echo "  CC   $@"
	@$(ZIG) cc $(zig_$(*:$(core_lua)-%=%)) $(core_flags) -fno-sanitize=all -fno-stack-protector -fPIC -shared -s -o $@ $< -lm

# A cross compiler may see Lua's headers, with the one that Debian adds, but not this system's C library.
$(CORES)/flags: FORCE
	@mkdir -p $(CORES)/include/lua54 $(CORES)/include/luajit
	@cp -p $(LUA_INCDIR)/l*.h $(wildcard /usr/include/*/lua5.4-deb-multiarch.h) $(CORES)/include/lua54
	@cp -p $(LUAJIT_INCDIR)/l*.h $(CORES)/include/luajit
	@$(call record,$(DIST_CFLAGS))

# Unoptimised, and so in a folder of its own.
TRIAL = $(BUILD)/trial

test-dist: $(MODULE) ## Build all that is shipped, and use it as games and hosts do; needs setup-shipping
	@$(MAKE) BUILD=$(TRIAL) DIST_CFLAGS='-O0' dist-files
	@$(MAKE) try-dist DIST=$(TRIAL)/dist SPEC='--exclude-tags=optimised $(SPEC)'

try-dist: ## The same trials for what `make dist` wrote
	@$(WINE_ENV) STC_DIST='$(call absolute,$(DIST))' STC_TOOLS='$(tools)' STC_ARM64_LUA='$(ARM64_LUA)' \
	  $(BUSTED) --run=shipping --cpath='$(BUILD)/?.so' $(SPEC)
