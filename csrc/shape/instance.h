/* What hulls, meshes, heightfields and grids share: geometry under an affine map. */
#pragma once

#include "shape/placement.h"
#include "shape/shape.h"

static inline StcInstance stc_identity_instance(const void *geometry) {
    return (StcInstance){.basis = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}, .geometry = geometry};
}

/* Whether it is only moved, and scaled along the axes. */
static inline bool stc_is_diagonal(const StcInstance *instance) {
    const vec3s *basis = instance->basis;
    return (basis[0].y == 0) & (basis[0].z == 0) & (basis[1].x == 0) & (basis[1].z == 0) & (basis[2].x == 0) &
           (basis[2].y == 0);
}

/* The `transform` of these types' rows. No column of the result is zero. */
void stc_transform_instance(const StcShape *local, const StcPlacement *placement, StcShape *out);

static inline StcDvec stc_instance_to_world(const StcInstance *instance, StcDvec point) {
    StcBasis basis = stc_widen_basis(instance->basis);
    return stc_add(stc_widen(instance->origin), stc_basis_apply(&basis, point));
}

/* The way from world space into the geometry's. */
typedef struct {
    StcDvec origin;
    StcBasis rows;
    bool mirrored;
} StcInverse;

/* False if rounding has flattened the basis, so that there is no way back. */
bool stc_invert_instance(const StcInstance *instance, StcInverse *out);

static inline StcDvec stc_vector_to_local(const StcInverse *inverse, StcDvec vector) {
    return stc_basis_apply_transposed(&inverse->rows, vector);
}

static inline StcDvec stc_point_to_local(const StcInverse *inverse, StcDvec point) {
    return stc_vector_to_local(inverse, stc_sub(point, inverse->origin));
}

/* Fractions along the result are those along `ray`. */
static inline StcRay stc_ray_to_local(const StcInverse *inverse, const StcRay *ray) {
    return (StcRay){stc_point_to_local(inverse, ray->from), stc_vector_to_local(inverse, ray->delta)};
}

/* Not of unit length. An outward normal stays outward, also in a mirror. */
static inline StcDvec stc_normal_to_world(const StcInverse *inverse, StcDvec normal) {
    return stc_basis_apply(&inverse->rows, normal);
}
