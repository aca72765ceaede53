/* Wireframes: manager:draw(fn, filter) and core.get_wireframe(shape).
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
enum { DRAW_MANAGER = 1, DRAW_FUNCTION, DRAW_FILTER, DRAW_BODIES, DRAW_BODY };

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

/* Fills the list of bodies, and returns their count. The whole filter is asked before the first line is drawn. */
static uint32_t list_bodies_to_draw(lua_State *L, StcManager *manager) {
    StcWorld *world = &manager->world;
    StcFilter filter = stc_read_filter(L, DRAW_FILTER, "argument 'filter'");
    if (manager->finalized) return 0;
    StcCall call;
    stc_begin_call(L, &call, manager);
    StcQuery query = stc_begin_listing(&call, &filter);
    StcIds *ids = &world->scratch.query_ids;
    uint32_t first = ids->count, end = first;
    if (!stc_world_list_bodies(world, query.selector)) stc_raise_out_of_memory(L);
    for (uint32_t i = first, listed = ids->count; i < listed && call.hooks.status == STC_OK; i++) {
        uint32_t slot = ids->items[i];
        const StcBody *body = stc_slot(world, slot)->body;
        if (!is_drawn(body, world, 0) || !stc_filter_admits(&query, slot)) continue;
        if (!call.hooks.accept || call.hooks.accept(&call.hooks, body)) stc_world_set_id(world, end++, slot);
    }
    stc_end_call(&call);
    (void)stc_world_pop_ids(world, end);
    lua_settop(L, DRAW_BODIES);
    stc_fill_with_bodies(L, DRAW_MANAGER, world, first);
    return end - first;
}

/* manager:draw(fn, filter) */
int stc_l_draw(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    const StcWorld *world = &manager->world;
    stc_check_function(L, DRAW_FUNCTION, "argument 'fn'");
    stc_check_nesting(L, stc_runtime(L));
    stc_refuse_second_type(L, DRAW_FILTER + 1);
    lua_settop(L, DRAW_FILTER);
    lua_createtable(L, lua_isnil(L, DRAW_FILTER) ? (int)world->lasting.body_count : 0, 0);
    uint32_t count = list_bodies_to_draw(L, manager);
    for (uint32_t i = 1; i <= count; i++) {
        (void)lua_rawgeti(L, DRAW_BODIES, i);
        draw_body(L, world);
        lua_settop(L, DRAW_BODIES);
    }
    return 0;
}
