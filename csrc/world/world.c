/* Bodies joining and leaving. */
#include "world/world.h"

#include "world/history.h"
#include "world/lists.h"
#include "world/marks.h"
#include "world/memory.h"
#include "world/pairings.h"
#include "world/paths.h"
#include "world/walkers.h"

void stc_world_init(StcWorld *world, StcAllocator allocator) {
    *world = (StcWorld){.allocator = allocator, .lasting = {.free_slot = STC_NONE, .released_slot = STC_NONE}};
    stc_rules_init(&world->rules);
    stc_broad_init(&world->derived.broad, &world->allocator);
    stc_broad_init(&world->derived.run_boxes, &world->allocator);
    stc_broad_init(&world->scratch.long_paths, &world->allocator);
    stc_broad_init(&world->scratch.vacated, &world->allocator);
}

static void leave_world(StcBody *body) {
    if (body->extra) stc_unlist_motion(body);
    body->world = NULL;
    body->flags = (uint16_t)((body->flags | STC_BODY_ADRIFT) & ~(unsigned)(STC_BODY_STALE | STC_BODY_DIRECT));
}

void stc_world_clear(StcWorld *world) {
    StcHistory *history = world->history;
    stc_history_touch_all(world);
    for (uint32_t slot = 0; slot < world->lasting.slots.count; slot++) {
        if (stc_slot(world, slot)->body) leave_world(stc_slot(world, slot)->body);
    }
    stc_free_world_memory(world);
    StcRuleTable rules = world->rules;
    for (uint32_t i = 0; i < rules.kinds.count; i++) {
        StcKind *kind = &rules.kinds.items[i];
        kind->population = 0;
        kind->first_slot = kind->group = STC_NONE;
    }
    rules.needs_groups = true;
    rules.agenda.count = 0; /* which ends a running event */
    uint32_t checks = world->lasting.checks;
    StcDvec shifted = world->lasting.shifted;
    stc_world_init(world, world->allocator);
    world->rules = rules;
    world->history = history;
    world->lasting.checks = checks;
    world->lasting.shifted = shifted;
    stc_validate(world);
}

void stc_world_free(StcWorld *world) {
    stc_history_free(world);
    stc_world_clear(world);
    stc_rules_free(&world->allocator, &world->rules);
}

void stc_free_slot(StcWorld *world, uint32_t slot) {
    stc_slot(world, slot)->next = world->lasting.free_slot;
    world->lasting.free_slot = slot;
    world->lasting.free_slots++;
}

/* After four billion additions, the orders start again from 0. */
static bool renumber(StcWorld *world) {
    StcSlot *slots = world->lasting.slots.items;
    StcIds *ids = &world->scratch.query_ids;
    uint32_t first = ids->count;
    if (!stc_array_make_room(&world->allocator, ids, world->lasting.slots.count)) return false;
    for (uint32_t slot = 0; slot < world->lasting.slots.count; slot++) stc_array_put(ids, slot);
    bool sorted = stc_world_sort_slots(world, first);
    ids->count = first;
    if (!sorted) return false;
    for (uint32_t i = 0; i < world->lasting.slots.count; i++) slots[ids->items[first + i]].order = i;
    world->lasting.next_order = world->lasting.slots.count;
    world->derived.is_indexed = false;
    stc_history_touch_all(world);
    /* A pair that is over may name slots that have been reused, so it takes the key of the next one. */
    uint64_t key = UINT64_MAX - 1;
    for (uint32_t i = world->lasting.pairs.count; i-- > 0;) {
        StcPair *pair = &world->lasting.pairs.items[i];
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
    if (count >= UINT32_MAX - world->lasting.next_order && !renumber(world)) return false;
    if (count <= world->lasting.free_slots) return true;
    uint32_t first = world->lasting.slots.count, total = first + count - world->lasting.free_slots;
    if ((world->history && !stc_history_cover(world, total)) ||
        !stc_array_reserve(&world->allocator, &world->lasting.slots, total) ||
        !stc_array_reserve(&world->allocator, &world->derived.stale, total) ||
        !stc_array_reserve(&world->allocator, &world->derived.broken, total) ||
        !stc_broad_reserve_ids(&world->derived.broad, total)) {
        return false;
    }
    world->lasting.slots.count = total;
    for (uint32_t slot = total; slot-- > first;) {
        world->lasting.slots.items[slot] = (StcSlot){0};
        stc_free_slot(world, slot);
    }
    return true;
}

void stc_join_kind(StcWorld *world, uint32_t slot, uint32_t kind) {
    StcSlot *slots = world->lasting.slots.items;
    StcKind *record = &world->rules.kinds.items[kind];
    slots[slot].kind = kind;
    slots[slot].previous = STC_NONE;
    slots[slot].next = record->first_slot;
    if (record->first_slot != STC_NONE) slots[record->first_slot].previous = slot;
    record->first_slot = slot;
    record->population++;
}

void stc_leave_kind(StcWorld *world, uint32_t slot) {
    StcSlot *slots = world->lasting.slots.items, *own = &slots[slot];
    StcKind *record = &world->rules.kinds.items[own->kind];
    *(own->previous == STC_NONE ? &record->first_slot : &slots[own->previous].next) = own->next;
    if (own->next != STC_NONE) slots[own->next].previous = own->previous;
    record->population--;
}

bool stc_are_joined(StcWorld *world, const StcSlot *a, const StcSlot *b) {
    uint32_t pairing = stc_require_pairing(&world->allocator, &world->rules, a->kind, b->kind);
    const StcPairing *resolved = pairing == STC_NONE ? NULL : stc_resolve(&world->allocator, &world->rules, pairing);
    return !resolved || stc_has_matches(resolved);
}

static void void_impact(StcImpact *impact, uint32_t slot) {
    if (impact->a == slot || impact->b == slot) impact->first.local_a = NULL;
}

void stc_break_pairs(StcWorld *world, uint32_t slot) {
    StcSlot *own = stc_slot(world, slot);
    if (!(own->marks & STC_SLOT_BROKEN)) stc_array_put(&world->derived.broken, slot);
    own->marks |= STC_SLOT_BROKEN;
    if (world->history) stc_history_touch(world->history, slot);
    if (++own->breaks != 0) return;
    /* The count has wrapped, and would make an old meeting look new again. */
    StcLasting *lasting = &world->lasting;
    for (uint32_t i = 0; i < lasting->meetings.count; i++) void_impact(&lasting->meetings.items[i], slot);
    for (uint32_t i = 0; i < lasting->walkers.records.count; i++)
        void_impact(&lasting->walkers.records.items[i].ground, slot);
    for (uint32_t i = 0; i < lasting->impacts.count; i++) {
        StcImpact *impact = &lasting->impacts.items[i];
        impact->delivered |= impact->a == slot || impact->b == slot;
    }
}

void stc_withdraw(const StcBody *body) {
    stc_break_pairs(body->world, body->slot);
    stc_broad_remove(&body->world->derived.broad, body->slot);
}

void stc_occupy_slot(StcWorld *world, uint32_t slot, StcBody *body, uint32_t kind) {
    StcSlot *own = stc_slot(world, slot);
    world->lasting.body_count++;
    own->body = body;
    stc_join_kind(world, slot, kind);
    body->world = world;
    body->slot = slot;
    body->flags &= (uint16_t)~STC_BODY_LIVELY;
    if (own->marks & STC_SLOT_STALE) body->flags |= STC_BODY_STALE;
    if (body->extra) stc_list_motion(body);
    stc_begin_path(body, STC_ANEW);
}

void stc_world_add(StcWorld *world, StcBody *body, uint32_t kind) {
    uint32_t slot = world->lasting.free_slot;
    world->lasting.free_slot = stc_slot(world, slot)->next;
    world->lasting.free_slots--;
    stc_slot(world, slot)->order = world->lasting.next_order++;
    stc_occupy_slot(world, slot, body, kind);
    stc_validate(world);
}

static void release_if_done(StcWorld *world, uint32_t slot) {
    StcSlot *own = stc_slot(world, slot);
    if (own->body || own->entered > 0) return;
    own->next = world->lasting.released_slot;
    world->lasting.released_slot = slot;
}

void stc_vacate_slot(StcWorld *world, uint32_t slot) {
    StcSlot *own = stc_slot(world, slot);
    StcBody *body = own->body;
    stc_withdraw(body);
    stc_forget_walker(world, body->slot);
    stc_leave_kind(world, body->slot);
    if (body->flags & STC_BODY_STALE) own->marks |= STC_SLOT_STALE;
    own->body = NULL;
    world->lasting.body_count--;
    leave_world(body);
}

void stc_world_remove(StcBody *body) {
    StcWorld *world = body->world;
    stc_vacate_slot(world, body->slot);
    release_if_done(world, body->slot);
    stc_validate(world);
}

void stc_world_end_entry(StcWorld *world, uint32_t slot) {
    stc_slot(world, slot)->entered--;
    release_if_done(world, slot);
}

uint32_t stc_world_reclaim_slot(StcWorld *world) {
    uint32_t slot = world->lasting.released_slot;
    if (slot == STC_NONE) return STC_NONE;
    world->lasting.released_slot = stc_slot(world, slot)->next;
    stc_free_slot(world, slot);
    if (world->history) stc_history_touch(world->history, slot);
    stc_validate(world);
    return slot;
}
