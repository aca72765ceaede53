/* All that differs between versions of Lua, and between platforms. The binding is written to 5.4's API. For LuaJIT it
 * keeps to 5.1's, so one build serves both. */
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <stdbool.h>

#if LUA_VERSION_NUM != 501 && (LUA_VERSION_NUM < 503 || LUA_VERSION_NUM > 505)
#error "stc needs LuaJIT or Lua 5.1, 5.3, 5.4 or 5.5"
#endif

_Static_assert(sizeof(lua_Number) == 8 && (LUA_VERSION_NUM == 501 || sizeof(lua_Integer) == 8),
               "stc needs a Lua whose numbers are doubles and whose integers have 64 bits");

#if defined(_WIN32)
#define STC_EXPORT __declspec(dllexport)
#define STC_BIND_AT_LOAD(function) ((void)0)
#else
#define STC_EXPORT __attribute__((visibility("default")))
/* A call may be bound when it is first made, and then ends the process if this Lua lacks the function. An address is
 * bound as the library loads, which fails with a message. */
#define STC_BIND_AT_LOAD(function)                                                                                     \
    do {                                                                                                               \
        static void (*volatile address)(void) = (void (*)(void))(function);                                            \
        (void)address;                                                                                                 \
    } while (0)
#endif

#if LUA_VERSION_NUM >= 503

/* A whole number as the kind of value that prints without ".0". */
static inline void stc_push_whole(lua_State *L, double whole) { lua_pushinteger(L, (lua_Integer)whole); }

/* Whether a number keeps its value as a double: an integer just past 2^53 does not. */
static inline bool stc_fits_double(lua_State *L, int index) {
    const lua_Integer limit = (lua_Integer)1 << 53;
    return !lua_isinteger(L, index) || (lua_tointeger(L, index) >= -limit && lua_tointeger(L, index) <= limit);
}

/* Raises unless this is the Lua whose headers stc was compiled with. It comes before any other use of the API. */
static inline void stc_check_lua(lua_State *L) {
    STC_BIND_AT_LOAD(lua_isinteger);
    luaL_checkversion(L);
}

#else

#define lua_rawlen lua_objlen
#ifndef LUA_GCISRUNNING
#define LUA_GCISRUNNING 9 /* as in LuaJIT */
#endif

static inline int lua_absindex(lua_State *L, int index) {
    return index > 0 || index <= LUA_REGISTRYINDEX ? index : lua_gettop(L) + index + 1;
}

/* In 5.4 the getters return the type of what they push. */
#define lua_getfield(L, index, key) (lua_getfield(L, index, key), lua_type(L, -1))
#define lua_rawget(L, index) (lua_rawget(L, index), lua_type(L, -1))
#define lua_rawgeti(L, index, n) (lua_rawgeti(L, index, (int)(n)), lua_type(L, -1))
#define lua_rawseti(L, index, n) lua_rawseti(L, index, (int)(n))

static inline int lua_geti(lua_State *L, int index, lua_Integer n) {
    index = lua_absindex(L, index);
    lua_pushinteger(L, n);
    lua_gettable(L, index);
    return lua_type(L, -1);
}

static inline int lua_rawgetp(lua_State *L, int index, const void *key) {
    index = lua_absindex(L, index);
    lua_pushlightuserdata(L, (void *)key);
    return lua_rawget(L, index);
}

static inline void lua_rawsetp(lua_State *L, int index, const void *key) {
    index = lua_absindex(L, index);
    lua_pushlightuserdata(L, (void *)key);
    lua_insert(L, -2);
    lua_rawset(L, index);
}

#define lua_copy(L, from, to) stc_copy_value(L, from, to)
static inline void stc_copy_value(lua_State *L, int from, int to) {
    to = lua_absindex(L, to);
    lua_pushvalue(L, from);
    lua_replace(L, to);
}

#define luaL_testudata(L, index, name) stc_test_userdata(L, index, name)
static inline void *stc_test_userdata(lua_State *L, int index, const char *name) {
    void *block = lua_touserdata(L, index);
    if (!block || !lua_getmetatable(L, index)) return NULL;
    (void)lua_getfield(L, LUA_REGISTRYINDEX, name);
    bool same = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return same ? block : NULL;
}

static inline void stc_push_whole(lua_State *L, double whole) { lua_pushnumber(L, whole); }

static inline bool stc_fits_double(lua_State *L, int index) {
    (void)L;
    (void)index;
    return true;
}

static inline void stc_check_lua(lua_State *L) {
    STC_BIND_AT_LOAD(lua_getfenv);
    const lua_Integer sample = -0x1234567; /* more digits than a float has */
    lua_pushinteger(L, sample);
    if (lua_tonumber(L, -1) != (lua_Number)sample) luaL_error(L, "stc needs a Lua whose numbers are doubles");
    lua_pop(L, 1);
}

#endif

#if LUA_VERSION_NUM >= 504

/* About how far before its block a userdata names its metatable. Only prefetching relies on it. */
#define STC_USERDATA_METATABLE_OFFSET(values) (16 + 16 * (size_t)(values))

static inline void *stc_new_userdata(lua_State *L, size_t size, int values) {
    return lua_newuserdatauv(L, size, values);
}

static inline int stc_get_value(lua_State *L, int index, int n) { return lua_getiuservalue(L, index, n); }
static inline void stc_set_value(lua_State *L, int index, int n) { lua_setiuservalue(L, index, n); }

#else

#if LUA_VERSION_NUM == 503
#define STC_USERDATA_METATABLE_OFFSET(values) 24
#define STC_GET_VALUES lua_getuservalue
#define STC_SET_VALUES lua_setuservalue
#else
#define STC_USERDATA_METATABLE_OFFSET(values) 16
#define STC_GET_VALUES lua_getfenv
#define STC_SET_VALUES lua_setfenv
#endif

/* User values are the array of the userdata's one table, sized now so that setting one never allocates. */
static inline void *stc_new_userdata(lua_State *L, size_t size, int values) {
    void *block = lua_newuserdata(L, size);
    if (values > 0) {
        lua_createtable(L, values, 0);
        STC_SET_VALUES(L, -2);
    }
    return block;
}

static inline int stc_get_value(lua_State *L, int index, int n) {
    STC_GET_VALUES(L, index);
    int type = lua_rawgeti(L, -1, n);
    lua_replace(L, -2);
    return type;
}

static inline void stc_set_value(lua_State *L, int index, int n) {
    STC_GET_VALUES(L, index);
    lua_insert(L, -2);
    lua_rawseti(L, -2, n);
    lua_pop(L, 1);
}

#endif

/* Inside a finalizer, Lua 5.4 and later answer -1, and the others 0. Lua 5.1 answers -1 always: it cannot tell. */
static inline bool stc_collector_runs(lua_State *L) {
    int answer = lua_gc(L, LUA_GCISRUNNING, 0);
    return answer == 1 || (LUA_VERSION_NUM == 501 && answer == -1);
}

/* Has the collector work as if that many KiB had been allocated. */
static inline void stc_step_collector(lua_State *L, int kib) {
#if LUA_VERSION_NUM >= 505
    lua_gc(L, LUA_GCSTEP, (size_t)kib << 10);
#else
    lua_gc(L, LUA_GCSTEP, kib);
#endif
}
