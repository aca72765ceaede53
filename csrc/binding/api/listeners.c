/* manager:listen. A listener is only a handle: the manager holds the rule. */
#include "binding/api/callbacks.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/suggest.h"

typedef struct {
    uint64_t serial;
    uint32_t callbacks[STC_PRESENCE + 1]; /* by kind; or STC_NONE */
} Listener;

enum { LISTENER_MANAGER = 1 };

int stc_l_listen(lua_State *L) {
    enum { CALLBACKS = 4, FUNCTIONS, LISTENER = FUNCTIONS + STC_EVENT_KINDS };
    static const char *const fields[] = {"enter", "collision", "exit", NULL};
    static const char *const whats[] = {"field 'enter'", "field 'collision'", "field 'exit'"};
    StcManager *manager = stc_self_manager_to_change(L);
    lua_settop(L, CALLBACKS);
    if (!lua_isnil(L, CALLBACKS)) stc_check_fields(L, CALLBACKS, "argument 'callbacks'", fields);
    for (int kind = 0; kind < STC_EVENT_KINDS; kind++) {
        if (!lua_isnil(L, CALLBACKS) && stc_push_field(L, CALLBACKS, fields[kind]))
            stc_check_function(L, -1, whats[kind]);
        lua_settop(L, FUNCTIONS + kind);
    }
    Listener *listener = stc_new_userdata(L, sizeof *listener, LISTENER_MANAGER);
    StcRuleSides sides = stc_read_sides(L);
    stc_prepare_callbacks(L, &sides, STC_PRESENCE + 1);

    StcRuleTable *table = &manager->world.rules;
    listener->callbacks[STC_PRESENCE] = stc_rules_add_listening(table, sides.ids[0], sides.ids[1], STC_PRESENCE);
    listener->serial = table->callbacks.items[listener->callbacks[STC_PRESENCE]].serial;
    for (int kind = 0; kind < STC_EVENT_KINDS; kind++) {
        listener->callbacks[kind] = STC_NONE;
        if (lua_isnil(L, FUNCTIONS + kind)) continue;
        listener->callbacks[kind] = stc_rules_add_listening(table, sides.ids[0], sides.ids[1], (StcEventKind)kind);
        lua_pushvalue(L, FUNCTIONS + kind);
        lua_rawseti(L, -2, stc_callback_index(listener->callbacks[kind]));
    }
    lua_settop(L, LISTENER);
    lua_pushvalue(L, 1);
    stc_set_value(L, LISTENER, LISTENER_MANAGER);
    stc_push_shared(L, STC_SHARED_LISTENER_META);
    lua_setmetatable(L, LISTENER);
    return 1;
}

/* Argument 1. Pushes its manager. */
static const Listener *self_listener(lua_State *L) {
    lua_settop(L, 1);
    stc_push_shared(L, STC_SHARED_LISTENER_META);
    const Listener *listener = stc_to_object(L, 1, 2);
    if (!listener) stc_raise_bad_self(L, "a listener");
    stc_check_open(L, stc_runtime(L));
    stc_get_value(L, 1, LISTENER_MANAGER);
    return listener;
}

static bool is_listening(const Listener *listener, const StcManager *manager) {
    return stc_callback_stands(&manager->world.rules, listener->callbacks[STC_PRESENCE], listener->serial);
}

static int l_remove_listener(lua_State *L) {
    const Listener *listener = self_listener(L);
    StcManager *manager = lua_touserdata(L, -1);
    stc_check_unlocked(L, manager->runtime);
    bool was_there = is_listening(listener, manager);
    stc_get_value(L, -1, STC_MANAGER_CALLBACKS);
    for (int kind = 0; was_there && kind <= STC_PRESENCE; kind++) {
        if (listener->callbacks[kind] != STC_NONE)
            stc_remove_callback(L, &manager->world.rules, listener->callbacks[kind]);
    }
    lua_pushboolean(L, was_there);
    return 1;
}

static int l_listener_tostring(lua_State *L) {
    const Listener *listener = self_listener(L);
    lua_pushfstring(L, "stc.Listener%s: %p", is_listening(listener, lua_touserdata(L, -1)) ? "" : " (removed)",
                    lua_touserdata(L, 1));
    return 1;
}

void stc_open_listeners(lua_State *L) {
    lua_createtable(L, 0, 3);
    lua_pushliteral(L, "stc.Listener");
    lua_setfield(L, -2, "__name");
    stc_register(L, (const luaL_Reg[]){{"__tostring", l_listener_tostring}, {NULL, NULL}});
    lua_newtable(L);
    stc_register(L, (const luaL_Reg[]){{"remove", l_remove_listener}, {NULL, NULL}});
    stc_guard_methods(L, -1);
    lua_setfield(L, -2, "__index");
    lua_rawseti(L, STC_UP_SHARED, STC_SHARED_LISTENER_META);
}
