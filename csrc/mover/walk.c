/* A move, stride by stride: free the body, slide it, step it up a ledge that stopped it, and set it down. */
#include "mover/state.h"

enum { MAX_STEPS_IN_A_STRIDE = 4, MAX_SLIDES_IN_A_STRIDE = 16 };

typedef struct {
    StcDvec from, target;
    bool stands; /* on `footing`, at the start */
    StcMoverContact footing;
} Stride;

static void note_hit(StcMover *mover, const StcMoveHit *hit, uint32_t most) {
    StcMoverScratch *scratch = mover->scratch;
    for (uint32_t i = 0; i < scratch->hits.count; i++) {
        if (stc_same_surface_hit(&scratch->hits.items[i], hit)) return;
    }
    if (scratch->hits.count >= most) return;
    stc_had_memory(mover->query->hooks, stc_array_push(&mover->query->world->allocator, &scratch->hits, *hit));
}

static StcMoveHit hit_of(const StcMoverContact *contact) {
    StcMoveHit hit = contact->hit;
    hit.normal = contact->ground_normal;
    return hit;
}

static void note_contacts(StcMover *mover, const StcMoverContact *contacts, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        StcMoveHit hit = hit_of(&contacts[i]);
        note_hit(mover, &hit, STC_MAX_MOVE_HITS);
    }
}

static double level_distance(const StcMover *mover, StcDvec target) {
    return stc_length(stc_level_part(mover, stc_sub(target, mover->at)));
}

/* The height that takes the body's foot over the ledges that stopped a slide; or minus infinity. */
static double height_to_step_to(StcMover *mover, const StcSlide *slide) {
    double highest = -INFINITY, height;
    for (uint32_t i = 0; i < slide->count; i++) {
        const StcMoverContact *contact = &slide->contacts[i];
        if (stc_is_walkable(mover, contact->hit.normal) || !stc_find_step(mover, contact, &height)) continue;
        highest = stc_max(highest, height + mover->skin - mover->foot);
    }
    return highest;
}

/* Tries again from `from` what `blocked` did not achieve: up, across and down. True if that gets farther. */
static bool step_up(StcMover *mover, StcDvec from, StcDvec target, const StcSlide *blocked, StcMoverContact *landing) {
    StcDvec stopped = mover->at;
    double to_beat = level_distance(mover, target) - mover->skin / 4;
    if (to_beat <= 0 || !blocked->met_ground) return false;
    double lift = height_to_step_to(mover, blocked) - stc_mover_height(mover, from);
    if (lift <= 0) return false;

    StcMoverContact ceiling;
    StcSlide across;
    mover->at = from;
    stc_mover_cast(mover, stc_scale(mover->options.up, lift), &ceiling);
    stc_slide(mover, stc_add(mover->at, stc_level_part(mover, stc_sub(target, mover->at))), NULL, &across);
    double reach = stc_mover_height(mover, stc_sub(mover->at, from)) + mover->options.step_height;
    if (!stc_land(mover, reach, landing) || level_distance(mover, target) >= to_beat) {
        mover->at = stopped;
        return false;
    }
    note_contacts(mover, across.contacts, across.count);
    note_contacts(mover, landing, 1);
    return true;
}

/* Ground is followed as a plane, which may lead up to a ceiling after the ground itself has levelled out. */
static bool rose_to_ceiling(const StcMover *mover, StcDvec from, StcDvec target, const StcSlide *slide) {
    if (!slide->met_ground || stc_mover_height(mover, stc_sub(mover->at, from)) <= mover->skin) return false;
    bool met_ceiling = false;
    for (uint32_t i = 0; i < slide->count; i++)
        met_ceiling |= stc_mover_height(mover, slide->contacts[i].hit.normal) < -0.5;
    return met_ceiling && level_distance(mover, target) > mover->skin;
}

static bool set_on_ground(StcMover *mover, StcDvec from, StcMoverContact *landing) {
    StcDvec top = mover->at;
    if (stc_land(mover, stc_mover_height(mover, stc_sub(top, from)), landing)) return true;
    mover->at = top;
    return false;
}

/* True if ground bore the body on the way. */
static bool slide_and_step(StcMover *mover, const Stride *stride, bool may_step) {
    const StcMoverContact *ground = stride->stands ? &stride->footing : NULL;
    StcMoverContact landing;
    int steps_left = may_step ? MAX_STEPS_IN_A_STRIDE : 0;
    for (int i = 0; i < MAX_SLIDES_IN_A_STRIDE; i++) {
        StcDvec from = mover->at;
        StcSlide slide;
        stc_slide(mover, stride->target, ground, &slide);
        if (steps_left > 0 && step_up(mover, from, stride->target, &slide, &landing)) {
            if (level_distance(mover, stride->target) <= mover->give) break;
            steps_left--;
        } else {
            note_contacts(mover, slide.contacts, slide.count);
            if (rose_to_ceiling(mover, from, stride->target, &slide) && set_on_ground(mover, from, &landing)) {
                ground = &landing;
                continue;
            }
            /* A long stride may meet more ground than one slide holds. */
            if (slide.count < STC_MAX_SLIDES || !slide.contacts[slide.count - 1].is_ground) return slide.met_ground;
            landing = slide.contacts[slide.count - 1];
        }
        ground = &landing;
    }
    return true;
}

/* Brings the body down to ground within `reach`, if there is any. A stride that has only taken it from ground onto a
 * steep slope, which sends it back, is undone: it would be made and lost again in every few frames. */
static bool set_down(StcMover *mover, const Stride *stride, double reach, StcMoverContact *ground) {
    StcDvec top = mover->at;
    double distance_at_top = level_distance(mover, stride->target);
    bool landed = stc_land(mover, reach, ground);
    double distance = level_distance(mover, stride->target) - mover->give;
    bool futile = landed
                      ? distance > stc_length(stc_level_part(mover, stc_sub(stride->target, stride->from)))
                      : distance > distance_at_top && stc_mover_height(mover, stc_sub(top, stride->from)) > mover->give;
    if (stride->stands && futile) {
        mover->at = stride->from;
        *ground = stride->footing;
        return true;
    }
    if (!landed) mover->at = top;
    return landed;
}

/* Gathers at once for what a short stride is likely to need, which saves doing so for each of its parts. */
static void prepare_stride(StcMover *mover, StcDvec move) {
    double length = stc_length(move);
    mover->give = stc_min(1e-6 * (length + mover->stride), mover->noise / 2);
    if (length > 2 * mover->stride) return;
    StcDvec up = mover->options.up, level = stc_level_part(mover, move), low, high;
    double height = stc_mover_height(mover, move);
    double above = stc_max(height, stc_length(level));
    double below = stc_min(height, 0) - stc_min(mover->options.snap, 2 * mover->stride);
    for (int k = 0; k < 3; k++) {
        low.raw[k] = stc_min(level.raw[k], 0) + stc_min(above * up.raw[k], below * up.raw[k]);
        high.raw[k] = stc_max(level.raw[k], 0) + stc_max(above * up.raw[k], below * up.raw[k]);
    }
    stc_mover_cover(mover, stc_add(mover->at, low), stc_add(mover->at, high), 0, UINT32_MAX);
}

/* False if the body is stuck. */
static bool begin_stride(StcMover *mover, StcDvec move, bool rising, Stride *out) {
    prepare_stride(mover, move);
    StcFreedom freedom = stc_free_body(mover);
    if (freedom == STC_STUCK) return false;
    if (freedom == STC_FREED) {
        StcMoverContact contacts[STC_MAX_RESTS];
        note_contacts(mover, contacts, stc_rest_contacts(mover, contacts));
    }
    out->from = mover->at;
    out->target = stc_add(mover->at, move);
    out->stands = !rising && stc_find_ground(mover, &out->footing);
    return true;
}

/* A surface is followed only for a stride, or a pebble would launch a fast body. Strides lengthen with the way gone, so
 * that the longest move takes under two hundred. */
void stc_walk(StcMover *mover, StcDvec move, StcMove *out) {
    double length = stc_length(move), done = 0, free_height = 0;
    StcDvec heading = stc_unit_or(move, stc_dvec(0, 0, 0));
    bool rising = stc_mover_height(mover, heading) > 1e-6, borne = false, last = false;
    StcMoverContact ground;
    out->stuck = out->grounded = false;
    while (!last && !stc_mover_failed(mover)) {
        double way = stc_max(mover->stride, done / 8);
        last = length - done <= way;
        if (last) way = length - done;
        Stride stride;
        if (!begin_stride(mover, stc_scale(heading, way), rising, &stride)) {
            out->stuck = done == 0;
            break;
        }
        if (done == 0) free_height = stc_mover_height(mover, stride.from);
        done += way;
        free_height += stc_mover_height(mover, heading) * way;
        borne |= slide_and_step(mover, &stride, !rising && mover->options.step_height > 0);
        last |= stc_length(stc_sub(mover->at, stride.from)) <= mover->give;

        /* The height that ground gave the body, or kept it from losing, is given back where the ground falls away. */
        double reach = borne ? stc_max(stc_mover_height(mover, mover->at) - free_height, 0) : 0;
        if (last && !rising) reach += mover->options.snap;
        out->grounded = reach > mover->give && set_down(mover, &stride, reach, &ground);
        bool took_off = rising && stc_mover_height(mover, stc_sub(mover->at, stride.from)) > mover->give;
        if (last && !out->grounded && !took_off)
            out->grounded = stc_find_rests(mover) && stc_find_ground(mover, &ground);
    }
    if (!out->grounded) return;
    out->ground = hit_of(&ground);
    note_hit(mover, &out->ground, STC_MAX_MOVE_HITS + 1);
}
