/* Reading single values, tables of fields and lists. */
#include "binding/runtime/arguments.h"

#include "binding/runtime/suggest.h"

#include <string.h>

double stc_read_finite(lua_State *L, int index, const char *what) {
    double number = lua_tonumber(L, index);
    if (lua_type(L, index) != LUA_TNUMBER || !(fabs(number) <= DBL_MAX))
        stc_raise_expected(L, index, what, "a finite number");
    return number;
}

float stc_read_coordinate(lua_State *L, int index, const char *what) {
    double number = stc_read_finite(L, index, what);
    if (fabs(number) > STC_MAX_COORDINATE) stc_raise_expected(L, index, what, "between -1e6 and 1e6");
    return (float)number;
}

float stc_read_size(lua_State *L, int index, const char *what) {
    double number = stc_read_finite(L, index, what);
    if (number < 0) stc_raise_expected(L, index, what, "0 or more, not negative");
    if (number > STC_MAX_COORDINATE) stc_raise_expected(L, index, what, "at most 1e6");
    return (float)fabs(number);
}

bool stc_read_boolean(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TBOOLEAN) stc_raise_expected(L, index, what, "a boolean");
    return lua_toboolean(L, index);
}

void stc_check_function(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TFUNCTION) stc_raise_expected(L, index, what, "a function");
}

void stc_check_string(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TSTRING) stc_raise_expected(L, index, what, "a string");
}

/* The bit for its place in `known`, or 0. */
static uint32_t bit_of_key(lua_State *L, int key, const char *const *known) {
    if (lua_type(L, key) != LUA_TSTRING) return 0;
    size_t length = 0, place = 0;
    const char *name = lua_tolstring(L, key, &length);
    while (known[place] && (*known[place] != *name || strcmp(known[place], name) != 0)) place++;
    return known[place] && strlen(name) == length ? UINT32_C(1) << place : 0;
}

static noreturn void raise_unknown_field(lua_State *L, int table, int key, const char *const *known) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushliteral(L, "default_manager");
    if (lua_rawget(L, table) == LUA_TUSERDATA) {
        const char *name = lua_tostring(L, STC_UP_NAME);
        stc_raise(L, "got the stc module for a table of fields (did you write 'stc:%s' for 'stc.%s'?)", name, name);
    }
    lua_newtable(L);
    for (int i = 0; known[i]; i++) {
        lua_pushstring(L, known[i]);
        lua_rawseti(L, -2, i + 1);
    }
    const char *suggestion = stc_push_suggestion(L, key, -1, "the fields are");
    stc_raise(L, "unknown field %s%s", stc_quote(L, key), suggestion);
}

uint32_t stc_check_fields(lua_State *L, int index, const char *what, const char *const *known) {
    if (lua_type(L, index) != LUA_TTABLE) stc_raise_expected(L, index, what, "a table");
    stc_check_nesting(L, stc_runtime(L));
    index = lua_absindex(L, index);
    uint32_t present = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        uint32_t bit = bit_of_key(L, -2, known);
        if (!bit) raise_unknown_field(L, index, lua_gettop(L) - 1, known);
        present |= bit;
    }
    if (!lua_getmetatable(L, index)) return present;
    lua_pop(L, 1);
    return UINT32_MAX;
}

bool stc_push_field(lua_State *L, int table, const char *name) {
    if (lua_getfield(L, table, name) != LUA_TNIL) return true;
    lua_pop(L, 1);
    return false;
}

/* table.pack leaves such a field. */
static bool is_count_field(lua_State *L, int key) { return bit_of_key(L, key, (const char *const[]){"n", NULL}) != 0; }

uint32_t stc_read_list(lua_State *L, int index, const char *what, uint32_t limit) {
    if (lua_type(L, index) != LUA_TTABLE) stc_raise_expected(L, index, what, "a list");
    index = lua_absindex(L, index);
    /* Most lists that are too long say so at once. */
    bool too_long = lua_rawgeti(L, index, (lua_Integer)limit + 1) != LUA_TNIL;
    lua_pop(L, 1);
    if (too_long) stc_raise(L, "%s has more than the limit of %d items", what, (int)limit);
    uint32_t count = 0;
    double highest = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        double key = lua_type(L, -2) == LUA_TNUMBER ? lua_tonumber(L, -2) : 0;
        if (key >= 1 && key <= INT32_MAX && key == (int32_t)key) {
            highest = stc_max(key, highest);
            count++;
        } else if (!is_count_field(L, -2)) {
            stc_raise(L, "%s must be a list, but has the key %s", what, stc_quote(L, -2));
        }
    }
    if (highest == count) return count;
    for (int i = 1;; i++) {
        if (lua_rawgeti(L, index, i) == LUA_TNIL)
            stc_raise(L, "%s must be a list with no holes, but item %d is nil", what, i);
        lua_pop(L, 1);
    }
}

void stc_push_array(lua_State *L, const float *numbers, int count) {
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, numbers[i]);
        lua_rawseti(L, -2, i + 1);
    }
}
