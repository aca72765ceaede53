/* Making and finalizing a manager, and bodies joining and leaving it. */
#include "binding/api/methods.h"
#include "binding/object/body_object.h"
#include "binding/object/body_types.h"
#include "binding/object/kin.h"
#include "binding/object/membership.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/tables.h"
#include "binding/script/call.h"
#include "world/kinds.h"

enum { MOST_DECLARED_NAMES = 1000000 };

static void declare_names(lua_State *L, StcManager *manager, int options, bool is_tag) {
    if (!stc_push_field(L, options, is_tag ? "tags" : "types")) return;
    int list = lua_gettop(L);
    uint32_t count = stc_read_list(L, list, is_tag ? "field 'tags'" : "field 'types'", MOST_DECLARED_NAMES);
    for (uint32_t i = 1; i <= count; i++, lua_settop(L, list)) {
        (void)lua_rawgeti(L, list, i);
        if (is_tag) stc_check_string(L, -1, "each item of field 'tags'");
        stc_check_type(L, -1, "each item of field 'types'");
        stc_declare_name(&manager->world.rules, stc_require_name(L, 1, -1, is_tag));
    }
    manager->declares[is_tag] = true;
}

int stc_l_manager(lua_State *L) {
    static const char *const fields[] = {"types", "tags", NULL};
    static const int tables[] = {STC_MANAGER_BODIES,  STC_MANAGER_CALLBACKS, STC_MANAGER_TYPE_IDS,
                                 STC_MANAGER_TAG_IDS, STC_MANAGER_NAMES,     STC_MANAGER_LOST_SHAPES};
    lua_settop(L, 1);
    if (!lua_isnil(L, 1)) stc_check_fields(L, 1, "argument 'options'", fields);
    StcManager *manager = stc_new_userdata(L, sizeof *manager, STC_MANAGER_VALUES);
    *manager = (StcManager){.runtime = stc_runtime(L), .tabled_slots = STC_DIRECT_SLOTS};
    stc_check_open(L, manager->runtime);
    stc_world_init(&manager->world, stc_ledger_allocator(&manager->runtime->memory));
    lua_insert(L, 1);
    lua_pushvalue(L, STC_UP_MANAGER_META);
    lua_setmetatable(L, 1);
    for (size_t i = 0; i < STC_COUNT_OF(tables); i++) {
        lua_newtable(L);
        stc_set_value(L, 1, tables[i]);
    }
    for (int is_tag = 0; is_tag < 2 && !lua_isnil(L, 2); is_tag++) declare_names(L, manager, 2, is_tag);
    lua_settop(L, 1);
    return 1;
}

/* Ends the references both ways between the manager at index 1 and all bodies, those owed an exit too. */
static void let_go_of_all(lua_State *L, const StcWorld *world) {
    stc_get_value(L, 1, STC_MANAGER_BODIES);
    for (uint32_t slot = 0; slot < world->lasting.slots.count; slot++) {
        bool is_held = stc_get_slot(L, -1, slot) == LUA_TUSERDATA;
        if (stc_slot(world, slot)->body) {
            lua_pushnil(L);
            stc_set_value(L, -2, STC_BODY_VALUE_MANAGER);
        }
        lua_pop(L, 1);
        if (!is_held) continue;
        lua_pushboolean(L, false);
        stc_set_slot(L, -2, slot);
    }
    lua_pop(L, 1);
}

static int l_manager_collect(lua_State *L) {
    if (stc_runtime(L)->closed) return 0;
    StcManager *manager = stc_self_manager(L);
    if (manager->pins == 0 && !manager->finalized) let_go_of_all(L, &manager->world);
    stc_finalize_manager(manager);
    return 0;
}

static bool is_newcomer(const StcBody *body) { return !body->world && !(body->flags & STC_BODY_CHILD); }

/* Pushes the set of the arguments that are parents. */
static void push_parents_given(lua_State *L, int last) {
    lua_newtable(L);
    for (int i = 2; i <= last; i++) {
        const StcBody *body = stc_to_body(L, i);
        if (!body || !(body->flags & STC_BODY_PARENT)) continue;
        lua_pushboolean(L, true);
        lua_rawsetp(L, -2, body);
    }
}

/* Checks the arguments of `add`, and returns how many bodies they bring. Arguments are followed by a set of the parents
 * among them, once a child has called for it; STC_NONE then says to start over, since making it may have run a script.
 */
static uint32_t count_newcomers(lua_State *L, const StcWorld *world, int last) {
    size_t count = 0;
    for (int i = 2; i <= last; i++) {
        const StcBody *body = stc_to_body(L, i);
        if (!body) stc_raise(L, "argument 'body' (#%d) must be a body, got %s", i - 1, stc_describe(L, i));
        if (body->world && body->world != world) {
            stc_raise(L, "argument 'body' (#%d) belongs to another manager: remove it from that one first", i - 1);
        }
        if (is_newcomer(body)) count += stc_count_family(body);
        if (body->world || is_newcomer(body)) continue;
        if (lua_gettop(L) == last) {
            push_parents_given(L, last);
            return STC_NONE;
        }
        if (lua_rawgetp(L, last + 1, stc_root_of(body)) == LUA_TNIL) {
            stc_raise(L, "argument 'body' (#%d) is attached to another: add its root, or detach it first", i - 1);
        }
        lua_pop(L, 1);
    }
    return count > STC_MAX_BODIES ? STC_MAX_BODIES + 1 : (uint32_t)count;
}

int stc_l_add(lua_State *L) {
    const StcManager *manager = stc_self_manager_to_change(L);
    if (lua_gettop(L) == 1) lua_pushnil(L);
    int last = lua_gettop(L);
    uint32_t count = 0;
    do count = count_newcomers(L, &manager->world, last);
    while (count == STC_NONE || !stc_has_slot_tables(L, 1, count));
    stc_prepare_slots(L, 1, count);
    for (int i = 2; i <= last; i++) {
        if (is_newcomer(lua_touserdata(L, i))) stc_prepare_to_join(L, 1, i);
    }
    for (int i = 2; i <= last; i++) {
        if (is_newcomer(lua_touserdata(L, i))) stc_join(L, 1, i);
    }
    lua_pushvalue(L, 2);
    return 1;
}

int stc_l_remove(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    StcBody *body = stc_read_body(L, 2, "argument 'body'");
    if (stc_to_body(L, 3)) stc_raise_second(L, "body");
    stc_check_unlocked(L, manager->runtime);
    bool present = body->world == &manager->world;
    if (present) {
        stc_unlink(L, 2);
        stc_leave(L, 2);
    }
    lua_pushboolean(L, present);
    return 1;
}

static int l_has(lua_State *L) {
    const StcManager *manager = stc_self_manager(L);
    lua_pushboolean(L, stc_read_body(L, 2, "argument 'body'")->world == &manager->world);
    return 1;
}

static int l_clear(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    stc_check_unlocked(L, manager->runtime);
    let_go_of_all(L, &manager->world);
    stc_free_mover_scratch(&manager->world.allocator, &manager->mover);
    stc_world_clear(&manager->world);
    return stc_return_self(L);
}

static int l_get_bodies(lua_State *L) {
    static const StcSelectorWording wording = STC_SELECTOR_WORDING("argument 'type'");
    StcManager *manager = stc_self_manager(L);
    lua_settop(L, 3);
    StcSelector selector =
        lua_isnil(L, 2) ? (StcSelector){0} : stc_read_selector(L, 2, "argument 'type'", &wording, NULL);
    if (lua_isnil(L, 3) && !selector.first) {
        lua_createtable(L, (int)manager->world.lasting.body_count, 0);
    } else {
        stc_push_out(L, 3);
    }
    uint32_t first = stc_world_clear_stacks(&manager->world).ids;
    if (!manager->finalized) {
        StcIdRange words = stc_spell_selector(L, &selector, stc_find_name);
        first += words.count;
        if (!stc_world_list_bodies(&manager->world, words)) stc_raise_out_of_memory(L);
    }
    stc_fill_with_bodies(L, 1, &manager->world, first);
    return 1;
}

static int l_length(lua_State *L) {
    lua_pushinteger(L, stc_self_manager(L)->world.lasting.body_count);
    return 1;
}

static int l_manager_tostring(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    int count = (int)manager->world.lasting.body_count;
    lua_pushfstring(L, "stc.Manager (%d %s%s): %p", count, count == 1 ? "body" : "bodies",
                    manager->finalized ? ", finalized" : "", (void *)manager);
    return 1;
}

const luaL_Reg stc_manager_methods[] = {
    {"add", stc_l_add}, {"remove", stc_l_remove},     {"has", l_has},
    {"clear", l_clear}, {"get_bodies", l_get_bodies}, {"check_collisions", stc_l_check_collisions},
    {NULL, NULL},
};

const luaL_Reg stc_manager_metamethods[] = {
    {"__gc", l_manager_collect},
    {"__len", l_length},
    {"__tostring", l_manager_tostring},
    {NULL, NULL},
};
