#include "binding/object/body_types.h"

#include "binding/object/body_object.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/suggest.h"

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

void stc_push_type(lua_State *L, int manager, uint32_t id) {
    stc_get_value(L, manager, STC_MANAGER_TYPE_VALUES);
    (void)lua_rawgeti(L, -1, (lua_Integer)id + 1);
    lua_remove(L, -2);
}

uint32_t stc_find_type(lua_State *L, int manager, int type) {
    stc_get_value(L, manager, STC_MANAGER_TYPE_IDS);
    lua_pushvalue(L, type < 0 ? type - 1 : type);
    uint32_t id = lua_rawget(L, -2) == LUA_TNIL ? STC_NONE : (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 2);
    if (id != STC_NONE || !((StcManager *)lua_touserdata(L, manager))->typed) return id;
    type = lua_absindex(L, type);
    stc_get_value(L, manager, STC_MANAGER_TYPE_VALUES);
    const char *suggestion = stc_push_suggestion(L, type, -1, "this manager's types are");
    stc_raise(L, "unknown type %s%s", stc_quote(L, type), suggestion);
}

uint32_t stc_require_type(lua_State *L, int manager, int type) {
    uint32_t id = stc_find_type(L, manager, type);
    if (id != STC_NONE) return id;
    StcWorld *world = &((StcManager *)lua_touserdata(L, manager))->world;
    id = stc_rules_new_type(&world->allocator, &world->rules);
    if (id == STC_NONE) stc_raise_out_of_memory(L);
    type = lua_absindex(L, type);
    stc_get_value(L, manager, STC_MANAGER_TYPE_VALUES);
    lua_pushvalue(L, type);
    lua_rawseti(L, -2, (lua_Integer)id + 1);
    stc_get_value(L, manager, STC_MANAGER_TYPE_IDS);
    lua_pushvalue(L, type);
    lua_pushinteger(L, id);
    lua_rawset(L, -3);
    lua_pop(L, 2);
    return id;
}

/* Running out of memory may have left an id without a value, or a value that has since got another id. */
static void forget_type(lua_State *L, int manager, uint32_t id) {
    int top = lua_gettop(L);
    stc_push_type(L, manager, id);
    if (lua_toboolean(L, -1) && stc_find_type(L, manager, -1) == id) {
        stc_get_value(L, manager, STC_MANAGER_TYPE_IDS);
        lua_insert(L, -2);
        lua_pushnil(L);
        lua_rawset(L, -3);
        stc_get_value(L, manager, STC_MANAGER_TYPE_VALUES);
        lua_pushboolean(L, false);
        lua_rawseti(L, -2, (lua_Integer)id + 1);
    }
    lua_settop(L, top);
}

void stc_drop_unused_types(lua_State *L, int manager) {
    StcManager *self = lua_touserdata(L, manager);
    StcRuleTable *table = &self->world.rules;
    if (self->typed || table->types_in_use < self->type_threshold) return;
    for (uint32_t id = 0; id < table->types.count; id++) {
        if (table->types.items[id].holds != 0) continue;
        forget_type(L, manager, id);
        stc_rules_free_type(table, id);
    }
    self->type_threshold = stc_maxu(2 * table->types_in_use + 16, table->types.count / 2);
}

void stc_set_body_type(lua_State *L, int body) {
    StcBody *core = lua_touserdata(L, body);
    if (core->world) {
        int manager = lua_gettop(L) + 1;
        stc_get_value(L, body, STC_BODY_VALUE_MANAGER);
        stc_drop_unused_types(L, manager);
        stc_body_set_type(core, stc_require_type(L, manager, manager - 1));
        lua_pop(L, 1);
    }
    stc_set_value(L, body, STC_BODY_VALUE_TYPE);
}
