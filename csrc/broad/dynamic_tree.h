/* A tree of boxes that takes single insertions and removals, so that nothing forces a rebuild. */
#pragma once

#include "base/tree.h"

/* Leaves are STC_LEAF | id. A zeroed tree is an empty one. */
typedef struct {
    StcNodes nodes;
    uint32_t root;
    uint32_t leaves;
    uint32_t height;     /* no leaf is deeper */
    uint32_t spare_list; /* unused nodes, linked by `parent` */
    uint32_t spare_count;
} StcTree;

/* What all trees of a broad phase share. */
typedef struct {
    StcAllocator *allocator;
    StcIds lane_of; /* by id: 4 * node + lane of its leaf, or STC_NONE. An id is in at most one tree */
} StcForest;

/* A walk may count on this height. */
#define STC_DYNAMIC_TREE_MAX_HEIGHT (STC_TREE_MAX_DEPTH + 16)

typedef STC_ARRAY(StcTreeItem) StcItems;

static inline uint32_t stc_leaf_id(uint32_t child) { return child & ~STC_LEAF; }

STC_INLINE void stc_prefetch_node(const StcNode *node) {
    STC_PREFETCH(node);
    STC_PREFETCH(node->child);
}

/* The children in the lowest two of the lanes, or others where there are fewer. A search seldom goes into more, so it
 * can always write these two and advance by the count, with no branch to mispredict. */
STC_INLINE void stc_first_two_children(const StcNode *node, uint32_t lanes, uint32_t *first, uint32_t *second) {
    *first = node->child[stc_lowest_bit(lanes | 8)];
    *second = node->child[stc_lowest_bit((lanes & (lanes - 1)) | 8)];
}

/* The same for the other two, of three lanes or four. */
STC_INLINE void stc_last_two_children(const StcNode *node, uint32_t lanes, uint32_t *third, uint32_t *fourth) {
    *third = node->child[lanes == 7 || lanes == 15 ? 2 : 3];
    *fourth = node->child[3];
}

StcBox stc_node_bounds(const StcNode *node);

/* These return false when out of memory, and then the tree is unchanged. */
bool stc_tree_insert(StcForest *forest, StcTree *tree, uint32_t id, const StcBox *box);
/* Builds anew over `items`, and with `keep` over its present leaves too. Without, those are among the items. */
bool stc_tree_rebuild(StcForest *forest, StcTree *tree, const StcTreeItem *items, uint32_t count, bool keep);

void stc_tree_remove(StcForest *forest, StcTree *tree, uint32_t id);

/* Gives a leaf a new box if its node's box holds that; otherwise returns false. */
bool stc_tree_nudge(const StcForest *forest, StcTree *tree, uint32_t id, const StcBox *box);

void stc_tree_free(StcAllocator *allocator, StcTree *tree);
