#include "binding/runtime/scratch.h"

#include "binding/runtime/arguments.h"

typedef struct {
    StcAllocator allocator; /* first, so that the rest can be found from it */
    StcLedger ledger;
    const StcRuntime *runtime;
} Scratch;

StcAllocator *stc_push_scratch(lua_State *L) {
    StcRuntime *runtime = stc_runtime(L);
    stc_check_open(L, runtime);
    Scratch *scratch = stc_new_userdata(L, sizeof *scratch, 0);
    scratch->runtime = runtime;
    stc_ledger_init(&scratch->ledger, stc_ledger_allocator(&runtime->memory));
    scratch->allocator = stc_ledger_allocator(&scratch->ledger);
    stc_push_shared(L, STC_SHARED_SCRATCH_META);
    lua_setmetatable(L, -2);
    return &scratch->allocator;
}

void stc_clear_scratch(StcAllocator *scratch) {
    if (!((Scratch *)scratch)->runtime->closed) stc_ledger_free_all(&((Scratch *)scratch)->ledger);
    scratch->bytes = 0;
}

void *stc_allocate_or_raise(lua_State *L, StcAllocator *scratch, size_t count, size_t item_size) {
    void *block = stc_allocate(scratch, count, item_size);
    if (!block) stc_raise_out_of_memory(L);
    return block;
}

void stc_clear_scratch_on_stack(lua_State *L) {
    stc_push_shared(L, STC_SHARED_SCRATCH_META);
    for (int index = 1, metatable = lua_gettop(L); index < metatable; index++) {
        StcAllocator *scratch = stc_to_object(L, index, metatable);
        if (scratch) stc_clear_scratch(scratch);
    }
    lua_pop(L, 1);
}

/* No script can reach this metatable, so the argument needs no check. */
static int l_collect(lua_State *L) {
    stc_clear_scratch(lua_touserdata(L, 1));
    return 0;
}

void stc_open_scratch(lua_State *L) {
    lua_newtable(L);
    lua_pushcfunction(L, l_collect);
    lua_setfield(L, -2, "__gc");
    lua_rawseti(L, STC_UP_SHARED, STC_SHARED_SCRATCH_META);
}
