# The fuzzers of spec/fuzz/. Each keeps its corpus and its findings under build/fuzz/. To run one finding again:
#   make fuzz-quick FUZZERS=geometry FUZZ_INPUT=build/fuzz/geometry-crash-...

FUZZERS ?= api geometry obj gltf
FUZZ_SECONDS ?= 600
# Tracing comparisons would slow the runs severalfold, and these inputs hold no magic numbers to be found that way.
FUZZ_FLAGS = -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls
FUZZ_VARIANT = BUILD=$(BUILD)/fuzz CC=clang LTO= EXTRA_CFLAGS='$(EXTRA_CFLAGS) $(SANITIZE) $(FUZZ_FLAGS)'

fuzz_options_api = -max_len=600
fuzz_options_geometry = -max_len=400
fuzz_options_obj = -max_len=1000 -dict=spec/fuzz/obj.dict
fuzz_options_gltf = -max_len=4000 -dict=spec/fuzz/gltf.dict
quick_runs_api = 3000
quick_runs_geometry = 30000
quick_runs_obj = 10000
quick_runs_gltf = 10000
# The API's fuzzer keeps its Lua state, which libFuzzer would take for a leak to look into after each input.
run_fuzzer = $(LUA_ENV) UBSAN_OPTIONS=print_stacktrace=1 $< $(fuzz_options_$*) -len_control=0 -timeout=60 \
             -detect_leaks=0 -verbosity=0 -print_funcs=0 -print_final_stats=1 -artifact_prefix=$(BUILD)/$*-
seed = mkdir -p $1 && $(LUA) spec/fuzz/seeds.lua $1 $*

.PHONY: fuzz fuzz-quick
.PRECIOUS: $(BUILD)/%-fuzzer

fuzz: ## Fuzz the API, the geometry and the file readers for FUZZ_SECONDS (600) each
	@$(MAKE) $(FUZZ_VARIANT) $(FUZZERS:%=long-fuzz-%)

fuzz-quick: ## A short seeded pass of each fuzzer
	@$(MAKE) $(FUZZ_VARIANT) $(FUZZERS:%=quick-fuzz-%)

long-fuzz-%: $(BUILD)/%-fuzzer
	@echo "  FUZZ $*" && $(call seed,$(BUILD)/$*-corpus)
	@$(run_fuzzer) -max_total_time=$(FUZZ_SECONDS) $(BUILD)/$*-corpus

# Values seen in comparisons include addresses, so using them would make each run differ.
quick-fuzz-%: $(BUILD)/%-fuzzer
	@echo "  FUZZ $*" && rm -rf $(BUILD)/$*-quick && $(call seed,$(BUILD)/$*-quick)
	@$(run_fuzzer) -seed=1 -use_cmp=0 -reload=0 $(or $(FUZZ_INPUT),-runs=$(quick_runs_$*) $(BUILD)/$*-quick)

$(BUILD)/%-fuzzer: spec/fuzz/%.c spec/fuzz/input.h $(OBJECTS)
	@echo "  LINK $@"
	@$(COMPILE) -fsanitize=fuzzer $(LDFLAGS) -o $@ $< $(OBJECTS) $(HOST_LIBS) -lm
