#include "shape/obb.h"

#include "shape/ray_span.h"
#include "shape/shape_type.h"
#include "shape/wireframe.h"

/* The cosine between two edges that float32 axes can give without any shear. */
#define RIGHT_ANGLE_SLACK 1e-6

static bool is_sheared(const StcDvec edges[3]) {
    for (int k = 0; k < 3; k++) {
        StcDvec a = edges[k], b = edges[(k + 1) % 3];
        if (fabs(stc_dot(a, b)) > RIGHT_ANGLE_SLACK * stc_length(a) * stc_length(b)) return true;
    }
    return false;
}

/* Makes right-handed unit axes along the edges, keeping closest to the longest. Edges of no length leave `axes` be. */
static void align_axes(StcDvec axes[3], const StcDvec edges[3]) {
    int first = 0;
    for (int k = 1; k < 3; k++) {
        if (stc_length_sq(edges[k]) > stc_length_sq(edges[first])) first = k;
    }
    int next = (first + 1) % 3, last = (first + 2) % 3;
    int second = stc_length_sq(edges[last]) > stc_length_sq(edges[next]) ? last : next;
    StcDvec u = stc_unit_or(edges[first], axes[first]), v = stc_unit_or(edges[second], axes[second]);
    StcDvec w = stc_cross(u, v);
    w = stc_length_sq(w) > RIGHT_ANGLE_SLACK ? stc_unit_or(w, w) : stc_unit_perpendicular(u);
    axes[first] = stc_unit_or(u, u);
    axes[second] = stc_cross(w, axes[first]);
    axes[3 - first - second] = second == next ? w : stc_negate(w);
}

/* The axes under the placement's rotations and mirrors alone. */
static void turn_axes(const StcObb *local, const StcPlacement *placement, StcDvec axes[3]) {
    for (int k = 0; k < 3; k++) axes[k] = stc_widen(local->axes[k]);
    for (int i = 0; i < placement->step_count; i++) {
        const StcTransform *step = placement->steps[i];
        StcBasis turn = stc_rotation_basis(step->orientation);
        for (int k = 0; k < 3; k++) turn.columns[k] = stc_scale(turn.columns[k], copysign(1, step->scale.raw[k]));
        for (int k = 0; k < 3; k++) axes[k] = stc_basis_apply(&turn, axes[k]);
    }
}

static StcObb placed_obb(const StcObb *local, const StcPlacement *placement) {
    StcDvec axes[3], edges[3];
    turn_axes(local, placement, axes);
    for (int k = 0; k < 3; k++) {
        StcDvec axis = stc_widen(local->axes[k]);
        edges[k] = stc_scale(stc_basis_apply(&placement->basis, axis), local->half_extents.raw[k] / stc_length(axis));
    }
    bool sheared = is_sheared(edges);
    if (!sheared) {
        align_axes(axes, edges);
    } else if (stc_dot(stc_cross(axes[0], axes[1]), axes[2]) < 0) {
        axes[2] = stc_negate(axes[2]);
    }

    StcObb placed = {.center = stc_saturate_vec(stc_placed_point(placement, local->center))};
    for (int k = 0; k < 3; k++) {
        double reach = 0;
        for (int i = 0; i < 3; i++) reach += fabs(stc_dot(axes[k], edges[i]));
        placed.axes[k] = stc_to_float(axes[k]);
        placed.half_extents.raw[k] = stc_saturate(sheared ? reach : stc_length(edges[k]));
    }
    return placed;
}

void stc_place_turned_obb(const StcObb *local, const StcTransform *obb_transform, StcObb *out) {
    versors turn = obb_transform->orientation;
    if (stc_is_origin(stc_vec3(turn.x, turn.y, turn.z)) && glms_vec3_eq(obb_transform->scale, 1)) {
        /* Working the axes out anew would round them anew. */
        *out = *local;
        out->center = stc_place_center(local->center, obb_transform);
        return;
    }
    StcPlacement placement = stc_placement(NULL, obb_transform);
    *out = placed_obb(local, &placement);
}

static void obb_transform(const StcShape *local, const StcPlacement *placement, StcShape *out) {
    out->obb = placed_obb(&local->obb, placement);
}

static StcBox obb_bounds(const StcShape *shape) {
    float lanes[4];
    stc_f4_store(lanes, stc_obb_reach(&shape->obb));
    vec3s reach = stc_vec3(lanes[0], lanes[1], lanes[2]);
    return (StcBox){glms_vec3_sub(shape->obb.center, reach), glms_vec3_add(shape->obb.center, reach)};
}

static bool obb_raycast(const StcShape *shape, const StcRay *ray, double limit, StcHit *out) {
    const StcObb *obb = &shape->obb;
    StcBasis axes = stc_widen_basis(obb->axes);
    StcDvec center = stc_basis_apply_transposed(&axes, stc_sub(stc_widen(obb->center), ray->from));
    StcDvec delta = stc_basis_apply_transposed(&axes, ray->delta), half = stc_widen(obb->half_extents);
    double fraction;
    int axis = stc_enter_box(stc_sub(center, half), stc_add(center, half), delta, limit, &fraction);
    if (axis < 0) return false;
    *out = stc_hit_at(ray, fraction, stc_scale(axes.columns[axis], copysign(1, -delta.raw[axis])));
    return true;
}

/* Bit k of `corner` picks the positive end of axis k. */
static StcDvec obb_corner(const StcObb *obb, int corner) {
    StcDvec point = stc_widen(obb->center);
    for (int k = 0; k < 3; k++) {
        double half = obb->half_extents.raw[k];
        point = stc_add_scaled(point, stc_widen(obb->axes[k]), corner >> k & 1 ? half : -half);
    }
    return point;
}

static void obb_draw(const StcShape *shape, StcLineSink *sink, void *context) {
    StcDvec corners[8];
    for (int corner = 0; corner < 8; corner++) corners[corner] = obb_corner(&shape->obb, corner);
    stc_draw_box(corners, sink, context);
}

const StcShapeType stc_obb_type = {
    .transform = obb_transform,
    .bounds = obb_bounds,
    .raycast = obb_raycast,
    .draw = obb_draw,
};
