/* Searches for one box, cast or point. A short search goes level by level, which has few branches to mispredict and
 * lets the nodes' fetches overlap. A long one goes depth first, nearest child first, so that a hit cuts it short. */
#include "broad/strategies.h"

enum { MOST_LEVEL_NODES = 128, MOST_LEVEL_LEAVES = 24 };

/* Covers the rounding of a distance or fraction worked out in float32. */
#define SEARCH_SLACK (1 + 8 * FLT_EPSILON)

/* Returns a bit for each lane that comes within `limit`, and writes how near each comes. */
typedef uint32_t Measure(const void *probe, const StcNode *node, float limit, float nearness[4]);

typedef struct {
    uint32_t child;
    float nearness;
} Pending;

static float limit_of(const StcSearch *search) { return (float)stc_min(search->limit, 1e30) * SEARCH_SLACK; }

/* Keeps the entries from `base` on ordered, the nearest last. Returns the new count. */
STC_INLINE uint32_t push_lanes(Pending *stack, uint32_t base, uint32_t count, const StcNode *node, uint32_t lanes,
                               const float nearness[4]) {
    for (lanes &= (1u << node->count) - 1; lanes; lanes &= lanes - 1) {
        uint32_t lane = stc_lowest_bit(lanes), at = count++;
        for (; at > base && stack[at - 1].nearness < nearness[lane]; at--) stack[at] = stack[at - 1];
        stack[at] = (Pending){node->child[lane], nearness[lane]};
    }
    return count;
}

/* Not through `expect`, since a call would cost the walk its registers. */
STC_INLINE void fetch_record(const StcSearch *search, uint32_t leaf) {
    if (!search->records || leaf == STC_NONE) return;
    STC_PREFETCH((const char *)search->records + search->record_size * stc_leaf_id(leaf));
}

/* Puts the leaves within reach on the stack and returns how many, or STC_NONE if the search proves long. */
STC_INLINE uint32_t find_leaves(const StcTree *tree, const void *probe, Measure *measure, const StcSearch *search,
                                Pending *stack) {
    float limit = limit_of(search);
    uint32_t queue[MOST_LEVEL_NODES + 4], queued = 1, leaves = 0;
    queue[0] = tree->root;
    for (uint32_t i = 0; i < queued; i++) {
        const StcNode *node = &tree->nodes.items[queue[i]];
        float nearness[4];
        uint32_t lanes = measure(probe, node, limit, nearness), inner = lanes & ~stc_top_bits(node->child);
        uint32_t *end = queue + queued, added = stc_count_lanes(inner);
        stc_first_two_children(node, inner, &end[0], &end[1]);
        if (STC_UNLIKELY(added > 2)) stc_last_two_children(node, inner, &end[2], &end[3]);
        queued += added;
        stc_prefetch_node(&tree->nodes.items[end[0] & (0 - (uint32_t)(added > 0))]);
        stc_prefetch_node(&tree->nodes.items[queue[queued - 1]]);
        if (STC_UNLIKELY(lanes != inner)) {
            fetch_record(search, node->child[stc_lowest_bit(lanes ^ inner)]);
            leaves = push_lanes(stack, 0, leaves, node, lanes ^ inner, nearness);
        }
        if (STC_UNLIKELY(queued > MOST_LEVEL_NODES || leaves > MOST_LEVEL_LEAVES)) return STC_NONE;
    }
    return leaves;
}

/* `size` is any measure of how far the search reaches. The tree remembers the least that proved long. */
STC_INLINE void walk_tree(StcTree *tree, const void *probe, Measure *measure, float size, StcSearch *search) {
    Pending stack[3 * STC_DYNAMIC_TREE_MAX_HEIGHT + 4];
    float limit = limit_of(search);
    uint32_t count = STC_NONE;
    if (size * tree->caution < 1) {
        count = find_leaves(tree, probe, measure, search, stack);
        if (count == STC_NONE) tree->caution = 1.5f / stc_maxf(size, FLT_MIN * 4);
    } else if (size < INFINITY) {
        tree->caution *= 0.98f;
    }
    if (count == STC_NONE) {
        stack[0] = (Pending){tree->root, 0};
        count = 1;
    } else if (search->expect && count > 1) {
        for (uint32_t i = count; i-- > 0;) search->expect(search, stc_leaf_id(stack[i].child));
    }
    while (count > 0) {
        Pending next = stack[--count];
        if (next.nearness > limit) continue;
        if (next.child & STC_LEAF) {
            search->visit(search, stc_leaf_id(next.child));
            limit = limit_of(search);
        } else {
            const StcNode *node = &tree->nodes.items[next.child];
            float nearness[4];
            uint32_t lanes = measure(probe, node, limit, nearness);
            for (int lane = 0; lane < 4; lane++) {
                uint32_t is_wanted_node = (lanes >> lane & 1) & ~(node->child[lane] >> 31);
                stc_prefetch_node(&tree->nodes.items[node->child[lane] & (0 - is_wanted_node)]);
            }
            count = push_lanes(stack, count, count, node, lanes, nearness);
        }
    }
}

STC_INLINE bool walk_groups(StcBroad *broad, const void *probe, Measure *measure, float size, StcSearch *search) {
    for (uint32_t i = 0; i < broad->groups.count; i++) {
        StcGroup *group = &broad->groups.items[i];
        if (search->choosy && !group->wanted) continue;
        if (!stc_index_update(broad, group)) return false;
        const StcItems *unbounded = &group->unbounded.items;
        for (uint32_t j = 0; j < unbounded->count; j++) search->visit(search, unbounded->items[j].id);
        StcTree *trees[] = {&group->resting, &group->index.tree};
        for (size_t t = 0; t < STC_COUNT_OF(trees); t++) {
            if (trees[t]->leaves > 0) walk_tree(trees[t], probe, measure, size, search);
        }
    }
    return true;
}

static float size_of_search(const StcBox *box) {
    vec3s size = stc_box_size(box);
    return size.x + size.y + size.z;
}

static inline uint32_t measure_box(const void *probe, const StcNode *node, float limit, float nearness[4]) {
    (void)limit;
    stc_f4_store(nearness, stc_f4_splat(0));
    return stc_lanes_overlapping(node, probe);
}

bool stc_broad_search_box(StcBroad *broad, const StcBox *box, StcSearch *search) {
    return walk_groups(broad, box, measure_box, size_of_search(box), search);
}

typedef struct {
    StcF4 front[3], back[3], inverse[3]; /* the box's leading and trailing sides, and 1 / move */
    StcF4 slack_inverse[3];              /* the last, times SLACK */
    size_t first[3], last[3];            /* where in a node the sides lie that it meets first, and last */
} BoxCast;

static inline uint32_t measure_cast(const void *probe, const StcNode *node, float limit, float nearness[4]) {
    const BoxCast *cast = probe;
    StcF4 enter = stc_f4_splat(0), leave = stc_f4_splat(limit * SEARCH_SLACK);
    for (int k = 0; k < 3; k++) {
        StcF4 near_side = stc_f4_load((const float *)((const char *)node + cast->first[k]));
        StcF4 far_side = stc_f4_load((const float *)((const char *)node + cast->last[k]));
        /* Sliding exactly along a side gives a NaN, which these ignore. */
        enter = stc_f4_max(stc_f4_mul(stc_f4_sub(near_side, cast->front[k]), cast->inverse[k]), enter);
        leave = stc_f4_min(stc_f4_mul(stc_f4_sub(far_side, cast->back[k]), cast->slack_inverse[k]), leave);
    }
    stc_f4_store(nearness, enter);
    return stc_m4_bits(stc_f4_le(enter, leave));
}

bool stc_broad_search_cast(StcBroad *broad, const StcBox *start, StcDvec move, StcSearch *search) {
    /* Without a branch on the signs, which would be mispredicted half the time. */
    StcF4 inverse = stc_f4_div(stc_f4_splat(1), stc_f4_set((float)move.x, (float)move.y, (float)move.z, 1));
    StcM4 falling = stc_f4_lt(inverse, stc_f4_splat(0));
    StcCorners box = stc_corners_of(*start);
    BoxCast cast;
    stc_f4_spread(inverse, cast.inverse);
    stc_f4_spread(stc_f4_mul(inverse, stc_f4_splat(SEARCH_SLACK)), cast.slack_inverse);
    stc_f4_spread(stc_f4_select(falling, box.min, box.max), cast.front);
    stc_f4_spread(stc_f4_select(falling, box.max, box.min), cast.back);
    for (size_t k = 0; k < 3; k++) {
        size_t turned = (stc_m4_bits(falling) >> k & 1) * offsetof(StcNode, max);
        cast.first[k] = k * sizeof(float[4]) + turned;
        cast.last[k] = k * sizeof(float[4]) + offsetof(StcNode, max) - turned;
    }
    float size = size_of_search(start) + (float)stc_sum_of_sizes(move);
    return walk_groups(broad, &cast, measure_cast, size, search);
}

static inline uint32_t measure_distance(const void *probe, const StcNode *node, float limit, float nearness[4]) {
    const vec3s *point = probe;
    StcF4 squares = stc_f4_splat(0);
    for (int k = 0; k < 3; k++) {
        StcF4 at = stc_f4_splat(point->raw[k]);
        StcF4 gap = stc_f4_max(stc_f4_sub(stc_f4_load(node->min[k]), at), stc_f4_sub(at, stc_f4_load(node->max[k])));
        gap = stc_f4_min(stc_f4_max(gap, stc_f4_splat(0)), stc_f4_splat(1e18f));
        squares = stc_f4_add(squares, stc_f4_mul(gap, gap));
    }
    StcF4 distance = stc_f4_sqrt(squares);
    stc_f4_store(nearness, distance);
    return stc_m4_bits(stc_f4_le(distance, stc_f4_splat(limit)));
}

bool stc_broad_search_near(StcBroad *broad, vec3s point, StcSearch *search) {
    return walk_groups(broad, &point, measure_distance, INFINITY, search);
}
