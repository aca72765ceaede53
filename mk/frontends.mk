# The replay viewer in Chromium and Firefox. Screenshots are left in build/viewer/.

CHROMIUM ?= $(call lazy,CHROMIUM,command -v chromium || command -v chromium-browser || command -v google-chrome)
FIREFOX ?= $(call lazy,FIREFOX,command -v firefox-esr || command -v firefox)
BROWSERS ?= chromium firefox
PUPPETEER = $(tools)/puppeteer/node_modules/puppeteer-core
replays = $(call absolute,$(BUILD))/viewer

.PHONY: setup-frontends viewer-replays test-viewer

setup-frontends: ## Install what the love, test-love and test-viewer targets need
	@sh .ci/install base luajit frontends
	@command -v npm > /dev/null || sh .ci/install node

# The same recordings, made by each host. In LÖVE, stc and its viewer lie inside the game's archive.
viewer-replays: $(MODULE) luajit
	@rm -rf "$(replays)" && mkdir -p "$(replays)/lua" "$(replays)/luajit" "$(replays)/love"
	@$(LUA_ENV) $(LUA) examples/demo/main.lua "$(replays)/demo.html" > /dev/null
	@$(LUA_ENV) $(LUA) spec/frontends/recordings.lua "$(replays)/lua"
	@$(LUA_ENV) LUA_CPATH='$(BUILD)/luajit/?.so' luajit spec/frontends/recordings.lua "$(replays)/luajit"
	@zip -qr "$(replays)/game.love" spec/frontends/recordings.lua spec/frontends/viewer/*.lua spec/support/random.lua
	@cd lua && zip -qr "$(replays)/game.love" stc
	@zip -qj "$(replays)/game.love" spec/frontends/viewer/love/*.lua
	@XDG_DATA_HOME="$(replays)" SDL_VIDEODRIVER=dummy LUA_PATH='' LUA_CPATH='$(BUILD)/luajit/?.so' \
	  love "$(replays)/game.love" "$(replays)/love"

# Firefox has WebGL only on a display.
test-viewer: viewer-replays ## Test the replay viewer in Chromium and Firefox; ONLY=pattern picks tests
	@[ -d "$(PUPPETEER)" ] || npm install --prefix "$(tools)/puppeteer" --no-save --no-audit --no-fund puppeteer-core@24.43.1
	@CHROMIUM='$(CHROMIUM)' FIREFOX='$(FIREFOX)' BROWSERS='$(BROWSERS)' PUPPETEER='$(PUPPETEER)' REPLAYS='$(replays)' \
	  ONLY='$(ONLY)' xvfb-run -a -s '-screen 0 1400x900x24' node --test-reporter=spec spec/frontends/viewer.test.mjs
