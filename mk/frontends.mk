# The replay viewer in Chromium. Screenshots are left in build/viewer/.

CHROMIUM ?= $(call lazy,CHROMIUM,command -v chromium || command -v chromium-browser || command -v google-chrome)
PLAYWRIGHT = $(tools)/playwright/node_modules/playwright-core

.PHONY: setup-frontends test-viewer

setup-frontends: ## Install what the love, test-love and test-viewer targets need
	@sh .ci/install base luajit frontends
	@command -v npm > /dev/null || sh .ci/install node

test-viewer: $(MODULE) ## Test the replay viewer in headless Chromium
	@[ -d "$(PLAYWRIGHT)" ] || npm install --prefix "$(tools)/playwright" --no-save --no-audit --no-fund playwright-core@1.64.1
	@[ -n "$(CHROMIUM)" ] || { echo "Chromium is missing. Run 'make setup-frontends', or set CHROMIUM." >&2; exit 1; }
	@mkdir -p $(BUILD)/viewer
	@$(LUA_ENV) $(LUA) examples/demo/main.lua $(BUILD)/viewer/demo.html > /dev/null
	@$(LUA_ENV) $(LUA) spec/frontends/recordings.lua $(BUILD)/viewer
	@CHROMIUM='$(CHROMIUM)' PLAYWRIGHT='$(PLAYWRIGHT)' REPLAYS='$(call absolute,$(BUILD))/viewer' \
	  node --test-reporter=spec spec/frontends/viewer.test.mjs
