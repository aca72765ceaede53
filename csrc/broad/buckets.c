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
static inline void locate(const Buckets *buckets, StcF4 point, int32_t cell[4]) {
    StcF4 scaled = stc_f4_mul(stc_f4_sub(point, buckets->origin), buckets->scale);
    stc_f4_store_truncated(cell, stc_f4_min(stc_f4_max(scaled, stc_f4_splat(0)), buckets->last));
}

static StcF4 largest_box_size(StcSpan span) {
    StcF4 largest[2] = {stc_f4_splat(0), stc_f4_splat(0)};
    for (uint32_t i = 0; i < span.count; i += 2) {
        for (uint32_t k = 0; k < 2; k++) {
            const StcTreeItem *item = &span.items[stc_minu(i + k, span.count - 1)];
            largest[k] = stc_f4_max(largest[k], stc_f4_sub(stc_item_max(item), stc_item_min(item)));
        }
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

/* Writes a visit, one of the many and an entry, for each whose cell is not empty. */
static uint32_t look_up(const Buckets *buckets, StcSpan many, uint32_t first, StcIdPair *visits) {
    uint32_t count = 0, end = stc_minu(first + BOXES_AT_ONCE, many.count);
    for (uint32_t i = first; i < end; i++) {
        int32_t cell[4];
        locate(buckets, stc_item_min(&many.items[i]), cell);
        uint32_t head = buckets->heads[(uint32_t)cell[0] + (uint32_t)cell[1] * buckets->stride_y +
                                       (uint32_t)cell[2] * buckets->stride_z];
        visits[count] = (StcIdPair){i, head};
        count += head != 0;
    }
    return count;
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
