/* A continuous body that has run into the walker carries it along.
 *
 * Seen from the other body, as it lies at the end of its run, it is the walker that has moved. Where that way is
 * stopped is where the walker is carried to. */
#include "mover/state.h"
#include "world/runs.h"

/* A turn is followed in straight pieces of this angle. */
#define CARRY_ARC 0.05

/* The offset at which the walker would now be, had the other held it fast since `time`. */
static StcDvec held_since(const StcMover *mover, const StcTrack *run, StcDvec at, double time) {
    StcDvec middle = stc_scale(stc_add(stc_widen(mover->bounds.min), stc_widen(mover->bounds.max)), 0.5);
    StcPose then = stc_track_at(run, time), walker = {stc_add(middle, at), {{0, 0, 0, 1}}};
    walker = stc_pose_within(&then, &walker);
    return stc_sub(stc_pose_through(&run->home, &walker).position, middle);
}

static void look_from(StcMover *mover, StcDvec at) {
    const StcObstacle *nearest = stc_find_rests(mover, at);
    stc_fit_least_gap(&mover->tolerance, nearest ? nearest->known.gap : INFINITY);
}

static bool follow_run(StcMover *mover, const StcTrack *run, StcDvec at, StcMoverContact *out) {
    int pieces = (int)(run->turn / CARRY_ARC) + 1;
    StcDvec from = held_since(mover, run, at, 0);
    for (int i = 1; i <= pieces; i++) {
        StcDvec to = i == pieces ? at : held_since(mover, run, at, (double)i / pieces);
        stc_fit_give(&mover->tolerance, stc_length(stc_sub(to, from)) + mover->stride);
        if (stc_mover_cast(mover, from, stc_sub(to, from), out)) return true;
        from = to;
    }
    return false;
}

static bool was_run_into(StcMover *mover, uint32_t slot, StcDvec at, StcMoverContact *out) {
    StcTrack run;
    stc_run_track(mover->query->world, slot, &run);
    stc_mover_focus(mover, (StcFocus){STC_SEE_ONLY, slot, STC_NONE});
    /* A run is straight, so that of a body which has slid round this one cuts the corner. */
    if (stc_table_has(&mover->query->world->lasting.walkers, slot)) {
        stc_fit_least_gap(&mover->tolerance, -mover->stride / 2);
        if (!follow_run(mover, &run, at, out)) return false;
    }
    look_from(mover, held_since(mover, &run, at, 0));
    return follow_run(mover, &run, at, out);
}

/* False if a wall keeps it from getting clear. */
static bool carry_to(StcMover *mover, const StcMoverContact *push, StcDvec *at) {
    StcSlide slide;
    stc_mover_focus(mover, (StcFocus){STC_SEE_ALL_BUT, push->hit.surface.slot, STC_NONE});
    look_from(mover, *at);
    stc_slide(mover, *at, stc_add(*at, stc_unlocked_part(mover, stc_sub(push->at, *at))), NULL, &slide);
    stc_note_contacts(mover, slide.contacts, slide.count);
    StcMoverContact met = *push;
    *at = met.at = slide.at;
    stc_note_contacts(mover, &met, 1);
    return stc_dot(stc_sub(push->at, *at), push->hit.normal) < mover->stride;
}

bool stc_carry(StcMover *mover, StcDvec *at) {
    StcWorld *world = mover->query->world;
    if (!(world->derived.body_flags & STC_BODY_CONTINUOUS)) return true;
    StcIds *ids = &world->scratch.query_ids;
    uint32_t first = ids->count;
    StcBox box = stc_swept_box(&mover->bounds, *at, mover->tolerance.touching);
    bool is_clear = true;
    stc_had_memory(mover->query->hooks, stc_list_runs(world, mover->query->subject, &box));
    for (uint32_t i = first; i < ids->count && !stc_mover_failed(mover); i++) {
        StcMoverContact push;
        if (was_run_into(mover, ids->items[i], *at, &push)) is_clear &= carry_to(mover, &push, at);
    }
    if (ids->count > first) stc_mover_focus(mover, (StcFocus){.mode = STC_SEE_ALL});
    ids->count = first;
    return is_clear;
}
