/* Whether spheres and boxes touch: the tests that most checks spend their time in. They are written without branches,
 * which would be mispredicted half the time. In doubles, sums and squares of float32 numbers are exact. */
#pragma once

#include "base/simd.h"
#include "narrow/convex.h"

STC_INLINE bool stc_spheres_touch(const StcShape *a, const StcShape *b) {
    double reach = (double)a->sphere.radius + b->sphere.radius;
    return stc_length_sq(stc_sub(stc_widen(a->sphere.center), stc_widen(b->sphere.center))) <= reach * reach;
}

/* max(x, 0), in a form that no compiler turns into a branch. */
STC_INLINE double stc_positive_part(double x) { return (x + fabs(x)) * 0.5; }

STC_INLINE bool stc_sphere_aabb_touch(const StcShape *a, const StcShape *b) {
    StcDvec below = stc_sub(stc_widen(b->aabb.min), stc_widen(a->sphere.center));
    StcDvec above = stc_sub(stc_widen(a->sphere.center), stc_widen(b->aabb.max)), excess;
    for (int k = 0; k < 3; k++) excess.raw[k] = stc_positive_part(stc_max(below.raw[k], above.raw[k]));
    return stc_length_sq(excess) <= (double)a->sphere.radius * a->sphere.radius;
}

STC_INLINE bool stc_sphere_obb_touch(const StcShape *a, const StcShape *b) {
    StcDvec offset = stc_sub(stc_widen(a->sphere.center), stc_widen(b->obb.center)), excess;
    for (int k = 0; k < 3; k++) {
        double along = stc_dot(offset, stc_widen(b->obb.axes[k]));
        excess.raw[k] = stc_positive_part(fabs(along) - b->obb.half_extents.raw[k]);
    }
    return stc_length_sq(excess) <= (double)a->sphere.radius * a->sphere.radius;
}

STC_INLINE bool stc_aabbs_touch(const StcShape *a, const StcShape *b) { return stc_boxes_overlap(&a->aabb, &b->aabb); }

/* narrow.c. The general test, for any two bounded convex shapes. */
bool stc_convex_shapes_touch(const StcShape *a, const StcShape *b);
