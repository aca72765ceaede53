/* Detection: from changed bodies to the new list of pairs. */
#include "world/detection.h"
#include "world/history.h"
#include "world/marks.h"
#include "world/memory.h"
#include "world/pairings.h"
#include "world/refresh.h"
#include "world/validate.h"

/* Moves breaks from slots to their pairs, and forgets the pairs that no rule matches any more. */
static bool review_pairs(StcWorld *world) {
    StcSlot *slots = world->lasting.slots.items;
    for (uint32_t i = 0; i < world->lasting.pairs.count; i++) {
        StcPair *pair = &world->lasting.pairs.items[i];
        if (!(pair->flags & (STC_PAIR_ENTERED | STC_PAIR_TOUCHING))) continue;
        if ((slots[pair->a].marks | slots[pair->b].marks) & STC_SLOT_BROKEN) pair->flags |= STC_PAIR_BROKEN;
        if (!world->rules.changed) continue;
        const StcPairing *pairing = stc_resolve(&world->allocator, &world->rules, pair->pairing);
        if (!pairing) return false;
        if (stc_has_matches(pairing)) continue;
        if (pair->flags & STC_PAIR_ENTERED) {
            stc_world_end_entry(world, pair->a);
            stc_world_end_entry(world, pair->b);
        }
        pair->flags = STC_PAIR_BROKEN;
    }
    for (uint32_t i = 0; i < world->derived.broken.count; i++)
        slots[world->derived.broken.items[i]].marks &= (uint8_t)~STC_SLOT_BROKEN;
    for (uint32_t i = 0; world->history && i < world->derived.broken.count; i++)
        stc_history_touch(world->history, world->derived.broken.items[i]);
    world->derived.broken.count = 0;
    return true;
}

static bool catch_up(StcWorld *world) {
    StcRuleTable *rules = &world->rules;
    if ((world->derived.broken.count > 0 || rules->changed) && !review_pairs(world)) return false;
    if (rules->changed) stc_rules_drop_empty(rules);
    rules->needs_groups |= rules->changed;
    rules->reviews += rules->changed;
    rules->changed = false;
    if ((rules->needs_groups || rules->new_kinds.count > 0) && !stc_update_groups(world)) return false;
    return stc_world_refresh(world);
}

/* What met on a path or through move_by last time may still touch, though neither has changed. */
static bool add_former_impacts(StcWorld *world) {
    for (uint32_t i = 0; i < world->lasting.impacts.count; i++) {
        const StcPair *pair = &world->lasting.pairs.items[world->lasting.impacts.items[i].pair];
        if ((pair->flags & STC_PAIR_BROKEN) || stc_pair_has_changed(world, pair)) continue;
        if (!stc_array_push(&world->allocator, &world->scratch.candidates, (StcIdPair){pair->a, pair->b})) return false;
    }
    return true;
}

static bool find_touching(StcWorld *world, StcHooks *hooks) {
    world->scratch.candidates.count = world->scratch.found.count = world->scratch.next_impacts.count = 0;
    world->scratch.next_met.count = 0;
    hooks->status = stc_broad_find_pairs(&world->derived.broad, &world->scratch.candidates);
    if (hooks->status != STC_OK || !stc_had_memory(hooks, add_former_impacts(world))) return false;
    if (world->derived.travellers.count > 0 && !world->scratch.is_settling) {
        stc_cast_long_paths(world, hooks);
        stc_find_vacated(world, hooks);
    }
    stc_test_candidates(world, hooks);
    if (!world->scratch.is_settling) stc_find_waiting_impacts(world, hooks);
    return hooks->status == STC_OK &&
           stc_had_memory(hooks, stc_sort_keyed(&world->allocator, &world->scratch.found, &world->scratch.sort_spare));
}

/* So that memory cannot run out between two events, unless a callback changes the rules. */
static bool resolve_pairs(StcWorld *world) {
    StcRuleTable *rules = &world->rules;
    if (rules->pairs_version == rules->callbacks_version) return true;
    for (uint32_t i = 0; i < world->scratch.next_pairs.count; i++) {
        if (!stc_resolve(&world->allocator, rules, world->scratch.next_pairs.items[i].pairing)) return false;
    }
    rules->pairs_version = rules->callbacks_version;
    return true;
}

/* Should an error hold up these exits, the next check may find their pairs touching, and has to look at their tags. */
static bool has_retagged_exits(const StcWorld *world) {
    for (uint32_t i = 0; i < world->scratch.exits.count; i++) {
        const StcPair *pair = &world->lasting.pairs.items[world->scratch.exits.items[i]];
        if (pair->flags & STC_PAIR_BROKEN) continue;
        const uint32_t *kinds = stc_kinds_of_pairing(&world->rules, pair->pairing);
        if (kinds[0] != stc_slot(world, pair->a)->kind || kinds[1] != stc_slot(world, pair->b)->kind) return true;
    }
    return world->scratch.retags.count > 0;
}

void stc_world_detect(StcWorld *world, StcHooks *hooks) {
    world->stats = (StcCheckStats){.touching = world->stats.touching};
    world->derived.broad.stats = (StcBroadStats){0};
    if (!stc_had_memory(hooks, catch_up(world)) || !find_touching(world, hooks)) return;
    if (!stc_had_memory(hooks, stc_merge_pairs(world) && resolve_pairs(world))) return;
    uint32_t touching = world->scratch.next_pairs.count - world->scratch.exits.count + world->scratch.retags.count;
    if (touching > STC_MAX_PAIRS) {
        hooks->status = STC_TOO_MANY_PAIRS;
        return;
    }

    STC_SWAP(StcPairs, world->lasting.pairs, world->scratch.next_pairs);
    stc_commit_impacts(world);
    if (world->history) stc_history_gather(world);
    stc_broad_settle(&world->derived.broad);
    world->scratch.delivered.exit = world->scratch.delivered.impact = world->scratch.delivered.pair = 0;
    world->rules.agenda.count = 0;
    world->derived.is_indexed = false;
    world->lasting.retagged = world->lasting.retagged && has_retagged_exits(world);
    world->lasting.checks++;
    world->stats.candidates = world->scratch.candidates.count;
    world->stats.touching = touching;
    world->stats.broad = world->derived.broad.stats;
    stc_trim_world(world);
    stc_validate_detection(world);
}
