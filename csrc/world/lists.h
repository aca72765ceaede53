/* The world's stacks of ids and of hits, on which queries take their lists and leave their results. */
#pragma once

#include "world/world.h"

/* Entries of query_ids. */
typedef struct {
    uint32_t first, count;
} StcIdRange;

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

/* Sorts the ids from `first` on, and drops repeats. */
StcIdRange stc_world_sort_ids(StcWorld *world, uint32_t first);

/* Replaces an id that was pushed to keep its place. */
static inline void stc_world_set_id(StcWorld *world, uint32_t place, uint32_t id) {
    world->scratch.query_ids.items[place] = id;
}

static inline StcIdSpan stc_span_of(const StcWorld *world, StcIdRange range) {
    return (StcIdSpan){range.count > 0 ? world->scratch.query_ids.items + range.first : NULL, range.count};
}

static inline bool stc_range_has(const StcWorld *world, StcIdRange range, uint32_t id) {
    return range.count > 0 && stc_span_has(stc_span_of(world, range), id);
}

/* Appends to query_ids, in order, the kinds that have bodies and match a selector on that stack. False, with none
 * appended, when out of memory, or if more than `most` would have to be looked at besides those of no tags that it
 * names. */
bool stc_world_list_kinds(StcWorld *world, StcIdRange selector, uint32_t most, StcIdRange *kinds);

/* Appends the slots of the bodies that match it, in the order added. False when out of memory. */
bool stc_world_list_bodies(StcWorld *world, StcIdRange selector);

/* Sorts the slots in query_ids from `first` on into the order added. */
bool stc_world_sort_slots(StcWorld *world, uint32_t first);
