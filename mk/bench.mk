# The benchmarks. A peer whose library is not installed gets no driver, and bench/run.lua says so.

PEERS = bullet ode fcl
PEER_FLAGS = -std=c++17 -O3 -march=native -DNDEBUG
run_bench = $(LUA_ENV) CC='$(CC)' $(LUA) bench/run.lua --drivers $(BUILD)/bench

.PHONY: setup-bench bench bench-quick bench-docs bench-hostile bench-programs

setup-bench: ## Install Bullet, ODE and FCL, which only the benchmarks use
	@sh .ci/install base bench

bench: bench-programs ## Time stc beside Bullet, ODE and FCL; ARGS=--help lists the options
	@$(run_bench) $(ARGS)

bench-quick: bench-programs ## Run every benchmark once at a small scale, to check the counts
	@$(run_bench) --scale 0.02 --rounds 1 all

bench-docs: bench-programs ## Run every benchmark and write the figures into the docs
	@$(run_bench) --write-docs all

bench-hostile: $(MODULE) ## Time the hostile scenes at 1 and 10 times their size; ARGS='PATTERN SCALE' narrows it
	@$(LUA_ENV) $(LUA) bench/hostile.lua $(ARGS)

bench-programs: $(MODULE) $(PEERS:%=$(BUILD)/bench/%)

$(BUILD)/bench/%: bench/peers/%.cpp $(wildcard bench/peers/*.hpp)
	@mkdir -p $(@D)
	@if command -v $(firstword $(CXX)) > /dev/null && pkg-config --exists $* 2> /dev/null; then \
	  echo "  CXX  $<"; \
	  $(CXX) -o $@ $< $$(pkg-config --cflags --libs $*) $(PEER_FLAGS); \
	fi
