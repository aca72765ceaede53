#include "base/map.h"

#include <string.h>

static uint32_t home_of(const StcMap *map, uint64_t key) { return (uint32_t)stc_hash(key) & (map->capacity - 1); }

/* The key's entry, or the free one where it belongs. */
static uint32_t find(const StcMap *map, uint64_t key) {
    uint32_t at = home_of(map, key);
    while (map->entries[at].value != STC_NONE && map->entries[at].key != key) at = (at + 1) & (map->capacity - 1);
    return at;
}

uint32_t stc_map_get(const StcMap *map, uint64_t key) {
    return map->count ? map->entries[find(map, key)].value : STC_NONE;
}

bool stc_map_make_room(StcAllocator *allocator, StcMap *map, uint32_t extra) {
    uint64_t wanted = 2 * ((uint64_t)map->count + extra);
    if (wanted <= map->capacity) return true;
    if (wanted > INT32_MAX) return false;
    StcMap grown = {.capacity = 8};
    while (grown.capacity < wanted) grown.capacity *= 2;
    grown.entries = stc_allocate(allocator, grown.capacity, sizeof *grown.entries);
    if (!grown.entries) return false;
    stc_map_clear(&grown);
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].value != STC_NONE) stc_map_put(&grown, map->entries[i].key, map->entries[i].value);
    }
    stc_map_free(allocator, map);
    *map = grown;
    return true;
}

void stc_map_put(StcMap *map, uint64_t key, uint32_t value) {
    StcMapEntry *entry = &map->entries[find(map, key)];
    map->count += entry->value == STC_NONE;
    *entry = (StcMapEntry){key, value};
}

void stc_map_remove(StcMap *map, uint64_t key) {
    uint32_t mask = map->capacity - 1, hole = find(map, key);
    /* Close the hole with each later entry whose search would pass over it. */
    for (uint32_t at = (hole + 1) & mask; map->entries[at].value != STC_NONE; at = (at + 1) & mask) {
        if (((at - home_of(map, map->entries[at].key)) & mask) >= ((at - hole) & mask)) {
            map->entries[hole] = map->entries[at];
            hole = at;
        }
    }
    map->entries[hole].value = STC_NONE;
    map->count--;
}

void stc_map_clear(StcMap *map) {
    if (map->entries) memset(map->entries, 0xFF, map->capacity * sizeof *map->entries);
    map->count = 0;
}

void stc_map_free(StcAllocator *allocator, StcMap *map) {
    stc_release(allocator, map->entries, map->capacity, sizeof *map->entries);
    *map = (StcMap){0};
}
