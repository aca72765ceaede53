/* A terrain has a top. A body that has sunk in one comes out there, also where down would be the shorter way. */
#include "mover/state.h"

/* How far the top may be, in sizes of the body: a wide body on a cliff has far to rise. */
#define FARTHEST_TOP 8

static const StcShape *shape_of_obstacle(const StcMover *mover, const StcObstacle *obstacle) {
    return stc_body_shape(stc_body_in_slot(mover, obstacle->id.surface.slot), obstacle->id.surface.part);
}

static StcObstacle *deepest_in_terrain(StcMover *mover, StcDvec at) {
    StcObstacle *deepest = NULL;
    double gap = -stc_true_depth(&mover->tolerance);
    for (uint32_t i = 0; i < mover->scratch->obstacles.count; i++) {
        StcObstacle *obstacle = &mover->scratch->obstacles.items[i];
        if (obstacle->refused || obstacle->known.gap >= gap || !stc_is_zero(stc_sub(obstacle->known.at, at))) continue;
        if (shape_of_obstacle(mover, obstacle)->type != STC_HEIGHTFIELD) continue;
        deepest = obstacle;
        gap = obstacle->known.gap;
    }
    return deepest && stc_blocks(mover, deepest) ? deepest : NULL;
}

static bool is_within_outline(const StcShape *field, StcDvec point, StcDvec axis, double reach) {
    StcRay ray = {stc_add_scaled(point, axis, reach), stc_scale(axis, -2 * reach)};
    StcHit hit;
    return stc_shape_raycast(field, &ray, 1, &hit);
}

/* How far the centre of any of the body's shapes lies beneath the surface. */
static double depth_of_centres(const StcMover *mover, const StcShape *field, StcDvec at, StcDvec heading,
                               double reach) {
    double depth = 0;
    for (uint32_t i = 0; i < mover->scratch->parts.count; i++) {
        StcRay ray = {stc_add(mover->scratch->parts.items[i].home, at), stc_scale(heading, reach)};
        StcHit hit;
        if (stc_shape_raycast(field, &ray, 1, &hit)) depth = stc_max(depth, hit.fraction * reach);
    }
    return depth;
}

/* Whether the body belongs in a cave under the terrain in focus: down is shorter than `rise`, and leads to ground. */
static bool belongs_beneath(StcMover *mover, StcDvec from, StcDvec down, double rise) {
    StcDvec beneath;
    if (!stc_way_out_along(mover, from, down, rise, &beneath)) return false;
    stc_mover_focus(mover, (StcFocus){STC_SEE_ALL_BUT, mover->focus.slot, mover->focus.part});
    stc_fit_least_gap(&mover->tolerance, INFINITY);
    StcMoverContact ground;
    return stc_land(mover, from, stc_length(stc_sub(beneath, from)) + mover->head - mover->foot, &ground);
}

bool stc_rise_from_terrain(StcMover *mover, StcDvec from, bool push_failed, StcDvec *out) {
    const StcObstacle *deepest = deepest_in_terrain(mover, from);
    if (!deepest) return false;
    const StcShape *field = shape_of_obstacle(mover, deepest);
    StcDvec axis = stc_unit_or(stc_widen(field->instance.basis[1]), mover->options.up);
    double reach = FARTHEST_TOP * mover->size;
    StcDvec heading = stc_unlocked_part(mover, stc_is_walkable(mover, axis) ? mover->options.up : axis);
    if (stc_length(heading) < 0.5) return false;
    heading = stc_unit_or(heading, heading);
    double depth = depth_of_centres(mover, field, from, heading, reach);
    bool is_shallow = depth == 0 && -deepest->known.gap < 0.9 * stc_half_width(mover, deepest);
    if (is_shallow && !push_failed && stc_dot(deepest->known.normal, axis) > STC_BEARING) return false;
    if (!is_within_outline(field, stc_add(stc_part_against(mover, deepest)->home, from), axis, reach)) return false;

    stc_mover_focus(mover, (StcFocus){STC_SEE_ONLY, deepest->id.surface.slot, deepest->id.surface.part});
    bool rises =
        stc_way_out_along(mover, stc_add_scaled(from, heading, depth), heading, reach, out) &&
        (field->instance.solid || !belongs_beneath(mover, from, stc_negate(heading), stc_length(stc_sub(*out, from))));
    stc_mover_focus(mover, (StcFocus){.mode = STC_SEE_ALL});
    return rises;
}
