#include "world/history.h"

#include "world/marks.h"

#include <string.h>

void stc_history_touch(StcHistory *history, uint32_t slot) {
    if (history->base.items[slot].is_dirty) return;
    history->base.items[slot].is_dirty = true;
    stc_array_put(&history->dirty, slot);
}

void stc_history_touch_all(StcWorld *world) {
    for (uint32_t slot = world->lasting.slots.count; world->history && slot-- > 0;)
        stc_history_touch(world->history, slot);
}

static void touch_changed(StcHistory *history, const StcBoxList *list) {
    for (uint32_t i = 0; i < list->changed; i++) stc_history_touch(history, list->items.items[i].id);
}

/* The quick setters tell no one but the broad phase. A detection gathers too, for what it deals with has to be dealt
 * with again after a restore. */
void stc_history_gather(StcWorld *world) {
    const StcDerived *derived = &world->derived;
    for (uint32_t i = 0; i < derived->stale.count; i++) stc_history_touch(world->history, derived->stale.items[i]);
    for (uint32_t i = 0; i < derived->broad.groups.count; i++) {
        touch_changed(world->history, &derived->broad.groups.items[i].moving);
        touch_changed(world->history, &derived->broad.groups.items[i].unbounded);
    }
}

bool stc_history_cover(StcWorld *world, uint32_t slots) {
    StcHistory *history = world->history;
    if (!stc_array_reserve(&world->allocator, &history->base, slots) ||
        !stc_array_reserve(&world->allocator, &history->dirty, slots))
        return false;
    for (uint32_t slot = history->base.count; slot < slots; slot++)
        stc_array_put(&history->base, (StcBase){.record = {.slot = slot, .kind = STC_NONE}});
    return true;
}

static void link_newest(StcHistory *history, StcState *state) {
    state->older = history->newest;
    state->newer = NULL;
    *(state->older ? &state->older->newer : &history->oldest) = history->newest = state;
}

static void unlink_state(StcHistory *history, const StcState *state) {
    *(state->older ? &state->older->newer : &history->oldest) = state->newer;
    *(state->newer ? &state->newer->older : &history->newest) = state->older;
}

bool stc_state_open(StcWorld *world, StcState *state) {
    if (!world->history) {
        world->history = stc_allocate(&world->allocator, 1, sizeof(StcHistory));
        if (!world->history) return false;
        *world->history = (StcHistory){.next_serial = 1};
        if (!stc_history_cover(world, world->lasting.slots.count)) {
            stc_history_free(world);
            return false;
        }
        stc_history_touch_all(world);
    }
    /* As the oldest, where its serial belongs. */
    StcHistory *history = world->history;
    *state = (StcState){.history = history, .newer = history->oldest};
    *(state->newer ? &state->newer->older : &history->newest) = history->oldest = state;
    return true;
}

static size_t size_of_make(uint32_t handles, uint32_t poses) {
    return sizeof(StcMake) + handles * sizeof(uint32_t) + poses * sizeof(StcPartPose);
}

static void let_go_of_make(StcHistory *history, StcMake *make) {
    if (!make || --make->uses > 0) return;
    make->next_spent = history->spent;
    history->spent = make;
}

void stc_history_free_spent(StcWorld *world) {
    StcMake *make = world->history->spent;
    world->history->spent = make->next_spent;
    stc_release(&world->allocator, make, 1, size_of_make(make->handle_room, make->has_poses ? make->part_count : 0));
}

static void drop_records(StcState *state) {
    while (state->records.count > 0) let_go_of_make(state->history, state->records.items[--state->records.count].make);
}

/* The lists of a world that a state has a copy of. */
#define COPIED_LISTS(X) X(pairs) X(impacts) X(meetings) X(met) X(walkers.records) X(runs.records)

/* Where the newest state has a record of its own, so have all the older ones, and none reads the base. */
static void release_unread_base(StcHistory *history, const StcState *newest) {
    for (uint32_t i = 0; i < newest->records.count; i++) {
        uint32_t slot = newest->records.items[i].slot;
        let_go_of_make(history, history->base.items[slot].record.make);
        history->base.items[slot].record = (StcSlotRecord){.slot = slot, .kind = STC_NONE};
        stc_history_touch(history, slot);
    }
}

void stc_state_close(StcWorld *world, StcState *state) {
    StcHistory *history = state->history;
    if (!state->newer && state->older) release_unread_base(history, state->older);
    drop_records(state);
    unlink_state(history, state);
#define FREE_COPY(list) stc_array_free(&world->allocator, &state->lasting.list);
    COPIED_LISTS(FREE_COPY)
    stc_array_free(&world->allocator, &state->records);
    stc_array_free(&world->allocator, &state->bends);
    stc_array_free(&world->allocator, &state->lost_shapes);
    *state = (StcState){0};
    while (!history->newest && history->base.count > 0)
        let_go_of_make(history, history->base.items[--history->base.count].record.make);
}

void stc_history_end(StcWorld *world) {
    if (!world->history->newest) stc_history_free(world);
}

void stc_history_free(StcWorld *world) {
    StcHistory *history = world->history;
    if (!history) return;
    while (history->newest) stc_state_close(world, history->newest);
    while (history->spent) stc_history_free_spent(world);
    stc_array_free(&world->allocator, &history->base);
    stc_array_free(&world->allocator, &history->dirty);
    stc_array_free(&world->allocator, &history->plan); /* NOLINT(bugprone-sizeof-expression): of pointers */
    stc_array_free(&world->allocator, &history->walkers);
    stc_release(&world->allocator, history, 1, sizeof *history);
    world->history = NULL;
}

static bool lacks_slot(const StcState *state, const StcBase *base) {
    return state && state->serial > 0 && state->serial >= base->first_lacking;
}

bool stc_history_reserve(StcWorld *world, uint32_t slot) {
    const StcBase *base = &world->history->base.items[slot];
    for (StcState *state = world->history->newest; lacks_slot(state, base); state = state->older) {
        if (!stc_array_make_room(&world->allocator, &state->records, 1)) return false;
    }
    return true;
}

static uint32_t ignores_version_of(const StcBody *body) { return body->extra ? body->extra->ignores_version : 0; }
static uint64_t rank_of_child(const StcBody *body) { return stc_parent_of(body) ? body->extra->kin.rank : 0; }

bool stc_history_needs_make(const StcWorld *world, uint32_t slot, const StcBody *body) {
    const StcMake *make = world->history->base.items[slot].record.make;
    if (!make || make->body != body) return true;
    return stc_slot(world, slot)->body && (!make->is_whole || make->shape_version != stc_body_shape_version(body) ||
                                           make->ignores_version != ignores_version_of(body) ||
                                           make->parent != stc_parent_of(body) || make->rank != rank_of_child(body));
}

StcMake *stc_history_new_make(StcWorld *world, StcBody *body, bool is_whole, uint32_t ignored) {
    uint32_t parts = is_whole ? body->part_count : 0, handles = STC_HELD_SHAPES + parts + ignored;
    bool has_poses = false;
    for (uint32_t part = 0; part < parts; part++) has_poses |= stc_body_part_pose(body, part) != NULL;
    StcMake *make = stc_allocate(&world->allocator, 1, size_of_make(handles, has_poses ? parts : 0));
    if (!make) return NULL;
    *make = (StcMake){.body = body,
                      .parent = stc_parent_of(body),
                      .rank = rank_of_child(body),
                      .shape_version = stc_body_shape_version(body),
                      .ignores_version = ignores_version_of(body),
                      .part_count = parts,
                      .handle_room = handles,
                      .has_poses = has_poses,
                      .is_whole = is_whole,
                      .uses = 1};
    if (has_poses) memcpy(stc_poses_of_make(make), body->block->poses, parts * sizeof(StcPartPose));
    return make;
}

static void record_body(StcSlotRecord *record, const StcBody *body) {
    record->flags = body->flags;
    record->transform = body->transform;
    record->start = body->start;
    record->start_orientation = body->start_orientation;
    record->departure = body->departure;
    record->velocity = body->extra ? body->extra->velocity : glms_vec3_zero();
    record->angular_velocity = body->extra ? body->extra->angular_velocity : glms_vec3_zero();
    if (!body->extra || !stc_parent_of(body)) return;
    record->local = body->extra->kin.local;
    record->local_round = body->extra->kin.local_round;
    record->switched_off = body->extra->kin.switched_off;
}

void stc_history_record(StcWorld *world, uint32_t slot, StcMake *make) {
    StcHistory *history = world->history;
    StcBase *base = &history->base.items[slot];
    StcSlotRecord *record = &base->record;
    for (StcState *state = history->newest; lacks_slot(state, base); state = state->older) {
        stc_array_put(&state->records, *record);
        if (record->make) record->make->uses++;
    }
    base->first_lacking = history->next_serial;
    base->is_dirty = false;
    history->dirty.count--;

    const StcSlot *own = slot < world->lasting.slots.count ? stc_slot(world, slot) : &(const StcSlot){0};
    if (make || !(own->body || own->entered > 0)) {
        let_go_of_make(history, record->make);
        record->make = make;
    }
    record->order = own->order;
    record->kind = own->body ? own->kind : STC_NONE;
    record->breaks = own->breaks;
    record->is_broken = own->marks & STC_SLOT_BROKEN;
    if (own->body) record_body(record, own->body);
}

bool stc_state_reserve(StcWorld *world, StcState *state, uint32_t lost_shapes) {
    size_t bends = 0;
    for (uint32_t i = 0; i < world->lasting.walkers.records.count; i++)
        bends += world->lasting.walkers.records.items[i].bends.count;
    return stc_array_reserve(&world->allocator, &state->bends, bends) &&
           stc_array_reserve(&world->allocator, &state->lost_shapes, lost_shapes) &&
           stc_reserve_lasting(&world->allocator, &state->lasting, &world->lasting);
}

void stc_copy_lasting(StcLasting *to, const StcLasting *from) {
#define COPY_LIST(list)                                                                                                \
    to->list.count = from->list.count;                                                                                 \
    if (to->list.count > 0) memcpy(to->list.items, from->list.items, to->list.count * sizeof *to->list.items);
    COPIED_LISTS(COPY_LIST)
    to->next_order = from->next_order;
    to->checks = from->checks;
    to->retagged = from->retagged;
    to->path_impacts = from->path_impacts;
    to->in_event[0] = from->in_event[0];
    to->in_event[1] = from->in_event[1];
    to->keeps_runs = from->keeps_runs;
    to->walks = from->walks;
    to->shifted = from->shifted;
}

bool stc_reserve_lasting(StcAllocator *allocator, StcLasting *to, const StcLasting *from) {
    bool ok = true;
#define RESERVE_LIST(list) ok = ok && stc_array_reserve(allocator, &to->list, from->list.count);
    COPIED_LISTS(RESERVE_LIST)
    return ok;
}

void stc_state_save(StcWorld *world, StcState *state) {
    StcHistory *history = world->history;
    drop_records(state);
    unlink_state(history, state);
    link_newest(history, state);
    state->serial = history->next_serial++;
    stc_copy_lasting(&state->lasting, &world->lasting);
    state->bends.count = 0;
    for (uint32_t i = 0; i < state->lasting.walkers.records.count; i++) {
        StcWalker *walker = &state->lasting.walkers.records.items[i];
        for (uint32_t k = 0; k < walker->bends.count; k++) stc_array_put(&state->bends, walker->bends.items[k]);
        walker->bends.items = NULL;
        walker->bends.capacity = 0;
    }
    state->slot_count = world->lasting.slots.count;
    state->meetings_kept = world->derived.meetings_kept;
    state->touching = world->stats.touching;
    state->reviews = world->rules.reviews;
}
