/* The userdata of a manager. */
#pragma once

#include "binding/object/slots.h"
#include "world/world.h"

typedef struct {
    StcWorld world;
    StcRuntime *runtime;
    bool typed; /* knows only the types it was made with */
    bool finalized;
    uint32_t pins;           /* how many calls into the core wait for a script */
    bool placing;            /* its script-defined shapes are being placed */
    uint32_t definitions;    /* the state's count of them when it last placed any */
    uint32_t type_threshold; /* unused types are dropped once there are this many */
    bool checking;           /* check_collisions started to deliver and has not returned; an error may have ended it */
    int check_depth;         /* of that call, on its thread's stack */
    uint32_t listed_slots, tabled_slots; /* how many slots have an entry among its bodies; a table to be in */
    uint32_t lost_shapes;                /* no fewer than STC_MANAGER_LOST_SHAPES holds */
    uint32_t ids_floor, hits_floor;      /* how much of the world's stacks belongs to calls that wait for a script */
    size_t bytes_told;                   /* to the collector */
    struct {
        const StcBody *a, *b; /* NULL when the running callback has none */
        StcDvec point, normal;
    } impact;
} StcManager;

enum {
    STC_MANAGER_BODIES = 1,   /* see slots.h */
    STC_MANAGER_CALLBACKS,    /* anchors what the registry holds weakly */
    STC_MANAGER_TYPE_IDS,     /* type -> id */
    STC_MANAGER_TYPE_VALUES,  /* id + 1 -> type, or false */
    STC_MANAGER_THREAD,       /* on which check_collisions last started */
    STC_MANAGER_LOST_SHAPES,  /* address -> shape, for those removed from a body while an impact may name them */
    STC_MANAGER_IMPACT_SHAPE, /* of impact.a, and at the next value of impact.b */
    STC_MANAGER_VALUES = STC_MANAGER_IMPACT_SHAPE + 1
};

/* Argument 1 of a method. It may be finalized, and can become so whenever a script or the collector runs. */
StcManager *stc_self_manager(lua_State *L);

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

/* In check.c. */
int stc_l_check_collisions(lua_State *L);

/* If a callback for an impact of these two is running, pushes what get_contact returns and returns how many. */
int stc_push_impact(lua_State *L, const StcBody *a, const StcBody *b);

/* Keeps the shape, which is leaving a body of the manager at `index`, while an impact may name it. Runs no script. */
void stc_keep_lost_shape(lua_State *L, int index, int shape);

/* In callbacks.c: pushes the table of the manager at index 1, in which stc_callback_index finds each. */
void stc_push_callbacks(lua_State *L, const StcManager *manager);

static inline lua_Integer stc_callback_index(uint32_t rule, StcEventKind kind) {
    return (lua_Integer)rule * STC_EVENT_KINDS + kind + 1;
}

/* In manager_queries.c. `filter` is a stack index, or 0 for none. */
enum { STC_HIT_FIELDS = 10 };
bool stc_cast_ray(lua_State *L, StcManager *manager, const StcRay *ray, int filter, StcBodyHit *hit);
int stc_push_body_hit(lua_State *L, const StcBodyHit *hit);
int stc_l_raycast(lua_State *L);

int stc_l_add(lua_State *L);
int stc_l_remove(lua_State *L);
int stc_l_manager(lua_State *L);
extern const luaL_Reg stc_manager_methods[], stc_manager_metamethods[], stc_callback_methods[], stc_query_methods[];
