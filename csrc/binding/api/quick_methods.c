#include "binding/api/quick_methods.h"

#include "binding/api/body_motion.h"
#include "binding/api/methods.h"
#include "binding/api/quick_questions.h"
#include "binding/api/quick_setters.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/peek.h"
#include "world/kinds.h"

/* The body at index 1, if there are `count` values on the stack and it may be changed. */
STC_INLINE StcBody *body_to_change(lua_State *L, int count) {
    StcBody *body = stc_peek_has(L, count) ? stc_peek_body(L, 1) : NULL;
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

static int l_quick_set_velocity(lua_State *L) {
    StcBody *body = body_to_change(L, 4);
    bool done = body && stc_try_set_velocity(body, stc_peek_number(L, 2), stc_peek_number(L, 3), stc_peek_number(L, 4));
    return STC_LIKELY(done) ? return_argument(L, 1) : stc_l_set_velocity(L);
}

/* For `add` and `remove` of one body. */
STC_INLINE StcManager *manager_to_change(const lua_State *L, StcBody **body) {
    if (!stc_peek_has(L, 2) || stc_peek_has(L, 3)) return NULL;
    StcManager *manager = stc_peek_manager(L);
    *body = stc_peek_body(L, 2);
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
    stc_peek_push_user_value(L, MANAGER, STC_MANAGER_TYPE_IDS);
    stc_peek_push_user_value(L, BODY, STC_BODY_VALUE_TYPE);
    if (lua_rawget(L, TYPE_IDS) != LUA_TNUMBER) {
        lua_settop(L, BODY);
        return stc_l_add(L);
    }
    stc_world_add(&manager->world, body,
                  stc_plain_kind(&manager->world.rules, (uint32_t)stc_peek_integer(stc_peek(L, TYPE))));
    stc_peek_push_user_value(L, MANAGER, STC_MANAGER_BODIES);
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
    stc_peek_push_user_value(L, MANAGER, STC_MANAGER_BODIES);
    for (uint32_t slot; (slot = stc_world_reclaim_slot(&manager->world)) != STC_NONE;) {
        stc_peek_push_constant(L, STC_LUA_TAG_FALSE);
        stc_set_slot(L, BODIES, slot);
    }
    stc_peek_push_constant(L, STC_LUA_TAG_TRUE);
    return 1;
}

const luaL_Reg stc_quick_body_methods[] = {
    {"set_position", l_quick_set_position},       {"translate", l_quick_translate},
    {"set_orientation", l_quick_set_orientation}, {"set_velocity", l_quick_set_velocity},
    {"get_contact", stc_l_quick_get_contact},     {NULL, NULL},
};

const luaL_Reg stc_quick_manager_methods[] = {
    {"add", l_quick_add},         {"remove", l_quick_remove},   {"raycast", stc_l_quick_raycast},
    {"sweep", stc_l_quick_sweep}, {"query", stc_l_quick_query}, {NULL, NULL},
};

const luaL_Reg stc_short_manager_methods[] = {{"add", l_short_add}, {NULL, NULL}};
