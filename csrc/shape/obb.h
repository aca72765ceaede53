/* The hot paths of an oriented box. */
#pragma once

#include "base/simd.h"
#include "shape/placement.h"
#include "shape/shape.h"

/* As stc_rotation_basis once rounded to float32, with one division. */
static inline void stc_axes_of_orientation(versors orientation, vec3s axes[3]) {
    double x = orientation.x, y = orientation.y, z = orientation.z, w = orientation.w;
    double xx = x * x, yy = y * y, zz = z * z, ww = w * w;
    double once = 1 / ((ww + xx) + (yy + zz)), twice = 2 * once;
    axes[0] = stc_to_float(stc_dvec(((ww + xx) - (yy + zz)) * once, (x * y + w * z) * twice, (x * z - w * y) * twice));
    axes[1] = stc_to_float(stc_dvec((x * y - w * z) * twice, ((ww - xx) + (yy - zz)) * once, (y * z + w * x) * twice));
    axes[2] = stc_to_float(stc_dvec((x * z + w * y) * twice, (y * z - w * x) * twice, ((ww - xx) - (yy - zz)) * once));
}

static inline bool stc_is_unturned(const StcObb *obb) {
    const vec3s *axes = obb->axes;
    return (axes[0].y == 0) & (axes[0].z == 0) & (axes[1].z == 0) & (axes[0].x + axes[1].y == 2);
}

void stc_place_turned_obb(const StcObb *local, const StcTransform *transform, StcObb *out);

static inline void stc_place_obb(const StcObb *local, const StcTransform *transform, StcObb *out) {
    if (STC_UNLIKELY(!stc_is_unturned(local))) {
        stc_place_turned_obb(local, transform, out);
        return;
    }
    for (int k = 0; k < 3; k++) {
        float extent = local->half_extents.raw[k] * fabsf(transform->scale.raw[k]);
        out->half_extents.raw[k] = stc_minf(extent, STC_MAX_MAGNITUDE);
    }
    stc_axes_of_orientation(transform->orientation, out->axes);
    out->center = stc_place_center(local->center, transform);
}

/* Half the size of its bounds. */
STC_INLINE StcF4 stc_obb_reach(const StcObb *obb) {
    StcF4 reach = stc_f4_splat(0);
    for (int k = 0; k < 3; k++) {
        StcF4 axis = stc_f4_set(obb->axes[k].x, obb->axes[k].y, obb->axes[k].z, 0);
        reach = stc_f4_add(reach, stc_f4_mul(stc_f4_abs(axis), stc_f4_splat(obb->half_extents.raw[k])));
    }
    return reach;
}
