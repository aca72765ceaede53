/* Detection: from changed bodies to the new list of pairs. */
#include "world/detection.h"
#include "world/refresh.h"
#include "world/validate.h"

/* Moves breaks from slots to their pairs, and forgets the pairs whose rule has no callback. */
static void review_pairs(StcWorld *world) {
    StcSlot *slots = world->lasting.slots.items;
    for (uint32_t i = 0; i < world->lasting.pairs.count; i++) {
        StcPair *pair = &world->lasting.pairs.items[i];
        if (!(pair->flags & (STC_PAIR_ENTERED | STC_PAIR_TOUCHING))) continue;
        if ((slots[pair->a].marks | slots[pair->b].marks) & STC_SLOT_BROKEN) pair->flags |= STC_PAIR_BROKEN;
        if (world->rules.rules.items[pair->rule].callbacks) continue;
        if (pair->flags & STC_PAIR_ENTERED) {
            stc_world_end_entry(world, pair->a);
            stc_world_end_entry(world, pair->b);
        }
        pair->flags = STC_PAIR_BROKEN;
    }
    for (uint32_t i = 0; i < world->derived.broken.count; i++)
        slots[world->derived.broken.items[i]].marks &= (uint8_t)~STC_SLOT_BROKEN;
    world->derived.broken.count = 0;
}

static bool catch_up(StcWorld *world) {
    if (world->derived.broken.count > 0 || world->rules.changed) review_pairs(world);
    if (world->rules.changed) {
        stc_rules_drop_empty(&world->rules);
        if (!stc_regroup(world)) return false;
        world->rules.changed = false;
    }
    return stc_world_refresh(world);
}

static bool has_changed(const StcWorld *world, const StcPair *pair) {
    return stc_broad_has_changed(&world->derived.broad, pair->a) ||
           stc_broad_has_changed(&world->derived.broad, pair->b);
}

/* What met on a path or through move_by last time may still touch, though neither has changed. */
static bool add_former_impacts(StcWorld *world) {
    for (uint32_t i = 0; i < world->lasting.impacts.count; i++) {
        const StcPair *pair = &world->lasting.pairs.items[world->lasting.impacts.items[i].pair];
        if ((pair->flags & STC_PAIR_BROKEN) || has_changed(world, pair)) continue;
        if (!stc_array_push(&world->allocator, &world->scratch.candidates, (StcIdPair){pair->a, pair->b})) return false;
    }
    return true;
}

/* An old pair that was not found again keeps its answer, owes an exit, or is over. */
static void carry_over(StcWorld *world, StcPair pair) {
    unsigned answer = pair.flags & (STC_PAIR_TOUCHING | STC_PAIR_BROKEN | STC_PAIR_IMPACT);
    if (answer == STC_PAIR_TOUCHING && !has_changed(world, &pair)) {
        pair.flags &= ~(unsigned)STC_PAIR_JUST_ENTERED;
    } else if (pair.flags & STC_PAIR_ENTERED) {
        pair.flags &= STC_PAIR_ENTERED | STC_PAIR_BROKEN | STC_PAIR_HIGH_FIRST;
        stc_array_put(&world->scratch.exits, world->scratch.next_pairs.count);
    } else {
        return;
    }
    stc_array_put(&world->scratch.next_pairs, pair);
}

static void start_pair(StcWorld *world, StcKeyed found) {
    uint32_t type_a = stc_slot(world, found.a)->type, type_b = stc_slot(world, found.b)->type;
    uint32_t rule = stc_rules_find(&world->rules, type_a, type_b);
    unsigned flags = STC_PAIR_TOUCHING | (type_a > type_b ? STC_PAIR_HIGH_FIRST : 0u);
    if (rule != STC_NONE)
        stc_array_put(&world->scratch.next_pairs, (StcPair){found.key, found.a, found.b, rule, flags});
}

/* Merges the sorted `found` into the pairs. There is room. */
static void merge_pairs(StcWorld *world) {
    const StcKeyed *found = world->scratch.found.items;
    const StcPair *old = world->lasting.pairs.items;
    world->lasting.pairs.items[world->lasting.pairs.count] = (StcPair){.key = UINT64_MAX};
    world->scratch.next_pairs.count = world->scratch.exits.count = 0;
    for (uint32_t i = 0; i < world->scratch.found.count; i++) {
        uint64_t key = found[i].key;
        if (i > 0 && key == found[i - 1].key) continue;
        while (old->key < key || (old->key == key && (old->flags & STC_PAIR_BROKEN))) carry_over(world, *old++);
        if (old->key != key) {
            start_pair(world, found[i]);
            continue;
        }
        StcPair pair = *old++;
        pair.flags = (pair.flags & (STC_PAIR_ENTERED | STC_PAIR_HIGH_FIRST)) | STC_PAIR_TOUCHING;
        stc_array_put(&world->scratch.next_pairs, pair);
    }
    while (old->key != UINT64_MAX) carry_over(world, *old++);
}

/* As much as a next check like this one will need too, when the two lists have changed places. Growing in some later,
 * quiet frame may be a hitch: that is when malloc tidies up all that the script has freed. */
static bool make_room_to_merge(StcWorld *world) {
    size_t found = world->scratch.found.count, old = stc_maxu(world->lasting.pairs.count, world->scratch.found.count);
    return stc_array_reserve(&world->allocator, &world->lasting.pairs, old + found + 1) &&
           stc_array_reserve(&world->allocator, &world->scratch.exits, old) &&
           stc_array_reserve(&world->allocator, &world->scratch.next_pairs, old + found + 1);
}

static bool find_touching(StcWorld *world, StcHooks *hooks) {
    world->scratch.candidates.count = world->scratch.found.count = world->scratch.next_impacts.count = 0;
    world->scratch.next_met.count = 0;
    hooks->status = stc_broad_find_pairs(&world->derived.broad, &world->scratch.candidates);
    if (hooks->status != STC_OK || !stc_had_memory(hooks, add_former_impacts(world))) return false;
    if (world->derived.travellers.count > 0) {
        stc_cast_long_paths(world, hooks);
        stc_find_vacated(world, hooks);
    }
    stc_test_candidates(world, hooks);
    stc_find_waiting_impacts(world, hooks);
    return hooks->status == STC_OK &&
           stc_had_memory(hooks, stc_sort_keyed(&world->allocator, &world->scratch.found, &world->scratch.sort_spare));
}

void stc_world_detect(StcWorld *world, StcHooks *hooks) {
    world->stats = (StcCheckStats){.touching = world->stats.touching};
    world->derived.broad.stats = (StcBroadStats){0};
    if (!stc_had_memory(hooks, catch_up(world)) || !find_touching(world, hooks)) return;
    if (!stc_had_memory(hooks, make_room_to_merge(world))) return;
    merge_pairs(world);
    uint32_t touching = world->scratch.next_pairs.count - world->scratch.exits.count;
    if (touching > STC_MAX_PAIRS) {
        hooks->status = STC_TOO_MANY_PAIRS;
        return;
    }

    STC_SWAP(StcPairs, world->lasting.pairs, world->scratch.next_pairs);
    stc_commit_impacts(world);
    stc_broad_settle(&world->derived.broad);
    world->scratch.delivered.exit = world->scratch.delivered.impact = world->scratch.delivered.pair = 0;
    world->lasting.checks++;
    world->stats.candidates = world->scratch.candidates.count;
    world->stats.touching = touching;
    world->stats.broad = world->derived.broad.stats;
    stc_validate_detection(world);
}
