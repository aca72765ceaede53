# Formatters and linters. Those that Debian does not package are installed into TOOLS by `make setup-lint`.

TOOLS ?= build/tools
tools = $(call absolute,$(TOOLS))
with_tools = PATH="$(tools)/node_modules/.bin:$(tools)/luals/bin:$$PATH"

# FILES narrows any of these targets to some files.
FILES ?= $(wildcard $(shell git ls-files --cached --others --exclude-standard))
C_FILES = $(filter %.c %.h %.cpp %.hpp,$(FILES))
CORE_FILES = $(filter csrc/%,$(FILES))
LUA_FILES = $(filter %.lua %.rockspec .busted .luacheckrc,$(FILES))
WEB_FILES = $(filter %.js %.mjs %.css %.html,$(FILES))
SHELL_FILES = $(shell grep -lE '^.!.*\b(ba)?sh$$' $(filter-out %.png %.md,$(FILES)) /dev/null)
# $(call over,FILES,COMMAND) skips a command that has no files to work on.
over = $(if $1,@echo '$2' && $(with_tools) $2 $1)
in_parallel = printf '%s\n' $1 | xargs -P "$$(getconf _NPROCESSORS_ONLN)" -I '{}'
tidy = $(if $1,@echo clang-tidy && $(call in_parallel,$1) clang-tidy --quiet '{}' -- $2 -fno-caret-diagnostics)

.PHONY: setup-lint format lint lint-format lint-c lint-cpp lint-lua lint-web lint-shell lint-types lint-layers \
        lint-unit layers

setup-lint: ## Install the linters; needs npm and micromamba
	@sh .ci/install base bench lint
	@command -v npm > /dev/null || sh .ci/install node
	@[ -x "$(tools)/node_modules/.bin/biome" ] || npm install --prefix "$(tools)" --no-save --no-audit --no-fund \
	  @johnnymorganz/stylua-bin@2.5.2 @biomejs/biome@2.6.11
	@[ -x "$(tools)/luals/bin/lua-language-server" ] || \
	  micromamba create -q -y -p "$(tools)/luals" -c conda-forge lua-language-server=3.17.1

format: ## Format all code
	$(call over,$(C_FILES),clang-format -i)
	$(call over,$(LUA_FILES),stylua)
	$(call over,$(WEB_FILES),biome format --write --no-errors-on-unmatched)

lint: lint-format lint-lua lint-web lint-shell lint-c lint-cpp ## Check the format, the linters' rules and the order of csrc/
lint: lint-layers lint-unit

lint-format:
	$(call over,$(C_FILES),clang-format --dry-run --Werror)
	$(call over,$(LUA_FILES),stylua --check)

lint-c:
	$(call tidy,$(filter %.c,$(C_FILES)),$(STC_CFLAGS) -DSTC_VALIDATE)

lint-cpp:
	$(call tidy,$(filter %.cpp,$(C_FILES)),$$(pkg-config --cflags bullet ode fcl lua5.4 | sed 's/-I/-isystem /g') -std=c++17)

# Unoptimised, so that every call that is written leaves a symbol.
lint-layers:
	@$(if $(CORE_FILES),$(MAKE) BUILD=$(BUILD)/layers LTO= CFLAGS= EXTRA_CFLAGS='-O0 -DSTC_VALIDATE' layers)

layers: $(OBJECTS)
	@echo layers && nm -A -g -P $(OBJECTS) | $(LUA) .ci/layers.lua $(SOURCES) $(wildcard csrc/*/*.h csrc/*/*/*.h)

# $(call parse_as_one,FLAGS)
parse_as_one = printf '$(hash)include "%s"\n' $(SOURCES:csrc/%=%) | $(CC) $1 $(STC_CFLAGS) -Werror -fsyntax-only -x c -

lint-unit:
	@$(if $(CORE_FILES),echo 'one translation unit' && $(call parse_as_one,-DSTC_VALIDATE))
	@$(if $(and $(CORE_FILES),$(LUAJIT_INCDIR)),$(call parse_as_one,-DSTC_NO_SIMD -I$(LUAJIT_INCDIR)))

lint-lua:
	$(call over,$(LUA_FILES),luacheck --quiet)

lint-web:
	$(call over,$(WEB_FILES),biome ci --error-on-warnings --no-errors-on-unmatched)

lint-shell:
	$(call over,$(SHELL_FILES),shellcheck --external-sources)

lint-types: ## Check lua/ and examples/ against the annotations
	@$(with_tools) lua-language-server --check=. --checklevel=Warning --logpath=$(BUILD)/luals --metapath=$(BUILD)/luals/meta
