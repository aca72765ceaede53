/* The memory that a manager keeps between moves, so that a steady move allocates nothing. */
#pragma once

#include "base/maths.h"
#include "base/sort.h"

typedef STC_ARRAY(struct StcMoveHit) StcMoveHits;
typedef STC_ARRAY(StcDvec) StcMoveCorners;

typedef struct {
    StcIds slots;                        /* oldest first */
    STC_ARRAY(struct StcMember) members; /* one for each, or none if none overlap */
    STC_ARRAY(struct StcFootprint) footprints;
    StcKeyedList strips, spare;
    STC_ARRAY(struct StcCrowdLink) links;
    StcMoveHits hits; /* of the members' moves, and their corners */
    StcMoveCorners corners;
} StcCrowd;

typedef struct {
    STC_ARRAY(struct StcMoverPart) parts;
    STC_ARRAY(struct StcObstacle) obstacles;
    STC_ARRAY(struct StcNearSolid) solids;
    STC_ARRAY(struct StcObstacleId) refused;
    StcIds passed; /* the one-way bodies that the body began in, oldest first */
    StcMoveHits hits;
    StcMoveCorners corners;
    StcCrowd crowd;
} StcMoverScratch;

void stc_free_mover_scratch(StcAllocator *allocator, StcMoverScratch *scratch);
