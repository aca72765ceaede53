/* Wireframes: manager:draw(fn) and core.get_wireframe(shape).
 *
 * Scripts run between the lines and may change anything. So what is drawn is a copy of the shape, with its geometry
 * anchored on the stack, and drawing holds nothing that an error could leak. */
#include "binding/api/methods.h"
#include "binding/object/body_object.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "binding/script/call.h"

typedef struct {
    lua_State *L;
    lua_Integer length; /* of the list on top of the stack */
} LineList;

static void append_line(void *context, StcDvec from, StcDvec to) {
    LineList *list = context;
    for (int k = 0; k < 6; k++) {
        lua_pushnumber(list->L, k < 3 ? from.raw[k] : to.raw[k - 3]);
        lua_rawseti(list->L, -2, ++list->length);
    }
}

/* core.get_wireframe(shape) -> { x1, y1, z1, x2, y2, z2, ... } */
int stc_l_get_wireframe(lua_State *L) {
    if (!stc_to_shape(L, 1)) stc_raise_expected(L, 1, "argument 'shape'", "a shape");
    StcCall call;
    stc_begin_call(L, &call, NULL);
    StcShape shape = *stc_body_shape(stc_call_subject(&call, 1), 0);
    stc_end_call(&call);
    stc_get_value(L, 1, STC_SHAPE_PAYLOAD);
    lua_newtable(L);
    stc_shape_draw(&shape, append_line, &(LineList){L, 0});
    return 1;
}

/* The stack of manager:draw. */
enum { DRAW_MANAGER = 1, DRAW_FUNCTION, DRAW_BODIES, DRAW_BODY };

typedef struct {
    lua_State *L;
    bool touching;
} Pen;

static void call_with_line(void *context, StcDvec from, StcDvec to) {
    const Pen *pen = context;
    lua_State *L = pen->L;
    lua_pushvalue(L, DRAW_FUNCTION);
    stc_push_vec(L, from);
    stc_push_vec(L, to);
    lua_pushvalue(L, DRAW_BODY);
    lua_pushboolean(L, pen->touching);
    lua_call(L, 8, 0);
}

static bool is_drawn(const StcBody *body, const StcWorld *world, uint32_t part) {
    return body->world == world && !(body->flags & STC_BODY_DISABLED) && part < body->part_count;
}

static void draw_body(lua_State *L, const StcWorld *world) {
    const StcBody *body = stc_to_body(L, DRAW_BODY);
    /* Shapes that are added on the way wait for the next call, so that this one ends. */
    for (uint32_t part = 0, count = body->part_count; part < count && is_drawn(body, world, part); part++) {
        StcCall call;
        stc_begin_call(L, &call, NULL);
        stc_call_subject(&call, DRAW_BODY);
        stc_end_call(&call);
        if (!is_drawn(body, world, part)) return;
        StcShape shape = *stc_body_shape(body, part);
        stc_call_push_shape(&call, body, part);
        stc_shape_draw(&shape, call_with_line, &(Pen){L, stc_slot(world, body->slot)->entered > 0});
        lua_settop(L, DRAW_BODY);
    }
}

/* manager:draw(fn) */
int stc_l_draw(lua_State *L) {
    StcWorld *world = &stc_self_manager(L)->world;
    stc_check_function(L, DRAW_FUNCTION, "argument 'fn'");
    stc_check_nesting(L, stc_runtime(L));
    lua_settop(L, DRAW_FUNCTION);
    lua_createtable(L, (int)world->lasting.body_count, 0);
    uint32_t first = world->scratch.query_ids.count;
    if (!stc_world_list_bodies(world, (StcIdRange){0})) stc_raise_out_of_memory(L);
    uint32_t count = world->scratch.query_ids.count - first;
    stc_fill_with_bodies(L, DRAW_MANAGER, world, first);
    for (uint32_t i = 1; i <= count; i++) {
        (void)lua_rawgeti(L, DRAW_BODIES, i);
        draw_body(L, world);
        lua_settop(L, DRAW_BODIES);
    }
    return 0;
}
