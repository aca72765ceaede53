/* The broad phase's invariants, for builds with STC_VALIDATE. Nothing here allocates. */
#include "broad/broad.h"

#ifdef STC_VALIDATE

static const char *find_list_fault(const StcBroad *broad, uint32_t group, const StcBoxList *list, uint32_t residence) {
    if (list->changed > list->items.count) return "a list has more changed boxes than boxes";
    for (uint32_t i = 0; i < list->items.count; i++) {
        uint32_t id = list->items.items[i].id;
        if (id >= broad->proxies.count) return "a list holds an id that does not exist";
        StcProxy proxy = broad->proxies.items[id];
        if (proxy.residence != residence || proxy.group != group || proxy.index != i) {
            return "a listed box's proxy does not point back to it";
        }
    }
    return NULL;
}

typedef struct {
    const StcBroad *broad;
    const StcTree *tree;
    uint32_t group, residence; /* of its leaves */
    uint32_t leaves;           /* seen so far */
} TreeAudit;

static const char *find_leaf_fault(TreeAudit *audit, uint32_t id, uint32_t at) {
    if (id >= audit->broad->proxies.count) return "a tree holds an id that does not exist";
    StcProxy proxy = audit->broad->proxies.items[id];
    if (proxy.residence != audit->residence || proxy.group != audit->group) return "a box is in the wrong tree";
    audit->leaves++;
    return audit->broad->forest.lane_of.items[id] == at ? NULL : "lane_of does not find a leaf";
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the tree's height */
static const char *find_node_fault(TreeAudit *audit, uint32_t index, uint32_t parent, uint32_t depth) {
    const StcTree *tree = audit->tree;
    if (index >= tree->nodes.count) return "a tree refers to a node that does not exist";
    if (depth > tree->height || depth > STC_DYNAMIC_TREE_MAX_HEIGHT) return "a tree is deeper than its height";
    const StcNode *node = &tree->nodes.items[index];
    if (node->parent != parent) return "a node does not point back to its parent";
    if (node->count == 0 || node->count > 4) return "a node has no children, or too many";
    if (parent != STC_NONE) {
        StcBox room = stc_lane_box(&tree->nodes.items[parent / 4], parent % 4), bounds = stc_node_bounds(node);
        if (!stc_box_holds(&room, &bounds)) return "a node does not hold its children";
    }
    for (uint32_t lane = 0; lane < 4; lane++) {
        uint32_t child = node->child[lane], at = 4 * index + lane;
        if ((child == STC_NONE) != (lane >= node->count)) return "a node's used lanes do not come first";
        if (child == STC_NONE) continue;
        const char *fault = child & STC_LEAF ? find_leaf_fault(audit, stc_leaf_id(child), at)
                                             : find_node_fault(audit, child, at, depth + 1);
        if (fault) return fault;
    }
    return NULL;
}

static const char *find_tree_fault(const StcBroad *broad, uint32_t group, const StcTree *tree, uint32_t residence) {
    TreeAudit audit = {broad, tree, group, residence, 0};
    const char *fault = tree->leaves > 0 ? find_node_fault(&audit, tree->root, STC_NONE, 1) : NULL;
    if (fault) return fault;
    return audit.leaves == tree->leaves ? NULL : "a tree miscounts its leaves";
}

static const char *find_group_fault(const StcBroad *broad, uint32_t index) {
    const StcGroup *group = &broad->groups.items[index];
    const char *fault = group->wanted ? "a group is still wanted by a search" : NULL;
    if (!fault) fault = find_list_fault(broad, index, &group->moving, STC_MOVING);
    if (!fault) fault = find_list_fault(broad, index, &group->unbounded, STC_UNBOUNDED);
    if (!fault) fault = find_tree_fault(broad, index, &group->resting, STC_RESTING);
    return fault ? fault : find_tree_fault(broad, index, &group->index.tree, STC_MOVING);
}

/* Each box of a list or a tree points to a proxy of its own, so equal counts leave no proxy without a box. */
const char *stc_broad_find_fault(const StcBroad *broad) {
    if (broad->forest.lane_of.count != broad->proxies.count) return "lane_of and the proxies differ in length";
    uint32_t held = 0, leaves = 0, present = 0, lanes = 0;
    for (uint32_t i = 0; i < broad->groups.count; i++) {
        const char *fault = find_group_fault(broad, i);
        if (fault) return fault;
        const StcGroup *group = &broad->groups.items[i];
        held += group->resting.leaves + group->moving.items.count + group->unbounded.items.count;
        leaves += group->resting.leaves + group->index.tree.leaves;
    }
    for (uint32_t id = 0; id < broad->proxies.count; id++) {
        present += broad->proxies.items[id].residence != STC_ABSENT;
        lanes += broad->forest.lane_of.items[id] != STC_NONE;
    }
    if (present != held) return "a proxy has no box";
    if (lanes != leaves) return "lane_of has an entry for a box that is in no tree";
    return present == broad->population ? NULL : "the broad phase's population is wrong";
}

#endif
