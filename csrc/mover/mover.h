/* Moves a body and slides it along what it meets. */
#pragma once

#include "mover/scratch.h"
#include "world/queries.h"

/* A move reports no more surfaces than this, besides its ground. */
#define STC_MAX_MOVE_HITS 256

typedef struct StcMoveHit {
    uint32_t slot, part; /* of what was met */
    uint32_t own_part;
    StcDvec point, normal; /* the normal faces the moving body */
} StcMoveHit;

typedef struct {
    StcDvec up; /* unit */
    double max_slope, step_height, snap;
    /* Whether a surface blocks; or NULL. The rules of StcHooks hold for it. */
    bool (*accept)(StcHooks *hooks, const StcBody *other, StcDvec normal);
} StcMoveOptions;

typedef struct {
    StcDvec position; /* it may lie beyond STC_MAX_COORDINATE */
    bool stuck, grounded;
    StcMoveHit ground;
    const StcMoveHit *hits; /* in the order met; valid until the scratch is used again */
    uint32_t hit_count;
} StcMove;

/* Works out a move of the query's subject, which has no plane, mesh or heightfield. It changes nothing. A failure is in
 * the query's hooks. */
void stc_plan_move(const StcQuery *query, StcMoverScratch *scratch, StcDvec move, const StcMoveOptions *options,
                   StcMove *out);

/* Moves the body as planned, and notes its meetings. False, with nothing changed, when out of memory. */
bool stc_make_move(StcWorld *world, StcBody *body, const StcMove *move);
