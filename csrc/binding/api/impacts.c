/* Checks nest, so the managers that show impacts form a stack: STC_SHARED_DELIVERING. An error leaves its entries on
 * top, where the next check takes them off. */
#include "binding/api/impacts.h"

#include "binding/api/methods.h"
#include "binding/api/questions.h"
#include "binding/object/body_parts.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/tables.h"

uint32_t stc_begin_showing(lua_State *L) {
    StcRuntime *runtime = stc_runtime(L);
    stc_push_shared(L, STC_SHARED_DELIVERING);
    int stack = lua_gettop(L);
    for (; runtime->delivering > 0; runtime->delivering--, lua_settop(L, stack)) {
        if (lua_rawgeti(L, stack, runtime->delivering) != LUA_TNIL && stc_is_checking(L, stack + 1)) break;
    }
    lua_pushvalue(L, 1);
    lua_rawseti(L, stack, (lua_Integer)runtime->delivering + 1);
    lua_settop(L, stack - 1);
    return runtime->delivering++;
}

void stc_end_showing(lua_State *L, uint32_t depth) {
    stc_runtime(L)->delivering = depth;
    for (int side = 0; side < 2; side++) {
        lua_pushnil(L);
        stc_set_value(L, 1, STC_MANAGER_IMPACT_SHAPE + side);
    }
}

/* Pushes a shape that the body at `body` had at the impact, or nil if it has been lost since the body left. */
static void push_shape_met(lua_State *L, int manager, int body, const StcShape *local, uint32_t part) {
    const StcBody *core = lua_touserdata(L, body);
    if (part >= core->part_count || stc_body_parts(core)[part].local != local) part = stc_body_find_part(core, local);
    if (part != STC_NONE) {
        stc_push_local_shape(L, body, part);
        return;
    }
    stc_get_value(L, manager, STC_MANAGER_LOST_SHAPES);
    (void)lua_rawgetp(L, -1, local);
    lua_remove(L, -2);
}

static const StcBody *show_side(lua_State *L, uint32_t slot, const StcShape *local, uint32_t part, int value) {
    stc_push_slot_body(L, 1, slot);
    const StcBody *body = lua_touserdata(L, -1);
    push_shape_met(L, 1, lua_gettop(L), local, part);
    stc_set_value(L, 1, value);
    lua_pop(L, 1);
    return body;
}

/* Copied, since the callback may remove the bodies or their shapes before it asks. */
void stc_show_impact(lua_State *L, StcManager *manager, const StcImpact *impact) {
    const StcShapesMet *first = &impact->first;
    manager->impact.a = show_side(L, impact->a, first->local_a, first->part_a, STC_MANAGER_IMPACT_SHAPE);
    manager->impact.b = show_side(L, impact->b, first->local_b, first->part_b, STC_MANAGER_IMPACT_SHAPE + 1);
    manager->impact.copy = *impact;
}

typedef struct {
    const StcManager *manager; /* or NULL */
    int index;
    bool turned; /* argument 1 is the impact's `b` */
} Showing;

/* Pushes the manager, if there is one. */
static Showing find_showing(lua_State *L) {
    uint32_t depth = stc_runtime(L)->delivering;
    if (STC_LIKELY(depth == 0)) return (Showing){0};
    const StcBody *a = stc_to_body(L, 1), *b = stc_to_body(L, 2);
    if (!a || !b) return (Showing){0};
    stc_push_shared(L, STC_SHARED_DELIVERING);
    int stack = lua_gettop(L);
    for (; depth > 0; depth--, lua_settop(L, stack)) {
        if (lua_rawgeti(L, stack, depth) == LUA_TNIL) continue;
        const StcManager *manager = lua_touserdata(L, -1);
        bool turned = manager->impact.a == b && manager->impact.b == a;
        if (!(turned || (manager->impact.a == a && manager->impact.b == b)) || !stc_is_checking(L, stack + 1)) continue;
        return (Showing){manager, stack + 1, turned};
    }
    lua_pop(L, 1);
    return (Showing){0};
}

static int push_first_shapes(lua_State *L, const Showing *showing) {
    stc_get_value(L, showing->index, STC_MANAGER_IMPACT_SHAPE + showing->turned);
    stc_get_value(L, showing->index, STC_MANAGER_IMPACT_SHAPE + !showing->turned);
    return 2;
}

int stc_push_impact_contact(lua_State *L) {
    Showing showing = find_showing(L);
    if (!showing.manager) return 0;
    const StcImpact *impact = &showing.manager->impact.copy;
    lua_pushnumber(L, 0);
    stc_push_vec(L, impact->point);
    stc_push_vec(L, stc_add_scaled(stc_dvec(0, 0, 0), impact->normal, showing.turned ? -1 : 1));
    push_first_shapes(L, &showing);
    stc_push_triangle(L, showing.turned ? impact->triangle_b : impact->triangle_a);
    stc_push_triangle(L, showing.turned ? impact->triangle_a : impact->triangle_b);
    return 11;
}

int stc_push_impact_shapes(lua_State *L) {
    Showing showing = find_showing(L);
    if (!showing.manager) return 0;
    lua_newtable(L);
    int flat = lua_gettop(L);
    uint32_t count = 1;
    stc_append_record(L, flat, 0, push_first_shapes(L, &showing));
    const StcImpact *impact = &showing.manager->impact.copy;
    const StcShapesMetList *list = &showing.manager->world.lasting.met; /* empty after `clear` */
    for (uint32_t i = 1; i < impact->met_count && impact->met + i < list->count; i++, lua_settop(L, flat)) {
        const StcShapesMet *met = &list->items[impact->met + i];
        push_shape_met(L, showing.index, 1 + showing.turned, met->local_a, met->part_a);
        push_shape_met(L, showing.index, 2 - showing.turned, met->local_b, met->part_b);
        if (showing.turned) lua_insert(L, -2);
        if (!lua_isnil(L, -1) && !lua_isnil(L, -2)) stc_append_record(L, flat, count++, 2);
    }
    stc_push_records(L, flat, count, NULL, 2);
    return 1;
}

int stc_l_get_impact(lua_State *L) {
    stc_self_body(L);
    stc_read_body(L, 2, "argument 'b'");
    Showing showing = find_showing(L);
    if (!showing.manager || showing.manager->impact.copy.cause != STC_ON_PATH) {
        lua_pushnil(L);
        return 1;
    }
    const StcImpact *impact = &showing.manager->impact.copy;
    lua_pushnumber(L, impact->first.fraction);
    return 1 + stc_push_vec(L, stc_widen(showing.turned ? impact->at_b : impact->at_a));
}
