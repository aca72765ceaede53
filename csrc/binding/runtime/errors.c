/* The wording of errors. */
#include "binding/runtime/arguments.h"

#include "binding/runtime/scratch.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_QUOTE = 60 };

void stc_raise(lua_State *L, const char *format, ...) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    stc_clear_scratch_on_stack(L);
    luaL_where(L, 1);
    lua_pushvalue(L, STC_UP_NAME);
    lua_pushliteral(L, ": ");
    va_list arguments;
    va_start(arguments, format);
    lua_pushvfstring(L, format, arguments);
    va_end(arguments);
    lua_concat(L, 4);
    lua_error(L);
    abort(); /* lua_error does not return, but is not declared so */
}

static const char *quote_with(lua_State *L, int index, char mark) {
    size_t length = 0;
    const char *text = lua_tolstring(L, index, &length);
    lua_pushlstring(L, text, length > LONGEST_QUOTE ? LONGEST_QUOTE : length);
    const char *quoted =
        lua_pushfstring(L, "%c%s%s%c", mark, lua_tostring(L, -1), length > LONGEST_QUOTE ? "..." : "", mark);
    lua_remove(L, -2);
    return quoted;
}

static const char *kind_of(lua_State *L, int index) {
    if (stc_to_object(L, index, STC_UP_SHAPE_META)) return "shape";
    if (stc_to_object(L, index, STC_UP_BODY_META)) return "body";
    return stc_to_object(L, index, STC_UP_MANAGER_META) ? "manager" : NULL;
}

int stc_l_kind_of(lua_State *L) {
    lua_pushstring(L, kind_of(L, 1));
    return 1;
}

/* Pushes and returns an account of an object that another copy of the library made, or else pushes nothing. */
static const char *describe_stray(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TUSERDATA) return NULL;
    index = lua_absindex(L, index);
    int top = lua_gettop(L);
    if (luaL_getmetafield(L, index, "__name") && lua_type(L, -1) == LUA_TSTRING &&
        strncmp(lua_tostring(L, -1), "stc.", 4) == 0 && luaL_getmetafield(L, index, "__tostring") &&
        lua_iscfunction(L, -1) && stc_runtime_of_function(L, -1) != stc_runtime(L)) {
        lua_pushfstring(L, "an %s of another copy of stc (two copies are loaded: require the same one everywhere)",
                        lua_tostring(L, top + 1));
        lua_replace(L, top + 1);
        lua_settop(L, top + 1);
        return lua_tostring(L, -1);
    }
    lua_settop(L, top);
    return NULL;
}

const char *stc_describe(lua_State *L, int index) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
        return lua_pushfstring(L, "nil");
    case LUA_TBOOLEAN:
        return lua_pushfstring(L, lua_toboolean(L, index) ? "true" : "false");
    case LUA_TNUMBER:
        if (!(fabs(lua_tonumber(L, index)) >= 0)) return lua_pushfstring(L, "NaN");
        lua_pushvalue(L, index);
        return lua_tostring(L, -1);
    case LUA_TSTRING:
        return quote_with(L, index, '"');
    case LUA_TTABLE: /* a game object or the like has a name */
        if (!luaL_getmetafield(L, index, "__name")) return lua_pushfstring(L, "a table");
        lua_pushfstring(L, "a %s", lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "table");
        lua_remove(L, -2);
        return lua_tostring(L, -1);
    default:
        if (describe_stray(L, index)) return lua_tostring(L, -1);
        return lua_pushfstring(L, "a %s", kind_of(L, index) ? kind_of(L, index) : luaL_typename(L, index));
    }
}

const char *stc_quote(lua_State *L, int index) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    return lua_type(L, index) == LUA_TSTRING ? quote_with(L, index, '\'') : stc_describe(L, index);
}

void stc_raise_expected(lua_State *L, int index, const char *what, const char *expected) {
    stc_raise(L, "%s must be %s, got %s", what, expected, stc_describe(L, index));
}

void stc_raise_bad_self(lua_State *L, const char *expected) {
    const char *name = lua_tostring(L, STC_UP_NAME);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (describe_stray(L, 1)) stc_raise(L, "must be called on %s, got %s", expected, lua_tostring(L, -1));
    stc_raise(L, "must be called on %s, got %s (did you write '.%s' for ':%s'?)", expected, stc_describe(L, 1), name,
              name);
}

void stc_raise_out_of_memory(lua_State *L) { stc_raise(L, "not enough memory"); }

void stc_raise_second(lua_State *L, const char *thing) {
    stc_raise(L, "takes one %s, but argument '%s' is followed by a second (call it once for each)", thing, thing);
}
