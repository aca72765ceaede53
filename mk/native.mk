# The tests that need a C host, and coverage. The host is built like the module beside it, and loads it by `require`.

HOST = $(BUILD)/host
HOST_LIBS ?= $(shell pkg-config --libs lua5.4)
HOST_TESTS ?= out_of_memory closing collector old_age
COVERAGE_GOAL = 95
COVERAGE_VARIANT = BUILD=$(BUILD)/coverage LTO= EXTRA_CFLAGS='$(EXTRA_CFLAGS) -O0 --coverage'

.PHONY: test-native test-host test-host-luajit test-threads test-invariants run-host run-broken-states coverage

test-native: test-host test-host-luajit test-threads test-invariants ## Test from C: failed allocations, threads and more

test-host: asan
	@$(MAKE) $(ASAN_VARIANT) run-host

test-host-luajit:
	@$(MAKE) $(ASAN_VARIANT) BUILD=$(BUILD)/luajit-asan LUA_INCDIR=$(LUAJIT_INCDIR) \
	  HOST_LIBS="$$(pkg-config --libs luajit)" run-host

test-threads:
	@$(MAKE) BUILD=$(BUILD)/tsan LTO= EXTRA_CFLAGS='$(EXTRA_CFLAGS) -O1 -g -fsanitize=thread' HOST_TESTS=threads run-host

test-invariants: asan
	@$(MAKE) $(ASAN_VARIANT) run-broken-states

run-broken-states: $(BUILD)/broken_states
	@$<

$(BUILD)/broken_states: spec/native/broken_states.c $(OBJECTS)
	@echo "  LINK $@"
	@$(COMPILE) $(LDFLAGS) -o $@ $< $(OBJECTS) $(HOST_LIBS) -lm

run-host: $(HOST)
	@$(LUA_ENV) UBSAN_OPTIONS=print_stacktrace=1 $(HOST) spec/native/drive.lua $(HOST_TESTS)

$(HOST): spec/native/host.c $(MODULE)
	@echo "  LINK $@"
	@$(COMPILE) -pthread $(LDFLAGS) -o $@ $< $(HOST_LIBS)

coverage: ## Fail unless the specs and the C host run 95% of the lines of csrc/
	@rm -f $(BUILD)/coverage/*.gcda $(SOURCES:csrc/%.c=$(BUILD)/coverage/obj/%.gcda)
	@$(MAKE) $(COVERAGE_VARIANT) test run-host
	@gcov --stdout $(SOURCES:csrc/%.c=$(BUILD)/coverage/obj/%.o) \
	  | $(LUA) spec/native/coverage.lua $(COVERAGE_GOAL) $(BUILD)/coverage/unrun.txt
