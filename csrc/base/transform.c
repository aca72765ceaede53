#include "base/transform.h"

static StcDvec vector_part(versors q) { return stc_dvec(q.x, q.y, q.z); }

versors stc_compose_rotations(versors second, versors first) {
    StcDvec a = vector_part(second), b = vector_part(first);
    StcDvec v = stc_add_scaled(stc_add_scaled(stc_cross(a, b), a, first.w), b, second.w);
    double w = (double)second.w * first.w - stc_dot(a, b);
    double length = sqrt(stc_length_sq(v) + w * w);
    return (versors){{(float)(v.x / length), (float)(v.y / length), (float)(v.z / length), (float)(w / length)}};
}

StcDvec stc_rotate(versors orientation, StcDvec v) {
    StcDvec axis = vector_part(orientation);
    double w = orientation.w;
    /* Dividing by the squared norm cancels the quaternion's rounding, which would otherwise scale the result. */
    StcDvec twice = stc_scale(stc_cross(axis, v), 2 / (stc_length_sq(axis) + w * w));
    return stc_add(stc_add_scaled(v, twice, w), stc_cross(axis, twice));
}

StcDvec stc_transform_point(const StcTransform *transform, StcDvec point) {
    for (int k = 0; k < 3; k++) point.raw[k] *= transform->scale.raw[k];
    return stc_add(stc_rotate(transform->orientation, point), stc_widen(transform->position));
}

StcDvec stc_untransform_point(const StcTransform *transform, StcDvec point) {
    versors inverse = transform->orientation;
    inverse.w = -inverse.w;
    point = stc_rotate(inverse, stc_sub(point, stc_widen(transform->position)));
    for (int k = 0; k < 3; k++) point.raw[k] /= transform->scale.raw[k];
    return point;
}
