/* The pairs are sorted by their older body. The first question after a detection sorts them by the younger too. */
#include "world/touching.h"

#include "world/finder.h"

static bool is_touching_pair(const StcWorld *world, const StcPair *pair) {
    return (pair->flags & STC_PAIR_ENTERED) && !stc_pair_is_broken(world, pair);
}

const StcPair *stc_entered_pair(const StcWorld *world, const StcBody *a, const StcBody *b) {
    const StcPairs *pairs = &world->lasting.pairs;
    uint64_t key = stc_unordered_key(stc_slot(world, a->slot)->order, stc_slot(world, b->slot)->order);
    for (uint32_t at = stc_count_keys_below(pairs->items, pairs->count, sizeof(StcPair), key);
         at < pairs->count && pairs->items[at].key == key; at++) {
        if (pairs->items[at].flags & STC_PAIR_ENTERED) return &pairs->items[at];
    }
    return NULL;
}

bool stc_are_touching(const StcWorld *world, const StcBody *a, const StcBody *b) {
    const StcPair *pair = stc_entered_pair(world, a, b);
    return pair && is_touching_pair(world, pair);
}

static bool index_by_younger(StcWorld *world) {
    const StcPairs *pairs = &world->lasting.pairs;
    StcKeyedList *list = &world->derived.by_younger;
    if (!stc_array_reserve(&world->allocator, list, pairs->count)) return false;
    list->count = 0;
    for (uint32_t i = 0; i < pairs->count; i++) stc_array_put(list, (StcKeyed){(uint32_t)pairs->items[i].key, i, 0});
    return world->derived.is_indexed = stc_sort_keyed(&world->allocator, list, &world->scratch.sort_spare);
}

static bool list_entered(StcWorld *world, const StcBody *body) {
    const StcSlot *own = stc_slot(world, body->slot);
    if (own->entered == 0) return true;
    if (!(world->derived.is_indexed || index_by_younger(world)) || !stc_world_make_room_for_ids(world, own->entered))
        return false;
    const StcKeyedList *list = &world->derived.by_younger;
    const StcPairs *pairs = &world->lasting.pairs;
    for (uint32_t at = stc_count_keys_below(list->items, list->count, sizeof(StcKeyed), own->order);
         at < list->count && list->items[at].key == own->order; at++) {
        const StcPair *pair = &pairs->items[list->items[at].a];
        if (is_touching_pair(world, pair)) stc_world_push_id(world, pair->a);
    }
    for (uint32_t at = stc_count_keys_below(pairs->items, pairs->count, sizeof(StcPair), stc_pair_key(own->order, 0));
         at < pairs->count && pairs->items[at].key >> 32 == own->order; at++) {
        if (is_touching_pair(world, &pairs->items[at])) stc_world_push_id(world, pairs->items[at].b);
    }
    return true;
}

void stc_query_entered(const StcQuery *query, const StcBody *body) {
    StcIds *ids = &query->world->scratch.query_ids;
    uint32_t kept = ids->count;
    stc_had_memory(query->hooks, list_entered(query->world, body));
    for (uint32_t i = kept, end = ids->count; i < end; i++) {
        uint32_t slot = ids->items[i];
        if (stc_filter_admits(query, slot) && stc_query_accepts(query, slot)) ids->items[kept++] = slot;
    }
    ids->count = kept;
}
