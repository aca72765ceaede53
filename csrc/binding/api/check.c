/* check_collisions: detection, then the callbacks. They run under plain lua_call, so that a traceback shows them; an
 * error therefore leaves `checking` set, and that counts only while the call that set it is still on its stack. */
#include "world/check.h"
#include "binding/api/methods.h"
#include "binding/object/body_object.h"
#include "binding/object/body_parts.h"
#include "binding/object/lost_shapes.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/peek.h"
#include "binding/script/call.h"

/* The stack of a check. */
enum { CHECK_MANAGER = 1, CHECK_CALLBACKS, CHECK_BODIES };

enum { BYTES_WORTH_TELLING = 1 << 15 };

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

/* Whether a check of the manager at `index` is under way, not counting the running function. */
static bool is_checking(lua_State *L, int index) {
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

static const StcBody *show_side(lua_State *L, const StcWorld *world, uint32_t slot, const StcShape *local, int value) {
    const StcBody *body = stc_slot(world, slot)->body;
    uint32_t part = stc_body_find_part(body, local);
    if (part == STC_NONE) {
        stc_get_value(L, CHECK_MANAGER, STC_MANAGER_LOST_SHAPES);
        (void)lua_rawgetp(L, -1, local);
    } else {
        stc_get_slot(L, CHECK_BODIES, slot);
        stc_push_local_shape(L, -1, part);
    }
    stc_set_value(L, CHECK_MANAGER, value);
    lua_pop(L, 1);
    return body;
}

/* Copies all that get_contact will need, since the callback may remove the bodies or their shapes first. */
static void show_impact(lua_State *L, StcManager *manager, const StcImpact *impact) {
    manager->impact.a = show_side(L, &manager->world, impact->a, impact->local_a, STC_MANAGER_IMPACT_SHAPE);
    manager->impact.b = show_side(L, &manager->world, impact->b, impact->local_b, STC_MANAGER_IMPACT_SHAPE + 1);
    manager->impact.point = impact->point;
    manager->impact.normal = impact->normal;
}

int stc_push_impact(lua_State *L, const StcBody *a, const StcBody *b) {
    stc_push_shared(L, STC_SHARED_DELIVERING);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        int index = lua_gettop(L) - 1;
        const StcManager *manager = lua_touserdata(L, index);
        bool turned = manager->impact.a == b && manager->impact.b == a;
        if (!(turned || (manager->impact.a == a && manager->impact.b == b)) || !is_checking(L, index)) continue;
        lua_pushnumber(L, 0);
        stc_push_vec(L, manager->impact.point);
        stc_push_vec(L, stc_add_scaled(stc_dvec(0, 0, 0), manager->impact.normal, turned ? -1 : 1));
        stc_get_value(L, index, STC_MANAGER_IMPACT_SHAPE + turned);
        stc_get_value(L, index, STC_MANAGER_IMPACT_SHAPE + !turned);
        return 9;
    }
    lua_pop(L, 1);
    return 0;
}

/* Lists or unlists the manager where get_contact looks for impacts. */
static void announce(lua_State *L, bool listed) {
    stc_push_shared(L, STC_SHARED_DELIVERING);
    lua_pushvalue(L, CHECK_MANAGER);
    if (listed) {
        lua_pushboolean(L, true);
    } else {
        lua_pushnil(L);
    }
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

STC_INLINE void push_call(lua_State *L, const StcManager *manager, const StcEvent *event) {
    lua_Integer callback = stc_callback_index(event->rule, event->kind);
    const StcSlot *slots = manager->world.lasting.slots.items;
    STC_PREFETCH(&slots[stc_world_coming_slot(&manager->world)]);
    const StcBody *first = slots[event->first].body, *second = slots[event->second].body;
    if (manager->runtime->peeks && first && second) {
        stc_peek_push_item(L, CHECK_CALLBACKS, callback);
        stc_peek_push_object(L, first, STC_BODY_VALUES);
        stc_peek_push_object(L, second, STC_BODY_VALUES);
    } else {
        (void)lua_rawgeti(L, CHECK_CALLBACKS, callback);
        stc_get_slot(L, CHECK_BODIES, event->first);
        stc_get_slot(L, CHECK_BODIES, event->second);
    }
}

static void deliver(lua_State *L, StcManager *manager) {
    manager->check_depth = stack_depth(L, manager->check_depth);
    manager->checking = true;
    lua_pushthread(L);
    stc_set_value(L, CHECK_MANAGER, STC_MANAGER_THREAD);
    for (StcEvent event; stc_world_next_event(&manager->world, &event);) {
        if (STC_UNLIKELY(event.impact)) show_impact(L, manager, event.impact);
        push_call(L, manager, &event);
        lua_call(L, 2, 0);
        manager->impact.a = NULL;
    }
    manager->checking = false;
    lua_pushnil(L);
    stc_set_value(L, CHECK_MANAGER, STC_MANAGER_THREAD);
}

static void forget_impacts(lua_State *L) {
    announce(L, false);
    stc_drop_lost_shapes(L, CHECK_MANAGER);
    for (int side = 0; side < 2; side++) {
        lua_pushnil(L);
        stc_set_value(L, CHECK_MANAGER, STC_MANAGER_IMPACT_SHAPE + side);
    }
}

/* The collector does not see the core's memory, and would be in no hurry to free a manager that holds much. */
static void tell_collector(lua_State *L, StcManager *manager) {
    size_t bytes = manager->world.allocator.bytes;
    if (bytes < manager->bytes_told + BYTES_WORTH_TELLING) return;
    size_t kilobytes = (bytes - manager->bytes_told) >> 10;
    manager->bytes_told = bytes;
    if (stc_collector_runs(L)) lua_gc(L, LUA_GCSTEP, (int)stc_min((double)kilobytes, 1 << 20));
}

int stc_l_check_collisions(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    StcWorld *world = &manager->world;
    stc_check_unlocked(L, manager->runtime);
    stc_check_nesting(L, manager->runtime);
    if (is_checking(L, CHECK_MANAGER))
        stc_raise(L, "a callback cannot check its own manager: a check is already running");
    manager->checking = false;
    manager->impact.a = NULL;
    lua_settop(L, CHECK_MANAGER);
    stc_push_callbacks(L, manager);
    stc_get_value(L, CHECK_MANAGER, STC_MANAGER_BODIES);
    bool may_have_impacts = (world->derived.body_flags & STC_BODY_CONTINUOUS) || world->lasting.meetings.count > 0;
    if (may_have_impacts) announce(L, true);

    StcCall call;
    stc_begin_call(L, &call, manager);
    stc_call_place_scripted(&call);
    stc_world_detect(world, &call.hooks);
    stc_end_call(&call);
    uint32_t touching = world->stats.touching;
    if (world->lasting.pairs.count > 0) deliver(L, manager);

    if (may_have_impacts) forget_impacts(L);
    stc_reclaim_slots(L, CHECK_MANAGER, world);
    tell_collector(L, manager);
    lua_pushinteger(L, touching);
    return 1;
}
