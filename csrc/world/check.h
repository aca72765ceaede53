/* A check: detection, then its events one at a time. */
#pragma once

#include "world/world.h"

/* Finds what touches. Only on success does anything count as checked; a failure is in hooks->status. */
void stc_world_detect(StcWorld *world, StcHooks *hooks);

/* A detection with no paths and no meetings, after which all that touches has entered, and no exit is owed. */
void stc_world_settle(StcWorld *world, StcHooks *hooks);

typedef struct {
    uint32_t a, b;           /* slots, the older first */
    const StcImpact *impact; /* or NULL */
    uint32_t callback;
    bool turned;   /* the callback gets `b` first */
    bool has_more; /* other callbacks may follow. The slots may be gone by then, so the caller holds on to the bodies */
} StcEvent;

typedef enum { STC_NO_EVENT, STC_EVENT, STC_NO_MEMORY_FOR_EVENT } StcEventOutcome;

/* Lets events happen up to and including the next one that has a callback, and gives the first of those. Anything may
 * be done to the world between two calls, and the rest may be left undelivered. */
StcEventOutcome stc_world_next_event(StcWorld *world, StcEvent *event);

/* The same event's next callback, of those that it began with and that still stand. */
bool stc_world_next_callback(StcWorld *world, StcEvent *event);

/* The bodies of the running event, wherever they are now. Should it fail, the hits on their paths are dropped. */
void stc_world_name_event(StcWorld *world, const StcBody *a, const StcBody *b);

/* After an event: a slot that one will soon name, and whose memory is likely to be cold. Earlier-added bodies come in
 * order, so it is the later one of a pair. */
static inline uint32_t stc_world_coming_slot(const StcWorld *world) {
    enum { PAIRS_AHEAD = 6 };
    return world->lasting.pairs
        .items[stc_minu(world->scratch.delivered.pair + PAIRS_AHEAD, world->lasting.pairs.count - 1)]
        .b;
}
