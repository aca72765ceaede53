#include "shape/back_off.h"

#include "shape/hull.h"
#include "shape/shape_type.h"
#include "shape/surface_parts.h"

/* Shares of the numbers in play: what doubles may have lost, a safe distance from that, and the tolerance. */
#define LOST_IN_DOUBLES 2e-14
#define CLEAR_OF_DOUBLES 2e-13
#define MOST_BACKING 1.5e-6

/* A ray that starts beside a triangle takes a share of the triangle's size, or of its own if that is less, for noise.
 */
static double noise_of_surface(double size) { return 5 * LOST_IN_DOUBLES * stc_min(size, 4 * STC_MAX_COORDINATE); }

static double largest_coordinate(StcDvec v) { return stc_max(stc_max(fabs(v.x), fabs(v.y)), fabs(v.z)); }

/* Rounds the coordinates that count along `normal`. False if that would be more than to drop noise. */
static bool snap_to_float(StcDvec *point, StcDvec normal, double noise) {
    for (int k = 0; k < 3; k++) {
        if (normal.raw[k] == 0) continue;
        double rounded = fabs(point->raw[k]) <= noise ? 0 : (float)point->raw[k];
        if (fabs(rounded - point->raw[k]) > noise) return false;
        point->raw[k] = rounded;
    }
    return true;
}

/* Whether rays from `point` already go as they should. On a shape of no thickness they hit either way. */
static STC_NOINLINE bool is_on_solid(const StcShape *shape, StcDvec point, StcDvec normal, double magnitude) {
    if (shape->type == STC_AABB) {
        for (int k = 0; k < 3; k++) {
            float min = shape->aabb.min.raw[k], max = shape->aabb.max.raw[k];
            if (normal.raw[k] != 0 && min < max && point.raw[k] == (normal.raw[k] < 0 ? min : max)) return true;
        }
        return false;
    }
    const StcShapeType *type = stc_shape_types[shape->type];
    StcDvec from = stc_as_stored(point), outward = stc_scale(normal, (float)(1e-3 * magnitude + 1e-30));
    StcHit hit;
    if (type->raycast(shape, &(StcRay){from, outward}, 1, &hit)) return false;
    if (type->raycast(shape, &(StcRay){from, stc_negate(outward)}, 1, &hit)) return true;
    /* It is inside, unless that ray slid along a face. */
    return !type->raycast(shape, &(StcRay){stc_add(from, outward), stc_negate(outward)}, 1, &hit) || hit.fraction == 1;
}

/* How far along `normal` from a transformed surface a ray may pass and still hit: see surface_ray.c. */
static double blur_along(const StcInstance *instance, StcDvec point, StcDvec normal) {
    StcInverse inverse;
    if (!stc_invert_surface(instance, &inverse)) return FLT_EPSILON * stc_length(point);
    StcDvec local = stc_point_to_local(&inverse, point);
    double blur = 0;
    for (int k = 0; k < 3; k++) {
        double shift = stc_dot(stc_sizes_of(inverse.rows.columns[k]), stc_sizes_of(inverse.origin));
        blur += fabs(stc_dot(normal, stc_widen(instance->basis[k]))) * (fabs(local.raw[k]) + shift);
    }
    return stc_min(FLT_EPSILON * blur,
                   MOST_BACKING * stc_max(largest_coordinate(point), largest_coordinate(inverse.origin)));
}

/* How far along `normal` a point must be from the surface to stay clear of it. */
STC_INLINE double room_needed(const StcShape *shape, StcDvec point, StcDvec normal) {
    double step = FLT_EPSILON * stc_dot(stc_sizes_of(normal), stc_sizes_of(point)), rounding = 0.51 * step;
    if (!stc_is_surface(shape)) return rounding;
    return rounding + (stc_is_identity(&shape->instance) ? step : blur_along(&shape->instance, point, normal));
}

/* `way` is the size of the caster's numbers that went into the point. */
STC_INLINE StcDvec backed_off(const StcShape *shape, StcDvec point, StcDvec normal, double error, double way) {
    double magnitude =
        stc_sum_of_sizes(point) + stc_min(stc_sum_of_sizes(stc_widen(shape->anchor)), 3 * STC_MAX_COORDINATE);
    double noise = LOST_IN_DOUBLES * (magnitude + way);
    StcDvec exact = point;
    if (!stc_is_surface(shape) && snap_to_float(&exact, normal, noise) &&
        is_on_solid(shape, exact, normal, magnitude + way)) {
        return exact;
    }
    double room = room_needed(shape, point, normal) + error + noise + CLEAR_OF_DOUBLES * magnitude + 4 * FLT_TRUE_MIN;
    return stc_add_scaled(point, normal, room);
}

StcDvec stc_back_off(const StcShape *struck, StcDvec point, StcDvec normal, double error) {
    if (stc_is_scripted(struck)) return point;
    /* Rays meet the faces of a box or a hull, and all else its corners. Float32 sets the two a little apart. */
    double size = 0;
    if (struck->type == STC_OBB || struck->type == STC_HULL) {
        StcDvec anchor = stc_widen(struck->anchor);
        size = stc_length(stc_sub(point, anchor));
        if (struck->type == STC_HULL) size += stc_length(stc_sub(stc_hull_support(&struck->instance, normal), anchor));
        error += 2 * FLT_EPSILON * size;
    } else if (stc_is_surface(struck)) {
        StcSurface surface = stc_open_surface(struck);
        error += noise_of_surface(stc_surface_magnitude(&surface));
    }
    return backed_off(struck, point, normal, error, size);
}

typedef struct {
    const StcShape *surface;
    const StcHit *hit;
    StcDvec point, back; /* backed off from the triangle hit, and the unit way to the ray's start */
    double retreat;
} Crease;

static bool clear_other_face(void *context, const StcTriangle *triangle) {
    Crease *crease = context;
    StcDvec normal = stc_triangle_normal(triangle);
    normal = stc_scale(normal, copysign(1, stc_dot(normal, crease->back)));
    double slope = stc_dot(normal, crease->back), room = room_needed(crease->surface, crease->point, normal);
    double height = stc_dot(stc_sub(crease->point, triangle->corners[0]), normal);
    /* The ray has not come to the plane of a face that shares the crease. */
    bool ahead = stc_dot(stc_sub(crease->hit->point, triangle->corners[0]), normal) >= -room;
    if (ahead && slope > 0) crease->retreat = stc_max(crease->retreat, (room - height) / slope);
    return true;
}

/* In a crease, the way off one face leads along the other, or through it. The way that the ray came is free of both. */
static STC_NOINLINE StcDvec out_of_crease(const StcShape *surface, const StcRay *ray, const StcHit *hit,
                                          StcDvec point) {
    double most = MOST_BACKING * stc_max(largest_coordinate(point), largest_coordinate(stc_widen(surface->anchor)));
    Crease crease = {surface, hit, point, stc_unit_or(stc_negate(ray->delta), hit->normal), 0};
    StcBox box = stc_box_around(point, point);
    box = stc_swept_box(&box, stc_dvec(0, 0, 0), most / 2);
    stc_surface_visit_box(surface, &box, clear_other_face, &crease);
    return stc_add_scaled(point, crease.back, stc_min(crease.retreat, most));
}

static double magnitude_of_ray(const StcRay *ray, double fraction) {
    return stc_sum_of_sizes(ray->from) + fraction * stc_sum_of_sizes(ray->delta);
}

void stc_back_off_ray(const StcShape *struck, const StcRay *ray, StcHit *hit) {
    hit->point = backed_off(struck, hit->point, hit->normal, 0, magnitude_of_ray(ray, hit->fraction));
}

void stc_back_off_surface_ray(const StcShape *struck, const StcRay *ray, double size, bool by_edge, StcHit *hit) {
    StcDvec point =
        backed_off(struck, hit->point, hit->normal, noise_of_surface(size), magnitude_of_ray(ray, hit->fraction));
    hit->point = by_edge ? out_of_crease(struck, ray, hit, point) : point;
}
