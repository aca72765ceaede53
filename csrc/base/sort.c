#include "base/sort.h"

#include "base/maths.h"

#include <string.h>

enum { SHORT_LIST = 24, MAX_DIGIT_BITS = 11 };

static void insertion_sort(StcKeyed *items, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        StcKeyed item = items[i];
        uint32_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--) items[at] = items[at - 1];
        items[at] = item;
    }
}

static uint32_t bit_length(uint32_t value) {
    uint32_t bits = 0;
    for (; value; value >>= 1) bits++;
    return bits;
}

/* Maps keys, in order, onto as few bits as their halves' ranges allow. */
typedef struct {
    uint64_t least;
    uint32_t low_bits, bits;
} Packing;

static Packing choose_packing(const StcKeyedList *list) {
    uint64_t least = UINT64_MAX, most = 0;
    uint32_t least_low = UINT32_MAX, most_low = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        uint64_t key = list->items[i].key;
        least = key < least ? key : least;
        most = key > most ? key : most;
        least_low = stc_minu(least_low, (uint32_t)key);
        most_low = stc_maxu(most_low, (uint32_t)key);
    }
    uint32_t low_bits = bit_length(most_low - least_low);
    return (Packing){least >> 32 << 32 | least_low, low_bits,
                     low_bits + bit_length((uint32_t)((most >> 32) - (least >> 32)))};
}

static uint32_t digit_of(Packing packing, uint64_t key, uint32_t shift, uint32_t mask) {
    key -= packing.least;
    return (uint32_t)((key >> 32 << packing.low_bits | (uint32_t)key) >> shift) & mask;
}

static void sort_by_digit(const StcKeyedList *from, StcKeyed *to, Packing packing, uint32_t shift, uint32_t bits) {
    uint32_t starts[1 << MAX_DIGIT_BITS], mask = (1u << bits) - 1, count = from->count;
    const StcKeyed *items = from->items;
    memset(starts, 0, sizeof *starts << bits);
    for (uint32_t i = 0; i < count; i++) starts[digit_of(packing, items[i].key, shift, mask)]++;
    for (uint32_t digit = 0, sum = 0; digit <= mask; digit++) {
        uint32_t size = starts[digit];
        starts[digit] = sum;
        sum += size;
    }
    for (uint32_t i = 0; i < count; i++) to[starts[digit_of(packing, items[i].key, shift, mask)]++] = items[i];
}

bool stc_sort_keyed(StcAllocator *allocator, StcKeyedList *list, StcKeyedList *spare) {
    if (list->count <= SHORT_LIST) {
        insertion_sort(list->items, list->count);
        return true;
    }
    if (!stc_array_reserve(allocator, spare, list->count)) return false;
    spare->count = list->count;
    Packing packing = choose_packing(list);
    uint32_t widest = stc_minu(bit_length(list->count) + 1, MAX_DIGIT_BITS);
    for (uint32_t shift = 0, passes = (packing.bits + widest - 1) / widest; passes > 0; passes--) {
        uint32_t bits = (packing.bits - shift + passes - 1) / passes;
        sort_by_digit(list, spare->items, packing, shift, bits);
        STC_SWAP(StcKeyedList, *list, *spare);
        shift += bits;
    }
    return true;
}
