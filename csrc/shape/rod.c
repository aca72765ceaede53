#include "shape/rod.h"

#include "shape/wireframe.h"

StcRod stc_rod_along(vec3s center, versors orientation, float half_length, float radius) {
    return (StcRod){center, stc_to_float(stc_rotation_basis(orientation).columns[1]), half_length, radius, orientation,
                    false};
}

/* Gives the rod a new unit axis, turning its orientation the short way. Either end may be called the top. */
static void aim(StcRod *rod, StcDvec axis) {
    StcDvec up = stc_rotate(rod->orientation, stc_dvec(0, 1, 0));
    if (stc_dot(up, axis) < 0) axis = stc_negate(axis);
    vec3s about = stc_to_float(stc_cross(up, axis));
    versors arc = {{about.x, about.y, about.z, (float)(1 + stc_dot(up, axis))}};
    rod->orientation = stc_compose_rotations(arc, rod->orientation);
    rod->axis = stc_to_float(axis);
}

StcRod stc_rod_between(vec3s from, vec3s to, float radius) {
    StcDvec half = stc_scale(stc_sub(stc_widen(to), stc_widen(from)), 0.5);
    StcRod rod = {.center = stc_to_float(stc_add(stc_widen(from), half)),
                  .half_length = (float)stc_length(half),
                  .radius = radius,
                  .orientation = {{0, 0, 0, 1}}};
    aim(&rod, stc_unit_or(half, stc_dvec(0, 1, 0)));
    return rod;
}

/* The longer half axis of the ellipse that the unit circle about `axis` becomes. */
static double stretch_across(const StcBasis *basis, StcDvec axis) {
    StcDvec across = stc_unit_perpendicular(axis);
    StcDvec u = stc_basis_apply(basis, across), v = stc_basis_apply(basis, stc_cross(axis, across));
    double mean = (stc_length_sq(u) + stc_length_sq(v)) / 2, lead = stc_length_sq(u) - mean, skew = stc_dot(u, v);
    return sqrt(mean + sqrt(lead * lead + skew * skew));
}

static bool is_turn_and_size(const StcTransform *transform) {
    return transform->scale.x > 0 && transform->scale.x == transform->scale.y &&
           transform->scale.y == transform->scale.z;
}

void stc_transform_rod(const StcShape *local, const StcPlacement *placement, StcShape *out) {
    StcRod rod = local->rod;
    bool similar = true;
    double along = 1;
    for (int i = 0; i < placement->step_count; i++) {
        const StcTransform *step = placement->steps[i];
        versors turn = step->orientation;
        if (turn.x != 0 || turn.y != 0 || turn.z != 0) rod.orientation = stc_compose_rotations(turn, rod.orientation);
        similar &= is_turn_and_size(step);
        along *= step->scale.x;
    }
    double across = along;
    StcDvec image = stc_basis_apply(&placement->basis, stc_widen(rod.axis));
    if (similar) {
        rod.axis = stc_to_float(stc_unit_or(image, stc_dvec(0, 1, 0)));
    } else {
        along = stc_length(image) / stc_length(stc_widen(rod.axis));
        across = stretch_across(&placement->basis, stc_rod_axis(&rod));
        aim(&rod, stc_unit_or(image, stc_dvec(0, 1, 0)));
    }
    rod.center = stc_saturate_vec(stc_placed_point(placement, rod.center));
    double half_length = rod.half_length * along, radius = rod.radius * across;
    /* A scale that is even but for rounding leaves the proportions exact. */
    if (rod.by_tips && fabs(along - across) > 1e-12 * along) {
        double half_height = half_length + rod.radius * along;
        radius = stc_min(radius, half_height);
        half_length = half_height - radius;
    }
    rod.half_length = stc_saturate(half_length);
    rod.radius = stc_saturate(radius);
    out->rod = rod;
}

StcBox stc_rod_bounds(const StcRod *rod, StcDvec reach) {
    StcDvec center = stc_widen(rod->center);
    return (StcBox){stc_to_float(stc_sub(center, reach)), stc_to_float(stc_add(center, reach))};
}

void stc_draw_rod(const StcRod *rod, bool domed, StcLineSink *sink, void *context) {
    StcBasis frame = stc_rotation_basis(rod->orientation);
    StcDvec center = stc_widen(rod->center), axis = stc_rod_axis(rod);
    StcDvec u = stc_scale(frame.columns[0], rod->radius), v = stc_scale(frame.columns[2], rod->radius);
    StcDvec bottom = stc_add_scaled(center, axis, -rod->half_length);
    StcDvec top = stc_add_scaled(center, axis, rod->half_length);
    for (int side = -1; side <= 1; side += 2) {
        StcDvec end = side < 0 ? bottom : top, tip = stc_scale(axis, (double)side * rod->radius);
        stc_draw_arc(end, u, v, 4, sink, context);
        sink(context, stc_add_scaled(bottom, u, side), stc_add_scaled(top, u, side));
        sink(context, stc_add_scaled(bottom, v, side), stc_add_scaled(top, v, side));
        if (!domed) continue;
        stc_draw_arc(end, u, tip, 2, sink, context);
        stc_draw_arc(end, v, tip, 2, sink, context);
    }
}
