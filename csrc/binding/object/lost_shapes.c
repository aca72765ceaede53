#include "binding/object/lost_shapes.h"

#include "binding/object/manager.h"
#include "binding/object/shape_object.h"
#include "world/impacts.h"

/* Marks the two among the lost shapes on top of the stack. */
static void mark_shapes_met(lua_State *L, const StcShapesMet *met) {
    for (int side = 0; side < 2; side++) {
        (void)lua_rawgetp(L, -1, side ? met->local_a : met->local_b);
        StcShapeObject *object = lua_touserdata(L, -1);
        if (object) object->marked = true;
        lua_pop(L, 1);
    }
}

static void mark_named_shapes(lua_State *L, const StcWorld *world, const StcImpacts *impacts, bool delivered_too) {
    for (uint32_t i = 0; i < impacts->count; i++) {
        const StcImpact *impact = &impacts->items[i];
        if (!delivered_too && (impact->delivered || !stc_impact_holds(world, impact))) continue;
        mark_shapes_met(L, &impact->first);
        for (uint32_t k = 0; k < impact->met_count; k++) mark_shapes_met(L, &world->lasting.met.items[impact->met + k]);
    }
}

void stc_drop_lost_shapes(lua_State *L, int index) {
    StcManager *manager = lua_touserdata(L, index);
    if (manager->lost_shapes == 0) return;
    stc_get_value(L, index, STC_MANAGER_LOST_SHAPES);
    mark_named_shapes(L, &manager->world, &manager->world.lasting.meetings, false);
    mark_named_shapes(L, &manager->world, &manager->world.lasting.impacts, manager->checking);
    manager->lost_shapes = 0;
    for (lua_pushnil(L); lua_next(L, -2);) {
        StcShapeObject *object = lua_touserdata(L, -1);
        lua_pop(L, 1);
        manager->lost_shapes += object->marked;
        if (!object->marked) {
            lua_pushvalue(L, -1);
            lua_pushnil(L);
            lua_rawset(L, -4);
        }
        object->marked = false;
    }
    lua_pop(L, 1);
}

void stc_keep_lost_shape(lua_State *L, int index, int shape) {
    StcManager *manager = lua_touserdata(L, index);
    const StcLasting *lasting = &manager->world.lasting;
    size_t impacts = (size_t)lasting->impacts.count + lasting->meetings.count + lasting->met.count;
    if (impacts == 0) return;
    stc_get_value(L, index, STC_MANAGER_LOST_SHAPES);
    lua_pushvalue(L, shape);
    lua_rawsetp(L, -2, lua_touserdata(L, shape));
    lua_pop(L, 1);
    /* At most two for each impact stay, so a pass over the impacts comes seldom enough to cost a removal little. */
    if (++manager->lost_shapes > 4 * impacts) stc_drop_lost_shapes(L, index);
}
