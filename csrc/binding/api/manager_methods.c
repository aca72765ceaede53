/* Making and finalizing a manager, and bodies joining and leaving it. */
#include "binding/api/methods.h"
#include "binding/object/body_object.h"
#include "binding/object/body_types.h"
#include "binding/runtime/arguments.h"

enum { MOST_DECLARED_TYPES = 1000000 };

static void declare_types(lua_State *L, StcManager *manager, int list) {
    uint32_t count = stc_read_list(L, list, "field 'types'", MOST_DECLARED_TYPES);
    for (uint32_t i = 1; i <= count; i++) {
        (void)lua_rawgeti(L, list, i);
        stc_check_type(L, -1, "each item of field 'types'");
        stc_rules_declare_type(&manager->world.rules, stc_require_type(L, 1, -1));
        lua_pop(L, 1);
    }
    manager->typed = true;
}

int stc_l_manager(lua_State *L) {
    static const char *const fields[] = {"types", NULL};
    static const int tables[] = {STC_MANAGER_BODIES, STC_MANAGER_CALLBACKS, STC_MANAGER_TYPE_IDS,
                                 STC_MANAGER_TYPE_VALUES, STC_MANAGER_LOST_SHAPES};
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
    if (!lua_isnil(L, 2) && stc_push_field(L, 2, "types")) declare_types(L, manager, 3);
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

static uint32_t require_type_of(lua_State *L, int body) {
    stc_get_value(L, body, STC_BODY_VALUE_TYPE);
    uint32_t type = stc_require_type(L, 1, -1);
    lua_pop(L, 1);
    return type;
}

/* Checks the arguments of `add`, and returns how many are not in the manager yet. */
static uint32_t count_newcomers(lua_State *L, const StcWorld *world, int last) {
    uint32_t count = 0;
    for (int i = 2; i <= last; i++) {
        const StcBody *body = stc_to_body(L, i);
        if (!body) stc_raise(L, "argument 'body' (#%d) must be a body, got %s", i - 1, stc_describe(L, i));
        if (body->world && body->world != world) {
            stc_raise(L, "argument 'body' (#%d) belongs to another manager: remove it from that one first", i - 1);
        }
        count += !body->world;
    }
    if (world->lasting.body_count + count > STC_MAX_BODIES)
        stc_raise(L, "more than the limit of %d bodies", STC_MAX_BODIES);
    return count;
}

/* Finalizers may run here, and add bodies themselves. */
static void make_slot_tables(lua_State *L, StcManager *manager, int bodies, uint32_t extra) {
    while (STC_UNLIKELY(manager->tabled_slots < manager->world.lasting.slots.count + extra)) {
        uint32_t first = manager->tabled_slots;
        lua_createtable(L, STC_SLOTS_IN_TABLE, 0);
        if (manager->tabled_slots == first) {
            lua_rawseti(L, bodies, stc_table_of_slot(first));
            manager->tabled_slots += STC_SLOTS_IN_TABLE;
        }
        lua_settop(L, bodies);
    }
}

int stc_l_add(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    StcWorld *world = &manager->world;
    stc_check_unlocked(L, manager->runtime);
    if (lua_gettop(L) == 1) lua_pushnil(L);
    int last = lua_gettop(L), bodies = last + 1;
    stc_get_value(L, 1, STC_MANAGER_BODIES);
    make_slot_tables(L, manager, bodies, (uint32_t)last);
    stc_check_alive(L, manager);
    uint32_t count = count_newcomers(L, world, last), last_type = STC_NONE;

    /* All that can fail comes first. */
    stc_drop_unused_types(L, 1);
    for (int i = 2; i <= last; i++) last_type = require_type_of(L, i);
    if (!stc_world_make_room(world, count)) stc_raise_out_of_memory(L);
    for (; manager->listed_slots < world->lasting.slots.count; manager->listed_slots++) {
        lua_pushboolean(L, false);
        stc_set_slot(L, bodies, manager->listed_slots);
    }

    for (int i = 2; i <= last; i++) {
        StcBody *body = lua_touserdata(L, i);
        if (body->world) continue;
        stc_world_add(world, body, i == last ? last_type : require_type_of(L, i));
        if (body->flags & STC_BODY_SCRIPTED) stc_body_recheck_definitions(body, manager->runtime->definitions);
        lua_pushvalue(L, i);
        stc_set_slot(L, bodies, body->slot);
        lua_pushvalue(L, 1);
        stc_set_value(L, i, STC_BODY_VALUE_MANAGER);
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
        stc_world_remove(body);
        lua_pushnil(L);
        stc_set_value(L, 2, STC_BODY_VALUE_MANAGER);
        stc_reclaim_slots(L, 1, &manager->world);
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
    StcWorld *world = &stc_self_manager(L)->world;
    lua_settop(L, 2);
    bool all = lua_isnil(L, 2);
    if (!all) stc_check_type(L, 2, "argument 'type'");
    lua_createtable(L, all ? (int)world->lasting.body_count : 0, 0);
    uint32_t type = all ? STC_NONE : stc_find_type(L, 1, 2), first = world->scratch.query_ids.count;
    if (world->lasting.body_count == 0 || (!all && type == STC_NONE)) return 1;
    if (!stc_world_list_bodies(world, type)) stc_raise_out_of_memory(L);
    stc_fill_with_bodies(L, 1, world, first);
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
