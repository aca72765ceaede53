#include "shape/ray_span.h"
#include "shape/shape_type.h"
#include "shape/wireframe.h"

/* Works on the corners: a centre and half extents would round a box that is only moved. */
static void aabb_transform(const StcShape *local, const StcPlacement *placement, StcShape *out) {
    StcDvec min = placement->origin, max = placement->origin;
    for (int axis = 0; axis < 3; axis++) {
        StcDvec low = stc_scale(placement->basis.columns[axis], local->aabb.min.raw[axis]);
        StcDvec high = stc_scale(placement->basis.columns[axis], local->aabb.max.raw[axis]);
        for (int k = 0; k < 3; k++) {
            min.raw[k] += stc_min(low.raw[k], high.raw[k]);
            max.raw[k] += stc_max(low.raw[k], high.raw[k]);
        }
    }
    out->aabb = (StcBox){stc_saturate_vec(min), stc_saturate_vec(max)};
}

static StcBox aabb_bounds(const StcShape *shape) { return shape->aabb; }

static bool aabb_raycast(const StcShape *shape, const StcRay *ray, double limit, StcHit *out) {
    StcDvec min = stc_widen(shape->aabb.min), max = stc_widen(shape->aabb.max);
    double fraction;
    int axis = stc_enter_box(stc_sub(min, ray->from), stc_sub(max, ray->from), ray->delta, limit, &fraction);
    if (axis < 0) return false;
    bool rising = ray->delta.raw[axis] > 0;
    *out = stc_hit_at(ray, fraction, stc_dvec(0, 0, 0));
    out->normal.raw[axis] = rising ? -1 : 1;
    out->point.raw[axis] = rising ? min.raw[axis] : max.raw[axis];
    return true;
}

static void aabb_draw(const StcShape *shape, StcLineSink *sink, void *context) {
    stc_draw_bounds(&shape->aabb, sink, context);
}

const StcShapeType stc_aabb_type = {
    .transform = aabb_transform,
    .bounds = aabb_bounds,
    .raycast = aabb_raycast,
    .draw = aabb_draw,
};
