/* What the module keeps for each Lua state, and how its functions reach it.
 *
 * The rule for every function of the binding: any Lua allocation may run a finalizer, and any read of a script's table
 * a metamethod, and either may change anything. So read all arguments and allocate first; only then look at bodies and
 * managers, and change them in steps that cannot fail. Raw table writes may fail but run no script. */
#pragma once

#include "base/compiler.h"
#include "base/ledger.h"
#include "binding/runtime/compat.h"

#include <stdint.h>

/* Every function is registered by stc_register, and so has these upvalues. */
#define STC_UP_RUNTIME lua_upvalueindex(1)
#define STC_UP_NAME lua_upvalueindex(2)
#define STC_UP_SHARED lua_upvalueindex(3) /* a table, indexed by StcShared */
#define STC_UP_SHAPE_META lua_upvalueindex(4)
#define STC_UP_BODY_META lua_upvalueindex(5)
#define STC_UP_MANAGER_META lua_upvalueindex(6)
#define STC_UPVALUES 6

typedef enum {
    STC_SHARED_MODULE = 1,
    STC_SHARED_CALLBACKS,     /* a manager's address -> its callbacks; weak values */
    STC_SHARED_DELIVERING,    /* see api/impacts.c; weak values */
    STC_SHARED_SHAPE_TYPES,   /* see script_shapes.c */
    STC_SHARED_SCRATCH_META,  /* see scratch.c */
    STC_SHARED_WEAK_KEYS,     /* a metatable */
    STC_SHARED_SHAPE_TESTS,   /* likewise */
    STC_SHARED_TEST_PARTS,    /* a function: see script_shapes.h */
    STC_SHARED_PLACE_PARTS,   /* likewise */
    STC_SHARED_ANY,           /* stc.ANY */
    STC_SHARED_LISTENER_META, /* see api/listeners.c */
    STC_SHARED_STATE_META,    /* see api/states.c */
    STC_SHARED_DEEP_THREADS,  /* see nesting.c; weak keys */
    STC_SHARED_INDEX,         /* a function: see vectors.c */
    STC_SHARED_END
} StcShared;

typedef struct {
    uint32_t lock;        /* how many filters and functions of script-defined shapes are running */
    uint32_t definitions; /* rises whenever a script defines a shape type or a test */
    uint32_t delivering;  /* the height of STC_SHARED_DELIVERING */
    /* All memory outside Lua's heap. It is freed as the state closes, for no finalizer is sure to run. */
    StcLedger memory;
    size_t bytes_told, bytes_kept;       /* by all managers: now, and after the last cycle that collector.c started */
    uintptr_t stack_address, stack_used; /* at the last stc_check_nesting */
    bool peeks;                          /* see peek.h */
    bool closed; /* that has happened: only finalizers older than the module still run, and find it locked */
} StcRuntime;

static inline StcRuntime *stc_runtime(lua_State *L) { return lua_touserdata(L, STC_UP_RUNTIME); }

static inline void stc_push_shared(lua_State *L, StcShared which) { (void)lua_rawgeti(L, STC_UP_SHARED, which); }

/* How a setter ends. */
static inline int stc_return_self(lua_State *L) {
    lua_pushvalue(L, 1);
    return 1;
}

/* The block of the userdata at `index` if it has that metatable, or NULL. */
static inline void *stc_to_object(lua_State *L, int index, int metatable) {
    void *block = lua_touserdata(L, index);
    if (!block || !lua_getmetatable(L, index)) return NULL;
    bool same = lua_rawequal(L, -1, metatable);
    lua_pop(L, 1);
    return same ? block : NULL;
}

/* Pushes `function` with the running function's upvalues, under its own name, and then the `extra` values on top. */
void stc_push_function(lua_State *L, const char *name, lua_CFunction function, int extra);

/* Puts the functions, up to a NULL name, into the table on top of the stack. */
void stc_register(lua_State *L, const luaL_Reg *functions);

/* For a function of this or another copy of stc, the runtime of that copy. */
const void *stc_runtime_of_function(lua_State *L, int index);

void stc_check_open(lua_State *L, const StcRuntime *runtime);

/* Comes before a callback, or a read that may run a metamethod, so that a script which calls stc again from there
 * cannot overflow the C stack. LuaJIT sets no limit of its own, and Lua 5.4's counts calls, not bytes. */
void stc_check_nesting(lua_State *L, StcRuntime *runtime);

/* Raises if a filter or a function of a script-defined shape is running. */
void stc_check_unlocked(lua_State *L, const StcRuntime *runtime);
