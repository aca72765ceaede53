/* Callbacks sit in the registry, in a table for each manager, under the ids that the core gives them for their pair of
 * selectors. The registry holds that table weakly and the manager anchors it, so a callback that mentions its manager
 * does not keep it alive.
 */
#include "binding/api/callbacks.h"
#include "binding/api/methods.h"
#include "binding/object/manager.h"
#include "binding/object/names.h"
#include "binding/runtime/arguments.h"
#include "binding/script/selector.h"
#include "world/kinds.h"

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

static StcSelector read_side(lua_State *L, int index, const char *what, const StcSelectorWording *wording) {
    if (stc_has_selector_fields(L, index)) {
        lua_pushliteral(L, "ignore");
        if (lua_rawget(L, index) != LUA_TNIL)
            stc_raise(L, "%s has the field 'ignore', which only a filter may (see set_ignored)", what);
        lua_pop(L, 1);
    }
    StcSelector selector = stc_read_selector(L, index, what, wording, NULL);
    if (!selector.first && !stc_is_any(L, index))
        stc_raise(L, "%s is an empty table (for any body, write stc.ANY)", what);
    return selector;
}

StcRuleSides stc_read_sides(lua_State *L) {
    static const StcSelectorWording wordings[] = {STC_SELECTOR_WORDING("argument 'type_a'"),
                                                  STC_SELECTOR_WORDING("argument 'type_b'")};
    StcRuleSides sides;
    sides.given[0] = read_side(L, 2, "argument 'type_a'", &wordings[0]);
    sides.given[1] = read_side(L, 3, "argument 'type_b'", &wordings[1]);
    return sides;
}

static void find_selectors(lua_State *L, StcRuleSides *sides, bool makes_them) {
    StcWorld *world = &stc_self_manager_to_change(L)->world;
    if (makes_them) stc_drop_unused_names(L, 1);
    for (int side = 0; side < 2; side++) {
        stc_world_clear_stacks(world);
        StcIdSpan words = stc_span_of(
            world, stc_spell_selector(L, &sides->given[side], makes_them ? stc_require_name : stc_find_name));
        sides->ids[side] = makes_them ? stc_require_selector(&world->allocator, &world->rules, words)
                                      : stc_find_list(&world->rules.selectors, words);
        if (makes_them && sides->ids[side] == STC_NONE) stc_raise_out_of_memory(L);
    }
}

void stc_prepare_callbacks(lua_State *L, StcRuleSides *sides, uint32_t count) {
    find_selectors(L, sides, true);
    StcManager *manager = lua_touserdata(L, 1);
    StcRuleTable *table = &manager->world.rules;
    if (!stc_rules_make_room(&manager->world.allocator, table, count)) stc_raise_out_of_memory(L);
    stc_push_callbacks(L, manager);
    /* With no gaps, the table stays an array. */
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, -1); i < (lua_Integer)table->callbacks.count + count; i++) {
        lua_pushboolean(L, false);
        lua_rawseti(L, -2, i + 1);
    }
}

void stc_remove_callback(lua_State *L, StcRuleTable *table, uint32_t callback) {
    lua_pushboolean(L, false);
    lua_rawseti(L, -2, stc_callback_index(callback));
    stc_rules_remove_callback(table, callback);
}

static void clear_shelf(lua_State *L, uint32_t shelf) {
    StcRuleTable *table = &((StcManager *)lua_touserdata(L, 1))->world.rules;
    stc_get_value(L, 1, STC_MANAGER_CALLBACKS);
    for (uint32_t id = 0; id < table->callbacks.count; id++) {
        const StcCallback *callback = &table->callbacks.items[id];
        if (callback->rule != STC_NONE && callback->shelf == shelf) stc_remove_callback(L, table, id);
    }
    lua_pop(L, 1);
}

static int remove_from_rule(lua_State *L, StcRuleSides *sides, unsigned kinds) {
    find_selectors(L, sides, false);
    StcRuleTable *table = &((StcManager *)lua_touserdata(L, 1))->world.rules;
    stc_get_value(L, 1, STC_MANAGER_CALLBACKS);
    for (StcEventKind kind = 0; kind < STC_EVENT_KINDS; kind++) {
        uint32_t rule = stc_rules_find(table, sides->ids[0], sides->ids[1]);
        if (rule == STC_NONE || !(kinds >> kind & 1) || table->rules.items[rule].own[kind] == STC_NONE) continue;
        stc_remove_callback(L, table, table->rules.items[rule].own[kind]);
    }
    return stc_return_self(L);
}

static int set_callback(lua_State *L, StcEventKind kind) {
    StcManager *manager = stc_self_manager_to_change(L);
    lua_settop(L, 4);
    StcRuleSides sides = stc_read_sides(L);
    if (lua_type(L, 4) == LUA_TBOOLEAN && !lua_toboolean(L, 4)) return remove_from_rule(L, &sides, 1u << kind);
    if (lua_type(L, 4) != LUA_TFUNCTION) stc_raise_expected(L, 4, "argument 'fn'", "a function, or false to remove it");
    stc_prepare_callbacks(L, &sides, 1);
    uint32_t callback = stc_rules_set_callback(&manager->world.rules, sides.ids[0], sides.ids[1], kind);
    lua_pushvalue(L, 4);
    lua_rawseti(L, -2, stc_callback_index(callback));
    return stc_return_self(L);
}

static int l_on_enter(lua_State *L) { return set_callback(L, STC_ENTER); }
static int l_on_collision(lua_State *L) { return set_callback(L, STC_COLLISION); }
static int l_on_exit(lua_State *L) { return set_callback(L, STC_EXIT); }

static int l_off(lua_State *L) {
    stc_self_manager_to_change(L);
    lua_settop(L, 3);
    StcRuleSides sides = stc_read_sides(L);
    return remove_from_rule(L, &sides, ALL_KINDS);
}

static int l_clear_callbacks(lua_State *L) {
    stc_self_manager_to_change(L);
    clear_shelf(L, 0);
    return stc_return_self(L);
}

/* The old rules wait on a shelf while `fn` runs. Nothing after it can fail. */
static int l_set_rules(lua_State *L) {
    StcManager *manager = stc_self_manager_to_change(L);
    stc_check_function(L, 2, "argument 'fn'");
    stc_check_nesting(L, manager->runtime);
    if (stc_is_checking(L, 1))
        stc_raise(L, "a callback cannot replace the rules of its own manager: wait until the check is over");
    lua_settop(L, 2);
    lua_pushvalue(L, 1);
    stc_rules_shelve(&manager->world.rules);
    manager->reloads++;
    bool ok = lua_pcall(L, 1, 0, 0) == 0;
    manager->reloads--;
    clear_shelf(L, ok);
    stc_rules_unshelve(&manager->world.rules);
    return ok ? stc_return_self(L) : lua_error(L);
}

const luaL_Reg stc_callback_methods[] = {
    {"on_enter", l_on_enter},
    {"on_collision", l_on_collision},
    {"on_exit", l_on_exit},
    {"off", l_off},
    {"clear_callbacks", l_clear_callbacks},
    {"listen", stc_l_listen},
    {"set_rules", l_set_rules},
    {NULL, NULL},
};
