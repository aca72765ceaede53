/* Crossing by tree. The walks go level by level over flat lists, always writing an entry and advancing by the test's
 * result, because a mispredicted branch costs more than testing four boxes. */
#include "broad/strategies.h"

enum { QUERIES_AT_ONCE = 128, STEPS_AT_ONCE = 512 };

/* Each step is a query's place and a node. Writes the same for each child that the query overlaps. */
static uint32_t descend(const StcNode *nodes, const StcTreeItem *queries, const StcIdPair *steps, uint32_t count,
                        StcIdPair *hits) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        const StcNode *node = &nodes[steps[i].b];
        uint32_t query = steps[i].a, lanes = stc_lanes_overlapping(node, &queries[query].box);
        StcIdPair *hit = hits + found;
        hit[0].a = hit[1].a = query;
        stc_first_two_children(node, lanes, &hit[0].b, &hit[1].b);
        if (STC_UNLIKELY(stc_count_lanes(lanes) > 2)) {
            hit[2].a = hit[3].a = query;
            stc_last_two_children(node, lanes, &hit[2].b, &hit[3].b);
        }
        found += stc_count_lanes(lanes);
    }
    return found;
}

/* Moves the hits on leaves to `pairs` and the others to `steps`. Both have room. */
static void sort_hits(const StcNode *nodes, const StcTreeItem *queries, const StcIdPair *hits, uint32_t count,
                      StcIdPairs *steps, StcIdPairs *pairs) {
    StcIdPair *step = steps->items + steps->count, *pair = pairs->items + pairs->count;
    for (uint32_t i = 0; i < count; i++) {
        StcIdPair hit = hits[i];
        uint32_t is_leaf = hit.b >> 31;
        stc_prefetch_node(&nodes[hit.b & (is_leaf - 1)]);
        *pair = (StcIdPair){queries[hit.a].id, stc_leaf_id(hit.b)};
        *step = hit;
        pair += is_leaf;
        step += 1 - is_leaf;
    }
    steps->count = (uint32_t)(step - steps->items);
    pairs->count = (uint32_t)(pair - pairs->items);
}

/* Takes a batch off the top of `steps` and makes room for all that it can lead to. Batches keep the lists short when
 * everything overlaps. */
static StcCrossing take_batch(StcBroad *broad, StcIdPairs *steps, StcIdPairs *pairs, uint32_t *count) {
    *count = stc_minu(steps->count, STEPS_AT_ONCE);
    broad->stats.box_tests += 4 * (uint64_t)*count;
    /* A large world takes room for a full batch at once, and is spared growing in some later frame. */
    size_t most = 4 * (size_t)stc_maxu(*count, stc_minu(broad->population / 64, STEPS_AT_ONCE));
    if (!stc_array_make_room(broad->forest.allocator, steps, most) ||
        !stc_array_reserve(broad->forest.allocator, &broad->scratch.hits, most)) {
        return STC_CROSSING_NO_MEMORY;
    }
    steps->count -= *count;
    return stc_room_for_pairs(broad, pairs, most);
}

StcCrossing stc_cross_with_tree(StcBroad *broad, StcSpan span, const StcTree *tree, StcIdPairs *pairs) {
    if (tree->leaves == 0 || span.count == 0) return STC_CROSSED;
    StcIdPairs *steps = &broad->scratch.links;
    if (!stc_array_reserve(broad->forest.allocator, steps, QUERIES_AT_ONCE)) return STC_CROSSING_NO_MEMORY;
    for (uint32_t first = 0; first < span.count; first += QUERIES_AT_ONCE) {
        steps->count = stc_minu(span.count - first, QUERIES_AT_ONCE);
        for (uint32_t i = 0; i < steps->count; i++) steps->items[i] = (StcIdPair){first + i, tree->root};
        while (steps->count > 0) {
            uint32_t count = 0;
            StcCrossing outcome = take_batch(broad, steps, pairs, &count);
            if (outcome != STC_CROSSED) return outcome;
            StcIdPair *hits = broad->scratch.hits.items;
            count = descend(tree->nodes.items, span.items, steps->items + steps->count, count, hits);
            sort_hits(tree->nodes.items, span.items, hits, count, steps, pairs);
        }
    }
    return STC_CROSSED;
}

/* In a tree's crossing with itself, a hit is two lanes (4 * node + lane) that overlap, and a step is a lane and a node
 * to test it against. Writes a hit for each lane of the node among `allowed`. */
static inline uint32_t test_lane(const StcNode *nodes, StcIdPair step, uint32_t allowed, StcIdPair *hits) {
    StcBox box = stc_lane_box(&nodes[step.a / 4], step.a % 4);
    uint32_t found = 0, lanes = stc_lanes_overlapping(&nodes[step.b], &box) & allowed;
    for (uint32_t lane = 0; lane < 4; lane++) {
        hits[found] = (StcIdPair){step.a, 4 * step.b + lane};
        found += lanes >> lane & 1;
    }
    return found;
}

/* Two leaves are a pair. Otherwise one side is opened: the one that was not opened last, if it can be. */
static void sort_lane_hits(const StcNode *nodes, const StcIdPair *hits, uint32_t count, StcIdPairs *steps,
                           StcIdPairs *pairs) {
    StcIdPair *step = steps->items + steps->count, *pair = pairs->items + pairs->count;
    for (uint32_t i = 0; i < count; i++) {
        StcIdPair hit = hits[i];
        uint32_t a = nodes[hit.a / 4].child[hit.a % 4], b = nodes[hit.b / 4].child[hit.b % 4];
        uint32_t a_is_leaf = 0 - (a >> 31), both_are_leaves = (a & b) >> 31;
        *pair = (StcIdPair){stc_leaf_id(a), stc_leaf_id(b)};
        *step = (StcIdPair){(hit.a & a_is_leaf) | (hit.b & ~a_is_leaf), (b & a_is_leaf) | (a & ~a_is_leaf)};
        pair += both_are_leaves;
        step += 1 - both_are_leaves;
    }
    steps->count = (uint32_t)(step - steps->items);
    pairs->count = (uint32_t)(pair - pairs->items);
}

/* Starts from the overlaps among the children of each of the nodes from `first` on. */
static StcCrossing cross_siblings(StcBroad *broad, const StcTree *tree, uint32_t first, StcIdPairs *pairs) {
    const StcNode *nodes = tree->nodes.items;
    StcIdPairs *steps = &broad->scratch.links, *hits = &broad->scratch.hits;
    uint32_t end = stc_minu(first + QUERIES_AT_ONCE, tree->nodes.count), found = 0, most = 6 * (end - first) + 1;
    steps->count = 0;
    if (!stc_array_reserve(broad->forest.allocator, steps, most) ||
        !stc_array_reserve(broad->forest.allocator, hits, most)) {
        return STC_CROSSING_NO_MEMORY;
    }
    for (uint32_t node = first; node < end; node++) {
        uint32_t used = (1u << nodes[node].count) - 1;
        for (uint32_t lane = 0; lane < 3; lane++) {
            found += test_lane(nodes, (StcIdPair){4 * node + lane, node}, used & 0xEu << lane, hits->items + found);
        }
    }
    StcCrossing outcome = stc_room_for_pairs(broad, pairs, most);
    while (outcome == STC_CROSSED) {
        sort_lane_hits(nodes, hits->items, found, steps, pairs);
        if (steps->count == 0) break;
        uint32_t count = 0;
        outcome = take_batch(broad, steps, pairs, &count);
        found = 0;
        for (uint32_t i = 0; i < count && outcome == STC_CROSSED; i++) {
            found += test_lane(nodes, steps->items[steps->count + i], 0xF, hits->items + found);
        }
    }
    return outcome;
}

StcCrossing stc_cross_tree_with_itself(StcBroad *broad, const StcTree *tree, StcIdPairs *pairs) {
    StcCrossing outcome = STC_CROSSED;
    for (uint32_t first = 0; first < tree->nodes.count && outcome == STC_CROSSED; first += QUERIES_AT_ONCE) {
        outcome = cross_siblings(broad, tree, first, pairs);
    }
    return outcome;
}
