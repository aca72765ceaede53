#include "binding/api/quick_methods.h"

#include "binding/api/methods.h"
#include "binding/api/quick_setters.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/peek.h"
#include "binding/script/call.h"
#include "world/kinds.h"

STC_INLINE StcBody *peek_body(const lua_State *L, int index) {
    return stc_peek_object(L, index, STC_UP_BODY_META, STC_BODY_VALUES);
}

STC_INLINE StcManager *peek_manager(const lua_State *L) {
    return stc_peek_object(L, 1, STC_UP_MANAGER_META, STC_MANAGER_VALUES);
}

/* The body at index 1, if there are `count` values on the stack and it may be changed. */
STC_INLINE StcBody *body_to_change(lua_State *L, int count) {
    StcBody *body = stc_peek_has(L, count) ? peek_body(L, 1) : NULL;
    return STC_LIKELY(body && stc_runtime_of_body(L, body)->lock == 0) ? body : NULL;
}

STC_INLINE int return_argument(lua_State *L, int index) {
    stc_peek_push(L, stc_peek(L, index));
    return 1;
}

static int l_quick_set_position(lua_State *L) {
    StcBody *body = body_to_change(L, 4);
    bool done = body && stc_try_set_position(body, stc_peek_number(L, 2), stc_peek_number(L, 3), stc_peek_number(L, 4));
    return STC_LIKELY(done) ? return_argument(L, 1) : stc_l_set_position(L);
}

static int l_quick_translate(lua_State *L) {
    StcBody *body = body_to_change(L, 4);
    bool done = body && stc_try_translate(body, stc_peek_number(L, 2), stc_peek_number(L, 3), stc_peek_number(L, 4));
    return STC_LIKELY(done) ? return_argument(L, 1) : stc_l_translate(L);
}

static int l_quick_set_orientation(lua_State *L) {
    StcBody *body = body_to_change(L, 5);
    bool done = body && stc_try_set_orientation(body, stc_peek_number(L, 2), stc_peek_number(L, 3),
                                                stc_peek_number(L, 4), stc_peek_number(L, 5));
    return STC_LIKELY(done) ? return_argument(L, 1) : stc_l_set_orientation(L);
}

STC_INLINE void push_user_value(lua_State *L, int index, int n) {
    stc_peek_push(L, stc_peek_user_value(stc_peek(L, index), n));
}

/* For `add` and `remove` of one body. */
STC_INLINE StcManager *manager_to_change(const lua_State *L, StcBody **body) {
    if (!stc_peek_has(L, 2) || stc_peek_has(L, 3)) return NULL;
    StcManager *manager = peek_manager(L);
    *body = peek_body(L, 2);
    return manager && *body && manager->runtime->lock == 0 && !manager->finalized ? manager : NULL;
}

/* Whether it brings nothing with it, and goes into a slot that has held a body before. */
STC_INLINE bool is_quick_to_add(const StcManager *manager, const StcBody *body) {
    return !body->world && !(body->flags & (STC_BODY_SCRIPTED | STC_BODY_TAGGED | STC_BODY_PARENT | STC_BODY_CHILD)) &&
           stc_world_has_room(&manager->world) &&
           manager->world.lasting.free_slot < stc_minu(manager->listed_slots, STC_DIRECT_SLOTS);
}

/* Takes such a body, if its type is known. */
static int l_quick_add(lua_State *L) {
    enum { MANAGER = 1, BODY, TYPE_IDS, TYPE, BODIES };
    StcBody *body = NULL;
    StcManager *manager = manager_to_change(L, &body);
    if (!manager || !is_quick_to_add(manager, body)) return stc_l_add(L);
    push_user_value(L, MANAGER, STC_MANAGER_TYPE_IDS);
    push_user_value(L, BODY, STC_BODY_VALUE_TYPE);
    if (lua_rawget(L, TYPE_IDS) != LUA_TNUMBER) {
        lua_settop(L, BODY);
        return stc_l_add(L);
    }
    stc_world_add(&manager->world, body,
                  stc_plain_kind(&manager->world.rules, (uint32_t)stc_peek_integer(stc_peek(L, TYPE))));
    push_user_value(L, MANAGER, STC_MANAGER_BODIES);
    stc_peek_push(L, stc_peek(L, BODY));
    lua_rawseti(L, BODIES, (lua_Integer)body->slot + 1);
    stc_peek_push(L, stc_peek(L, MANAGER));
    stc_set_value(L, BODY, STC_BODY_VALUE_MANAGER);
    return return_argument(L, BODY);
}

/* The same on the public API. */
static int l_short_add(lua_State *L) {
    enum { MANAGER = 1, BODY, TYPE_IDS, TYPE, BODIES };
    StcManager *manager = stc_self_manager_to_change(L);
    StcBody *body = lua_gettop(L) == BODY ? stc_to_body(L, BODY) : NULL;
    if (!body || !is_quick_to_add(manager, body)) return stc_l_add(L);
    stc_get_value(L, MANAGER, STC_MANAGER_TYPE_IDS);
    stc_get_value(L, BODY, STC_BODY_VALUE_TYPE);
    if (lua_rawget(L, TYPE_IDS) != LUA_TNUMBER) {
        lua_settop(L, BODY);
        return stc_l_add(L);
    }
    stc_world_add(&manager->world, body, stc_plain_kind(&manager->world.rules, (uint32_t)lua_tointeger(L, TYPE)));
    stc_get_value(L, MANAGER, STC_MANAGER_BODIES);
    lua_pushvalue(L, BODY);
    stc_set_slot(L, BODIES, body->slot);
    lua_pushvalue(L, MANAGER);
    stc_set_value(L, BODY, STC_BODY_VALUE_MANAGER);
    lua_pushvalue(L, BODY);
    return 1;
}

static int l_quick_remove(lua_State *L) {
    enum { MANAGER = 1, BODY, BODIES };
    StcBody *body = NULL;
    StcManager *manager = manager_to_change(L, &body);
    if (!manager || body->world != &manager->world || (body->flags & (STC_BODY_PARENT | STC_BODY_CHILD)))
        return stc_l_remove(L);
    stc_world_remove(body);
    stc_peek_push_constant(L, STC_LUA_TAG_NIL);
    stc_set_value(L, BODY, STC_BODY_VALUE_MANAGER);
    push_user_value(L, MANAGER, STC_MANAGER_BODIES);
    for (uint32_t slot; (slot = stc_world_reclaim_slot(&manager->world)) != STC_NONE;) {
        stc_peek_push_constant(L, STC_LUA_TAG_FALSE);
        stc_set_slot(L, BODIES, slot);
    }
    stc_peek_push_constant(L, STC_LUA_TAG_TRUE);
    return 1;
}

static int push_hit(lua_State *L, const StcWorld *world, const StcBodyHit *hit) {
    const StcBody *body = stc_slot(world, hit->slot)->body;
    if (stc_has_block(body)) return stc_push_body_hit(L, hit);
    const StcValue *pushed = stc_peek_top(L);
    stc_peek_push_object(L, body, STC_BODY_VALUES);
    stc_peek_push_number(L, hit->hit.fraction);
    for (int k = 0; k < 3; k++) stc_peek_push_number(L, hit->hit.point.raw[k]);
    for (int k = 0; k < 3; k++) stc_peek_push_number(L, hit->hit.normal.raw[k]);
    stc_peek_push(L, stc_peek_user_value(pushed, STC_BODY_VALUE_SHAPES));
    stc_peek_push_tagged(L, &(int64_t){hit->hit.triangle}, hit->hit.triangle ? STC_LUA_TAG_INTEGER : STC_LUA_TAG_NIL);
    return STC_HIT_FIELDS;
}

static int l_quick_raycast(lua_State *L) {
    enum { FILTER = 8 };
    StcManager *manager = stc_peek_has(L, FILTER - 1) ? peek_manager(L) : NULL;
    if (!manager || manager->runtime->closed) return stc_l_raycast(L);
    float x1 = stc_peek_number(L, 2), y1 = stc_peek_number(L, 3), z1 = stc_peek_number(L, 4);
    float x2 = stc_peek_number(L, 5), y2 = stc_peek_number(L, 6), z2 = stc_peek_number(L, 7);
    if (!stc_are_well_within_range(x1, y1, z1) || !stc_are_well_within_range(x2, y2, z2)) return stc_l_raycast(L);
    StcRay ray = {stc_dvec(x1, y1, z1), stc_dvec((double)x2 - x1, (double)y2 - y1, (double)z2 - z1)};
    StcBodyHit hit;
    if (stc_cast_ray(L, manager, &ray, stc_peek_has(L, FILTER) ? FILTER : 0, &hit))
        return push_hit(L, &manager->world, &hit);
    stc_peek_push_constant(L, STC_LUA_TAG_NIL);
    return 1;
}

const luaL_Reg stc_quick_body_methods[] = {
    {"set_position", l_quick_set_position},
    {"translate", l_quick_translate},
    {"set_orientation", l_quick_set_orientation},
    {NULL, NULL},
};

const luaL_Reg stc_quick_manager_methods[] = {
    {"add", l_quick_add},
    {"remove", l_quick_remove},
    {"raycast", l_quick_raycast},
    {NULL, NULL},
};

const luaL_Reg stc_short_manager_methods[] = {{"add", l_short_add}, {NULL, NULL}};
