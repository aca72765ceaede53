# `make help` lists the targets. A variant of the module is this file run with another BUILD and EXTRA_CFLAGS.

BUILD ?= build
LUA_VERSION ?= 5.4
PREFIX ?= /usr/local
LUADIR ?= $(PREFIX)/share/lua/$(LUA_VERSION)
LIBDIR ?= $(PREFIX)/lib/lua/$(LUA_VERSION)

# $(call lazy,NAME,COMMAND) runs the command once, at the first use of NAME, which is after `setup` has finished.
lazy = $(eval $1 := $$(shell $2))$($1)
folder_with = for d in $2; do if [ -f "$$$$d/$1" ]; then echo "$$$$d"; break; fi; done
include_roots = /usr/include /usr/local/include /opt/homebrew/include
lua_names = lua$(LUA_VERSION) lua$(subst .,,$(LUA_VERSION))
lua_folders = $(foreach name,$(lua_names) lua/$(LUA_VERSION) .,$(include_roots:=/$(name)))

LUA ?= $(call lazy,LUA,$(lua_names:%=command -v % ||) echo lua)
LUAJIT ?= luajit
LUA_INCDIR ?= $(call lazy,LUA_INCDIR,$(call folder_with,lua.h,$(lua_folders)))
LUAJIT_INCDIR ?= $(call lazy,LUAJIT_INCDIR,$(call folder_with,luajit.h,$(include_roots:=/luajit-2.1)))
# Debian's busted script starts Lua 5.1 unless it is handed to an interpreter.
BUSTED ?= $(LUA) $(call lazy,BUSTED_SCRIPT,command -v busted || echo busted)

ifeq ($(shell uname -s),Darwin)
LIBFLAG ?= -bundle -undefined dynamic_lookup
else
LIBFLAG ?= -shared
endif

CFLAGS ?= -g
WARNINGS = -Wall -Wextra -Wconversion -Wshadow
INCLUDES = -Icsrc $(patsubst %,-isystem %,$(filter-out /usr/include /usr/include/.,$(LUA_INCDIR) $(CGLM_INCDIR) $(JSMN_INCDIR)))
# Without contraction, every build rounds alike and gives the same events.
STC_CFLAGS = -std=c11 -O3 -fPIC -fno-plt -fno-math-errno -ffp-contract=off -fvisibility=hidden $(WARNINGS) $(INCLUDES)
# A command that prints a flag if the compiler and the linker both take it.
if_taken = echo 'int stc;' | $(CC) $1 -Werror -fPIC $(LIBFLAG) -x c - -o /dev/null 2> /dev/null && echo $1
LTO ?= $(call lazy,LTO,$(call if_taken,-flto=auto))
# On x86, gcc clears small structs with `rep stos`, which is slow to start.
TUNING ?= $(call lazy,TUNING,$(call if_taken,-mstringop-strategy=libcall))
COMPILE = $(CC) $(STC_CFLAGS) $(LTO) $(TUNING) $(CPPFLAGS) $(CFLAGS) $(EXTRA_CFLAGS)
LINK = $(COMPILE) $(LIBFLAG) $(LDFLAGS) $(EXTRA_LDFLAGS)
SANITIZE = -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all \
           -DSTC_VALIDATE

SOURCES := $(sort $(wildcard csrc/*/*.c csrc/binding/*/*.c))
OBJECTS := $(SOURCES:csrc/%.c=$(BUILD)/obj/%.o)
MODULE := $(BUILD)/stc/core.so

# A target is never named by its absolute path, which may hold spaces. This is for commands, inside quotes.
absolute = $(if $(filter /%,$(firstword $1)),,$(CURDIR)/)$1

# Put before a command, this makes `require "stc"` load the checkout, in child processes too.
LUA_ENV = LUA_PATH='$(CURDIR)/lua/?.lua;$(CURDIR)/lua/?/init.lua;$(or $(LUA_PATH),;)' \
          LUA_CPATH='$(call absolute,$(BUILD))/?.so;$(or $(LUA_CPATH),;)'

MAKEFLAGS += --no-print-directory
.DELETE_ON_ERROR:
.PHONY: all setup demo test asan luajit scalar test-asan test-luajit test-scalar install install-rock uninstall \
        rock git-rockspec clean clean-build help FORCE

# What follows these goals on the command line must wait for them, even under -j.
ifneq ($(filter setup% clean%,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

all: $(MODULE) ## Build the Lua 5.4 module into build/

setup: ## Install the missing packages that building, testing and installing need
	@sh .ci/install base

demo: $(MODULE) ## Play a small tower defence and write its replay
	@$(LUA_ENV) $(LUA) examples/demo/main.lua

test: $(MODULE) ## Run the specs; SPEC=spec/FOLDER/NAME_spec.lua picks files or passes options to busted
	@$(LUA_ENV) $(TEST_ENV) $(BUSTED) --cpath='$(BUILD)/?.so' $(SPEC)

# Building ------------------------------------------------------------------------------------------------------------

$(MODULE): $(OBJECTS) $(BUILD)/obj/link-command
	@mkdir -p $(@D)
	@echo "  LINK $@"
	@$(LINK) -o $@ $(OBJECTS) -lm

$(BUILD)/obj/%.o: csrc/%.c $(BUILD)/obj/compile-command
	@mkdir -p $(@D)
	@echo "  CC   $<"
	@$(COMPILE) -MMD -MP -c -o $@ $<

# These files change only when their text does, so new flags or a deleted source rebuild what they should.
record = mkdir -p $(@D) && text='$(subst ','\'',$1)' && { [ "$$text" = "$$(cat $@ 2>&1)" ] || printf '%s\n' "$$text" > $@; }
hash := \#
comma := ,
require = printf '$1\n' | $(CC) $(CPPFLAGS) $(CFLAGS) $(INCLUDES) -E -x c - > /dev/null 2>&1 \
          || { printf '%s\n' "stc: $(strip $2)" >&2; exit 1; }

$(BUILD)/obj/compile-command: FORCE
	@command -v $(firstword $(CC)) > /dev/null || { echo "stc: no C compiler ($(CC)). Run 'make setup'." >&2; exit 1; }
	@$(call require,$(hash)include <cglm/struct.h>, \
	  cannot find cglm/struct.h. Install cglm (Debian and Ubuntu: apt install libcglm-dev) or set CGLM_INCDIR.)
	@$(call require,$(hash)include <jsmn.h>, \
	  cannot find jsmn.h. Install jsmn (Debian and Ubuntu: apt install libjsmn-dev) or set JSMN_INCDIR.)
	@$(call require,$(hash)include <lua.h>, \
	  cannot find lua.h. Install Lua's headers (liblua5.4-dev or libluajit-5.1-dev) or set LUA_INCDIR.)
	@$(call require,$(hash)include "binding/runtime/compat.h", \
	  $(LUA_INCDIR) is not LuaJIT or Lua 5.1$(comma) 5.3$(comma) 5.4 or 5.5. Set LUA_INCDIR$(comma) or luarocks' --lua-version.)
	@$(call record,$(COMPILE))

$(BUILD)/obj/link-command: FORCE
	@$(call record,$(LINK) $(OBJECTS))

-include $(OBJECTS:.o=.d)

# Variants ------------------------------------------------------------------------------------------------------------

# The interpreter is not instrumented, so the runtime is preloaded.
ASAN_VARIANT = BUILD=$(BUILD)/asan LTO= EXTRA_CFLAGS='$(EXTRA_CFLAGS) $(SANITIZE)' \
               TEST_ENV="LD_PRELOAD=$$($(CC) -print-file-name=libasan.so) UBSAN_OPTIONS=print_stacktrace=1"
LUAJIT_VARIANT = BUILD=$(BUILD)/luajit LUA=$(LUAJIT) LUA_INCDIR=$(LUAJIT_INCDIR)
SCALAR_VARIANT = BUILD=$(BUILD)/scalar EXTRA_CFLAGS='$(EXTRA_CFLAGS) -DSTC_NO_SIMD -DSTC_PUBLIC_API_ONLY'

asan: ## Build with AddressSanitizer, UBSan and checks of the invariants into build/asan/
	@$(MAKE) $(ASAN_VARIANT) all

luajit: ## Build for LuaJIT and LÖVE into build/luajit/
	@$(MAKE) $(LUAJIT_VARIANT) all

scalar: ## Build without vector code, and on Lua's public API alone, into build/scalar/
	@$(MAKE) $(SCALAR_VARIANT) all

test-asan: asan ## Run the specs under the sanitizers
	@$(MAKE) $(ASAN_VARIANT) test

test-luajit: luajit ## Run the specs on LuaJIT
	@$(MAKE) $(LUAJIT_VARIANT) test

test-scalar: scalar ## Run the specs without vector code
	@$(MAKE) $(SCALAR_VARIANT) test

# Packaging -----------------------------------------------------------------------------------------------------------

VERSION = $(shell sed -n 's/^stc._VERSION = "\(.*\)"/\1/p' lua/stc/init.lua)
ROCK_VERSION ?= dev
ROCK = stc-$(ROCK_VERSION)
FRONT_PAGES = README.md CHANGELOG.md LICENSE

install: $(MODULE) ## Install without luarocks, under PREFIX (/usr/local)
	@cd lua && find . -type f ! -name '.*' | while read -r file; do \
	  install -d "$(DESTDIR)$(LUADIR)/$${file%/*}" && install -m 644 "$$file" "$(DESTDIR)$(LUADIR)/$$file" || exit 1; \
	done
	@install -d "$(DESTDIR)$(LIBDIR)/stc" && install -m 755 $(MODULE) "$(DESTDIR)$(LIBDIR)/stc/core.so"

# luarocks itself copies docs/ and examples/ to the same place.
install-rock: install
	@install -m 644 $(FRONT_PAGES) "$(PREFIX)"

uninstall: ## Remove what `make install` installed
	rm -rf "$(DESTDIR)$(LUADIR)/stc" "$(DESTDIR)$(LIBDIR)/stc"

# A source rock is a zip of the rockspec and its archive. `luarocks pack` would need this machine's path in the former.
rock: ## Pack the source rock stc-dev-1.src.rock; ROCK_VERSION=0.2.0 packs the release
	@rm -rf build/$(ROCK) && mkdir -p build/$(ROCK)
	@cp -R csrc lua packaging rockspec Makefile docs examples $(FRONT_PAGES) build/$(ROCK)
	@tar -C build -czf build/$(ROCK).tar.gz $(ROCK) && rm -rf build/$(ROCK)
	@rm -f $(ROCK)-1.src.rock
	zip -q -j $(ROCK)-1.src.rock rockspec/$(ROCK)-1.rockspec build/$(ROCK).tar.gz

git-rockspec: ## Write build/stc-dev-1.rockspec, whose source is this git repository
	@mkdir -p build
	sed 's|url = ".*"|url = "git+file://$(CURDIR)"|' rockspec/$(ROCK)-1.rockspec > build/$(ROCK)-1.rockspec

clean: clean-build ## Remove all that was built
	rm -f stc-*.rock

clean-build:
	rm -rf $(BUILD)

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.* ## /\1|/p' $(filter-out %.d,$(MAKEFILE_LIST)) | awk -F '|' ' \
	  { name[NR] = $$1; text[NR] = $$2; if (length($$1) > width) width = length($$1) } \
	  END { for (i = 1; i <= NR; i++) printf "%-" width "s  %s\n", name[i], text[i] }'

# A source rock holds none of these.
include $(wildcard mk/*.mk)
