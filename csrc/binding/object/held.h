/* The Lua objects that a manager's saved states keep alive. They lie in one table, so that saving makes no garbage; a
 * free entry holds the next free handle. `held` is that table's stack index, and the manager is argument 1. Nothing
 * here runs a script. */
#pragma once

#include "binding/object/manager.h"

/* Makes sure that `count` objects can be held without an allocation. It may raise. */
void stc_reserve_handles(lua_State *L, int held, uint32_t count);

/* Pops an object, and returns its handle: never 0. */
uint32_t stc_hold(lua_State *L, int held);

void stc_release_handle(lua_State *L, int held, uint32_t handle);

static inline void *stc_push_held(lua_State *L, int held, uint32_t handle) {
    (void)lua_rawgeti(L, held, handle);
    return lua_touserdata(L, -1);
}
