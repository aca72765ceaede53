/* A hash map from 64-bit keys to indices. A zeroed map is an empty one. */
#pragma once

#include "base/allocator.h"

typedef struct {
    uint64_t key;
    uint32_t value; /* STC_NONE in a free entry */
} StcMapEntry;

typedef struct {
    StcMapEntry *entries;
    uint32_t count, capacity; /* the capacity is 0 or a power of two */
} StcMap;

static inline uint64_t stc_pair_key(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }

static inline uint64_t stc_hash(uint64_t key) {
    key = (key ^ key >> 32) * 0x9E3779B97F4A7C15u;
    key = (key ^ key >> 29) * 0xBF58476D1CE4E5B9u;
    return key ^ key >> 32;
}

/* STC_NONE if absent. */
uint32_t stc_map_get(const StcMap *map, uint64_t key);

/* Room for `extra` more keys. False when out of memory. */
bool stc_map_make_room(StcAllocator *allocator, StcMap *map, uint32_t extra);

/* Adds or replaces, in a map that has room. */
void stc_map_put(StcMap *map, uint64_t key, uint32_t value);

/* The key is present. */
void stc_map_remove(StcMap *map, uint64_t key);

void stc_map_clear(StcMap *map);
void stc_map_free(StcAllocator *allocator, StcMap *map);
