#include "binding/runtime/runtime.h"

#include "binding/runtime/arguments.h"

void stc_push_function(lua_State *L, const char *name, lua_CFunction function, int extra) {
    luaL_checkstack(L, STC_UPVALUES, NULL);
    for (int n = 1; n <= STC_UPVALUES; n++) {
        if (lua_upvalueindex(n) == STC_UP_NAME) {
            lua_pushstring(L, name);
        } else {
            lua_pushvalue(L, lua_upvalueindex(n));
        }
        lua_insert(L, -1 - extra);
    }
    lua_pushcclosure(L, function, STC_UPVALUES + extra);
}

void stc_register(lua_State *L, const luaL_Reg *functions) {
    for (; functions->name; functions++) {
        stc_push_function(L, functions->name, functions->func, 0);
        lua_setfield(L, -2, functions->name);
    }
}

void stc_check_open(lua_State *L, const StcRuntime *runtime) {
    if (STC_UNLIKELY(runtime->closed)) stc_raise(L, "stc was finalized, as the Lua state is closing");
}

void stc_check_unlocked(lua_State *L, const StcRuntime *runtime) {
    if (STC_LIKELY(runtime->lock == 0)) return;
    stc_check_open(L, runtime);
    stc_raise(L, "cannot change a body or a manager while a filter or a function of a script-defined shape runs");
}

const void *stc_runtime_of_function(lua_State *L, int index) {
    if (!lua_iscfunction(L, index) || !lua_getupvalue(L, index, 1)) return NULL;
    const void *runtime = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return runtime;
}
