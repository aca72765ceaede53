/* A body's type, data, name, switches and the bodies that it ignores. */
#include "binding/object/body_object.h"

#include "binding/object/body_types.h"
#include "binding/runtime/arguments.h"

enum { NAME_IN_EXTRAS = 1 };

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

static int get_value(lua_State *L, int value) {
    stc_self_body(L);
    stc_get_value(L, 1, value);
    return 1;
}

static int l_get_type(lua_State *L) { return get_value(L, STC_BODY_VALUE_TYPE); }
static int l_get_data(lua_State *L) { return get_value(L, STC_BODY_VALUE_DATA); }

static int l_get_manager(lua_State *L) {
    if (stc_self_body(L)->world) return get_value(L, STC_BODY_VALUE_MANAGER);
    lua_pushnil(L);
    return 1;
}

static int l_set_type(lua_State *L) {
    enum { TYPE = 2, MANAGER };
    StcBody *body = stc_self_body_to_change(L);
    stc_check_type(L, TYPE, "argument 'type'");
    lua_settop(L, TYPE);
    if (body->world) {
        stc_get_value(L, 1, STC_BODY_VALUE_MANAGER);
        stc_drop_unused_types(L, MANAGER);
        stc_body_set_type(body, stc_require_type(L, MANAGER, TYPE));
        lua_settop(L, TYPE);
    }
    stc_set_value(L, 1, STC_BODY_VALUE_TYPE);
    return 1;
}

static int l_set_data(lua_State *L) {
    stc_self_body_to_change(L);
    lua_settop(L, 2);
    stc_set_value(L, 1, STC_BODY_VALUE_DATA);
    return 1;
}

void stc_push_body_name(lua_State *L, int body) {
    if (stc_get_value(L, body, STC_BODY_VALUE_EXTRAS) != LUA_TTABLE) return;
    (void)lua_rawgeti(L, -1, NAME_IN_EXTRAS);
    lua_remove(L, -2);
}

static int l_get_name(lua_State *L) {
    stc_self_body(L);
    stc_push_body_name(L, 1);
    return 1;
}

static int l_set_name(lua_State *L) {
    stc_self_body_to_change(L);
    lua_settop(L, 2);
    if (!lua_isnil(L, 2)) stc_check_string(L, 2, "argument 'name'");
    bool has_table = stc_get_value(L, 1, STC_BODY_VALUE_EXTRAS) == LUA_TTABLE;
    lua_pushvalue(L, 2);
    if (has_table) {
        lua_rawseti(L, -2, NAME_IN_EXTRAS);
    } else {
        stc_set_value(L, 1, STC_BODY_VALUE_EXTRAS);
    }
    return stc_return_self(L);
}

static int l_is_enabled(lua_State *L) {
    lua_pushboolean(L, !(stc_self_body(L)->flags & STC_BODY_DISABLED));
    return 1;
}

static int l_set_enabled(lua_State *L) {
    StcBody *body = stc_self_body_to_change(L);
    stc_body_set_enabled(body, stc_read_boolean(L, 2, "argument 'enabled'"));
    return stc_return_self(L);
}

static int l_is_continuous(lua_State *L) {
    lua_pushboolean(L, stc_self_body(L)->flags & STC_BODY_CONTINUOUS);
    return 1;
}

static int l_set_continuous(lua_State *L) {
    StcBody *body = stc_self_body_to_change(L);
    stc_body_set_continuous(body, stc_read_boolean(L, 2, "argument 'continuous'"));
    return stc_return_self(L);
}

bool stc_bodies_ignore(lua_State *L, int body, int other) {
    int top = lua_gettop(L);
    other = lua_absindex(L, other);
    bool ignored = stc_get_value(L, body, STC_BODY_VALUE_EXTRAS) == LUA_TTABLE;
    if (ignored) {
        lua_pushvalue(L, other);
        (void)lua_rawget(L, -2);
        ignored = lua_toboolean(L, -1);
    }
    lua_settop(L, top);
    return ignored;
}

static void require_extras(lua_State *L, int body) {
    int top = lua_gettop(L);
    if (stc_get_value(L, body, STC_BODY_VALUE_EXTRAS) != LUA_TTABLE) {
        lua_createtable(L, NAME_IN_EXTRAS, 1);
        stc_push_shared(L, STC_SHARED_WEAK_KEYS);
        lua_setmetatable(L, -2);
        /* Asked again, since a finalizer may just have run. */
        if (stc_get_value(L, body, STC_BODY_VALUE_EXTRAS) != LUA_TTABLE) {
            lua_rawseti(L, -2, NAME_IN_EXTRAS);
            stc_set_value(L, body, STC_BODY_VALUE_EXTRAS);
        }
    }
    lua_settop(L, top);
}

/* Pops the entry of each of arguments 1 and 2 in the other's set. */
static void set_entries(lua_State *L) {
    for (int body = 1; body <= 2; body++) {
        stc_get_value(L, body, STC_BODY_VALUE_EXTRAS);
        lua_pushvalue(L, 3 - body);
        lua_pushvalue(L, -3);
        lua_rawset(L, -3);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

static int l_set_ignored(lua_State *L) {
    StcBody *bodies[] = {stc_self_body_to_change(L), stc_read_body(L, 2, "argument 'other'")};
    bool ignored = stc_read_boolean(L, 3, "argument 'ignored'");
    if (bodies[0] == bodies[1]) return stc_return_self(L); /* a body never meets itself anyway */
    for (int body = 1; ignored && body <= 2; body++) require_extras(L, body);
    if (ignored == stc_bodies_ignore(L, 1, 2)) return stc_return_self(L);
    /* Both entries exist, as false, before either is true: only making one can fail. */
    for (int value = 0; ignored && value <= 1; value++) {
        lua_pushboolean(L, value);
        set_entries(L);
    }
    if (!ignored) {
        lua_pushnil(L);
        set_entries(L);
    }
    for (int i = 0; i < 2; i++) {
        bodies[i]->flags |= STC_BODY_IGNORES;
        stc_body_needs_new_answers(bodies[i]);
    }
    return stc_return_self(L);
}

static int l_is_ignored(lua_State *L) {
    stc_self_body(L);
    stc_read_body(L, 2, "argument 'other'");
    lua_pushboolean(L, stc_bodies_ignore(L, 1, 2));
    return 1;
}

static int l_body_tostring(lua_State *L) {
    StcBody *body = stc_self_body(L);
    stc_push_body_name(L, 1);
    const char *name = lua_isnil(L, -1) ? "" : lua_pushfstring(L, " %s", stc_describe(L, -1));
    stc_get_value(L, 1, STC_BODY_VALUE_TYPE);
    lua_pushfstring(L, "stc.Body%s (type %s, %d shape%s%s): %p", name, stc_describe(L, -1), (int)body->part_count,
                    body->part_count == 1 ? "" : "s", body->flags & STC_BODY_DISABLED ? ", disabled" : "",
                    lua_touserdata(L, 1));
    return 1;
}

static int l_newindex(lua_State *L) {
    return luaL_error(L, "cannot set the field %s of a body: use its setters, and set_data for your own values",
                      stc_quote(L, 2));
}

const luaL_Reg stc_body_methods[] = {
    {"get_type", l_get_type},
    {"set_type", l_set_type},
    {"get_data", l_get_data},
    {"set_data", l_set_data},
    {"get_name", l_get_name},
    {"set_name", l_set_name},
    {"is_enabled", l_is_enabled},
    {"set_enabled", l_set_enabled},
    {"is_continuous", l_is_continuous},
    {"set_continuous", l_set_continuous},
    {"is_ignored", l_is_ignored},
    {"set_ignored", l_set_ignored},
    {"get_manager", l_get_manager},
    {"clone", stc_l_clone},
    {NULL, NULL},
};

const luaL_Reg stc_body_metamethods[] = {{"__tostring", l_body_tostring}, {"__newindex", l_newindex}, {NULL, NULL}};
