/* Taking a body out of what it overlaps. */
#include "mover/bounds.h"
#include "mover/state.h"

enum { MAX_PUSHES = STC_MAX_BOUNDS };

typedef struct {
    StcDvec origin; /* the body's offset before */
    StcDvec centre; /* of its deepest shape there, in the world */
    double enough;  /* the gap that will do */
    double wanted;  /* the gap to push for */
    double limit;   /* of the push's length */
} Escape;

static double gap_of(const StcObstacle *nearest) { return nearest ? nearest->known.gap : INFINITY; }

static Escape escape_from(const StcMover *mover, const StcObstacle *nearest, StcDvec at) {
    return (Escape){.origin = at, .centre = stc_add(mover->scratch->parts.items[nearest->id.own].home, at)};
}

/* A way out is none if it takes the body's centre through something. */
static bool way_is_open(StcMover *mover, const Escape *escape, StcDvec at) {
    StcSeparation crossed;
    stc_mover_cover(mover, escape->origin, at, 0, UINT32_MAX);
    return !stc_cast_point(mover, escape->centre, stc_sub(at, escape->origin), STC_INSIDE_PASSES, &crossed);
}

/* The shortest push that clears the deepest obstacle, then that and the deepest left, and so on. */
static bool push_out(StcMover *mover, const Escape *escape, StcDvec *out) {
    StcBounds bounds;
    bounds.count = 0;
    *out = escape->origin;
    for (int i = 0; i < MAX_PUSHES; i++) {
        const StcObstacle *nearest = stc_find_rests(mover, *out);
        if (gap_of(nearest) >= escape->enough) return way_is_open(mover, escape, *out);
        StcDvec normal = nearest->known.normal, push;
        double lacking = escape->wanted - stc_gap_bound(&nearest->known, escape->origin);
        stc_add_bound(&bounds, normal, lacking);
        if (i == 0 && stc_is_walkable(mover, normal)) {
            push = stc_scale(mover->options.up,
                             lacking / stc_mover_height(mover, normal)); /* so as not to creep downhill */
        } else if (!stc_nearest_within(&bounds, stc_dvec(0, 0, 0), (StcLeeway){mover->tolerance.noise / 4, 0}, &push)) {
            return false;
        }
        if (stc_length(push) > escape->limit) return false;
        *out = stc_add(escape->origin, push);
    }
    return false;
}

/* The first clear place along `heading`. This finds the way out of a floor whose every tile would push sideways. */
static bool leave_along(StcMover *mover, const Escape *escape, StcDvec heading, double limit, StcDvec *out) {
    StcDvec end = stc_add_scaled(escape->origin, heading, limit);
    *out = escape->origin;
    for (int i = 0; i < MAX_PUSHES; i++) {
        const StcObstacle *deepest = stc_find_rests(mover, *out);
        if (gap_of(deepest) >= escape->enough) return way_is_open(mover, escape, *out);
        StcMoverPart *part = &mover->scratch->parts.items[deepest->id.own];
        StcSeparation known = {.gap = -INFINITY};
        StcApproach back = {end, stc_sub(*out, end), 0, 1};
        stc_measure(part, end, deepest, &known);
        if (known.gap < 0 || !stc_approach(mover, part, deepest, &known, &back)) return false;
        *out = known.at;
    }
    return false;
}

static double extent_along(const StcMover *mover, StcDvec heading) {
    StcDvec size = stc_widen(stc_box_size(&mover->bounds));
    return fabs(heading.x) * size.x + fabs(heading.y) * size.y + fabs(heading.z) * size.z;
}

static bool leave_overlaps(StcMover *mover, const StcObstacle *deepest, StcDvec from, StcDvec *out) {
    double depth = -deepest->known.gap;
    Escape escape = escape_from(mover, deepest, from);
    escape.enough = -mover->tolerance.noise;
    escape.limit = 4 * (depth + mover->size);

    StcDvec up = mover->options.up, side = stc_unit_perpendicular(up), front = stc_cross(up, side);
    const StcDvec headings[] = {stc_negate(up),        side, stc_negate(side), front, stc_negate(front),
                                deepest->known.normal, up};
    const uint32_t count = sizeof headings / sizeof *headings;

    StcDvec best, other;
    bool found = push_out(mover, &escape, &best);
    /* Up comes last, and wins a tie: a body that is half in a floor belongs on top of it. */
    for (uint32_t i = found ? count - 1 : 0; i < count; i++) {
        double limit = found ? stc_length(stc_sub(best, from)) : stc_max(extent_along(mover, headings[i]), 2 * depth);
        if (!leave_along(mover, &escape, headings[i], limit + mover->tolerance.skin, &other)) continue;
        found = true;
        best = other;
    }
    if (found) *out = best;
    return found;
}

static StcDvec widen_gaps(StcMover *mover, const StcObstacle *nearest, StcDvec from) {
    Escape escape = escape_from(mover, nearest, from);
    double gap = nearest->known.gap;
    escape.limit = 16 * mover->tolerance.skin;
    for (int share = 1; share <= 4; share *= 4) {
        StcDvec at;
        escape.wanted = mover->tolerance.skin / share;
        escape.enough = stc_ample_gap(escape.wanted);
        if (gap < escape.enough && push_out(mover, &escape, &at)) return at;
    }
    return from;
}

StcFreedom stc_free_body(StcMover *mover, StcDvec from, StcDvec *out) {
    StcFreedom freedom = STC_WAS_FREE;
    const StcObstacle *nearest = stc_find_rests(mover, from);
    double gap = gap_of(nearest);
    *out = from;
    if (gap < -mover->tolerance.noise) {
        bool is_deep = gap < -stc_true_depth(&mover->tolerance), freed = leave_overlaps(mover, nearest, from, out);
        if (is_deep && !freed) return STC_STUCK;
        if (is_deep) freedom = STC_FREED;
        nearest = stc_find_rests(mover, *out);
    }
    if (gap_of(nearest) < stc_ample_gap(mover->tolerance.skin)) {
        *out = widen_gaps(mover, nearest, *out);
        nearest = stc_find_rests(mover, *out);
    }
    stc_fit_least_gap(&mover->tolerance, gap_of(nearest));
    return freedom;
}
