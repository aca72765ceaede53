/* The userdata of a shape. */
#pragma once

#include "binding/runtime/runtime.h"
#include "shape/shape.h"

typedef struct {
    StcShape shape;
    bool used;   /* by a body, which relies on it never changing */
    bool marked; /* only during a pass over a manager's lost shapes */
} StcShapeObject;

enum {
    STC_SHAPE_NAME = 1,
    STC_SHAPE_PAYLOAD, /* the userdata that holds its geometry, or the params of a script-defined shape */
    STC_SHAPE_VALUES = STC_SHAPE_PAYLOAD
};

static inline StcShapeObject *stc_to_shape(lua_State *L, int index) {
    return stc_to_object(L, index, STC_UP_SHAPE_META);
}

/* Pushes a new shape with no name and no payload. */
StcShapeObject *stc_push_shape(lua_State *L, const StcShape *shape);

/* Pushes a new shape with the name and payload of the one at `source`. */
StcShapeObject *stc_push_shape_like(lua_State *L, const StcShape *shape, int source);

StcShapeObject *stc_read_shape(lua_State *L, int index, const char *what);

extern const luaL_Reg stc_shape_methods[], stc_shape_metamethods[];

/* In constructors.c: the constructors of the built-in types, for the module's table. */
extern const luaL_Reg stc_shape_constructors[];

/* In params.c: pushes the table of get_params for a built-in shape, all but its `name`. The shape is a copy that no
 * script can change, and its geometry is anchored. */
void stc_push_params(lua_State *L, const StcShape *shape);

/* In draw.c: core.get_wireframe(shape) and manager:draw(fn). */
int stc_l_get_wireframe(lua_State *L);
int stc_l_draw(lua_State *L);
