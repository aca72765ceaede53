/* The userdata of a manager. */
#pragma once

#include "binding/object/slots.h"
#include "mover/scratch.h"
#include "world/lists.h"

typedef struct {
    StcWorld world;
    StcMoverScratch mover;
    StcRuntime *runtime;
    bool declares[2]; /* it knows only the types, or the tags, that it was made with */
    bool finalized;
    bool is_watched;      /* it may have journals: see api/journal.h */
    uint32_t pins;        /* how many calls into the core wait for a script */
    bool placing;         /* its script-defined shapes are being placed */
    uint32_t definitions; /* the state's count of them when it last placed any */
    uint32_t reloads;     /* how many calls of set_rules are running */
    bool checking;        /* check_collisions started to deliver and has not returned; an error may have ended it */
    int check_depth;      /* of that call, on its thread's stack */
    uint32_t listed_slots, tabled_slots;         /* how many slots have an entry among its bodies; a table to be in */
    uint32_t lost_shapes;                        /* no fewer than STC_MANAGER_LOST_SHAPES holds */
    uint32_t handles, free_handles, free_handle; /* see held.h */
    size_t bytes_told;                           /* to the collector */
    struct {
        const StcBody *a, *b; /* NULL when the running callback has none */
        StcImpact copy;
    } impact;
} StcManager;

enum {
    STC_MANAGER_BODIES = 1,   /* see slots.h */
    STC_MANAGER_CALLBACKS,    /* anchors what the registry holds weakly */
    STC_MANAGER_TYPE_IDS,     /* type -> id */
    STC_MANAGER_TAG_IDS,      /* tag -> id */
    STC_MANAGER_NAMES,        /* id + 1 -> type or tag, or false */
    STC_MANAGER_THREAD,       /* on which check_collisions last started */
    STC_MANAGER_LOST_SHAPES,  /* address -> shape, for those removed from a body while an impact may name them */
    STC_MANAGER_HELD,         /* see held.h */
    STC_MANAGER_JOURNALS,     /* a set with weak keys, or nil */
    STC_MANAGER_IMPACT_SHAPE, /* of impact.a, and at the next value of impact.b */
    STC_MANAGER_VALUES = STC_MANAGER_IMPACT_SHAPE + 1
};

/* Argument 1 of a method. It may be finalized, and can become so whenever a script or the collector runs. */
StcManager *stc_self_manager(lua_State *L);

/* The same for a method that changes it. It is alive. */
StcManager *stc_self_manager_to_change(lua_State *L);

/* Raises if it is finalized. */
void stc_check_alive(lua_State *L, const StcManager *manager);

/* Pushes the body in a slot of the manager at `index`. Allocates nothing. */
static inline void stc_push_slot_body(lua_State *L, int index, uint32_t slot) {
    stc_get_value(L, index, STC_MANAGER_BODIES);
    stc_get_slot(L, -1, slot);
    lua_replace(L, -2);
}

/* Moves the slots in query_ids from `first` on, as bodies, into the table on top of the stack. Runs no script. */
void stc_fill_with_bodies(lua_State *L, int index, StcWorld *world, uint32_t first);

/* Lets go of the removed bodies that are owed no exit. */
void stc_reclaim_slots(lua_State *L, int index, StcWorld *world);

/* Takes the bodies out and frees the core's memory. While the core waits for a script, that is left to stc_end_call. */
void stc_finalize_manager(StcManager *manager);
