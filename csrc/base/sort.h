/* Sorting by 64-bit keys, by counting: in time proportional to the list. */
#pragma once

#include "base/array.h"

typedef struct {
    uint64_t key;
    uint32_t a, b;
} StcKeyed;

typedef STC_ARRAY(StcKeyed) StcKeyedList;

/* Stable. It is quickest when each 32-bit half of the keys spans a small range. The two lists may trade their memory.
 * False when out of memory. */
bool stc_sort_keyed(StcAllocator *allocator, StcKeyedList *list, StcKeyedList *spare);

/* For comparison functions. */
#define STC_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
