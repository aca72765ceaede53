/* The ways to find overlapping boxes, among which pairs.c chooses. Each appends pairs of ids. */
#pragma once

#include "broad/broad.h"

typedef struct {
    const StcTreeItem *items;
    uint32_t count;
} StcSpan;

typedef enum {
    STC_CROSSED,
    STC_CROSSING_UNSUITED, /* the boxes lie badly for this way: discard its pairs and use a tree */
    STC_CROSSING_NO_MEMORY,
    STC_CROSSING_TOO_MANY,
} StcCrossing;

/* Makes room for `extra` more pairs. */
static inline StcCrossing stc_room_for_pairs(StcBroad *broad, StcIdPairs *pairs, size_t extra) {
    if (pairs->count > STC_MAX_PAIRS) return STC_CROSSING_TOO_MANY;
    return stc_array_make_room(broad->forest.allocator, pairs, extra) ? STC_CROSSED : STC_CROSSING_NO_MEMORY;
}

/* tree_pairs.c: these suit any boxes. A pair's `a` is from the span. */
StcCrossing stc_cross_with_tree(StcBroad *broad, StcSpan span, const StcTree *tree, StcIdPairs *pairs);
StcCrossing stc_cross_tree_with_itself(StcBroad *broad, const StcTree *tree, StcIdPairs *pairs);

/* neighbours.c: a group's changed moving boxes against the resting boxes of the `other` group. */
StcCrossing stc_cross_with_resting(StcBroad *broad, StcGroup *group, uint32_t other, StcIdPairs *pairs);
void stc_free_neighbours(StcAllocator *allocator, StcNeighbours *cache);

/* columns.c: many boxes against each other. */
StcCrossing stc_cross_in_columns(StcBroad *broad, StcSpan span, StcIdPairs *pairs);

/* buckets.c: one list against another. */
StcCrossing stc_cross_in_buckets(StcBroad *broad, StcSpan few, StcSpan many, StcIdPairs *pairs);

/* moving_index.c: makes group->index.tree hold the moving boxes as they are now. False when out of memory. */
bool stc_index_catch_up(StcBroad *broad, StcGroup *group);

static inline bool stc_index_update(StcBroad *broad, StcGroup *group) {
    return (group->index.tracking && group->index.moved.count == 0) || stc_index_catch_up(broad, group);
}

/* cells.c: cuts space into at most `cells` cells of about one shape, with no more than `density` to a box's length and
 * `most` to an axis. `lengths` is the size of the space, counted in boxes. */
void stc_choose_cells(const float lengths[3], float cells, float density, uint32_t most, uint32_t counts[3]);

/* trim.c: the first is for each round, the second for now and then. */
void stc_compact_trees(StcBroad *broad, StcGroup *group);
void stc_trim_broad(StcBroad *broad);
void stc_free_broad_scratch(StcAllocator *allocator, StcBroadScratch *scratch);

/* broad.c: takes a box out of its list, leaving it absent. */
void stc_unlist(StcBroad *broad, StcBoxList *list, uint32_t id);

/* The corners of an item. The fourth lane is some finite number. */
static inline StcF4 stc_item_min(const StcTreeItem *item) { return stc_f4_load((const float *)item); }
static inline StcF4 stc_item_max(const StcTreeItem *item) {
    return stc_f4_drop_first(stc_f4_load((const float *)item + 2));
}

static inline bool stc_items_overlap(const StcTreeItem *a, const StcTreeItem *b) {
    StcM4 near = stc_m4_and(stc_f4_le(stc_item_min(a), stc_item_max(b)), stc_f4_le(stc_item_min(b), stc_item_max(a)));
    return (stc_m4_bits(near) & 7) == 7;
}
