/* What the questions about a convex shape and a surface share. */
#pragma once

#include "narrow/surface_inquiry.h"

/* The convex set lies between `low` and `high` along the unit `axis`. */
typedef struct {
    StcDvec axis;
    double low, high;
} StcSlab;

static inline StcSlab stc_slab_of(const StcConvex *convex, StcDvec axis) {
    return (StcSlab){axis, stc_dot(stc_convex_support(convex, stc_negate(axis)), axis),
                     stc_dot(stc_convex_support(convex, axis), axis)};
}

/* The slabs that are likeliest to keep a convex set apart from a surface's regions, widened against rounding. */
typedef struct {
    StcSlab items[6];
    uint32_t count;
    double noise;
} StcSlabs;

void stc_find_slabs(const StcConvex *convex, const StcSurface *surface, StcSlabs *out);

/* The first fraction of `move`, up to `limit`, at which the slabs all overlap the region; or infinity. */
double stc_first_overlap(const StcSlabs *slabs, StcDvec move, const StcRegion *region, double limit);

/* stc_sweep_surface for a set that starts within `bounds`. */
bool stc_sweep_convex_surface(const StcConvex *convex, const StcBox *bounds, StcDvec move, const StcShape *surface,
                              double limit, StcHit *out);
