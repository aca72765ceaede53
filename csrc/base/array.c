#include "base/array.h"

#include <string.h>

bool stc_array_grow(StcAllocator *allocator, void *items_field, uint32_t *capacity, size_t wanted, size_t item_size) {
    if (wanted > INT32_MAX) return false;
    /* The slack keeps a list whose length wavers from frame to frame from growing again. */
    size_t grown = wanted + wanted / 4 + 4;
    void *items = NULL;
    memcpy(&items, items_field, sizeof items);
    items = stc_reallocate(allocator, items, *capacity, grown, item_size);
    if (!items) return false;
    memcpy(items_field, &items, sizeof items);
    *capacity = (uint32_t)grown;
    return true;
}
