/* Straight moves among the obstacles. */
#include "mover/state.h"

/* A graze halves its error at each step; all else takes one or two. */
enum { MAX_STEPS = 48 };

/* Newton's method: each step goes as far as the last measure shows to be clear. */
bool stc_approach(const StcMover *mover, StcMoverPart *part, const StcObstacle *obstacle, StcSeparation *known,
                  StcApproach *approach) {
    double fraction = 0, room = stc_gap_bound(known, approach->from) - approach->least_gap;
    if (room < 0) {
        if (room >= -mover->tolerance.noise && -stc_dot(known->normal, approach->move) <= mover->tolerance.give)
            return false;
        stc_measure(part, approach->from, obstacle, known);
        room = known->gap - approach->least_gap;
    }
    for (int step = 0; step < MAX_STEPS; step++) {
        double closing = -stc_dot(known->normal, approach->move);
        if (closing <= mover->tolerance.give || closing * (approach->fraction - fraction) <= room) return false;
        bool arrived = room <= stc_arrival(&mover->tolerance);
        if (arrived && step > 0) break;
        if (!arrived) fraction += room / closing;
        stc_measure(part, stc_add_scaled(approach->from, approach->move, fraction), obstacle, known);
        room = known->gap - approach->least_gap;
    }
    if (fraction >= approach->fraction) return false;
    approach->fraction = fraction;
    return true;
}

/* Whether a move into a rest is to be stopped at once. It is not if it only grazes a corner, which is the nearest thing
 * for a moment, with a normal that leans against the move. */
static bool presses_on(StcMover *mover, StcMoverPart *part, StcObstacle *rest, StcDvec from, StcDvec move) {
    if (!stc_is_zero(stc_sub(from, rest->known.at))) {
        stc_measure(part, from, rest, &rest->known);
        stc_prefer_face(mover, rest);
    }
    double length = stc_length(move), slope = -stc_dot(rest->known.normal, move) / length;
    if (rest->known.gap > mover->tolerance.resting || slope * length <= mover->tolerance.give) return false;
    if (rest->plane || stc_is_walkable(mover, rest->known.normal)) return true;
    if (slope < STC_GRAZING) return false;

    double room = stc_max(rest->known.gap - mover->tolerance.least_gap, mover->tolerance.noise);
    double ahead = stc_min(room / slope, stc_max(2 * mover->tolerance.skin, part->convex.radius / 4));
    StcObstacle later = *rest;
    stc_measure(part, stc_add_scaled(from, move, ahead / length), rest, &later.known);
    stc_prefer_face(mover, &later);
    return rest->known.gap - later.known.gap >= 0.75 * slope * ahead;
}

/* Where ground ends at an edge, the edge is met as soon as the ground is, and its normal may be a hair too steep. */
static StcObstacle *ground_or(StcMover *mover, StcObstacle *first, StcDvec move) {
    const StcSeparation *met = &first->known;
    if (stc_is_walkable(mover, met->normal) || stc_mover_height(mover, met->normal) < STC_BEARING) return first;
    double gap = met->gap + mover->tolerance.noise;
    for (uint32_t i = 0; i < mover->scratch->obstacles.count; i++) {
        StcObstacle *other = &mover->scratch->obstacles.items[i];
        if (other == first || other->refused || stc_gap_bound(&other->known, met->at) > gap) continue;
        stc_measure(stc_part_against(mover, other), met->at, other, &other->known);
        StcDvec normal = other->known.normal;
        if (other->known.gap > gap || !stc_is_walkable(mover, normal) ||
            stc_dot(normal, move) >= -mover->tolerance.give)
            continue;
        if (stc_buries(mover, other, first)) return other;
    }
    return first;
}

static StcObstacle *first_in_the_way(StcMover *mover, StcDvec from, StcDvec move) {
    StcMoverScratch *scratch = mover->scratch;
    /* Without this, small moves would sink into a rest and be pushed out, over and over. */
    for (uint32_t i = 0; i < mover->rest_count; i++) {
        if (mover->rests[i].index == STC_NONE) continue;
        StcObstacle *rest = &scratch->obstacles.items[mover->rests[i].index];
        if (rest->refused || !stc_is_zero(stc_sub(from, mover->rested_at))) continue;
        if (presses_on(mover, &scratch->parts.items[rest->id.own], rest, from, move)) return rest;
    }

    StcObstacle *first = NULL;
    StcApproach approach = {from, move, mover->tolerance.least_gap, 1};
    for (uint32_t i = 0; i < scratch->obstacles.count; i++) {
        StcObstacle *obstacle = &scratch->obstacles.items[i];
        StcMoverPart *part = &scratch->parts.items[obstacle->id.own];
        double fraction = approach.fraction;
        if (obstacle->refused || !stc_approach(mover, part, obstacle, &obstacle->known, &approach)) continue;
        if (stc_asks_about_all(mover) && !stc_blocks(mover, obstacle)) {
            approach.fraction = fraction;
        } else {
            first = obstacle;
        }
    }
    if (!first) return NULL;
    stc_prefer_face(mover, first);
    return ground_or(mover, first, move);
}

static StcObstacle *first_to_block(StcMover *mover, StcDvec from, StcDvec move) {
    StcObstacle *first = first_in_the_way(mover, from, move);
    while (first && !stc_blocks(mover, first)) first = first_in_the_way(mover, from, move);
    return first;
}

/* Gathers for as much of the way as is not crowded, and returns that length. What counts as a crowd grows with each one
 * met, so that even a way that is crowded throughout takes few legs. */
static double cover_leg(StcMover *mover, StcDvec from, StcDvec heading, double length) {
    for (;;) {
        double leg = stc_min(mover->leg, length);
        uint32_t most = leg > 4 * mover->stride ? mover->crowd : UINT32_MAX;
        if (stc_mover_cover(mover, from, stc_add_scaled(from, heading, leg), 0, most)) {
            mover->leg = stc_max(mover->leg, 2 * leg);
            return leg;
        }
        mover->leg = leg / 4;
        mover->crowd += stc_minu(mover->crowd / 8, UINT32_MAX - mover->crowd);
    }
}

bool stc_mover_cast(StcMover *mover, StcDvec start, StcDvec move, StcMoverContact *out) {
    double length = stc_length(move);
    StcDvec heading = stc_unit_or(move, stc_dvec(0, 0, 0));
    for (double left = length; left > 0 && !stc_mover_failed(mover);) {
        StcDvec from = stc_add_scaled(start, heading, length - left);
        double leg = cover_leg(mover, from, heading, left);
        left -= leg;
        const StcObstacle *first = first_to_block(mover, from, stc_scale(heading, leg));
        if (!first) continue;

        StcDvec at = start;
        double gap = stc_gap_bound(&first->known, start), closing = -stc_dot(first->known.normal, heading);
        if (gap > mover->tolerance.resting && closing > 0) {
            double clear = stc_dot(stc_sub(first->known.at, start), heading);
            at = stc_add_scaled(start, heading, stc_min((gap - mover->tolerance.skin) / closing, clear));
        }
        *out = stc_contact_with(mover, first, at);
        return true;
    }
    out->at = stc_add(start, move);
    return false;
}

bool stc_cast_point(StcMover *mover, StcDvec from, StcDvec move, StcSeparation *out) {
    StcMoverPart point = stc_point_part();
    StcApproach approach = {from, move, mover->tolerance.skin / 8, 1};
    bool hit = false;
    for (uint32_t i = 0; i < mover->scratch->obstacles.count; i++) {
        const StcObstacle *obstacle = &mover->scratch->obstacles.items[i];
        if (obstacle->refused || obstacle->is_one_way) continue;
        StcSeparation known = {.gap = -INFINITY};
        stc_measure(&point, from, obstacle, &known);
        if (known.gap < approach.least_gap || !stc_approach(mover, &point, obstacle, &known, &approach)) continue;
        hit = true;
        *out = known;
    }
    return hit;
}
