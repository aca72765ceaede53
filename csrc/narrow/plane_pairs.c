#include "narrow/plane_pairs.h"

#include "narrow/cores.h"

/* The sine of the angle that rounding a normal and an orientation to float32 can open. */
#define PARALLEL 1e-6

/* Where a convex set stands over the side of a plane by which it would leave soonest. */
typedef struct {
    StcDvec normal; /* of that side */
    double gap;     /* of the lowest point: negative below the plane */
    double height;  /* of the set along the normal; not measured over a solid plane */
} Stance;

static StcDvec normal_of(const StcPlane *plane) { return stc_polish_unit(stc_widen(plane->normal)); }

static double reach_along(const StcConvex *convex, StcDvec direction) {
    return stc_dot(stc_core_support(convex, direction), direction) + convex->radius;
}

static Stance stance_of(const StcConvex *convex, const StcPlane *plane) {
    StcDvec up = normal_of(plane), down = stc_negate(up);
    double level = stc_dot(stc_sub(convex->center, stc_widen(plane->point)), up);
    double low = level - reach_along(convex, down);
    if (plane->solid) return (Stance){up, low, 0};
    double high = level + reach_along(convex, up);
    return low >= -high ? (Stance){up, low, high - low} : (Stance){down, -high, high - low};
}

static StcDvec lowest_point(const StcConvex *convex, StcDvec normal) {
    StcDvec on_core = stc_feature_middle(convex, stc_negate(normal));
    return stc_add(convex->center, stc_add_scaled(on_core, normal, -convex->radius));
}

bool stc_convex_plane_touch(const StcConvex *a, const StcPlane *b) { return stance_of(a, b).gap <= 0; }

bool stc_convex_plane_contact(const StcConvex *a, const StcPlane *b, StcContact *out) {
    Stance stance = stance_of(a, b);
    if (stance.gap > 0) return false;
    double depth = fabs(stance.gap);
    *out = (StcContact){depth, stc_add_scaled(lowest_point(a, stance.normal), stance.normal, depth / 2), stance.normal};
    return true;
}

bool stc_convex_plane_gap(const StcConvex *a, const StcPlane *b, double limit, StcGap *out) {
    Stance stance = stance_of(a, b);
    if (stance.gap > limit) return false;
    StcDvec point = lowest_point(a, stance.normal);
    if (stance.gap > 0) {
        *out = (StcGap){stance.gap, point, stc_add_scaled(point, stance.normal, -stance.gap)};
        return true;
    }
    if (stance.height > 0) {
        StcDvec across = stc_sub(stc_convex_support(a, stance.normal), point);
        point = stc_add_scaled(point, across, -stance.gap / stance.height);
    }
    *out = (StcGap){0, point, point};
    return true;
}

bool stc_convex_plane_sweep(const StcConvex *a, StcDvec move, const StcPlane *b, double limit, StcHit *out) {
    Stance stance = stance_of(a, b);
    double closing = -stc_dot(move, stance.normal), fraction = 0;
    if (stance.gap > STC_NOISE * (a->reach + a->radius)) {
        if (closing <= 0 || stance.gap / closing > limit) return false;
        fraction = stance.gap / closing;
    } else {
        /* What a two-sided plane cuts in half is as deep as it can be. */
        bool halved = !b->solid && stance.height + 2 * stance.gap <= STC_NOISE * stance.height;
        if (halved || closing <= STC_SLIDING_SLOPE * stc_length(move)) return false;
    }
    StcDvec point = stc_add_scaled(lowest_point(a, stance.normal), move, fraction);
    *out = (StcHit){fraction, stc_add_scaled(point, stance.normal, -stc_min(stance.gap, 0)), stance.normal, 0};
    return true;
}

/* How two planes meet, or would after a move along the normal: the depth is negative if they are apart. The point lies
 * on `a`. Exchanging the two only negates terms, so both orders round alike. */
static StcContact meeting_of(const StcPlane *a, const StcPlane *b) {
    StcDvec of_a = normal_of(a), of_b = normal_of(b), line = stc_cross(of_a, of_b);
    StcDvec on_a = stc_widen(a->point), between = stc_sub(on_a, stc_widen(b->point));
    if (stc_length_sq(line) > PARALLEL * PARALLEL) {
        double way = stc_dot(between, of_b) / stc_length_sq(line);
        return (StcContact){0, stc_add_scaled(on_a, stc_cross(of_a, line), way), of_b};
    }
    bool alike = stc_dot(of_a, of_b) > 0;
    StcDvec normal = stc_scale(alike ? stc_add(of_b, of_a) : stc_sub(of_b, of_a), 0.5);
    double height = stc_dot(between, normal);
    /* No move parts two solids that face the same way. Like planes that cross, they touch at depth 0. */
    if (a->solid && b->solid && alike) return (StcContact){0, height > 0 ? stc_widen(b->point) : on_a, normal};
    bool leaves_by_front = b->solid || (a->solid ? !alike : height >= 0);
    return leaves_by_front ? (StcContact){-height, on_a, normal} : (StcContact){height, on_a, stc_negate(normal)};
}

bool stc_planes_contact(const StcPlane *a, const StcPlane *b, StcContact *out) {
    StcContact meeting = meeting_of(a, b);
    if (meeting.depth < 0) return false;
    *out = (StcContact){fabs(meeting.depth), stc_add_scaled(meeting.point, meeting.normal, meeting.depth / 2),
                        meeting.normal};
    return true;
}

bool stc_planes_gap(const StcPlane *a, const StcPlane *b, double limit, StcGap *out) {
    StcContact meeting = meeting_of(a, b);
    if (-meeting.depth > limit) return false;
    StcDvec on_b = stc_add_scaled(meeting.point, meeting.normal, meeting.depth);
    StcDvec shared = b->solid ? meeting.point : on_b;
    *out = meeting.depth < 0 ? (StcGap){-meeting.depth, meeting.point, on_b} : (StcGap){0, shared, shared};
    return true;
}

/* Planes that touch, as all do but parallel ones, get no deeper than that. */
bool stc_planes_sweep(const StcPlane *a, const StcPath *path, const StcPlane *b, double limit, StcHit *out) {
    StcPlane start = *a;
    start.point = stc_to_float(stc_add(stc_widen(a->point), path->offset));
    StcContact meeting = meeting_of(&start, b);
    double closing = -stc_dot(path->move, meeting.normal);
    if (meeting.depth >= 0 || closing <= 0 || -meeting.depth / closing > limit) return false;
    double fraction = -meeting.depth / closing;
    *out = (StcHit){fraction, stc_add_scaled(meeting.point, path->move, fraction), meeting.normal, 0};
    return true;
}
