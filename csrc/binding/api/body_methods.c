/* A body's type, data, name, switches and the bodies that it ignores. */
#include "binding/api/impacts.h"
#include "binding/api/methods.h"
#include "binding/object/body_object.h"
#include "binding/object/body_types.h"
#include "binding/object/ignores.h"
#include "binding/runtime/arguments.h"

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
    enum { TYPE = 2 };
    stc_self_body_to_change(L);
    stc_check_type(L, TYPE, "argument 'type'");
    lua_settop(L, TYPE);
    stc_set_body_type(L, 1);
    return 1;
}

static int l_set_data(lua_State *L) {
    stc_self_body_to_change(L);
    lua_settop(L, 2);
    stc_set_value(L, 1, STC_BODY_VALUE_DATA);
    return 1;
}

static int l_get_name(lua_State *L) {
    stc_self_body(L);
    stc_get_extra(L, 1, STC_EXTRA_NAME);
    return 1;
}

static int l_set_name(lua_State *L) {
    stc_self_body_to_change(L);
    lua_settop(L, 2);
    if (!lua_isnil(L, 2)) stc_check_string(L, 2, "argument 'name'");
    stc_set_extra(L, 1, STC_EXTRA_NAME);
    return stc_return_self(L);
}

static int l_is_enabled(lua_State *L) {
    lua_pushboolean(L, stc_body_is_enabled(stc_self_body(L)));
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

static int l_set_ignored(lua_State *L) {
    stc_self_body_to_change(L);
    stc_read_body(L, 2, "argument 'other'");
    stc_set_ignored(L, 1, 2, stc_read_boolean(L, 3, "argument 'ignored'"));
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
    stc_get_extra(L, 1, STC_EXTRA_NAME);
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
    {"get_impact", stc_l_get_impact},
    {"clone", stc_l_clone},
    {NULL, NULL},
};

const luaL_Reg stc_body_metamethods[] = {{"__tostring", l_body_tostring}, {"__newindex", l_newindex}, {NULL, NULL}};
