/* All that differs between Lua 5.4 and LuaJIT, and between platforms. The binding is written to 5.4's API. */
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <stdbool.h>

#if defined(_WIN32)
#define STC_EXPORT __declspec(dllexport)
#else
#define STC_EXPORT __attribute__((visibility("default")))
#endif

#if LUA_VERSION_NUM >= 504

/* About how far before its block a userdata names its metatable. Only prefetching relies on it. */
#define STC_USERDATA_METATABLE_OFFSET(values) (16 + 16 * (size_t)(values))

static inline void *stc_new_userdata(lua_State *L, size_t size, int values) {
    return lua_newuserdatauv(L, size, values);
}

static inline int stc_get_value(lua_State *L, int index, int n) { return lua_getiuservalue(L, index, n); }
static inline void stc_set_value(lua_State *L, int index, int n) { lua_setiuservalue(L, index, n); }

/* A whole number as the kind of value that prints without ".0". */
static inline void stc_push_whole(lua_State *L, double whole) { lua_pushinteger(L, (lua_Integer)whole); }

/* Whether a number keeps its value as a double: an integer just past 2^53 does not. */
static inline bool stc_fits_double(lua_State *L, int index) {
    const lua_Integer limit = (lua_Integer)1 << 53;
    return !lua_isinteger(L, index) || (lua_tointeger(L, index) >= -limit && lua_tointeger(L, index) <= limit);
}

/* Lua 5.4 answers -1 inside a finalizer. */
static inline bool stc_collector_runs(lua_State *L) { return lua_gc(L, LUA_GCISRUNNING) == 1; }

#else

#define STC_USERDATA_METATABLE_OFFSET(values) 16
#define lua_rawlen lua_objlen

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

/* User values are the array of the userdata's environment, sized now so that setting one never allocates. */
static inline void *stc_new_userdata(lua_State *L, size_t size, int values) {
    void *block = lua_newuserdata(L, size);
    if (values > 0) {
        lua_createtable(L, values, 0);
        lua_setfenv(L, -2);
    }
    return block;
}

static inline int stc_get_value(lua_State *L, int index, int n) {
    lua_getfenv(L, index);
    int type = lua_rawgeti(L, -1, n);
    lua_replace(L, -2);
    return type;
}

static inline void stc_set_value(lua_State *L, int index, int n) {
    lua_getfenv(L, index);
    lua_insert(L, -2);
    lua_rawseti(L, -2, n);
    lua_pop(L, 1);
}

static inline void stc_push_whole(lua_State *L, double whole) { lua_pushnumber(L, whole); }

static inline bool stc_fits_double(lua_State *L, int index) {
    (void)L;
    (void)index;
    return true;
}

/* LuaJIT stops the collector while a finalizer runs. */
static inline bool stc_collector_runs(lua_State *L) { return lua_gc(L, LUA_GCISRUNNING, 0) == 1; }

#endif
