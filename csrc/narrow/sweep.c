/* The first touch of a moving convex set. */
#include "narrow/cores.h"

/* A graze halves its error at each step; all else takes a handful. */
#define MAX_STEPS 64

/* A share of the pair's size: far enough to leave a tie between faces behind, and no farther. */
#define NUDGE 1e-8

/* Any empty slab may be crossed, so a step need not wait for the very widest. */
#define SLACK 1e-3

typedef struct {
    double time;
    StcExit exit; /* at that time */
    StcParting points;
} Impact;

/* For a pair that touches already. Depth is concave along a line, so what does not deepen at once never does. Where
 * several ways out tie, the move must go against them all, and a nudge finds the one that it goes against least. */
static bool goes_deeper(const StcCores *cores, StcDvec move, Impact *out) {
    StcDvec heading = stc_unit_or(move, stc_dvec(0, 0, 0));
    StcCores nudged = stc_moved_cores(cores, heading, NUDGE * (cores->size + cores->radius));
    StcNearest found;
    const StcNearest *nearest = stc_nearest_if_useful(&nudged, &found);
    StcExit exit = stc_find_exit(&nudged, nearest);
    if (stc_dot(exit.normal, heading) >= -STC_SLIDING_SLOPE) return false;
    *out = (Impact){0, exit, stc_find_parting(&nudged, exit, nearest)};
    return true;
}

/* Newton's method on the distance, which is convex in time: each step crosses an empty slab, and so never too far. */
static bool advance_sweep(const StcCores *cores, StcDvec move, double limit, Impact *out) {
    double noise = STC_NOISE * (cores->size + cores->radius + stc_sum_of_sizes(cores->offset));
    double time = 0, length = stc_sum_of_sizes(move);
    StcCores moved = *cores;
    StcNearest nearest;
    StcExit exit = {-cores->radius, {{0, 1, 0}}};
    for (int step = 0; step < MAX_STEPS; step++) {
        StcWanted wanted = {.limit = cores->radius + noise + length * (limit - time), .slack = SLACK};
        if (!stc_find_nearest(&moved, wanted, &nearest)) return false;
        double gap = nearest.clearance - cores->radius, closing = -stc_dot(nearest.normal, move);
        if (step == 0 && gap <= noise) return goes_deeper(cores, move, out);
        /* Cores that meet have no direction between them, but the last slab ended where they meet. */
        if (gap > noise || nearest.clearance > STC_RESOLUTION * cores->size + noise) exit.normal = nearest.normal;
        if (gap <= noise) break;
        if (closing <= 0 || gap - noise > closing * (limit - time)) return false;
        time = stc_min(time + gap / closing, limit);
        moved = stc_moved_cores(cores, move, time);
    }
    *out = (Impact){time, exit, stc_find_parting(&moved, exit, &nearest)};
    return true;
}

static bool sweep_polytopes(const StcCores *cores, StcDvec move, double limit, Impact *out) {
    out->exit.depth = 0;
    if (!stc_axes_sweep(cores, move, limit, &out->time, &out->exit.normal)) return false;
    /* A start that is apart by rounding alone counts as touching. */
    if (out->time * -stc_dot(out->exit.normal, move) <= STC_NOISE * cores->size) return goes_deeper(cores, move, out);
    StcCores moved = stc_moved_cores(cores, move, out->time);
    out->points = stc_find_parting(&moved, out->exit, NULL);
    return true;
}

bool stc_convex_sweep(const StcConvex *a, StcDvec move, const StcConvex *b, double limit, StcHit *out) {
    StcCores cores = stc_order_cores(a, b);
    Impact impact;
    StcDvec way = cores.swapped ? stc_negate(move) : move;
    if (!(stc_are_bare_polytopes(&cores) ? sweep_polytopes : advance_sweep)(&cores, way, limit, &impact)) return false;

    /* When swapped, all was seen from the mover. */
    StcDvec normal = cores.swapped ? stc_negate(impact.exit.normal) : impact.exit.normal;
    StcDvec on_core = cores.swapped ? stc_add_scaled(impact.points.on_a, move, impact.time) : impact.points.on_b;
    on_core = stc_add(cores.b->center, on_core);
    *out = (StcHit){impact.time, stc_add_scaled(on_core, normal, b->radius), normal, 0};
    return true;
}
