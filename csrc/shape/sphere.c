#include "shape/sphere.h"

#include "shape/ray_span.h"
#include "shape/shape_type.h"
#include "shape/wireframe.h"

static void sphere_transform(const StcShape *local, const StcPlacement *placement, StcShape *out) {
    out->sphere = (StcSphere){stc_saturate_vec(stc_placed_point(placement, local->sphere.center)),
                              stc_saturate(local->sphere.radius * stc_largest_stretch(placement))};
}

static StcBox sphere_bounds(const StcShape *shape) { return stc_sphere_bounds(&shape->sphere); }

bool stc_raycast_ball(StcDvec center, double radius, const StcRay *ray, double limit, StcHit *out) {
    StcDvec from = stc_sub(ray->from, center);
    double enter, exit;
    if (!stc_ball_span(from, ray->delta, radius, &enter, &exit)) return false;
    if (enter < 0 || enter > limit || exit == 0) return false;
    *out = stc_hit_facing(ray, enter, radius > 0 ? stc_add_scaled(from, ray->delta, enter) : from);
    return true;
}

static bool sphere_raycast(const StcShape *shape, const StcRay *ray, double limit, StcHit *out) {
    return stc_raycast_ball(stc_widen(shape->sphere.center), shape->sphere.radius, ray, limit, out);
}

static void sphere_draw(const StcShape *shape, StcLineSink *sink, void *context) {
    double r = shape->sphere.radius;
    const StcDvec radii[3] = {{{r, 0, 0}}, {{0, r, 0}}, {{0, 0, r}}};
    for (int k = 0; k < 3; k++) {
        stc_draw_arc(stc_widen(shape->sphere.center), radii[k], radii[(k + 1) % 3], 4, sink, context);
    }
}

const StcShapeType stc_sphere_type = {
    .transform = sphere_transform,
    .bounds = sphere_bounds,
    .raycast = sphere_raycast,
    .draw = sphere_draw,
};
