/* Stepping: up, across and down. Whether a ledge is taken depends on the ledge and the body alone, never on how much of
 * the move is left, so neither on the pace nor on the angle. */
#include "mover/bounds.h"
#include "mover/state.h"

enum { MOST_LIPS = 3 };

typedef struct {
    const StcMoverContact *riser;
    StcDvec inward;  /* level and unit */
    StcDvec onward;  /* a way that it can go, which leads one unit inward */
    StcDvec stopped; /* where the body ends without a step */
    double highest;  /* that it may land on */

    StcDvec target;
    StcDvec below, top; /* the ends of its way up */
    StcSlide across;
    StcMoverContact landing;
} Step;

/* How far the body reaches in under a lip, whose underside may slant outwards all the way up to `height`. */
static double overhang_at(StcMover *mover, const StcMoverContact *lip, StcDvec inward, double height) {
    StcMoverPart *part = mover->scratch->parts.items;
    while (part->index != lip->hit.own_part) part++;
    part->convex.center = stc_add(part->home, lip->at);
    double under = stc_dot(stc_sub(stc_convex_support(&part->convex, inward), lip->hit.point), inward);
    double slant = stc_mover_height(mover, lip->hit.normal) / stc_min(stc_dot(lip->hit.normal, inward), -0.5);
    return under + slant * (height - stc_mover_height(mover, lip->hit.point));
}

/* Goes up until the foot is over `height`, or to a ceiling. From under the ledge's own lip it backs out first. */
static void lift_over(StcMover *mover, Step *step, double height) {
    step->below = step->riser->at;
    double rise = height + mover->tolerance.skin - mover->foot - stc_mover_height(mover, step->below);
    for (int lips = 0;; lips++) {
        StcMoverContact above, behind;
        bool met = stc_mover_cast(mover, step->below, stc_scale(mover->options.up, stc_max(rise, 0)), &above);
        step->top = above.at;
        if (!met || lips == MOST_LIPS || stc_mover_height(mover, above.hit.point) > height) return;
        double back = overhang_at(mover, &above, step->inward, height) + mover->tolerance.skin;
        stc_mover_cast(mover, step->below, stc_scale(step->inward, -back), &behind);
        step->below = behind.at;
    }
}

static double way_in(const Step *step, StcDvec from, StcDvec to) { return stc_dot(stc_sub(to, from), step->inward); }

static StcDvec wall_facing(const StcMover *mover, const StcMoverContact *contact) {
    StcDvec outward = stc_level_part(mover, contact->hit.normal);
    bool is_steep = !stc_is_walkable(mover, contact->hit.normal) && stc_length(outward) >= STC_BEARING;
    return is_steep ? stc_unit_or(outward, outward) : stc_dvec(0, 0, 0);
}

/* A wall at an angle leaves room, to slide along it. */
static bool has_room_ahead(StcMover *mover, const Step *step) {
    StcMoverContact ahead;
    double way = way_in(step, step->top, step->riser->at) + mover->tolerance.resting;
    if (!stc_mover_cast(mover, step->top, stc_scale(step->inward, way), &ahead) || ahead.is_ground) return true;
    StcDvec outward = wall_facing(mover, &ahead);
    return !stc_is_zero(outward) && -stc_dot(outward, step->inward) < STC_ALIKE;
}

/* The least way in that gives the body a hold on the edge. */
static double foothold(const StcMover *mover, const Step *step) {
    double steepness = -stc_dot(step->riser->hit.normal, step->inward);
    double into_skin = (mover->tolerance.resting - 0.4 * mover->tolerance.skin) / stc_max(steepness, 0.25);
    return stc_max(into_skin, step->riser->radius * STC_BEARING * STC_BEARING);
}

static void slide_across(StcMover *mover, Step *step) {
    stc_slide(mover, step->top, stc_add(step->top, stc_level_part(mover, stc_sub(step->target, step->top))), NULL,
              &step->across);
}

static bool cross_and_land(StcMover *mover, Step *step) {
    slide_across(mover, step);
    /* A wall at an angle takes a share of the way in, and the hold is needed whole. */
    double lacking = foothold(mover, step) - way_in(step, step->riser->at, step->across.at);
    if (step->across.count > 0 && lacking > mover->tolerance.give && !step->riser->is_ground) {
        double facing = stc_dot(wall_facing(mover, &step->across.contacts[0]), step->inward);
        step->target = stc_add_scaled(step->target, step->inward, lacking / stc_max(1 - facing * facing, 0.1));
        slide_across(mover, step);
    }
    double reach = stc_mover_height(mover, stc_sub(step->across.at, step->below)) + mover->options.step_height;
    return stc_land(mover, step->across.at, reach, &step->landing);
}

static bool try_step(StcMover *mover, Step *step, double height, StcDvec target) {
    lift_over(mover, step, height);
    if (!has_room_ahead(mover, step)) return false;
    step->target = target;
    double lacking = foothold(mover, step) - way_in(step, step->riser->at, target);
    if (lacking > 0 && !step->riser->is_ground) step->target = stc_add_scaled(target, step->onward, lacking);
    if (!cross_and_land(mover, step)) return false;

    StcDvec at = step->landing.at;
    if (step->landing.top > step->highest) return false;
    if (way_in(step, step->stopped, at) <= mover->tolerance.give) return false;
    return stc_level_distance(mover, at, step->target) <
           stc_level_distance(mover, step->stopped, step->target) + mover->tolerance.noise;
}

/* First no higher than the ledge is at the contact, which fits under most. Then as high as allowed, for a ledge that is
 * higher elsewhere along the body. */
static bool step_over(StcMover *mover, Step *step, double rise, StcDvec target) {
    const StcMoverContact *riser = step->riser;
    if (stc_is_out_of_reach(mover, riser, rise)) return false;
    StcLedge ledge;
    bool is_ledge = stc_find_ledge(mover, riser, rise, &ledge);
    step->highest = INFINITY;
    bool stepped = is_ledge && try_step(mover, step, ledge.height, target);
    if (stepped && step->across.count == 0) return true;
    if (!is_ledge && stc_mover_height(mover, riser->hit.normal) >= STC_BEARING) return false;

    double height = stc_base_of_ledge(mover, riser) + rise;
    Step higher = {.riser = riser, .inward = step->inward, .onward = step->onward};
    higher.stopped = stepped ? step->landing.at : step->stopped;
    higher.highest = height + mover->tolerance.skin / 2 + mover->tolerance.rounding;
    if (stc_mover_height(mover, riser->hit.point) > higher.highest || !try_step(mover, &higher, height, target))
        return stepped;
    *step = higher;
    return true;
}

static void note_step(StcMover *mover, const Step *step) {
    stc_note_place(mover, step->riser->at);
    stc_note_place(mover, step->below);
    stc_note_place(mover, step->top);
    stc_note_contacts(mover, step->across.contacts, step->across.count);
    stc_note_place(mover, step->across.at);
    stc_note_contacts(mover, &step->landing, 1);
}

/* What the other walls of the slide would leave of a move, were the riser not there. */
static StcDvec along_other_walls(const StcMover *mover, const StcSlide *blocked, StcDvec inward, StcDvec move) {
    StcBounds bounds;
    bounds.count = 0;
    for (uint32_t i = 0; i < blocked->count; i++) {
        StcDvec outward = wall_facing(mover, &blocked->contacts[i]);
        if (-stc_dot(outward, inward) < STC_ALIKE) stc_add_bound(&bounds, outward, 0);
    }
    StcDvec left;
    return stc_nearest_within(&bounds, move, (StcLeeway){mover->tolerance.give / 4, 0}, &left) ? left : move;
}

/* A wall may lead the body onto a ledge that its move does not head for, or leave it too little of that for a hold. */
static bool step_towards(StcMover *mover, const StcSlide *blocked, Step *step, double rise, StcDvec target) {
    double give = mover->tolerance.give;
    StcDvec denied = stc_level_part(mover, stc_sub(target, blocked->at));
    if (stc_dot(denied, step->inward) > give && step_over(mover, step, rise, target)) return true;
    StcDvec left = along_other_walls(mover, blocked, step->inward, denied), lost = stc_sub(denied, left);
    if (stc_dot(left, step->inward) <= give || stc_length(lost) <= give) return false;
    step->onward = stc_scale(left, 1 / stc_max(stc_dot(left, step->inward), stc_length(left) / 10));
    return step_over(mover, step, rise, stc_sub(target, lost));
}

bool stc_step_up(StcMover *mover, const StcSlide *blocked, StcDvec *target, StcMoverContact *landing) {
    StcDvec denied = stc_level_part(mover, stc_sub(*target, blocked->at));
    if (!blocked->met_ground || stc_length_sq(denied) <= mover->tolerance.give * mover->tolerance.give) return false;
    bool stood = false;
    for (uint32_t i = 0; i < blocked->count; i++) {
        const StcMoverContact *riser = &blocked->contacts[i];
        StcDvec outward = wall_facing(mover, riser);
        stood |= riser->is_ground;
        if (stc_is_zero(outward)) continue;
        Step step;
        step.riser = riser;
        step.inward = step.onward = stc_negate(outward);
        step.stopped = blocked->at;

        /* A ledge met on the way down is measured from the ground. */
        double fall = stood ? 0 : stc_max(stc_mover_height(mover, stc_sub(riser->at, blocked->at)), 0);
        if (!step_towards(mover, blocked, &step, mover->options.step_height - fall, *target)) continue;
        stc_note_contacts(mover, blocked->contacts, i);
        note_step(mover, &step);
        *target = step.target;
        *landing = step.landing;
        return true;
    }
    return false;
}
