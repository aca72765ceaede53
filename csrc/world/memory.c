#include "world/memory.h"

#include "world/impacts.h"
#include "world/walkers.h"

enum {
    CHECKS_BETWEEN_TRIMS = 256,
    SPARE_ITEMS = 1024, /* so few are not worth giving back */
    ROOM_PER_ITEM = 8,
};

/* The lists whose lengths follow the pairs of a check. The first are in use after one, and the others are not. */
#define KEPT_PAIR_LISTS(X) X(lasting.pairs) X(lasting.impacts) X(lasting.met) X(scratch.exits) X(scratch.retags)
#define SPENT_PAIR_LISTS(X)                                                                                            \
    X(lasting.meetings)                                                                                                \
    X(derived.by_younger)                                                                                              \
    X(scratch.candidates)                                                                                              \
    X(scratch.found) X(scratch.next_pairs) X(scratch.next_impacts) X(scratch.next_met) X(scratch.vacated_pairs)

/* Those that follow the bodies, and are not in use then. */
#define SPENT_BODY_LISTS(X)                                                                                            \
    X(derived.travellers)                                                                                              \
    X(scratch.query_ids)                                                                                               \
    X(scratch.query_hits) X(scratch.sorted_slots) X(scratch.sort_spare) X(scratch.long_travellers) X(scratch.spots)

#define OTHER_LISTS(X)                                                                                                 \
    X(lasting.slots)                                                                                                   \
    X(derived.stale)                                                                                                   \
    X(derived.broken)                                                                                                  \
    X(derived.motions.list)                                                                                            \
    X(scratch.group_marks)                                                                                             \
    X(scratch.grouping.selectors)                                                                                      \
    X(scratch.grouping.kinds) X(scratch.grouping.runs) X(scratch.grouping.crossings) X(scratch.grouping.owners)

#define FREE_LIST(list) stc_array_free(&world->allocator, &world->list);
#define FREE_IF_ROOMY(list)                                                                                            \
    if (world->list.capacity > most) FREE_LIST(list)
#define TRIM_IF_ROOMY(list)                                                                                            \
    if (world->list.capacity > most) stc_array_trim(&world->allocator, &world->list);

void stc_free_world_memory(StcWorld *world) {
    KEPT_PAIR_LISTS(FREE_LIST)
    SPENT_PAIR_LISTS(FREE_LIST)
    SPENT_BODY_LISTS(FREE_LIST)
    OTHER_LISTS(FREE_LIST)
    stc_map_free(&world->allocator, &world->derived.meeting_of);
    stc_broad_free(&world->derived.broad);
    stc_broad_free(&world->scratch.long_paths);
    stc_broad_free(&world->scratch.vacated);
    stc_free_walkers(world);
}

static size_t room_for_items(size_t count) { return ROOM_PER_ITEM * count + SPARE_ITEMS; }

static void trim_pair_lists(StcWorld *world, size_t most) {
    KEPT_PAIR_LISTS(TRIM_IF_ROOMY)
    SPENT_PAIR_LISTS(FREE_IF_ROOMY)
    if (world->derived.meeting_of.capacity > most) stc_map_free(&world->allocator, &world->derived.meeting_of);
}

static void trim_body_lists(StcWorld *world, size_t most) {
    SPENT_BODY_LISTS(FREE_IF_ROOMY)
    TRIM_IF_ROOMY(lasting.walkers.records)
    TRIM_IF_ROOMY(lasting.runs.records)
    if (world->scratch.long_paths.proxies.count > most) stc_broad_free(&world->scratch.long_paths);
    if (world->scratch.vacated.proxies.count > most) stc_broad_free(&world->scratch.vacated);
}

#define CUT_LIST(list)                                                                                                 \
    world->list.count = stc_minu(world->list.count, count);                                                            \
    stc_array_resize(&world->allocator, &world->list.items, &world->list.capacity,                                     \
                     stc_minu(world->list.capacity, count), sizeof *world->list.items);

/* The lowest free slots will be taken first, so that the highest fall free as bodies come and go. */
static void drop_last_slots(StcWorld *world) {
    StcLasting *lasting = &world->lasting;
    for (uint32_t i = 0; i < lasting->walkers.records.count; i++) {
        StcWalker *walker = &lasting->walkers.records.items[i];
        walker->stands = walker->stands && stc_impact_holds(world, &walker->ground);
    }
    uint32_t count = 0;
    lasting->free_slot = STC_NONE;
    lasting->free_slots = 0;
    for (uint32_t slot = lasting->slots.count; slot-- > 0;) {
        StcSlot *own = stc_slot(world, slot);
        if (own->body || own->entered > 0 || slot < SPARE_ITEMS) count = stc_maxu(count, slot + 1);
        if (own->body || own->entered > 0 || count == 0) continue;
        own->next = lasting->free_slot;
        lasting->free_slot = slot;
        lasting->free_slots++;
    }
    CUT_LIST(lasting.slots)
    CUT_LIST(lasting.walkers.place_of)
    CUT_LIST(lasting.runs.place_of)
    CUT_LIST(derived.stale)
    CUT_LIST(derived.broken)
    CUT_LIST(derived.broad.proxies)
    CUT_LIST(derived.broad.forest.lane_of)
}

void stc_trim_world(StcWorld *world) {
    StcDerived *derived = &world->derived;
    const StcLasting *lasting = &world->lasting;
    uint32_t pairs = stc_maxu(world->scratch.candidates.count, world->scratch.vacated_pairs.count);
    derived->most_pairs = stc_maxu(derived->most_pairs,
                                   pairs + lasting->pairs.count + lasting->met.count + lasting->walkers.records.count);
    derived->most_bodies = stc_maxu(derived->most_bodies, lasting->body_count);
    if (lasting->checks % CHECKS_BETWEEN_TRIMS != 0) return;
    trim_pair_lists(world, room_for_items(derived->most_pairs));
    trim_body_lists(world, room_for_items((size_t)derived->most_pairs + derived->most_bodies));
    if (lasting->slots.count > room_for_items(derived->most_bodies) && lasting->released_slot == STC_NONE &&
        !world->history)
        drop_last_slots(world);
    derived->most_pairs = derived->most_bodies = 0;
}
