/* Pushing a body out of what it overlaps. A push is a straight move like any other: it leads through no surface. */
#include "mover/bounds.h"
#include "mover/state.h"

enum { MAX_PUSHES = STC_MAX_BOUNDS, MAX_EXITS = 64 };

/* How many times the depth of the overlap a push may be: out of a wedge, along a direction that no surface gave, and
 * along one that is not up when that depth is sure. */
#define WEDGE_DEPTHS 3
#define ASIDE_DEPTHS 2
#define SURE_DEPTHS 1.25

typedef struct {
    StcDvec origin; /* the body's offset before */
    StcDvec centre; /* of its deepest shape there, in the world */
    double enough;  /* the gap that will do */
    double wanted;  /* the gap to push for */
    double limit;   /* of the push's length */
} Escape;

static Escape escape_from(const StcMover *mover, const StcObstacle *nearest, StcDvec at) {
    return (Escape){.origin = at, .centre = stc_add(stc_part_against(mover, nearest)->home, at)};
}

double stc_half_width(const StcMover *mover, const StcObstacle *obstacle) {
    const StcMoverPart *part = stc_part_against(mover, obstacle);
    if (part->convex.radius > 0) return part->convex.radius;
    return glms_vec3_min(stc_box_size(&part->bounds)) / 2;
}

/* The first obstacle on the way that the body would enter, or sink much deeper in; measured there. Or NULL. */
static const StcObstacle *first_crossed(StcMover *mover, StcDvec from, StcDvec to) {
    const StcObstacle *first = NULL;
    StcApproach approach = {from, stc_sub(to, from), 0, 1};
    stc_mover_cover(mover, from, to, 0, UINT32_MAX);
    for (uint32_t i = 0; i < mover->scratch->obstacles.count; i++) {
        StcObstacle *obstacle = &mover->scratch->obstacles.items[i];
        StcSeparation *known = &obstacle->known;
        if (obstacle->refused || (stc_gap_bound(known, from) >= 0 && stc_gap_bound(known, to) >= 0)) continue;
        stc_measure(stc_part_against(mover, obstacle), from, obstacle, known);
        double depth = stc_max(-known->gap, 0), fraction = approach.fraction;
        double slack = stc_min(depth, stc_half_width(mover, obstacle) / 4) + stc_true_depth(&mover->tolerance);
        approach.least_gap = -depth - slack;
        if (!stc_approach(mover, stc_part_against(mover, obstacle), obstacle, known, &approach)) continue;
        if (stc_blocks(mover, obstacle)) {
            first = obstacle;
        } else {
            approach.fraction = fraction;
        }
    }
    return first;
}

/* The centre of the body's largest shape. */
static StcDvec hub_of(const StcMover *mover) {
    const StcMoverPart *hub = mover->scratch->parts.items, *end = hub + mover->scratch->parts.count;
    for (const StcMoverPart *part = hub + 1; part < end; part++) {
        if (stc_box_area(&part->bounds) > stc_box_area(&hub->bounds)) hub = part;
    }
    return hub->home;
}

/* A way out is none if it takes the centre through something, as it is or as it was before the body grew, or if it
 * leaves a limb on the far side of a wall. */
static bool keeps_its_side(StcMover *mover, const Escape *escape, StcDvec at) {
    StcSeparation crossed;
    StcDvec push = stc_sub(at, escape->origin), hub = stc_add(hub_of(mover), escape->origin);
    stc_mover_cover(mover, escape->origin, at, 0, UINT32_MAX);
    if (stc_cast_point(mover, escape->centre, push, &crossed)) return false;
    if (mover->outgrown) {
        double old_middle =
            mover->foot + stc_mover_height(mover, escape->origin) + (mover->outgrown->middle - mover->outgrown->foot);
        StcDvec old_centre = stc_raised(mover, hub, stc_min(old_middle - stc_mover_height(mover, hub), 0));
        if (stc_cast_point(mover, old_centre, push, &crossed)) return false;
    }
    StcDvec limb = stc_sub(escape->centre, hub);
    return escape->wanted > 0 || stc_is_zero(limb) || !stc_cast_point(mover, stc_add(hub, push), limb, &crossed);
}

/* The shortest push that clears the deepest obstacle, then that and the next in its way, and so on. */
static bool push_out(StcMover *mover, const Escape *escape, StcDvec *out) {
    StcBounds bounds;
    bounds.count = 0;
    *out = escape->origin;
    for (int i = 0; i < MAX_PUSHES; i++) {
        const StcObstacle *next = i > 0 ? first_crossed(mover, escape->origin, *out) : NULL;
        if (!next) {
            next = stc_find_rests(mover, *out);
            if (!next || next->known.gap >= escape->enough) return keeps_its_side(mover, escape, *out);
        }
        StcDvec normal = next->known.normal, push;
        double lacking = escape->wanted - stc_gap_bound(&next->known, escape->origin);
        double cosine = stc_mover_height(mover, normal);
        stc_add_bound(&bounds, stc_unlocked_part(mover, normal), lacking);
        if (i == 0 && !mover->is_flat && stc_is_walkable(mover, normal) && lacking <= escape->limit * cosine) {
            push = stc_scale(mover->options.up, lacking / cosine); /* so as not to creep downhill */
        } else if (!stc_nearest_within(&bounds, stc_dvec(0, 0, 0), (StcLeeway){mover->tolerance.noise / 4, 0}, &push)) {
            return false;
        }
        StcDvec at = stc_add(escape->origin, push);
        if (stc_length(push) > escape->limit || stc_is_zero(stc_sub(at, *out))) return false;
        *out = at;
    }
    return false;
}

bool stc_way_out_along(StcMover *mover, StcDvec from, StcDvec heading, double limit, StcDvec *out) {
    StcDvec end = stc_add_scaled(from, heading, limit);
    *out = from;
    for (int i = 0; i < MAX_EXITS; i++) {
        const StcObstacle *deepest = stc_find_rests(mover, *out);
        if (!deepest || deepest->known.gap >= -mover->tolerance.noise) return true;
        StcMoverPart *part = stc_part_against(mover, deepest);
        StcSeparation known = {.gap = -INFINITY};
        StcApproach back = {end, stc_sub(*out, end), 0, 1};
        stc_measure(part, end, deepest, &known);
        if (known.gap < 0 || !stc_approach(mover, part, deepest, &known, &back)) return false;
        *out = known.at;
    }
    return false;
}

/* This finds the way out of a floor whose every tile would push sideways. */
static bool leave_along(StcMover *mover, const Escape *escape, StcDvec heading, double limit, StcDvec *out) {
    heading = stc_unlocked_part(mover, heading);
    if (stc_length(heading) < STC_BEARING) return false;
    return stc_way_out_along(mover, escape->origin, stc_unit_or(heading, heading), limit + mover->tolerance.skin,
                             out) &&
           !first_crossed(mover, escape->origin, *out) && keeps_its_side(mover, escape, *out);
}

/* Whether the way out of an obstacle leads across a seam, so that the overlap is deeper than it seems. */
static bool exit_is_buried(const StcMover *mover, const StcObstacle *deepest) {
    StcDvec exit = deepest->known.normal;
    for (uint32_t i = 0; i < mover->scratch->obstacles.count && !deepest->plane; i++) {
        const StcObstacle *other = &mover->scratch->obstacles.items[i];
        if (other == deepest || other->refused || other->known.gap >= 0 || other->plane) continue;
        StcDvec edge = stc_convex_support(&deepest->convex, exit);
        if (stc_dot(stc_sub(stc_convex_support(&other->convex, exit), edge), exit) <= mover->tolerance.skin) continue;
        StcMoverPart piece = {.convex = deepest->convex, .home = deepest->convex.center};
        StcSeparation between = {.gap = -INFINITY};
        stc_measure(&piece, stc_dvec(0, 0, 0), other, &between);
        if (between.gap <= mover->tolerance.skin) return true;
    }
    return false;
}

/* How deep the body lies in what it overlaps, were a lock to let it out sideways only. */
static double depth_of_overlap(const StcMover *mover, const StcObstacle *deepest) {
    bool is_locked_in = stc_length(stc_unlocked_part(mover, deepest->known.normal)) < 1.0 / ASIDE_DEPTHS;
    if (is_locked_in && !(mover->is_flat && stc_is_walkable(mover, deepest->known.normal))) return mover->size;

    /* A way out is buried only if the obstacle reaches to the body's middle, or a pointed foot is caught in a seam. */
    double depth = -deepest->known.gap, cosine = stc_mover_height(mover, deepest->known.normal);
    double hidden = (mover->head - mover->foot) / ASIDE_DEPTHS;
    if (depth < 0.9 * stc_half_width(mover, deepest)) {
        if (stc_part_against(mover, deepest)->convex.radius > 0 || cosine < STC_BEARING) return depth;
        hidden = stc_min(hidden, depth / cosine);
    }
    return hidden > depth && exit_is_buried(mover, deepest) ? hidden : depth;
}

bool stc_leave_overlaps(StcMover *mover, const StcObstacle *deepest, StcDvec from, StcDvec *out) {
    double depth = depth_of_overlap(mover, deepest);
    Escape escape = escape_from(mover, deepest, from);
    escape.enough = -mover->tolerance.noise;
    escape.limit = stc_max(WEDGE_DEPTHS * -deepest->known.gap, ASIDE_DEPTHS * depth) + 2 * mover->tolerance.touching;

    StcDvec up = mover->options.up;
    StcDvec side = mover->is_locked ? stc_cross(up, mover->options.lock) : stc_unit_perpendicular(up);
    StcDvec front = stc_cross(up, side);
    const StcDvec headings[] = {stc_negate(up),        side, stc_negate(side), front, stc_negate(front),
                                deepest->known.normal, up};
    const uint32_t count = sizeof headings / sizeof *headings;

    double aside = (depth > -deepest->known.gap ? ASIDE_DEPTHS : SURE_DEPTHS) * depth;
    StcDvec best, other;
    bool found = push_out(mover, &escape, &best);
    /* Up comes last, and wins a tie: a body that is half in a floor belongs on top of it. */
    for (uint32_t i = found ? count - 1 : 0; i < count; i++) {
        double limit = found ? stc_length(stc_sub(best, from)) : i < count - 1 ? aside : ASIDE_DEPTHS * depth;
        if (!leave_along(mover, &escape, headings[i], limit, &other)) continue;
        found = true;
        best = other;
    }
    if (found) *out = best;
    return found;
}

StcDvec stc_widen_gaps(StcMover *mover, const StcObstacle *nearest, StcDvec from) {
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
