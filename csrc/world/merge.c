/* The last step of a detection: what was found, and the pairs as they were, become the new list of pairs. */
#include "world/detection.h"
#include "world/pairings.h"

typedef struct {
    StcWorld *world;
    bool had_memory;
    uint64_t last_kinds; /* neighbours in the list are often alike */
    uint32_t last_pairing;
} Merge;

/* For the kinds that two bodies have now; STC_NONE if no rule matches them. */
static uint32_t present_pairing(Merge *merge, uint32_t a, uint32_t b) {
    StcWorld *world = merge->world;
    uint32_t kind_a = stc_slot(world, a)->kind, kind_b = stc_slot(world, b)->kind;
    if (stc_pair_key(kind_a, kind_b) == merge->last_kinds) return merge->last_pairing;
    uint32_t pairing = stc_require_pairing(&world->allocator, &world->rules, kind_a, kind_b);
    const StcPairing *resolved = pairing == STC_NONE ? NULL : stc_resolve(&world->allocator, &world->rules, pairing);
    merge->had_memory &= resolved != NULL;
    merge->last_kinds = stc_pair_key(kind_a, kind_b);
    return merge->last_pairing = resolved && stc_has_matches(resolved) ? pairing : STC_NONE;
}

static void part_pair(StcWorld *world, StcPair pair) {
    if (!(pair.flags & STC_PAIR_ENTERED)) return;
    pair.flags &= STC_PAIR_ENTERED | STC_PAIR_BROKEN;
    stc_array_put(&world->scratch.exits, world->scratch.next_pairs.count);
    stc_array_put(&world->scratch.next_pairs, pair);
}

/* A pair that has entered, and whose tags have changed, is among the exits too: some rules may no longer match it. */
static STC_NOINLINE void keep_retagged(Merge *merge, StcPair pair) {
    StcWorld *world = merge->world;
    uint32_t later = present_pairing(merge, pair.a, pair.b), place = world->scratch.next_pairs.count;
    if (later == STC_NONE) {
        part_pair(world, pair);
        return;
    }
    if (later != pair.pairing && (pair.flags & STC_PAIR_ENTERED)) {
        StcRetag retag = {place, stc_common_pairing(&world->allocator, &world->rules, pair.pairing, later), later};
        merge->had_memory &=
            retag.common != STC_NONE && stc_array_push(&world->allocator, &world->scratch.retags, retag);
        stc_array_put(&world->scratch.exits, place);
        pair.flags |= STC_PAIR_RETAGGED;
    } else {
        pair.pairing = later;
    }
    stc_array_put(&world->scratch.next_pairs, pair);
}

STC_INLINE void keep_pair(Merge *merge, StcPair pair) {
    pair.flags = (pair.flags & STC_PAIR_ENTERED) | STC_PAIR_TOUCHING;
    if (STC_UNLIKELY(merge->world->lasting.retagged)) {
        keep_retagged(merge, pair);
    } else {
        stc_array_put(&merge->world->scratch.next_pairs, pair);
    }
}

/* An old pair that was not found again keeps its answer, owes an exit, or is over. */
static void carry_over(Merge *merge, StcPair pair) {
    unsigned answer = pair.flags & (STC_PAIR_TOUCHING | STC_PAIR_BROKEN | STC_PAIR_IMPACT);
    if (answer == STC_PAIR_TOUCHING && !stc_pair_has_changed(merge->world, &pair)) {
        keep_pair(merge, pair);
    } else {
        part_pair(merge->world, pair);
    }
}

static void start_pair(Merge *merge, StcKeyed found) {
    uint32_t pairing = present_pairing(merge, found.a, found.b);
    if (pairing == STC_NONE) return;
    stc_array_put(&merge->world->scratch.next_pairs,
                  (StcPair){found.key, found.a, found.b, pairing, STC_PAIR_TOUCHING});
}

/* As much as a next check like this one will need too, when the two lists have changed places. Growing in some later,
 * quiet frame may be a hitch: that is when malloc tidies up all that the script has freed. */
static bool make_room_to_merge(StcWorld *world) {
    size_t found = world->scratch.found.count, old = stc_maxu(world->lasting.pairs.count, world->scratch.found.count);
    return stc_array_reserve(&world->allocator, &world->lasting.pairs, old + found + 1) &&
           stc_array_reserve(&world->allocator, &world->scratch.exits, old) &&
           stc_array_reserve(&world->allocator, &world->scratch.next_pairs, old + found + 1);
}

bool stc_merge_pairs(StcWorld *world) {
    if (!make_room_to_merge(world)) return false;
    Merge merge = {world, true, UINT64_MAX, STC_NONE};
    const StcKeyed *found = world->scratch.found.items;
    const StcPair *old = world->lasting.pairs.items;
    world->lasting.pairs.items[world->lasting.pairs.count] = (StcPair){.key = UINT64_MAX};
    world->scratch.next_pairs.count = world->scratch.exits.count = world->scratch.retags.count = 0;
    for (uint32_t i = 0; i < world->scratch.found.count; i++) {
        uint64_t key = found[i].key;
        if (i > 0 && key == found[i - 1].key) continue;
        while (old->key < key || (old->key == key && (old->flags & STC_PAIR_BROKEN))) carry_over(&merge, *old++);
        if (old->key == key) {
            keep_pair(&merge, *old++);
        } else {
            start_pair(&merge, found[i]);
        }
    }
    while (old->key != UINT64_MAX) carry_over(&merge, *old++);
    return merge.had_memory;
}
