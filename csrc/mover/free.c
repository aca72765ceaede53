/* Giving a body a clear place to begin from. */
#include "mover/state.h"

static double gap_of(const StcObstacle *nearest) { return nearest ? nearest->known.gap : INFINITY; }

static bool get_clear(StcMover *mover, StcDvec from, StcDvec *out) {
    StcDvec top;
    if (stc_rise_from_terrain(mover, from, &top)) from = top;
    const StcObstacle *deepest = stc_find_rests(mover, from);
    if (gap_of(deepest) < -mover->tolerance.noise) return stc_leave_overlaps(mover, deepest, from, out);
    *out = from;
    return true;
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

/* The body is put with its foot where that was, and let down to its position as far as there is room. */
bool stc_regain_footing(StcMover *mover, const StcFooting *footing, StcDvec *out) {
    StcDvec start = {{0, 0, 0}}, lifted;
    double position = stc_mover_height(mover, stc_widen(mover->query->subject->transform.position));
    double growth = position + footing->foot - mover->foot;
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
    } else if (mover->scratch->refused.count > 0) {
        *out = lifted; /* its ground is there, but this move passes it, as a ride does */
    }
    return true;
}
