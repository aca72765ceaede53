#include "binding/object/manager.h"

#include "binding/object/collector.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/tables.h"

StcManager *stc_self_manager(lua_State *L) {
    StcManager *manager = stc_to_object(L, 1, STC_UP_MANAGER_META);
    if (!manager) stc_raise_bad_self(L, "a manager");
    stc_check_open(L, manager->runtime);
    return manager;
}

StcManager *stc_self_manager_to_change(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    stc_check_unlocked(L, manager->runtime);
    stc_check_alive(L, manager);
    return manager;
}

void stc_check_alive(lua_State *L, const StcManager *manager) {
    if (STC_UNLIKELY(manager->finalized)) stc_raise(L, "the manager was finalized");
}

void stc_finalize_manager(StcManager *manager) {
    manager->finalized = true;
    if (manager->pins > 0) return;
    stc_untell_collector(manager);
    stc_free_mover_scratch(&manager->world.allocator, &manager->mover);
    stc_world_free(&manager->world);
}

void stc_reclaim_slots(lua_State *L, int index, StcWorld *world) {
    if (world->lasting.released_slot == STC_NONE) return;
    stc_get_value(L, index, STC_MANAGER_BODIES);
    for (uint32_t slot; (slot = stc_world_reclaim_slot(world)) != STC_NONE;) {
        lua_pushboolean(L, false);
        stc_set_slot(L, -2, slot);
    }
    lua_pop(L, 1);
}

void stc_fill_with_bodies(lua_State *L, int index, StcWorld *world, uint32_t first) {
    StcIdSpan slots = stc_world_pop_ids(world, first);
    stc_get_value(L, index, STC_MANAGER_BODIES);
    for (uint32_t i = 0; i < slots.count; i++) {
        stc_get_slot(L, -1, slots.items[i]);
        lua_rawseti(L, -3, (lua_Integer)i + 1);
    }
    lua_pop(L, 1);
    stc_cut_list(L, lua_gettop(L), slots.count);
}
