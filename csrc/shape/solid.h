/* Surfaces that have an inside: grids, and solid meshes and heightfields. Their triangles face outwards in the
 * geometry's space. */
#pragma once

#include "shape/shape.h"

static inline bool stc_is_solid_surface(const StcShape *shape) {
    return stc_is_surface(shape) && shape->instance.solid;
}

/* Whether a built-in shape has an inside. */
static inline bool stc_is_solid(const StcShape *shape) {
    return shape->type == STC_PLANE ? shape->plane.solid : stc_is_bounded_convex(shape) || stc_is_solid_surface(shape);
}

/* A solid heightfield, whose walls have no lower end. */
static inline bool stc_is_bottomless(const StcShape *shape) {
    return shape->type == STC_HEIGHTFIELD && shape->instance.solid && shape->instance.depth == 0;
}

static inline bool stc_is_bounded(const StcShape *shape) {
    return shape->type != STC_PLANE && !stc_is_bottomless(shape);
}

/* The unit direction in which a heightfield's heights rise. */
static inline StcDvec stc_field_up(const StcShape *field) {
    return stc_unit_or(stc_widen(field->instance.basis[1]), stc_dvec(0, 1, 0));
}

/* What a solid's triangle normals are multiplied by to point outwards, which is -1 in a mirror; 0 for a hollow surface.
 */
double stc_outer_side(const StcShape *surface);

/* The number of the cell of a solid that holds the point, or else of a triangle above it; 0 if the point is outside.
 * One on the surface may count as either, and a solid that is all but flat holds none. */
uint32_t stc_solid_holder(const StcShape *solid, StcDvec point);

/* A bottomless shape as a bounded one, with walls that end well below all of the finite `reach`. Any other as it is. */
StcShape stc_cut_off(const StcShape *shape, const StcBox *reach);

/* The bounds of a shape, but of a bottomless one only those of its top, and of a plane its point. */
StcBox stc_finite_bounds(const StcShape *shape);

/* A point amid a bounded convex shape, which turns with it. */
StcDvec stc_convex_middle(const StcShape *convex);
