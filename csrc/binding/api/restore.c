/* manager:restore_state: what Lua holds of each body goes back along with the core. First room is made for all of it,
 * which may fail and changes nothing that can be seen. No script runs from there on. */
#include "world/restore.h"
#include "binding/api/journal.h"
#include "binding/api/states.h"
#include "binding/object/body_parts.h"
#include "binding/object/body_types.h"
#include "binding/object/held.h"
#include "binding/object/ignores.h"
#include "binding/object/kin.h"
#include "binding/object/membership.h"
#include "binding/object/sets.h"
#include "binding/runtime/arguments.h"
#include "world/family.h"

/* Above the stack of states.h. */
enum { RESTORED_BODY = STC_STATE_BODIES + 1, RESTORED_PARENT };

static StcIdSpan ignored_handles(const StcMake *make) {
    uint32_t first = STC_HELD_SHAPES + make->part_count;
    return (StcIdSpan){make->handles + first, make->handle_count - first};
}

static bool has_other_shapes(const StcMake *make) { return make->shape_version != stc_body_shape_version(make->body); }

static bool has_other_ignores(const StcMake *make) {
    return make->body->extra && make->ignores_version != make->body->extra->ignores_version;
}

static bool has_other_parent(const StcMake *make) {
    return make->parent != stc_parent_of(make->body) || (make->parent && make->rank != make->body->extra->kin.rank);
}

static bool has_other_kind(const StcWorld *world, const StcSlotRecord *record) {
    const StcSlot *slot = stc_slot(world, record->slot);
    return slot->body != record->make->body || slot->kind != record->kind;
}

static void push_body_of(lua_State *L, const StcMake *make) {
    lua_settop(L, STC_STATE_BODIES);
    stc_push_held(L, STC_STATE_HELD, make->handles[STC_HELD_BODY]);
}

/* Most bodies have only moved, and of that Lua knows nothing. */
static bool needs_lua(const StcWorld *world, const StcSlotRecord *record) {
    const StcMake *make = record->make;
    return stc_body_of_record(record) && (has_other_kind(world, record) || has_other_shapes(make) ||
                                          has_other_ignores(make) || has_other_parent(make));
}

static void reserve_body(lua_State *L, const StcWorld *world, const StcSlotRecord *record) {
    const StcMake *make = record->make;
    if (make->body->world && make->body->world != world)
        stc_raise(L, "a body of argument 'state' is now in another manager: remove it from that one first");
    push_body_of(L, make);
    if (has_other_kind(world, record)) stc_reserve_kind(L, STC_STATE_MANAGER, RESTORED_BODY, record->kind);
    if (has_other_shapes(make)) stc_reserve_shapes(L, STC_STATE_HELD, RESTORED_BODY, make);
    if (has_other_ignores(make)) stc_reserve_ignores(L, STC_STATE_HELD, RESTORED_BODY, ignored_handles(make));
    if (!make->parent || !has_other_parent(make)) return;
    stc_push_held(L, STC_STATE_HELD, make->handles[STC_HELD_PARENT]);
    stc_get_extra(L, RESTORED_PARENT, STC_EXTRA_CHILDREN);
    lua_pushlightuserdata(L, make->body);
    stc_reserve_key(L, RESTORED_PARENT + 1);
}

/* More lost shapes than the impacts name do no harm. */
static void keep_lost_shapes(lua_State *L, StcManager *manager, const StcState *state) {
    lua_settop(L, STC_STATE_BODIES);
    stc_get_value(L, STC_STATE_MANAGER, STC_MANAGER_LOST_SHAPES);
    for (uint32_t i = 0; i < state->lost_shapes.count; i++, manager->lost_shapes++) {
        const void *shape = stc_push_held(L, STC_STATE_HELD, state->lost_shapes.items[i]);
        lua_rawsetp(L, -2, shape);
    }
}

static void reserve_all(lua_State *L, StcManager *manager, const StcState *state) {
    StcWorld *world = &manager->world;
    if (!stc_restore_plan(world, state)) stc_raise_out_of_memory(L);
    for (uint32_t i = 0; i < world->history->plan.count; i++) {
        const StcSlotRecord *record = world->history->plan.items[i];
        if (needs_lua(world, record)) reserve_body(L, world, record);
    }
    keep_lost_shapes(L, manager, state);
    if (!stc_restore_reserve(world, state)) stc_raise_out_of_memory(L);
}

/* Before the core's, which tells who is where now. Those that leave come first, since one may only be changing slots.
 */
static void restore_members(lua_State *L, const StcWorld *world) {
    const StcHistory *history = world->history;
    for (uint32_t i = 0; i < history->plan.count; i++) {
        const StcBody *body = stc_slot(world, history->plan.items[i]->slot)->body;
        if (!body || body == stc_body_of_record(history->plan.items[i])) continue;
        lua_settop(L, STC_STATE_BODIES);
        stc_get_slot(L, STC_STATE_BODIES, body->slot);
        lua_pushnil(L);
        stc_set_value(L, RESTORED_BODY, STC_BODY_VALUE_MANAGER);
    }
    for (uint32_t i = 0; i < history->plan.count; i++) {
        const StcSlotRecord *record = history->plan.items[i];
        if (stc_body_of_record(record) && !has_other_kind(world, record)) continue;
        if (record->make) {
            push_body_of(L, record->make);
        } else {
            lua_pushboolean(L, false);
        }
        if (stc_body_of_record(record)) {
            stc_put_back_kind(L, STC_STATE_MANAGER, RESTORED_BODY, record->kind);
            lua_pushvalue(L, STC_STATE_MANAGER);
            stc_set_value(L, RESTORED_BODY, STC_BODY_VALUE_MANAGER);
        }
        stc_set_slot(L, STC_STATE_BODIES, record->slot);
    }
}

/* From a parent that it did not have then, and from children that are not in the state. */
static void part_from_strangers(lua_State *L, const StcMake *make) {
    if (stc_parent_of(make->body) && make->parent != stc_parent_of(make->body)) {
        push_body_of(L, make);
        stc_unlink(L, RESTORED_BODY);
    }
    const StcBody *next = make->body->flags & STC_BODY_PARENT ? make->body->extra->kin.first_child : NULL;
    for (const StcBody *child; (child = next);) {
        next = child->extra->kin.next;
        if (child->world) continue;
        push_body_of(L, make);
        stc_push_child(L, RESTORED_BODY, child);
        stc_unlink(L, lua_gettop(L));
    }
}

static void put_back_make(lua_State *L, StcMake *make) {
    if (!has_other_shapes(make) && !has_other_ignores(make) && !has_other_parent(make)) return;
    push_body_of(L, make);
    if (has_other_shapes(make)) stc_put_back_shapes(L, STC_STATE_HELD, RESTORED_BODY, make);
    if (has_other_ignores(make)) stc_put_back_ignores(L, STC_STATE_HELD, RESTORED_BODY, ignored_handles(make));
    if (!has_other_parent(make)) return;
    stc_push_held(L, STC_STATE_HELD, make->handles[STC_HELD_PARENT]);
    stc_link(L, RESTORED_BODY, RESTORED_PARENT);
    stc_rank_child(make->body, make->rank);
}

/* `clear` may have taken slots away. */
static uint32_t count_missing_slots(const StcWorld *world, const StcState *state) {
    return state->slot_count - stc_minu(state->slot_count, world->lasting.slots.count);
}

int stc_l_restore_state(lua_State *L) {
    StcManager *manager = stc_self_manager_at_rest(L);
    StcWorld *world = &manager->world;
    lua_settop(L, STC_STATE);
    const StcState *state = NULL;
    do state = stc_read_state(L, manager);
    while (!stc_has_tables_for_slots(L, STC_STATE_MANAGER, state->slot_count));
    if (state->serial == 0) stc_raise(L, "argument 'state' holds nothing, as its save failed");
    stc_reclaim_slots(L, STC_STATE_MANAGER, world);
    if (count_missing_slots(world, state) > 0)
        stc_prepare_slots(L, STC_STATE_MANAGER, world->lasting.free_slots + count_missing_slots(world, state));
    stc_list_slots(L, STC_STATE_MANAGER);
    stc_get_value(L, STC_STATE_MANAGER, STC_MANAGER_HELD);
    stc_get_value(L, STC_STATE_MANAGER, STC_MANAGER_BODIES);
    if (manager->is_watched) stc_log_leap(L, manager, stc_dvec(0, 0, 0));
    reserve_all(L, manager, state);

    restore_members(L, world);
    stc_restore_members(world);
    const StcHistory *history = world->history;
    for (uint32_t i = 0; i < history->plan.count; i++) {
        if (stc_body_of_record(history->plan.items[i])) part_from_strangers(L, history->plan.items[i]->make);
    }
    for (uint32_t i = 0; i < history->plan.count; i++) {
        if (stc_body_of_record(history->plan.items[i])) put_back_make(L, history->plan.items[i]->make);
    }
    stc_restore_finish(world, state);
    return stc_return_self(L);
}
