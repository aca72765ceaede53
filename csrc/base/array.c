#include "base/array.h"

#include <string.h>

enum { LONG_LIST = 512 };

bool stc_array_resize(StcAllocator *allocator, void *items_field, uint32_t *capacity, size_t wanted, size_t item_size) {
    void *items = NULL;
    memcpy(&items, items_field, sizeof items);
    items = stc_reallocate(allocator, items, *capacity, wanted, item_size);
    if (!items) return false;
    memcpy(items_field, &items, sizeof items);
    *capacity = (uint32_t)wanted;
    return true;
}

bool stc_array_grow(StcAllocator *allocator, void *items_field, uint32_t *capacity, size_t wanted, size_t item_size) {
    /* Short lists double, so that one whose length wavers from frame to frame soon stops growing. Long ones count
     * towards the memory of each body, and get an eighth. */
    size_t slack = wanted < LONG_LIST ? wanted : LONG_LIST;
    size_t grown = wanted + (wanted / 8 > slack ? wanted / 8 : slack) + 4;
    return wanted <= INT32_MAX && stc_array_resize(allocator, items_field, capacity, grown, item_size);
}
