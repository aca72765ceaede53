/* What move_by and separate share: their options, their call into the core, and how a surface reaches a script. */
#pragma once

#include "binding/script/call.h"
#include "mover/mover.h"

/* The options of a call. Their Lua values stay on the stack, where no script can replace them. */
typedef struct {
    StcCall call; /* first, so that a hook can find the rest */
    StcMoveOptions options;
    StcFilter filter, one_way;
    int accept, on_hit; /* stack indices, or 0 */
    bool has_one_way, dry_run;
    StcQuery query, one_way_query;
    StcCall one_way_call; /* a call has one filter */
} StcMoveCall;

void stc_read_move_options(lua_State *L, int table, StcMoveCall *out);

/* Sets up the queries of a call that has begun. May raise. */
void stc_begin_move_queries(StcMoveCall *move, const StcBody *subject);

/* These raise. `what` names the body. */
void stc_check_movable(lua_State *L, const StcBody *body, const char *what);
void stc_check_move_in_range(lua_State *L, StcDvec position);

/* The next three push what they name, return how many values that is, and allocate nothing. */
int stc_push_move_normal(lua_State *L, StcDvec normal);
int stc_push_shape_and_triangle(lua_State *L, int body, const StcSurfaceId *surface);

enum { STC_MOVE_HIT_VALUES = 9 };
int stc_push_move_hit(lua_State *L, const StcMoveHit *hit); /* the manager is argument 1 */
