/* A check's events, in their order: exits, pairs met on a path, then the other touching pairs. The rules and the pairs
 * are read anew for each, since the callback before may have changed them. */
#include "world/check.h"
#include "world/pairings.h"
#include "world/validate.h"

STC_INLINE void take_callback(const StcWorld *world, const StcMatch *match, StcEvent *event) {
    event->callback = match->callback;
    event->turned =
        !(world->rules.callbacks.items[match->callback].high_first ? match->high_is_older : match->low_is_older);
}

bool stc_world_next_callback(StcWorld *world, StcEvent *event) {
    /* The agenda is in reverse. */
    while (world->rules.agenda.count > 0) {
        const StcMatch *match = &world->rules.agenda.items[--world->rules.agenda.count];
        if (!stc_callback_stands(&world->rules, match->callback, match->serial)) continue;
        take_callback(world, match, event);
        return true;
    }
    return false;
}

/* Leaves out the rules that match the pairing `except`, which may be STC_NONE. */
static STC_NOINLINE StcEventOutcome plan_event(StcWorld *world, uint32_t first, uint32_t end, uint32_t except,
                                               StcEvent *event) {
    const StcRuleTable *table = &world->rules;
    world->rules.agenda.count = 0;
    while (end-- > first) {
        const StcMatch *match = &table->matches.items[end];
        if (except != STC_NONE && stc_pairing_has_rule(table, except, table->callbacks.items[match->callback].rule))
            continue;
        stc_array_put(&world->rules.agenda, *match);
    }
    event->has_more = world->rules.agenda.count > 1;
    return stc_world_next_callback(world, event) ? STC_EVENT : STC_NO_EVENT;
}

/* Changes nothing of the pair, so that an event that finds no memory is still to come. */
STC_INLINE StcEventOutcome begin_event(StcWorld *world, const StcPair *pair, StcEventKind kind, uint32_t pairing,
                                       uint32_t except, StcEvent *event) {
    const StcPairing *resolved = stc_resolve(&world->allocator, &world->rules, pairing);
    if (STC_UNLIKELY(!resolved)) return STC_NO_MEMORY_FOR_EVENT;
    uint32_t first = resolved->starts[kind], end = resolved->starts[kind + 1];
    if (first == end) return STC_NO_EVENT;
    event->a = pair->a;
    event->b = pair->b;
    event->impact = NULL;
    if (STC_UNLIKELY(pair->flags & STC_PAIR_IMPACT) && kind != STC_EXIT) {
        event->impact = &world->lasting.impacts.items[pair->flags >> STC_PAIR_IMPACT_SHIFT];
    }
    if (STC_UNLIKELY(end - first > 1 || except != STC_NONE)) return plan_event(world, first, end, except, event);
    event->has_more = false;
    take_callback(world, &world->rules.matches.items[first], event);
    return STC_EVENT;
}

static const StcRetag *retag_of(const StcWorld *world, const StcPair *pair) {
    const StcRetag *retags = world->scratch.retags.items;
    uint32_t place = (uint32_t)(pair - world->lasting.pairs.items);
    for (uint32_t count = world->scratch.retags.count, half; (half = count / 2) > 0; count -= half) {
        retags += retags[half].pair <= place ? half : 0;
    }
    return retags;
}

static StcEventOutcome next_exit(StcWorld *world, StcEvent *event) {
    StcEventOutcome outcome = STC_NO_EVENT;
    while (outcome == STC_NO_EVENT && world->scratch.delivered.exit < world->scratch.exits.count) {
        StcPair *pair = &world->lasting.pairs.items[world->scratch.exits.items[world->scratch.delivered.exit]];
        const StcRetag *retag = pair->flags & STC_PAIR_RETAGGED ? retag_of(world, pair) : NULL;
        outcome = begin_event(world, pair, STC_EXIT, pair->pairing, retag ? retag->later : STC_NONE, event);
        if (outcome == STC_NO_MEMORY_FOR_EVENT) break;
        world->scratch.delivered.exit++;
        if (retag) {
            pair->pairing = retag->common;
            continue;
        }
        pair->flags = STC_PAIR_BROKEN;
        stc_world_end_entry(world, pair->a);
        stc_world_end_entry(world, pair->b);
    }
    return outcome;
}

STC_INLINE void note_delivery(StcWorld *world, const StcPair *pair) {
    if (STC_UNLIKELY(pair->flags & STC_PAIR_IMPACT))
        world->lasting.impacts.items[pair->flags >> STC_PAIR_IMPACT_SHIFT].delivered = true;
}

static StcEventOutcome enter_pair(StcWorld *world, StcPair *pair, StcEvent *event) {
    bool is_new = !(pair->flags & STC_PAIR_ENTERED);
    uint32_t pairing = is_new ? pair->pairing : retag_of(world, pair)->later;
    StcEventOutcome outcome = begin_event(world, pair, STC_ENTER, pairing, is_new ? STC_NONE : pair->pairing, event);
    if (outcome == STC_NO_MEMORY_FOR_EVENT) return outcome;
    note_delivery(world, pair);
    pair->pairing = pairing;
    pair->flags =
        (pair->flags & ~(unsigned)STC_PAIR_RETAGGED) | (is_new ? STC_PAIR_ENTERED | STC_PAIR_JUST_ENTERED : 0);
    stc_slot(world, pair->a)->entered += is_new;
    stc_slot(world, pair->b)->entered += is_new;
    return outcome;
}

/* Takes a touching pair through its enter and its collision. `cursor` stays on it while the collision is to come. */
STC_INLINE StcEventOutcome next_of_pair(StcWorld *world, StcPair *pair, uint32_t *cursor, StcEvent *event) {
    if (world->derived.broken.count > 0 && stc_pair_is_broken(world, pair)) {
        ++*cursor;
        return STC_NO_EVENT;
    }
    if ((pair->flags & (STC_PAIR_ENTERED | STC_PAIR_RETAGGED)) != STC_PAIR_ENTERED) {
        StcEventOutcome outcome = enter_pair(world, pair, event);
        if (outcome != STC_NO_EVENT) return outcome;
    }
    ++*cursor;
    StcEventOutcome outcome = begin_event(world, pair, STC_COLLISION, pair->pairing, STC_NONE, event);
    if (outcome != STC_NO_MEMORY_FOR_EVENT) note_delivery(world, pair);
    return outcome;
}

StcEventOutcome stc_world_next_event(StcWorld *world, StcEvent *event) {
    stc_validate(world);
    StcLasting *lasting = &world->lasting;
    StcScratch *scratch = &world->scratch;
    StcEventOutcome outcome = next_exit(world, event);
    while (outcome == STC_NO_EVENT && scratch->delivered.impact < lasting->path_impacts) {
        StcPair *pair = &lasting->pairs.items[lasting->impacts.items[scratch->delivered.impact].pair];
        outcome = next_of_pair(world, pair, &scratch->delivered.impact, event);
    }
    while (outcome == STC_NO_EVENT && scratch->delivered.pair < lasting->pairs.count) {
        StcPair *pair = &lasting->pairs.items[scratch->delivered.pair];
        if ((pair->flags & (STC_PAIR_TOUCHING | STC_PAIR_ON_PATH)) != STC_PAIR_TOUCHING) {
            scratch->delivered.pair++;
        } else {
            outcome = next_of_pair(world, pair, &scratch->delivered.pair, event);
        }
    }
    lasting->in_event[0] = outcome == STC_EVENT ? event->a : STC_NONE;
    lasting->in_event[1] = outcome == STC_EVENT ? event->b : STC_NONE;
    return outcome;
}

void stc_world_name_event(StcWorld *world, const StcBody *a, const StcBody *b) {
    if (a->world == world) world->lasting.in_event[0] = a->slot;
    if (b->world == world) world->lasting.in_event[1] = b->slot;
}
