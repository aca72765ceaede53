/* Lists of ids, each kept once under an id of its own, so that equal lists have equal ids. A zeroed set is an empty
 * one. */
#pragma once

#include "base/array.h"
#include "base/map.h"

typedef struct {
    const uint32_t *items;
    uint32_t count;
} StcIdSpan;

typedef struct {
    uint32_t count; /* STC_NONE in a free record */
    uint32_t next;  /* with the same hash, or free; counted from 1 */
    union {
        uint32_t few[2];
        uint32_t *many;
    };
} StcIdList;

typedef struct {
    STC_ARRAY(StcIdList) lists;
    StcMap first_by_hash;
    uint32_t first_free; /* counted from 1 */
    size_t weight;       /* the lists and their items, counted together */
} StcIdLists;

static inline bool stc_list_exists(const StcIdLists *set, uint32_t id) {
    return set->lists.items[id].count != STC_NONE;
}

/* It lasts until the next list is added. */
static inline StcIdSpan stc_list_of(const StcIdLists *set, uint32_t id) {
    const StcIdList *list = &set->lists.items[id];
    return (StcIdSpan){list->count <= 2 ? list->few : list->many, list->count};
}

/* STC_NONE if it is not there. */
uint32_t stc_find_list(const StcIdLists *set, StcIdSpan ids);

/* For a list that is not there. Its id is at most the count of `lists`; or STC_NONE when out of memory. */
uint32_t stc_add_list(StcAllocator *allocator, StcIdLists *set, StcIdSpan ids);

void stc_remove_list(StcAllocator *allocator, StcIdLists *set, uint32_t id);
void stc_free_lists(StcAllocator *allocator, StcIdLists *set);

/* Sorts ids and drops repeats. Returns how many are left. */
uint32_t stc_sort_ids(uint32_t *ids, uint32_t count);

/* For sorted ids. */
static inline bool stc_span_has(StcIdSpan ids, uint32_t id) {
    for (uint32_t half; (half = ids.count / 2) > 0; ids.count -= half) ids.items += ids.items[half] <= id ? half : 0;
    return ids.count > 0 && *ids.items == id;
}
