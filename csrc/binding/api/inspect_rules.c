/* Rules and pairs in the words that a script gave, for explain. Names are first copied out to a flat list, since making
 * the tables may run a finalizer that changes the rules. */
#include "binding/api/inspect.h"
#include "binding/object/body_object.h"
#include "binding/object/names.h"
#include "world/kinds.h"
#include "world/pairings.h"
#include "world/touching.h"

typedef struct {
    lua_State *L;
    int index;
    lua_Integer written, read;
} Flat;

static Flat push_flat(lua_State *L) {
    lua_newtable(L);
    return (Flat){L, lua_gettop(L), 0, 0};
}

static void pop_into(Flat *flat) {
    flat->written++;
    lua_rawseti(flat->L, flat->index, flat->written);
}

static void write_number(Flat *flat, double number) {
    lua_pushnumber(flat->L, number);
    pop_into(flat);
}

/* A list that was left out has a length of -1. */
static void write_names(Flat *flat, StcIdSpan names) {
    write_number(flat, names.items ? (double)names.count : -1);
    for (uint32_t i = 0; i < names.count; i++) {
        stc_push_name(flat->L, 1, names.items[i]);
        pop_into(flat);
    }
}

static void push_next(Flat *flat) {
    flat->read++;
    (void)lua_rawgeti(flat->L, flat->index, flat->read);
}

static double read_next_number(Flat *flat) {
    push_next(flat);
    double number = lua_tonumber(flat->L, -1);
    lua_pop(flat->L, 1);
    return number;
}

static void read_names_into(Flat *flat, const char *field) {
    int count = (int)read_next_number(flat);
    if (count < 0) return;
    lua_createtable(flat->L, count, 0);
    for (int i = 1; i <= count; i++) {
        push_next(flat);
        lua_rawseti(flat->L, -2, i);
    }
    lua_setfield(flat->L, -2, field);
}

static void write_selector(Flat *flat, StcIdSpan selector) {
    write_number(flat, selector.count > 0);
    while (selector.count > 0) {
        StcSelectorLevel level = stc_take_level(&selector);
        for (int part = 0; part < STC_SELECTOR_PARTS; part++) write_names(flat, level.parts[part]);
        write_number(flat, selector.count > 0);
    }
}

static void push_levels(Flat *flat) {
    static const char *const parts[] = {"types", "tags", "all_tags"};
    luaL_checkstack(flat->L, LUA_MINSTACK, NULL);
    lua_newtable(flat->L);
    for (int part = 0; part < STC_SELECTOR_PARTS; part++) read_names_into(flat, parts[part]);
    if (read_next_number(flat) == 0) return;
    push_levels(flat);
    lua_setfield(flat->L, -2, "except");
}

static void read_selector_into(Flat *flat, const char *field) {
    if (read_next_number(flat) != 0) {
        push_levels(flat);
    } else {
        lua_newtable(flat->L);
    }
    lua_setfield(flat->L, -2, field);
}

/* core.get_rules(manager) -> a list of { a, b, kind, is_listener, serial }, one for each callback, and one without a
 * kind for each listener. `serial` rises in the order set. `a` and `b` are { types, tags, all_tags, except }. */
int stc_l_get_rules(lua_State *L) {
    static const char *const kinds[] = {"enter", "collision", "exit", NULL};
    const StcRuleTable *table = &stc_read_world(L)->rules;
    Flat flat = push_flat(L);
    for (uint32_t id = 0; id < table->callbacks.count; id++) {
        const StcCallback *callback = &table->callbacks.items[id];
        if (callback->rule == STC_NONE || callback->shelf > 0) continue;
        const StcRule *rule = &table->rules.items[callback->rule];
        write_selector(&flat, stc_list_of(&table->selectors, callback->high_first ? rule->high : rule->low));
        write_selector(&flat, stc_list_of(&table->selectors, callback->high_first ? rule->low : rule->high));
        write_number(&flat, callback->kind);
        write_number(&flat, callback->of_listener);
        write_number(&flat, (double)callback->serial);
    }
    lua_newtable(L);
    for (lua_Integer count = 1; flat.read < flat.written; count++) {
        lua_newtable(L);
        read_selector_into(&flat, "a");
        read_selector_into(&flat, "b");
        lua_pushstring(L, kinds[(int)read_next_number(&flat)]);
        lua_setfield(L, -2, "kind");
        lua_pushboolean(L, read_next_number(&flat) != 0);
        lua_setfield(L, -2, "is_listener");
        push_next(&flat);
        lua_setfield(L, -2, "serial");
        lua_rawseti(L, -2, count);
    }
    return 1;
}

static bool slot_holds(lua_State *L, uint32_t slot, int body) {
    stc_push_slot_body(L, 1, slot);
    bool holds = lua_rawequal(L, -1, body);
    lua_pop(L, 1);
    return holds;
}

/* A body that has left, or left and come back, is known only to the slot that it had. */
static const StcPair *find_broken_pair(lua_State *L, const StcWorld *world) {
    if (world->derived.broken.count == 0 && world->scratch.delivered.exit == world->scratch.exits.count) return NULL;
    for (uint32_t i = 0; i < world->lasting.pairs.count; i++) {
        const StcPair *pair = &world->lasting.pairs.items[i];
        if (!(pair->flags & STC_PAIR_ENTERED) || !stc_pair_is_broken(world, pair)) continue;
        if ((slot_holds(L, pair->a, 2) && slot_holds(L, pair->b, 3)) ||
            (slot_holds(L, pair->a, 3) && slot_holds(L, pair->b, 2)))
            return pair;
    }
    return NULL;
}

/* core.get_pair(manager, a, b) -> nil, or for a pair that is owed an exit { is_broken, type_a, tags_a, type_b, tags_b
 * }, as its rules were last matched */
int stc_l_get_pair(lua_State *L) {
    const StcWorld *world = stc_read_world(L);
    const StcBody *a = stc_read_body(L, 2, "argument 'a'"), *b = stc_read_body(L, 3, "argument 'b'");
    Flat flat = push_flat(L);
    const StcPair *pair = a->world == world && b->world == world ? stc_entered_pair(world, a, b) : NULL;
    if (!pair) pair = find_broken_pair(L, world);
    if (!pair) return 0;
    bool is_broken = stc_pair_is_broken(world, pair), turned = !slot_holds(L, pair->a, 2);
    for (int side = 0; side < 2; side++) {
        StcIdSpan names =
            stc_names_of_kind(&world->rules, stc_kinds_of_pairing(&world->rules, pair->pairing)[side ^ turned]);
        stc_push_name(L, 1, names.items[0]);
        pop_into(&flat);
        write_names(&flat, (StcIdSpan){names.items + 1, names.count - 1});
    }
    lua_newtable(L);
    lua_pushboolean(L, is_broken);
    lua_setfield(L, -2, "is_broken");
    for (int side = 0; side < 2; side++) {
        push_next(&flat);
        lua_setfield(L, -2, side ? "type_b" : "type_a");
        read_names_into(&flat, side ? "tags_b" : "tags_a");
    }
    return 1;
}
