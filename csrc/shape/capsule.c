#include "shape/ray_span.h"
#include "shape/rod.h"
#include "shape/shape_type.h"
#include "shape/sphere.h"

static StcBox capsule_bounds(const StcShape *shape) {
    const StcRod *rod = &shape->rod;
    StcDvec reach;
    for (int k = 0; k < 3; k++) reach.raw[k] = fabs((double)rod->axis.raw[k]) * rod->half_length + rod->radius;
    return stc_rod_bounds(rod, reach);
}

static bool capsule_raycast(const StcShape *shape, const StcRay *ray, double limit, StcHit *out) {
    const StcRod *rod = &shape->rod;
    StcRodRay split = stc_split_ray(rod, ray);
    double half = rod->half_length, radius = rod->radius;

    /* Where the ray first lies in the endless tube tells whether it meets the side, or else which cap it can meet. */
    double enter = 0, exit = INFINITY;
    bool parallel = stc_is_zero(split.delta_across);
    if (parallel) {
        if (stc_length_sq(split.from_across) > radius * radius) return false;
    } else if (!stc_ball_span(split.from_across, split.delta_across, radius, &enter, &exit) || exit < 0) {
        return false;
    }
    double height = split.height + split.rise * stc_max(enter, 0);
    if (fabs(height) > half || (fabs(height) == half && enter <= 0)) {
        StcDvec cap = stc_add_scaled(stc_widen(rod->center), split.axis, copysign(half, height));
        return stc_raycast_ball(cap, radius, ray, limit, out);
    }
    if (parallel || enter < 0 || enter > limit || exit == 0) return false;
    *out = stc_hit_facing(ray, enter, stc_side_normal(rod, &split, enter));
    return true;
}

static void capsule_draw(const StcShape *shape, StcLineSink *sink, void *context) {
    stc_draw_rod(&shape->rod, true, sink, context);
}

const StcShapeType stc_capsule_type = {
    .transform = stc_transform_rod,
    .bounds = capsule_bounds,
    .raycast = capsule_raycast,
    .draw = capsule_draw,
};
