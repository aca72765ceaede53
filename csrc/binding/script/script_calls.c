/* Running the functions of script-defined shapes. Their arguments have to be allocated, so all of that happens within
 * stc_l_place_parts and stc_l_test_parts, under one protected and locked call. The first argument of these two is the
 * name of the public function, for their errors. */
#include "binding/object/body_object.h"
#include "binding/object/body_parts.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/tables.h"
#include "binding/script/script_shapes.h"
#include "shape/placement.h"

/* Nested calls share the upvalue, so this comes right before each error. */
static void take_callers_name(lua_State *L) {
    lua_pushvalue(L, 1);
    lua_replace(L, STC_UP_NAME);
}

/* Replaces the params on top of the stack, which the function may change, with their transformed form. */
static void transform_params(lua_State *L, uint32_t type, const StcTransform *transform) {
    stc_push_definition(L, type, STC_DEFINITION_TRANSFORM);
    lua_insert(L, -2);
    stc_push_array(L, transform->position.raw, 3);
    stc_push_array(L, transform->scale.raw, 3);
    stc_push_array(L, transform->orientation.raw, 4);
    lua_call(L, 4, 1);
    if (lua_type(L, -1) != LUA_TTABLE) {
        const char *got = stc_describe(L, -1), *name = stc_push_shape_type_name(L, type);
        take_callers_name(L);
        stc_raise(L, "the transform function of '%s' must return a table, got %s", name, got);
    }
    stc_push_copy(L, -1, true);
    lua_remove(L, -2);
}

static StcBox bounds_of(lua_State *L, int shape) {
    uint32_t type = stc_to_shape(L, shape)->shape.type;
    stc_push_definition(L, type, STC_DEFINITION_BOUNDS);
    stc_get_value(L, shape, STC_SHAPE_PAYLOAD);
    stc_push_copy(L, -1, true);
    lua_remove(L, -2);
    lua_call(L, 1, 6);
    float numbers[6];
    for (int i = 0; i < 6; i++) {
        double number = lua_tonumber(L, i - 6);
        bool ok = lua_type(L, i - 6) == LUA_TNUMBER && fabs(number) <= STC_MAX_MAGNITUDE;
        numbers[i] = ok ? (float)number : 0;
        if (ok && (i < 3 || numbers[i - 3] <= numbers[i])) continue;
        const char *got = stc_describe(L, i - 6), *name = stc_push_shape_type_name(L, type);
        take_callers_name(L);
        stc_raise(L, "the bounds function of '%s' must return six finite numbers, min then max, got %s as result %d",
                  name, got, i + 1);
    }
    lua_pop(L, 6);
    return (StcBox){stc_vec3(numbers[0], numbers[1], numbers[2]), stc_vec3(numbers[3], numbers[4], numbers[5])};
}

/* Replaces the shape on top of the stack with a transformed copy. `inner` may be NULL. */
static StcShapeObject *transform_shape(lua_State *L, const StcTransform *inner, const StcTransform *outer) {
    int source = lua_gettop(L);
    StcShapeObject *copy = stc_push_shape_like(L, &stc_to_shape(L, source)->shape, source);
    stc_get_value(L, -1, STC_SHAPE_PAYLOAD);
    stc_push_copy(L, -1, true);
    if (inner) transform_params(L, copy->shape.type, inner);
    transform_params(L, copy->shape.type, outer);
    stc_set_value(L, source + 1, STC_SHAPE_PAYLOAD);
    lua_pop(L, 1);
    lua_replace(L, source);
    return copy;
}

static void place_body(lua_State *L, int index, StcBody *body) {
    lua_newtable(L);
    for (uint32_t part = 0; part < body->part_count; part++) {
        if (!stc_is_scripted(stc_body_shape(body, part))) continue;
        stc_push_local_shape(L, index, part);
        transform_shape(L, stc_body_part_pose(body, part), &body->transform)->used = true;
        stc_body_place_part(body, part, bounds_of(L, lua_gettop(L)));
        lua_rawseti(L, -2, (lua_Integer)part + 1);
    }
    stc_set_placed_shapes(L, index);
}

/* (name, body) places it; (name, shape) finds its bounds; (name, shape, transform) returns a transformed copy. */
int stc_l_place_parts(lua_State *L) {
    StcBody *body = stc_to_body(L, 2);
    const StcTransform *transform = lua_touserdata(L, 3);
    lua_settop(L, 2);
    if (body) {
        place_body(L, 2, body);
    } else if (transform) {
        transform_shape(L, NULL, transform);
    } else {
        stc_set_script_bounds(stc_to_shape(L, 2), bounds_of(L, 2));
    }
    return 1;
}

static uint32_t push_operand(lua_State *L, int index) {
    if (stc_to_body(L, index)) {
        stc_push_world_shape(L, index, (uint32_t)lua_tointeger(L, index + 1));
    } else if (lua_islightuserdata(L, index)) {
        stc_push_shape(L, lua_touserdata(L, index));
    } else {
        lua_pushvalue(L, index);
    }
    return stc_to_shape(L, -1)->shape.type;
}

static uint32_t push_part_under(lua_State *L, int index, const StcTransform *transform) {
    uint32_t part = (uint32_t)lua_tointeger(L, index + 1);
    const StcBody *body = stc_to_body(L, index);
    const StcShape *local = stc_body_parts(body)[part].local;
    stc_push_local_shape(L, index, part);
    if (stc_is_scripted(local)) return transform_shape(L, stc_body_part_pose(body, part), transform)->shape.type;
    StcShape shape;
    stc_shape_transform(local, stc_body_part_pose(body, part), transform, &shape);
    stc_push_shape_like(L, &shape, -1);
    lua_remove(L, -2);
    return shape.type;
}

/* (name, a, part of a, b, part of b, transform of a) -> whether they touch */
int stc_l_test_parts(lua_State *L) {
    const StcTransform *transform = lua_touserdata(L, 6);
    uint32_t a = transform ? push_part_under(L, 2, transform) : push_operand(L, 2), b = push_operand(L, 4);
    stc_push_shape_test(L, a, b);
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        lua_insert(L, -2);
        stc_push_shape_test(L, b, a);
    }
    if (lua_isnil(L, -1)) {
        const char *name_a = stc_push_shape_type_name(L, a), *name_b = stc_push_shape_type_name(L, b);
        take_callers_name(L);
        stc_raise(L, "no collision test between '%s' and '%s' (add one with stc.add_collision_test)", name_a, name_b);
    }
    lua_insert(L, -3);
    lua_call(L, 2, 1);
    return 1;
}

static void push_helper(lua_State *L, StcShared which) {
    stc_push_shared(L, which);
    lua_pushvalue(L, STC_UP_NAME);
}

void stc_place_scripted(StcCall *call, StcBody *body) {
    if (call->hooks.status != STC_OK || (body->flags & STC_BODY_PLACING)) return;
    push_helper(call->L, STC_SHARED_PLACE_PARTS);
    stc_call_push_body(call, body);
    stc_body_begin_placing(body);
    bool placed = stc_call_script(call, 2, 0);
    stc_body_end_placing(body, placed, stc_runtime(call->L)->definitions);
}

/* The point of query_point is no subject, and gets an object only here, so that other such queries make no garbage. */
static void push_side(const StcCall *call, const StcBody *body, uint32_t part) {
    if (body->world || call->subject_count > 0) {
        stc_call_push_body(call, body);
    } else {
        lua_pushlightuserdata(call->L, (void *)stc_body_shape(body, part));
    }
    lua_pushinteger(call->L, part);
}

bool stc_test_scripted(StcCall *call, const StcBody *a, uint32_t part_a, const StcTransform *transform,
                       const StcBody *b, uint32_t part_b) {
    lua_State *L = call->L;
    if (call->hooks.status != STC_OK) return false;
    push_helper(L, STC_SHARED_TEST_PARTS);
    push_side(call, a, part_a);
    push_side(call, b, part_b);
    lua_pushlightuserdata(L, (void *)transform);
    return stc_ask_script(call, 6);
}

void stc_push_transformed_scripted(lua_State *L, int index, const StcTransform *transform) {
    StcCall call;
    stc_begin_call(L, &call, NULL);
    push_helper(L, STC_SHARED_PLACE_PARTS);
    lua_pushvalue(L, index);
    lua_pushlightuserdata(L, (void *)transform);
    stc_call_script(&call, 3, 1);
    stc_end_call(&call);
}
