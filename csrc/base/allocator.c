#include "base/allocator.h"

/* Never 0, which would ask the allocator to free. */
static size_t block_size(size_t count, size_t item_size) { return count ? count * item_size : 1; }

void *stc_allocate(StcAllocator *allocator, size_t count, size_t item_size) {
    return stc_reallocate(allocator, NULL, 0, count, item_size);
}

void *stc_reallocate(StcAllocator *allocator, void *block, size_t old_count, size_t new_count, size_t item_size) {
    if (new_count > (size_t)PTRDIFF_MAX / item_size) return NULL;
    size_t old_size = block ? block_size(old_count, item_size) : 0;
    size_t new_size = block_size(new_count, item_size);
    void *resized = allocator->resize(allocator->context, block, old_size, new_size);
    if (resized) allocator->bytes += new_size - old_size;
    return resized;
}

void stc_release(StcAllocator *allocator, void *block, size_t count, size_t item_size) {
    if (!block) return;
    size_t size = block_size(count, item_size);
    allocator->resize(allocator->context, block, size, 0);
    allocator->bytes -= size;
}
