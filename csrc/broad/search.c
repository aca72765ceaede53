/* Searches for one box, cast or point. */
#include "broad/strategies.h"
#include "broad/tree_walk.h"

/* The first stretch of a walk is this much longer than the median way that recent searches had to go. */
#define STRETCH_MARGIN 2.0f

static void visit_lanes(const StcNode *four, const void *probe, StcMeasure *measure, StcSearch *search) {
    StcF4 nearness;
    uint32_t lanes = measure(probe, four, stc_walk_limit(search), &nearness) & ((1u << four->count) - 1);
    for (; lanes; lanes &= lanes - 1) search->visit(search, four->child[stc_lowest_bit(lanes)]);
}

/* Tiles of solid terrain are many, and unbounded only downwards. */
static STC_NOINLINE void look_at_unbounded(const StcItems *items, const void *probe, StcMeasure *measure,
                                           StcSearch *search) {
    for (uint32_t next = 0; next < items->count;) {
        StcNode four = {0};
        for (; four.count < 4 && next < items->count; next++) {
            stc_set_lane_box(&four, four.count, &items->items[next].box);
            four.child[four.count++] = items->items[next].id;
        }
        visit_lanes(&four, probe, measure, search);
    }
}

static void look_among(const StcBroad *broad, const void *probe, StcMeasure *measure, StcSearch *search) {
    for (uint32_t next = 0; next < search->among_count;) {
        StcNode four = {0};
        for (uint32_t group = 0; four.count < 4 && next < search->among_count; next++) {
            StcBox box;
            if (!stc_broad_get_box(broad, search->among[next], &box, &group)) continue;
            stc_set_lane_box(&four, four.count, &box);
            four.child[four.count++] = search->among[next];
        }
        visit_lanes(&four, probe, measure, search);
    }
}

static float towards_median(float median, double sample) {
    static const float steps[] = {1 / 1.1f, 1.1f};
    return stc_minf(stc_maxf(median * steps[sample > median], 1e-3f), 1e6f);
}

/* `usual` is that way, and `length` what a limit of 1 stands for. Neither changes what is found. */
STC_INLINE bool walk_groups(StcBroad *broad, const void *probe, StcMeasure *measure, float *usual, float length,
                            StcSearch *search) {
    if (STC_UNLIKELY(search->among)) {
        look_among(broad, probe, measure, search);
        return true;
    }
    double first_limit = search->limit;
    uint32_t groups = broad->groups.count;
    float stretch = usual && search->narrows ? stc_minf(STRETCH_MARGIN * *usual / length, INFINITY) : INFINITY;
    for (uint32_t i = 0; i < groups; i++) {
        StcGroup *group = &broad->groups.items[i];
        if (search->choosy && !group->wanted) continue;
        if (!stc_index_update(broad, group)) return false;
        const StcItems *unbounded = &group->unbounded.items;
        if (unbounded->count == 1) search->visit(search, unbounded->items[0].id);
        if (unbounded->count > 1) look_at_unbounded(unbounded, probe, measure, search);
        const StcTree *trees[] = {&group->resting, &group->index.tree};
        for (size_t t = 0; t < STC_COUNT_OF(trees); t++) {
            if (trees[t]->leaves > 0) stc_walk_tree(trees[t], probe, measure, stretch, search);
        }
    }
    /* A short search that found nothing does not tell how far it would have had to go. */
    if (usual && search->narrows && (search->limit < first_limit || search->limit * length > *usual))
        *usual = towards_median(*usual, search->limit * length);
    return true;
}

static inline uint32_t measure_box(const void *probe, const StcNode *node, float limit, StcF4 *nearness) {
    (void)limit;
    *nearness = stc_f4_splat(0);
    return stc_lanes_overlapping(node, probe);
}

bool stc_broad_search_box(StcBroad *broad, const StcBox *box, StcSearch *search) {
    return walk_groups(broad, box, measure_box, NULL, 1, search);
}

typedef struct {
    StcF4 front[3], back[3], inverse[3]; /* the box's leading and trailing sides, and 1 / move */
    StcF4 slack_inverse[3];              /* the last, times STC_SEARCH_SLACK */
    size_t first[3], last[3];            /* where in a node the sides lie that it meets first, and last */
} BoxCast;

static inline uint32_t measure_cast(const void *probe, const StcNode *node, float limit, StcF4 *nearness) {
    const BoxCast *cast = probe;
    StcF4 enter = stc_f4_splat(0), leave = stc_f4_splat(limit * STC_SEARCH_SLACK);
    for (int k = 0; k < 3; k++) {
        StcF4 near_side = stc_f4_load((const float *)((const char *)node + cast->first[k]));
        StcF4 far_side = stc_f4_load((const float *)((const char *)node + cast->last[k]));
        /* Sliding exactly along a side gives a NaN, which these ignore. */
        enter = stc_f4_max(stc_f4_mul(stc_f4_sub(near_side, cast->front[k]), cast->inverse[k]), enter);
        leave = stc_f4_min(stc_f4_mul(stc_f4_sub(far_side, cast->back[k]), cast->slack_inverse[k]), leave);
    }
    *nearness = enter;
    return stc_m4_bits(stc_f4_le(enter, leave));
}

bool stc_broad_search_cast(StcBroad *broad, const StcBox *start, StcDvec move, StcSearch *search) {
    /* Without a branch on the signs, which would be mispredicted half the time. */
    StcF4 inverse = stc_f4_div(stc_f4_splat(1), stc_f4_set((float)move.x, (float)move.y, (float)move.z, 1));
    StcM4 falling = stc_f4_lt(inverse, stc_f4_splat(0));
    StcCorners box = stc_corners_of(*start);
    BoxCast cast;
    stc_f4_spread(inverse, cast.inverse);
    stc_f4_spread(stc_f4_mul(inverse, stc_f4_splat(STC_SEARCH_SLACK)), cast.slack_inverse);
    stc_f4_spread(stc_f4_select(falling, box.min, box.max), cast.front);
    stc_f4_spread(stc_f4_select(falling, box.max, box.min), cast.back);
    for (size_t k = 0; k < 3; k++) {
        size_t turned = (stc_m4_bits(falling) >> k & 1) * offsetof(StcNode, max);
        cast.first[k] = k * sizeof(float[4]) + turned;
        cast.last[k] = k * sizeof(float[4]) + offsetof(StcNode, max) - turned;
    }
    return walk_groups(broad, &cast, measure_cast, &broad->usual_cast, (float)stc_sum_of_sizes(move), search);
}

static inline uint32_t measure_distance(const void *probe, const StcNode *node, float limit, StcF4 *nearness) {
    const vec3s *point = probe;
    StcF4 squares = stc_f4_splat(0);
    for (int k = 0; k < 3; k++) {
        StcF4 at = stc_f4_splat(point->raw[k]);
        StcF4 gap = stc_f4_max(stc_f4_sub(stc_f4_load(node->min[k]), at), stc_f4_sub(at, stc_f4_load(node->max[k])));
        gap = stc_f4_min(stc_f4_max(gap, stc_f4_splat(0)), stc_f4_splat(1e18f));
        squares = stc_f4_add(squares, stc_f4_mul(gap, gap));
    }
    StcF4 distance = stc_f4_sqrt(squares);
    *nearness = distance;
    return stc_m4_bits(stc_f4_le(distance, stc_f4_splat(limit)));
}

bool stc_broad_search_near(StcBroad *broad, vec3s point, StcSearch *search) {
    return walk_groups(broad, &point, measure_distance, &broad->usual_distance, 1, search);
}
