/* From changed bodies to world shapes and boxes in the broad phase. */
#pragma once

#include "world/world.h"

static inline bool stc_may_be_direct(const StcBody *body) {
    enum {
        UNUSUAL = STC_BODY_SCRIPTED | STC_BODY_DISABLED | STC_BODY_CONTINUOUS | STC_BODY_HAS_BLOCK | STC_BODY_PARENT
    };
    return !(body->flags & UNUSUAL) && body->part_count == 1;
}

/* A test of such a body needs to know no more than its one built-in shape. */
static inline bool stc_is_plain(const StcBody *body) {
    return stc_may_be_direct(body) && !(body->flags & (STC_BODY_IGNORES | STC_BODY_CHILD));
}

bool stc_world_refresh_stale(StcWorld *world);

/* Brings world shapes and the broad phase up to date. Bodies that await a script stay in the stale list. False when out
 * of memory. */
static inline bool stc_world_refresh(StcWorld *world) {
    return world->derived.stale.count == 0 || stc_world_refresh_stale(world);
}
