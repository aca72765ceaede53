/* Crossing two groups: which of their boxes to compare, and by which strategy. */
#include "broad/strategies.h"

enum {
    LEAST_FOR_COLUMNS = 128,
    HANDFUL = 8,
    TREE_ROUNDS = 64, /* before a strategy that did not suit is tried again */
};

static StcSpan all_of(const StcBoxList *list) { return (StcSpan){list->items.items, list->items.count}; }
static StcSpan changed_of(const StcBoxList *list) { return (StcSpan){list->items.items, list->changed}; }

static StcSpan idle_of(const StcBoxList *list) {
    uint32_t count = list->items.count - list->changed;
    return (StcSpan){count ? list->items.items + list->changed : NULL, count};
}

/* For a handful of boxes against a list: planes, or too few moving boxes to be worth a structure. */
static StcCrossing scan(StcBroad *broad, StcSpan handful, StcSpan others, StcIdPairs *pairs) {
    for (uint32_t first = 0; first < handful.count && others.count > 0; first += 4) {
        StcNode four;
        for (uint32_t lane = 0; lane < 4; lane++) {
            const StcTreeItem *item = &handful.items[stc_minu(first + lane, handful.count - 1)];
            stc_set_lane_box(&four, lane, &item->box);
            four.child[lane] = item->id;
        }
        uint32_t used = (1u << stc_minu(handful.count - first, 4)) - 1;
        for (uint32_t i = 0; i < others.count; i++) {
            uint32_t lanes = stc_lanes_overlapping(&four, &others.items[i].box) & used;
            if (!lanes) continue;
            StcCrossing outcome = stc_room_for_pairs(broad, pairs, 4);
            if (outcome != STC_CROSSED) return outcome;
            for (; lanes; lanes &= lanes - 1) {
                stc_array_put(pairs, (StcIdPair){four.child[stc_lowest_bit(lanes)], others.items[i].id});
            }
        }
        broad->stats.box_tests += (uint64_t)others.count * stc_count_lanes(used);
    }
    return STC_CROSSED;
}

static StcCrossing cross_lists(StcBroad *broad, StcSpan a, StcSpan b, StcIdPairs *pairs) {
    if (a.count > b.count) STC_SWAP(StcSpan, a, b);
    bool are_few = a.count <= HANDFUL || (a.count <= 2 * HANDFUL && b.count <= LEAST_FOR_COLUMNS);
    return are_few ? scan(broad, a, b, pairs) : stc_cross_in_buckets(broad, a, b, pairs);
}

static StcCrossing cross_moving_flat(StcBroad *broad, const StcGroup *a, const StcGroup *b, StcIdPairs *pairs) {
    StcSpan changed = changed_of(&a->moving);
    StcCrossing outcome =
        a == b ? stc_cross_in_columns(broad, changed, pairs) : cross_lists(broad, changed, all_of(&b->moving), pairs);
    if (outcome != STC_CROSSED) return outcome;
    return cross_lists(broad, idle_of(&a->moving), changed_of(&b->moving), pairs);
}

/* Keeps, from `first` on, the pairs whose second box has not changed, and with `or_later` those with the ids in order.
 */
static void keep_pairs(const StcBroad *broad, StcIdPairs *pairs, uint32_t first, bool or_later) {
    uint32_t kept = first;
    for (uint32_t i = first; i < pairs->count; i++) {
        StcIdPair pair = pairs->items[i];
        pairs->items[kept] = pair;
        kept += (or_later && pair.a < pair.b) || !stc_broad_has_changed(broad, pair.b);
    }
    pairs->count = kept;
}

static StcCrossing cross_with_index(StcBroad *broad, StcSpan span, StcGroup *group, StcIdPairs *pairs) {
    if (span.count == 0) return STC_CROSSED;
    if (!stc_index_update(broad, group)) return STC_CROSSING_NO_MEMORY;
    return stc_cross_with_tree(broad, span, &group->index.tree, pairs);
}

static StcCrossing cross_own_moving_by_tree(StcBroad *broad, StcGroup *group, StcIdPairs *pairs) {
    if (idle_of(&group->moving).count == 0) {
        if (!stc_index_update(broad, group)) return STC_CROSSING_NO_MEMORY;
        return stc_cross_tree_with_itself(broad, &group->index.tree, pairs);
    }
    uint32_t first = pairs->count;
    StcCrossing outcome = cross_with_index(broad, changed_of(&group->moving), group, pairs);
    if (outcome == STC_CROSSED) keep_pairs(broad, pairs, first, true);
    return outcome;
}

/* `b` has no more moving boxes than `a`, so its tree is the cheaper to keep up. */
static StcCrossing cross_moving_by_tree(StcBroad *broad, StcGroup *a, StcGroup *b, StcIdPairs *pairs) {
    if (a == b) return cross_own_moving_by_tree(broad, a, pairs);
    StcCrossing outcome = cross_with_index(broad, changed_of(&a->moving), b, pairs);
    if (outcome != STC_CROSSED || idle_of(&a->moving).count == 0) return outcome;
    uint32_t first = pairs->count;
    outcome = cross_with_index(broad, changed_of(&b->moving), a, pairs);
    if (outcome == STC_CROSSED) keep_pairs(broad, pairs, first, false);
    return outcome;
}

static StcCrossing cross_moving(StcBroad *broad, StcGroup *a, StcGroup *b, StcIdPairs *pairs) {
    if (a->moving.items.count < b->moving.items.count) STC_SWAP(StcGroup *, a, b);
    if (b->moving.items.count == 0 || a->moving.changed + b->moving.changed == 0) return STC_CROSSED;
    a->crossed = b->crossed = true;
    if (a->tree_rounds == 0 && (a != b || a->moving.changed >= LEAST_FOR_COLUMNS)) {
        uint32_t known = pairs->count;
        StcCrossing outcome = cross_moving_flat(broad, a, b, pairs);
        if (outcome != STC_CROSSING_UNSUITED) return outcome;
        pairs->count = known;
        a->tree_rounds = TREE_ROUNDS;
        broad->stats.fallbacks++;
    }
    return cross_moving_by_tree(broad, a, b, pairs);
}

/* The changed boxes of `a` against the resting ones of `b`, and the unbounded ones of `a` against the moving boxes of
 * `b`. */
static StcCrossing cross_one_way(StcBroad *broad, StcGroup *a, const StcGroup *b, StcIdPairs *pairs) {
    StcCrossing outcome = stc_cross_with_resting(broad, a, (uint32_t)(b - broad->groups.items), pairs);
    if (outcome == STC_CROSSED) outcome = scan(broad, idle_of(&a->unbounded), changed_of(&b->moving), pairs);
    for (uint32_t i = 0; i < a->unbounded.changed && outcome == STC_CROSSED; i++) {
        /* A finite box, since an infinite one overlaps a tree's unused lanes too. */
        StcTreeItem item = a->unbounded.items.items[i];
        item.box = stc_finite_box(item.box);
        outcome = scan(broad, (StcSpan){&item, 1}, all_of(&b->moving), pairs);
        if (outcome == STC_CROSSED) outcome = stc_cross_with_tree(broad, (StcSpan){&item, 1}, &b->resting, pairs);
    }
    return outcome;
}

static StcCrossing cross_unbounded(StcBroad *broad, const StcGroup *a, const StcGroup *b, StcIdPairs *pairs) {
    StcSpan changed = changed_of(&a->unbounded), others = all_of(&b->unbounded);
    StcCrossing outcome = STC_CROSSED;
    for (uint32_t i = 0; i < changed.count && outcome == STC_CROSSED; i++) {
        if (a == b) others = (StcSpan){others.items + 1, others.count - 1};
        outcome = scan(broad, (StcSpan){&changed.items[i], 1}, others, pairs);
    }
    if (outcome != STC_CROSSED || a == b) return outcome;
    return scan(broad, changed_of(&b->unbounded), idle_of(&a->unbounded), pairs);
}

static bool has_changes(const StcGroup *group) { return group->moving.changed > 0 || group->unbounded.changed > 0; }

StcStatus stc_broad_find_pairs(StcBroad *broad, StcIdPairs *pairs) {
    StcCrossing outcome = STC_CROSSED;
    for (uint32_t i = 0; i < broad->crossings.count && outcome == STC_CROSSED; i++) {
        StcIdPair crossing = broad->crossings.items[i];
        StcGroup *a = &broad->groups.items[crossing.a], *b = &broad->groups.items[crossing.b];
        if (!has_changes(a) && !has_changes(b)) continue;
        outcome = cross_moving(broad, a, b, pairs);
        if (outcome == STC_CROSSED) outcome = cross_one_way(broad, a, b, pairs);
        if (outcome == STC_CROSSED && a != b) outcome = cross_one_way(broad, b, a, pairs);
        if (outcome == STC_CROSSED) outcome = cross_unbounded(broad, a, b, pairs);
    }
    if (outcome == STC_CROSSING_NO_MEMORY) return STC_OUT_OF_MEMORY;
    return pairs->count > STC_MAX_PAIRS ? STC_TOO_MANY_PAIRS : STC_OK;
}
