/* Fuzzes sequences of API calls. spec/fuzz/api.lua makes the calls, and gets from here:
 *     input.byte(), input.number(), input.left()    see input.h
 *     input.fail(message)                           a finding, which no pcall can hide
 */
#include "input.h"

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

int luaopen_stc_core(lua_State *L);

static Input input;

static int l_byte(lua_State *L) {
    lua_pushinteger(L, take_byte(&input));
    return 1;
}

static int l_number(lua_State *L) {
    lua_pushnumber(L, take_number(&input));
    return 1;
}

static int l_left(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)input.left);
    return 1;
}

static int l_fail(lua_State *L) {
    luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
    fail(__FILE__, __LINE__, lua_tostring(L, -1));
}

/* Leaves the function that plays one input on the stack. */
static lua_State *open_state(void) {
    static const luaL_Reg functions[] = {
        {"byte", l_byte}, {"number", l_number}, {"left", l_left}, {"fail", l_fail}, {NULL, NULL}};
    lua_State *L = luaL_newstate();
    REQUIRE(L);
    luaL_openlibs(L);
    luaL_requiref(L, "stc.core", luaopen_stc_core, false);
    if (luaL_loadfile(L, "spec/fuzz/api.lua") != LUA_OK) fail(__FILE__, __LINE__, lua_tostring(L, -1));
    luaL_newlib(L, functions);
    if (lua_pcall(L, 1, 1, 0) != LUA_OK) fail(__FILE__, __LINE__, lua_tostring(L, -1));
    return L;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static lua_State *L;
    if (!L) L = open_state();
    input = (Input){bytes, size};
    lua_pushvalue(L, -1);
    if (lua_pcall(L, 0, 0, 0) != LUA_OK) fail(__FILE__, __LINE__, lua_tostring(L, -1));
    return 0;
}
