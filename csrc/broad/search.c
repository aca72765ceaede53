/* Searches for one box, cast or point: depth first, and the nearest child first, so that a hit cuts the rest short. */
#include "broad/strategies.h"

/* Covers the rounding of a distance or fraction worked out in float32. */
#define SLACK (1 + 8 * FLT_EPSILON)

/* Returns a bit for each lane that comes within `limit`, and writes how near each comes. */
typedef uint32_t Measure(const void *probe, const StcNode *node, float limit, float nearness[4]);

typedef struct {
    uint32_t child;
    float nearness;
} Pending;

static float limit_of(const StcSearch *search) { return (float)stc_min(search->limit, 1e30) * SLACK; }

STC_INLINE void walk_tree(const StcTree *tree, const void *probe, Measure *measure, StcSearch *search) {
    Pending stack[3 * STC_DYNAMIC_TREE_MAX_HEIGHT + 4];
    uint32_t count = 0;
    float limit = limit_of(search);
    if (tree->leaves > 0) stack[count++] = (Pending){tree->root, 0};
    while (count > 0) {
        Pending next = stack[--count];
        if (next.nearness > limit) continue;
        if (next.child & STC_LEAF) {
            search->visit(search, stc_leaf_id(next.child));
            limit = limit_of(search);
            continue;
        }
        const StcNode *node = &tree->nodes.items[next.child];
        float nearness[4];
        uint32_t base = count, lanes = measure(probe, node, limit, nearness) & ((1u << node->count) - 1);
        for (; lanes; lanes &= lanes - 1) {
            uint32_t lane = stc_lowest_bit(lanes), at = count++;
            for (; at > base && stack[at - 1].nearness < nearness[lane]; at--) stack[at] = stack[at - 1];
            stack[at] = (Pending){node->child[lane], nearness[lane]};
        }
    }
}

STC_INLINE bool walk_groups(StcBroad *broad, const void *probe, Measure *measure, StcSearch *search) {
    for (uint32_t i = 0; i < broad->groups.count; i++) {
        StcGroup *group = &broad->groups.items[i];
        if (search->choosy && !group->wanted) continue;
        if (!stc_index_update(broad, group)) return false;
        for (uint32_t j = 0; j < group->unbounded.items.count; j++)
            search->visit(search, group->unbounded.items.items[j].id);
        const StcTree *trees[] = {&group->resting, &group->index.tree};
        for (size_t t = 0; t < STC_COUNT_OF(trees); t++) walk_tree(trees[t], probe, measure, search);
    }
    return true;
}

static inline uint32_t measure_box(const void *probe, const StcNode *node, float limit, float nearness[4]) {
    (void)limit;
    stc_f4_store(nearness, stc_f4_splat(0));
    return stc_lanes_overlapping(node, probe);
}

bool stc_broad_search_box(StcBroad *broad, const StcBox *box, StcSearch *search) {
    return walk_groups(broad, box, measure_box, search);
}

typedef struct {
    StcF4 front[3], back[3], inverse[3]; /* the box's leading and trailing sides, and 1 / move */
    bool falling[3];
} Cast;

static inline uint32_t measure_cast(const void *probe, const StcNode *node, float limit, float nearness[4]) {
    const Cast *cast = probe;
    StcF4 enter = stc_f4_splat(0), leave = stc_f4_splat(limit);
    for (int k = 0; k < 3; k++) {
        StcF4 near_side = stc_f4_load(cast->falling[k] ? node->max[k] : node->min[k]);
        StcF4 far_side = stc_f4_load(cast->falling[k] ? node->min[k] : node->max[k]);
        /* Sliding exactly along a side gives a NaN, which these ignore. */
        enter = stc_f4_max(stc_f4_mul(stc_f4_sub(near_side, cast->front[k]), cast->inverse[k]), enter);
        leave = stc_f4_min(stc_f4_mul(stc_f4_sub(far_side, cast->back[k]), cast->inverse[k]), leave);
    }
    stc_f4_store(nearness, enter);
    return stc_m4_bits(stc_f4_le(enter, stc_f4_mul(leave, stc_f4_splat(SLACK))));
}

bool stc_broad_search_cast(StcBroad *broad, const StcBox *start, StcDvec move, StcSearch *search) {
    Cast cast;
    for (int k = 0; k < 3; k++) {
        float inverse = 1 / (float)move.raw[k];
        cast.falling[k] = inverse < 0;
        cast.inverse[k] = stc_f4_splat(inverse);
        cast.front[k] = stc_f4_splat(inverse < 0 ? start->min.raw[k] : start->max.raw[k]);
        cast.back[k] = stc_f4_splat(inverse < 0 ? start->max.raw[k] : start->min.raw[k]);
    }
    return walk_groups(broad, &cast, measure_cast, search);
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
    return walk_groups(broad, &point, measure_distance, search);
}
