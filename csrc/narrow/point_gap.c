#include "narrow/point_gap.h"

static StcGap gap_to_ball(StcDvec point, StcDvec center, double radius) {
    StcDvec offset = stc_sub(point, center);
    double square = stc_length_sq(offset), length = sqrt(square);
    if (square <= radius * radius) return (StcGap){0, point, point};
    return (StcGap){length - radius, point, stc_add_scaled(center, offset, radius / length)};
}

static StcGap gap_to_capsule(StcDvec point, const StcRod *rod) {
    StcDvec center = stc_widen(rod->center), axis = stc_widen(rod->axis);
    axis = stc_scale(axis, 1.5 - 0.5 * stc_length_sq(axis));
    double along = stc_clamp(stc_dot(stc_sub(point, center), axis), -rod->half_length, rod->half_length);
    return gap_to_ball(point, stc_add_scaled(center, axis, along), rod->radius);
}

static StcGap gap_to_aabb(StcDvec point, const StcBox *box) {
    StcDvec nearest;
    for (int k = 0; k < 3; k++) nearest.raw[k] = stc_clamp(point.raw[k], box->min.raw[k], box->max.raw[k]);
    return (StcGap){stc_length(stc_sub(point, nearest)), point, nearest};
}

/* The nearest point is built from the centre, so that it lies on the box however far away the point is. */
static StcGap gap_to_obb(StcDvec point, const StcObb *obb) {
    StcDvec nearest = stc_widen(obb->center), offset = stc_sub(point, nearest), excess;
    for (int k = 0; k < 3; k++) {
        double along = stc_dot(offset, stc_widen(obb->axes[k])), half = obb->half_extents.raw[k];
        double within = stc_clamp(along, -half, half);
        excess.raw[k] = along - within;
        nearest = stc_add_scaled(nearest, stc_widen(obb->axes[k]), within);
    }
    if (stc_is_zero(excess)) return (StcGap){0, point, point};
    return (StcGap){stc_length(stc_sub(point, nearest)), point, nearest};
}

bool stc_point_gap(vec3s point, const StcShape *b, double limit, StcGap *out) {
    StcGap gap;
    if (b->type == STC_SPHERE) {
        gap = gap_to_ball(stc_widen(point), stc_widen(b->sphere.center), b->sphere.radius);
    } else if (b->type == STC_OBB) {
        gap = gap_to_obb(stc_widen(point), &b->obb);
    } else if (b->type == STC_CAPSULE) {
        gap = gap_to_capsule(stc_widen(point), &b->rod);
    } else if (b->type == STC_AABB) {
        gap = gap_to_aabb(stc_widen(point), &b->aabb);
    } else {
        return stc_gap(&(StcShape){.type = STC_SPHERE, .sphere.center = point}, b, limit, out);
    }
    if (gap.distance > limit) return false;
    *out = gap;
    return true;
}
