# Other compilers and processors. Every build here takes warnings for errors.

PORTS = $(BUILD)/ports
ARM64_ROOT = $(tools)/arm64-lua
ARM64_LUA ?= qemu-aarch64 -L /usr/aarch64-linux-gnu \
             -E "LD_LIBRARY_PATH=$(ARM64_ROOT)/lib/aarch64-linux-gnu:$(ARM64_ROOT)/usr/lib/aarch64-linux-gnu" \
             "$(ARM64_ROOT)/usr/bin/lua5.4"
ARM64_SPECS = world/check_rules narrow/contact broad/crowds narrow/pair_properties shape/shape_rays \
              narrow/surface_pairs shape/surface_rays

port = BUILD=$(PORTS)/$1 LTO= CFLAGS= EXTRA_CFLAGS='$(EXTRA_CFLAGS) -Werror $2'
cross_port = $(call port,$1,$3) CC=$2-gcc CGLM_INCDIR=$(PORTS)/include
same_events = cmp $(PORTS)/native/events.txt $(PORTS)/$1/events.txt && echo "  the $1 build gives the same events"
# $(call msvc_selects,FLAGS,KIND) sees which vector code is chosen with MSVC's macros in place of gcc's.
msvc_selects = clang -Icsrc -U__SSE2__ -U__aarch64__ $1 -w -E -dM csrc/base/simd.h | grep -q 'define STC_$2'

.PHONY: portability setup-arm64 port-packages port-warnings port-native port-scalar port-arm64 parse events

portability: port-warnings port-scalar port-arm64 ## Check other compilers, and scalar and NEON code

port-packages:
	@sh .ci/install base luajit native

port-warnings: port-packages
	@$(call msvc_selects,-D_M_X64,SSE2) && $(call msvc_selects,-D_M_ARM64 --target=aarch64-linux-gnu,NEON)
	@$(MAKE) $(call port,clang) CC=clang parse
	@$(MAKE) $(call port,clang,-DSTC_NO_SIMD) CC=clang LUA_INCDIR=$(LUAJIT_INCDIR) parse
	@$(MAKE) $(call port,luajit) CC=gcc LUA_INCDIR=$(LUAJIT_INCDIR) \
	  $(patsubst csrc/%.c,$(PORTS)/luajit/obj/%.o,$(wildcard csrc/binding/*/*.c))

port-native: port-packages
	@$(MAKE) $(call port,native) CC=gcc events

# At another level of optimisation, which must not change the events either.
port-scalar: port-native
	@$(MAKE) $(call port,scalar,-O1 -DSTC_NO_SIMD) CC=gcc events
	@$(call same_events,scalar)

port-arm64: port-native $(PORTS)/include setup-arm64
	@$(MAKE) $(call cross_port,arm64,aarch64-linux-gnu) LUA='$(ARM64_LUA)' events
	@$(call same_events,arm64)
	@$(MAKE) $(call cross_port,arm64,aarch64-linux-gnu) LUA='$(ARM64_LUA)' \
	  LUA_CPATH="$(ARM64_ROOT)/usr/lib/aarch64-linux-gnu/lua/5.4/?.so;;" SPEC='$(ARM64_SPECS:%=spec/%_spec.lua)' test

setup-arm64: port-packages
	@$(ARM64_LUA) -v > /dev/null 2>&1 || sh spec/native/arm64_lua "$(ARM64_ROOT)"

# A cross compiler may see cglm, jsmn and the header that Debian adds to Lua's, but not this system's C library.
$(PORTS)/include: | port-packages
	@mkdir -p $@
	@ln -sf $(or $(CGLM_INCDIR),/usr/include)/cglm $(or $(JSMN_INCDIR),/usr/include)/jsmn.h \
	  $$(find /usr/include -name lua5.4-deb-multiarch.h | head -n 1) $@

parse:
	@echo "  $(CC) $(EXTRA_CFLAGS) with $(LUA_INCDIR)"
	@$(COMPILE) -fsyntax-only $(SOURCES)

events: $(MODULE)
	@$(LUA_ENV) $(LUA) spec/native/events.lua > $(BUILD)/events.txt
