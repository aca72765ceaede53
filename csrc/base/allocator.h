/* Where the core's memory comes from. Any request may fail. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Stands for "no index" wherever an index is a uint32_t. */
#define STC_NONE UINT32_MAX

typedef struct StcAllocator {
    /* As realloc; a new size of 0 frees. Blocks are aligned to 8 bytes only. */
    void *(*resize)(void *context, void *block, size_t old_size, size_t new_size);
    void *context;
    size_t bytes; /* held now */
} StcAllocator;

/* These return NULL when out of memory, leaving `block` as it was. A count of 0 is fine. */
void *stc_allocate(StcAllocator *allocator, size_t count, size_t item_size);
void *stc_reallocate(StcAllocator *allocator, void *block, size_t old_count, size_t new_count, size_t item_size);

/* Takes the count and size that the block was allocated with. Ignores NULL. */
void stc_release(StcAllocator *allocator, void *block, size_t count, size_t item_size);
