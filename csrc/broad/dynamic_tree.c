/* As in a B-tree, a full node splits and only the root adds a level, so no order of insertions makes the tree deep. */
#include "broad/dynamic_tree.h"

#include <string.h>

typedef struct {
    StcBox box;
    uint32_t child;
} Branch;

StcBox stc_node_bounds(const StcNode *node) {
    StcF4 low[4], high[4];
    for (int k = 0; k < 4; k++) {
        low[k] = stc_f4_load(node->min[k % 3]);
        high[k] = stc_f4_load(node->max[k % 3]);
    }
    stc_f4_transpose(low);
    stc_f4_transpose(high);
    float min[4], max[4];
    stc_f4_store(min, stc_f4_min(stc_f4_min(low[0], low[1]), stc_f4_min(low[2], low[3])));
    stc_f4_store(max, stc_f4_max(stc_f4_max(high[0], high[1]), stc_f4_max(high[2], high[3])));
    return (StcBox){stc_vec3(min[0], min[1], min[2]), stc_vec3(max[0], max[1], max[2])};
}

static void blank_lane(StcNode *node, uint32_t lane) {
    StcBox empty = stc_empty_box();
    stc_set_lane_box(node, lane, &empty);
    node->child[lane] = STC_NONE;
}

static void blank_node(StcNode *node) {
    for (uint32_t lane = 0; lane < 4; lane++) blank_lane(node, lane);
    node->count = 0;
}

/* There is room. */
static uint32_t new_node(StcTree *tree) {
    uint32_t index = tree->spare_list;
    if (tree->spare_count > 0) {
        tree->spare_list = tree->nodes.items[index].parent;
        tree->spare_count--;
    } else {
        index = tree->nodes.count++;
    }
    blank_node(&tree->nodes.items[index]);
    tree->nodes.items[index].parent = STC_NONE;
    return index;
}

static void free_node(StcTree *tree, uint32_t index) {
    tree->nodes.items[index].count = 0;
    tree->nodes.items[index].parent = tree->spare_list;
    tree->spare_list = index;
    tree->spare_count++;
}

static Branch branch_at(const StcNode *node, uint32_t lane) {
    return (Branch){stc_lane_box(node, lane), node->child[lane]};
}

static Branch branch_to(const StcTree *tree, uint32_t node) {
    return (Branch){stc_node_bounds(&tree->nodes.items[node]), node};
}

/* `at` is 4 * node + lane. */
static void attach(const StcForest *forest, StcTree *tree, uint32_t at, Branch branch) {
    StcNode *node = &tree->nodes.items[at / 4];
    stc_set_lane_box(node, at % 4, &branch.box);
    node->child[at % 4] = branch.child;
    if (branch.child & STC_LEAF) {
        forest->lane_of.items[stc_leaf_id(branch.child)] = at;
    } else {
        tree->nodes.items[branch.child].parent = at;
    }
}

static void append(const StcForest *forest, StcTree *tree, uint32_t node, Branch branch) {
    attach(forest, tree, 4 * node + tree->nodes.items[node].count++, branch);
}

static void refit_ancestors(StcTree *tree, uint32_t index) {
    for (const StcNode *node = &tree->nodes.items[index]; node->parent != STC_NONE;) {
        StcNode *parent = &tree->nodes.items[node->parent / 4];
        StcBox bounds = stc_node_bounds(node), before = stc_lane_box(parent, node->parent % 4);
        if (stc_box_holds(&bounds, &before) && stc_box_holds(&before, &bounds)) return;
        stc_set_lane_box(parent, node->parent % 4, &bounds);
        node = parent;
    }
}

static StcF4 areas(const StcF4 size[3]) {
    return stc_f4_add(stc_f4_mul(size[0], stc_f4_add(size[1], size[2])), stc_f4_mul(size[1], size[2]));
}

/* Follows the children that the box would enlarge least, as long as they are not much smaller than it. */
static uint32_t choose_node(const StcTree *tree, const StcBox *box) {
    float own_area = stc_box_area(box);
    for (uint32_t index = tree->root;;) {
        const StcNode *node = &tree->nodes.items[index];
        StcF4 size[3], grown[3];
        for (int k = 0; k < 3; k++) {
            StcF4 min = stc_f4_load(node->min[k]), max = stc_f4_load(node->max[k]);
            size[k] = stc_f4_sub(max, min);
            grown[k] = stc_f4_sub(stc_f4_max(max, stc_f4_splat(box->max.raw[k])),
                                  stc_f4_min(min, stc_f4_splat(box->min.raw[k])));
        }
        float area[4], cost[4];
        stc_f4_store(area, areas(size));
        /* The remainder of the area prefers the smaller of two children that already hold the box. */
        stc_f4_store(cost, stc_f4_sub(areas(grown), stc_f4_mul(areas(size), stc_f4_splat(0.999f))));
        uint32_t best = 0;
        for (uint32_t lane = 1; lane < node->count; lane++) best = cost[lane] < cost[best] ? lane : best;
        if ((node->child[best] & STC_LEAF) || own_area > 2 * area[best]) return index;
        index = node->child[best];
    }
}

/* A bit for each of the two branches that are best parted from the other three. */
static uint32_t choose_split(const Branch branches[5]) {
    static const uint8_t splits[] = {0x03, 0x05, 0x06, 0x09, 0x0A, 0x0C, 0x11, 0x12, 0x14, 0x18};
    uint32_t best = splits[0];
    float least = INFINITY;
    for (size_t s = 0; s < STC_COUNT_OF(splits); s++) {
        StcBox sides[2] = {stc_empty_box(), stc_empty_box()};
        for (int i = 0; i < 5; i++)
            sides[splits[s] >> i & 1] = stc_box_union(sides[splits[s] >> i & 1], branches[i].box);
        float cost = stc_box_area(&sides[0]) + stc_box_area(&sides[1]);
        best = cost < least ? splits[s] : best;
        least = stc_minf(cost, least);
    }
    return best;
}

/* Shares a full node's branches and one more between it and a new node, which it returns. */
static uint32_t split(const StcForest *forest, StcTree *tree, uint32_t index, Branch extra) {
    Branch branches[5] = {[4] = extra};
    for (uint32_t lane = 0; lane < 4; lane++) branches[lane] = branch_at(&tree->nodes.items[index], lane);
    uint32_t leaving = choose_split(branches), sibling = new_node(tree);
    blank_node(&tree->nodes.items[index]);
    for (int i = 0; i < 5; i++) append(forest, tree, leaving >> i & 1 ? sibling : index, branches[i]);
    return sibling;
}

bool stc_tree_insert(StcForest *forest, StcTree *tree, uint32_t id, const StcBox *box) {
    if (tree->leaves == 0 || tree->height >= STC_DYNAMIC_TREE_MAX_HEIGHT) {
        return stc_tree_rebuild(forest, tree, &(StcTreeItem){.box = *box, .id = id}, 1, true);
    }
    if (!stc_array_make_room(forest->allocator, &tree->nodes, tree->height + 1)) return false;
    Branch branch = {*box, STC_LEAF | id};
    uint32_t index = choose_node(tree, box);
    while (tree->nodes.items[index].count == 4) {
        branch = branch_to(tree, split(forest, tree, index, branch));
        if (index == tree->root) {
            tree->root = new_node(tree);
            tree->height++;
            append(forest, tree, tree->root, branch_to(tree, index));
        } else {
            attach(forest, tree, tree->nodes.items[index].parent, branch_to(tree, index));
        }
        index = tree->nodes.items[index].parent / 4;
    }
    append(forest, tree, index, branch);
    refit_ancestors(tree, index);
    tree->leaves++;
    return true;
}

void stc_tree_remove(StcForest *forest, StcTree *tree, uint32_t id) {
    uint32_t at = forest->lane_of.items[id], index = at / 4;
    forest->lane_of.items[id] = STC_NONE;
    if (--tree->leaves == 0) {
        stc_tree_free(forest->allocator, tree);
        return;
    }
    StcNode *node = &tree->nodes.items[index];
    uint32_t last = --node->count;
    if (at % 4 != last) attach(forest, tree, at, branch_at(node, last));
    blank_lane(node, last);
    /* The boxes above stay as roomy as they were, until an insertion passes by: many may wake in one round. */
    if (node->count > 1) return;
    if (index != tree->root) {
        attach(forest, tree, node->parent, branch_at(node, 0));
        free_node(tree, index);
    } else if (!(node->child[0] & STC_LEAF)) {
        tree->root = node->child[0];
        tree->nodes.items[tree->root].parent = STC_NONE;
        tree->height--;
        free_node(tree, index);
    }
}

bool stc_tree_nudge(const StcForest *forest, StcTree *tree, uint32_t id, const StcBox *box) {
    uint32_t at = forest->lane_of.items[id];
    StcNode *node = &tree->nodes.items[at / 4];
    if (node->parent != STC_NONE) {
        StcBox room = stc_lane_box(&tree->nodes.items[node->parent / 4], node->parent % 4);
        if (!stc_box_holds(&room, box)) return false;
    }
    stc_set_lane_box(node, at % 4, box);
    return true;
}

static void list_leaves(const StcTree *tree, StcTreeItem *items) {
    for (uint32_t index = 0; index < tree->nodes.count; index++) {
        const StcNode *node = &tree->nodes.items[index];
        for (uint32_t lane = 0; lane < node->count; lane++) {
            if (!(node->child[lane] & STC_LEAF)) continue;
            *items++ = (StcTreeItem){.box = stc_lane_box(node, lane), .id = stc_leaf_id(node->child[lane])};
        }
    }
}

/* The builder's leaves are places in `items`; ours are ids. */
static void name_leaves(const StcForest *forest, const StcNodes *nodes, const StcTreeItem *items) {
    for (uint32_t index = 0; index < nodes->count; index++) {
        StcNode *node = &nodes->items[index];
        for (uint32_t lane = 0; lane < node->count; lane++) {
            if (!(node->child[lane] & STC_LEAF)) continue;
            uint32_t id = items[stc_leaf_id(node->child[lane]) >> 2].id;
            node->child[lane] = STC_LEAF | id;
            forest->lane_of.items[id] = 4 * index + lane;
        }
    }
}

bool stc_tree_rebuild(StcForest *forest, StcTree *tree, const StcTreeItem *items, uint32_t count, bool keep) {
    uint32_t total = count + (keep ? tree->leaves : 0);
    StcTreeItem *all = stc_allocate(forest->allocator, total, sizeof *all);
    if (!all) return false;
    memcpy(all, items, count * sizeof *all);
    if (keep) list_leaves(tree, all + count);
    StcNodes nodes = {0};
    uint32_t height = stc_tree_build(forest->allocator, &nodes, all, total, 1);
    if (height > 0) {
        name_leaves(forest, &nodes, all);
        stc_tree_free(forest->allocator, tree);
        *tree = (StcTree){.nodes = nodes, .leaves = total, .height = height};
    } else {
        stc_array_free(forest->allocator, &nodes);
    }
    stc_release(forest->allocator, all, total, sizeof *all);
    return height > 0;
}

void stc_tree_free(StcAllocator *allocator, StcTree *tree) {
    stc_array_free(allocator, &tree->nodes);
    *tree = (StcTree){0};
}
