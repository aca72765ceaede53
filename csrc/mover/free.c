/* Giving a body a clear place to begin from. */
#include "mover/state.h"
#include "world/walkers.h"

static double gap_of(const StcObstacle *nearest) { return nearest ? nearest->known.gap : INFINITY; }

static bool push_clear(StcMover *mover, StcDvec from, StcDvec *out) {
    const StcObstacle *deepest = stc_find_rests(mover, from);
    if (gap_of(deepest) < -mover->tolerance.noise) return stc_leave_overlaps(mover, deepest, from, out);
    *out = from;
    return true;
}

static bool get_clear(StcMover *mover, StcDvec from, StcDvec *out) {
    StcDvec top;
    if (stc_rise_from_terrain(mover, from, false, &top)) return push_clear(mover, top, out);
    if (push_clear(mover, from, out)) return true;
    stc_find_rests(mover, from);
    return stc_rise_from_terrain(mover, from, true, &top) && push_clear(mover, top, out);
}

StcFreedom stc_free_body(StcMover *mover, StcDvec from, StcDvec *out) {
    *out = from;
    StcFreedom freedom = stc_leave_solids(mover, &from);
    if (freedom == STC_STUCK) return freedom;
    const StcObstacle *nearest = stc_find_rests(mover, from);
    double gap = gap_of(nearest);
    *out = from;
    if (gap < -mover->tolerance.noise) {
        bool is_deep = gap < -stc_true_depth(&mover->tolerance), freed = get_clear(mover, from, out);
        if (is_deep && !freed) return STC_STUCK;
        if (is_deep) freedom = STC_FREED;
        nearest = stc_find_rests(mover, *out);
    }
    if (gap_of(nearest) < stc_ample_gap(mover->tolerance.skin)) {
        *out = stc_widen_gaps(mover, nearest, *out);
        nearest = stc_find_rests(mover, *out);
    }
    stc_fit_least_gap(&mover->tolerance, gap_of(nearest));
    return freedom;
}

double stc_lowest_along(const StcMover *mover, StcDvec normal, double height) {
    StcDvec origin = stc_raised(mover, stc_widen(mover->query->subject->transform.position), height);
    double lowest = INFINITY;
    for (uint32_t i = 0; i < mover->scratch->parts.count; i++) {
        StcMoverPart *part = &mover->scratch->parts.items[i];
        part->convex.center = part->home;
        lowest =
            stc_min(lowest, stc_dot(stc_sub(stc_convex_support(&part->convex, stc_negate(normal)), origin), normal));
    }
    return lowest;
}

/* How far the body must rise to be as clear of its ground as it was. On a slope, it also sinks in by growing wider. */
static double growth_on(const StcMover *mover, const StcFooting *footing) {
    const StcBody *body = mover->query->subject;
    double growth = stc_mover_height(mover, stc_widen(body->transform.position)) + footing->foot - mover->foot;
    StcDvec normal = stc_ground_normal_now(body);
    if (!stc_is_walkable(mover, normal)) return growth;
    double sunk = footing->lowest - stc_lowest_along(mover, normal, footing->foot);
    return stc_max(growth, sunk / stc_mover_height(mover, normal));
}

/* The height, from `height` up, at which a body that has turned a corner into uneven one-way ground is clear of it. */
static double clear_of_one_ways(StcMover *mover, double height) {
    StcDvec at = stc_scale(mover->options.up, height);
    stc_mover_cover(mover, at, at, 0, UINT32_MAX);
    double rise = 0;
    for (uint32_t i = 0; i < mover->scratch->obstacles.count; i++) {
        StcObstacle *obstacle = &mover->scratch->obstacles.items[i];
        if (!obstacle->is_one_way) continue;
        stc_measure(stc_part_against(mover, obstacle), at, obstacle, &obstacle->known);
        if (!stc_is_walkable(mover, obstacle->known.normal)) continue;
        double sunk = -obstacle->known.gap / stc_mover_height(mover, obstacle->known.normal);
        if (sunk <= mover->stride) rise = stc_max(rise, sunk);
    }
    return height + rise;
}

/* The body is lifted by its growth, and let down to its position as far as there is room. */
bool stc_regain_footing(StcMover *mover, const StcFooting *footing, StcDvec *out) {
    StcDvec start = {{0, 0, 0}}, lifted;
    double growth = growth_on(mover, footing);
    bool stays_put = stc_stays_put(mover->query->subject),
         ground_has_moved = stc_ground_has_moved(mover->query->subject);
    if (mover->options.one_way && stays_put && !ground_has_moved && !footing->was_passing)
        growth = clear_of_one_ways(mover, stc_max(growth, 0));
    mover->outgrown = footing;
    *out = start;
    if (growth <= stc_true_depth(&mover->tolerance) || mover->is_flat) return true;

    if (stc_free_body(mover, stc_raised(mover, start, growth), &lifted) == STC_STUCK) {
        return gap_of(stc_find_rests(mover, start)) >= -stc_true_depth(&mover->tolerance);
    }
    StcMoverContact ground;
    double height = stc_max(stc_mover_height(mover, lifted), 0);
    if (stc_mover_cast(mover, lifted, stc_scale(mover->options.up, -height), &ground)) {
        *out = ground.at;
        stc_note_contacts(mover, &ground, 1);
    } else if (mover->scratch->refused.count > 0 || (stays_put && ground_has_moved)) {
        *out = lifted; /* this move passes its ground or follows it, as a ride does */
    }
    return true;
}
