/* Telling a ledge from a wall or a steep slope. A contact's normal cannot: on the edge of a stair, that of a round body
 * is as steep as any. So a point feels its way up from the contact. The nearest point of a surface to a place above it
 * lies further up that surface, and stops rising at a top, a crest or a rim. */
#include "mover/state.h"

enum { MOST_PIECES_CLIMBED = 32, MOST_REACHES_ON_A_PIECE = 12 };

/* How far above a top there must be room. A narrower shelf is part of the wall. */
static double headroom(const StcMover *mover) { return stc_max(mover->stride / 16, 2 * mover->tolerance.skin); }

static double foot_at(const StcMover *mover, const StcMoverContact *contact) {
    return mover->foot + stc_mover_height(mover, contact->at) - mover->tolerance.skin;
}

static double highest_within(const StcMover *mover, double base, double rise) {
    return base + rise + mover->tolerance.skin / 2 + mover->tolerance.rounding;
}

bool stc_is_out_of_reach(const StcMover *mover, const StcMoverContact *contact, double rise) {
    double sunk = contact->radius > 0 ? contact->radius : mover->stride;
    return stc_mover_height(mover, contact->hit.point) > highest_within(mover, foot_at(mover, contact) + sunk, rise);
}

/* The body's foot, or higher ground right before the contact: a round body sinks in between stairs. */
double stc_base_of_ledge(StcMover *mover, const StcMoverContact *contact) {
    StcDvec outward = stc_unit_or(stc_level_part(mover, contact->hit.normal), stc_dvec(0, 0, 0));
    StcDvec before = stc_add_scaled(contact->hit.point, outward, mover->tolerance.skin / 2);
    double foot = foot_at(mover, contact), depth = stc_mover_height(mover, before) - foot;
    StcSeparation below;
    stc_mover_cover(mover, contact->at, contact->at, 0, UINT32_MAX);
    if (depth <= 0 || !stc_cast_point(mover, before, stc_scale(mover->options.up, -depth), &below)) return foot;
    return stc_is_walkable(mover, below.normal) ? stc_max(foot, stc_mover_height(mover, below.point)) : foot;
}

static StcSeparation feel(const StcObstacle *obstacle, StcDvec point) {
    StcMoverPart feeler = stc_point_part();
    StcSeparation known = {.gap = -INFINITY};
    stc_measure(&feeler, point, obstacle, &known);
    return known;
}

static bool is_top(const StcMover *mover, const StcSeparation *felt, double height) {
    return stc_is_walkable(mover, felt->normal) && felt->gap > height * mover->ground_cosine / 2;
}

/* The obstacle nearest to a point, if one is within `out->gap`. */
static const StcObstacle *feel_all(const StcMover *mover, StcDvec point, StcSeparation *out) {
    const StcObstacle *nearest = NULL;
    for (uint32_t i = 0; i < mover->scratch->obstacles.count; i++) {
        const StcObstacle *obstacle = &mover->scratch->obstacles.items[i];
        const StcSeparation *known = &obstacle->known;
        if (obstacle->refused || obstacle->is_one_way) continue;
        if (known->gap > 0 && stc_dot(stc_sub(point, known->point), known->normal) > out->gap + mover->tolerance.noise)
            continue;
        StcSeparation felt = feel(obstacle, point);
        if (felt.gap >= out->gap) continue;
        *out = felt;
        nearest = obstacle;
    }
    return nearest;
}

/* Goes up one obstacle from `felt`, to its top or past `limit`. */
static StcDvec climb_piece(const StcMover *mover, const StcObstacle *obstacle, StcSeparation felt, double limit) {
    for (int i = 0; i < MOST_REACHES_ON_A_PIECE; i++) {
        double left = limit - stc_mover_height(mover, felt.point), cosine = stc_mover_height(mover, felt.normal);
        if (left < 0) break;
        double reach = (left / 2 + headroom(mover)) / stc_max(1 - cosine * cosine, 0.05);
        felt = feel(obstacle, stc_raised(mover, felt.point, reach));
        if (is_top(mover, &felt, reach)) break;
    }
    return felt.point;
}

static bool climb_to_top(StcMover *mover, const StcMoverContact *contact, double limit, StcLedge *out) {
    StcDvec point = contact->hit.point;
    double room = headroom(mover);
    for (int i = 0; i < MOST_PIECES_CLIMBED && stc_mover_height(mover, point) <= limit; i++) {
        /* Where the body would touch that point. */
        StcDvec at = stc_add(contact->at, stc_sub(point, contact->hit.point));
        if (!stc_mover_sees(mover, point, 2 * room)) stc_mover_cover(mover, at, at, 2 * room, UINT32_MAX);
        StcSeparation felt = {.gap = room + mover->tolerance.skin};
        const StcObstacle *nearest = feel_all(mover, stc_raised(mover, point, room), &felt);
        if (!nearest) return false;
        if (is_top(mover, &felt, room)) {
            *out =
                (StcLedge){stc_max(stc_mover_height(mover, point), stc_mover_height(mover, felt.point)), felt.normal};
            return out->height <= limit;
        }
        if (nearest->plane) return false;
        point = climb_piece(mover, nearest, felt, limit);
    }
    return false;
}

bool stc_find_ledge(StcMover *mover, const StcMoverContact *contact, double rise, StcLedge *out) {
    if (stc_is_out_of_reach(mover, contact, rise)) return false;
    double foot = foot_at(mover, contact), highest_base = stc_max(foot, stc_mover_height(mover, contact->hit.point));
    if (!climb_to_top(mover, contact, highest_within(mover, highest_base, rise), out)) return false;
    return out->height <= highest_within(mover, foot, rise) ||
           out->height <= highest_within(mover, stc_base_of_ledge(mover, contact), rise);
}
