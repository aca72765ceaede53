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

/* The cosine above which two normals are those of one surface. */
#define STC_ALIKE 0.999

/* The least height of a normal that bears a body. */
#define STC_BEARING 0.02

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
    StcSurfaceId surface;
    uint32_t own;  /* the StcMoverPart that it is in the way of */
    uint8_t piece; /* as in StcTriangle */
} StcObstacleId;

/* A grid or a solid mesh or terrain among the obstacles, as a whole. */
typedef struct StcNearSolid {
    StcObstacleId id;
    bool is_one_way, refused;
} StcNearSolid;

/* A convex shape, a plane, one triangle or a box of cells. */
typedef struct StcObstacle {
    StcSeparation known;
    bool refused; /* by `accept`, or as one-way */
    bool is_one_way;
    const StcPlane *plane; /* or NULL, and then it is `convex` */
    StcObstacleId id;
    StcConvex convex;
} StcObstacle;

/* An obstacle that the body has met. Unlike a StcObstacle, it outlasts the next gathering. */
typedef struct {
    StcMoveHit hit;
    StcDvec at;
    double radius; /* of the body's shape */
    bool is_ground;
    double top;            /* of ground: the height of the contact, or of the ledge whose side it is on */
    StcDvec ground_normal; /* as reported: on the edge of a ledge, that of its top */
    StcDvec bearing;       /* of ground: the normal of the plane that a walk follows */
} StcMoverContact;

typedef struct {
    StcObstacleId id;
    uint32_t index; /* among the obstacles; STC_NONE if it is no longer gathered */
} StcRest;

/* Narrows what is gathered, for a trial. */
typedef struct {
    enum { STC_SEE_ALL, STC_SEE_ONLY, STC_SEE_ALL_BUT } mode;
    uint32_t slot, part; /* STC_NONE for every part */
} StcFocus;

typedef struct {
    const StcQuery *query;
    StcMoverScratch *scratch;
    StcMoveOptions options; /* with `up` at right angles to `lock` */
    bool is_locked;         /* along a level direction */
    bool is_flat;           /* locked along `up` */
    double ground_cosine;   /* a normal at least this near to `up` is that of ground */

    StcBox bounds;
    double size;   /* the diagonal of the bounds */
    double foot;   /* the height of the body's lowest point, at the start */
    double head;   /* and of its highest */
    double stride; /* how far a surface is followed before it is looked at again */

    StcTolerances tolerance;

    const StcFooting *outgrown; /* while a body that has changed since it stood is freed; or NULL */

    StcFocus focus;
    StcDvec low, high; /* the obstacles for all offsets between these are gathered */
    double leg;        /* how much of a long cast to gather for at a time */
    uint32_t crowd;    /* the number of obstacles from which a shorter leg pays */

    StcRest rests[STC_MAX_RESTS];
    uint32_t rest_count;
    StcDvec rested_at; /* where they were found */
} StcMover;

static inline bool stc_mover_failed(const StcMover *mover) { return mover->query->hooks->status != STC_OK; }
static inline double stc_mover_height(const StcMover *mover, StcDvec v) { return stc_dot(v, mover->options.up); }

static inline StcDvec stc_without_part(StcDvec v, StcDvec axis) { return stc_add_scaled(v, axis, -stc_dot(v, axis)); }

/* The part of `v` along which the body may move. */
static inline StcDvec stc_unlocked_part(const StcMover *mover, StcDvec v) {
    return stc_without_part(v, mover->is_flat ? mover->options.up : mover->options.lock);
}

/* The part of that which is at right angles to `up`. */
static inline StcDvec stc_level_part(const StcMover *mover, StcDvec v) {
    v = stc_without_part(v, mover->options.up);
    return mover->is_locked ? stc_without_part(v, mover->options.lock) : v;
}

static inline StcDvec stc_raised(const StcMover *mover, StcDvec v, double height) {
    return stc_add_scaled(v, mover->options.up, height);
}

static inline double stc_level_distance(const StcMover *mover, StcDvec from, StcDvec to) {
    return stc_length(stc_level_part(mover, stc_sub(to, from)));
}

static inline StcMoverPart *stc_part_against(const StcMover *mover, const StcObstacle *obstacle) {
    return &mover->scratch->parts.items[obstacle->id.own];
}

static inline const StcBody *stc_body_in_slot(const StcMover *mover, uint32_t slot) {
    return stc_slot(mover->query->world, slot)->body;
}

static inline bool stc_is_walkable(const StcMover *mover, StcDvec normal) {
    return stc_mover_height(mover, normal) >= mover->ground_cosine;
}

/* The gap at `at` is no less, since a gap is convex in the offset. This spares most measuring. */
static inline double stc_gap_bound(const StcSeparation *known, StcDvec at) {
    return known->gap + stc_dot(known->normal, stc_sub(at, known->at));
}

static inline bool stc_is_same_hit(const StcMoveHit *a, const StcMoveHit *b) {
    return a->surface.slot == b->surface.slot && stc_is_zero(stc_sub(a->point, b->point)) &&
           stc_is_zero(stc_sub(a->normal, b->normal));
}

/* obstacles.c */

/* Makes sure of the obstacles for all offsets within `margin` of the box between `from` and `to`. Gives up, returning
 * false, if they have to be gathered and are more than `most`. */
bool stc_mover_cover(StcMover *mover, StcDvec from, StcDvec to, double margin, uint32_t most);

/* Whether all that lies within `margin` of a point of the world is gathered. */
bool stc_mover_sees(const StcMover *mover, StcDvec point, double margin);

void stc_mover_focus(StcMover *mover, StcFocus focus);

/* From now on, the one-way bodies that the body overlaps there are not solid. */
void stc_pass_one_ways_at(StcMover *mover, StcDvec at);

/* Whether it blocks, with the normal last measured. A refusal holds for the rest of the move. */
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

/* A ray against the obstacles gathered, but for one-way ones and those that hold its start. */
bool stc_cast_point(StcMover *mover, StcDvec from, StcDvec move, StcSeparation *out);

/* rests.c */

/* Whether the body cannot get to `far` without going through the surface of `near`. Both are measured at one place. */
bool stc_buries(const StcMover *mover, const StcObstacle *near, const StcObstacle *far);

/* Finds what the body touches or overlaps there. Returns the deepest or nearest of that, or NULL. */
StcObstacle *stc_find_rests(StcMover *mover, StcDvec at);

/* Writes the contacts of the rests just found, and returns their count. */
uint32_t stc_rest_contacts(StcMover *mover, StcMoverContact out[STC_MAX_RESTS]);

/* push.c */

/* Half the least width of the shape that the obstacle is in the way of, roughly. */
double stc_half_width(const StcMover *mover, const StcObstacle *obstacle);

/* The first clear place along `heading`, within `limit`, whatever lies on the way. */
bool stc_way_out_along(StcMover *mover, StcDvec from, StcDvec heading, double limit, StcDvec *out);

/* Takes the body out of what it overlaps, by a short way that leads through no surface. `deepest` is the first of the
 * rests at `from`. A failure leaves *out alone. */
bool stc_leave_overlaps(StcMover *mover, const StcObstacle *deepest, StcDvec from, StcDvec *out);

/* Takes it a skin away from its rests, if there is room. */
StcDvec stc_widen_gaps(StcMover *mover, const StcObstacle *nearest, StcDvec from);

/* sunk.c */

/* Where the body comes out of a terrain that it has sunk in. Its rests at `from` were just found. An overlap that seems
 * shallow is left to a push, unless that has failed. */
bool stc_rise_from_terrain(StcMover *mover, StcDvec from, bool push_failed, StcDvec *out);

/* free.c */

typedef enum { STC_WAS_FREE, STC_FREED, STC_STUCK } StcFreedom;

/* Takes the body out of what it overlaps and, if there is room, a skin away. Leaves its rests found. */
StcFreedom stc_free_body(StcMover *mover, StcDvec from, StcDvec *out);

/* The least of the body along `normal`, from the point that is `height` above its position. */
double stc_lowest_along(const StcMover *mover, StcDvec normal, double height);

/* Where a body that has changed since it stood on ground begins its move. False if it has no room there. */
bool stc_regain_footing(StcMover *mover, const StcFooting *footing, StcDvec *out);

/* solids.c */

/* Whether the middle of the body's shape is in it. */
bool stc_lies_in_solid(const StcMover *mover, const StcNearSolid *solid, StcDvec at);

/* Takes the middles of the body's shapes out of such solids. If it is stuck, *at stays. */
StcFreedom stc_leave_solids(StcMover *mover, StcDvec *at);

/* carry.c */

/* Lets the continuous bodies that have run into the body carry it on from *at. False if a wall kept it back. */
bool stc_carry(StcMover *mover, StcDvec *at);

/* ledge.c */

typedef struct {
    double height;
    StcDvec normal;
} StcLedge;

/* Whether the contact is too high for any ledge within `rise`. It is quick. */
bool stc_is_out_of_reach(const StcMover *mover, const StcMoverContact *contact, double rise);

/* The height from which a ledge at the contact rises. */
double stc_base_of_ledge(StcMover *mover, const StcMoverContact *contact);

/* Whether the steep surface of the contact gives way to ground within `rise` of its base. */
bool stc_find_ledge(StcMover *mover, const StcMoverContact *contact, double rise, StcLedge *out);

/* ground.c */

/* Makes a steep contact ground if it is with a low ledge, as that of a round body on stairs is. */
void stc_try_perch(StcMover *mover, StcMoverContact *contact);

/* Whether the rests just found hold the body up between them. If so, *out is one of them, as ground. */
bool stc_find_hold(StcMover *mover, StcMoverContact *out);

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

/* step.c */

/* Steps up a ledge that kept the slide from *target, and notes the way there. *target may be put a skin further. */
bool stc_step_up(StcMover *mover, const StcSlide *blocked, StcDvec *target, StcMoverContact *landing);

/* trail.c */

/* A place that the body has come to by a straight way. */
void stc_note_place(StcMover *mover, StcDvec at);

/* Contacts that the body has come to, each by a straight way. */
void stc_note_contacts(StcMover *mover, const StcMoverContact *contacts, uint32_t count);

/* The contact that the move ends on, as it is reported. */
StcMoveHit stc_note_ground(StcMover *mover, const StcMoverContact *ground);

/* Gives *out the lists of a move that ends at the offset `end`. */
void stc_finish_trail(StcMover *mover, StcDvec end, StcMove *out);

/* walk.c */

/* Returns the body's offset, leaves its trail in the scratch, and sets the rest of *out. */
StcDvec stc_walk(StcMover *mover, StcDvec from, StcDvec move, StcMove *out);
