/* The algorithms behind convex.h. They work on the two cores alone, with b's centre as the origin. */
#pragma once

#include "narrow/convex.h"
#include "shape/shape_type.h"

/* Shares of a pair's size. Lengths below the first are rounding noise. The direction of a gap below the second is not
 * to be trusted, and iterations stop once they are that near. */
#define STC_NOISE 1e-13
#define STC_RESOLUTION 1e-10

/* A move that sinks by less than this share of its length slides: float32 holds no direction more exactly. */
#define STC_SLIDING_SLOPE 1e-6

/* Two sets in an order that does not depend on the caller's, so that no answer does: a's kind is not above b's. */
typedef struct {
    const StcConvex *a, *b;
    StcDvec offset; /* a's centre */
    double radius;  /* of both together */
    double size;    /* of both cores together; never 0 */
    bool swapped;
} StcCores;

typedef struct {
    double distance;    /* between the two points */
    double clearance;   /* the width of the empty slab across `normal`: at most `distance`, and nearly that */
    StcDvec normal;     /* unit, from b to a; arbitrary if the distance is 0 */
    StcDvec on_a, on_b; /* where the cores overlap, a point of both */
} StcNearest;

/* How soon a search for the nearest points may stop. */
typedef struct {
    double limit;  /* it may give up if the cores are farther apart */
    double enough; /* it may stop at any distance up to this */
    double slack;  /* the clearance may fall short by this share of the gap between the whole sets */
} StcWanted;

#define STC_EXACTLY ((StcWanted){.limit = INFINITY})

/* Moving a by `depth` along `normal` just parts the cores. The depth is negative if they are apart. */
typedef struct {
    double depth;
    StcDvec normal;
} StcExit;

typedef struct {
    StcDvec on_a, on_b;
} StcParting;

/* Takes a vector that is unit in float32 to one that is unit in doubles, by a step of Newton's method. */
static inline StcDvec stc_polish_unit(StcDvec v) { return stc_scale(v, 1.5 - 0.5 * stc_length_sq(v)); }

static inline bool stc_comes_before(StcDvec a, StcDvec b) {
    if (a.x != b.x) return a.x < b.x;
    return a.y != b.y ? a.y < b.y : a.z < b.z;
}

/* Sets of one kind with one centre keep their order: they touch either way. */
static inline StcCores stc_order_cores(const StcConvex *a, const StcConvex *b) {
    bool swap = a->kind != b->kind ? a->kind > b->kind : stc_comes_before(b->center, a->center);
    const StcConvex *first = swap ? b : a, *second = swap ? a : b;
    return (StcCores){.a = first,
                      .b = second,
                      .offset = stc_sub(first->center, second->center),
                      .radius = a->radius + b->radius,
                      .size = a->reach + b->reach + 1e-40,
                      .swapped = swap};
}

static inline StcCores stc_moved_cores(const StcCores *cores, StcDvec move, double time) {
    StcCores moved = *cores;
    moved.offset = stc_add_scaled(cores->offset, move, time);
    return moved;
}

/* The core of b's farthest point along `direction`, less a's farthest point the other way. */
static inline StcDvec stc_difference_support(const StcCores *cores, StcDvec direction) {
    StcDvec on_a = stc_add(cores->offset, stc_core_support(cores->a, stc_negate(direction)));
    return stc_sub(stc_core_support(cores->b, direction), on_a);
}

/* nearest.c. False if it gave up. */
bool stc_find_nearest(const StcCores *cores, StcWanted wanted, StcNearest *out);

/* convex_pairs.c. The shortest way out, given the nearest points, or NULL for cores that touch. */
StcExit stc_find_exit(const StcCores *cores, const StcNearest *nearest);

/* The points of the two cores that are the last to part by `exit`. `nearest` is NULL if it is not known. */
StcParting stc_find_parting(const StcCores *cores, StcExit exit, const StcNearest *nearest);

/* gjk.c and epa.c: the same two for any cores. The exit is for cores that overlap, or all but. */
bool stc_gjk_nearest(const StcCores *cores, StcWanted wanted, StcNearest *out);
StcExit stc_epa_exit(const StcCores *cores);

/* separating_axes.c, for a box against a point, a segment, a box or a triangle. */
static inline bool stc_has_few_axes(const StcCores *cores) {
    return cores->b->kind == STC_CORE_BOX || (cores->a->kind == STC_CORE_BOX && cores->b->kind == STC_CORE_TRIANGLE);
}
static inline bool stc_are_bare_polytopes(const StcCores *cores) {
    return cores->a->kind == STC_CORE_BOX && cores->radius == 0 && stc_has_few_axes(cores);
}

/* `found`, filled in; or NULL where the axes alone give the exit, and sooner. */
static inline const StcNearest *stc_nearest_if_useful(const StcCores *cores, StcNearest *found) {
    return !stc_are_bare_polytopes(cores) && stc_find_nearest(cores, STC_EXACTLY, found) ? found : NULL;
}

bool stc_axes_overlap(const StcCores *cores);
StcExit stc_axes_exit(const StcCores *cores);

/* False if the cores never meet up to `limit`. *time is 0, and *normal arbitrary, if they touch from the start. */
bool stc_axes_sweep(const StcCores *cores, StcDvec move, double limit, double *time, StcDvec *normal);

/* patch.c. True only if the core is plainly farthest at a single point, either way along the unit `direction`. */
bool stc_ends_in_a_point(const StcConvex *core, StcDvec direction);

/* The middle of the face, edge or corner of the core that lies farthest along the unit `direction`. */
StcDvec stc_feature_middle(const StcConvex *convex, StcDvec direction);

/* Seen along the unit `normal`, the middle of the patch where the cores face each other, as a point of b's. False if
 * they plainly meet in one point, or if rounding hides the patch. */
bool stc_patch_middle(const StcCores *cores, StcDvec normal, StcDvec *out);
