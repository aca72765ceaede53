/* A 4-wide tree of boxes: its node, and building one. */
#pragma once

#include "base/array.h"
#include "base/box.h"
#include "base/simd.h"

/* A child is a node's index, or STC_LEAF | (a meaning of the tree's own), or STC_NONE with an empty box. */
#define STC_LEAF 0x80000000u

/* No built tree has more levels, so a walk's stack has a fixed size. */
#define STC_TREE_MAX_DEPTH 48

/* The boxes of four children, side by side. Used lanes come first. */
typedef struct {
    float min[3][4], max[3][4];
    uint32_t child[4];
    uint32_t parent; /* 4 * node + lane; STC_NONE at the root */
    uint32_t count;  /* of used lanes */
    uint32_t padding[2];
} StcNode;

typedef STC_ARRAY(StcNode) StcNodes;

/* An item to build from. The layout lets each corner be loaded as one vector. */
typedef struct {
    StcBox box;
    uint32_t id;
    union {
        uint32_t round; /* of the broad phase, in which it last moved or was made */
        uint32_t room;  /* see broad/neighbours.c */
    };
} StcTreeItem;

/* Replaces `nodes` with a surface-area tree over 1 or more finite boxes, reordering `items`. Node 0 is the root, and a
 * parent comes before its children. A leaf is STC_LEAF | first << 2 | (count - 1): a run of at most `leaf_size` (1 to
 * 4) items. Returns the number of levels, or 0 when out of memory. */
uint32_t stc_tree_build(StcAllocator *allocator, StcNodes *nodes, StcTreeItem *items, uint32_t count,
                        uint32_t leaf_size);

static inline StcBox stc_lane_box(const StcNode *node, uint32_t lane) {
    return (StcBox){{{node->min[0][lane], node->min[1][lane], node->min[2][lane]}},
                    {{node->max[0][lane], node->max[1][lane], node->max[2][lane]}}};
}

static inline void stc_set_lane_box(StcNode *node, uint32_t lane, const StcBox *box) {
    for (int k = 0; k < 3; k++) {
        node->min[k][lane] = box->min.raw[k];
        node->max[k][lane] = box->max.raw[k];
    }
}

/* A bit for each lane that overlaps `box`. An infinite `box` matches unused lanes too. */
static inline uint32_t stc_lanes_overlapping(const StcNode *node, const StcBox *box) {
    StcM4 hits[3];
    for (int k = 0; k < 3; k++) {
        hits[k] = stc_m4_and(stc_f4_le(stc_f4_load(node->min[k]), stc_f4_splat(box->max.raw[k])),
                             stc_f4_le(stc_f4_splat(box->min.raw[k]), stc_f4_load(node->max[k])));
    }
    return stc_m4_bits(stc_m4_and(stc_m4_and(hits[0], hits[1]), hits[2]));
}
