/* Many boxes against each other. Space is cut into columns along its longest axis, and each column into short buckets.
 * A box is entered in each column that it reaches, the entries are counting-sorted by the bucket where they start, and
 * each is compared with those that follow until it ends: 16 at a time, on byte coordinates within the column.
 * Coordinates are clamped and rounded in ways that keep their order, so no overlap is lost. */
#include "broad/strategies.h"

enum {
    SAMPLES = 32,
    MOST_COLUMNS_ALONG = 255, /* so that 256 steps a column fit in 16 bits */
    ENTRIES_PER_BOX = 3,      /* more, and the boxes are too unlike in size */
    TESTS_PER_BOX = 96,       /* more, and they are too clustered */
    HITS_AT_ONCE = 1024,
    SWEEP = 16,
};

/* Set in the id of an entry that continues a box from the column before. Where both entries of a pair continue along
 * one axis, that earlier column reports it. */
#define CONTINUES_U 0x80000000u
#define CONTINUES_V 0x40000000u
#define CONTINUES (CONTINUES_U | CONTINUES_V)

typedef struct {
    int u, v, w; /* axes; the columns run along w */
    uint32_t stride_u, stride_v, buckets;
    StcF4 origin, scale, last;
} Layout;

/* Four words, so that it can live in the broad phase's scratch lists. */
typedef struct {
    uint32_t bucket, id;
    uint32_t high; /* u and v, in 16 bits each, from the column's corner */
    uint32_t low;  /* u and v in 8 bits each, then the number of further buckets */
} Entry;

typedef struct {
    uint32_t *starts; /* by bucket */
    uint32_t *words, *ids, *ends;
    uint32_t count;
} Sorted;

/* Sorts each lane by itself, with no branch: Batcher's odd-even merge. */
static void sort_lanes(StcF4 values[SAMPLES]) {
    for (int run = 1; run < SAMPLES; run *= 2) {
        for (int gap = run; gap > 0; gap /= 2) {
            for (int first = gap % run; first + gap < SAMPLES; first += 2 * gap) {
                for (int i = first; i < first + gap; i++) {
                    if ((i ^ (i + gap)) >= 2 * run) continue;
                    StcF4 least = stc_f4_min(values[i], values[i + gap]);
                    values[i + gap] = stc_f4_max(values[i], values[i + gap]);
                    values[i] = least;
                }
            }
        }
    }
}

/* From a sample without its extremes, so that a few far-off or huge boxes do not stretch the layout. */
static void survey(StcSpan span, StcF4 *origin, StcF4 *extent, StcF4 *size) {
    StcF4 corners[SAMPLES], sizes[SAMPLES];
    for (uint32_t i = 0; i < SAMPLES; i++) {
        /* Steps of the golden ratio fall in with no regular arrangement. */
        const StcTreeItem *item = &span.items[(uint64_t)(i * 0x9E3779B9u) * span.count >> 32];
        corners[i] = stc_item_min(item);
        sizes[i] = stc_f4_sub(stc_item_max(item), corners[i]);
    }
    sort_lanes(corners);
    sort_lanes(sizes);
    *size = stc_f4_mul(stc_f4_add(sizes[SAMPLES / 4], sizes[SAMPLES * 3 / 4]), stc_f4_splat(0.5f));
    StcF4 inner = stc_f4_sub(corners[SAMPLES - 3], corners[2]), margin = stc_f4_mul(inner, stc_f4_splat(0.25f));
    *origin = stc_f4_sub(corners[2], margin);
    *extent = stc_f4_add(stc_f4_add(inner, *size), stc_f4_add(margin, margin));
}

static Layout plan_layout(StcSpan span) {
    Layout layout;
    StcF4 extent, size;
    survey(span, &layout.origin, &extent, &size);
    float lengths[4];
    stc_f4_store(lengths, stc_f4_div(extent, size));
    layout.w = lengths[0] > lengths[1] ? 0 : 1;
    layout.w = lengths[layout.w] > lengths[2] ? layout.w : 2;
    layout.u = (layout.w + 1) % 3;
    layout.v = (layout.w + 2) % 3;

    /* As many columns as leave a few entries to a box's length, but none so narrow that most boxes are in several. */
    float columns = (float)span.count / (4 * stc_maxf(lengths[layout.w], 1));
    lengths[layout.w] = 0;
    uint32_t counts[3];
    stc_choose_cells(lengths, columns, 0.2f, MOST_COLUMNS_ALONG, counts);
    counts[layout.w] = stc_minu(2 * span.count / (counts[0] * counts[1] * counts[2]) + 1, UINT16_MAX);
    layout.stride_u = counts[layout.w];
    layout.stride_v = layout.stride_u * counts[layout.u];
    layout.buckets = layout.stride_v * counts[layout.v];

    float steps[4] = {0, 0, 0, 1};
    for (int k = 0; k < 3; k++) steps[k] = (float)(k == layout.w ? counts[k] : 256 * counts[k]);
    layout.scale = stc_f4_div(stc_f4_load(steps), extent);
    layout.last = stc_f4_sub(stc_f4_load(steps), stc_f4_splat(1));
    return layout;
}

static inline void quantize(const Layout *layout, StcF4 point, uint32_t steps[4]) {
    StcF4 scaled = stc_f4_mul(stc_f4_sub(point, layout->origin), layout->scale);
    stc_f4_store_truncated((int32_t *)steps, stc_f4_min(stc_f4_max(scaled, stc_f4_splat(0)), layout->last));
}

static void enter_boxes(Layout layout, StcSpan span, Entry *entries) {
    for (uint32_t i = 0; i < span.count; i++) {
        uint32_t low[4], high[4];
        quantize(&layout, stc_item_min(&span.items[i]), low);
        quantize(&layout, stc_item_max(&span.items[i]), high);
        uint32_t u = low[layout.u], v = low[layout.v], w = low[layout.w];
        entries[i] = (Entry){
            .bucket = (u >> 8) * layout.stride_u + (v >> 8) * layout.stride_v + w,
            .id = span.items[i].id,
            .high = (high[layout.u] - (u & ~255u)) | (high[layout.v] - (v & ~255u)) << 16,
            .low = (u & 255) | (v & 255) << 8 | (high[layout.w] - w) << 16,
        };
    }
}

/* Continues each entry that leaves its column along u (axis 0) or v (axis 1), and each continuation that does. Returns
 * the new count, which is `room` if that ran out. */
STC_INLINE uint32_t continue_entries(Entry *entries, uint32_t count, uint32_t room, uint32_t axis, uint32_t stride) {
    for (uint32_t i = 0; i < count && count < room; i++) {
        Entry entry = entries[i];
        entries[count] = (Entry){entry.bucket + stride, entry.id | CONTINUES_U >> axis,
                                 entry.high - (256u << 16 * axis), entry.low & ~(255u << 8 * axis)};
        count += (entry.high & 0xFF00u << 16 * axis) != 0;
    }
    return count;
}

/* A word is low u, low v, 255 - high u, 255 - high v. Afterwards starts[b] is where bucket b ends. */
static void sort_entries(const Entry *entries, uint32_t buckets, Sorted sorted) {
    memset(sorted.starts, 0, buckets * sizeof *sorted.starts);
    for (uint32_t i = 0; i < sorted.count; i++) sorted.starts[entries[i].bucket]++;
    for (uint32_t bucket = 0, sum = 0; bucket < buckets; bucket++) {
        uint32_t size = sorted.starts[bucket];
        sorted.starts[bucket] = sum;
        sum += size;
    }
    for (uint32_t i = 0; i < sorted.count; i++) {
        Entry entry = entries[i];
        uint32_t at = sorted.starts[entry.bucket]++;
        uint32_t high = stc_minu(entry.high & 0xFFFF, 255) | stc_minu(entry.high >> 16, 255) << 8;
        sorted.words[at] = (entry.low & 0xFFFF) | ~high << 16;
        sorted.ids[at] = entry.id;
        sorted.ends[at] = entry.bucket + (entry.low >> 16);
    }
    memset(sorted.words + sorted.count, 0, SWEEP * sizeof *sorted.words);
}

/* An entry, and which of the 16 from `first` on overlap it. */
typedef struct {
    uint32_t id, first, bits;
} Hits;

static StcCrossing report(StcBroad *broad, const uint32_t *ids, Hits *hits, uint32_t count, StcIdPairs *pairs) {
    while (count > 0) {
        StcCrossing outcome = stc_room_for_pairs(broad, pairs, count);
        if (outcome != STC_CROSSED) return outcome;
        StcIdPair *pair = pairs->items + pairs->count;
        uint32_t remaining = 0;
        for (uint32_t i = 0; i < count; i++) {
            Hits hit = hits[i];
            uint32_t other = ids[hit.first + stc_lowest_bit(hit.bits)];
            *pair = (StcIdPair){hit.id & ~CONTINUES, other & ~CONTINUES};
            pair += !(hit.id & other & CONTINUES);
            hit.bits &= hit.bits - 1;
            hits[remaining] = hit;
            remaining += hit.bits != 0;
        }
        pairs->count = (uint32_t)(pair - pairs->items);
        count = remaining;
    }
    return STC_CROSSED;
}

static StcCrossing sweep(StcBroad *broad, Sorted sorted, uint64_t budget, StcIdPairs *pairs) {
    Hits hits[HITS_AT_ONCE];
    uint32_t count = 0;
    uint64_t tests = 0;
    for (uint32_t i = 0; i < sorted.count; i++) {
        uint32_t word = sorted.words[i], limit = ~(word << 16 | word >> 16);
        uint32_t first = i + 1, end = sorted.starts[sorted.ends[i]];
        tests += end - first;
        do {
            uint32_t in_range = (1u << stc_minu(end - first, SWEEP)) - 1;
            uint32_t bits = stc_bytes_within(sorted.words + first, limit) & in_range;
            hits[count] = (Hits){sorted.ids[i], first, bits};
            count += bits != 0;
            if (STC_UNLIKELY(count == HITS_AT_ONCE)) {
                StcCrossing outcome = report(broad, sorted.ids, hits, count, pairs);
                if (outcome != STC_CROSSED) return outcome;
                count = 0;
            }
            first += SWEEP;
        } while (first < end);
        if (STC_UNLIKELY(tests > budget)) return STC_CROSSING_UNSUITED;
    }
    broad->stats.box_tests += tests;
    return report(broad, sorted.ids, hits, count, pairs);
}

/* Where buckets or bytes are too coarse for the boxes, most pairs are only near, and would swamp the narrow phase. */
static bool are_mostly_false(const StcBroad *broad, StcSpan span, const StcIdPair *pairs, uint32_t count) {
    if (count <= span.count) return false;
    uint32_t real = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        StcIdPair pair = pairs[(uint64_t)i * count / SAMPLES];
        real += stc_items_overlap(&span.items[broad->proxies.items[pair.a].place],
                                  &span.items[broad->proxies.items[pair.b].place]);
    }
    return real < SAMPLES / 3;
}

StcCrossing stc_cross_in_columns(StcBroad *broad, StcSpan span, StcIdPairs *pairs) {
    StcAllocator *allocator = broad->forest.allocator;
    Layout layout = plan_layout(span);
    StcIds *entry_words = &broad->work[0];
    uint32_t count = 0;
    /* Most scenes need far less room than the most that is allowed. */
    for (uint32_t room = stc_maxu(entry_words->capacity / 4, span.count / 2 * 3 + 2);; room += span.count / 4 + 1) {
        if (!stc_array_reserve(allocator, entry_words, 4 * (size_t)room)) return STC_CROSSING_NO_MEMORY;
        Entry *entries = (Entry *)entry_words->items;
        enter_boxes(layout, span, entries);
        count = continue_entries(entries, span.count, room, 0, layout.stride_u);
        count = continue_entries(entries, count, room, 1, layout.stride_v);
        if (count >= ENTRIES_PER_BOX * span.count) return STC_CROSSING_UNSUITED;
        if (count < room) break;
    }
    if (!stc_array_reserve(allocator, &broad->work[1], layout.buckets) ||
        !stc_array_reserve(allocator, &broad->work[2], 3 * (size_t)count + SWEEP)) {
        return STC_CROSSING_NO_MEMORY;
    }
    uint32_t *block = broad->work[2].items, known = pairs->count;
    Sorted sorted = {broad->work[1].items, block + 2 * (size_t)count, block, block + count, count};
    sort_entries((const Entry *)entry_words->items, layout.buckets, sorted);
    StcCrossing outcome = sweep(broad, sorted, (uint64_t)TESTS_PER_BOX * span.count, pairs);
    /* Only a tree can tell whether there really are too many. */
    if (outcome == STC_CROSSING_TOO_MANY) return STC_CROSSING_UNSUITED;
    if (outcome != STC_CROSSED || pairs->count == known) return outcome;
    return are_mostly_false(broad, span, pairs->items + known, pairs->count - known) ? STC_CROSSING_UNSUITED : outcome;
}
