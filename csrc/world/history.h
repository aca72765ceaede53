/* Saved states.
 *
 * From the first save on, a world keeps a *base*: a record of each slot as it was at the latest save. A state lists
 * only the slots in which it differs from that. Before the base of a changed slot moves on, its old record goes to the
 * states that lack one. So a save costs as much as has changed since the last, a restore as much as has changed since
 * that state, and states can be restored and dropped in any order. Pairs, meetings and walkers are few, and each state
 * has a flat copy. */
#pragma once

#include "world/world.h"

enum { STC_HELD_BODY, STC_HELD_PARENT, STC_HELD_SHAPES };

/* What seldom changes of a body, shared by its records. The binding keeps each object that it names alive, under a
 * handle: the body, its parent, its shapes, and then the bodies that it ignores. */
typedef struct StcMake {
    StcBody *body;
    const StcBody *parent;
    uint64_t rank;
    uintptr_t shape_version;
    uint32_t ignores_version;
    uint32_t part_count;
    uint32_t handle_count, handle_room;
    bool has_poses, is_whole; /* that of a body which is only owed an exit holds nothing but the body */
    union {
        size_t uses;
        struct StcMake *next_spent;
    };
    uint32_t handles[]; /* and after them the poses of its shapes */
} StcMake;

static inline StcPartPose *stc_poses_of_make(StcMake *make) {
    return make->has_poses ? (StcPartPose *)(make->handles + make->handle_room) : NULL;
}

typedef struct {
    StcMake *make; /* NULL for a free slot */
    uint32_t slot, order;
    uint32_t kind; /* STC_NONE without a body */
    uint16_t breaks, flags;
    StcTransform transform, local;
    versors start_orientation;
    vec3s start, velocity, angular_velocity;
    uint32_t departure, local_round;
    bool is_broken, switched_off;
} StcSlotRecord;

typedef struct {
    uint64_t first_lacking; /* the states from this serial on agree with the base */
    bool is_dirty;          /* the slot may differ from it */
    StcSlotRecord record;
} StcBase;

/* The binding owns its memory, which must not move. */
typedef struct StcState {
    struct StcHistory *history; /* NULL once it, or its world, is freed */
    struct StcState *older, *newer;
    uint64_t serial; /* 0 until it is first saved */
    STC_ARRAY(StcSlotRecord) records;
    StcLasting lasting; /* without its slots, and with no bends in its walkers */
    STC_ARRAY(StcBend) bends;
    uint32_t slot_count, meetings_kept, touching;
    uint64_t reviews;
    StcIds lost_shapes; /* handles */
} StcState;

typedef struct StcHistory {
    STC_ARRAY(StcBase) base; /* by slot */
    StcIds dirty;            /* has room for all */
    StcState *newest, *oldest;
    uint64_t next_serial;
    StcMake *spent; /* for the binding to let go of their handles */
    /* Scratch of a restore. */
    STC_ARRAY(const StcSlotRecord *) plan;
    STC_ARRAY(StcWalker) walkers;
} StcHistory;

/* Makes an empty state one of this world's. False when out of memory. */
bool stc_state_open(StcWorld *world, StcState *state);

/* With the last state, the base goes too. Then call stc_history_end once the spent makes are freed. */
void stc_state_close(StcWorld *world, StcState *state);
void stc_history_end(StcWorld *world);

/* A save. Each step changes nothing that can be seen, until the last; and those that return a bool may find no memory.
 *
 *     while there is a dirty slot
 *         stc_history_reserve, stc_history_needs_make, perhaps stc_history_new_make, and stc_history_record
 *     stc_state_reserve, stc_state_save
 */
void stc_history_gather(StcWorld *world);

static inline uint32_t stc_history_dirty_slot(const StcHistory *history) {
    return history->dirty.count > 0 ? history->dirty.items[history->dirty.count - 1] : STC_NONE;
}

bool stc_history_reserve(StcWorld *world, uint32_t slot);

/* `body` is the slot's, or the one that it owes an exit. */
bool stc_history_needs_make(const StcWorld *world, uint32_t slot, const StcBody *body);

/* To be given its handles, and recorded. */
StcMake *stc_history_new_make(StcWorld *world, StcBody *body, bool is_whole, uint32_t ignored);

static inline void stc_make_add_handle(StcMake *make, uint32_t handle) { make->handles[make->handle_count++] = handle; }

/* `make` is a new one, or NULL to keep the slot's. */
void stc_history_record(StcWorld *world, uint32_t slot, StcMake *make);

bool stc_state_reserve(StcWorld *world, StcState *state, uint32_t lost_shapes);
void stc_state_save(StcWorld *world, StcState *state);

static inline void stc_state_hold_lost_shape(StcState *state, uint32_t handle) {
    stc_array_put(&state->lost_shapes, handle);
}

/* STC_NONE after the last. */
static inline uint32_t stc_state_pop_lost_shape(StcState *state) {
    return state->lost_shapes.count > 0 ? state->lost_shapes.items[--state->lost_shapes.count] : STC_NONE;
}

/* Frees the first spent make. */
void stc_history_free_spent(StcWorld *world);

/* For the files of this folder. */
bool stc_history_cover(StcWorld *world, uint32_t slots);
void stc_history_touch_all(StcWorld *world);
void stc_history_free(StcWorld *world);

/* All but the slots, and the lists that are by slot. */
bool stc_reserve_lasting(StcAllocator *allocator, StcLasting *to, const StcLasting *from);
void stc_copy_lasting(StcLasting *to, const StcLasting *from);
