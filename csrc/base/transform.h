/* Scale, then rotation, then translation. */
#pragma once

#include "base/maths.h"

typedef struct {
    vec3s position;
    versors orientation; /* unit, to within float32 rounding */
    vec3s scale;         /* no factor is zero */
} StcTransform;

static inline StcTransform stc_identity_transform(void) {
    return (StcTransform){.orientation = {{0, 0, 0, 1}}, .scale = {{1, 1, 1}}};
}

/* The rotation `second` after `first`, renormalised. cglm's product is fused on some processors and not on others. */
versors stc_compose_rotations(versors second, versors first);

StcDvec stc_rotate(versors orientation, StcDvec v);
StcDvec stc_transform_point(const StcTransform *transform, StcDvec point);
StcDvec stc_untransform_point(const StcTransform *transform, StcDvec point);
