/* Pairs that met on a path or through move_by, and so touch for one check wherever they are now. */
#pragma once

#include "world/world.h"

static inline StcShapesMet stc_shapes_met(const StcBody *a, uint32_t part_a, const StcBody *b, uint32_t part_b,
                                          double fraction) {
    /* Rounded, so that impacts at one moment tie whatever the order of the arithmetic. */
    return (StcShapesMet){stc_body_parts(a)[part_a].local, stc_body_parts(b)[part_b].local, (uint16_t)part_a,
                          (uint16_t)part_b, (float)fraction};
}

/* A meeting by walking. The normal points from b to a. */
StcImpact stc_impact_between(const StcBody *a, uint32_t part_a, const StcBody *b, uint32_t part_b, StcDvec point,
                             StcDvec normal);

/* Whether neither body's pairs have been broken since. */
bool stc_impact_holds(const StcWorld *world, const StcImpact *impact);

/* The touching pair with that key, which is the last of those that have it; or STC_NONE. */
uint32_t stc_find_touching_pair(const StcPairs *pairs, uint64_t key);

/* The impact of the two that the next check will deliver though they are apart, if it is not on a path of this round.
 */
const StcImpact *stc_find_waiting_impact(const StcWorld *world, const StcBody *a, const StcBody *b);
