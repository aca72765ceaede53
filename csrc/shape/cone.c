#include "shape/cone.h"

#include "shape/ray_span.h"
#include "shape/shape_type.h"
#include "shape/wireframe.h"

/* A rod may call either end its top. This turns it over unless its axis leads along `to_tip`. */
static void point_tip(StcRod *rod, StcDvec to_tip) {
    if (stc_dot(stc_widen(rod->axis), to_tip) >= 0) return;
    rod->axis = glms_vec3_negate(rod->axis);
    rod->orientation = stc_compose_rotations(rod->orientation, (versors){{1, 0, 0, 0}});
}

StcRod stc_cone_between(vec3s base, vec3s tip, float radius) {
    StcRod rod = stc_rod_between(base, tip, radius);
    point_tip(&rod, stc_sub(stc_widen(tip), stc_widen(base)));
    return rod;
}

static void cone_transform(const StcShape *local, const StcPlacement *placement, StcShape *out) {
    StcDvec to_tip = stc_basis_apply(&placement->basis, stc_widen(local->rod.axis));
    stc_transform_rod(local, placement, out);
    point_tip(&out->rod, to_tip);
}

static StcDvec cone_support(const StcShape *shape, StcDvec direction) {
    const StcRod *rod = &shape->rod;
    StcDvec axis = stc_rod_axis(rod), tip = stc_scale(axis, rod->half_length);
    StcDvec outward = stc_unit_or(stc_cross(stc_cross(axis, direction), axis), stc_dvec(0, 0, 0));
    StcDvec rim = stc_sub(stc_scale(outward, rod->radius), tip);
    return stc_add(stc_widen(rod->center), stc_dot(tip, direction) >= stc_dot(rim, direction) ? tip : rim);
}

static StcBox cone_bounds(const StcShape *shape) {
    const StcRod *rod = &shape->rod;
    StcDvec axis = stc_widen(rod->axis);
    StcBox box;
    for (int k = 0; k < 3; k++) {
        double a = axis.raw[(k + 1) % 3], b = axis.raw[(k + 2) % 3];
        double tip = axis.raw[k] * rod->half_length, rim = sqrt(a * a + b * b) * rod->radius;
        box.min.raw[k] = (float)(rod->center.raw[k] + stc_min(tip, -tip - rim));
        box.max.raw[k] = (float)(rod->center.raw[k] + stc_max(tip, rim - tip));
    }
    return box;
}

/* The stretch of a ray's line within the endless side: where its distance from the axis is at most `slope` times its
 * drop below the tip. Squared, that is a * t^2 + 2 * b * t + c <= 0. False if there is none. */
static bool span_of_side(const StcRodRay *ray, double drop, double slope, StcRaySpan *span) {
    double width = slope * drop, widening = -slope * ray->rise;
    StcDvec from = ray->from_across, delta = ray->delta_across;
    double a = stc_length_sq(delta) - widening * widening, b = stc_dot(from, delta) - width * widening;
    double c = stc_length_sq(from) - width * width;
    if (a == 0 && b == 0) {
        span->slides = true;
        return c <= 0;
    }
    /* This is b * b - a * c, without the cancellation that would lose a small cone seen from afar. */
    double discriminant = stc_length_sq(stc_sub(stc_scale(delta, width), stc_scale(from, widening))) -
                          stc_length_sq(stc_cross(from, delta));
    if (discriminant < 0 && a > 0) return false;
    double q = -b - copysign(sqrt(stc_max(discriminant, 0)), b), near = q != 0 ? c / q : 0;
    if (a == 0) {
        *(b < 0 ? &span->enter : &span->exit) = near;
        return true;
    }
    /* A line steeper than the side goes through the cone's mirror image above the tip too. */
    double first = stc_min(q / a, near), last = stc_max(q / a, near);
    if (a > 0 || widening > 0) span->enter = a > 0 ? first : last;
    if (a > 0 || widening < 0) span->exit = a > 0 ? last : first;
    return true;
}

static bool cone_raycast(const StcShape *shape, const StcRay *ray, double limit, StcHit *out) {
    const StcRod *rod = &shape->rod;
    if (rod->radius == 0 || rod->half_length == 0) return stc_cylinder_type.raycast(shape, ray, limit, out);
    StcRodRay split = stc_split_ray(rod, ray);
    double slope = rod->radius / (2.0 * rod->half_length), drop = rod->half_length - split.height;
    StcRaySpan span = stc_whole_line();
    if (!span_of_side(&split, drop, slope, &span)) return false;
    if (span.enter > -INFINITY) {
        StcDvec outward = stc_unit_or(stc_side_normal(rod, &split, span.enter), stc_dvec(0, 0, 0));
        span.normal = stc_add_scaled(outward, split.axis, slope);
    }
    span.exit_normal = ray->delta;
    if (!stc_clip_span(&span, split.axis, -drop, split.rise) ||
        !stc_clip_span(&span, stc_negate(split.axis), -split.height - rod->half_length, -split.rise) ||
        !stc_span_hits(&span, limit) || span.exit == 0) {
        return false;
    }
    *out = stc_hit_facing(ray, span.enter, span.normal);
    return true;
}

static void cone_draw(const StcShape *shape, StcLineSink *sink, void *context) {
    const StcRod *rod = &shape->rod;
    StcBasis frame = stc_rotation_basis(rod->orientation);
    StcDvec center = stc_widen(rod->center), half = stc_scale(stc_rod_axis(rod), rod->half_length);
    StcDvec base = stc_sub(center, half), tip = stc_add(center, half);
    StcDvec u = stc_scale(frame.columns[0], rod->radius), v = stc_scale(frame.columns[2], rod->radius);
    stc_draw_arc(base, u, v, 4, sink, context);
    for (int side = -1; side <= 1; side += 2) {
        sink(context, stc_add_scaled(base, u, side), tip);
        sink(context, stc_add_scaled(base, v, side), tip);
    }
}

const StcShapeType stc_cone_type = {
    .transform = cone_transform,
    .bounds = cone_bounds,
    .raycast = cone_raycast,
    .draw = cone_draw,
    .support = cone_support,
};
