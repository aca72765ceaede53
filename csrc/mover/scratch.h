/* The memory that a manager keeps between moves, so that a steady move allocates nothing. */
#pragma once

#include "base/array.h"

typedef struct {
    STC_ARRAY(struct StcMoverPart) parts;
    STC_ARRAY(struct StcObstacle) obstacles;
    STC_ARRAY(struct StcObstacleId) refused;
    STC_ARRAY(struct StcMoveHit) hits;
} StcMoverScratch;

void stc_free_mover_scratch(StcAllocator *allocator, StcMoverScratch *scratch);
