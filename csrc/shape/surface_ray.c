#include "shape/surface_ray.h"

/* Keeps the inverse of a direction finite, also when multiplied by a coordinate. */
#define LEAST_SLOPE 1e-30

static void aim(StcProbe *probe, const StcRay *ray, double limit) {
    const double *delta = ray->delta.raw;
    uint32_t axis = fabs(delta[1]) > fabs(delta[0]);
    axis = fabs(delta[2]) > fabs(delta[axis]) ? 2 : axis;
    probe->axes[0] = (axis + 1) % 3;
    probe->axes[1] = (axis + 2) % 3;
    probe->axes[2] = axis;
    probe->per_step = 1 / delta[axis];
    probe->steps_per_fraction = fabs(delta[axis]);
    for (int i = 0; i < 2; i++) probe->shear[i] = delta[probe->axes[i]] * probe->per_step;
    probe->from = ray->from;
    probe->noise = 1e-14 * (1 + fabs(ray->from.raw[axis] * probe->per_step));
    probe->fraction = limit;
    probe->number = 0;
}

/* Prepares the box tests. Starting them at the box keeps float32 fine enough for a ray from far away. `blur` is how far
 * rounding may have moved the surface. False if the ray misses the box. */
static bool enter_box(StcProbe *probe, const StcRay *ray, const StcBox *box, StcDvec blur) {
    double per_step = fabs(probe->per_step), first = 0, last = probe->fraction * probe->steps_per_fraction;
    StcDvec direction = stc_scale(ray->delta, per_step);
    for (int k = 0; k < 3; k++) {
        double slope = direction.raw[k], inverse = 1 / copysign(stc_max(fabs(slope), LEAST_SLOPE), slope);
        double size = stc_maxf(-box->min.raw[k], box->max.raw[k]);
        blur.raw[k] += 1e-14 * (fabs(ray->from.raw[k]) + size) + 1e-20;
        double pad = blur.raw[k] + FLT_EPSILON * size;
        double to_min = (box->min.raw[k] - pad - ray->from.raw[k]) * inverse;
        double to_max = (box->max.raw[k] + pad - ray->from.raw[k]) * inverse;
        first = stc_max(first, stc_min(to_min, to_max));
        last = stc_min(last, stc_max(to_min, to_max));
        probe->inverse[k] = (float)inverse;
    }
    if (!(first <= last)) return false;

    probe->entry = first * per_step;
    probe->last_step = stc_saturate(last - first);
    for (int k = 0; k < 3; k++) {
        double start = ray->from.raw[k] + first * direction.raw[k];
        double slack = blur.raw[k] + FLT_EPSILON * (fabs(start) + fabs(direction.raw[k]) * (last - first));
        double pad = copysign(6 * slack, direction.raw[k]);
        probe->slack.raw[k] = slack;
        probe->start[k] = stc_saturate(start);
        probe->direction[k] = (float)direction.raw[k];
        probe->near_start[k] = stc_saturate(start + pad);
        probe->far_start[k] = stc_saturate(start - pad);
    }
    return true;
}

static double least_of(const double v[3]) { return stc_min(stc_min(v[0], v[1]), v[2]); }
static double most_of(const double v[3]) { return stc_max(stc_max(v[0], v[1]), v[2]); }

static double blend(const double values[3], const double weights[3]) {
    return values[0] * weights[0] + values[1] * weights[1] + values[2] * weights[2];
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
    if (least_of(weights) >= 0) {
        /* The weights of a triangle seen edge on are noise, and may agree wherever it is. */
        if (stc_max(least_of(x), least_of(y)) > 0 || stc_min(most_of(x), most_of(y)) < 0) return;
        area *= side;
    } else {
        for (int i = 0; i < 3; i++) weights[i] = stc_max(weights[i], 0);
        area = weights[0] + weights[1] + weights[2];
        const double *slack = probe->slack.raw;
        if (fabs(blend(x, weights)) > slack[axes[0]] * area || fabs(blend(y, weights)) > slack[axes[1]] * area) return;
    }

    double fraction = blend(z, weights) / area * probe->per_step;
    if (!(fraction >= -probe->noise)) return;
    if (fraction > 1 && fraction <= 1 + probe->noise) fraction = 1;
    fraction = stc_max(fraction, 0);
    if (fraction > probe->fraction || (fraction == probe->fraction && probe->number && probe->number < number)) return;
    probe->fraction = fraction;
    probe->number = number;
    probe->normal = stc_cross(stc_sub(corners[1], corners[0]), stc_sub(corners[2], corners[0]));
    probe->last_step = stc_saturate(stc_max(fraction - probe->entry, 0) * probe->steps_per_fraction);
}

/* Where the geometry's space cannot be reached, the ray meets the triangles in the world's. */
typedef struct {
    StcSearch search;
    const StcRay *ray;
    StcProbe *probe;
    double noise;
} WorldCast;

static double rate_entry(StcSearch *search, const StcBox *box) {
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

static STC_NOINLINE void cast_in_world(const StcShape *shape, const StcRay *ray, double limit, StcProbe *probe) {
    StcSurface surface = stc_open_surface(shape);
    double noise = stc_surface_noise(&surface) + 1e-14 * stc_sum_of_sizes(ray->from);
    aim(probe, ray, limit);
    probe->slack = stc_dvec(noise, noise, noise);
    probe->entry = 0;
    WorldCast cast = {{&surface, rate_entry, probe_in_world, limit}, ray, probe, noise};
    stc_search_surface(&cast.search);
}

bool stc_surface_raycast(const StcShape *shape, const StcBox *box, StcProbeWalk *walk, const StcRay *ray, double limit,
                         StcHit *out) {
    const StcInstance *instance = &shape->instance;
    StcProbe probe;
    StcInverse inverse;
    bool identity = stc_is_identity(instance);
    limit = stc_min(limit, 1);
    if (identity || stc_invert_surface(instance, &inverse)) {
        StcRay local = *ray;
        StcDvec blur = {{0}};
        if (!identity) {
            local = stc_ray_to_local(&inverse, ray);
            for (int k = 0; k < 3; k++) {
                for (int j = 0; j < 3; j++) {
                    blur.raw[k] += FLT_EPSILON * fabs(inverse.rows.columns[k].raw[j] * inverse.origin.raw[j]);
                }
            }
        }
        aim(&probe, &local, limit);
        if (!enter_box(&probe, &local, box, blur)) return false;
        walk(instance->geometry, &probe);
        if (probe.number && !identity) probe.normal = stc_normal_to_world(&inverse, probe.normal);
    } else {
        cast_in_world(shape, ray, limit, &probe);
    }
    if (!probe.number) return false;

    double length = stc_length(probe.normal);
    StcDvec normal = length > 1e-150 ? stc_scale(probe.normal, 1 / length) : stc_unit_or(ray->delta, stc_dvec(0, 1, 0));
    /* Adding zero turns -0 into 0. */
    normal = stc_add(stc_scale(normal, -copysign(1, stc_dot(normal, ray->delta))), stc_dvec(0, 0, 0));
    *out = (StcHit){probe.fraction, stc_add_scaled(ray->from, ray->delta, probe.fraction), normal, probe.number};
    return true;
}
