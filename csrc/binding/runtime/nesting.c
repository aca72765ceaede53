/* Keeps calls of stc within each other from overflowing the C stack.
 *
 * An error skips any count on the way out, so this adds up how the stack has grown and shrunk from call to call. That
 * sum includes what a deep script has used in between, so it is checked against the calls that really are running
 * before it is believed. */
#include "binding/runtime/arguments.h"

enum {
    MOST_STACK_BYTES = 256 << 10,
    STACK_BYTES_A_CALL = 10 << 10, /* more than any of stc's functions takes to reach a script */
    DEEP_STACK_BYTES = 64 << 10,   /* past this, coroutines are noted, since Lua cannot list those that wait for one */
    LONGEST_STACK_STEP = 128 << 10,
    MOST_LEVELS_SEARCHED = 4000 /* each costs a walk from the top */
};

/* A stack too deep to search counts as full of them. */
static uintptr_t count_running_calls(lua_State *thread, const StcRuntime *runtime) {
    if (lua_status(thread) != 0) return 0;
    lua_Debug frame;
    if (!lua_checkstack(thread, 2) || lua_getstack(thread, MOST_LEVELS_SEARCHED, &frame)) return MOST_LEVELS_SEARCHED;
    uintptr_t calls = 0;
    for (int level = 0; lua_getstack(thread, level, &frame); level++) {
        lua_getinfo(thread, "f", &frame);
        calls += stc_runtime_of_function(thread, -1) == runtime;
        lua_pop(thread, 1);
    }
    return calls;
}

static STC_NOINLINE void check_deep_nesting(lua_State *L, StcRuntime *runtime) {
    luaL_checkstack(L, LUA_MINSTACK / 2, NULL);
    stc_push_shared(L, STC_SHARED_DEEP_THREADS);
    lua_pushthread(L);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    if (runtime->stack_used > MOST_STACK_BYTES) {
        uintptr_t calls = 0;
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) calls += count_running_calls(lua_tothread(L, -2), runtime);
        if (calls > MOST_STACK_BYTES / STACK_BYTES_A_CALL) {
            stc_raise(L, "C stack overflow: calls of stc are nested too deeply");
        }
        runtime->stack_used = calls * STACK_BYTES_A_CALL;
    }
    lua_pop(L, 1);
}

void stc_check_nesting(lua_State *L, StcRuntime *runtime) {
    uintptr_t here = (uintptr_t)STC_STACK_ADDRESS(), before = runtime->stack_address;
    runtime->stack_address = here;
    if (here >= before) {
        runtime->stack_used -= here - before < runtime->stack_used ? here - before : runtime->stack_used;
    } else if (before - here <= LONGEST_STACK_STEP) { /* a longer one is the host moving the state to another thread */
        runtime->stack_used += before - here;
        if (STC_UNLIKELY(runtime->stack_used > DEEP_STACK_BYTES)) check_deep_nesting(L, runtime);
    }
}
