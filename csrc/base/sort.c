#include "base/sort.h"

#include "base/maths.h"

#include <string.h>

enum { SHORT_LIST = 12, MAX_DIGIT_BITS = 12, MOVES_PER_ITEM = 4 };

/* Gives up after so many moves, leaving equal keys in their order. */
static bool insertion_sort(StcKeyed *items, size_t count, size_t moves) {
    for (size_t i = 1; i < count; i++) {
        if (items[i - 1].key <= items[i].key) continue;
        StcKeyed item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--) items[at] = items[at - 1];
        items[at] = item;
        if (i - at > moves) return false;
        moves -= i - at;
    }
    return true;
}

static uint32_t bit_length(uint64_t value) {
    uint32_t bits = 0;
    for (uint32_t step = 32; step > 0; step /= 2) bits += (value >> bits >> step != 0) * step;
    return bits + (value != 0);
}

/* The keys, of which only the bits in `mask` count, less the least of them. */
typedef struct {
    uint64_t mask, least;
    uint32_t bits;
} Range;

static Range range_of(const StcKeyedList *list, uint64_t mask) {
    uint64_t least = UINT64_MAX, most = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        uint64_t key = list->items[i].key & mask;
        least = key < least ? key : least;
        most = key > most ? key : most;
    }
    return (Range){mask, least, bit_length(most - least)};
}

static void sort_by_digit(const StcKeyedList *from, StcKeyed *to, Range range, uint32_t shift, uint32_t bits) {
    uint32_t starts[1 << MAX_DIGIT_BITS];
    size_t digits = (size_t)1 << bits, count = from->count;
    const StcKeyed *items = from->items;
    memset(starts, 0, digits * sizeof *starts);
    for (size_t i = 0; i < count; i++) starts[((items[i].key & range.mask) - range.least) >> shift & (digits - 1)]++;
    stc_sizes_to_starts(starts, digits);
    for (size_t i = 0; i < count; i++) {
        to[starts[((items[i].key & range.mask) - range.least) >> shift & (digits - 1)]++] = items[i];
    }
}

/* By the range's bits from `shift` up. */
static void sort_by_bits(StcKeyedList *list, StcKeyedList *spare, Range range, uint32_t shift) {
    uint32_t widest = stc_minu(bit_length(list->count) + 1, MAX_DIGIT_BITS);
    while (shift < range.bits) {
        uint32_t passes = (range.bits - shift + widest - 1) / widest, bits = (range.bits - shift + passes - 1) / passes;
        sort_by_digit(list, spare->items, range, shift, bits);
        STC_SWAP(StcKeyedList, *list, *spare);
        shift += bits;
    }
}

bool stc_sort_keyed(StcAllocator *allocator, StcKeyedList *list, StcKeyedList *spare) {
    if (list->count <= SHORT_LIST) return insertion_sort(list->items, list->count, SIZE_MAX);
    if (!stc_array_reserve(allocator, spare, list->count)) return false;
    spare->count = list->count;
    /* Where the keys are spread out, their top bits leave each item a step or two from its place. */
    Range whole = range_of(list, UINT64_MAX);
    uint32_t top_bits = bit_length(list->count) + 1;
    if (top_bits <= MAX_DIGIT_BITS + 2) top_bits = stc_minu(top_bits, MAX_DIGIT_BITS);
    sort_by_bits(list, spare, whole, whole.bits - stc_minu(top_bits, whole.bits));
    if (insertion_sort(list->items, list->count, (size_t)MOVES_PER_ITEM * list->count)) return true;
    /* Half by half, since each is often an index that spans far less than 32 bits. */
    sort_by_bits(list, spare, range_of(list, UINT32_MAX), 0);
    sort_by_bits(list, spare, range_of(list, (uint64_t)UINT32_MAX << 32), 32);
    return true;
}
