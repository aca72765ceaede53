/* The tree over a group's moving boxes. A few moves are applied one by one, many by a refit, and a tree that refits
 * have made loose is built anew. */
#include "broad/strategies.h"

/* Moving one leaf costs about as much as refitting this many. */
enum { REFITS_PER_EDIT = 32 };

/* About log2, plus a constant. */
static uint32_t magnitude_of(float area) {
    uint32_t bits = 0;
    memcpy(&bits, &area, sizeof bits);
    return bits & INT32_MAX;
}

/* Fits every node round its children. Returns the looseness, the mean log2 of the nodes' areas: unlike their sum, one
 * far-off box cannot drown it. `order` has room for all nodes. */
static float refit(StcTree *tree, uint32_t *order) {
    uint32_t count = 1;
    order[0] = tree->root;
    for (uint32_t i = 0; i < count; i++) {
        const StcNode *node = &tree->nodes.items[order[i]];
        for (int lane = 0; lane < 4; lane++) {
            order[count] = node->child[lane];
            count += !(node->child[lane] & STC_LEAF);
        }
    }
    uint64_t magnitudes = 0;
    for (uint32_t i = count - 1; i > 0; i--) {
        const StcNode *node = &tree->nodes.items[order[i]];
        StcBox bounds = stc_node_bounds(node);
        stc_set_lane_box(&tree->nodes.items[node->parent / 4], node->parent % 4, &bounds);
        magnitudes += magnitude_of(stc_box_area(&bounds));
    }
    return count > 1 ? (float)((double)magnitudes / (count - 1) / (1 << 23)) : 0;
}

static bool measure_index(StcBroad *broad, StcTree *tree, float *looseness) {
    if (!stc_array_reserve(broad->forest.allocator, &broad->scratch.words, tree->nodes.count + 1)) return false;
    *looseness = refit(tree, broad->scratch.words.items);
    return true;
}

static bool rebuild(StcBroad *broad, StcGroup *group) {
    const StcItems *moving = &group->moving.items;
    broad->stats.boxes_built += moving->count;
    return stc_tree_rebuild(&broad->forest, &group->index.tree, moving->items, moving->count, false) &&
           measure_index(broad, &group->index.tree, &group->index.looseness);
}

static bool update_one(StcBroad *broad, StcTree *tree, const StcTreeItem *item) {
    if (broad->forest.lane_of.items[item->id] != STC_NONE) {
        if (stc_tree_nudge(&broad->forest, tree, item->id, &item->box)) return true;
        stc_tree_remove(&broad->forest, tree, item->id);
    }
    broad->stats.tree_edits++;
    return stc_tree_insert(&broad->forest, tree, item->id, &item->box);
}

static bool update_moved(StcBroad *broad, StcGroup *group) {
    for (const StcIds *moved = &group->index.moved; moved->count > 0; group->index.moved.count--) {
        StcProxy proxy = broad->proxies.items[moved->items[moved->count - 1]];
        if (proxy.residence != STC_MOVING || &broad->groups.items[proxy.group] != group) continue;
        if (!update_one(broad, &group->index.tree, &group->moving.items.items[proxy.index])) return false;
    }
    return true;
}

static bool update_all(StcBroad *broad, StcGroup *group) {
    const StcItems *moving = &group->moving.items;
    StcTree *tree = &group->index.tree;
    if (moving->count == 0) return true;
    if (moving->count - tree->leaves > moving->count / 4) return rebuild(broad, group);
    for (uint32_t i = 0; i < moving->count; i++) {
        uint32_t at = broad->forest.lane_of.items[moving->items[i].id];
        if (at != STC_NONE) stc_set_lane_box(&tree->nodes.items[at / 4], at % 4, &moving->items[i].box);
    }
    float looseness = 0;
    if (!measure_index(broad, tree, &looseness)) return false;
    if (looseness > group->index.looseness + 1) return rebuild(broad, group);
    for (uint32_t i = 0; tree->leaves < moving->count; i++) {
        const StcTreeItem *item = &moving->items[i];
        if (broad->forest.lane_of.items[item->id] == STC_NONE && !update_one(broad, tree, item)) return false;
    }
    return true;
}

bool stc_index_catch_up(StcBroad *broad, StcGroup *group) {
    StcMovingIndex *index = &group->index;
    if (!(index->tracking ? update_moved(broad, group) : update_all(broad, group))) return false;
    index->moved.count = 0;
    index->tracking = true;
    return stc_array_reserve(broad->forest.allocator, &index->moved, 1 + group->moving.items.count / REFITS_PER_EDIT);
}
