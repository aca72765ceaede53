/* Parts bodies that overlap each other.
 *
 * Each two that are near get a link, which says how far they must part, or may close, along one level direction. The
 * least moves that keep all links are found, and then tried as move_by would make them. The walls that those meet are
 * links too in the next round. */
#pragma once

#include "mover/mover.h"

enum { STC_MEMBER_WALLS = 3 };

/* A member's offset along the level unit `normal` can be no less. */
typedef struct {
    StcDvec normal;
    double least;
} StcMemberWall;

typedef struct StcMember {
    StcDvec offset; /* that its move ends at */
    StcDvec push;   /* on from there */
    StcMemberWall walls[STC_MEMBER_WALLS];
    uint32_t walls_met;
    bool has_move;
    StcMove move; /* but for its lists, which begin here in the crowd's */
    uint32_t first_hit, first_corner;
} StcMember;

/* A member's box, seen from above. */
typedef struct StcFootprint {
    StcBox box; /* in the world, with the margin */
    float low[2], high[2];
    const StcBody *body;
} StcFootprint;

/* The push of `a`, less that of `b`, must be at least `need` along `normal`. */
typedef struct StcCrowdLink {
    uint32_t a, b; /* members; `b` is STC_NONE for a wall */
    StcDvec normal;
    double need;
    double force; /* so far */
} StcCrowdLink;

/* Makes the crowd of the enabled bodies with shapes that match. False when out of memory. */
bool stc_list_crowd(StcWorld *world, StcIdRange selector, StcCrowd *crowd);

/* Works out their moves, changing nothing. The query is of what is solid. A failure is in its hooks. */
void stc_plan_parting(const StcQuery *query, StcMoverScratch *scratch, const StcMoveOptions *options);

/* False if that member is left alone. */
bool stc_member_move(const StcCrowd *crowd, uint32_t member, StcMove *out);

/* False, with nothing changed, when out of memory. */
bool stc_make_parting(StcWorld *world, const StcCrowd *crowd);

void stc_free_crowd(StcAllocator *allocator, StcCrowd *crowd);

/* links.c. */

typedef struct {
    const StcQuery *query;
    StcCrowd *crowd;
    const StcMoveOptions *options;
    uint32_t round; /* from 0 */
} StcLinking;

/* Lists the links between the members, and returns the deepest overlap as a share of their width, or 0. If the crowd
 * has no members yet, it only looks for two bodies that do. */
double stc_link_members(const StcLinking *linking);
