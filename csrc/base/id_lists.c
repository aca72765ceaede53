#include "base/id_lists.h"

#include "base/sort.h"

#include <stdlib.h>

static uint64_t hash_of_list(StcIdSpan ids) {
    uint64_t hash = ids.count;
    for (uint32_t i = 0; i < ids.count; i++) hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15u + ids.items[i];
    return hash;
}

static bool are_same_ids(StcIdSpan a, StcIdSpan b) {
    uint32_t same = 0;
    while (same < a.count && same < b.count && a.items[same] == b.items[same]) same++;
    return same == a.count && same == b.count;
}

uint32_t stc_find_list(const StcIdLists *set, StcIdSpan ids) {
    uint32_t id = stc_map_get(&set->first_by_hash, hash_of_list(ids));
    while (id != STC_NONE && !are_same_ids(stc_list_of(set, id), ids)) id = set->lists.items[id].next - 1;
    return id;
}

uint32_t stc_add_list(StcAllocator *allocator, StcIdLists *set, StcIdSpan ids) {
    uint64_t hash = hash_of_list(ids);
    StcIdList list = {.count = ids.count, .next = stc_map_get(&set->first_by_hash, hash) + 1};
    if (!stc_array_make_room(allocator, &set->lists, 1) || !stc_map_make_room(allocator, &set->first_by_hash, 1))
        return STC_NONE;
    uint32_t *items = list.few;
    if (ids.count > 2) items = list.many = stc_allocate(allocator, ids.count, sizeof *items);
    if (!items) return STC_NONE;
    for (uint32_t i = 0; i < ids.count; i++) items[i] = ids.items[i];
    uint32_t id = set->first_free > 0 ? set->first_free - 1 : set->lists.count++;
    if (set->first_free > 0) set->first_free = set->lists.items[id].next;
    set->lists.items[id] = list;
    stc_map_put(&set->first_by_hash, hash, id);
    set->weight += 1 + (size_t)ids.count;
    return id;
}

static void release_items(StcAllocator *allocator, const StcIdList *list) {
    if (list->count != STC_NONE && list->count > 2) stc_release(allocator, list->many, list->count, sizeof *list->many);
}

void stc_remove_list(StcAllocator *allocator, StcIdLists *set, uint32_t id) {
    StcIdList *lists = set->lists.items, *list = &lists[id];
    uint64_t hash = hash_of_list(stc_list_of(set, id));
    uint32_t before = stc_map_get(&set->first_by_hash, hash);
    if (before != id) {
        while (lists[before].next != id + 1) before = lists[before].next - 1;
        lists[before].next = list->next;
    } else if (list->next > 0) {
        stc_map_put(&set->first_by_hash, hash, list->next - 1);
    } else {
        stc_map_remove(&set->first_by_hash, hash);
    }
    set->weight -= 1 + (size_t)list->count;
    release_items(allocator, list);
    *list = (StcIdList){.count = STC_NONE, .next = set->first_free};
    set->first_free = id + 1;
}

void stc_free_lists(StcAllocator *allocator, StcIdLists *set) {
    for (uint32_t id = 0; id < set->lists.count; id++) release_items(allocator, &set->lists.items[id]);
    stc_array_free(allocator, &set->lists);
    stc_map_free(allocator, &set->first_by_hash);
    *set = (StcIdLists){0};
}

static int compare_ids(const void *a, const void *b) { return STC_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b); }

uint32_t stc_sort_ids(uint32_t *ids, uint32_t count) {
    enum { FEW_IDS = 12 };
    if (count > FEW_IDS) qsort(ids, count, sizeof *ids, compare_ids);
    for (uint32_t i = 1; i < count; i++) {
        for (uint32_t k = i; k > 0 && ids[k - 1] > ids[k]; k--) STC_SWAP(uint32_t, ids[k - 1], ids[k]);
    }
    uint32_t kept = count > 0;
    for (uint32_t i = 1; i < count; i++) {
        if (ids[i] != ids[kept - 1]) ids[kept++] = ids[i];
    }
    return kept;
}
