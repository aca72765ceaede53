/* What happens in a manager between two captures, written down for each recorder that watches it.
 *
 * Every stc_log_ function takes the manager as argument 1 of the running function, and is for a manager that
 * `is_watched`. They run no script and leave the stack as it was, but raise when out of memory. */
#pragma once

#include "binding/script/call.h"
#include "mover/mover.h"
#include "world/check.h"

extern const luaL_Reg stc_journal_functions[], stc_packing_functions[];

/* In journal_terrain.c. */
int stc_l_get_terrain(lua_State *L);
int stc_l_get_terrain_params(lua_State *L);
int stc_l_read_terrain(lua_State *L);

/* Comes before a detection, which forgets whose paths began anew. */
void stc_log_detection(lua_State *L, StcManager *manager);

/* stc_world_next_event, noting the enters and exits on the way, whether or not they have callbacks. */
StcEventOutcome stc_log_next_event(lua_State *L, StcManager *manager, StcEvent *event);

/* The running function has restored, settled or shifted the whole world. */
void stc_log_leap(lua_State *L, StcManager *manager, StcDvec shift);

/* What the running function asked. Its subject, if it has one, is the call's first. */
typedef struct {
    StcDvec from; /* a ray's start, or the point; for a subject, how far from where it is */
    StcDvec move;
    int filter;    /* the stack index of the filter or the options, or 0 */
    double figure; /* of `nearest`, its limit or -1; of `fits`, 1 if it does */
} StcInquiry;

/* These come after stc_end_call. */
void stc_log_hits(const StcCall *call, const StcInquiry *inquiry, const StcBodyHit *hits, uint32_t count);
void stc_log_touching(const StcCall *call, const StcInquiry *inquiry, uint32_t first_id); /* of query_ids */

/* Comes before the move is made. */
void stc_log_move(const StcCall *call, const StcInquiry *inquiry, const StcMove *move);
