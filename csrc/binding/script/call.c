#include "binding/script/call.h"

#include "binding/object/body_object.h"
#include "binding/object/body_parts.h"
#include "binding/object/ignores.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "binding/script/script_shapes.h"

enum { MOST_NESTED_CALLS = 50 };

static const StcSubject *find_subject(const StcCall *call, const StcBody *body) {
    for (int i = 0; i < call->subject_count; i++) {
        if (call->subjects[i].body == body) return &call->subjects[i];
    }
    return NULL;
}

void stc_call_push_body(const StcCall *call, const StcBody *body) {
    const StcSubject *subject = find_subject(call, body);
    if (subject) {
        lua_pushvalue(call->L, subject->index);
    } else {
        stc_push_slot_body(call->L, 1, body->slot);
    }
}

void stc_call_push_shape(const StcCall *call, const StcBody *body, uint32_t part) {
    const StcSubject *subject = find_subject(call, body);
    stc_call_push_body(call, body);
    if (subject && body == &subject->stand_in) return;
    stc_push_local_shape(call->L, -1, part);
    lua_remove(call->L, -2);
}

bool stc_call_script(StcCall *call, int arguments, int results) {
    StcRuntime *runtime = stc_runtime(call->L);
    StcManager *manager = call->manager;
    StcStackHeights floor = {0};
    if (manager) {
        floor = stc_world_guard_stacks(&manager->world);
        manager->pins++;
    }
    runtime->lock++;
    bool ok = lua_pcall(call->L, arguments, results, 0) == 0;
    runtime->lock--;
    if (manager) {
        manager->pins--;
        stc_world_unguard_stacks(&manager->world, floor);
    }
    if (!ok || (manager && manager->finalized)) call->hooks.status = STC_SCRIPT_FAILED;
    return call->hooks.status == STC_OK;
}

bool stc_ask_script(StcCall *call, int arguments) {
    if (!stc_call_script(call, arguments, 1)) return false;
    bool answer = lua_toboolean(call->L, -1);
    lua_pop(call->L, 1);
    return answer;
}

static bool hook_ignores(StcHooks *hooks, const StcBody *a, const StcBody *b) {
    const StcCall *call = (StcCall *)hooks;
    stc_call_push_body(call, a);
    stc_call_push_body(call, b);
    return stc_lines_ignore(call->L);
}

static bool hook_touch(StcHooks *hooks, const StcBody *a, uint32_t part_a, const StcBody *b, uint32_t part_b) {
    return stc_test_scripted((StcCall *)hooks, a, part_a, NULL, b, part_b);
}

static bool hook_touch_at(StcHooks *hooks, const StcBody *a, uint32_t part_a, const StcTransform *transform,
                          const StcBody *b, uint32_t part_b) {
    return stc_test_scripted((StcCall *)hooks, a, part_a, transform, b, part_b);
}

void stc_begin_call(lua_State *L, StcCall *call, StcManager *manager) {
    StcRuntime *runtime = manager ? manager->runtime : stc_runtime(L);
    if (STC_UNLIKELY(runtime->lock > 0)) stc_check_nesting(L, runtime);
    if (runtime->lock >= MOST_NESTED_CALLS) {
        stc_raise(L, "filters or functions of script-defined shapes are nested more than %d deep", MOST_NESTED_CALLS);
    }
    call->hooks = (StcHooks){.ignores = hook_ignores, .touch = hook_touch, .touch_at = hook_touch_at};
    call->L = L;
    call->manager = manager;
    call->filter = call->subject_count = 0;
    if (!manager) return;
    stc_check_alive(L, manager);
    call->hits_base = stc_world_clear_stacks(&manager->world).hits;
}

void stc_check_subject(lua_State *L, int index, const char *what) {
    if (!stc_to_body(L, index) && !stc_to_shape(L, index)) stc_raise_expected(L, index, what, "a shape or a body");
}

StcBody *stc_call_subject(StcCall *call, int index) {
    lua_State *L = call->L;
    StcSubject *subject = &call->subjects[call->subject_count++];
    StcBody *body = subject->body = stc_to_body(L, index);
    subject->index = index;
    if (body) {
        if ((body->flags & STC_BODY_SCRIPTED) &&
            ((body->flags & STC_BODY_UNPLACED) || body->block->definitions != stc_runtime(L)->definitions)) {
            stc_place_scripted(call, body);
            stc_end_call(call);
        }
        stc_body_refresh(body);
        return body;
    }
    const StcShape *shape = &((StcShapeObject *)lua_touserdata(L, index))->shape;
    body = subject->body = &subject->stand_in;
    stc_body_of_shape(body, shape);
    if (stc_is_scripted(shape)) {
        stc_place_scripted(call, body);
        stc_end_call(call);
        stc_body_of_shape(body, shape); /* which has its bounds now */
    } else if (stc_has_geometry(shape)) {
        /* A filter may give the shape other geometry. */
        stc_get_value(L, index, STC_SHAPE_PAYLOAD);
    }
    return body;
}

void stc_call_place_scripted(StcCall *call) {
    StcManager *manager = call->manager;
    StcWorld *world = &manager->world;
    if (!(world->derived.body_flags & STC_BODY_SCRIPTED) || manager->placing) return;
    if (manager->definitions != manager->runtime->definitions) {
        manager->definitions = manager->runtime->definitions;
        stc_world_recheck_definitions(world, manager->definitions);
    }
    manager->placing = true;
    /* From the end, since a query within a script moves the bodies that still wait towards the start. */
    for (uint32_t i = world->derived.stale.count; i > 0; i = stc_minu(i - 1, world->derived.stale.count)) {
        StcBody *body = stc_slot(world, world->derived.stale.items[i - 1])->body;
        if (body && stc_body_awaits_script(body) && !(body->flags & STC_BODY_DISABLED)) stc_place_scripted(call, body);
    }
    manager->placing = false;
    stc_end_call(call);
}

void stc_end_call(StcCall *call) {
    if (STC_LIKELY(call->hooks.status == STC_OK)) return;
    lua_State *L = call->L;
    if (call->manager && call->manager->finalized) {
        stc_finalize_manager(call->manager);
        stc_raise(L, "the manager was finalized");
    }
    if (call->hooks.status == STC_SCRIPT_FAILED) lua_error(L);
    if (call->hooks.status == STC_OUT_OF_MEMORY) stc_raise_out_of_memory(L);
    stc_raise(L, "more than the limit of %d pairs of bodies touch or nearly touch (are many at one place?)",
              STC_MAX_PAIRS);
}
