#include "shape/ray_span.h"
#include "shape/shape_type.h"

/* A plane is drawn as a grid around its point. */
#define GRID_CELLS_EACH_WAY 5
#define GRID_SPACING 2.0

static void plane_transform(const StcShape *local, const StcPlacement *placement, StcShape *out) {
    /* A normal is divided by the scale. Going step by step needs no inverse matrix, which extreme scales would ruin. */
    StcDvec normal = stc_widen(local->plane.normal);
    for (int i = 0; i < placement->step_count; i++) {
        const StcTransform *step = placement->steps[i];
        StcBasis rotation = stc_rotation_basis(step->orientation);
        for (int k = 0; k < 3; k++) normal.raw[k] /= step->scale.raw[k];
        normal = stc_unit_or(stc_basis_apply(&rotation, normal), stc_dvec(0, 1, 0));
    }
    vec3s point = stc_saturate_vec(stc_placed_point(placement, local->plane.point));
    out->plane = (StcPlane){point, stc_to_float(normal), local->plane.solid};
}

static StcBox plane_bounds(const StcShape *shape) {
    const StcPlane *plane = &shape->plane;
    StcBox box = {{{-INFINITY, -INFINITY, -INFINITY}}, {{INFINITY, INFINITY, INFINITY}}};
    for (int k = 0; k < 3; k++) {
        if (plane->normal.raw[(k + 1) % 3] != 0 || plane->normal.raw[(k + 2) % 3] != 0) continue;
        if (!plane->solid || plane->normal.raw[k] > 0) box.max.raw[k] = plane->point.raw[k];
        if (!plane->solid || plane->normal.raw[k] < 0) box.min.raw[k] = plane->point.raw[k];
    }
    return box;
}

static bool plane_raycast(const StcShape *shape, const StcRay *ray, double limit, StcHit *out) {
    StcDvec normal = stc_widen(shape->plane.normal);
    double rise = stc_dot(normal, ray->delta);
    if (rise == 0 || (rise > 0 && shape->plane.solid)) return false;
    double fraction = stc_dot(normal, stc_sub(stc_widen(shape->plane.point), ray->from)) / rise;
    if (fraction < 0 || fraction > limit) return false;
    *out = stc_hit_at(ray, fraction, rise < 0 ? normal : stc_negate(normal));
    return true;
}

static void plane_draw(const StcShape *shape, StcLineSink *sink, void *context) {
    StcDvec point = stc_widen(shape->plane.point), normal = stc_widen(shape->plane.normal);
    StcDvec across[2] = {stc_scale(stc_unit_perpendicular(normal), GRID_SPACING)};
    across[1] = stc_cross(normal, across[0]);
    for (int way = 0; way < 2; way++) {
        StcDvec reach = stc_scale(across[1 - way], GRID_CELLS_EACH_WAY);
        for (int i = -GRID_CELLS_EACH_WAY; i <= GRID_CELLS_EACH_WAY; i++) {
            StcDvec middle = stc_add_scaled(point, across[way], i);
            sink(context, stc_sub(middle, reach), stc_add(middle, reach));
        }
    }
}

const StcShapeType stc_plane_type = {
    .transform = plane_transform,
    .bounds = plane_bounds,
    .raycast = plane_raycast,
    .draw = plane_draw,
};
