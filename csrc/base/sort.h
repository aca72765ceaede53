/* Sorting by 64-bit keys, by counting: in time proportional to the list. */
#pragma once

#include "base/array.h"

typedef struct {
    uint64_t key;
    uint32_t a, b;
} StcKeyed;

typedef STC_ARRAY(StcKeyed) StcKeyedList;

/* Stable. It is quickest when the keys are spread evenly. The two lists may trade their memory.
 * False when out of memory. */
bool stc_sort_keyed(StcAllocator *allocator, StcKeyedList *list, StcKeyedList *spare);

/* The middle step of a counting sort: each bucket's size becomes the sum of those before it. */
static inline void stc_sizes_to_starts(uint32_t *buckets, size_t count) {
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t size = buckets[i];
        buckets[i] = sum;
        sum += size;
    }
}

/* For comparison functions. */
#define STC_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
