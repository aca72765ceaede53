/* Bodies joining, leaving and changing. */
#include "world/world.h"

void stc_world_init(StcWorld *world, StcAllocator allocator) {
    *world = (StcWorld){.allocator = allocator, .free_slot = STC_NONE, .released_slot = STC_NONE};
    stc_rules_init(&world->rules);
    stc_broad_init(&world->broad, &world->allocator);
    stc_broad_init(&world->long_paths, &world->allocator);
}

static void leave_world(StcBody *body) {
    body->world = NULL;
    body->flags &= (uint16_t) ~(STC_BODY_STALE | STC_BODY_DIRECT);
}

static void free_lists(StcWorld *world) {
    StcAllocator *allocator = &world->allocator;
    StcIds *id_lists[] = {&world->stale, &world->broken, &world->travellers, &world->exits, &world->query_ids};
    for (size_t i = 0; i < STC_COUNT_OF(id_lists); i++) stc_array_free(allocator, id_lists[i]);
    StcKeyedList *keyed_lists[] = {&world->found, &world->sorted_slots, &world->sort_spare};
    for (size_t i = 0; i < STC_COUNT_OF(keyed_lists); i++) stc_array_free(allocator, keyed_lists[i]);
    StcImpacts *impact_lists[] = {&world->impacts, &world->next_impacts, &world->meetings};
    for (size_t i = 0; i < STC_COUNT_OF(impact_lists); i++) stc_array_free(allocator, impact_lists[i]);
    stc_array_free(allocator, &world->slots);
    stc_array_free(allocator, &world->pairs);
    stc_array_free(allocator, &world->next_pairs);
    stc_array_free(allocator, &world->candidates);
    stc_array_free(allocator, &world->query_hits);
    stc_map_free(allocator, &world->meeting_of);
    stc_free_mover_scratch(allocator, &world->mover);
}

void stc_world_clear(StcWorld *world) {
    for (uint32_t slot = 0; slot < world->slots.count; slot++) {
        if (world->slots.items[slot].body) leave_world(world->slots.items[slot].body);
    }
    free_lists(world);
    stc_broad_free(&world->broad);
    stc_broad_free(&world->long_paths);
    StcRuleTable rules = world->rules;
    for (uint32_t i = 0; i < rules.types.count; i++) {
        StcBodyType *type = &rules.types.items[i];
        if (type->holds == STC_NONE) continue;
        *type = (StcBodyType){.holds = type->holds - type->population, .first_slot = STC_NONE, .group = STC_NONE};
    }
    rules.changed = true;
    uint32_t checks = world->checks;
    stc_world_init(world, world->allocator);
    world->rules = rules;
    world->checks = checks;
}

void stc_world_free(StcWorld *world) {
    stc_world_clear(world);
    stc_rules_free(&world->allocator, &world->rules);
}

static void free_slot(StcWorld *world, uint32_t slot) {
    world->slots.items[slot].next = world->free_slot;
    world->free_slot = slot;
    world->free_slots++;
}

/* After four billion additions, the orders start again from 0. */
static bool renumber(StcWorld *world) {
    StcSlot *slots = world->slots.items;
    StcIds *ids = &world->query_ids;
    uint32_t first = ids->count;
    if (!stc_array_make_room(&world->allocator, ids, world->slots.count)) return false;
    for (uint32_t slot = 0; slot < world->slots.count; slot++) stc_array_put(ids, slot);
    bool sorted = stc_world_sort_slots(world, first);
    ids->count = first;
    if (!sorted) return false;
    for (uint32_t i = 0; i < world->slots.count; i++) slots[ids->items[first + i]].order = i;
    world->next_order = world->slots.count;
    /* A pair that is over may name slots that have been reused, so it only keeps its place. */
    uint64_t key = 0;
    for (uint32_t i = 0; i < world->pairs.count; i++) {
        StcPair *pair = &world->pairs.items[i];
        bool broken = stc_pair_is_broken(world, pair);
        if ((pair->flags & STC_PAIR_ENTERED) || ((pair->flags & STC_PAIR_TOUCHING) && !broken)) {
            key = stc_pair_key(slots[pair->a].order, slots[pair->b].order);
        } else {
            pair->flags = STC_PAIR_BROKEN;
        }
        pair->key = key;
    }
    return true;
}

bool stc_world_make_room(StcWorld *world, uint32_t count) {
    if (count >= UINT32_MAX - world->next_order && !renumber(world)) return false;
    if (count <= world->free_slots) return true;
    uint32_t first = world->slots.count, total = first + count - world->free_slots;
    if (!stc_array_reserve(&world->allocator, &world->slots, total) ||
        !stc_array_reserve(&world->allocator, &world->stale, total) ||
        !stc_array_reserve(&world->allocator, &world->broken, total) || !stc_broad_reserve_ids(&world->broad, total)) {
        return false;
    }
    world->slots.count = total;
    for (uint32_t slot = total; slot-- > first;) {
        world->slots.items[slot] = (StcSlot){0};
        free_slot(world, slot);
    }
    return true;
}

static void join_type(StcWorld *world, uint32_t slot, uint32_t type) {
    StcSlot *slots = world->slots.items;
    StcBodyType *record = &world->rules.types.items[type];
    slots[slot].type = type;
    slots[slot].previous = STC_NONE;
    slots[slot].next = record->first_slot;
    if (record->first_slot != STC_NONE) slots[record->first_slot].previous = slot;
    record->first_slot = slot;
    record->population++;
    record->holds++;
}

static void leave_type(StcWorld *world, uint32_t slot) {
    StcSlot *slots = world->slots.items, *own = &slots[slot];
    StcBodyType *record = &world->rules.types.items[own->type];
    *(own->previous == STC_NONE ? &record->first_slot : &slots[own->previous].next) = own->next;
    if (own->next != STC_NONE) slots[own->next].previous = own->previous;
    record->population--;
    record->holds--;
}

static void break_pairs(StcWorld *world, uint32_t slot) {
    StcSlot *own = &world->slots.items[slot];
    if (!(own->marks & STC_SLOT_BROKEN)) stc_array_put(&world->broken, slot);
    own->marks |= STC_SLOT_BROKEN;
    if (++own->breaks != 0) return;
    /* The count has wrapped, and would make an old meeting look new again. */
    for (uint32_t i = 0; i < world->meetings.count; i++) {
        StcImpact *meeting = &world->meetings.items[i];
        if (meeting->a == slot || meeting->b == slot) meeting->local_a = NULL;
    }
}

/* Hides a body from checks and queries until it is next refreshed. */
static void withdraw(const StcBody *body) {
    break_pairs(body->world, body->slot);
    stc_broad_remove(&body->world->broad, body->slot);
}

static void restart_path(StcBody *body) {
    body->path_start = body->transform.position;
    stc_body_needs_new_answers(body);
}

void stc_world_add(StcWorld *world, StcBody *body, uint32_t type) {
    uint32_t slot = world->free_slot;
    StcSlot *own = &world->slots.items[slot];
    world->free_slot = own->next;
    world->free_slots--;
    world->body_count++;
    own->body = body;
    own->order = world->next_order++;
    join_type(world, slot, type);
    body->world = world;
    body->slot = slot;
    body->flags &= (uint16_t)~STC_BODY_LIVELY;
    if (own->marks & STC_SLOT_STALE) body->flags |= STC_BODY_STALE;
    restart_path(body);
}

static void release_if_done(StcWorld *world, uint32_t slot) {
    StcSlot *own = &world->slots.items[slot];
    if (own->body || own->entered > 0) return;
    own->next = world->released_slot;
    world->released_slot = slot;
}

void stc_world_remove(StcBody *body) {
    StcWorld *world = body->world;
    StcSlot *own = &world->slots.items[body->slot];
    withdraw(body);
    leave_type(world, body->slot);
    if (body->flags & STC_BODY_STALE) own->marks |= STC_SLOT_STALE;
    own->body = NULL;
    world->body_count--;
    release_if_done(world, body->slot);
    leave_world(body);
}

void stc_world_end_entry(StcWorld *world, uint32_t slot) {
    world->slots.items[slot].entered--;
    release_if_done(world, slot);
}

uint32_t stc_world_reclaim_slot(StcWorld *world) {
    uint32_t slot = world->released_slot;
    if (slot == STC_NONE) return STC_NONE;
    world->released_slot = world->slots.items[slot].next;
    free_slot(world, slot);
    return slot;
}

void stc_body_set_type(StcBody *body, uint32_t type) {
    if (body->world->slots.items[body->slot].type == type) return;
    withdraw(body);
    leave_type(body->world, body->slot);
    join_type(body->world, body->slot, type);
    stc_body_needs_new_answers(body);
}

void stc_body_set_enabled(StcBody *body, bool enabled) {
    if (enabled == !(body->flags & STC_BODY_DISABLED)) return;
    body->flags ^= STC_BODY_DISABLED;
    if (!enabled && body->world) withdraw(body);
    restart_path(body);
}

void stc_body_set_continuous(StcBody *body, bool continuous) {
    if (continuous == !!(body->flags & STC_BODY_CONTINUOUS)) return;
    body->flags ^= STC_BODY_CONTINUOUS;
    restart_path(body);
}

void stc_body_teleport(StcBody *body, vec3s position) {
    body->transform.position = body->path_start = position;
    if (body->world) break_pairs(body->world, body->slot);
    stc_body_moved(body);
}

bool stc_world_sort_slots(StcWorld *world, uint32_t first) {
    StcKeyedList *list = &world->sorted_slots;
    uint32_t count = world->query_ids.count - first;
    if (count < 2) return true;
    if (!stc_array_reserve(&world->allocator, list, count)) return false;
    uint32_t *ids = world->query_ids.items + first;
    list->count = count;
    for (uint32_t i = 0; i < count; i++) list->items[i] = (StcKeyed){world->slots.items[ids[i]].order, ids[i], 0};
    if (!stc_sort_keyed(&world->allocator, list, &world->sort_spare)) return false;
    for (uint32_t i = 0; i < count; i++) ids[i] = list->items[i].a;
    return true;
}

bool stc_world_list_bodies(StcWorld *world, uint32_t type) {
    StcIds *ids = &world->query_ids;
    const StcBodyType *record = type == STC_NONE ? NULL : &world->rules.types.items[type];
    uint32_t first = ids->count;
    if (!stc_array_make_room(&world->allocator, ids, record ? record->population : world->body_count)) return false;
    if (record) {
        for (uint32_t slot = record->first_slot; slot != STC_NONE; slot = world->slots.items[slot].next) {
            stc_array_put(ids, slot);
        }
    } else {
        for (uint32_t slot = 0; slot < world->slots.count; slot++) {
            if (world->slots.items[slot].body) stc_array_put(ids, slot);
        }
    }
    if (stc_world_sort_slots(world, first)) return true;
    ids->count = first;
    return false;
}
