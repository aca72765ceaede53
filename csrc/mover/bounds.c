/* If the best point for some bounds breaks one more, the best for them all lies on that one's plane. So each function
 * here takes the bounds in turn, and leaves a broken one to the function for one dimension less. */
#include "mover/bounds.h"

/* The sine below which two directions are parallel. */
#define PARALLEL_TO_BOUNDS 1e-7

typedef struct {
    const StcBound *bounds;
    StcDvec wanted;
    StcLeeway leeway;
} Problem;

void stc_add_bound(StcBounds *bounds, StcDvec normal, double least) {
    double length = stc_length(normal);
    if (length < PARALLEL_TO_BOUNDS || bounds->count == STC_MAX_BOUNDS) return;
    bounds->items[bounds->count++] = (StcBound){stc_scale(normal, 1 / length), least / length};
}

static double shortfall(const StcBound *bound, StcDvec point) { return bound->least - stc_dot(bound->normal, point); }

static bool breaks(const Problem *problem, const StcBound *bound, StcDvec point) {
    double excess = shortfall(bound, point) - problem->leeway.fixed;
    return excess > 0 && excess * excess > problem->leeway.share * problem->leeway.share * stc_length_sq(point);
}

static bool keeps_all(const Problem *problem, uint32_t count, StcDvec point) {
    for (uint32_t i = 0; i < count; i++) {
        if (breaks(problem, &problem->bounds[i], point)) return false;
    }
    return true;
}

static bool nearest_on_line(const Problem *problem, uint32_t count, StcDvec direction, StcDvec *point) {
    for (uint32_t i = 0; i < count; i++) {
        const StcBound *bound = &problem->bounds[i];
        if (!breaks(problem, bound, *point)) continue;
        double rate = stc_dot(bound->normal, direction);
        if (fabs(rate) < PARALLEL_TO_BOUNDS) return false;
        *point = stc_add_scaled(*point, direction, shortfall(bound, *point) / rate);
    }
    return keeps_all(problem, count, *point);
}

static bool nearest_on_plane(const Problem *problem, uint32_t count, StcDvec *point) {
    const StcBound *plane = &problem->bounds[count];
    StcDvec foot = stc_add_scaled(problem->wanted, plane->normal, shortfall(plane, problem->wanted));
    *point = foot;
    for (uint32_t i = 0; i < count; i++) {
        const StcBound *bound = &problem->bounds[i];
        if (!breaks(problem, bound, *point)) continue;
        StcDvec crease = stc_cross(plane->normal, bound->normal);
        double sine = stc_length(crease);
        if (sine < PARALLEL_TO_BOUNDS) return false;
        crease = stc_scale(crease, 1 / sine);
        *point = stc_add_scaled(foot, stc_cross(crease, plane->normal), shortfall(bound, foot) / sine);
        if (!nearest_on_line(problem, i, crease, point)) return false;
    }
    return true;
}

bool stc_nearest_within(const StcBounds *bounds, StcDvec wanted, StcLeeway leeway, StcDvec *out) {
    Problem problem = {bounds->items, wanted, leeway};
    *out = wanted;
    for (uint32_t i = 0; i < bounds->count; i++) {
        if (breaks(&problem, &bounds->items[i], *out) && !nearest_on_plane(&problem, i, out)) return false;
    }
    return true;
}
