/* The manager's queries. */
#include "binding/api/journal.h"
#include "binding/api/methods.h"
#include "binding/api/move_by.h"
#include "binding/api/questions.h"
#include "binding/object/body_object.h"
#include "binding/object/body_parts.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/tables.h"
#include "binding/script/call.h"

#define FILTER_ARGUMENT "argument 'filter'"

int stc_push_body_hit(lua_State *L, const StcBodyHit *hit) {
    stc_push_slot_body(L, 1, hit->slot);
    stc_push_hit(L, &hit->hit);
    stc_push_local_shape(L, -8, hit->part);
    stc_push_triangle(L, hit->hit.triangle);
    return STC_HIT_FIELDS;
}

static int push_cast(lua_State *L, bool found, const StcBodyHit *hit) {
    if (found) return stc_push_body_hit(L, hit);
    lua_pushnil(L);
    return 1;
}

static bool is_type_value(int kind) { return kind == LUA_TSTRING || kind == LUA_TNUMBER; }

static _Noreturn void raise_second_type(lua_State *L, int index) {
    stc_raise(L, FILTER_ARGUMENT " is followed by %s: several types go in one list, such as { a, b }",
              stc_describe(L, index));
}

/* `raycast(a, b, "wall", "door")` would drop the doors in silence, and so it would a list of types there. */
void stc_refuse_second_type(lua_State *L, int index) {
    int kind = lua_type(L, index);
    if (STC_LIKELY(kind <= LUA_TNIL)) return;
    if (kind == LUA_TTABLE) {
        kind = lua_rawgeti(L, index, 1);
        lua_pop(L, 1);
    }
    if (is_type_value(kind) || stc_is_any(L, index)) raise_second_type(L, index);
}

static StcFilter read_query_filter(lua_State *L, int index) {
    stc_refuse_second_type(L, index + 1);
    return stc_read_filter(L, index, FILTER_ARGUMENT);
}

static StcFilter read_cast_filter(lua_State *L, int index) {
    stc_refuse_second_type(L, index + 1);
    return stc_read_cast_filter(L, index, FILTER_ARGUMENT);
}

/* Pushes the list to fill, for a call whose filter is at `index`. It comes first, as reading a filter pushes its parts.
 */
static int push_list(lua_State *L, int index) {
    lua_settop(L, index + 1);
    if (is_type_value(lua_type(L, index + 1))) raise_second_type(L, index + 1);
    return stc_push_out(L, index + 1);
}

static int filter_of(int list) { return list - 2; }

/* The place of a filter that was left out may hold something else by now. */
static int place_if_given(const StcFilter *filter, int index) {
    return filter->selector.first || filter->function || filter->ignore || filter->from_inside ? index : 0;
}

static void push_listed_hit(lua_State *L, const void *hits, uint32_t i) {
    stc_push_body_hit(L, (const StcBodyHit *)hits + i);
}

static int return_hits(StcCall *call, int list, StcDvec from, StcDvec move) {
    static const char *const names[STC_HIT_FIELDS] = {"body", "fraction", "x",  "y",     "z",
                                                      "nx",   "ny",       "nz", "shape", "triangle"};
    static const StcRecordKind kind = {names, STC_HIT_FIELDS, push_listed_hit};
    stc_end_call(call);
    const StcWorld *world = &call->manager->world;
    uint32_t count = world->scratch.query_hits.count - call->hits_base;
    const StcBodyHit *hits = count > 0 ? world->scratch.query_hits.items + call->hits_base : NULL;
    if (STC_UNLIKELY(call->manager->is_watched))
        stc_log_hits(call, &(StcInquiry){from, move, filter_of(list), 0}, hits, count);
    lua_settop(call->L, list);
    stc_fill_with_records(call->L, list, &kind, hits, count);
    return 1;
}

bool stc_cast_ray(lua_State *L, StcManager *manager, const StcRay *ray, int filter, StcBodyHit *hit) {
    StcFilter parts = filter ? read_cast_filter(L, filter) : (StcFilter){0};
    StcCall call;
    stc_begin_call(L, &call, manager);
    StcQuery query = stc_begin_query(&call, &parts, NULL);
    bool found = stc_query_ray(&query, ray, hit);
    stc_end_call(&call);
    if (STC_UNLIKELY(manager->is_watched)) {
        stc_log_hits(&call, &(StcInquiry){ray->from, ray->delta, place_if_given(&parts, filter), 0}, hit, found);
    }
    return found;
}

int stc_l_raycast(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    int index = 2;
    StcRay ray = stc_take_ray(L, &index);
    StcBodyHit hit;
    return push_cast(L, stc_cast_ray(L, manager, &ray, index, &hit), &hit);
}

static int l_raycast_all(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    int index = 2;
    StcRay ray = stc_take_ray(L, &index);
    int list = push_list(L, index);
    StcFilter filter = stc_read_cast_filter(L, index, FILTER_ARGUMENT);
    StcCall call;
    stc_begin_call(L, &call, manager);
    StcQuery query = stc_begin_query(&call, &filter, NULL);
    stc_query_ray_all(&query, &ray);
    return return_hits(&call, list, ray.from, ray.delta);
}

static StcDvec take_sweep(lua_State *L, int *index) {
    stc_check_subject(L, 2, "argument 'a'");
    *index = 3;
    return stc_widen(stc_take_vec(L, index, STC_VECTOR_NAMES("move", "dx", "dy", "dz")));
}

static StcQuery begin_sweep(lua_State *L, StcCall *call, StcManager *manager, const StcFilter *filter) {
    stc_begin_call(L, call, manager);
    const StcBody *subject = stc_call_subject(call, 2);
    for (uint32_t part = 0; part < subject->part_count; part++) {
        const StcShape *shape = stc_body_shape(subject, part);
        if (stc_is_bounded_convex(shape) || stc_is_scripted(shape)) continue;
        stc_raise(L, "argument 'a' must be bounded and convex: a %s can be hit, but not swept",
                  stc_shape_type_name(shape->type));
    }
    return stc_begin_query(call, filter, subject);
}

static int l_sweep(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    int index = 0;
    StcDvec move = take_sweep(L, &index);
    StcFilter filter = read_cast_filter(L, index);
    StcCall call;
    StcQuery query = begin_sweep(L, &call, manager, &filter);
    StcBodyHit hit;
    bool found = stc_query_sweep(&query, move, &hit);
    stc_end_call(&call);
    if (STC_UNLIKELY(manager->is_watched)) {
        stc_log_hits(&call, &(StcInquiry){.move = move, .filter = place_if_given(&filter, index)}, &hit, found);
    }
    return push_cast(L, found, &hit);
}

static int l_sweep_all(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    int index = 0;
    StcDvec move = take_sweep(L, &index);
    int list = push_list(L, index);
    StcFilter filter = stc_read_cast_filter(L, index, FILTER_ARGUMENT);
    StcCall call;
    StcQuery query = begin_sweep(L, &call, manager, &filter);
    stc_query_sweep_all(&query, move);
    return return_hits(&call, list, stc_dvec(0, 0, 0), move);
}

static int return_touching(StcCall *call, const StcFilter *filter, const StcBody *subject, int list) {
    StcWorld *world = &call->manager->world;
    StcQuery query = stc_begin_query(call, filter, subject);
    uint32_t first = world->scratch.query_ids.count;
    stc_query_touching(&query);
    stc_end_call(call);
    if (STC_UNLIKELY(call->manager->is_watched)) {
        StcDvec point = stc_widen(call->subject_count > 0 ? stc_vec3(0, 0, 0) : stc_body_shape(subject, 0)->anchor);
        stc_log_touching(call, &(StcInquiry){.from = point, .filter = filter_of(list)}, first);
    }
    lua_settop(call->L, list);
    stc_fill_with_bodies(call->L, 1, world, first);
    return 1;
}

static int l_query(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    stc_check_subject(L, 2, "argument 'a'");
    int list = push_list(L, 3);
    StcFilter filter = stc_read_filter(L, 3, FILTER_ARGUMENT);
    StcCall call;
    stc_begin_call(L, &call, manager);
    return return_touching(&call, &filter, stc_call_subject(&call, 2), list);
}

static vec3s take_point(lua_State *L, int *index) {
    return stc_take_vec(L, index, STC_VECTOR_NAMES("point", "x", "y", "z"));
}

static int l_query_point(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    int index = 2;
    StcShape point = {.type = STC_SPHERE, .sphere.center = take_point(L, &index)};
    int list = push_list(L, index);
    StcFilter filter = stc_read_filter(L, index, FILTER_ARGUMENT);
    StcCall call;
    StcBody subject;
    stc_body_of_shape(&subject, &point);
    stc_begin_call(L, &call, manager);
    return return_touching(&call, &filter, &subject, list);
}

static double read_max_distance(lua_State *L, int index) {
    const char *what = "argument 'max_distance'";
    if (lua_isnoneornil(L, index)) return INFINITY;
    if (lua_tonumber(L, index) > STC_MAX_COORDINATE)
        stc_raise_expected(L, index, what, "at most 1e6, or nil for no limit");
    stc_read_size(L, index, what);
    return lua_tonumber(L, index);
}

static int l_nearest(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    int index = 2;
    vec3s point = take_point(L, &index);
    double max_distance = read_max_distance(L, index);
    StcFilter filter = read_query_filter(L, index + 1);
    StcCall call;
    stc_begin_call(L, &call, manager);
    StcQuery query = stc_begin_query(&call, &filter, NULL);
    stc_choose_kinds(&query, UINT32_MAX); /* it may have to pass the whole world, unlike other queries */
    StcBodyHit hit;
    bool found = stc_query_nearest(&query, point, max_distance, &hit);
    stc_end_call(&call);
    if (STC_UNLIKELY(manager->is_watched)) {
        StcInquiry inquiry = {.from = stc_widen(point),
                              .filter = place_if_given(&filter, index + 1),
                              .figure = isinf(max_distance) ? -1 : max_distance};
        stc_log_hits(&call, &inquiry, &hit, found);
    }
    if (!found) return push_cast(L, false, NULL);
    stc_push_slot_body(L, 1, hit.slot);
    lua_pushnumber(L, hit.hit.fraction);
    return 2 + stc_push_vec(L, hit.hit.point);
}

static bool has_only_scripted_shapes(const StcBody *body) {
    for (uint32_t part = 0; part < body->part_count; part++) {
        if (!stc_is_scripted(stc_body_shape(body, part))) return false;
    }
    return body->part_count > 0;
}

static int l_fits(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    stc_read_body(L, 2, "argument 'body'");
    int index = 3;
    vec3s position = stc_take_vec(L, &index, STC_VECTOR_NAMES("position", "x", "y", "z"));
    StcFilter filter = read_query_filter(L, index);
    StcCall call;
    stc_begin_call(L, &call, manager);
    const StcBody *subject = stc_call_subject(&call, 2);
    if (has_only_scripted_shapes(subject))
        stc_raise(L, "argument 'body' has only script-defined shapes, which have no depth");
    StcQuery query = stc_begin_query(&call, &filter, subject);
    bool fits = stc_query_fits(&query, position);
    stc_end_call(&call);
    if (STC_UNLIKELY(manager->is_watched)) {
        StcDvec offset = stc_sub(stc_widen(position), stc_widen(subject->transform.position));
        stc_log_hits(&call, &(StcInquiry){.from = offset, .filter = place_if_given(&filter, index), .figure = fits},
                     NULL, 0);
    }
    lua_pushboolean(L, fits);
    return 1;
}

const luaL_Reg stc_query_methods[] = {
    {"raycast", stc_l_raycast}, {"raycast_all", l_raycast_all}, {"sweep", l_sweep},     {"sweep_all", l_sweep_all},
    {"query", l_query},         {"query_point", l_query_point}, {"nearest", l_nearest}, {"fits", l_fits},
    {"move_by", stc_l_move_by}, {"draw", stc_l_draw},           {NULL, NULL},
};
