# The benchmarks. A peer whose library is not installed gets no driver, and bench/run.lua says so.

PEERS = bullet ode fcl tinygltf
QUESTION_PEERS = bullet fcl embree
PEER_FLAGS = -std=c++17 -O3 -march=native -DNDEBUG
run_bench = $(LUA_ENV) CC='$(CC)' $(LUA) bench/run.lua --drivers $(BUILD)/bench $(if $(has_luajit),--luajit "$(on_luajit)")
has_luajit = $(and $(LUAJIT_INCDIR),$(shell command -v $(LUAJIT)))
on_luajit = env LUA_CPATH='$(BUILD)/luajit/?.so' $(LUAJIT)

.PHONY: setup-bench bench bench-quick bench-docs bench-hostile bench-programs

setup-bench: ## Install the peers and LuaJIT for the benchmarks
	@sh .ci/install base luajit bench

bench: bench-programs ## Time stc beside Bullet, ODE, FCL and Embree; ARGS=--help lists the options
	@$(run_bench) $(ARGS)

bench-quick: bench-programs ## Run every benchmark once at a small scale, to check the counts
	@$(run_bench) --scale 0.02 --rounds 1 all

bench-docs: bench-programs ## Run every benchmark and write the figures into the docs
	@$(run_bench) --write-docs all $(ARGS)

bench-hostile: $(MODULE) ## Time the hostile scenes at 1 and 10 times their size; ARGS='PATTERN SCALE' narrows it
	@$(LUA_ENV) $(LUA) bench/hostile.lua $(ARGS)

bench-programs: $(MODULE) $(PEERS:%=$(BUILD)/bench/%) $(QUESTION_PEERS:%=$(BUILD)/bench/questions-%)
	@$(if $(has_luajit),$(MAKE) luajit)

# Embree 3 has no file for pkg-config, so its header is looked for.
finds_peer = $(if $(filter embree,$*),echo '$(hash)include <embree3/rtcore.h>' | $(CXX) -E -x c++ -,pkg-config --exists $*)
peer_library = $(if $(filter embree,$*),-lembree3,$$(pkg-config --cflags --libs $*))
define build_peer
@mkdir -p $(@D)
@if command -v $(firstword $(CXX)) > /dev/null && $(finds_peer) > /dev/null 2>&1; then \
  echo "  CXX  $<"; \
  $(CXX) -o $@ $< $(peer_library) $(PEER_FLAGS); \
fi
endef

$(BUILD)/bench/tinygltf: PEER_FLAGS += $$(pkg-config --cflags --libs lua5.4)

$(BUILD)/bench/questions-%: bench/questions/peers/%.cpp bench/questions/peers/driver.hpp
	$(build_peer)

$(BUILD)/bench/%: bench/peers/%.cpp $(wildcard bench/peers/*.hpp)
	$(build_peer)
