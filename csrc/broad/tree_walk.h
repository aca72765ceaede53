/* The walk of one tree for a search, which search.c makes once for each kind of probe.
 *
 * It goes level by level, which has few branches to mispredict and lets the nodes' fetches overlap. Where a hit may
 * cut the search short, it does so in stretches, and puts off what lies beyond the present one. What is left after a
 * few stretches, or when the lists are full, is walked depth first, nearest child first. */
#pragma once

#include "broad/broad.h"

enum { WALK_NODES = 128, WALK_LEAVES = 32, WALK_STRETCHES = 3, WALK_FEW_LEAVES = 16 };

/* Covers the rounding of a distance or fraction worked out in float32. */
#define STC_SEARCH_SLACK (1 + 8 * FLT_EPSILON)

/* Returns a bit for each lane that comes within `limit`, and writes how near each comes, which is not negative. */
typedef uint32_t StcMeasure(const void *probe, const StcNode *node, float limit, StcF4 *nearness);

/* The lanes of a node that are within reach and still to be dealt with. */
typedef struct {
    float nearness[4];
    const StcNode *node;
    uint32_t lanes;
} StcPutOff;

typedef struct {
    uint32_t next, queued, put_off_count, leaf_count;
    uint32_t queue[WALK_NODES + 4];
    StcPutOff put_off[WALK_NODES + 4];
    uint64_t leaves[WALK_LEAVES + 1]; /* the bits of a nearness, which order as it does, over an id */
} StcWalk;

static inline float stc_walk_limit(const StcSearch *search) {
    return (float)stc_min(search->limit, 1e30) * STC_SEARCH_SLACK;
}

STC_INLINE uint32_t stc_lanes_within(StcF4 nearness, float bar) {
    return stc_m4_bits(stc_f4_le(nearness, stc_f4_splat(bar)));
}

/* Opens the queued nodes, and those of their children that lie within `bar`. */
STC_INLINE void stc_open_nodes(StcWalk *walk, const StcNode *nodes, const void *probe, StcMeasure *measure, float bar,
                               float limit) {
    uint32_t *next = walk->queue + walk->next, *end = walk->queue + walk->queued;
    StcPutOff *put_off = walk->put_off + walk->put_off_count;
    for (; next < end && end <= walk->queue + WALK_NODES; next++) {
        const StcNode *node = &nodes[*next];
        StcF4 nearness;
        uint32_t lanes = measure(probe, node, limit, &nearness);
        uint32_t due = lanes & stc_lanes_within(nearness, bar) & ~stc_top_bits(node->child);
        uint32_t added = stc_count_lanes(due);
        stc_first_two_children(node, due, &end[0], &end[1]);
        if (STC_UNLIKELY(added > 2)) stc_last_two_children(node, due, &end[2], &end[3]);
        stc_prefetch_node(&nodes[end[0] & (0 - (uint32_t)(added > 0))]);
        end += added;
        stc_prefetch_node(&nodes[end[-1]]);
        stc_f4_store(put_off->nearness, nearness);
        put_off->node = node;
        put_off->lanes = lanes ^ due;
        put_off += lanes != due;
    }
    walk->next = (uint32_t)(next - walk->queue);
    walk->queued = (uint32_t)(end - walk->queue);
    walk->put_off_count = (uint32_t)(put_off - walk->put_off);
}

/* Takes up what was put off, from `first` on, and lies within `bar`. False if there is no room for all of it. */
STC_INLINE bool stc_take_up(StcWalk *walk, uint32_t first, float bar, const StcSearch *search) {
    uint32_t queued = walk->queued, leaf_count = walk->leaf_count, due = 0;
    for (; first < walk->put_off_count && !due; first += 8) {
        StcPutOff *some = walk->put_off + first;
        for (uint32_t i = stc_minu(walk->put_off_count - first, 8); i-- > 0;) {
            due = due << 4 | (some[i].lanes & stc_lanes_within(stc_f4_load(some[i].nearness), bar));
        }
        for (; due && queued < WALK_NODES && leaf_count < WALK_LEAVES; due &= due - 1) {
            StcPutOff *own = &some[stc_lowest_bit(due) / 4];
            uint32_t lane = stc_lowest_bit(due) % 4, child = own->node->child[lane], bits = 0;
            own->lanes ^= 1u << lane;
            if (!(child & STC_LEAF)) {
                walk->queue[queued++] = child;
            } else if (child != STC_NONE) {
                memcpy(&bits, &own->nearness[lane], sizeof bits);
                walk->leaves[leaf_count++] = (uint64_t)(bits & INT32_MAX) << 32 | stc_leaf_id(child);
                if (search->fetching.records)
                    STC_PREFETCH(search->fetching.records + search->fetching.record_size * stc_leaf_id(child));
            }
        }
    }
    walk->queued = queued;
    walk->leaf_count = leaf_count;
    return !due;
}

/* Puts the nearest of `count` leaves first, with no branch. */
STC_INLINE void stc_select_nearest(uint64_t *leaves, uint32_t count) {
    uint64_t least = leaves[0];
    for (uint32_t i = 1; i < count; i++) {
        uint64_t other = leaves[i], exchange = (least ^ other) & (0 - (uint64_t)(other < least));
        leaves[i] = other ^ exchange;
        least ^= exchange;
    }
    leaves[0] = least;
}

STC_INLINE void stc_fetch_object(const StcFetching *fetching, uint32_t id) {
    const char *object = NULL;
    memcpy(&object, fetching->records + fetching->record_size * id, sizeof object);
    for (size_t i = 0; i < STC_COUNT_OF(fetching->fields); i++) STC_PREFETCH(object + fetching->fields[i]);
}

STC_INLINE void stc_visit_leaves(StcWalk *walk, StcSearch *search) {
    uint32_t count = walk->leaf_count;
    walk->leaf_count = 0;
    for (uint32_t i = 0; i < count && search->fetching.records; i++)
        stc_fetch_object(&search->fetching, (uint32_t)walk->leaves[i]);
    for (uint32_t i = 0; i < count; i++) {
        if (search->narrows) {
            stc_select_nearest(walk->leaves + i, count - i);
            float nearness = 0;
            memcpy(&nearness, &(uint32_t){(uint32_t)(walk->leaves[i] >> 32)}, sizeof nearness);
            if (nearness > stc_walk_limit(search)) return;
        }
        search->visit(search, (uint32_t)walk->leaves[i]);
    }
}

typedef struct {
    uint32_t child;
    float nearness;
} StcPending;

/* Keeps the new entries ordered, the nearest last. Returns the new count. */
STC_INLINE uint32_t stc_push_lanes(StcPending *stack, uint32_t count, const StcPutOff *from) {
    uint32_t base = count;
    for (uint32_t lanes = from->lanes & ((1u << from->node->count) - 1); lanes; lanes &= lanes - 1) {
        uint32_t lane = stc_lowest_bit(lanes), at = count++;
        for (; at > base && stack[at - 1].nearness < from->nearness[lane]; at--) stack[at] = stack[at - 1];
        stack[at] = (StcPending){from->node->child[lane], from->nearness[lane]};
    }
    return count;
}

STC_INLINE void stc_finish_walk(StcWalk *walk, const StcNode *nodes, const void *probe, StcMeasure *measure,
                                StcSearch *search) {
    StcPending stack[3 * STC_DYNAMIC_TREE_MAX_HEIGHT + 4];
    float limit = stc_walk_limit(search);
    for (uint32_t count = 0;;) {
        if (count == 0) {
            if (walk->next < walk->queued) {
                stack[count++] = (StcPending){walk->queue[walk->next++], 0};
            } else if (walk->put_off_count > 0) {
                count = stc_push_lanes(stack, 0, &walk->put_off[--walk->put_off_count]);
                continue;
            } else {
                return;
            }
        }
        StcPending next = stack[--count];
        if (next.nearness > limit) continue;
        if (next.child & STC_LEAF) {
            search->visit(search, stc_leaf_id(next.child));
            limit = stc_walk_limit(search);
            continue;
        }
        StcF4 nearness;
        StcPutOff opened = {.node = &nodes[next.child]};
        opened.lanes = measure(probe, opened.node, limit, &nearness);
        stc_f4_store(opened.nearness, nearness);
        for (uint32_t inner = opened.lanes & ~stc_top_bits(opened.node->child), lane = 0; lane < 4; lane++) {
            stc_prefetch_node(&nodes[opened.node->child[lane] & (0 - (inner >> lane & 1))]);
        }
        count = stc_push_lanes(stack, count, &opened);
    }
}

/* `stretch` is how far the first one reaches. */
STC_INLINE void stc_walk_tree(const StcTree *tree, const void *probe, StcMeasure *measure, float stretch,
                              StcSearch *search) {
    StcWalk walk;
    walk.queue[0] = tree->root;
    walk.next = 0;
    walk.queued = 1;
    walk.put_off_count = walk.leaf_count = 0;
    float limit = stc_walk_limit(search), bar = 0;
    bool has_room = tree->leaves > WALK_FEW_LEAVES;
    for (int i = 0; i < WALK_STRETCHES && has_room; i++) {
        bar = stc_minf(2 * bar + stretch, limit);
        uint32_t known = walk.put_off_count;
        has_room = stc_take_up(&walk, 0, bar, search);
        stc_open_nodes(&walk, tree->nodes.items, probe, measure, bar, limit);
        has_room = has_room && walk.next == walk.queued && stc_take_up(&walk, known, bar, search);
        stc_visit_leaves(&walk, search);
        limit = stc_walk_limit(search);
        if (has_room && limit <= bar) return;
    }
    stc_finish_walk(&walk, tree->nodes.items, probe, measure, search);
}
