/* A move, stride by stride: free the body, slide it, step it up a ledge that stopped it, and set it down. */
#include "mover/state.h"

enum { MAX_STEPS_IN_A_STRIDE = 4, MAX_SLIDES_IN_A_STRIDE = 16 };

typedef struct {
    StcDvec from, target;
    bool stands; /* on `footing`, at the start */
    StcMoverContact footing;
} Stride;

/* Ground is followed as a plane, which may lead up to a ceiling after the ground itself has levelled out. */
static bool rose_to_ceiling(const StcMover *mover, StcDvec from, StcDvec target, const StcSlide *slide) {
    if (!slide->met_ground || stc_mover_height(mover, stc_sub(slide->at, from)) <= mover->tolerance.skin) return false;
    bool met_ceiling = false;
    for (uint32_t i = 0; i < slide->count; i++)
        met_ceiling |= stc_mover_height(mover, slide->contacts[i].hit.normal) < -0.5;
    return met_ceiling && stc_level_distance(mover, slide->at, target) > mover->tolerance.skin;
}

/* Returns where the stride ends. Sets *borne if ground bore the body on the way. */
static StcDvec slide_and_step(StcMover *mover, Stride *stride, bool may_step, bool *borne) {
    const StcMoverContact *ground = stride->stands ? &stride->footing : NULL;
    StcMoverContact landing;
    StcDvec from = stride->from;
    int steps_left = may_step ? MAX_STEPS_IN_A_STRIDE : 0;
    for (int i = 0; i < MAX_SLIDES_IN_A_STRIDE; i++) {
        StcSlide slide;
        stc_slide(mover, from, stride->target, ground, &slide);
        *borne |= slide.met_ground;
        if (steps_left > 0 && stc_step_up(mover, &slide, &stride->target, &landing)) {
            if (stc_level_distance(mover, landing.at, stride->target) <= mover->tolerance.give) return landing.at;
            steps_left--;
        } else {
            stc_note_contacts(mover, slide.contacts, slide.count);
            stc_note_place(mover, slide.at);
            if (!rose_to_ceiling(mover, from, stride->target, &slide) ||
                !stc_land(mover, slide.at, stc_mover_height(mover, stc_sub(slide.at, from)), &landing)) {
                /* A long stride may meet more ground than one slide holds. */
                if (slide.count < STC_MAX_SLIDES || !slide.contacts[slide.count - 1].is_ground) return slide.at;
                landing = slide.contacts[slide.count - 1];
            }
        }
        ground = &landing;
        from = landing.at;
    }
    return from;
}

/* Brings the body down to ground within `reach`, if there is any. A stride that has only taken it from ground onto a
 * steep slope, which sends it back, is undone: it would be made and lost again in every few frames. */
static bool set_down(StcMover *mover, const Stride *stride, StcDvec top, double reach, StcMoverContact *ground) {
    double distance_at_top = stc_level_distance(mover, top, stride->target);
    bool landed = stc_land(mover, top, reach, ground);
    double distance = stc_level_distance(mover, ground->at, stride->target) - mover->tolerance.give;
    bool futile = landed ? distance > stc_level_distance(mover, stride->from, stride->target)
                         : distance > distance_at_top &&
                               stc_mover_height(mover, stc_sub(top, stride->from)) > mover->tolerance.give;
    if (!stride->stands || !futile) return landed;
    *ground = stride->footing;
    return true;
}

/* Gathers at once for what a short stride is likely to need, which saves doing so for each of its parts. */
static void prepare_stride(StcMover *mover, StcDvec from, StcDvec move) {
    double length = stc_length(move);
    stc_fit_give(&mover->tolerance, length + mover->stride);
    if (length > 2 * mover->stride) return;
    StcDvec up = mover->options.up, level = stc_level_part(mover, move), low, high;
    double height = stc_mover_height(mover, move);
    double above = stc_max(height, stc_length(level));
    double below = stc_min(height, 0) - stc_min(mover->options.snap, 2 * mover->stride);
    for (int k = 0; k < 3; k++) {
        low.raw[k] = stc_min(level.raw[k], 0) + stc_min(above * up.raw[k], below * up.raw[k]);
        high.raw[k] = stc_max(level.raw[k], 0) + stc_max(above * up.raw[k], below * up.raw[k]);
    }
    stc_mover_cover(mover, stc_add(from, low), stc_add(from, high), 0, UINT32_MAX);
}

/* False if the body is stuck. */
static bool begin_stride(StcMover *mover, StcDvec from, StcDvec move, bool rising, Stride *out) {
    prepare_stride(mover, from, move);
    StcFreedom freedom = stc_free_body(mover, from, &out->from);
    if (freedom == STC_STUCK) return false;
    if (freedom == STC_FREED) {
        StcMoverContact contacts[STC_MAX_RESTS];
        stc_note_contacts(mover, contacts, stc_rest_contacts(mover, contacts));
    }
    stc_note_place(mover, out->from);
    mover->outgrown = NULL;
    out->target = stc_add(out->from, move);
    out->stands = !rising && !mover->is_flat && stc_find_ground(mover, &out->footing);
    return true;
}

/* A surface is followed only for a stride, or a pebble would launch a fast body. Strides lengthen with the way gone, so
 * that the longest move takes under two hundred. */
StcDvec stc_walk(StcMover *mover, StcDvec from, StcDvec move, StcMove *out) {
    double length = stc_length(move), done = 0, free_height = 0;
    StcDvec heading = stc_unit_or(move, stc_dvec(0, 0, 0)), at = from;
    bool rising = stc_mover_height(mover, heading) > 1e-6, borne = false, last = false;
    StcMoverContact ground;
    out->stuck = out->grounded = false;
    while (!last && !stc_mover_failed(mover)) {
        double way = stc_max(mover->stride, done / 8);
        last = length - done <= way;
        if (last) way = length - done;
        Stride stride;
        if (!begin_stride(mover, at, stc_scale(heading, way), rising, &stride)) {
            out->stuck = done == 0;
            break;
        }
        if (done == 0) free_height = stc_mover_height(mover, stride.from);
        done += way;
        free_height += stc_mover_height(mover, heading) * way;
        at = slide_and_step(mover, &stride, !rising && mover->options.step_height > 0, &borne);
        last |= stc_length(stc_sub(at, stride.from)) <= mover->tolerance.give;

        /* The height that ground gave the body, or kept it from losing, is given back where the ground falls away. */
        double reach = borne ? stc_max(stc_mover_height(mover, at) - free_height, 0) : 0;
        if (last && !rising) reach += mover->options.snap;
        out->grounded = reach > mover->tolerance.give && set_down(mover, &stride, at, reach, &ground);
        if (out->grounded) at = ground.at;
        stc_note_place(mover, at);
        bool took_off = rising && stc_mover_height(mover, stc_sub(at, stride.from)) > mover->tolerance.give;
        if (last && !out->grounded && !took_off)
            out->grounded = stc_find_rests(mover, at) && stc_find_ground(mover, &ground);
    }
    if (out->grounded) out->ground = stc_note_ground(mover, &ground);
    return at;
}
