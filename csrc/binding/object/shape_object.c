#include "binding/object/shape_object.h"

#include "binding/runtime/arguments.h"

StcShapeObject *stc_push_shape(lua_State *L, const StcShape *shape) {
    StcShapeObject contents = {.shape = *shape};
    StcShapeObject *object = stc_new_userdata(L, sizeof *object, STC_SHAPE_VALUES);
    *object = contents;
    lua_pushvalue(L, STC_UP_SHAPE_META);
    lua_setmetatable(L, -2);
    return object;
}

StcShapeObject *stc_push_shape_like(lua_State *L, const StcShape *shape, int source) {
    /* Taken first: during the allocation a finalizer could give the source other geometry. */
    source = lua_absindex(L, source);
    for (int value = 1; value <= STC_SHAPE_VALUES; value++) stc_get_value(L, source, value);
    StcShapeObject *object = stc_push_shape(L, shape);
    lua_insert(L, -1 - STC_SHAPE_VALUES);
    for (int value = STC_SHAPE_VALUES; value > 0; value--) stc_set_value(L, -1 - value, value);
    return object;
}

StcShapeObject *stc_read_shape(lua_State *L, int index, const char *what) {
    StcShapeObject *object = stc_to_shape(L, index);
    if (!object) stc_raise_expected(L, index, what, "a shape");
    return object;
}
