#include "shape/ray_span.h"
#include "shape/rod.h"
#include "shape/shape_type.h"

static StcBox cylinder_bounds(const StcShape *shape) {
    const StcRod *rod = &shape->rod;
    StcDvec axis = stc_widen(rod->axis), reach;
    for (int k = 0; k < 3; k++) {
        /* The sine comes from the other two parts: 1 - cos^2 would lose a slight tilt. */
        double a = axis.raw[(k + 1) % 3], b = axis.raw[(k + 2) % 3];
        reach.raw[k] = fabs(axis.raw[k]) * rod->half_length + sqrt(a * a + b * b) * rod->radius;
    }
    return stc_rod_bounds(rod, reach);
}

static bool cylinder_raycast(const StcShape *shape, const StcRay *ray, double limit, StcHit *out) {
    const StcRod *rod = &shape->rod;
    StcRodRay split = stc_split_ray(rod, ray);
    StcRaySpan span = stc_whole_line();
    if (stc_is_zero(split.delta_across)) {
        double outside = stc_length_sq(split.from_across) - (double)rod->radius * rod->radius;
        if (outside > 0) return false;
        span.slides = outside == 0;
    } else {
        if (!stc_ball_span(split.from_across, split.delta_across, rod->radius, &span.enter, &span.exit)) return false;
        span.normal = stc_side_normal(rod, &split, span.enter);
        span.exit_normal = split.delta_across;
    }
    if (!stc_clip_span(&span, split.axis, split.height - rod->half_length, split.rise) ||
        !stc_clip_span(&span, stc_negate(split.axis), -split.height - rod->half_length, -split.rise) ||
        !stc_span_hits(&span, limit)) {
        return false;
    }
    *out = stc_hit_facing(ray, span.enter, span.normal);
    return true;
}

static void cylinder_draw(const StcShape *shape, StcLineSink *sink, void *context) {
    stc_draw_rod(&shape->rod, false, sink, context);
}

const StcShapeType stc_cylinder_type = {
    .transform = stc_transform_rod,
    .bounds = cylinder_bounds,
    .raycast = cylinder_raycast,
    .draw = cylinder_draw,
};
