#include "shape/solid.h"

#include "shape/hull.h"
#include "shape/shape_type.h"
#include "shape/surface_parts.h"

double stc_outer_side(const StcShape *surface) {
    return !surface->instance.solid ? 0 : stc_open_surface(surface).mirrored ? -1 : 1;
}

uint32_t stc_solid_holder(const StcShape *solid, StcDvec point) {
    const StcInstance *instance = &solid->instance;
    StcInverse inverse;
    if (stc_is_diagonal(instance)) {
        for (int k = 0; k < 3; k++) point.raw[k] = (point.raw[k] - instance->origin.raw[k]) / instance->basis[k].raw[k];
    } else if (stc_invert_surface(instance, &inverse)) {
        point = stc_point_to_local(&inverse, point);
    } else {
        return 0;
    }
    return stc_shape_types[solid->type]->surface->holder(instance->geometry, point);
}

StcShape stc_cut_off(const StcShape *shape, const StcBox *reach) {
    StcShape cut = *shape;
    if (!stc_is_bottomless(shape)) return cut;
    StcSurface surface = stc_open_surface(shape);
    StcBox lowest = surface.kind->whole(surface.geometry).box;
    lowest.max.y = lowest.min.y;
    StcRegion base = stc_region_of(&surface, &lowest);
    StcDvec up = stc_field_up(shape), half = stc_scale(stc_sub(stc_widen(reach->max), stc_widen(reach->min)), 0.5);
    StcDvec offset = stc_sub(base.center, stc_add(stc_widen(reach->min), half));
    double drop = stc_dot(offset, up) + stc_region_reach(&base, up) + stc_dot(stc_sizes_of(up), half);
    /* So much lower still that no way out of a wall leads round its end. */
    double spare =
        2 * stc_sum_of_sizes(half) + stc_length(surface.basis.columns[0]) + 1e-3 * stc_sum_of_sizes(base.center);
    double depth = stc_min(stc_max(drop, 0) + spare, STC_MAX_MAGNITUDE) / stc_length(surface.basis.columns[1]);
    cut.instance.depth = (float)stc_clamp(depth + 1e-3 * fabsf(lowest.min.y), FLT_MIN, STC_MAX_MAGNITUDE);
    return cut;
}

StcBox stc_finite_bounds(const StcShape *shape) {
    if (shape->type == STC_PLANE) return (StcBox){shape->anchor, shape->anchor};
    return stc_is_bottomless(shape) ? stc_surface_bounds(shape) : stc_shape_bounds(shape);
}

StcDvec stc_convex_middle(const StcShape *convex) {
    if (convex->type == STC_AABB)
        return stc_scale(stc_add(stc_widen(convex->aabb.min), stc_widen(convex->aabb.max)), 0.5);
    if (convex->type != STC_HULL) return stc_widen(convex->anchor);
    /* Three directions at right angles, which no face is likely to face. */
    static const StcDvec askew[3] = {{{2, 3, 6}}, {{3, -6, 2}}, {{6, 2, -3}}};
    const StcHull *hull = convex->instance.geometry;
    StcDvec sum = {{0, 0, 0}};
    for (int i = 0; i < 6; i++) {
        uint32_t vertex = stc_hull_farthest_vertex(hull, stc_scale(askew[i / 2], i % 2 * 2 - 1));
        sum = stc_add(sum, stc_widen(stc_hull_vertices(hull)[vertex]));
    }
    return stc_instance_to_world(&convex->instance, stc_scale(sum, 1.0 / 6));
}
