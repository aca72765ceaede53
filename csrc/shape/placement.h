/* One or two transforms as a single affine map, in doubles. */
#pragma once

#include "base/transform.h"

/* A transformed coordinate or size stops here, so that no chain of transforms reaches infinity. */
#define STC_MAX_MAGNITUDE 1e18f

/* A 3 by 3 matrix. */
typedef struct {
    StcDvec columns[3];
} StcBasis;

/* Takes p to origin + basis * p. */
typedef struct {
    StcDvec origin;
    StcBasis basis;
    const StcTransform *steps[2]; /* what it was made of, in the order applied */
    int step_count;
} StcPlacement;

/* `inner` may be NULL. The result refers to both. */
StcPlacement stc_placement(const StcTransform *inner, const StcTransform *outer);

/* Quarter turns about the world's axes come out exact. */
StcBasis stc_rotation_basis(versors orientation);

/* The inverse of stc_rotation_basis, for right-handed unit axes. */
versors stc_orientation_of_axes(const vec3s axes[3]);

/* The most that the placement lengthens any vector. */
double stc_largest_stretch(const StcPlacement *placement);

static inline StcDvec stc_basis_apply(const StcBasis *basis, StcDvec v) {
    const StcDvec *columns = basis->columns;
    return stc_add_scaled(stc_add_scaled(stc_scale(columns[0], v.x), columns[1], v.y), columns[2], v.z);
}

static inline StcDvec stc_basis_apply_transposed(const StcBasis *basis, StcDvec v) {
    return stc_dvec(stc_dot(basis->columns[0], v), stc_dot(basis->columns[1], v), stc_dot(basis->columns[2], v));
}

static inline StcBasis stc_widen_basis(const vec3s columns[3]) {
    return (StcBasis){{stc_widen(columns[0]), stc_widen(columns[1]), stc_widen(columns[2])}};
}

static inline StcDvec stc_placed_point(const StcPlacement *placement, vec3s point) {
    return stc_add(placement->origin, stc_basis_apply(&placement->basis, stc_widen(point)));
}

static inline float stc_saturate(double x) { return (float)stc_clamp(x, -STC_MAX_MAGNITUDE, STC_MAX_MAGNITUDE); }

static inline vec3s stc_saturate_vec(StcDvec v) {
    return stc_vec3(stc_saturate(v.x), stc_saturate(v.y), stc_saturate(v.z));
}

static inline bool stc_is_origin(vec3s point) { return (point.x == 0) & (point.y == 0) & (point.z == 0); }

static inline bool stc_scales_evenly(const StcTransform *transform) {
    vec3s scale = transform->scale;
    return fabsf(scale.x) == fabsf(scale.y) && fabsf(scale.y) == fabsf(scale.z);
}

static inline float stc_largest_factor(const StcTransform *transform) {
    return stc_maxf(stc_maxf(fabsf(transform->scale.x), fabsf(transform->scale.y)), fabsf(transform->scale.z));
}

vec3s stc_place_offset(vec3s offset, const StcTransform *transform);

/* Where a shape's centre lands. Most lie at their body's origin. */
static inline vec3s stc_place_center(vec3s center, const StcTransform *transform) {
    return stc_is_origin(center) ? transform->position : stc_place_offset(center, transform);
}
