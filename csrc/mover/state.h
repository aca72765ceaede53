/* What the files of the mover share.
 *
 * Every place of the body is an offset, in doubles, from where it started. The mover holds none: a trial move
 * takes one and returns another. */
#pragma once

#include "mover/mover.h"
#include "mover/tolerances.h"
#include "narrow/convex.h"

enum { STC_MAX_RESTS = 8, STC_MAX_SLIDES = 12 };

/* The sine below which rounded corners may be all that makes a surface lean against a move. */
#define STC_GRAZING 1e-3

/* A convex shape of the moving body. */
typedef struct StcMoverPart {
    StcConvex convex; /* its centre is wherever it was last measured */
    StcDvec home;     /* its centre at the start */
    StcBox bounds;    /* at the start */
    uint32_t index;   /* among the body's parts */
} StcMoverPart;

/* How a shape at the offset `at` lies to an obstacle. */
typedef struct {
    double gap;     /* negative for a depth; minus infinity until measured */
    StcDvec normal; /* away from the obstacle */
    StcDvec point;  /* on the obstacle */
    StcDvec at;
} StcSeparation;

typedef struct StcObstacleId {
    uint32_t slot, part, triangle;
    uint32_t own; /* the StcMoverPart that it is in the way of */
} StcObstacleId;

/* A convex shape, a plane or one triangle. */
typedef struct StcObstacle {
    StcSeparation known;
    bool refused;          /* by `accept` */
    const StcPlane *plane; /* or NULL, and then it is `convex` */
    StcObstacleId id;
    StcConvex convex;
} StcObstacle;

/* An obstacle that the body has met. Unlike a StcObstacle, it outlasts the next gathering. */
typedef struct {
    StcMoveHit hit;
    StcDvec at;
    double radius; /* of the body's shape */
    double top;    /* the obstacle's greatest height */
    bool is_ground;
    StcDvec ground_normal; /* on the edge of a ledge, that of its top */
} StcMoverContact;

typedef struct {
    StcObstacleId id;
    uint32_t index; /* among the obstacles; STC_NONE if it is no longer gathered */
} StcRest;

typedef struct {
    const StcQuery *query;
    StcMoverScratch *scratch;
    StcMoveOptions options;
    double ground_cosine; /* a normal at least this near to `up` is that of ground */

    StcBox bounds;
    double size;   /* the diagonal of the bounds */
    double foot;   /* the height of the body's lowest point, at the start */
    double head;   /* and of its highest */
    double stride; /* how far a surface is followed before it is looked at again */

    StcTolerances tolerance;

    StcDvec low, high; /* the obstacles for all offsets between these are gathered */
    double leg;        /* how much of a long cast to gather for at a time */
    uint32_t crowd;    /* the number of obstacles from which a shorter leg pays */

    StcRest rests[STC_MAX_RESTS];
    uint32_t rest_count;
    StcDvec rested_at; /* where they were found */
} StcMover;

static inline bool stc_mover_failed(const StcMover *mover) { return mover->query->hooks->status != STC_OK; }
static inline double stc_mover_height(const StcMover *mover, StcDvec v) { return stc_dot(v, mover->options.up); }

static inline StcDvec stc_level_part(const StcMover *mover, StcDvec v) {
    return stc_add_scaled(v, mover->options.up, -stc_mover_height(mover, v));
}

static inline bool stc_is_walkable(const StcMover *mover, StcDvec normal) {
    return stc_mover_height(mover, normal) >= mover->ground_cosine;
}

/* The gap at `at` is no less, since a gap is convex in the offset. This spares most measuring. */
static inline double stc_gap_bound(const StcSeparation *known, StcDvec at) {
    return known->gap + stc_dot(known->normal, stc_sub(at, known->at));
}

static inline bool stc_same_surface_hit(const StcMoveHit *a, const StcMoveHit *b) {
    return a->slot == b->slot && stc_dot(a->normal, b->normal) > 0.999;
}

/* obstacles.c */

/* Makes sure of the obstacles for all offsets within `margin` of the box between `from` and `to`. Gives up, returning
 * false, if they have to be gathered and are more than `most`. */
bool stc_mover_cover(StcMover *mover, StcDvec from, StcDvec to, double margin, uint32_t most);

/* Asks `accept`, with the normal last measured. A refusal holds for the rest of the move. */
bool stc_blocks(StcMover *mover, StcObstacle *obstacle);

/* `accept` is asked only about the obstacle that would stop the body, since any other may have the normal of a buried
 * edge. That takes a search for each refusal, so after many it is asked about all. */
static inline bool stc_asks_about_all(const StcMover *mover) { return mover->scratch->refused.count > 32; }

/* measure.c */

void stc_measure(StcMoverPart *part, StcDvec at, const StcObstacle *obstacle, StcSeparation *out);

/* A part that is a point, at the world's origin, so that its offset is its position. */
StcMoverPart stc_point_part(void);

/* For the obstacle as last measured. */
StcMoverContact stc_contact_with(StcMover *mover, const StcObstacle *obstacle, StcDvec at);

/* The normal of the obstacle's face that is nearest to the normal last measured; or zero. */
StcDvec stc_nearest_face(const StcObstacle *obstacle);

/* Takes that face's normal instead, if it parts the two about as well. Rounding raises some tiles a hair above their
 * neighbours, and the edge of one would turn the body aside. */
void stc_prefer_face(StcMover *mover, StcObstacle *obstacle);

/* cast.c */

typedef struct {
    StcDvec from, move;
    double least_gap;
    double fraction; /* where to stop looking; lowered by a hit */
} StcApproach;

/* Whether the gap falls to the least on the way. If so, *known is measured there. */
bool stc_approach(const StcMover *mover, StcMoverPart *part, const StcObstacle *obstacle, StcSeparation *known,
                  StcApproach *approach);

/* A straight move. True if something stopped it. Either way, out->at is where it ends. */
bool stc_mover_cast(StcMover *mover, StcDvec from, StcDvec move, StcMoverContact *out);

typedef enum { STC_INSIDE_HITS, STC_INSIDE_PASSES } StcInsideRule;

/* A ray against the obstacles gathered. The rule is for one that holds its start. */
bool stc_cast_point(StcMover *mover, StcDvec from, StcDvec move, StcInsideRule rule, StcSeparation *out);

/* rests.c */

/* Finds what the body touches or overlaps there. Returns the deepest or nearest of that, or NULL. */
StcObstacle *stc_find_rests(StcMover *mover, StcDvec at);

/* Writes the contacts of the rests just found, and returns their count. */
uint32_t stc_rest_contacts(StcMover *mover, StcMoverContact out[STC_MAX_RESTS]);

/* free.c */

typedef enum { STC_WAS_FREE, STC_FREED, STC_STUCK } StcFreedom;

/* Takes the body out of what it overlaps and, if there is room, a skin away. Leaves its rests found. */
StcFreedom stc_free_body(StcMover *mover, StcDvec from, StcDvec *out);

/* ledge.c */

/* The height of the ledge that the contact is with, if the body may step onto it. */
bool stc_find_step(StcMover *mover, const StcMoverContact *contact, double *height);

/* Makes a steep contact ground if it is with the edge of a low ledge, as that of a round body on stairs is. */
void stc_try_perch(StcMover *mover, StcMoverContact *contact);

/* What the body stands on, of the rests just found. */
bool stc_find_ground(StcMover *mover, StcMoverContact *out);

/* slide.c */

typedef struct {
    StcMoverContact contacts[STC_MAX_SLIDES];
    uint32_t count;
    bool met_ground;
    StcDvec at; /* where it ends */
} StcSlide;

/* Takes the body as near to `target` as sliding can. `ground` is what it stands on, or NULL. */
void stc_slide(StcMover *mover, StcDvec from, StcDvec target, const StcMoverContact *ground, StcSlide *out);

/* Lets the body slide down by up to `reach`. True if that brings it onto ground. Either way, out->at is where it
 * ends. */
bool stc_land(StcMover *mover, StcDvec from, double reach, StcMoverContact *out);

/* walk.c */

/* Returns the body's offset, leaves its hits in the scratch, and sets the rest of *out. */
StcDvec stc_walk(StcMover *mover, StcDvec move, StcMove *out);
