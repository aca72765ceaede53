/* manager:save_state and shift, and the userdata of a state: an StcState. It holds its manager, which holds the
 * objects. */
#include "binding/api/states.h"

#include "binding/api/journal.h"
#include "binding/api/methods.h"
#include "binding/object/body_parts.h"
#include "binding/object/collector.h"
#include "binding/object/held.h"
#include "binding/object/ignores.h"
#include "binding/object/lost_shapes.h"
#include "binding/runtime/arguments.h"
#include "world/shift.h"

enum { STATE_OWNER = 1 };

StcManager *stc_self_manager_at_rest(lua_State *L) {
    StcManager *manager = stc_self_manager_to_change(L);
    if (stc_is_checking(L, 1))
        stc_raise(L, "a callback cannot do this to its own manager: wait until the check is over");
    manager->checking = false;
    return manager;
}

static StcState *to_state(lua_State *L, int index) {
    stc_push_shared(L, STC_SHARED_STATE_META);
    StcState *state = stc_to_object(L, index, lua_gettop(L));
    lua_pop(L, 1);
    return state;
}

StcState *stc_read_state(lua_State *L, const StcManager *manager) {
    StcState *state = to_state(L, STC_STATE);
    if (!state) stc_raise_expected(L, STC_STATE, "argument 'state'", "a state from save_state");
    if (!state->history) stc_raise(L, "argument 'state' was finalized");
    if (state->history != manager->world.history) stc_raise(L, "argument 'state' is another manager's");
    return state;
}

static void release_lost_shapes(lua_State *L, StcState *state) {
    for (uint32_t handle; (handle = stc_state_pop_lost_shape(state)) != STC_NONE;)
        stc_release_handle(L, STC_STATE_HELD, handle);
}

static void free_spent_makes(lua_State *L, StcWorld *world) {
    for (const StcMake *make; (make = world->history->spent); stc_history_free_spent(world)) {
        for (uint32_t i = 0; i < make->handle_count; i++) {
            if (make->handles[i] != 0) stc_release_handle(L, STC_STATE_HELD, make->handles[i]);
        }
    }
}

static StcMake *make_for_slot(lua_State *L, StcWorld *world, uint32_t slot) {
    int index = lua_gettop(L) + 1;
    stc_get_slot(L, STC_STATE_BODIES, slot);
    StcBody *body = lua_touserdata(L, index);
    bool is_whole = stc_slot(world, slot)->body != NULL;
    uint32_t ignored = 0;
    for (lua_pushnil(L); is_whole && stc_next_ignored(L, index);) ignored++;
    lua_settop(L, index);
    stc_reserve_handles(L, STC_STATE_HELD, STC_HELD_SHAPES + body->part_count + ignored);
    StcMake *make = stc_history_new_make(world, body, is_whole, ignored);
    if (!make) stc_raise_out_of_memory(L);
    lua_pushvalue(L, index);
    stc_make_add_handle(make, stc_hold(L, STC_STATE_HELD));
    bool has_parent = is_whole && stc_get_extra(L, index, STC_EXTRA_PARENT) != LUA_TNIL;
    stc_make_add_handle(make, has_parent ? stc_hold(L, STC_STATE_HELD) : 0);
    for (uint32_t part = 0; part < make->part_count; part++) {
        stc_push_local_shape(L, index, part);
        stc_make_add_handle(make, stc_hold(L, STC_STATE_HELD));
    }
    for (lua_pushnil(L); ignored > 0 && stc_next_ignored(L, index);) {
        lua_pushvalue(L, -1);
        stc_make_add_handle(make, stc_hold(L, STC_STATE_HELD));
    }
    lua_settop(L, index - 1);
    return make;
}

/* The one in the slot, or the one that it owes an exit; or NULL. */
static const StcBody *body_of_slot(lua_State *L, const StcWorld *world, uint32_t slot) {
    if (slot >= world->lasting.slots.count) return NULL;
    const StcSlot *own = stc_slot(world, slot);
    if (own->body || own->entered == 0) return own->body;
    stc_get_slot(L, STC_STATE_BODIES, slot);
    const StcBody *body = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return body;
}

static void record_changes(lua_State *L, StcWorld *world) {
    stc_history_gather(world);
    for (uint32_t slot; (slot = stc_history_dirty_slot(world->history)) != STC_NONE;) {
        if (!stc_history_reserve(world, slot)) stc_raise_out_of_memory(L);
        const StcBody *body = body_of_slot(L, world, slot);
        stc_history_record(world, slot,
                           body && stc_history_needs_make(world, slot, body) ? make_for_slot(L, world, slot) : NULL);
    }
}

/* Puts a new one in its place on the stack. Finalizers may run. */
static void open_state(lua_State *L, StcManager *manager) {
    StcState *state = stc_new_userdata(L, sizeof *state, STATE_OWNER);
    *state = (StcState){0};
    lua_replace(L, STC_STATE);
    lua_pushvalue(L, STC_STATE_MANAGER);
    stc_set_value(L, STC_STATE, STATE_OWNER);
    stc_push_shared(L, STC_SHARED_STATE_META);
    lua_setmetatable(L, STC_STATE);
    lua_newtable(L);
    stc_check_alive(L, manager);
    if (!manager->world.history) {
        stc_set_value(L, STC_STATE_MANAGER, STC_MANAGER_HELD);
        manager->handles = manager->free_handles = manager->free_handle = 0;
    }
    lua_settop(L, STC_STATE);
    if (!stc_state_open(&manager->world, state)) stc_raise_out_of_memory(L);
}

static int l_save_state(lua_State *L) {
    StcManager *manager = stc_self_manager_at_rest(L);
    StcWorld *world = &manager->world;
    lua_settop(L, STC_STATE);
    if (lua_isnil(L, STC_STATE)) open_state(L, manager);
    StcState *state = stc_read_state(L, manager);
    stc_get_value(L, STC_STATE_MANAGER, STC_MANAGER_HELD);
    stc_get_value(L, STC_STATE_MANAGER, STC_MANAGER_BODIES);
    stc_reclaim_slots(L, STC_STATE_MANAGER, world);
    stc_drop_lost_shapes(L, STC_STATE_MANAGER);
    record_changes(L, world);
    stc_reserve_handles(L, STC_STATE_HELD, manager->lost_shapes);
    if (!stc_state_reserve(world, state, manager->lost_shapes)) stc_raise_out_of_memory(L);

    stc_state_save(world, state);
    release_lost_shapes(L, state);
    stc_get_value(L, STC_STATE_MANAGER, STC_MANAGER_LOST_SHAPES);
    for (lua_pushnil(L); manager->lost_shapes > 0 && lua_next(L, -2);)
        stc_state_hold_lost_shape(state, stc_hold(L, STC_STATE_HELD));
    free_spent_makes(L, world);
    lua_settop(L, STC_STATE);
    stc_tell_collector(L, manager);
    return 1;
}

static int l_shift(lua_State *L) {
    stc_self_manager(L);
    vec3s move = stc_take_vec(L, &(int){2}, STC_VECTOR_NAMES("move", "dx", "dy", "dz"));
    StcManager *manager = stc_self_manager_at_rest(L);
    StcWorld *world = &manager->world;
    const StcBody *body = stc_find_unshiftable(world, move);
    if (body) {
        vec3s at = body->transform.position;
        stc_raise(L, "the move would take the body at %f, %f, %f beyond 1e6", (double)at.x, (double)at.y, (double)at.z);
    }
    if (manager->is_watched) stc_log_leap(L, manager, stc_widen(move));
    stc_world_shift(world, move);
    return stc_return_self(L);
}

static StcState *self_state(lua_State *L) {
    StcState *state = to_state(L, 1);
    if (!state) stc_raise_bad_self(L, "a state");
    return state;
}

static int l_state_collect(lua_State *L) {
    StcState *state = self_state(L);
    if (stc_runtime(L)->closed || !state->history) return 0;
    lua_settop(L, 1);
    stc_get_value(L, 1, STATE_OWNER);
    lua_insert(L, STC_STATE_MANAGER);
    stc_get_value(L, STC_STATE_MANAGER, STC_MANAGER_HELD);
    StcWorld *world = &((StcManager *)lua_touserdata(L, STC_STATE_MANAGER))->world;
    release_lost_shapes(L, state);
    stc_state_close(world, state);
    free_spent_makes(L, world);
    stc_history_end(world);
    if (world->history) return 0;
    lua_pushnil(L);
    stc_set_value(L, STC_STATE_MANAGER, STC_MANAGER_HELD);
    return 0;
}

static int l_state_tostring(lua_State *L) {
    const StcState *state = self_state(L);
    lua_pushfstring(L, "stc.State%s: %p", state->history ? "" : " (finalized)", lua_touserdata(L, 1));
    return 1;
}

void stc_open_states(lua_State *L) {
    lua_createtable(L, 0, 3);
    lua_pushliteral(L, "stc.State");
    lua_setfield(L, -2, "__name");
    stc_register(L, (const luaL_Reg[]){{"__gc", l_state_collect}, {"__tostring", l_state_tostring}, {NULL, NULL}});
    lua_rawseti(L, STC_UP_SHARED, STC_SHARED_STATE_META);
}

const luaL_Reg stc_state_methods[] = {
    {"save_state", l_save_state},
    {"restore_state", stc_l_restore_state},
    {"settle", stc_l_settle},
    {"shift", l_shift},
    {NULL, NULL},
};
