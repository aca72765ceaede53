/* Moves a body and slides it along what it meets. */
#pragma once

#include "mover/scratch.h"
#include "world/queries.h"

/* A move reports no more surfaces than this, besides its ground. */
#define STC_MAX_MOVE_HITS 256

typedef struct {
    uint32_t slot, part;
    uint32_t triangle; /* from 1; 0 for a shape without triangles */
} StcSurfaceId;

typedef struct StcMoveHit {
    StcSurfaceId surface;
    uint32_t own_part;
    StcDvec point, normal; /* the normal faces the moving body */
} StcMoveHit;

typedef struct {
    StcDvec up;   /* unit */
    StcDvec lock; /* unit, or zero */
    double max_slope, step_height, snap;
    const StcQuery *one_way; /* with hooks of its own; or NULL */
    /* Whether a surface blocks; or NULL. The rules of StcHooks hold for it. */
    bool (*accept)(StcHooks *hooks, const StcSurfaceId *surface, StcDvec normal);
    const StcIds *crowd; /* the slots of bodies that are not solid, oldest first; or NULL */
} StcMoveOptions;

/* Its lists are valid until the scratch is used again. */
typedef struct {
    StcDvec position; /* it may lie beyond STC_MAX_COORDINATE */
    bool stuck, grounded;
    StcMoveHit ground;
    StcFooting footing;
    const StcMoveHit *hits; /* in the order met */
    const StcDvec *corners; /* of its way, if a path may follow that; the last is `position` */
    uint32_t hit_count, corner_count;
} StcMove;

/* Works out a move of the query's subject, which has no plane or surface. It changes nothing. A failure is in
 * the query's hooks. */
void stc_plan_move(const StcQuery *query, StcMoverScratch *scratch, StcDvec move, const StcMoveOptions *options,
                   StcMove *out);

/* Makes room for a move, but for its meetings. False when out of memory. */
bool stc_reserve_move(StcWorld *world, const StcBody *body, const StcMove *move);

/* Moves the body as planned, and notes its meetings. False, with nothing changed, when out of memory. */
bool stc_make_move(StcWorld *world, StcBody *body, const StcMove *move);
