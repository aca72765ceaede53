#include "binding/object/held.h"

void stc_release_handle(lua_State *L, int held, uint32_t handle) {
    StcManager *manager = lua_touserdata(L, 1);
    lua_pushinteger(L, manager->free_handle);
    lua_rawseti(L, held, handle);
    manager->free_handle = handle;
    manager->free_handles++;
}

void stc_reserve_handles(lua_State *L, int held, uint32_t count) {
    for (StcManager *manager = lua_touserdata(L, 1); manager->free_handles < count; manager->handles++) {
        stc_release_handle(L, held, manager->handles + 1);
    }
}

uint32_t stc_hold(lua_State *L, int held) {
    StcManager *manager = lua_touserdata(L, 1);
    uint32_t handle = manager->free_handle;
    (void)lua_rawgeti(L, held, handle);
    manager->free_handle = (uint32_t)lua_tointeger(L, -1);
    manager->free_handles--;
    lua_pop(L, 1);
    lua_rawseti(L, held, handle);
    return handle;
}
