/* check_collisions: detection, then the callbacks. They run under plain lua_call, so that a traceback shows them; an
 * error therefore leaves `checking` set, and that counts only while the call that set it is still on its stack. */
#include "world/check.h"
#include "binding/api/callbacks.h"
#include "binding/api/impacts.h"
#include "binding/api/journal.h"
#include "binding/api/methods.h"
#include "binding/api/states.h"
#include "binding/object/body_object.h"
#include "binding/object/body_parts.h"
#include "binding/object/collector.h"
#include "binding/object/lost_shapes.h"
#include "binding/object/membership.h"
#include "binding/object/names.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/peek.h"
#include "binding/script/call.h"

/* The stack of a check. */
enum { CHECK_MANAGER = 1, CHECK_CALLBACKS, CHECK_BODIES };

static bool has_level(lua_State *thread, int level) {
    lua_Debug frame;
    return lua_getstack(thread, level, &frame);
}

/* Each probe walks the stack, so there are few: two if the guess is right. */
static int stack_depth(lua_State *thread, int guess) {
    int low = 0, high = guess > 0 ? guess : 1;
    if (guess > 0 && has_level(thread, guess - 1)) low = guess;
    while (has_level(thread, high)) {
        low = high + 1;
        high *= 2;
    }
    while (low < high) {
        int middle = (low + high) / 2;
        if (has_level(thread, middle)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool stc_is_checking(lua_State *L, int index) {
    const StcManager *manager = lua_touserdata(L, index);
    if (!manager->checking) return false;
    stc_get_value(L, index, STC_MANAGER_THREAD);
    lua_State *thread = lua_tothread(L, -1);
    lua_pop(L, 1);
    if (lua_status(thread) != 0) return false;
    int level = stack_depth(thread, 0) - manager->check_depth;
    lua_Debug frame;
    if (level < (thread == L) || !lua_getstack(thread, level, &frame)) return false;
    if (!lua_checkstack(thread, 1)) stc_raise_out_of_memory(L);
    lua_getinfo(thread, "f", &frame);
    bool is_a_check = lua_tocfunction(thread, -1) == stc_l_check_collisions;
    lua_pop(thread, 1);
    if (!is_a_check || !lua_getlocal(thread, &frame, CHECK_MANAGER)) return false;
    bool is_its_check = lua_touserdata(thread, -1) == manager;
    lua_pop(thread, 1);
    return is_its_check;
}

STC_INLINE void push_call(lua_State *L, const StcManager *manager, const StcEvent *event) {
    const StcSlot *slots = manager->world.lasting.slots.items;
    STC_PREFETCH(&slots[stc_world_coming_slot(&manager->world)]);
    uint32_t swap = (event->a ^ event->b) & (0 - (uint32_t)event->turned), first = event->a ^ swap,
             second = event->b ^ swap;
    if (manager->runtime->peeks && slots[first].body && slots[second].body) {
        stc_peek_push_item(L, CHECK_CALLBACKS, stc_callback_index(event->callback));
        stc_peek_push_object(L, slots[first].body, STC_BODY_VALUES);
        stc_peek_push_object(L, slots[second].body, STC_BODY_VALUES);
    } else {
        (void)lua_rawgeti(L, CHECK_CALLBACKS, stc_callback_index(event->callback));
        stc_get_slot(L, CHECK_BODIES, first);
        stc_get_slot(L, CHECK_BODIES, second);
    }
}

static STC_NOINLINE void call_several(lua_State *L, StcManager *manager, StcEvent *event) {
    int older = lua_gettop(L) + 1;
    stc_get_slot(L, CHECK_BODIES, event->a);
    stc_get_slot(L, CHECK_BODIES, event->b);
    do {
        (void)lua_rawgeti(L, CHECK_CALLBACKS, stc_callback_index(event->callback));
        lua_pushvalue(L, older + event->turned);
        lua_pushvalue(L, older + !event->turned);
        lua_call(L, 2, 0);
    } while (stc_world_next_callback(&manager->world, event));
    lua_settop(L, older - 1);
}

STC_INLINE StcEventOutcome next_event(lua_State *L, StcManager *manager, StcEvent *event) {
    if (STC_UNLIKELY(manager->is_watched)) return stc_log_next_event(L, manager, event);
    return stc_world_next_event(&manager->world, event);
}

/* An exit names the slots that its bodies had, and one of them may be back in another. */
static STC_NOINLINE void name_bodies_in_event(lua_State *L, StcManager *manager, const StcEvent *event) {
    stc_get_slot(L, CHECK_BODIES, event->a);
    stc_get_slot(L, CHECK_BODIES, event->b);
    stc_world_name_event(&manager->world, lua_touserdata(L, -2), lua_touserdata(L, -1));
    lua_pop(L, 2);
}

static void deliver(lua_State *L, StcManager *manager) {
    manager->check_depth = stack_depth(L, manager->check_depth);
    manager->checking = true;
    lua_pushthread(L);
    stc_set_value(L, CHECK_MANAGER, STC_MANAGER_THREAD);
    StcEventOutcome outcome;
    for (StcEvent event; (outcome = next_event(L, manager, &event)) == STC_EVENT;) {
        if (STC_UNLIKELY(event.impact)) {
            stc_show_impact(L, manager, event.impact);
        } else if (STC_UNLIKELY(manager->world.scratch.delivered.impact < manager->world.lasting.path_impacts)) {
            name_bodies_in_event(L, manager, &event);
        }
        if (STC_UNLIKELY(event.has_more)) {
            call_several(L, manager, &event);
        } else {
            push_call(L, manager, &event);
            lua_call(L, 2, 0);
        }
        manager->impact.a = NULL;
    }
    manager->checking = false;
    lua_pushnil(L);
    stc_set_value(L, CHECK_MANAGER, STC_MANAGER_THREAD);
    if (outcome == STC_NO_MEMORY_FOR_EVENT) stc_raise_out_of_memory(L);
}

static void detect(lua_State *L, StcManager *manager, void (*find_pairs)(StcWorld *, StcHooks *)) {
    if (manager->reloads > 0) stc_raise(L, "cannot check while set_rules is running");
    StcCall call;
    stc_begin_call(L, &call, manager);
    stc_drop_unused_names(L, CHECK_MANAGER);
    stc_call_place_scripted(&call);
    if (STC_UNLIKELY(manager->is_watched)) stc_log_detection(L, manager);
    find_pairs(&manager->world, &call.hooks);
    stc_end_call(&call);
}

static int finish_check(lua_State *L, StcManager *manager, uint32_t touching) {
    stc_drop_lost_shapes(L, CHECK_MANAGER);
    stc_reclaim_slots(L, CHECK_MANAGER, &manager->world);
    stc_drop_slot_tables(L, CHECK_MANAGER);
    stc_tell_collector(L, manager);
    lua_pushinteger(L, touching);
    return 1;
}

int stc_l_check_collisions(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    StcWorld *world = &manager->world;
    stc_check_unlocked(L, manager->runtime);
    stc_check_nesting(L, manager->runtime);
    if (stc_is_checking(L, CHECK_MANAGER))
        stc_raise(L, "a callback cannot check its own manager: a check is already running");
    manager->checking = false;
    manager->impact.a = NULL;
    lua_settop(L, CHECK_MANAGER);
    stc_push_callbacks(L, manager);
    stc_get_value(L, CHECK_MANAGER, STC_MANAGER_BODIES);

    detect(L, manager, stc_world_detect);
    uint32_t touching = world->stats.touching;
    bool has_impacts = world->lasting.impacts.count > 0;
    uint32_t showing = has_impacts ? stc_begin_showing(L) : 0;
    if (world->lasting.pairs.count > 0) deliver(L, manager);
    if (has_impacts) stc_end_showing(L, showing);

    return finish_check(L, manager, touching);
}

int stc_l_settle(lua_State *L) {
    StcManager *manager = stc_self_manager_at_rest(L);
    if (manager->is_watched) stc_log_leap(L, manager, stc_dvec(0, 0, 0));
    detect(L, manager, stc_world_settle);
    return finish_check(L, manager, manager->world.stats.touching);
}
