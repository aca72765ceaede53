LIMITS_GIB ?= 10
LIMITS_SECONDS ?= 300

.PHONY: test-limits

test-limits: $(MODULE) ## Go past every limit, within LIMITS_GIB (10) of memory and LIMITS_SECONDS (300) of CPU time
	@ulimit -v $$(($(LIMITS_GIB) * 1024 * 1024)) && ulimit -t $(LIMITS_SECONDS) && \
	  $(MAKE) test SPEC='$(SPEC) spec/binding/limits_spec.lua spec/native/large_limits_spec.lua'
