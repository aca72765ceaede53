/* The table of built-in types: a type is one file and one row. */
#pragma once

#include "shape/placement.h"
#include "shape/shape.h"

/* The functions keep the contracts of their namesakes in shape.h. */
typedef struct {
    /* `out` may be `local`. The caller sets out->type. */
    void (*transform)(const StcShape *local, const StcPlacement *placement, StcShape *out);
    StcBox (*bounds)(const StcShape *shape);
    bool (*raycast)(const StcShape *shape, const StcRay *ray, double limit, StcHit *out);
    void (*draw)(const StcShape *shape, StcLineSink *sink, void *context);
    /* A point of the shape that lies farthest along `direction`, which may have any length, 0 too. Only for a bounded
     * convex type of which narrow/convex.c has no form of its own. */
    StcDvec (*support)(const StcShape *shape, StcDvec direction);
    const struct StcSurfaceKind *surface; /* only for a type that is made of triangles */
} StcShapeType;

#define STC_ROW_DECLARATION(constant, name, traits) extern const StcShapeType stc_##name##_type;
STC_SHAPE_TYPES(STC_ROW_DECLARATION)

/* Indexed by type. */
extern const StcShapeType *const stc_shape_types[STC_FIRST_SCRIPT_TYPE];

static inline StcDvec stc_shape_support(const StcShape *shape, StcDvec direction) {
    return stc_shape_types[shape->type]->support(shape, direction);
}
