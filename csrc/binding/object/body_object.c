#include "binding/object/body_object.h"

#include "binding/runtime/arguments.h"

StcBody *stc_read_body(lua_State *L, int index, const char *what) {
    StcBody *body = stc_to_body(L, index);
    if (!body) stc_raise_expected(L, index, what, "a body");
    return body;
}

StcBody *stc_self_body(lua_State *L) {
    StcBody *body = stc_to_body(L, 1);
    if (!body) stc_raise_bad_self(L, "a body");
    return body;
}

StcBody *stc_self_body_to_change(lua_State *L) {
    StcBody *body = stc_self_body(L);
    stc_check_unlocked(L, stc_runtime(L));
    return body;
}

static bool push_extras(lua_State *L, int body) {
    return stc_get_value(L, body, STC_BODY_VALUE_EXTRAS) == LUA_TUSERDATA;
}

StcBodyExtra *stc_require_extras(lua_State *L, int body) {
    StcBody *core = lua_touserdata(L, body);
    int top = lua_gettop(L);
    if (!push_extras(L, body)) {
        void *memory = stc_new_userdata(L, sizeof(StcBodyExtra), STC_EXTRA_VALUES);
        /* Asked again, since a finalizer may just have run. */
        if (!push_extras(L, body)) {
            stc_set_value(L, -2, STC_EXTRA_NAME);
            stc_set_value(L, body, STC_BODY_VALUE_EXTRAS);
            stc_body_take_extra(core, memory);
        }
    }
    lua_settop(L, top);
    return core->extra;
}

int stc_get_extra(lua_State *L, int body, StcExtraValue which) {
    if (push_extras(L, body)) {
        stc_get_value(L, -1, (int)which);
        lua_remove(L, -2);
    } else if (which != STC_EXTRA_NAME) {
        lua_pop(L, 1);
        lua_pushnil(L);
    }
    return lua_type(L, -1);
}

void stc_set_extra(lua_State *L, int body, StcExtraValue which) {
    body = lua_absindex(L, body);
    if (push_extras(L, body)) {
        lua_insert(L, -2);
        stc_set_value(L, -2, (int)which);
        lua_pop(L, 1);
    } else {
        lua_pop(L, 1);
        stc_set_value(L, body, STC_BODY_VALUE_EXTRAS);
    }
}

void stc_push_extra_table(lua_State *L, int body, StcExtraValue which, bool weak_keys) {
    if (stc_get_extra(L, body, which) == LUA_TTABLE) return;
    lua_pop(L, 1);
    stc_require_extras(L, body);
    lua_newtable(L);
    if (weak_keys) {
        stc_push_shared(L, STC_SHARED_WEAK_KEYS);
        lua_setmetatable(L, -2);
    }
    if (stc_get_extra(L, body, which) != LUA_TTABLE) {
        lua_pop(L, 1);
        lua_pushvalue(L, -1);
        stc_set_extra(L, body, which);
    } else {
        lua_remove(L, -2);
    }
}
