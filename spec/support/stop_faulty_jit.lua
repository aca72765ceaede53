-- The specs, their models and busted loop over tables too, so a compiler that crashes on that is switched off for them.
-- `make test-luajit-current` runs them compiled.
if require("stc.traversal").is_miscompiled then jit.off() end
