/* The parts of a body that lie along a cast, or near a box. The nearer come sooner, so that a hit cuts the search
 * short. */
#pragma once

#include "body/body.h"

/* The heap of boxes over the most parts has so many levels. */
#define STC_PART_LEVELS 15
_Static_assert(2 * STC_MAX_PARTS <= 1 << STC_PART_LEVELS, "a search's stack is too short");

typedef struct {
    const StcBody *body;
    StcBox box;
    bool is_cast;
    StcDvec inverse; /* 1 / the move */
    uint32_t count;
    struct StcPendingPart {
        uint32_t node;
        double nearness;
    } stack[STC_PART_LEVELS + 1];
} StcPartSearch;

/* `box` is not read for a body of one part. */
void stc_search_parts_near(StcPartSearch *search, const StcBody *body, const StcBox *box);
void stc_search_parts_along(StcPartSearch *search, const StcBody *body, const StcBox *box, StcDvec move);

/* Yields each part that may come within `limit`, a distance or a fraction, which must not rise from call to call. */
bool stc_next_near_part(StcPartSearch *search, double limit, uint32_t *part);
