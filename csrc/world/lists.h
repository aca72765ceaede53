/* The world's stacks of ids and of hits, on which queries take their lists and leave their results. */
#pragma once

#include "world/world.h"

/* Entries of query_ids. */
typedef struct {
    uint32_t first, count;
} StcIdRange;

typedef struct {
    const uint32_t *items;
    uint32_t count;
} StcIdSpan;

/* Drops what earlier calls left, but for those that still wait for a script. Returns how much that is. */
static inline StcStackHeights stc_world_clear_stacks(StcWorld *world) {
    world->scratch.query_ids.count = world->scratch.floor.ids;
    world->scratch.query_hits.count = world->scratch.floor.hits;
    return world->scratch.floor;
}

/* Round a script: what is on the stacks now outlasts the calls that it makes. */
static inline StcStackHeights stc_world_guard_stacks(StcWorld *world) {
    StcStackHeights old_floor = world->scratch.floor;
    world->scratch.floor = (StcStackHeights){world->scratch.query_ids.count, world->scratch.query_hits.count};
    return old_floor;
}

static inline void stc_world_unguard_stacks(StcWorld *world, StcStackHeights old_floor) {
    stc_world_clear_stacks(world);
    world->scratch.floor = old_floor;
}

/* False when out of memory. */
static inline bool stc_world_make_room_for_ids(StcWorld *world, uint32_t count) {
    return stc_array_make_room(&world->allocator, &world->scratch.query_ids, count);
}

static inline void stc_world_push_id(StcWorld *world, uint32_t id) { stc_array_put(&world->scratch.query_ids, id); }

/* Takes off the ids from `first` on. They can be read until the next call into the world. */
static inline StcIdSpan stc_world_pop_ids(StcWorld *world, uint32_t first) {
    uint32_t count = world->scratch.query_ids.count - first;
    world->scratch.query_ids.count = first;
    return (StcIdSpan){count > 0 ? world->scratch.query_ids.items + first : NULL, count};
}

/* Sorts the ids from `first` on, for stc_range_has. */
StcIdRange stc_world_sort_ids(StcWorld *world, uint32_t first);

static inline bool stc_range_has(const StcWorld *world, StcIdRange range, uint32_t id) {
    if (range.count == 0) return false;
    const uint32_t *ids = world->scratch.query_ids.items + range.first;
    for (uint32_t half; (half = range.count / 2) > 0; range.count -= half) ids += ids[half] <= id ? half : 0;
    return *ids == id;
}

/* Appends the slots of the bodies of a type (STC_NONE: all) to query_ids, in the order added. */
bool stc_world_list_bodies(StcWorld *world, uint32_t type);

/* Sorts the slots in query_ids from `first` on into the order added. */
bool stc_world_sort_slots(StcWorld *world, uint32_t first);
