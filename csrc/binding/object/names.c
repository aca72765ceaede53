#include "binding/object/names.h"

#include "binding/runtime/arguments.h"
#include "binding/runtime/suggest.h"
#include "world/kinds.h"
#include "world/sweeping.h"

#define LARGEST_TYPE 9007199254740992.0 /* 2^53 */

void stc_check_type(lua_State *L, int index, const char *what) {
    int kind = lua_type(L, index);
    if (kind == LUA_TSTRING) return;
    double number = lua_tonumber(L, index);
    if (kind != LUA_TNUMBER || !(fabs(number) <= LARGEST_TYPE) || number != (double)(int64_t)number ||
        !stc_fits_double(L, index)) {
        stc_raise_expected(L, index, what, "a type: a string, or an integer within 2^53");
    }
    index = lua_absindex(L, index);
    stc_push_whole(L, number + 0.0); /* which makes 0 of -0 */
    lua_replace(L, index);
}

void stc_push_name(lua_State *L, int manager, uint32_t id) {
    stc_get_value(L, manager, STC_MANAGER_NAMES);
    (void)lua_rawgeti(L, -1, (lua_Integer)id + 1);
    lua_remove(L, -2);
}

static noreturn void raise_unknown_name(lua_State *L, int manager, int name, bool is_tag) {
    const StcRuleTable *table = &((StcManager *)lua_touserdata(L, manager))->world.rules;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_newtable(L);
    for (uint32_t id = 0, count = 0; id < table->names.count; id++) {
        if (!table->names.items[id].declared || table->names.items[id].is_tag != is_tag) continue;
        stc_push_name(L, manager, id);
        count++;
        lua_rawseti(L, -2, count);
    }
    const char *suggestion =
        stc_push_suggestion(L, name, -1, is_tag ? "this manager's tags are" : "this manager's types are");
    stc_raise(L, "unknown %s %s%s", is_tag ? "tag" : "type", stc_quote(L, name), suggestion);
}

static uint32_t look_up_name(lua_State *L, int manager, int name, bool is_tag) {
    stc_get_value(L, manager, STC_MANAGER_TYPE_IDS + is_tag);
    lua_pushvalue(L, name < 0 ? name - 1 : name);
    uint32_t id = lua_rawget(L, -2) == LUA_TNIL ? STC_NONE : (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 2);
    return id;
}

uint32_t stc_find_name(lua_State *L, int manager, int name, bool is_tag) {
    uint32_t id = look_up_name(L, manager, name, is_tag);
    if (id != STC_NONE || !((StcManager *)lua_touserdata(L, manager))->declares[is_tag]) return id;
    raise_unknown_name(L, manager, lua_absindex(L, name), is_tag);
}

uint32_t stc_require_name(lua_State *L, int manager, int name, bool is_tag) {
    uint32_t id = stc_find_name(L, manager, name, is_tag);
    if (id != STC_NONE) return id;
    StcWorld *world = &((StcManager *)lua_touserdata(L, manager))->world;
    id = stc_new_name(&world->allocator, &world->rules, is_tag);
    if (id == STC_NONE) stc_raise_out_of_memory(L);
    name = lua_absindex(L, name);
    stc_get_value(L, manager, STC_MANAGER_NAMES);
    lua_pushvalue(L, name);
    lua_rawseti(L, -2, (lua_Integer)id + 1);
    stc_get_value(L, manager, STC_MANAGER_TYPE_IDS + is_tag);
    lua_pushvalue(L, name);
    lua_pushinteger(L, id);
    lua_rawset(L, -3);
    lua_pop(L, 2);
    return id;
}

typedef struct {
    lua_State *L;
    int manager;
} Forgetting;

/* Running out of memory may have left an id without a value, or a value that has since got another id. */
static void forget_name(void *context, uint32_t id) {
    lua_State *L = ((Forgetting *)context)->L;
    int manager = ((Forgetting *)context)->manager, top = lua_gettop(L);
    bool is_tag = ((StcManager *)lua_touserdata(L, manager))->world.rules.names.items[id].is_tag;
    stc_push_name(L, manager, id);
    if (lua_toboolean(L, -1) && look_up_name(L, manager, -1, is_tag) == id) {
        stc_get_value(L, manager, STC_MANAGER_TYPE_IDS + is_tag);
        lua_insert(L, -2);
        lua_pushnil(L);
        lua_rawset(L, -3);
        stc_get_value(L, manager, STC_MANAGER_NAMES);
        lua_pushboolean(L, false);
        lua_rawseti(L, -2, (lua_Integer)id + 1);
    }
    lua_settop(L, top);
}

void stc_drop_unused_names(lua_State *L, int manager) {
    StcWorld *world = &((StcManager *)lua_touserdata(L, manager))->world;
    if (stc_sweep_is_due(world)) stc_sweep_rules(world, forget_name, &(Forgetting){L, manager});
}
