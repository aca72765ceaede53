/* Giving a table other keys in steps that cannot fail. An entry of false counts as absent, and only keeps its room.
 * The indices are absolute. */
#pragma once

#include "binding/runtime/runtime.h"

/* Pops a key, and makes room for it. It may raise, and runs no script. */
static inline void stc_reserve_key(lua_State *L, int table) {
    lua_pushvalue(L, -1);
    if (lua_rawget(L, table) == LUA_TNIL) {
        lua_pushvalue(L, -2);
        lua_pushboolean(L, false);
        lua_rawset(L, table);
    }
    lua_pop(L, 2);
}

/* Pops a key that has room, and sets it to true or to nil. */
static inline void stc_put_key(lua_State *L, int table, bool present) {
    if (present) {
        lua_pushboolean(L, true);
    } else {
        lua_pushnil(L);
    }
    lua_rawset(L, table);
}

/* Sets every entry whose key is no number to false, or removes those that are. */
void stc_void_keys(lua_State *L, int table);
void stc_drop_void_keys(lua_State *L, int table);
