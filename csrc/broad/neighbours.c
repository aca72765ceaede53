/* Slow moving boxes against a resting tree. Each place in the list of moving boxes has a roomy box and remembers the
 * resting boxes in it, so the tree is walked only for a moving box that has left its room. Whose place it is does not
 * matter. */
#include "broad/strategies.h"

enum {
    LEAST_MOVING = 8,
    LEAST_RESTING = 32,
    MOST_NEIGHBOURS = 16, /* for each moving box, on average */
    ROUNDS_OFF = 64,      /* after the moving boxes have proved too fast, or the tree too changeable */
};

#define ROOM 0.5f /* on each side, as a share of the moving box's size */
#define LEAD 0.9f /* how much of that may be shifted the way that it is going */

static inline bool holds(const StcTreeItem *outer, const StcTreeItem *inner) {
    StcM4 within = stc_m4_and(stc_f4_le(stc_item_min(outer), stc_item_min(inner)),
                              stc_f4_le(stc_item_max(inner), stc_item_max(outer)));
    return (stc_m4_bits(within) & 7) == 7;
}

static StcCorners room_for(const StcTreeItem *box, const StcTreeItem *old_room) {
    StcF4 min = stc_item_min(box), max = stc_item_max(box);
    StcF4 margin = stc_f4_mul(stc_f4_sub(max, min), stc_f4_splat(ROOM)), lead = stc_f4_mul(margin, stc_f4_splat(LEAD));
    StcF4 shift = stc_f4_sub(stc_f4_add(min, max), stc_f4_add(stc_item_min(old_room), stc_item_max(old_room)));
    shift = stc_f4_min(stc_f4_max(shift, stc_f4_sub(stc_f4_splat(0), lead)), lead);
    return (StcCorners){stc_f4_add(min, stc_f4_sub(shift, margin)), stc_f4_add(max, stc_f4_add(shift, margin))};
}

/* Lists in `renewed` the new rooms of the moving boxes that have left theirs, each with its place for an id. */
static void renew_rooms(StcNeighbours *cache, StcSpan moving, uint32_t *places, uint32_t round) {
    StcTreeItem *rooms = cache->rooms.items;
    uint32_t count = 0, known = stc_minu(cache->rooms.count, moving.count);
    for (uint32_t place = 0; place < known; place++) {
        places[count] = place;
        count += !holds(&rooms[place], &moving.items[place]);
    }
    for (; cache->rooms.count < moving.count; cache->rooms.count++) {
        rooms[cache->rooms.count] = moving.items[cache->rooms.count];
        places[count++] = cache->rooms.count;
    }
    for (uint32_t i = 0; i < count; i++) {
        StcCorners room = room_for(&moving.items[places[i]], &rooms[places[i]]);
        stc_set_item(&rooms[places[i]], room, places[i], round);
        stc_set_item(&cache->renewed.items[i], room, places[i], round);
    }
    cache->renewed.count = count;
}

static void forget_renewed(StcNeighbours *cache, uint32_t round) {
    StcTreeItem *found = cache->found.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cache->found.count; i++) {
        StcTreeItem neighbour = found[i];
        found[kept] = neighbour;
        kept += cache->rooms.items[neighbour.room].round != round;
    }
    cache->found.count = kept;
}

/* `pairs` is only borrowed. */
static StcCrossing find_neighbours(StcBroad *broad, StcNeighbours *cache, const StcTree *tree, StcIdPairs *pairs) {
    uint32_t first = pairs->count;
    StcCrossing outcome =
        stc_cross_with_tree(broad, (StcSpan){cache->renewed.items, cache->renewed.count}, tree, pairs);
    uint32_t count = pairs->count - first;
    pairs->count = first;
    if (outcome == STC_CROSSING_NO_MEMORY) return outcome;
    if (outcome != STC_CROSSED || (cache->found.count + count) / MOST_NEIGHBOURS > cache->rooms.count)
        return STC_CROSSING_UNSUITED;
    if (!stc_array_make_room(broad->forest.allocator, &cache->found, count)) return STC_CROSSING_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        StcIdPair pair = pairs->items[first + i];
        uint32_t at = broad->forest.lane_of.items[pair.b];
        stc_array_put(&cache->found,
                      (StcTreeItem){stc_lane_box(&tree->nodes.items[at / 4], at % 4), pair.b, {.room = pair.a}});
    }
    return STC_CROSSED;
}

/* A neighbour that has woken or left is still listed, since only arrivals make the lists wrong. */
static void drop_departed(const StcBroad *broad, uint32_t group, StcIdPairs *pairs, uint32_t first) {
    uint32_t kept = first;
    for (uint32_t i = first; i < pairs->count; i++) {
        StcProxy proxy = broad->proxies.items[pairs->items[i].b];
        pairs->items[kept] = pairs->items[i];
        kept += proxy.residence == STC_RESTING && proxy.group == group;
    }
    pairs->count = kept;
}

static StcCrossing report_neighbours(StcBroad *broad, const StcNeighbours *cache, StcSpan moving, StcIdPairs *pairs) {
    StcCrossing outcome = stc_room_for_pairs(broad, pairs, (size_t)cache->found.count + 1);
    if (outcome != STC_CROSSED) return outcome;
    uint32_t first = pairs->count;
    StcIdPair *pair = pairs->items + first;
    for (uint32_t i = 0; i < cache->found.count; i++) {
        const StcTreeItem *neighbour = &cache->found.items[i];
        const StcTreeItem *box = &moving.items[stc_minu(neighbour->room, moving.count - 1)];
        *pair = (StcIdPair){box->id, neighbour->id};
        pair += stc_items_overlap(box, neighbour) & (neighbour->room < moving.count);
    }
    pairs->count = (uint32_t)(pair - pairs->items);
    broad->stats.box_tests += cache->found.count + moving.count;
    if (broad->groups.items[cache->group].resting.leaves != cache->leaves)
        drop_departed(broad, cache->group, pairs, first);
    return STC_CROSSED;
}

static StcCrossing cross(StcBroad *broad, StcNeighbours *cache, StcSpan moving, StcIdPairs *pairs) {
    StcAllocator *allocator = broad->forest.allocator;
    if (!stc_array_reserve(allocator, &cache->rooms, moving.count) ||
        !stc_array_reserve(allocator, &cache->renewed, moving.count) ||
        !stc_array_reserve(allocator, &broad->scratch.words, moving.count)) {
        return STC_CROSSING_NO_MEMORY;
    }
    renew_rooms(cache, moving, broad->scratch.words.items, ++cache->round);
    /* A room pays if it lasts more than two rounds. */
    cache->debt = stc_maxf(cache->debt + 2 * (float)cache->renewed.count / (float)moving.count - 1, 0);
    if (cache->debt > 1.5f) return STC_CROSSING_UNSUITED;
    forget_renewed(cache, cache->round);
    StcCrossing outcome = find_neighbours(broad, cache, &broad->groups.items[cache->group].resting, pairs);
    return outcome == STC_CROSSED ? report_neighbours(broad, cache, moving, pairs) : outcome;
}

void stc_free_neighbours(StcAllocator *allocator, StcNeighbours *cache) {
    stc_array_free(allocator, &cache->rooms);
    stc_array_free(allocator, &cache->found);
    stc_array_free(allocator, &cache->renewed);
}

StcCrossing stc_cross_with_resting(StcBroad *broad, StcGroup *group, uint32_t other, StcIdPairs *pairs) {
    StcNeighbours *cache = &group->neighbours;
    StcSpan moving = {group->moving.items.items, group->moving.changed};
    const StcGroup *resting = &broad->groups.items[other];
    /* A group has one cache, for the largest tree that it meets. */
    bool suits = moving.count >= LEAST_MOVING && resting->resting.leaves >= LEAST_RESTING &&
                 (other == cache->group || resting->resting.leaves / 2 > cache->leaves);
    if (suits && cache->rounds_off > 0) {
        cache->rounds_off--;
    } else if (suits) {
        if (other != cache->group || resting->rest_count != cache->rest_count ||
            cache->rooms.count / 4 > moving.count) {
            cache->rooms.count = cache->found.count = 0;
            if (other != cache->group) cache->debt = 0;
            cache->group = other;
            cache->rest_count = resting->rest_count;
            cache->leaves = resting->resting.leaves;
        }
        StcCrossing outcome = cross(broad, cache, moving, pairs);
        if (outcome == STC_CROSSED) return outcome;
        cache->rooms.count = cache->found.count = 0;
        if (outcome != STC_CROSSING_UNSUITED) return outcome;
        cache->rounds_off = ROUNDS_OFF;
        cache->debt = 0;
    }
    return stc_cross_with_tree(broad, moving, &resting->resting, pairs);
}
