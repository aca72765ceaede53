#include "narrow/sweep_sieve.h"

#include "narrow/cores.h"

/* A share of the numbers in play, above all that the exact tests may take for a touch. */
#define SIEVE_NOISE 1e-9

/* Of the unit `axis`. *front gets the set's farthest point along it. */
STC_INLINE StcSlab slab_about_center(const StcConvex *convex, StcDvec axis, StcDvec *front) {
    *front = stc_add_scaled(stc_core_support(convex, axis), axis, convex->radius);
    double high = stc_dot(*front, axis);
    if (convex->kind <= STC_CORE_BOX || convex->kind == STC_CORE_CYLINDER) return (StcSlab){axis, -high, high};
    return (StcSlab){axis, stc_dot(stc_core_support(convex, stc_negate(axis)), axis) - convex->radius, high};
}

void stc_begin_sieve(StcSieve *out, const StcConvex *convex, StcDvec move) {
    bool is_rod = convex->kind == STC_CORE_SEGMENT || convex->kind == STC_CORE_CYLINDER;
    StcDvec up = is_rod ? convex->rod.axis : stc_dvec(0, 1, 0), beside = stc_cross(move, up);
    bool along_up = stc_sum_of_sizes(beside) <= 1e-3 * stc_sum_of_sizes(move);
    beside = along_up ? stc_unit_perpendicular(move) : stc_scale(beside, 1 / stc_length(beside));
    StcDvec ahead = stc_unit_or(stc_cross(along_up ? move : up, beside), up);
    double noise =
        SIEVE_NOISE * (stc_sum_of_sizes(convex->center) + convex->reach + convex->radius + stc_sum_of_sizes(move));
    /* A speed below the noise is taken as that, which the noise of the slabs covers. */
    double speed = stc_max(stc_dot(move, ahead), noise) + DBL_MIN;
    StcDvec front;
    *out =
        (StcSieve){convex,    move, slab_about_center(convex, beside, &front), slab_about_center(convex, ahead, &front),
                   1 / speed, noise};
}

/* The moves along the slab's axis after which it overlaps the triangle. */
STC_INLINE StcInterval moves_to_overlap(const StcSlab *slab, const StcDvec corners[3], double noise) {
    double a = stc_dot(corners[0], slab->axis), b = stc_dot(corners[1], slab->axis),
           c = stc_dot(corners[2], slab->axis);
    return (StcInterval){stc_min(stc_min(a, b), c) - slab->high - noise, stc_max(stc_max(a, b), c) - slab->low + noise};
}

static bool lies_over(const StcDvec corners[3], StcDvec normal, StcDvec point) {
    double sides[3];
    for (int i = 0; i < 3; i++) {
        sides[i] = stc_dot(stc_cross(stc_sub(corners[i], point), stc_sub(corners[(i + 1) % 3], point)), normal);
    }
    return (sides[0] * sides[1] >= 0) & (sides[1] * sides[2] >= 0);
}

bool stc_sift_triangle(const StcSieve *sieve, const StcTriangle *triangle, double limit, StcSifting *out) {
    const StcConvex *convex = sieve->convex;
    StcDvec corners[3];
    for (int i = 0; i < 3; i++) corners[i] = stc_sub(triangle->corners[i], convex->center);
    StcDvec first = stc_sub(corners[1], corners[0]), second = stc_sub(corners[2], corners[0]);
    double noise = 2 * sieve->noise + SIEVE_NOISE * (stc_sum_of_sizes(first) + stc_sum_of_sizes(second));
    StcInterval beside = moves_to_overlap(&sieve->beside, corners, noise),
                ahead = moves_to_overlap(&sieve->ahead, corners, noise);
    StcInterval span = {stc_max(ahead.first * sieve->per_speed, 0), stc_min(ahead.last * sieve->per_speed, limit)};
    if ((beside.first > 0) | (beside.last < 0) | (span.first > span.last)) return false;

    StcDvec normal = stc_cross(first, second);
    double rise = stc_dot(normal, sieve->move), length = stc_length(normal);
    *out = (StcSifting){span.first, false};
    if (length < 1e-150) return true;
    normal = stc_scale(normal, copysign(1 / length, rise));
    StcDvec front;
    StcSlab across = slab_about_center(convex, normal, &front);
    StcInterval moves = moves_to_overlap(&across, corners, noise);
    double speed = stc_dot(normal, sieve->move);
    if ((moves.first > speed * span.last) | (moves.last < speed * span.first)) return false;
    stc_clip_interval(&span, moves.first, moves.last, speed);
    if (span.first > span.last) return false;
    *out = (StcSifting){span.first, lies_over(corners, normal, stc_add_scaled(front, sieve->move, span.first))};
    return true;
}

/* A slab that is empty then, and that the set is not moving away from, was empty all the way. */
bool stc_is_yet_to_touch(const StcSieve *sieve, const StcTriangle *triangle, double fraction) {
    if (sieve->convex->kind > STC_CORE_SEGMENT) return false; /* the others' nearest points cost as much as a sweep */
    StcConvex face;
    stc_convex_from_triangle(triangle->corners, &face);
    StcCores start = stc_order_cores(sieve->convex, &face), moved = stc_moved_cores(&start, sieve->move, fraction);
    StcNearest nearest;
    stc_find_nearest(&moved, STC_EXACTLY, &nearest);
    return nearest.clearance > moved.radius + sieve->noise + SIEVE_NOISE * face.reach &&
           stc_dot(nearest.normal, sieve->move) <= 0;
}
