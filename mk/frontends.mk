# The replay viewer in Chromium, and the LÖVE example. Screenshots are left in build/viewer/ and build/love/.

CHROMIUM ?= $(call lazy,CHROMIUM,command -v chromium || command -v chromium-browser || command -v google-chrome)
PLAYWRIGHT = $(tools)/playwright/node_modules/playwright-core

.PHONY: setup-frontends love test-love test-viewer

setup-frontends: ## Install what the love, test-love and test-viewer targets need
	@sh .ci/install base luajit frontends
	@command -v npm > /dev/null || sh .ci/install node

love: luajit ## Play the LÖVE example
	@LUA_PATH='$(CURDIR)/lua/?.lua;$(CURDIR)/lua/?/init.lua;;' LUA_CPATH='$(call absolute,$(BUILD))/luajit/?.so;;' love examples/love

# The game is copied, since the test edits its rules, and gets its own stc, as a shipped game has.
test-love: luajit ## Play the LÖVE example under Xvfb, and edit its rules meanwhile
	@rm -rf $(BUILD)/love && mkdir -p $(BUILD)/love/game
	@cp -R examples/love/. lua/stc $(BUILD)/love/game
	@mv $(BUILD)/love/game/main.lua $(BUILD)/love/game/example_main.lua
	@cp spec/frontends/love_player.lua $(BUILD)/love/game/main.lua
	@cd $(BUILD)/love && XDG_DATA_HOME="$$PWD" LUA_PATH='' LUA_CPATH='../luajit/?.so' timeout 120 xvfb-run -a love game

test-viewer: $(MODULE) ## Test the replay viewer in headless Chromium
	@[ -d "$(PLAYWRIGHT)" ] || npm install --prefix "$(tools)/playwright" --no-save --no-audit --no-fund playwright-core@1.64.1
	@[ -n "$(CHROMIUM)" ] || { echo "Chromium is missing. Run 'make setup-frontends', or set CHROMIUM." >&2; exit 1; }
	@mkdir -p $(BUILD)/viewer
	@$(LUA_ENV) $(LUA) examples/demo/main.lua $(BUILD)/viewer/demo.html > /dev/null
	@$(LUA_ENV) $(LUA) spec/frontends/recordings.lua $(BUILD)/viewer
	@CHROMIUM='$(CHROMIUM)' PLAYWRIGHT='$(PLAYWRIGHT)' REPLAYS='$(call absolute,$(BUILD))/viewer' \
	  node --test-reporter=spec spec/frontends/viewer.test.mjs
