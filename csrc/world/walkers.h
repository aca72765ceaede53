/* What a world remembers of move_by: meetings, the bends of paths, and ground. The bodies are in that world. */
#pragma once

#include "world/world.h"

/* A path keeps no more. Past that, as in a game that never checks, every other one is dropped. */
#define STC_MAX_BENDS 1024

/* Makes room for `count` calls of stc_world_note_meeting. False when out of memory. */
bool stc_world_reserve_meetings(StcWorld *world, uint32_t count);

/* Two bodies of this world count as touching in the next check. The normal points from b to a. A later meeting of the
 * same two replaces an earlier one. Returns the meeting, to be given its triangles. */
StcImpact *stc_world_note_meeting(StcWorld *world, const StcBody *a, uint32_t part_a, const StcBody *b, uint32_t part_b,
                                  StcDvec point, StcDvec normal);

/* Makes room for one stc_world_note_walk with that many points. False when out of memory. */
bool stc_world_reserve_walk(StcWorld *world, const StcBody *body, uint32_t points);

/* Comes before the body is moved. `points` are the positions that it goes through, the last one too. It leaves its
 * ground. */
void stc_world_note_walk(StcWorld *world, StcBody *body, const StcDvec *points, uint32_t count);

/* Comes once it has been moved, and besides the meeting: it stays in touch with that ground until either changes. */
StcImpact *stc_world_note_ground(StcWorld *world, const StcBody *body, uint32_t part, const StcBody *ground,
                                 uint32_t ground_part, StcDvec point, StcDvec normal, StcFooting footing);

/* How it last stood, if it has been scaled, turned or given shapes since, or its ground has turned, and its pairs have
 * not been broken; or NULL. */
const StcFooting *stc_body_grew_on(const StcBody *body);

/* For such a body: the normal that it stood on, as its ground is turned now. */
StcDvec stc_ground_normal_now(const StcBody *body);

/* For such a body: whether it has the position that it stood at, and whether its ground has another pose. */
bool stc_stays_put(const StcBody *body);
bool stc_ground_has_moved(const StcBody *body);

/* The height of its foot above its position when it last stood; or 0. */
double stc_last_foot(const StcBody *body);

/* For the files of this folder. */
bool stc_still_stands(const StcWorld *world, const StcWalker *walker);
void stc_tell_walkers_of_edit(StcWorld *world, uint32_t slot);
void stc_forget_meetings(StcWorld *world);
void stc_forget_way(StcWorld *world, uint32_t slot);    /* its path begins anew */
void stc_forget_walker(StcWorld *world, uint32_t slot); /* it leaves */
void stc_free_walkers(StcWorld *world);
