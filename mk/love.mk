# The LÖVE example. `make setup-frontends` installs what these need. The test leaves its screenshots in build/love/.

# The target whose drop-in folder is packed. `dist` has a core for every system.
LOVE_STC ?= dist-native
LOVE_FILE = $(call absolute,$(BUILD))/sky-keep.love
LOVE_SAVES = $(BUILD)/love/love/sky-keep

.PHONY: love love-pack love-level test-love

love: luajit ## Play the LÖVE example
	@LUA_PATH='$(CURDIR)/lua/?.lua;$(CURDIR)/lua/?/init.lua;;' LUA_CPATH='$(call absolute,$(BUILD))/luajit/?.so;;' love examples/love

love-pack: $(LOVE_STC) ## Pack the LÖVE example as build/sky-keep.love; LOVE_STC=dist makes it run on every system
	@rm -f '$(LOVE_FILE)'
	@cd examples/love && zip -q -r '$(LOVE_FILE)' .
	@cd $(BUILD)/$(LOVE_STC) && zip -q -r '$(LOVE_FILE)' stc stc.lua
	@echo "  ZIP  $(BUILD)/sky-keep.love"

love-level: ## Write the LÖVE example's level.gltf anew
	$(LUA) spec/frontends/love_level.lua examples/love/level.gltf

# LÖVE prefers a file in the save directory to the archive's. That is how the player gets in, and how it edits the rules.
test-love: love-pack ## Play the packed LÖVE example to its end under Xvfb, and edit its rules meanwhile
	@rm -rf $(BUILD)/love && mkdir -p $(LOVE_SAVES)
	@cp spec/frontends/love_player.lua $(LOVE_SAVES)/main.lua
	@cd $(BUILD)/love && unset LUA_PATH LUA_CPATH && XDG_DATA_HOME="$$PWD" timeout 240 xvfb-run -a love '$(LOVE_FILE)'
	@mv $(LOVE_SAVES)/*.png $(BUILD)/love
