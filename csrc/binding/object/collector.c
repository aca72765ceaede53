#include "binding/object/collector.h"

enum { BYTES_WORTH_TELLING = 1 << 15, BYTES_WORTH_A_CYCLE = 1 << 21 };

/* Steps of the generational collector never free a manager that has grown old, and it starts a full cycle only when
 * Lua's own heap has doubled. So this starts one when the other managers have grown by half that heap, which pays
 * for the cycle. Half, since what a finalized manager refers to goes only with the next. */
static bool are_others_piling_up(lua_State *L, const StcManager *manager) {
    StcRuntime *runtime = manager->runtime;
    size_t others = runtime->bytes_told - manager->bytes_told, heap = (size_t)lua_gc(L, LUA_GCCOUNT, 0) << 10;
    if (runtime->bytes_kept > runtime->bytes_told) runtime->bytes_kept = runtime->bytes_told;
    return others > runtime->bytes_kept + heap / 2 + BYTES_WORTH_A_CYCLE;
}

void stc_tell_collector(lua_State *L, StcManager *manager) {
    StcRuntime *runtime = manager->runtime;
    size_t bytes = manager->world.allocator.bytes, told = manager->bytes_told;
    if (bytes < told + BYTES_WORTH_TELLING && bytes >= told / 2) return;
    runtime->bytes_told += bytes - told;
    manager->bytes_told = bytes;
    if (bytes < told || !stc_collector_runs(L)) return;
    stc_step_collector(L, (int)stc_min((double)((bytes - told) >> 10), 1 << 20));
    if (!are_others_piling_up(L, manager)) return;
    lua_gc(L, LUA_GCCOLLECT, 0);
    runtime->bytes_kept = runtime->bytes_told;
}
