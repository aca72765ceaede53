/* One list against another, through buckets laid out for this one crossing. Each of the few is entered in every cell
 * where the low corner of one of the many could lie and overlap it. Each of the many then looks into one cell, so no
 * pair is found twice, and most find theirs empty. */
#include "broad/strategies.h"

enum { MOST_CELLS_ALONG = 1024, MOST_CELLS = 1 << 22, BOXES_AT_ONCE = 512, TESTS_PER_BOX = 12 };

typedef struct {
    StcF4 reach; /* the size of the largest of the many */
    StcF4 origin, scale, last;
    uint32_t stride_y, stride_z, cells;
    uint32_t *heads;    /* by cell: its first entry, or 0 */
    StcIdPair *entries; /* one of the few, and the next entry or 0 */
} Buckets;

/* Never decreases as the point grows, which is all that finding every pair depends on. */
STC_INLINE StcF4 steps_to(StcF4 point, StcF4 origin, StcF4 scale, StcF4 last) {
    return stc_f4_min(stc_f4_max(stc_f4_mul(stc_f4_sub(point, origin), scale), stc_f4_splat(0)), last);
}

static inline void locate(const Buckets *buckets, StcF4 point, int32_t cell[4]) {
    stc_f4_store_truncated(cell, steps_to(point, buckets->origin, buckets->scale, buckets->last));
}

static StcF4 largest_box_size(StcSpan span) {
    StcF4 largest[2] = {stc_f4_splat(0), stc_f4_splat(0)};
    for (size_t i = 0, half = span.count / 2; i < span.count - half; i++) {
        const StcTreeItem *item = &span.items[i], *other = item + half;
        largest[0] = stc_f4_max(largest[0], stc_f4_sub(stc_item_max(item), stc_item_min(item)));
        largest[1] = stc_f4_max(largest[1], stc_f4_sub(stc_item_max(other), stc_item_min(other)));
    }
    /* The subtraction may have rounded down. */
    return stc_f4_mul(stc_f4_max(largest[0], largest[1]), stc_f4_splat(1 + 4 * FLT_EPSILON));
}

static Buckets plan_buckets(StcSpan few, StcSpan many) {
    Buckets buckets = {.reach = largest_box_size(many)};
    StcF4 low = stc_f4_splat(INFINITY), high = stc_f4_splat(-INFINITY), sizes = stc_f4_splat(0);
    for (uint32_t i = 0; i < few.count; i++) {
        StcF4 min = stc_item_min(&few.items[i]), max = stc_item_max(&few.items[i]);
        low = stc_f4_min(low, min);
        high = stc_f4_max(high, max);
        sizes = stc_f4_add(sizes, stc_f4_sub(max, min));
    }
    buckets.origin = stc_f4_sub(low, buckets.reach);
    StcF4 mean_size = stc_f4_add(stc_f4_div(sizes, stc_f4_splat((float)few.count)), buckets.reach);
    /* A margin on each side leaves the outermost cells, which stand for all beyond, mostly empty. */
    buckets.origin = stc_f4_sub(buckets.origin, stc_f4_mul(mean_size, stc_f4_splat(0.5f)));
    StcF4 extent = stc_f4_add(stc_f4_sub(high, buckets.origin), stc_f4_mul(mean_size, stc_f4_splat(0.5f)));
    float lengths[4];
    stc_f4_store(lengths, stc_f4_sub(stc_f4_div(extent, mean_size), stc_f4_splat(1)));

    /* Finer cells turn more of the many away, but each of the few must be entered in more of them. */
    float ratio = (float)many.count / (float)few.count;
    float density = stc_minf(0.5f * sqrtf(sqrtf(ratio)), 3);
    uint32_t counts[3];
    stc_choose_cells(lengths, stc_minf(16 * (float)few.count + (float)many.count, MOST_CELLS), density,
                     MOST_CELLS_ALONG, counts);
    StcF4 along = stc_f4_set((float)counts[0], (float)counts[1], (float)counts[2], 1);
    buckets.scale = stc_f4_div(along, extent);
    buckets.last = stc_f4_sub(along, stc_f4_splat(1));
    buckets.stride_y = counts[0];
    buckets.stride_z = counts[0] * counts[1];
    buckets.cells = buckets.stride_z * counts[2];
    return buckets;
}

static StcCrossing enter_few(StcBroad *broad, Buckets *buckets, StcSpan few, size_t budget) {
    StcIdPairs *entries = &broad->scratch.links;
    entries->count = 1;
    for (uint32_t i = 0; i < few.count; i++) {
        int32_t from[4], to[4];
        locate(buckets, stc_f4_sub(stc_item_min(&few.items[i]), buckets->reach), from);
        locate(buckets, stc_item_max(&few.items[i]), to);
        size_t cells = 1;
        for (int k = 0; k < 3; k++) cells *= (size_t)to[k] - (size_t)from[k] + 1;
        if (entries->count + cells > budget) return STC_CROSSING_UNSUITED;
        if (!stc_array_make_room(broad->forest.allocator, entries, cells)) return STC_CROSSING_NO_MEMORY;
        uint32_t count = entries->count;
        for (int32_t z = from[2]; z <= to[2]; z++) {
            for (int32_t y = from[1]; y <= to[1]; y++) {
                uint32_t *row = buckets->heads + (size_t)z * buckets->stride_z + (size_t)y * buckets->stride_y;
                for (int32_t x = from[0]; x <= to[0]; x++) {
                    entries->items[count] = (StcIdPair){i, row[x]};
                    row[x] = count++;
                }
            }
        }
        entries->count = count;
    }
    buckets->entries = entries->items;
    return STC_CROSSED;
}

/* The cells of `count` boxes, as by `locate` but four at a time. Float32 holds every cell's number. */
static void locate_many(const Buckets *buckets, const StcTreeItem *items, uint32_t count, int32_t *cells) {
    StcF4 origin[3], scale[3], last[3];
    stc_f4_spread(buckets->origin, origin);
    stc_f4_spread(buckets->scale, scale);
    stc_f4_spread(buckets->last, last);
    StcF4 stride_y = stc_f4_splat((float)buckets->stride_y), stride_z = stc_f4_splat((float)buckets->stride_z);
    size_t first = 0;
    for (; first + 4 <= count; first += 4) {
        StcF4 at[4];
        for (size_t i = 0; i < 4; i++) at[i] = stc_item_min(&items[first + i]);
        stc_f4_transpose(at);
        for (int k = 0; k < 3; k++) at[k] = stc_f4_truncate(steps_to(at[k], origin[k], scale[k], last[k]));
        StcF4 beyond_row = stc_f4_add(stc_f4_mul(at[1], stride_y), stc_f4_mul(at[2], stride_z));
        stc_f4_store_truncated(cells + first, stc_f4_add(at[0], beyond_row));
    }
    for (; first < count; first++) {
        int32_t cell[4];
        locate(buckets, stc_item_min(&items[first]), cell);
        cells[first] = cell[0] + cell[1] * (int32_t)buckets->stride_y + cell[2] * (int32_t)buckets->stride_z;
    }
}

/* Writes a visit, one of the many and an entry, for each whose cell is not empty. */
static uint32_t look_up(const Buckets *buckets, StcSpan many, uint32_t first, StcIdPair *visits) {
    int32_t cells[BOXES_AT_ONCE];
    uint32_t count = stc_minu(many.count - first, BOXES_AT_ONCE);
    locate_many(buckets, many.items + first, count, cells);
    StcIdPair *visit = visits;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t head = buckets->heads[cells[i]];
        *visit = (StcIdPair){first + i, head};
        visit += head != 0;
    }
    return (uint32_t)(visit - visits);
}

/* Tests each visit and moves it on to its cell's next entry. Returns how many go on. */
static uint32_t advance(const Buckets *buckets, StcSpan few, StcSpan many, StcIdPair *visits, uint32_t count,
                        StcIdPairs *pairs) {
    StcIdPair *pair = pairs->items + pairs->count;
    uint32_t remaining = 0;
    for (uint32_t i = 0; i < count; i++) {
        StcIdPair visit = visits[i], entry = buckets->entries[visit.b];
        const StcTreeItem *a = &few.items[entry.a], *b = &many.items[visit.a];
        *pair = (StcIdPair){a->id, b->id};
        pair += stc_items_overlap(a, b);
        visits[remaining] = (StcIdPair){visit.a, entry.b};
        remaining += entry.b != 0;
    }
    pairs->count = (uint32_t)(pair - pairs->items);
    return remaining;
}

StcCrossing stc_cross_in_buckets(StcBroad *broad, StcSpan few, StcSpan many, StcIdPairs *pairs) {
    Buckets buckets = plan_buckets(few, many);
    if (!stc_array_reserve(broad->forest.allocator, &broad->scratch.words, buckets.cells))
        return STC_CROSSING_NO_MEMORY;
    buckets.heads = memset(broad->scratch.words.items, 0, buckets.cells * sizeof *buckets.heads);
    size_t budget = TESTS_PER_BOX * ((size_t)few.count + many.count), tests = 0, known = pairs->count;
    StcCrossing outcome = enter_few(broad, &buckets, few, budget);
    for (uint32_t first = 0; first < many.count && outcome == STC_CROSSED; first += BOXES_AT_ONCE) {
        StcIdPair visits[BOXES_AT_ONCE];
        for (uint32_t count = look_up(&buckets, many, first, visits); count > 0;) {
            tests += count;
            broad->stats.box_tests += count;
            if (tests > budget + 8 * (pairs->count - known)) return STC_CROSSING_UNSUITED;
            outcome = stc_room_for_pairs(broad, pairs, count);
            if (outcome != STC_CROSSED) break;
            count = advance(&buckets, few, many, visits, count, pairs);
        }
    }
    return outcome;
}
