/* What a sphere shares with other files. */
#pragma once

#include "shape/placement.h"
#include "shape/shape.h"

static inline void stc_place_sphere(const StcSphere *local, const StcTransform *transform, StcSphere *out) {
    out->radius = stc_minf(local->radius * stc_largest_factor(transform), STC_MAX_MAGNITUDE);
    out->center = stc_place_center(local->center, transform);
}

static inline StcBox stc_sphere_bounds(const StcSphere *sphere) {
    return (StcBox){glms_vec3_subs(sphere->center, sphere->radius), glms_vec3_adds(sphere->center, sphere->radius)};
}

/* stc_shape_raycast for a sphere, or for the cap of a capsule. */
bool stc_raycast_ball(StcDvec center, double radius, const StcRay *ray, double limit, StcHit *out);
