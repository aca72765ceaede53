/* Small things about rotations that cglm does otherwise from processor to processor, or only in float32. */
#pragma once

#include "base/transform.h"

static inline bool stc_same_rotation(versors a, versors b) {
    return (a.x == b.x) & (a.y == b.y) & (a.z == b.z) & (a.w == b.w);
}

static inline versors stc_undo_rotation(versors q) { return (versors){{-q.x, -q.y, -q.z, q.w}}; }

static inline versors stc_rotation_about(StcDvec unit_axis, double angle) {
    vec3s v = stc_to_float(stc_scale(unit_axis, sin(angle / 2)));
    return (versors){{v.x, v.y, v.z, (float)cos(angle / 2)}};
}
