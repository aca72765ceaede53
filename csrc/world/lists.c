#include "world/lists.h"

#include <stdlib.h>

static int compare_ids(const void *a, const void *b) { return STC_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b); }

StcIdRange stc_world_sort_ids(StcWorld *world, uint32_t first) {
    StcIdRange range = {first, world->scratch.query_ids.count - first};
    if (range.count > 1) qsort(world->scratch.query_ids.items + first, range.count, sizeof(uint32_t), compare_ids);
    return range;
}

bool stc_world_sort_slots(StcWorld *world, uint32_t first) {
    StcKeyedList *list = &world->scratch.sorted_slots;
    uint32_t count = world->scratch.query_ids.count - first;
    if (count < 2) return true;
    if (!stc_array_reserve(&world->allocator, list, count)) return false;
    uint32_t *ids = world->scratch.query_ids.items + first;
    list->count = count;
    for (uint32_t i = 0; i < count; i++) list->items[i] = (StcKeyed){stc_slot(world, ids[i])->order, ids[i], 0};
    if (!stc_sort_keyed(&world->allocator, list, &world->scratch.sort_spare)) return false;
    for (uint32_t i = 0; i < count; i++) ids[i] = list->items[i].a;
    return true;
}

bool stc_world_list_bodies(StcWorld *world, uint32_t type) {
    StcIds *ids = &world->scratch.query_ids;
    const StcBodyType *record = type == STC_NONE ? NULL : &world->rules.types.items[type];
    uint32_t first = ids->count;
    if (!stc_array_make_room(&world->allocator, ids, record ? record->population : world->lasting.body_count))
        return false;
    if (record) {
        for (uint32_t slot = record->first_slot; slot != STC_NONE; slot = stc_slot(world, slot)->next) {
            stc_array_put(ids, slot);
        }
    } else {
        for (uint32_t slot = 0; slot < world->lasting.slots.count; slot++) {
            if (stc_slot(world, slot)->body) stc_array_put(ids, slot);
        }
    }
    if (stc_world_sort_slots(world, first)) return true;
    ids->count = first;
    return false;
}
