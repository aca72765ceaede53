/* A call into the core that may have to ask a script.
 *
 *     read all arguments, allocate what the results need        anything can happen
 *     stc_begin_call, stc_call_subject, stc_begin_query          from here on, nothing changes
 *     the core
 *     stc_end_call                                               raises what went wrong
 *     push the results                                           until the next Lua allocation
 */
#pragma once

#include "binding/script/selector.h"
#include "world/queries.h"

typedef struct {
    StcBody *body; /* `stand_in` for a lone shape */
    int index;
    StcBody stand_in;
} StcSubject;

typedef struct {
    StcHooks hooks; /* first, so that a hook can find the rest */
    lua_State *L;
    StcManager *manager; /* argument 1, or NULL */
    int filter;          /* the index of a filter function */
    int subject_count;
    StcSubject subjects[2];
    uint32_t hits_base; /* where its part of the world's stack of hits begins; the next call clears that */
} StcCall;

void stc_begin_call(lua_State *L, StcCall *call, StcManager *manager);

/* Checks that an argument is a shape or a body. */
void stc_check_subject(lua_State *L, int index, const char *what);

/* That argument as a body with up-to-date world shapes. May raise, and may push what keeps a shape's geometry alive. */
StcBody *stc_call_subject(StcCall *call, int index);

/* Gives the manager's script-defined shapes their world shapes. May raise. */
void stc_call_place_scripted(StcCall *call);

/* A filter, pushed in its parts. Its lists are checked as stc_begin_query reads them. */
typedef struct {
    StcSelector selector;
    int function, ignore; /* stack indices, or 0 */
    bool from_inside;
} StcFilter;

StcFilter stc_read_filter(lua_State *L, int index, const char *what);
StcFilter stc_read_cast_filter(lua_State *L, int index, const char *what); /* may have `from_inside` */

/* Sets up a query that needs no world shapes. It runs no script, and may raise. */
StcQuery stc_begin_listing(StcCall *call, const StcFilter *filter);

/* Refreshes the manager's world and sets up a query. May raise. */
StcQuery stc_begin_query(StcCall *call, const StcFilter *filter, const StcBody *subject);

/* For hooks: calls the function under its arguments, locked. On failure it sets hooks.status and leaves the error on
 * top of the stack, where stc_end_call expects it. It does nothing of the kind twice: test hooks.status first. */
bool stc_call_script(StcCall *call, int arguments, int results);

/* The same for a function that answers yes or no. A failure is a no. */
bool stc_ask_script(StcCall *call, int arguments);

/* Pushes the Lua value of a subject or of a body of the manager. Allocates nothing. */
void stc_call_push_body(const StcCall *call, const StcBody *body);

/* Likewise the local shape of one of its parts. */
void stc_call_push_shape(const StcCall *call, const StcBody *body, uint32_t part);

/* Raises if anything failed. */
void stc_end_call(StcCall *call);
