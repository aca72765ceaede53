/* Top down: a node's run of items is cut in two, and the pieces again, until its four lanes are used. */
#include "base/tree.h"

enum {
    BINS = 16,
    SAMPLES = 192,   /* a longer run is judged by about this many of its items */
    SORTED_RUN = 32, /* up to this, every cut along one axis is tried */
    /* From this level on runs are just quartered, which reaches single items within 16 more. */
    LAST_FREE_LEVEL = STC_TREE_MAX_DEPTH - 17
};

/* A box in the first three lanes. */
typedef struct {
    StcF4 min, max;
} Extent;

typedef struct {
    Extent box, centers;
    uint32_t first, count;
} Run;

typedef struct {
    Run run;
    uint32_t node, parent, level;
} Task;

typedef struct {
    StcTreeItem *items;
    uint32_t leaf_size;
    StcF4 unit; /* brings the present node's size to at most 1, so that no area overflows */
} TreeBuilder;

STC_INLINE Extent no_extent(void) { return (Extent){stc_f4_splat(INFINITY), stc_f4_splat(-INFINITY)}; }
STC_INLINE Extent join(Extent a, Extent b) { return (Extent){stc_f4_min(a.min, b.min), stc_f4_max(a.max, b.max)}; }

STC_INLINE Extent extent_of(const StcTreeItem *item) {
    const float *numbers = (const float *)item;
    /* Read as a float, the id after the box is a denormal, which is slow. */
    StcM4 used = stc_f4_lt(stc_f4_set(0, 0, 0, 1), stc_f4_splat(1));
    return (Extent){stc_f4_load(numbers), stc_f4_select(used, stc_f4_load(numbers + 3), stc_f4_splat(0))};
}

/* At half scale, so that the difference of any two is finite. */
STC_INLINE StcF4 center_of(Extent box) {
    StcF4 quarter = stc_f4_splat(0.25f);
    return stc_f4_add(stc_f4_mul(box.min, quarter), stc_f4_mul(box.max, quarter));
}

STC_INLINE float position_along(const StcTreeItem *item, uint32_t axis) {
    return item->box.min.raw[axis] * 0.25f + item->box.max.raw[axis] * 0.25f;
}

/* The padding tells apart boxes that have no area, such as points on a line. */
STC_INLINE float area_of(const TreeBuilder *builder, Extent box) {
    StcF4 size = stc_f4_sub(stc_f4_mul(box.max, builder->unit), stc_f4_mul(box.min, builder->unit));
    size = stc_f4_add(size, stc_f4_splat(1e-4f));
    float faces[4];
    stc_f4_store(faces, stc_f4_mul(size, stc_f4_yzx(size)));
    return faces[0] + faces[1] + faces[2];
}

static uint32_t widest_axis(Extent box) {
    float size[4];
    stc_f4_store(size, stc_f4_sub(box.max, box.min));
    uint32_t axis = size[1] > size[0];
    return size[2] > size[axis] ? 2 : axis;
}

static StcF4 unit_for(Extent box) {
    float size[4];
    StcF4 half = stc_f4_splat(0.5f);
    stc_f4_store(size, stc_f4_sub(stc_f4_mul(box.max, half), stc_f4_mul(box.min, half)));
    return stc_f4_splat(0.5f / stc_maxf(stc_maxf(size[0], size[1]), stc_maxf(size[2], 1e-15f)));
}

STC_INLINE Run measure_items(const TreeBuilder *builder, uint32_t first, uint32_t count) {
    Run run = {no_extent(), no_extent(), first, count};
    for (uint32_t i = first; i < first + count; i++) {
        Extent box = extent_of(&builder->items[i]);
        StcF4 center = center_of(box);
        run.box = join(run.box, box);
        run.centers = join(run.centers, (Extent){center, center});
    }
    return run;
}

STC_INLINE uint32_t leaves_in(const TreeBuilder *builder, uint32_t count) {
    return builder->leaf_size == 1 ? count : (count + builder->leaf_size - 1) / builder->leaf_size;
}

/* Leaves and nodes cost the same however few they hold, so cheap cuts are those that fill them. */
STC_INLINE float cost_of(const TreeBuilder *builder, uint32_t count) {
    uint32_t leaves = leaves_in(builder, count);
    return (float)(leaves + (leaves > 1 ? (leaves + 3) / 4 * 8 : 4));
}

/* By counting each item's rank, which needs no branch. */
static void sort_along(StcTreeItem *items, uint32_t count, uint32_t axis) {
    float keys[SORTED_RUN + 3];
    StcTreeItem unsorted[SORTED_RUN];
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = position_along(&items[i], axis);
        unsorted[i] = items[i];
    }
    keys[count] = keys[count + 1] = keys[count + 2] = INFINITY;
    uint8_t ties[SORTED_RUN] = {0};
    for (uint32_t i = 0; i < count; i += 4) {
        StcF4 mine = stc_f4_load(keys + i), zero = stc_f4_splat(0), below = zero;
        for (uint32_t j = 0; j < count; j++) {
            below = stc_f4_add(below, stc_f4_select(stc_f4_lt(stc_f4_splat(keys[j]), mine), stc_f4_splat(1), zero));
        }
        int32_t ranks[4];
        stc_f4_store_truncated(ranks, below);
        for (uint32_t j = i; j < stc_minu(i + 4, count); j++) items[ranks[j - i] + ties[ranks[j - i]]++] = unsorted[j];
    }
}

/* The cut_ functions reorder a run and return how many items go to its first piece. */
static uint32_t cut_sorted(const TreeBuilder *builder, const Run *run) {
    StcTreeItem *items = builder->items + run->first;
    sort_along(items, run->count, widest_axis(run->centers));
    float after[SORTED_RUN];
    Extent box = no_extent();
    for (uint32_t i = run->count - 1; i > 0; i--) {
        box = join(box, extent_of(&items[i]));
        after[i] = area_of(builder, box) * cost_of(builder, run->count - i);
    }
    uint32_t best = 1;
    float least = INFINITY;
    box = no_extent();
    for (uint32_t i = 1; i < run->count; i++) {
        box = join(box, extent_of(&items[i - 1]));
        /* Among equal cuts, the most even. */
        float uneven = 1 + 1e-4f * fabsf((float)(2 * i) - (float)run->count);
        float cost = (area_of(builder, box) * cost_of(builder, i) + after[i]) * uneven;
        best = cost < least ? i : best;
        least = stc_minf(cost, least);
    }
    return best;
}

static uint32_t cut_at(const TreeBuilder *builder, const Run *run, uint32_t axis, float key) {
    StcTreeItem *items = builder->items + run->first;
    uint32_t below = 0;
    for (uint32_t i = 0; i < run->count; i++) {
        uint32_t goes_first = position_along(&items[i], axis) <= key;
        STC_SWAP(StcTreeItem, items[i], items[below]);
        below += goes_first;
    }
    return below;
}

typedef struct {
    Extent boxes[BINS];
    uint32_t counts[BINS];
} Bins;

static void fill_bins(const TreeBuilder *builder, const Run *run, Bins bins[3]) {
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < BINS; i++) {
            bins[k].boxes[i] = no_extent();
            bins[k].counts[i] = 0;
        }
    }
    StcF4 width = stc_f4_max(stc_f4_sub(run->centers.max, run->centers.min), stc_f4_splat(1e-30f));
    StcF4 scale = stc_f4_div(stc_f4_splat(BINS - 0.001f), width);
    uint32_t stride = run->count / SAMPLES | 1;
    for (uint32_t i = stride / 2; i < run->count; i += stride) {
        Extent box = extent_of(&builder->items[run->first + i]);
        int32_t bin[4];
        stc_f4_store_truncated(bin, stc_f4_mul(stc_f4_sub(center_of(box), run->centers.min), scale));
        for (int k = 0; k < 3; k++) {
            bins[k].boxes[bin[k]] = join(bins[k].boxes[bin[k]], box);
            bins[k].counts[bin[k]]++;
        }
    }
}

/* How many bins go first in the best cut, if that costs less than *least; otherwise 0. */
static uint32_t best_border(const TreeBuilder *builder, const Bins *bins, float *least) {
    float after[BINS];
    Extent box = no_extent();
    uint32_t count = 0, best = 0;
    for (uint32_t i = BINS - 1; i > 0; i--) {
        box = join(box, bins->boxes[i]);
        count += bins->counts[i];
        after[i] = count ? area_of(builder, box) * (float)count : INFINITY;
    }
    box = no_extent();
    count = 0;
    for (uint32_t i = 1; i < BINS; i++) {
        box = join(box, bins->boxes[i - 1]);
        count += bins->counts[i - 1];
        float cost = count ? area_of(builder, box) * (float)count + after[i] : INFINITY;
        best = cost < *least ? i : best;
        *least = stc_minf(cost, *least);
    }
    return best;
}

static uint32_t cut_binned(const TreeBuilder *builder, const Run *run) {
    Bins bins[3];
    fill_bins(builder, run, bins);
    /* If all the samples share a bin, this cut sheds the outliers that they missed. */
    uint32_t axis = widest_axis(run->centers), border = BINS / 2;
    float least = INFINITY, low[4], high[4];
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t found = best_border(builder, &bins[k], &least);
        if (!found) continue;
        axis = k;
        border = found;
    }
    stc_f4_store(low, run->centers.min);
    stc_f4_store(high, run->centers.max);
    return cut_at(builder, run, axis, low[axis] + (high[axis] - low[axis]) * ((float)border / BINS));
}

static uint32_t cut_evenly(const TreeBuilder *builder, const Run *run) {
    uint32_t leaves = leaves_in(builder, run->count);
    return (leaves > 4 ? (leaves + 3) / 8 * 4 : leaves / 2) * builder->leaf_size;
}

/* Which piece to cut next, or STC_NONE. Those that need more than one node go first, the largest of them first; then
 * one whose leaves fit the spare lanes, which saves its node. */
static uint32_t next_piece(const TreeBuilder *builder, const Run *pieces, uint32_t count, bool by_count) {
    uint32_t best = STC_NONE;
    float most = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t leaves = leaves_in(builder, pieces[i].count);
        if (leaves < 2) continue;
        float rank = leaves > 4 ? 1e20f : (leaves - 1 <= 4 - count ? 1e10f : 1);
        float worth = by_count ? (float)leaves : rank * area_of(builder, pieces[i].box);
        if (best != STC_NONE && worth <= most) continue;
        best = i;
        most = worth;
    }
    return best;
}

static uint32_t divide(TreeBuilder *builder, const Task *task, Run pieces[4]) {
    uint32_t count = 0;
    if (builder->leaf_size == 1 && task->run.count <= 4) {
        for (; count < task->run.count; count++) pieces[count] = measure_items(builder, task->run.first + count, 1);
        return count;
    }
    bool too_deep = task->level >= LAST_FREE_LEVEL;
    builder->unit = unit_for(task->run.box);
    pieces[count++] = task->run;
    while (count < 4) {
        uint32_t index = next_piece(builder, pieces, count, too_deep);
        if (index == STC_NONE) break;
        Run run = pieces[index];
        uint32_t cut = 0;
        if (!too_deep) cut = run.count <= SORTED_RUN ? cut_sorted(builder, &run) : cut_binned(builder, &run);
        if (cut == 0 || cut == run.count) cut = cut_evenly(builder, &run);
        pieces[index] = measure_items(builder, run.first, cut);
        pieces[count++] = measure_items(builder, run.first + cut, run.count - cut);
    }
    return count;
}

static void set_boxes(StcNode *node, const Run *pieces, uint32_t count) {
    StcF4 min[4], max[4];
    for (uint32_t lane = 0; lane < 4; lane++) {
        Extent box = lane < count ? pieces[lane].box : no_extent();
        min[lane] = box.min;
        max[lane] = box.max;
    }
    stc_f4_transpose(min);
    stc_f4_transpose(max);
    for (int k = 0; k < 3; k++) {
        stc_f4_store(node->min[k], min[k]);
        stc_f4_store(node->max[k], max[k]);
    }
}

uint32_t stc_tree_build(StcAllocator *allocator, StcNodes *nodes, StcTreeItem *items, uint32_t count,
                        uint32_t leaf_size) {
    TreeBuilder builder = {.items = items, .leaf_size = leaf_size};
    if (!stc_array_reserve(allocator, nodes, (size_t)leaves_in(&builder, count) * 3 / 7 + 1)) return 0;
    Task tasks[3 * STC_TREE_MAX_DEPTH + 1];
    uint32_t waiting = 0, levels = 0;
    tasks[waiting++] = (Task){measure_items(&builder, 0, count), 0, STC_NONE, 1};
    nodes->count = 1;
    while (waiting > 0) {
        Task task = tasks[--waiting];
        Run pieces[4];
        StcNode node = {.child = {STC_NONE, STC_NONE, STC_NONE, STC_NONE}, .parent = task.parent};
        node.count = divide(&builder, &task, pieces);
        set_boxes(&node, pieces, node.count);
        for (uint32_t lane = 0; lane < node.count; lane++) {
            const Run *piece = &pieces[lane];
            if (piece->count <= leaf_size) {
                node.child[lane] = STC_LEAF | piece->first << 2 | (piece->count - 1);
                continue;
            }
            if (!stc_array_make_room(allocator, nodes, 1)) return 0;
            node.child[lane] = nodes->count++;
            tasks[waiting++] = (Task){*piece, node.child[lane], 4 * task.node + lane, task.level + 1};
        }
        nodes->items[task.node] = node;
        levels = stc_maxu(levels, task.level);
    }
    return levels;
}
