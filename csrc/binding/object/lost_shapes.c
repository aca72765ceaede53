#include "binding/object/lost_shapes.h"

#include "binding/object/manager.h"
#include "binding/object/shape_object.h"

/* Marks, among the lost shapes on top of the stack, those that the impacts name. */
static void mark_named_shapes(lua_State *L, const StcImpacts *impacts) {
    for (uint32_t i = 0; i < 2 * impacts->count; i++) {
        const StcImpact *impact = &impacts->items[i / 2];
        (void)lua_rawgetp(L, -1, i % 2 ? impact->local_a : impact->local_b);
        StcShapeObject *object = lua_touserdata(L, -1);
        if (object) object->marked = true;
        lua_pop(L, 1);
    }
}

void stc_drop_lost_shapes(lua_State *L, int index) {
    StcManager *manager = lua_touserdata(L, index);
    if (manager->lost_shapes == 0) return;
    stc_get_value(L, index, STC_MANAGER_LOST_SHAPES);
    mark_named_shapes(L, &manager->world.lasting.meetings);
    if (manager->checking) mark_named_shapes(L, &manager->world.lasting.impacts);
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
    size_t impacts = (size_t)manager->world.lasting.impacts.count + manager->world.lasting.meetings.count;
    if (impacts == 0) return;
    stc_get_value(L, index, STC_MANAGER_LOST_SHAPES);
    lua_pushvalue(L, shape);
    lua_rawsetp(L, -2, lua_touserdata(L, shape));
    lua_pop(L, 1);
    /* At most two for each impact stay, so a pass over the impacts comes seldom enough to cost a removal little. */
    if (++manager->lost_shapes > 4 * impacts) stc_drop_lost_shapes(L, index);
}
