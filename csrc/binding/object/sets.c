#include "binding/object/sets.h"

void stc_void_keys(lua_State *L, int table) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TNUMBER) continue;
        lua_pushvalue(L, -2);
        lua_pushboolean(L, false);
        lua_rawset(L, table);
    }
}

void stc_drop_void_keys(lua_State *L, int table) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TNUMBER || lua_toboolean(L, -1)) continue;
        lua_pushvalue(L, -2);
        stc_put_key(L, table, false);
    }
}
