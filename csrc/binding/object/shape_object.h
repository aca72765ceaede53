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
    STC_SHAPE_MATERIAL,
    STC_SHAPE_VALUES = STC_SHAPE_MATERIAL
};

/* The one value of the userdata that holds a geometry. */
enum {
    STC_GEOMETRY_MATERIALS = 1, /* of a mesh: see api/materials.c */
    STC_GEOMETRY_USERS = 1,     /* of a grid or a heightfield: the bodies that have ever had it, as weak keys */
};

static inline StcShapeObject *stc_to_shape(lua_State *L, int index) {
    return stc_to_object(L, index, STC_UP_SHAPE_META);
}

/* A lone script-defined shape is given its bounds by each question about it. */
static inline void stc_set_script_bounds(StcShapeObject *object, StcBox bounds) {
    object->shape.script_bounds = bounds;
}

/* Pushes a new shape with no name and no payload. */
StcShapeObject *stc_push_shape(lua_State *L, const StcShape *shape);

/* Pushes a new shape with the name, payload and material of the one at `source`. */
StcShapeObject *stc_push_shape_like(lua_State *L, const StcShape *shape, int source);

StcShapeObject *stc_read_shape(lua_State *L, int index, const char *what);
