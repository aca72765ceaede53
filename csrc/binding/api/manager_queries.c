/* The manager's queries. */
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
    stc_push_triangle(L, &hit->hit);
    return STC_HIT_FIELDS;
}

static int push_cast(lua_State *L, bool found, const StcBodyHit *hit) {
    if (found) return stc_push_body_hit(L, hit);
    lua_pushnil(L);
    return 1;
}

static int finish_cast(StcCall *call, bool found, const StcBodyHit *hit) {
    stc_end_call(call);
    return push_cast(call->L, found, hit);
}

bool stc_cast_ray(lua_State *L, StcManager *manager, const StcRay *ray, int filter, StcBodyHit *hit) {
    StcFilter parts = filter ? stc_read_filter(L, filter, FILTER_ARGUMENT) : (StcFilter){0};
    StcCall call;
    stc_begin_call(L, &call, manager);
    StcQuery query = stc_begin_query(&call, &parts, NULL);
    bool found = stc_query_ray(&query, ray, hit);
    stc_end_call(&call);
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
    static const char *const names[STC_HIT_FIELDS] = {"body", "fraction", "x",  "y",     "z",
                                                      "nx",   "ny",       "nz", "shape", "triangle"};
    StcManager *manager = stc_self_manager(L);
    int index = 2;
    StcRay ray = stc_take_ray(L, &index);
    StcFilter filter = stc_read_filter(L, index, FILTER_ARGUMENT);
    lua_newtable(L);
    int flat = lua_gettop(L);
    StcCall call;
    stc_begin_call(L, &call, manager);
    StcQuery query = stc_begin_query(&call, &filter, NULL);
    stc_query_ray_all(&query, &ray);
    stc_end_call(&call);
    uint32_t count = manager->world.scratch.query_hits.count - call.hits_base;
    for (uint32_t i = 0; i < count; i++) {
        stc_append_record(L, flat, i,
                          stc_push_body_hit(L, &manager->world.scratch.query_hits.items[call.hits_base + i]));
    }
    stc_push_records(L, flat, count, names, STC_HIT_FIELDS);
    return 1;
}

static int l_sweep(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    stc_check_subject(L, 2, "argument 'a'");
    int index = 3;
    StcDvec move = stc_widen(stc_take_vec(L, &index, STC_VECTOR_NAMES("move", "dx", "dy", "dz")));
    StcFilter filter = stc_read_filter(L, index, FILTER_ARGUMENT);
    StcCall call;
    stc_begin_call(L, &call, manager);
    const StcBody *subject = stc_call_subject(&call, 2);
    for (uint32_t part = 0; part < subject->part_count; part++) {
        const StcShape *shape = stc_body_shape(subject, part);
        if (stc_is_bounded_convex(shape) || stc_is_scripted(shape)) continue;
        stc_raise(L, "argument 'a' must be bounded and convex: a %s can be hit, but not swept",
                  stc_shape_type_name(shape->type));
    }
    StcQuery query = stc_begin_query(&call, &filter, subject);
    StcBodyHit hit;
    return finish_cast(&call, stc_query_sweep(&query, move, &hit), &hit);
}

/* `subject` is a stack index. */
static int list_touching(lua_State *L, StcManager *manager, int subject, const StcFilter *filter) {
    lua_newtable(L);
    int list = lua_gettop(L);
    StcCall call;
    stc_begin_call(L, &call, manager);
    StcQuery query = stc_begin_query(&call, filter, stc_call_subject(&call, subject));
    uint32_t first = manager->world.scratch.query_ids.count;
    stc_query_touching(&query);
    stc_end_call(&call);
    lua_settop(L, list);
    stc_fill_with_bodies(L, 1, &manager->world, first);
    return 1;
}

static int l_query(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    stc_check_subject(L, 2, "argument 'a'");
    StcFilter filter = stc_read_filter(L, 3, FILTER_ARGUMENT);
    return list_touching(L, manager, 2, &filter);
}

static StcShape take_point(lua_State *L, int *index) {
    return (StcShape){.type = STC_SPHERE,
                      .sphere.center = stc_take_vec(L, index, STC_VECTOR_NAMES("point", "x", "y", "z"))};
}

static int l_query_point(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    int index = 2;
    StcShape point = take_point(L, &index);
    StcFilter filter = stc_read_filter(L, index, FILTER_ARGUMENT);
    /* A real shape, as the test of a script-defined one may be handed it. */
    stc_push_shape(L, &point);
    return list_touching(L, manager, lua_gettop(L), &filter);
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
    StcShape point = take_point(L, &index);
    double max_distance = read_max_distance(L, index);
    StcFilter filter = stc_read_filter(L, index + 1, FILTER_ARGUMENT);
    StcBody subject;
    stc_body_of_shape(&subject, &point);
    StcCall call;
    stc_begin_call(L, &call, manager);
    StcQuery query = stc_begin_query(&call, &filter, &subject);
    StcBodyHit hit;
    if (!stc_query_nearest(&query, max_distance, &hit)) return finish_cast(&call, false, NULL);
    stc_push_slot_body(L, 1, hit.slot);
    lua_pushnumber(L, hit.hit.fraction);
    return 2 + stc_push_vec(L, hit.hit.point);
}

const luaL_Reg stc_query_methods[] = {
    {"raycast", stc_l_raycast}, {"raycast_all", l_raycast_all}, {"sweep", l_sweep},
    {"query", l_query},         {"query_point", l_query_point}, {"nearest", l_nearest},
    {"move_by", stc_l_move_by}, {"draw", stc_l_draw},           {NULL, NULL},
};
