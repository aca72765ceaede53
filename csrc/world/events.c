/* A check's events, in their order: exits, pairs met on a path, then the other touching pairs. The rules and the pairs
 * are read anew for each, since the callback before may have changed them. */
#include "world/check.h"
#include "world/validate.h"

static bool describe(StcWorld *world, const StcPair *pair, StcEventKind kind, StcEvent *event) {
    const StcRule *rule = &world->rules.rules.items[pair->rule];
    if (!(rule->callbacks >> kind & 1)) return false;
    uint32_t turned = ((uint32_t)rule->high_first >> kind & 1) ^ ((pair->flags & STC_PAIR_HIGH_FIRST) != 0);
    uint32_t swap = (pair->a ^ pair->b) & (0 - turned);
    *event = (StcEvent){pair->rule, kind, pair->a ^ swap, pair->b ^ swap, NULL};
    world->lasting.in_event[0] = pair->a;
    world->lasting.in_event[1] = pair->b;
    if (pair->flags & STC_PAIR_IMPACT)
        event->impact = &world->lasting.impacts.items[pair->flags >> STC_PAIR_IMPACT_SHIFT];
    return true;
}

static bool next_exit(StcWorld *world, StcEvent *event) {
    while (world->scratch.delivered.exit < world->scratch.exits.count) {
        StcPair *pair = &world->lasting.pairs.items[world->scratch.exits.items[world->scratch.delivered.exit++]];
        bool has_callback = describe(world, pair, STC_EXIT, event);
        pair->flags = STC_PAIR_BROKEN;
        stc_world_end_entry(world, pair->a);
        stc_world_end_entry(world, pair->b);
        if (has_callback) return true;
    }
    return false;
}

/* Takes a touching pair through its enter and its collision. `cursor` stays on it while the collision is to come. */
STC_INLINE bool next_of_pair(StcWorld *world, StcPair *pair, uint32_t *cursor, StcEvent *event) {
    StcSlot *a = stc_slot(world, pair->a), *b = stc_slot(world, pair->b);
    if (world->derived.broken.count > 0 && ((a->marks | b->marks) & STC_SLOT_BROKEN)) {
        ++*cursor;
        return false;
    }
    if (pair->flags & STC_PAIR_IMPACT)
        world->lasting.impacts.items[pair->flags >> STC_PAIR_IMPACT_SHIFT].delivered = true;
    if (!(pair->flags & STC_PAIR_ENTERED)) {
        pair->flags |= STC_PAIR_ENTERED | STC_PAIR_JUST_ENTERED;
        a->entered++;
        b->entered++;
        if (describe(world, pair, STC_ENTER, event)) return true;
    }
    ++*cursor;
    return describe(world, pair, STC_COLLISION, event);
}

bool stc_world_next_event(StcWorld *world, StcEvent *event) {
    stc_validate(world);
    if (next_exit(world, event)) return true;
    while (world->scratch.delivered.impact < world->lasting.path_impacts) {
        StcPair *pair = &world->lasting.pairs.items[world->lasting.impacts.items[world->scratch.delivered.impact].pair];
        if (next_of_pair(world, pair, &world->scratch.delivered.impact, event)) return true;
    }
    while (world->scratch.delivered.pair < world->lasting.pairs.count) {
        StcPair *pair = &world->lasting.pairs.items[world->scratch.delivered.pair];
        if ((pair->flags & (STC_PAIR_TOUCHING | STC_PAIR_ON_PATH)) != STC_PAIR_TOUCHING) {
            world->scratch.delivered.pair++;
        } else if (next_of_pair(world, pair, &world->scratch.delivered.pair, event)) {
            return true;
        }
    }
    world->lasting.in_event[0] = world->lasting.in_event[1] = STC_NONE;
    return false;
}
