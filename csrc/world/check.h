/* A check: detection, then its events one at a time. */
#pragma once

#include "world/world.h"

/* Finds what touches. Only on success does anything count as checked; a failure is in hooks->status. */
void stc_world_detect(StcWorld *world, StcHooks *hooks);

typedef struct {
    uint32_t rule;
    StcEventKind kind;
    uint32_t first, second;  /* slots, in the order that the callback wants */
    const StcImpact *impact; /* or NULL */
} StcEvent;

/* Lets events happen up to and including the next one that has a callback. Anything may be done to the world between
 * two calls, and the rest may be left undelivered. */
bool stc_world_next_event(StcWorld *world, StcEvent *event);

/* After an event: a slot that one will soon name, and whose memory is likely to be cold. Earlier-added bodies come in
 * order, so it is the later one of a pair. */
static inline uint32_t stc_world_coming_slot(const StcWorld *world) {
    enum { PAIRS_AHEAD = 6 };
    return world->lasting.pairs
        .items[stc_minu(world->scratch.delivered.pair + PAIRS_AHEAD, world->lasting.pairs.count - 1)]
        .b;
}

/* Makes room for `count` calls of stc_world_note_meeting. False when out of memory. */
bool stc_world_reserve_meetings(StcWorld *world, uint32_t count);

/* Two bodies of this world count as touching in the next check. The normal points from b to a. A later meeting of the
 * same two replaces an earlier one. */
void stc_world_note_meeting(StcWorld *world, const StcBody *a, uint32_t part_a, const StcBody *b, uint32_t part_b,
                            StcDvec point, StcDvec normal);
