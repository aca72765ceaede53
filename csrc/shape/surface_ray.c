#include "shape/surface_ray.h"

#include "shape/back_off.h"
#include "shape/shape_type.h"
#include "shape/solid.h"

STC_INLINE void aim_ray(StcProbe *probe, const StcRay *ray, double limit) {
    const double *delta = ray->delta.raw;
    uint32_t axis = fabs(delta[1]) > fabs(delta[0]);
    axis += (2 - axis) * (fabs(delta[2]) > stc_max(fabs(delta[0]), fabs(delta[1])));
    probe->axes[0] = (axis + 1) % 3;
    probe->axes[1] = (axis + 2) % 3;
    probe->axes[2] = axis;
    probe->per_step = 1 / delta[axis];
    for (int i = 0; i < 2; i++) probe->shear[i] = delta[probe->axes[i]] * probe->per_step;
    probe->from = ray->from;
    probe->entry = 0;
    probe->shares_per_fraction = 1;
    probe->fraction = limit;
    probe->last_share = (float)limit;
    probe->number = 0;
}

STC_INLINE StcF4 narrowed(StcDvec v) { return stc_f4_set((float)v.x, (float)v.y, (float)v.z, 0); }

/* Prepares the float32 tests. No number is above STC_MAX_MAGNITUDE. */
STC_INLINE void follow(StcProbe *probe, StcF4 start, StcF4 direction, StcF4 blur) {
    /* So little a move is lost in the padding, and a coordinate times its inverse is still finite. */
    StcF4 zero = stc_f4_splat(0), length = stc_f4_max(stc_f4_abs(direction), stc_f4_splat(1e-30f));
    StcF4 inverse = stc_f4_div(stc_f4_splat(1), length);
    StcF4 pad = stc_f4_mul(stc_f4_add(stc_f4_abs(start), length), stc_f4_splat(8 * FLT_EPSILON));
    pad = stc_f4_add(pad, stc_f4_add(blur, stc_f4_splat(1e-20f)));
    StcM4 backwards = stc_f4_lt(direction, zero);
    pad = stc_f4_select(backwards, stc_f4_sub(zero, pad), pad);
    stc_f4_store(probe->inverse, stc_f4_select(backwards, stc_f4_sub(zero, inverse), inverse));
    stc_f4_store(probe->near_start, stc_f4_add(start, pad));
    stc_f4_store(probe->far_start, stc_f4_sub(start, pad));
    stc_f4_store(probe->start, start);
    stc_f4_store(probe->direction, direction);
}

/* Follows just the stretch within the box, which keeps float32 fine enough for a ray from far away. False if there is
 * none. */
static bool follow_within(StcProbe *probe, const StcRay *ray, const StcBox *box) {
    StcInterval inside = {0, probe->fraction};
    StcDvec blur = probe->blur;
    for (int k = 0; k < 3; k++) {
        blur.raw[k] += 1e-14 * fabs(ray->from.raw[k]);
        double pad = blur.raw[k] + FLT_EPSILON * stc_maxf(-box->min.raw[k], box->max.raw[k]);
        stc_clip_interval(&inside, box->min.raw[k] - pad - ray->from.raw[k], box->max.raw[k] + pad - ray->from.raw[k],
                          ray->delta.raw[k]);
    }
    if (inside.first > inside.last) return false;
    double length = inside.last - inside.first;
    probe->entry = inside.first;
    probe->shares_per_fraction = 1 / stc_max(length, 1e-200);
    probe->last_share = 1;
    follow(probe, narrowed(stc_widen(stc_saturate_vec(stc_add_scaled(ray->from, ray->delta, inside.first)))),
           narrowed(stc_widen(stc_saturate_vec(stc_scale(ray->delta, length)))),
           narrowed(stc_widen(stc_saturate_vec(blur))));
    return true;
}

STC_INLINE bool send(StcProbe *probe, const StcRay *ray, double limit, const StcBox *box, StcDvec blur) {
    aim_ray(probe, ray, limit);
    probe->blur = blur;
    vec3s size = stc_box_size(box);
    double extent = stc_sum_of_sizes(ray->from) + stc_sum_of_sizes(ray->delta) + stc_sum_of_sizes(blur);
    if (STC_UNLIKELY(extent > 32 * (size.x + size.y + size.z))) return follow_within(probe, ray, box);
    follow(probe, narrowed(ray->from), narrowed(ray->delta), narrowed(blur));
    return true;
}

static double least_of(const double v[3]) { return stc_min(stc_min(v[0], v[1]), v[2]); }
static double most_of(const double v[3]) { return stc_max(stc_max(v[0], v[1]), v[2]); }

static double blend(const double values[3], const double weights[3]) {
    return values[0] * weights[0] + values[1] * weights[1] + values[2] * weights[2];
}

/* Whether the ray all but touches the point of the triangle with these weights, which it misses by x and y times their
 * sum. Counting that as a hit closes the cracks that float32 leaves between tiles, and keeps a surface's rim on it. */
static bool passes_within_rounding(const StcProbe *probe, const StcDvec corners[3], const double weights[3], double x,
                                   double y) {
    double sum = weights[0] + weights[1] + weights[2], misses[2] = {x, y};
    for (int i = 0; i < 2; i++) {
        uint32_t k = probe->axes[i];
        double coordinate = blend((double[]){corners[0].raw[k], corners[1].raw[k], corners[2].raw[k]}, weights);
        double blur = probe->blur.raw[k] + 1e-14 * fabs(probe->from.raw[k]);
        if (fabs(misses[i]) > FLT_EPSILON * fabs(coordinate) + blur * sum) return false;
    }
    return true;
}

/* Whether the solid holds the point of the ray that is a little way, forwards or back, from a hit on the triangle. */
static bool holds_beside_hit(const StcProbe *probe, const StcDvec corners[3], double fraction, double way) {
    double size = INFINITY;
    for (int i = 0; i < 3; i++) size = stc_min(size, stc_sum_of_sizes(stc_sub(corners[i], corners[(i + 1) % 3])));
    double along = fraction / probe->per_step,
           hair = 1e-7 * size + 1e-13 * (stc_sum_of_sizes(probe->from) + fabs(along));
    along += way * copysign(hair, probe->per_step);
    StcDvec point = probe->from;
    for (int i = 0; i < 3; i++) point.raw[probe->axes[i]] += along * (i < 2 ? probe->shear[i] : 1);
    return stc_shape_types[probe->solid->type]->surface->holder(probe->solid->instance.geometry, point) != 0;
}

/* `side` is 1 if the triangle faces up the probe's main axis, and -1 if down it. */
static STC_NOINLINE bool enters_solid(const StcProbe *probe, const StcDvec corners[3], double side, double fraction) {
    if (probe->outer_side * side * probe->per_step > 0) return false;
    if (!probe->solid) return true;
    /* From an edge, a ray may go behind one triangle and still leave by the other. */
    if (fraction == 0 && !holds_beside_hit(probe, corners, 0, 1)) return false;
    return !probe->may_be_buried || !holds_beside_hit(probe, corners, fraction, -1);
}

void stc_probe_triangle(StcProbe *probe, const StcDvec corners[3], uint32_t number) {
    const uint32_t *axes = probe->axes;
    double x[3], y[3], z[3];
    for (int i = 0; i < 3; i++) {
        z[i] = corners[i].raw[axes[2]] - probe->from.raw[axes[2]];
        x[i] = corners[i].raw[axes[0]] - probe->from.raw[axes[0]] - probe->shear[0] * z[i];
        y[i] = corners[i].raw[axes[1]] - probe->from.raw[axes[1]] - probe->shear[1] * z[i];
    }
    double weights[3] = {x[1] * y[2] - y[1] * x[2], x[2] * y[0] - y[2] * x[0], x[0] * y[1] - y[0] * x[1]};
    double area = weights[0] + weights[1] + weights[2], side = copysign(1, area);
    if (area == 0) return;
    for (int i = 0; i < 3; i++) weights[i] *= side;
    double spread = most_of(x) - least_of(x) + most_of(y) - least_of(y);
    if (least_of(weights) >= 0) {
        area *= side;
        /* The weights of a triangle seen edge on are noise, and may agree on a point that is not on the ray. */
        if (fabs(blend(x, weights)) + fabs(blend(y, weights)) > 1e-7 * spread * area) return;
    } else {
        for (int i = 0; i < 3; i++) weights[i] = stc_max(weights[i], 0);
        area = weights[0] + weights[1] + weights[2];
        if (!passes_within_rounding(probe, corners, weights, blend(x, weights), blend(y, weights))) return;
    }

    double fraction = blend(z, weights) * probe->per_step / area;
    if (STC_UNLIKELY(!(fraction > 0 && fraction <= 1))) {
        /* A ray that starts just off the triangle does not hit it for being long. */
        double span = fraction > 0 ? 1 : stc_min((most_of(z) - least_of(z) + spread) * fabs(probe->per_step), 1);
        double noise = 1e-14 * (span + fabs(probe->from.raw[axes[2]] * probe->per_step));
        if (!(fraction >= -noise && fraction <= 1 + noise)) return;
        fraction = fraction > 0 ? 1 : 0;
    }
    if (fraction > probe->fraction || (fraction == probe->fraction && probe->number && probe->number < number)) return;
    if (probe->outer_side != 0 && !enters_solid(probe, corners, side, fraction)) return;
    probe->fraction = fraction;
    probe->number = number;
    double magnitude = stc_sum_of_sizes(corners[0]) + spread + stc_sum_of_sizes(probe->blur) / FLT_EPSILON;
    probe->by_edge = least_of(weights) <= 16 * FLT_EPSILON * magnitude * spread;
    probe->normal = stc_cross(stc_sub(corners[1], corners[0]), stc_sub(corners[2], corners[0]));
    probe->last_share = (float)stc_clamp((fraction - probe->entry) * probe->shares_per_fraction, 0, 1);
}

/* Where the geometry's space cannot be reached, the ray meets the triangles in the world's. */
typedef struct {
    StcSurfaceSearch search;
    const StcRay *ray;
    StcProbe *probe;
    double noise;
} WorldCast;

static double rate_entry(StcSurfaceSearch *search, const StcBox *box) {
    const WorldCast *cast = (const WorldCast *)search;
    StcRegion region = stc_region_of(search->surface, box);
    StcInterval span = {0, search->cutoff};
    for (int k = 0; k < 3; k++) {
        double reach = stc_region_reach(&region, stc_dvec(k == 0, k == 1, k == 2)) + cast->noise;
        double offset = region.center.raw[k] - cast->ray->from.raw[k];
        stc_clip_interval(&span, offset - reach, offset + reach, cast->ray->delta.raw[k]);
    }
    return span.first <= span.last ? span.first : INFINITY;
}

static bool probe_in_world(void *context, const StcTriangle *triangle) {
    WorldCast *cast = context;
    stc_probe_triangle(cast->probe, triangle->corners, triangle->number);
    cast->search.cutoff = cast->probe->fraction;
    return true;
}

static void cast_in_world(const StcShape *shape, const StcRay *ray, double limit, StcProbe *probe) {
    StcSurface surface = stc_open_surface(shape);
    double noise = stc_surface_noise(&surface) + 1e-14 * stc_sum_of_sizes(ray->from);
    aim_ray(probe, ray, limit);
    probe->blur = stc_dvec(noise, noise, noise);
    probe->outer_side = stc_outer_side(shape);
    probe->solid = NULL;
    WorldCast cast = {{&surface, rate_entry, probe_in_world, limit}, ray, probe, noise};
    stc_search_surface(&cast.search);
}

static STC_NOINLINE void cast_transformed(const StcShape *shape, const StcBox *box, StcProbeWalk *walk,
                                          const StcRay *ray, double limit, StcProbe *probe) {
    StcInverse inverse;
    if (!stc_invert_surface(&shape->instance, &inverse)) {
        cast_in_world(shape, ray, limit, probe);
        return;
    }
    StcRay local = stc_ray_to_local(&inverse, ray);
    StcDvec blur;
    for (int k = 0; k < 3; k++) {
        blur.raw[k] = FLT_EPSILON * stc_dot(stc_sizes_of(inverse.rows.columns[k]), stc_sizes_of(inverse.origin));
    }
    if (send(probe, &local, limit, box, blur)) walk(shape->instance.geometry, probe);
    if (probe->number) probe->normal = stc_normal_to_world(&inverse, probe->normal);
}

bool stc_surface_raycast(const StcShape *shape, const StcProbeTarget *target, const StcRay *ray, double limit,
                         StcHit *out) {
    const StcBox *box = target->box;
    StcProbe probe;
    probe.outer_side = shape->instance.solid;
    probe.solid = shape->instance.solid ? shape : NULL;
    probe.may_be_buried = target->may_be_buried;
    limit = stc_min(limit, 1);
    if (!stc_is_identity(&shape->instance)) {
        cast_transformed(shape, box, target->walk, ray, limit, &probe);
    } else if (send(&probe, ray, limit, box, stc_dvec(0, 0, 0))) {
        target->walk(shape->instance.geometry, &probe);
    }
    if (!probe.number) return false;

    double length = stc_length(probe.normal);
    StcDvec normal = length > 1e-150 ? stc_scale(probe.normal, 1 / length) : stc_unit_or(ray->delta, stc_dvec(0, 1, 0));
    /* Adding zero turns -0 into 0. */
    normal = stc_add(stc_scale(normal, -copysign(1, stc_dot(normal, ray->delta))), stc_dvec(0, 0, 0));
    *out = (StcHit){probe.fraction, stc_add_scaled(ray->from, ray->delta, probe.fraction), normal, probe.number};
    double size = 0;
    for (int k = 0; k < 3; k++) {
        size += stc_sum_of_sizes(stc_widen(shape->instance.basis[k])) * stc_maxf(-box->min.raw[k], box->max.raw[k]);
    }
    stc_back_off_surface_ray(shape, ray, size, probe.by_edge, out);
    return true;
}
