#include "binding/object/body_types.h"

#include "binding/object/body_object.h"
#include "binding/object/sets.h"
#include "binding/runtime/arguments.h"
#include "world/kinds.h"

static uint32_t had_kind(lua_State *L, uint32_t kind) {
    if (kind == STC_NONE) stc_raise_out_of_memory(L);
    return kind;
}

/* Pushes the manager of a body that has one, ready for new names. */
static int push_manager_of(lua_State *L, int body) {
    stc_get_value(L, body, STC_BODY_VALUE_MANAGER);
    stc_drop_unused_names(L, lua_gettop(L));
    return lua_gettop(L);
}

void stc_set_body_type(lua_State *L, int body) {
    StcBody *core = lua_touserdata(L, body);
    StcWorld *world = core->world;
    if (world) {
        int manager = push_manager_of(L, body);
        uint32_t type = stc_require_name(L, manager, manager - 1, false), kind = stc_slot(world, core->slot)->kind;
        stc_body_set_type(core, had_kind(L, stc_kind_with_type(&world->allocator, &world->rules, kind, type)));
        lua_pop(L, 1);
    }
    stc_set_value(L, body, STC_BODY_VALUE_TYPE);
}

bool stc_body_has_tag(lua_State *L, int body, int tag) {
    int top = lua_gettop(L);
    bool has = stc_get_extra(L, body, STC_EXTRA_TAGS) == LUA_TTABLE;
    if (has) {
        lua_pushvalue(L, tag);
        has = lua_rawget(L, -2) != LUA_TNIL && lua_toboolean(L, -1);
    }
    if (!has && ((StcBody *)lua_touserdata(L, body))->world) {
        stc_get_value(L, body, STC_BODY_VALUE_MANAGER);
        stc_find_name(L, lua_gettop(L), tag, true); /* which may object to it */
    }
    lua_settop(L, top);
    return has;
}

void stc_set_body_tag(lua_State *L, int body, int tag, bool on) {
    if (on == stc_body_has_tag(L, body, tag)) return;
    int tags = lua_gettop(L) + 1;
    stc_push_extra_table(L, body, STC_EXTRA_TAGS, false);
    StcBody *core = lua_touserdata(L, body);
    StcWorld *world = core->world;
    uint32_t kind = STC_NONE;
    if (world) {
        uint32_t id = stc_require_name(L, push_manager_of(L, body), tag, true);
        kind =
            had_kind(L, stc_kind_with_tag(&world->allocator, &world->rules, stc_slot(world, core->slot)->kind, id, on));
    }
    lua_pushvalue(L, tag);
    stc_put_key(L, tags, on);
    stc_body_set_tags(core, kind);
    lua_settop(L, tags - 1);
}

uint32_t stc_push_body_tags(lua_State *L, int body) {
    lua_newtable(L);
    int list = lua_gettop(L);
    uint32_t count = 0;
    if (stc_get_extra(L, body, STC_EXTRA_TAGS) == LUA_TTABLE) {
        for (lua_pushnil(L); lua_next(L, list + 1); lua_pop(L, 1)) {
            if (!lua_toboolean(L, -1)) continue;
            lua_pushvalue(L, -2);
            count++;
            lua_rawseti(L, list, count);
        }
    }
    lua_settop(L, list);
    return count;
}

static void push_name_id(lua_State *L, int manager, int name, bool is_tag) {
    StcWorld *world = &((StcManager *)lua_touserdata(L, manager))->world;
    uint32_t id = stc_require_name(L, manager, name, is_tag);
    if (!stc_world_make_room_for_ids(world, 1)) stc_raise_out_of_memory(L);
    stc_world_push_id(world, id);
}

uint32_t stc_require_body_kind(lua_State *L, int manager, int body) {
    StcWorld *world = &((StcManager *)lua_touserdata(L, manager))->world;
    int top = lua_gettop(L);
    uint32_t first = stc_world_clear_stacks(world).ids;
    stc_get_value(L, body, STC_BODY_VALUE_TYPE);
    if (!(((const StcBody *)lua_touserdata(L, body))->flags & STC_BODY_TAGGED)) {
        uint32_t type = stc_require_name(L, manager, top + 1, false);
        lua_pop(L, 1);
        return stc_plain_kind(&world->rules, type);
    }
    push_name_id(L, manager, top + 1, false);
    if (stc_get_extra(L, body, STC_EXTRA_TAGS) == LUA_TTABLE) {
        for (lua_pushnil(L); lua_next(L, top + 2); lua_pop(L, 1)) {
            if (lua_toboolean(L, -1)) push_name_id(L, manager, top + 3, true);
        }
    }
    lua_settop(L, top);
    stc_world_sort_ids(world, first + 1);
    return had_kind(L, stc_require_kind(&world->allocator, &world->rules, stc_world_pop_ids(world, first)));
}

static StcIdSpan names_in(lua_State *L, int manager, uint32_t kind) {
    return stc_names_of_kind(&((StcManager *)lua_touserdata(L, manager))->world.rules, kind);
}

/* A body that has ever had a tag has a set for them. */
void stc_reserve_kind(lua_State *L, int manager, int body, uint32_t kind) {
    StcIdSpan names = names_in(L, manager, kind);
    stc_get_extra(L, body, STC_EXTRA_TAGS);
    for (uint32_t i = 1; i < names.count; i++) {
        stc_push_name(L, manager, names.items[i]);
        stc_reserve_key(L, lua_gettop(L) - 1);
    }
    lua_pop(L, 1);
}

void stc_put_back_kind(lua_State *L, int manager, int body, uint32_t kind) {
    StcIdSpan names = names_in(L, manager, kind);
    stc_push_name(L, manager, names.items[0]);
    stc_set_value(L, body, STC_BODY_VALUE_TYPE);
    if (stc_get_extra(L, body, STC_EXTRA_TAGS) == LUA_TTABLE) {
        int tags = lua_gettop(L);
        stc_void_keys(L, tags);
        for (uint32_t i = 1; i < names.count; i++) {
            stc_push_name(L, manager, names.items[i]);
            stc_put_key(L, tags, true);
        }
        stc_drop_void_keys(L, tags);
    }
    lua_pop(L, 1);
}
