/* Many boxes against each other. Space is cut into columns along its longest axis, and each column into short buckets.
 * A box is entered in each column that it reaches, the entries are counting-sorted by the bucket where they start, and
 * each is compared with those that follow until it ends: 16 at a time, on byte coordinates within the column.
 * Coordinates are clamped and rounded in ways that keep their order, so no overlap is lost. */
#include "base/sort.h"
#include "broad/strategies.h"

enum {
    COLUMN_SAMPLES = 32,
    MOST_COLUMNS_ALONG = 255,  /* so that 256 steps a column fit in 16 bits */
    ENTRIES_PER_BOX = 3,       /* more, and the boxes are too unlike in size */
    COLUMN_TESTS_PER_BOX = 96, /* more, and they are too clustered */
    AT_ONCE = 256,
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
    StcF4 origin[3], scale[3], last[3];
} Layout;

/* Side by side, so that the compiler can do four at a time. */
typedef struct {
    uint32_t *buckets, *ids;
    /* finish_entries turns the first of each union into the second. */
    union {
        uint32_t *highs; /* u and v, in 16 bits each, from the column's corner */
        uint32_t *words; /* low u, low v, 255 - high u and 255 - high v, in 8 bits each */
    };
    union {
        uint32_t *lows; /* u and v in 8 bits each, then the number of further buckets */
        uint32_t *last_buckets;
    };
    uint32_t count, room;
} Entries;

typedef struct {
    uint32_t *starts; /* by bucket */
    uint32_t *words, *ids, *last_buckets;
    uint32_t count;
} Sorted;

/* Sorts each lane by itself, with no branch: Batcher's odd-even merge. */
static void sort_lanes(StcF4 values[COLUMN_SAMPLES]) {
    for (int run = 1; run < COLUMN_SAMPLES; run *= 2) {
        for (int gap = run; gap > 0; gap /= 2) {
            for (int first = gap % run; first + gap < COLUMN_SAMPLES; first += 2 * gap) {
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
    StcF4 corners[COLUMN_SAMPLES], sizes[COLUMN_SAMPLES];
    for (uint32_t i = 0; i < COLUMN_SAMPLES; i++) {
        /* Steps of the golden ratio fall in with no regular arrangement. */
        const StcTreeItem *item = &span.items[(uint64_t)(i * 0x9E3779B9u) * span.count >> 32];
        corners[i] = stc_item_min(item);
        sizes[i] = stc_f4_sub(stc_item_max(item), corners[i]);
    }
    sort_lanes(corners);
    sort_lanes(sizes);
    *size = stc_f4_mul(stc_f4_add(sizes[COLUMN_SAMPLES / 4], sizes[COLUMN_SAMPLES * 3 / 4]), stc_f4_splat(0.5f));
    StcF4 inner = stc_f4_sub(corners[COLUMN_SAMPLES - 3], corners[2]), margin = stc_f4_mul(inner, stc_f4_splat(0.25f));
    *origin = stc_f4_sub(corners[2], margin);
    *extent = stc_f4_add(stc_f4_add(inner, *size), stc_f4_add(margin, margin));
}

static Layout plan_layout(StcSpan span) {
    Layout layout;
    StcF4 origin, extent, size;
    survey(span, &origin, &extent, &size);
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
    counts[layout.w] = stc_minu(span.count / 2 * 3 / (counts[0] * counts[1] * counts[2]) + 1, UINT16_MAX);
    layout.stride_u = counts[layout.w];
    layout.stride_v = layout.stride_u * counts[layout.u];
    layout.buckets = layout.stride_v * counts[layout.v];

    float steps[4] = {0, 0, 0, 1};
    for (int k = 0; k < 3; k++) steps[k] = (float)(k == layout.w ? counts[k] : 256 * counts[k]);
    stc_f4_spread(origin, layout.origin);
    stc_f4_spread(stc_f4_div(stc_f4_load(steps), extent), layout.scale);
    stc_f4_spread(stc_f4_sub(stc_f4_load(steps), stc_f4_splat(1)), layout.last);
    return layout;
}

/* Writes the steps along each axis of four corners. */
STC_INLINE void quantize(const Layout *layout, StcF4 corners[4], uint32_t steps[3][AT_ONCE], uint32_t at) {
    stc_f4_transpose(corners);
    for (int k = 0; k < 3; k++) {
        StcF4 scaled = stc_f4_mul(stc_f4_sub(corners[k], layout->origin[k]), layout->scale[k]);
        stc_f4_store_truncated((int32_t *)&steps[k][at],
                               stc_f4_min(stc_f4_max(scaled, stc_f4_splat(0)), layout->last[k]));
    }
}

/* At most AT_ONCE boxes. */
static void enter_boxes(const Layout *layout, StcSpan span, uint32_t *restrict buckets, uint32_t *restrict highs,
                        uint32_t *restrict lows) {
    uint32_t low[3][AT_ONCE], high[3][AT_ONCE];
    for (uint32_t i = 0; i < span.count; i += 4) {
        StcF4 mins[4], maxes[4];
        for (uint32_t lane = 0; lane < 4; lane++) {
            const StcTreeItem *item = &span.items[stc_minu(i + lane, span.count - 1)];
            mins[lane] = stc_item_min(item);
            maxes[lane] = stc_f4_load((const float *)item + 3);
        }
        quantize(layout, mins, low, i);
        quantize(layout, maxes, high, i);
    }
    const uint32_t *u = low[layout->u], *v = low[layout->v], *w = low[layout->w];
    const uint32_t *high_u = high[layout->u], *high_v = high[layout->v], *high_w = high[layout->w];
    uint32_t stride_u = layout->stride_u, stride_v = layout->stride_v;
    for (size_t i = 0; i < span.count; i++) {
        buckets[i] = (u[i] >> 8) * stride_u + (v[i] >> 8) * stride_v + w[i];
        highs[i] = (high_u[i] - (u[i] & ~255u)) | (high_v[i] - (v[i] & ~255u)) << 16;
        lows[i] = (u[i] & 255) | (v[i] & 255) << 8 | (high_w[i] - w[i]) << 16;
    }
}

/* Continues each entry that leaves its column along u (axis 0) or v (axis 1), and each continuation that does. False
 * when the room runs out. */
STC_INLINE bool continue_entries(Entries *entries, uint32_t axis, uint32_t stride) {
    Entries e = *entries;
    for (uint32_t next = 0; next < e.count;) {
        uint32_t leaving[AT_ONCE], count = 0;
        for (uint32_t end = stc_minu(next + AT_ONCE, e.count); next < end; next++) {
            leaving[count] = next;
            count += (e.highs[next] & 0xFF00u << 16 * axis) != 0;
        }
        if (e.count + count > e.room) return false;
        for (uint32_t i = 0; i < count; i++, e.count++) {
            e.buckets[e.count] = e.buckets[leaving[i]] + stride;
            e.ids[e.count] = e.ids[leaving[i]] | CONTINUES_U >> axis;
            e.highs[e.count] = e.highs[leaving[i]] - (256u << 16 * axis);
            e.lows[e.count] = e.lows[leaving[i]] & ~(255u << 8 * axis);
        }
    }
    entries->count = e.count;
    return true;
}

static StcCrossing make_entries(StcBroad *broad, const Layout *layout, StcSpan span, Entries *entries) {
    StcIds *memory = &broad->scratch.words;
    /* Most scenes need far less room than the most that is allowed. */
    for (uint32_t room = span.count / 4 * 5;; room += span.count / 4) {
        if (!stc_array_reserve(broad->forest.allocator, memory, 4 * (size_t)room)) return STC_CROSSING_NO_MEMORY;
        room = stc_minu(memory->capacity / 4, ENTRIES_PER_BOX * span.count);
        uint32_t *block = memory->items;
        *entries = (Entries){.buckets = block,
                             .ids = block + room,
                             .highs = block + 2 * (size_t)room,
                             .lows = block + 3 * (size_t)room,
                             .count = span.count,
                             .room = room};
        for (uint32_t first = 0; first < span.count; first += AT_ONCE) {
            StcSpan some = {span.items + first, stc_minu(span.count - first, AT_ONCE)};
            enter_boxes(layout, some, entries->buckets + first, entries->highs + first, entries->lows + first);
            for (uint32_t i = 0; i < some.count; i++) entries->ids[first + i] = some.items[i].id;
        }
        if (continue_entries(entries, 0, layout->stride_u) && continue_entries(entries, 1, layout->stride_v)) {
            return STC_CROSSED;
        }
        if (room == ENTRIES_PER_BOX * span.count) return STC_CROSSING_UNSUITED;
    }
}

/* In place, which keeps the entries in the cache. */
static void finish_entries(const uint32_t *restrict buckets, uint32_t *restrict highs, uint32_t *restrict lows,
                           size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t high_u = highs[i] & 0xFF00 ? 255 : highs[i] & 255, high_v = highs[i] >> 24 ? 255 : highs[i] >> 16;
        uint32_t word = (lows[i] & 0xFFFF) | ~(high_u | high_v << 8) << 16, last_bucket = buckets[i] + (lows[i] >> 16);
        highs[i] = word;
        lows[i] = last_bucket;
    }
}

/* Afterwards starts[b] is where bucket b ends. */
static void sort_entries(Entries entries, uint32_t buckets, Sorted sorted) {
    finish_entries(entries.buckets, entries.highs, entries.lows, entries.count);
    memset(sorted.starts, 0, buckets * sizeof *sorted.starts);
    for (size_t i = 0; i < entries.count; i++) sorted.starts[entries.buckets[i]]++;
    stc_sizes_to_starts(sorted.starts, buckets);
    for (size_t i = 0; i < entries.count; i++) {
        size_t at = sorted.starts[entries.buckets[i]]++;
        sorted.words[at] = entries.words[i];
        sorted.ids[at] = entries.ids[i];
        sorted.last_buckets[at] = entries.last_buckets[i];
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

/* Compares an entry with up to 16 from `first` on. Returns whether more follow. */
STC_INLINE bool compare(const Sorted *sorted, size_t entry, uint32_t first, Hits **hits) {
    uint32_t word = sorted->words[entry], left = sorted->starts[sorted->last_buckets[entry]] - first;
    uint32_t bits =
        stc_bytes_within(sorted->words + first, ~(word << 16 | word >> 16)) & ~(~0u << stc_minu(left, SWEEP));
    **hits = (Hits){sorted->ids[entry], first, bits};
    *hits += bits != 0;
    return left > SWEEP;
}

static StcCrossing sweep(StcBroad *broad, Sorted sorted, uint64_t budget, StcIdPairs *pairs) {
    uint64_t tests = 0;
    for (uint32_t first = 0; first < sorted.count; first += AT_ONCE) {
        Hits hits[AT_ONCE], *end = hits;
        uint32_t going[AT_ONCE], count = 0, last = stc_minu(first + AT_ONCE, sorted.count);
        for (uint32_t entry = first; entry < last; entry++) {
            going[count] = entry;
            count += compare(&sorted, entry, entry + 1, &end);
        }
        for (uint32_t ahead = 1 + SWEEP;; ahead += SWEEP) {
            StcCrossing outcome = report(broad, sorted.ids, hits, (uint32_t)(end - hits), pairs);
            if (outcome != STC_CROSSED) return outcome;
            if (count == 0) break;
            tests += (uint64_t)count * SWEEP;
            if (tests > budget) return STC_CROSSING_UNSUITED;
            uint32_t remaining = 0;
            end = hits;
            for (uint32_t i = 0; i < count; i++) {
                uint32_t entry = going[remaining] = going[i];
                remaining += compare(&sorted, entry, entry + ahead, &end);
            }
            count = remaining;
        }
    }
    broad->stats.box_tests += tests + (uint64_t)sorted.count * SWEEP;
    return STC_CROSSED;
}

/* Where buckets or bytes are too coarse for the boxes, most pairs are only near, and would swamp the narrow phase. */
static bool are_mostly_false(const StcBroad *broad, StcSpan span, const StcIdPair *pairs, uint32_t count) {
    if (count <= span.count) return false;
    uint32_t real = 0;
    for (uint32_t i = 0; i < COLUMN_SAMPLES; i++) {
        StcIdPair pair = pairs[(uint64_t)i * count / COLUMN_SAMPLES];
        real += stc_items_overlap(&span.items[broad->proxies.items[pair.a].index],
                                  &span.items[broad->proxies.items[pair.b].index]);
    }
    return real < COLUMN_SAMPLES / 3;
}

StcCrossing stc_cross_in_columns(StcBroad *broad, StcSpan span, StcIdPairs *pairs) {
    StcAllocator *allocator = broad->forest.allocator;
    Layout layout = plan_layout(span);
    Entries entries;
    StcCrossing outcome = make_entries(broad, &layout, span, &entries);
    if (outcome != STC_CROSSED) return outcome;
    uint32_t count = entries.count;
    if (!stc_array_reserve(allocator, &broad->scratch.bucket_starts, layout.buckets) ||
        !stc_array_reserve(allocator, &broad->scratch.sorted, 3 * (size_t)count + SWEEP)) {
        return STC_CROSSING_NO_MEMORY;
    }
    uint32_t *block = broad->scratch.sorted.items, known = pairs->count;
    Sorted sorted = {broad->scratch.bucket_starts.items, block + 2 * (size_t)count, block, block + count, count};
    sort_entries(entries, layout.buckets, sorted);
    outcome = sweep(broad, sorted, (uint64_t)COLUMN_TESTS_PER_BOX * span.count, pairs);
    /* Only a tree can tell whether there really are too many. */
    if (outcome == STC_CROSSING_TOO_MANY) return STC_CROSSING_UNSUITED;
    if (outcome != STC_CROSSED || pairs->count == known) return outcome;
    return are_mostly_false(broad, span, pairs->items + known, pairs->count - known) ? STC_CROSSING_UNSUITED : outcome;
}
