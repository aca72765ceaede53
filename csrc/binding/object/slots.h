/* The table in which a manager holds its bodies, by slot; false stands for none. Past the first slots it holds further
 * tables, because Lua doubles a table in one go, and for 100,000 bodies that would be a hitch. `bodies` is the table's
 * stack index. */
#pragma once

#include "binding/runtime/runtime.h"

enum { STC_DIRECT_SLOTS = 1 << 15, STC_SLOTS_IN_TABLE = 1 << 13 };

static inline lua_Integer stc_table_of_slot(uint32_t slot) { return -(lua_Integer)(slot / STC_SLOTS_IN_TABLE); }

static inline int stc_get_slot(lua_State *L, int bodies, uint32_t slot) {
    if (STC_LIKELY(slot < STC_DIRECT_SLOTS)) return lua_rawgeti(L, bodies, (lua_Integer)slot + 1);
    (void)lua_rawgeti(L, bodies, stc_table_of_slot(slot));
    int type = lua_rawgeti(L, -1, (lua_Integer)(slot % STC_SLOTS_IN_TABLE) + 1);
    lua_replace(L, -2);
    return type;
}

/* Pops the value. It allocates only for a slot that has never been set, whose table must exist. */
static inline void stc_set_slot(lua_State *L, int bodies, uint32_t slot) {
    if (STC_LIKELY(slot < STC_DIRECT_SLOTS)) {
        lua_rawseti(L, bodies, (lua_Integer)slot + 1);
        return;
    }
    (void)lua_rawgeti(L, bodies, stc_table_of_slot(slot));
    lua_insert(L, -2);
    lua_rawseti(L, -2, (lua_Integer)(slot % STC_SLOTS_IN_TABLE) + 1);
    lua_pop(L, 1);
}
