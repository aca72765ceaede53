/* require "stc.core" */
#include "binding/api/body_motion.h"
#include "binding/api/callbacks.h"
#include "binding/api/ffi_setters.h"
#include "binding/api/gltf.h"
#include "binding/api/inspect.h"
#include "binding/api/journal.h"
#include "binding/api/methods.h"
#include "binding/api/move_by.h"
#include "binding/api/obj.h"
#include "binding/api/questions.h"
#include "binding/api/quick_methods.h"
#include "binding/api/states.h"
#include "binding/object/body_object.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/peek.h"
#include "binding/runtime/pin.h"
#include "binding/runtime/scratch.h"
#include "binding/runtime/suggest.h"
#include "binding/runtime/utf8_files.h"
#include "binding/script/script_shapes.h"

/* stc.c exports luaopen_stc instead. */
#ifndef STC_CORE_EXPORT
#define STC_CORE_EXPORT STC_EXPORT
#endif

/* Its address is the key of the shared table in the registry. */
static const char registry_key = 0;

static const luaL_Reg module_functions[] = {
    {"body", stc_l_body},
    {"manager", stc_l_manager},
    {"get_collision", stc_l_get_collision},
    {"parse_obj", stc_l_parse_obj},
    {"new_body", stc_l_new_body},
    {"get_ffi_setters", stc_l_get_ffi_setters},
    {"get_wireframe", stc_l_get_wireframe},
    {NULL, NULL},
};

/* Pushes a table of the functions in the lists, which end with NULL. */
static void push_functions(lua_State *L, const luaL_Reg *const *lists) {
    /* Roomy, so that looking a method up seldom follows a chain. */
    lua_createtable(L, 0, 128);
    for (; *lists; lists++) stc_register(L, *lists);
}

/* Leaves its methods on the stack. */
static void fill_metatable(lua_State *L, int metatable, const char *name, const luaL_Reg *metamethods,
                           const luaL_Reg *const *methods) {
    push_functions(L, methods);
    stc_guard_methods(L, -1);
    lua_pushvalue(L, metatable);
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, "__index");
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__name");
    stc_register(L, metamethods);
    lua_pop(L, 1);
}

static void push_weak_metatable(lua_State *L, const char *mode) {
    lua_createtable(L, 0, 1);
    lua_pushstring(L, mode);
    lua_setfield(L, -2, "__mode");
}

static void share_weak_table(lua_State *L, StcShared which, const char *mode) {
    lua_newtable(L);
    push_weak_metatable(L, mode);
    lua_setmetatable(L, -2);
    lua_rawseti(L, STC_UP_SHARED, which);
}

/* core.SPHERE and so on, and core.shape_types: their names by number. */
static void set_shape_constants(lua_State *L) {
    lua_createtable(L, STC_FIRST_SCRIPT_TYPE - 1, 0);
    for (uint32_t type = STC_SPHERE; type < STC_FIRST_SCRIPT_TYPE; type++) {
        lua_pushstring(L, stc_shape_type_name(type));
        lua_rawseti(L, -2, type);
    }
    lua_setfield(L, -2, "shape_types");
    for (uint32_t type = STC_SPHERE; type < STC_FIRST_SCRIPT_TYPE; type++) {
        luaL_Buffer name;
        luaL_buffinit(L, &name);
        for (const char *letter = stc_shape_type_name(type); *letter; letter++) {
            luaL_addchar(&name, (char)(*letter >= 'a' && *letter <= 'z' ? *letter - 'a' + 'A' : *letter));
        }
        luaL_pushresult(&name);
        lua_pushinteger(L, type);
        lua_rawset(L, -3);
    }
}

/* The first function with the upvalues, from which all others get theirs. */
static int l_open(lua_State *L) {
    share_weak_table(L, STC_SHARED_CALLBACKS, "v");
    share_weak_table(L, STC_SHARED_DELIVERING, "v");
    share_weak_table(L, STC_SHARED_DEEP_THREADS, "k");
    push_weak_metatable(L, "k");
    lua_rawseti(L, STC_UP_SHARED, STC_SHARED_WEAK_KEYS);
    stc_runtime(L)->peeks = stc_can_peek(L);
    stc_open_scratch(L);
    stc_open_vectors(L);
    stc_open_script_shapes(L);
    stc_open_selectors(L);
    stc_open_listeners(L);
    stc_open_states(L);

    fill_metatable(L, STC_UP_SHAPE_META, "stc.Shape", stc_shape_metamethods,
                   (const luaL_Reg *[]){stc_shape_methods, stc_question_methods, NULL});
    fill_metatable(L, STC_UP_BODY_META, "stc.Body", stc_body_metamethods,
                   (const luaL_Reg *[]){stc_body_pose_methods, stc_body_motion_methods, stc_body_methods,
                                        stc_body_shape_methods, stc_body_tag_methods, stc_body_family_methods,
                                        stc_question_methods, NULL});
    if (stc_runtime(L)->peeks) stc_register(L, stc_quick_body_methods);
    fill_metatable(L, STC_UP_MANAGER_META, "stc.Manager", stc_manager_metamethods,
                   (const luaL_Reg *[]){stc_manager_methods, stc_callback_methods, stc_touching_methods,
                                        stc_state_methods, stc_query_methods, stc_manager_motion_methods,
                                        stc_inspect_methods, stc_crowd_methods, NULL});
    stc_register(L, stc_runtime(L)->peeks ? stc_quick_manager_methods : stc_short_manager_methods);
    push_functions(L, (const luaL_Reg *[]){module_functions, stc_shape_constructors, stc_script_shape_functions,
                                           stc_inspect_functions, stc_journal_functions, stc_packing_functions,
                                           stc_helper_functions, stc_gltf_functions, stc_riding_functions, NULL});
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, "manager_methods");
    stc_push_shared(L, STC_SHARED_ANY);
    lua_setfield(L, -2, "ANY");
    set_shape_constants(L);
    stc_register_utf8_files(L);
    lua_rawseti(L, STC_UP_SHARED, STC_SHARED_MODULE);
    lua_pushvalue(L, STC_UP_SHARED);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &registry_key);
    return 0;
}

static int l_close_runtime(lua_State *L) {
    StcRuntime *runtime = lua_touserdata(L, 1);
    stc_ledger_free_all(&runtime->memory);
    runtime->closed = true;
    runtime->lock++;
    return 0;
}

static void open_module(lua_State *L) {
    stc_pin_library(&registry_key);
    StcRuntime *runtime = stc_new_userdata(L, sizeof *runtime, 0);
    *runtime = (StcRuntime){0};
    StcAllocator allocator = {0};
    allocator.resize = lua_getallocf(L, &allocator.context);
    stc_ledger_init(&runtime->memory, allocator);
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, l_close_runtime);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    lua_pushliteral(L, "require");
    lua_createtable(L, STC_SHARED_END, 0);
    for (int metatable = 0; metatable < 3; metatable++) lua_newtable(L);
    lua_pushcclosure(L, l_open, STC_UPVALUES);
    lua_call(L, 0, 0);
}

/* A script that reloads its modules gets the same one again, so that its objects stay valid. */
STC_CORE_EXPORT int luaopen_stc_core(lua_State *L) {
    stc_check_lua(L);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &registry_key) == LUA_TNIL) {
        open_module(L);
        (void)lua_rawgetp(L, LUA_REGISTRYINDEX, &registry_key);
    }
    (void)lua_rawgeti(L, -1, STC_SHARED_MODULE);
    return 1;
}
