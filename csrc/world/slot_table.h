/* Records that only some slots have, side by side. Each begins with its slot. A zeroed table is an empty one. */
#pragma once

#include "base/array.h"

#define STC_SLOT_TABLE(Record)                                                                                         \
    struct {                                                                                                           \
        STC_ARRAY(Record) records;                                                                                     \
        StcIds place_of; /* by slot, as far as any has had a record */                                                 \
    }

static inline uint32_t stc_place_of(const StcIds *place_of, uint32_t slot) {
    return slot < place_of->count ? place_of->items[slot] : STC_NONE;
}

static inline bool stc_cover_slot(StcAllocator *allocator, StcIds *place_of, uint32_t slot) {
    if (!stc_array_reserve(allocator, place_of, (size_t)slot + 1)) return false;
    while (place_of->count <= slot) stc_array_put(place_of, STC_NONE);
    return true;
}

#define stc_table_has(table, id) (stc_place_of(&(table)->place_of, id) != STC_NONE)

/* NULL if the slot has none. */
#define stc_table_find(table, id)                                                                                      \
    (stc_table_has(table, id) ? &(table)->records.items[(table)->place_of.items[id]] : NULL)

/* Adds the record of a slot that has none. False when out of memory. */
#define stc_table_add(allocator, table, id, ...)                                                                       \
    (stc_cover_slot(allocator, &(table)->place_of, id) && stc_array_push(allocator, &(table)->records, __VA_ARGS__) && \
     ((table)->place_of.items[id] = (table)->records.count - 1, true))

/* The last record takes its place. */
#define stc_table_remove(table, id)                                                                                    \
    do {                                                                                                               \
        uint32_t place_ = (table)->place_of.items[id];                                                                 \
        (table)->records.items[place_] = (table)->records.items[--(table)->records.count];                             \
        (table)->place_of.items[(table)->records.items[place_].slot] = place_;                                         \
        (table)->place_of.items[id] = STC_NONE;                                                                        \
    } while (0)

#define stc_table_free(allocator, table)                                                                               \
    (stc_array_free(allocator, &(table)->records), stc_array_free(allocator, &(table)->place_of))
