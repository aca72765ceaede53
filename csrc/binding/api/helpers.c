/* The module's own wording and readers, for the parts of stc that are written in Lua. */
#include "binding/api/methods.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/suggest.h"
#include "binding/runtime/tables.h"

enum { MOST_SUGGESTED = 10000000 };

/* core.describe(value) -> what a message says it got */
static int l_describe(lua_State *L) {
    stc_describe(L, 1);
    return 1;
}

/* core.suggestion(word, list, heading) -> " (did you mean 'x'?)", the first few of the list, or "" */
static int l_suggestion(lua_State *L) {
    stc_read_list(L, 2, "argument 'list'", MOST_SUGGESTED);
    stc_check_string(L, 3, "argument 'heading'");
    stc_push_suggestion(L, 1, 2, lua_tostring(L, 3));
    return 1;
}

/* (function_name, what, value) -> its numbers; an error bears the name of that function */
static int push_numbers(lua_State *L, const char *own_name, int count) {
    lua_pushstring(L, own_name);
    lua_replace(L, STC_UP_NAME);
    stc_check_string(L, 1, "argument 'name'");
    stc_check_string(L, 2, "argument 'what'");
    lua_pushvalue(L, 1);
    lua_replace(L, STC_UP_NAME);
    double numbers[4];
    stc_read_numbers(L, 3, lua_tostring(L, 2), count, numbers);
    for (int k = 0; k < count; k++) lua_pushnumber(L, numbers[k]);
    return count;
}

static int l_read_vector(lua_State *L) { return push_numbers(L, "read_vector", 3); }
static int l_read_quaternion(lua_State *L) { return push_numbers(L, "read_quaternion", 4); }

/* core.guard_methods(methods) -> methods, for a table with no metatable */
static int l_guard_methods(lua_State *L) {
    if (!stc_is_plain_table(L, 1)) stc_raise_expected(L, 1, "argument 'methods'", "a table with no metatable");
    stc_guard_methods(L, 1);
    return stc_return_self(L);
}

const luaL_Reg stc_helper_functions[] = {
    {"kind_of", stc_l_kind_of},         {"describe", l_describe},
    {"suggest", stc_l_suggest},         {"suggestion", l_suggestion},
    {"read_vector", l_read_vector},     {"read_quaternion", l_read_quaternion},
    {"guard_methods", l_guard_methods}, {NULL, NULL},
};
