#include "binding/object/membership.h"

#include "binding/object/body_types.h"
#include "binding/object/kin.h"
#include "binding/runtime/arguments.h"

uint32_t stc_count_family(const StcBody *top) {
    uint32_t count = 0;
    for (const StcBody *body = top; body; body = stc_next_descendant(body, top)) count++;
    return count;
}

bool stc_has_slot_tables(lua_State *L, int manager, uint32_t count) {
    StcManager *self = lua_touserdata(L, manager);
    stc_check_alive(L, self);
    if ((size_t)self->world.lasting.body_count + count > STC_MAX_BODIES)
        stc_raise(L, "more than the limit of %d bodies", STC_MAX_BODIES);
    return stc_has_tables_for_slots(L, manager, self->world.lasting.slots.count + count);
}

bool stc_has_tables_for_slots(lua_State *L, int manager, uint32_t needed) {
    StcManager *self = lua_touserdata(L, manager);
    if (STC_LIKELY(self->tabled_slots >= needed)) return true;
    stc_get_value(L, manager, STC_MANAGER_BODIES);
    int bodies = lua_gettop(L);
    for (uint32_t first; (first = self->tabled_slots) < needed; lua_settop(L, bodies)) {
        lua_createtable(L, STC_SLOTS_IN_TABLE, 0);
        if (self->tabled_slots != first) continue;
        lua_rawseti(L, bodies, stc_table_of_slot(first));
        self->tabled_slots += STC_SLOTS_IN_TABLE;
    }
    lua_pop(L, 1);
    return false;
}

void stc_drop_slot_tables(lua_State *L, int manager) {
    StcManager *self = lua_touserdata(L, manager);
    uint32_t kept = stc_maxu(self->world.lasting.slots.count, STC_DIRECT_SLOTS);
    if (STC_LIKELY(self->tabled_slots < kept + 2 * STC_SLOTS_IN_TABLE)) return;
    stc_get_value(L, manager, STC_MANAGER_BODIES);
    while (self->tabled_slots >= kept + STC_SLOTS_IN_TABLE) {
        self->tabled_slots -= STC_SLOTS_IN_TABLE;
        lua_pushnil(L);
        lua_rawseti(L, -2, stc_table_of_slot(self->tabled_slots));
    }
    self->listed_slots = stc_minu(self->listed_slots, self->tabled_slots);
    lua_pop(L, 1);
}

void stc_prepare_slots(lua_State *L, int manager, uint32_t count) {
    StcManager *self = lua_touserdata(L, manager);
    stc_drop_unused_names(L, manager);
    if (!stc_world_make_room(&self->world, count)) stc_raise_out_of_memory(L);
    stc_list_slots(L, manager);
}

void stc_list_slots(lua_State *L, int manager) {
    StcManager *self = lua_touserdata(L, manager);
    stc_get_value(L, manager, STC_MANAGER_BODIES);
    for (int bodies = lua_gettop(L); self->listed_slots < self->world.lasting.slots.count; self->listed_slots++) {
        lua_pushboolean(L, false);
        stc_set_slot(L, bodies, self->listed_slots);
    }
    lua_pop(L, 1);
}

void stc_prepare_to_join(lua_State *L, int manager, int body) {
    lua_pushvalue(L, body);
    do stc_require_body_kind(L, manager, lua_gettop(L));
    while (stc_step_to_next_descendant(L, body));
}

void stc_join(lua_State *L, int manager, int body) {
    StcManager *self = lua_touserdata(L, manager);
    stc_get_value(L, manager, STC_MANAGER_BODIES);
    lua_pushvalue(L, body);
    int member = lua_gettop(L), bodies = member - 1;
    do {
        StcBody *core = lua_touserdata(L, member);
        stc_world_add(&self->world, core, stc_require_body_kind(L, manager, member));
        if (core->flags & STC_BODY_SCRIPTED) stc_body_recheck_definitions(core, self->runtime->definitions);
        lua_pushvalue(L, member);
        stc_set_slot(L, bodies, core->slot);
        lua_pushvalue(L, manager);
        stc_set_value(L, member, STC_BODY_VALUE_MANAGER);
    } while (stc_step_to_next_descendant(L, body));
    lua_pop(L, 1);
}

void stc_leave(lua_State *L, int body) {
    StcWorld *world = ((StcBody *)lua_touserdata(L, body))->world;
    stc_get_value(L, body, STC_BODY_VALUE_MANAGER);
    lua_pushvalue(L, body);
    do {
        stc_world_remove(lua_touserdata(L, -1));
        lua_pushnil(L);
        stc_set_value(L, -2, STC_BODY_VALUE_MANAGER);
    } while (stc_step_to_next_descendant(L, body));
    stc_reclaim_slots(L, lua_gettop(L), world);
    lua_pop(L, 1);
}
