BUILD ?= build
LUA_INCDIR ?= /usr/include/lua5.4
CFLAGS ?= -g
STC_CFLAGS = -std=c11 -O3 -fPIC -fno-plt -fno-math-errno -ffp-contract=off -fvisibility=hidden -DCGLM_ALL_UNALIGNED \
             -Wall -Wextra -Wconversion -Wshadow -Icsrc -isystem $(LUA_INCDIR)

SOURCES := $(wildcard csrc/*/*.c)
OBJECTS := $(SOURCES:csrc/%.c=$(BUILD)/obj/%.o)

$(BUILD)/stc/core.so: $(OBJECTS)
	@mkdir -p $(@D)
	$(CC) -shared $(LDFLAGS) -o $@ $^ -lm

$(BUILD)/obj/%.o: csrc/%.c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(STC_CFLAGS) -MMD -MP -c -o $@ $<

-include $(OBJECTS:.o=.d)
