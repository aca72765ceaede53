/* The steps of stc_world_detect. */
#pragma once

#include "world/check.h"

/* groups.c: gives new kinds their groups and, if the rules call for it, sorts all anew and lists which to cross. False
 * when out of memory. */
bool stc_update_groups(StcWorld *world);

/* merge.c: from the sorted `found` and the old pairs to `next_pairs`, `exits` and `retags`. False when out of memory.
 */
bool stc_merge_pairs(StcWorld *world);

static inline bool stc_pair_has_changed(const StcWorld *world, const StcPair *pair) {
    return stc_broad_has_changed(&world->derived.broad, pair->a) ||
           stc_broad_has_changed(&world->derived.broad, pair->b);
}

/* long_paths.c: adds to `candidates` what lies along such paths. */
void stc_cast_long_paths(StcWorld *world, StcHooks *hooks);

/* vacated.c: adds to `candidates` the bodies that were on a path, and have moved off it. */
void stc_find_vacated(StcWorld *world, StcHooks *hooks);

/* Adds one. Too many, or no memory for it, is a failure in the hooks. */
static inline void stc_add_candidate(StcWorld *world, StcHooks *hooks, uint32_t a, uint32_t b) {
    if (hooks->status != STC_OK) return;
    if (world->scratch.candidates.count == STC_MAX_PAIRS) hooks->status = STC_TOO_MANY_PAIRS;
    stc_had_memory(hooks, stc_array_push(&world->allocator, &world->scratch.candidates, (StcIdPair){a, b}));
}

/* narrow_pass.c: from `candidates` to `found` and `next_impacts`. */
void stc_test_candidates(StcWorld *world, StcHooks *hooks);

/* impacts.c: whether the paths of two bodies meet; if so the impact is added to `next_impacts`. */
bool stc_find_path_impact(StcWorld *world, StcHooks *hooks, const StcBody *a, const StcBody *b);

/* impacts.c: adds to `found` and `next_impacts` what move_by met or stands on, and what an error put off. */
void stc_find_waiting_impacts(StcWorld *world, StcHooks *hooks);

/* impacts.c: once `pairs` is new, makes `next_impacts` the impacts, ties them to their pairs and ends all paths. */
void stc_commit_impacts(StcWorld *world);

/* Two slots as an entry of `found`: the earlier-added one first. */
static inline StcKeyed stc_found_pair(const StcSlot *slots, uint32_t a, uint32_t b) {
    uint32_t order_a = slots[a].order, order_b = slots[b].order;
    uint32_t swap = (a ^ b) & (0 - (uint32_t)(order_a > order_b));
    return (StcKeyed){stc_unordered_key(order_a, order_b), a ^ swap, b ^ swap};
}
