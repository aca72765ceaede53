#include "world/lists.h"

#include "world/kinds.h"

StcIdRange stc_world_sort_ids(StcWorld *world, uint32_t first) {
    StcIds *ids = &world->scratch.query_ids;
    if (ids->count - first > 1) ids->count = first + stc_sort_ids(ids->items + first, ids->count - first);
    return (StcIdRange){first, ids->count - first};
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

static bool offer_kind(StcWorld *world, StcIdRange selector, uint32_t kind) {
    const StcRuleTable *table = &world->rules;
    return table->kinds.items[kind].population == 0 ||
           !stc_selector_matches(stc_span_of(world, selector), stc_names_of_kind(table, kind)) ||
           stc_array_push(&world->allocator, &world->scratch.query_ids, kind);
}

static bool offer_kinds(StcWorld *world, StcIdRange selector, uint32_t most) {
    const StcRuleTable *table = &world->rules;
    /* A selector begins with its types. */
    uint32_t types = selector.count > 0 ? stc_span_of(world, selector).items[0] : STC_NONE;
    bool ok = types != STC_NONE || table->kinds.count <= most;
    for (uint32_t kind = 0; ok && types == STC_NONE && kind < table->kinds.count; kind++)
        ok = offer_kind(world, selector, kind);
    for (uint32_t i = 1; ok && types != STC_NONE && i <= types; i++) {
        uint32_t type = stc_span_of(world, selector).items[i];
        if (type == STC_UNKNOWN_NAME) continue;
        uint32_t kind = stc_plain_kind(table, type);
        ok = offer_kind(world, selector, kind);
        while (ok && (kind = table->kinds.items[kind].next_of_type) != STC_NONE)
            ok = most-- > 0 && offer_kind(world, selector, kind);
    }
    return ok;
}

bool stc_world_list_kinds(StcWorld *world, StcIdRange selector, uint32_t most, StcIdRange *kinds) {
    uint32_t first = world->scratch.query_ids.count;
    bool ok = offer_kinds(world, selector, most);
    if (!ok) stc_world_pop_ids(world, first);
    *kinds = stc_world_sort_ids(world, first);
    return ok;
}

bool stc_world_list_bodies(StcWorld *world, StcIdRange selector) {
    StcIds *ids = &world->scratch.query_ids;
    StcIdRange kinds;
    if (!stc_world_list_kinds(world, selector, UINT32_MAX, &kinds)) return false;
    uint32_t first = ids->count;
    for (uint32_t i = 0; i < kinds.count; i++) {
        const StcKind *kind = &world->rules.kinds.items[ids->items[kinds.first + i]];
        if (!stc_world_make_room_for_ids(world, kind->population)) return false;
        for (uint32_t slot = kind->first_slot; slot != STC_NONE; slot = stc_slot(world, slot)->next)
            stc_array_put(ids, slot);
    }
    /* The slots take the place of the kinds. */
    for (uint32_t i = first; i < ids->count; i++) ids->items[i - kinds.count] = ids->items[i];
    ids->count -= kinds.count;
    return stc_world_sort_slots(world, kinds.first);
}
