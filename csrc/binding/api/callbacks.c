/* Callbacks sit in the registry, in a table for each manager, keyed by the rule of their pair of types. The registry
 * holds that table weakly and the manager anchors it, so a callback that mentions its manager does not keep it alive.
 */
#include "binding/api/methods.h"
#include "binding/object/body_types.h"
#include "binding/object/manager.h"
#include "binding/runtime/arguments.h"

enum { ALL_KINDS = (1 << STC_EVENT_KINDS) - 1 };

void stc_push_callbacks(lua_State *L, const StcManager *manager) {
    stc_push_shared(L, STC_SHARED_CALLBACKS);
    /* Absent at first, and again after a finalizer has brought the manager back to life. */
    if (lua_rawgetp(L, -1, manager) == LUA_TNIL) {
        lua_pop(L, 1);
        stc_get_value(L, 1, STC_MANAGER_CALLBACKS);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, -3, manager);
    }
    lua_remove(L, -2);
}

static StcManager *self_to_change(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    stc_check_unlocked(L, manager->runtime);
    stc_check_alive(L, manager);
    return manager;
}

static void check_types(lua_State *L) {
    stc_check_type(L, 2, "argument 'type_a'");
    stc_check_type(L, 3, "argument 'type_b'");
}

/* The callbacks are on top of the stack. */
static void remove_callbacks(lua_State *L, StcRuleTable *table, uint32_t rule, unsigned kinds) {
    for (StcEventKind kind = 0; kind < STC_EVENT_KINDS; kind++) {
        if (!((kinds & table->rules.items[rule].callbacks) >> kind & 1)) continue;
        lua_pushboolean(L, false);
        lua_rawseti(L, -2, stc_callback_index(rule, kind));
    }
    stc_rules_remove_callbacks(table, rule, kinds);
}

static int remove_from_pair(lua_State *L, StcManager *manager, unsigned kinds) {
    uint32_t a = stc_find_type(L, 1, 2), b = stc_find_type(L, 1, 3);
    uint32_t rule = stc_rules_find(&manager->world.rules, a, b);
    stc_push_callbacks(L, manager);
    if (rule != STC_NONE) remove_callbacks(L, &manager->world.rules, rule, kinds);
    return stc_return_self(L);
}

static int set_callback(lua_State *L, StcEventKind kind) {
    StcManager *manager = self_to_change(L);
    StcWorld *world = &manager->world;
    check_types(L);
    if (lua_type(L, 4) == LUA_TBOOLEAN && !lua_toboolean(L, 4)) return remove_from_pair(L, manager, 1u << kind);
    if (lua_type(L, 4) != LUA_TFUNCTION) stc_raise_expected(L, 4, "argument 'fn'", "a function, or false to remove it");
    stc_drop_unused_types(L, 1);
    uint32_t a = stc_require_type(L, 1, 2), b = stc_require_type(L, 1, 3);
    uint32_t rule = stc_rules_require(&world->allocator, &world->rules, a, b);
    if (rule == STC_NONE) stc_raise_out_of_memory(L);
    stc_push_callbacks(L, manager);
    /* With no gaps, the table stays an array. */
    lua_Integer index = stc_callback_index(rule, kind);
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, -1) + 1; i < index; i++) {
        lua_pushboolean(L, false);
        lua_rawseti(L, -2, i);
    }
    lua_pushvalue(L, 4);
    lua_rawseti(L, -2, index);
    stc_rules_set_callback(&world->rules, rule, kind, a);
    return stc_return_self(L);
}

static int l_on_enter(lua_State *L) { return set_callback(L, STC_ENTER); }
static int l_on_collision(lua_State *L) { return set_callback(L, STC_COLLISION); }
static int l_on_exit(lua_State *L) { return set_callback(L, STC_EXIT); }

static int l_off(lua_State *L) {
    StcManager *manager = self_to_change(L);
    check_types(L);
    return remove_from_pair(L, manager, ALL_KINDS);
}

static int l_clear_callbacks(lua_State *L) {
    StcManager *manager = self_to_change(L);
    StcRuleTable *table = &manager->world.rules;
    stc_push_callbacks(L, manager);
    for (uint32_t rule = 0; rule < table->rules.count; rule++) {
        if (stc_rule_exists(&table->rules.items[rule])) remove_callbacks(L, table, rule, ALL_KINDS);
    }
    return stc_return_self(L);
}

const luaL_Reg stc_callback_methods[] = {
    {"on_enter", l_on_enter}, {"on_collision", l_on_collision},       {"on_exit", l_on_exit},
    {"off", l_off},           {"clear_callbacks", l_clear_callbacks}, {NULL, NULL},
};
