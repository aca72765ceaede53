/* The core of a manager: its bodies, by slot, and which of them touch. */
#pragma once

#include "base/sort.h"
#include "body/hooks.h"
#include "broad/broad.h"
#include "world/motion.h"
#include "world/records.h"
#include "world/rules.h"
#include "world/slot_table.h"

#define STC_MAX_BODIES 16000000

enum {
    STC_SLOT_BROKEN = 1 << 0,    /* its pairs, since the last detection; it is in the broken list */
    STC_SLOT_STALE = 1 << 1,     /* the stale list holds it for a body that has left */
    STC_SLOT_TRAVELLED = 1 << 2, /* it is in the list of travellers */
    STC_SLOT_LONG_PATH = 1 << 3, /* of a traveller: see long_paths.c */
    STC_SLOT_WANTED = 1 << 4,    /* only within a restore */
    STC_SLOT_EDITED = 1 << 5,    /* those who stand on its stale body have been told of an edit */
};

/* A slot outlives its body's removal until the exits of its pairs are delivered. */
typedef struct {
    StcBody *body;  /* NULL once removed */
    uint32_t order; /* rises with each body added */
    uint32_t kind;
    uint32_t previous, next; /* among the bodies of its kind; `next` also links free and released slots */
    uint32_t entered;        /* how many of its pairs owe an exit */
    uint16_t breaks;         /* how often its pairs were broken, wrapping */
    uint8_t marks;
    uint8_t plain_shape; /* the type of its body's one built-in shape, or 0 if a pair test needs to know more */
} StcSlot;

typedef struct {
    StcHit hit; /* for `nearest`, its fraction is the distance */
    uint32_t slot, part, order;
} StcBodyHit;

typedef struct {
    uint32_t candidates, touching;
    StcBroadStats broad;
} StcCheckStats;

/* What a world is, with its bodies: all that a saved state holds. */
typedef struct {
    STC_ARRAY(StcSlot) slots;
    uint32_t free_slot, released_slot; /* heads of lists */
    uint32_t free_slots, body_count, next_order;
    uint32_t checks; /* detections so far, wrapping */
    StcPairs pairs;  /* by key; a broken pair comes before its successor */
    StcImpacts impacts;
    bool retagged;         /* the tags of a pair's bodies may not be those of its pairing */
    uint32_t path_impacts; /* the first impacts, in their order of delivery */
    StcImpacts meetings;   /* from move_by, for the next check */
    StcShapesMetList met;  /* of the impacts */
    uint32_t in_event[2];  /* the slots of the event that is running, or that failed */
    STC_SLOT_TABLE(StcWalker) walkers;
    STC_SLOT_TABLE(StcRun) runs; /* kept from the first move_by on */
    bool keeps_runs;
    uint64_t walks;  /* calls of move_by so far */
    StcDvec shifted; /* by all shifts together */
} StcLasting;

/* What follows from that and from the rules, and is kept only for speed. */
typedef struct {
    StcIds stale, broken; /* these have room for every slot, so that marking one cannot fail */
    StcIds travellers;    /* continuous bodies whose paths end with the next detection */
    unsigned body_flags;  /* each of STC_BODY_SCRIPTED and STC_BODY_CONTINUOUS that any body has had */
    uint32_t ruleless_group;
    uint32_t most_pairs, most_bodies; /* in any check since memory was last given back */
    StcBroad broad;
    StcMap meeting_of;
    StcKeyedList by_younger; /* the pairs, if `is_indexed`: see touching.c */
    bool is_indexed;
    uint32_t meetings_kept; /* when the needless ones were last dropped */
    StcBroad run_boxes;     /* by slot */
    StcMotions motions;
} StcDerived;

/* An entered pair whose tags have changed goes by the pairing `common` from its exits on, and by `later` from its
 * enters. */
typedef struct {
    uint32_t pair, common, later;
} StcRetag;

/* See groups.c. */
typedef struct {
    uint64_t signature;
    uint32_t population, first_run, run_count, last_run;
    bool woken;
} StcSelectorFacts;

typedef struct {
    STC_ARRAY(StcSelectorFacts) selectors;
    StcKeyedList kinds, runs, crossings;
    StcIds owners;
} StcGrouping;

/* See vacated.c. */
typedef struct {
    uint32_t slot;
    StcBox box;
} StcSpot;

typedef struct {
    uint32_t ids, hits;
} StcStackHeights;

/* What means nothing once the call that wrote it is over. */
typedef struct {
    /* Queries nest, so they use these as stacks: see lists.h. */
    StcIds query_ids;
    STC_ARRAY(StcBodyHit) query_hits;
    StcStackHeights floor;
    StcKeyedList sorted_slots, sort_spare;

    StcGrouping grouping;
    StcKeyedList long_travellers;
    StcBroad long_paths;
    StcIds group_marks;
    STC_ARRAY(StcSpot) spots;
    StcBroad vacated;
    StcIdPairs vacated_pairs;
    StcIdPairs candidates;
    StcKeyedList found;
    StcPairs next_pairs;
    StcImpacts next_impacts;
    StcShapesMetList next_met;

    StcIds exits;               /* indices of pairs */
    STC_ARRAY(StcRetag) retags; /* by pair */
    struct {
        uint32_t exit, impact, pair;
    } delivered;
    bool is_settling, is_restoring;
} StcScratch;

typedef struct StcWorld {
    StcLasting lasting;
    struct StcHistory *history; /* while there is a saved state */
    StcDerived derived;
    StcScratch scratch;
    StcRuleTable rules;
    StcAllocator allocator;
    StcCheckStats stats;
} StcWorld;

static inline StcSlot *stc_slot(const StcWorld *world, uint32_t slot) { return &world->lasting.slots.items[slot]; }

/* A world must not move in memory. Freeing it takes its bodies out and leaves an empty world. */
void stc_world_init(StcWorld *world, StcAllocator allocator);
void stc_world_free(StcWorld *world);

/* Makes sure that `count` more bodies can be added. False when out of memory. */
bool stc_world_make_room(StcWorld *world, uint32_t count);

/* Whether one more can be added without that. */
static inline bool stc_world_has_room(const StcWorld *world) {
    return world->lasting.free_slots > 0 && world->lasting.next_order < UINT32_MAX - 1 &&
           world->lasting.body_count < STC_MAX_BODIES;
}

void stc_world_add(StcWorld *world, StcBody *body, uint32_t kind);
void stc_world_remove(StcBody *body);

/* Removes every body, forgets every pair and drops every slot. */
void stc_world_clear(StcWorld *world);

/* Frees a slot that nothing refers to any more and returns it, so that its body can be let go; or STC_NONE. */
uint32_t stc_world_reclaim_slot(StcWorld *world);

/* A break stays on the slot until the next check moves it to the pairs. */
static inline bool stc_pair_is_broken(const StcWorld *world, const StcPair *pair) {
    const StcSlot *slots = world->lasting.slots.items;
    return (pair->flags & STC_PAIR_BROKEN) || ((slots[pair->a].marks | slots[pair->b].marks) & STC_SLOT_BROKEN);
}

/* Whether any rule matches the bodies of two slots. Out of memory, it says so too. */
bool stc_are_joined(StcWorld *world, const StcSlot *a, const StcSlot *b);

static inline uint32_t stc_group_of(const StcWorld *world, const StcSlot *slot) {
    return world->rules.kinds.items[slot->kind].group;
}

/* One of the slot's pairs has exited or been forgotten. */
void stc_world_end_entry(StcWorld *world, uint32_t slot);

/* For the files of this folder: a slot's part in the list of its kind, and the breaking of its pairs. */
void stc_join_kind(StcWorld *world, uint32_t slot, uint32_t kind);
void stc_leave_kind(StcWorld *world, uint32_t slot);
void stc_break_pairs(StcWorld *world, uint32_t slot);

/* The halves of adding and removing that leave the lists of unused slots alone. */
void stc_occupy_slot(StcWorld *world, uint32_t slot, StcBody *body, uint32_t kind);
void stc_vacate_slot(StcWorld *world, uint32_t slot);
void stc_free_slot(StcWorld *world, uint32_t slot);

/* Breaks no pair. */
void stc_change_kind(StcBody *body, uint32_t kind);

/* Breaks its pairs too, and hides a body from checks and queries until it is next refreshed. */
void stc_withdraw(const StcBody *body);
