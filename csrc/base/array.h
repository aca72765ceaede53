/* Growable arrays. A zeroed array is an empty one. The macros evaluate `array` more than once. */
#pragma once

#include "base/allocator.h"

#define STC_ARRAY(Item)                                                                                                \
    struct {                                                                                                           \
        Item *items; /* NOLINT(bugprone-macro-parentheses): a type */                                                  \
        uint32_t count, capacity;                                                                                      \
    }

typedef STC_ARRAY(uint32_t) StcIds;

/* Room for `wanted` items in all. False when out of memory, and then the array is unchanged. */
#define stc_array_reserve(allocator, array, wanted)                                                                    \
    ((size_t)(wanted) <= (array)->capacity ||                                                                          \
     stc_array_grow(allocator, &(array)->items, &(array)->capacity, wanted, sizeof *(array)->items))

/* Room for `extra` items more. */
#define stc_array_make_room(allocator, array, extra)                                                                   \
    stc_array_reserve(allocator, array, (size_t)(array)->count + (extra))

/* Appends to an array that is known to have room. */
#define stc_array_put(array, ...) ((array)->items[(array)->count++] = (__VA_ARGS__))

/* Appends. False when out of memory. */
#define stc_array_push(allocator, array, ...)                                                                          \
    (stc_array_make_room(allocator, array, 1) && (stc_array_put(array, __VA_ARGS__), true))

/* Gives back the room that is not in use, if the allocator will. */
#define stc_array_trim(allocator, array)                                                                               \
    stc_array_resize(allocator, &(array)->items, &(array)->capacity, (array)->count, sizeof *(array)->items)

#define stc_array_free(allocator, array)                                                                               \
    (stc_release(allocator, (array)->items, (array)->capacity, sizeof *(array)->items), (array)->items = NULL,         \
     (array)->count = (array)->capacity = 0)

#define STC_SWAP(Type, a, b)                                                                                           \
    do {                                                                                                               \
        Type swapped_ = (a);                                                                                           \
        (a) = (b);                                                                                                     \
        (b) = swapped_;                                                                                                \
    } while (0)

/* `items_field` is the address of the array's pointer. */
bool stc_array_resize(StcAllocator *allocator, void *items_field, uint32_t *capacity, size_t wanted, size_t item_size);
bool stc_array_grow(StcAllocator *allocator, void *items_field, uint32_t *capacity, size_t wanted, size_t item_size);
