#include "world/restore.h"

#include "world/family.h"
#include "world/marks.h"
#include "world/runs.h"
#include "world/walkers.h"

bool stc_restore_plan(StcWorld *world, const StcState *state) {
    StcHistory *history = world->history;
    stc_history_gather(world);
    history->plan.count = 0;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): of pointers */
    if (!stc_array_reserve(&world->allocator, &history->plan, (size_t)state->records.count + history->dirty.count))
        return false;
    for (uint32_t i = 0; i < state->records.count; i++) stc_array_put(&history->plan, &state->records.items[i]);
    for (uint32_t i = 0; i < history->dirty.count; i++) {
        const StcBase *base = &history->base.items[history->dirty.items[i]];
        if (state->serial >= base->first_lacking) stc_array_put(&history->plan, &base->record);
    }
    /* Slots that neither the world nor the state has any more are free in both. */
    uint32_t kept = 0;
    for (uint32_t i = 0; i < history->plan.count; i++) {
        if (history->plan.items[i]->slot < world->lasting.slots.count)
            history->plan.items[kept++] = history->plan.items[i];
    }
    history->plan.count = kept;
    return true;
}

static void drop_prepared_walkers(StcWorld *world) {
    StcHistory *history = world->history;
    while (history->walkers.count > 0) {
        StcWalker *walker = &history->walkers.items[--history->walkers.count];
        stc_array_free(&world->allocator, &walker->bends);
    }
}

/* Only for their bends, which each has memory of its own for. */
static bool prepare_walkers(StcWorld *world, const StcState *state) {
    const StcBend *bends = state->bends.items;
    for (uint32_t i = 0; i < state->lasting.walkers.records.count; i++) {
        const StcWalker *saved = &state->lasting.walkers.records.items[i];
        if (saved->bends.count == 0) continue;
        StcWalker walker = {.slot = saved->slot};
        if (!stc_array_make_room(&world->allocator, &world->history->walkers, 1) ||
            !stc_array_reserve(&world->allocator, &walker.bends, saved->bends.count))
            return false;
        while (walker.bends.count < saved->bends.count) stc_array_put(&walker.bends, *bends++);
        stc_array_put(&world->history->walkers, walker);
    }
    return true;
}

bool stc_restore_reserve(StcWorld *world, const StcState *state) {
    StcAllocator *allocator = &world->allocator;
    StcLasting *lasting = &world->lasting;
    const StcLasting *saved = &state->lasting;
    bool ok =
        stc_reserve_lasting(allocator, lasting, saved) &&
        stc_map_make_room(allocator, &world->derived.meeting_of, saved->meetings.count) &&
        (saved->walkers.records.count == 0 ||
         stc_cover_slot(allocator, &lasting->walkers.place_of, state->slot_count - 1)) &&
        (saved->runs.records.count == 0 || stc_cover_slot(allocator, &lasting->runs.place_of, state->slot_count - 1)) &&
        prepare_walkers(world, state);
    if (!ok) drop_prepared_walkers(world);
    return ok;
}

static bool is_free_slot(const StcSlot *slot) { return !slot->body && slot->entered == 0; }

/* Those that are to be used again were freed lately, and so lie near the head of the list. */
static void take_free_slots(StcWorld *world) {
    StcHistory *history = world->history;
    uint32_t wanted = 0;
    for (uint32_t i = 0; i < history->plan.count; i++) {
        StcSlot *slot = stc_slot(world, history->plan.items[i]->slot);
        if (!history->plan.items[i]->make || !is_free_slot(slot)) continue;
        slot->marks |= STC_SLOT_WANTED;
        wanted++;
    }
    world->lasting.free_slots -= wanted;
    for (uint32_t *link = &world->lasting.free_slot; wanted > 0;) {
        StcSlot *slot = stc_slot(world, *link);
        if (slot->marks & STC_SLOT_WANTED) {
            slot->marks &= (uint8_t)~STC_SLOT_WANTED;
            *link = slot->next;
            wanted--;
        } else {
            link = &slot->next;
        }
    }
}

static void count_entries(StcWorld *world, uint32_t step) {
    for (uint32_t i = 0; i < world->lasting.pairs.count; i++) {
        const StcPair *pair = &world->lasting.pairs.items[i];
        if (!(pair->flags & STC_PAIR_ENTERED)) continue;
        stc_slot(world, pair->a)->entered += step;
        stc_slot(world, pair->b)->entered += step;
    }
}

void stc_restore_members(StcWorld *world) {
    StcHistory *history = world->history;
    world->scratch.is_restoring = true;
    take_free_slots(world);
    for (uint32_t i = 0; i < history->plan.count; i++) {
        const StcSlotRecord *record = history->plan.items[i];
        StcSlot *slot = stc_slot(world, record->slot);
        bool was_free = is_free_slot(slot);
        stc_history_touch(history, record->slot);
        if (slot->body && slot->body != stc_body_of_record(record)) stc_vacate_slot(world, record->slot);
        if (!record->make && !was_free) stc_free_slot(world, record->slot);
    }
    count_entries(world, UINT32_MAX);
    for (uint32_t i = 0; i < history->plan.count; i++) {
        const StcSlotRecord *record = history->plan.items[i];
        StcBody *body = stc_body_of_record(record);
        if (body && !body->world) stc_occupy_slot(world, record->slot, body, record->kind);
    }
}

void stc_restore_shape(StcBody *body, uint32_t part, const StcShape *local) {
    *(stc_has_block(body) ? &body->block->parts[part] : &body->only) = (StcPart){local, *local};
}

void stc_restore_shapes(StcBody *body, StcMake *make) {
    body->part_count = (uint16_t)make->part_count;
    body->flags &= (uint16_t)~STC_BODY_SCRIPTED;
    for (uint32_t part = 0; stc_has_block(body) && part < body->part_count; part++) {
        body->block->poses[part] = make->has_poses ? stc_poses_of_make(make)[part] : (StcPartPose){0};
        if (stc_is_scripted(body->block->parts[part].local)) body->flags |= STC_BODY_SCRIPTED;
    }
    if (stc_has_block(body)) {
        body->block->version = make->shape_version;
        body->block->disorder = STC_MAX_PARTS;
    }
    stc_body_reshaped(body);
}

static void restore_body(StcWorld *world, StcBody *body, const StcSlotRecord *record) {
    enum { SAVED_FLAGS = STC_BODY_DISABLED | STC_BODY_CONTINUOUS | STC_BODY_ADRIFT };
    const StcTransform *pose = &record->transform;
    if (!stc_same_rotation(body->transform.orientation, pose->orientation) ||
        !glms_vec3_eqv(body->transform.scale, pose->scale)) {
        stc_body_reshaped(body);
        StcBody *child = body->flags & STC_BODY_PARENT ? body->extra->kin.first_child : NULL;
        for (; child; child = child->extra->kin.next) child->extra->kin.knows_offset = false;
    }
    stc_body_mark(body, STC_BODY_MOVED | STC_BODY_UNPLACED);
    body->flags =
        (uint16_t)((body->flags & ~(unsigned)SAVED_FLAGS) | (record->flags & (SAVED_FLAGS | STC_BODY_LIVELY)));
    body->transform = *pose;
    body->start = record->start;
    body->start_orientation = record->start_orientation;
    body->departure = record->departure;
    if (body->extra) stc_body_set_velocities(body, record->velocity, record->angular_velocity);
    if (body->extra && stc_parent_of(body)) {
        body->extra->kin.knows_offset = false;
        body->extra->kin.local = record->local;
        body->extra->kin.local_round = record->local_round;
        body->extra->kin.switched_off = record->switched_off;
    }
    if (body->flags & STC_BODY_DISABLED) stc_broad_remove(&world->derived.broad, body->slot);
    if (stc_slot(world, body->slot)->kind != record->kind) stc_change_kind(body, record->kind);
    stc_body_needs_new_answers(body);
}

static void restore_slots(StcWorld *world) {
    const StcHistory *history = world->history;
    StcIds *broken = &world->derived.broken;
    for (uint32_t i = 0; i < history->plan.count; i++) {
        const StcSlotRecord *record = history->plan.items[i];
        StcSlot *slot = stc_slot(world, record->slot);
        if (slot->body) restore_body(world, slot->body, record);
        slot->marks &= (uint8_t)~STC_SLOT_EDITED;
        slot->order = record->order;
        slot->breaks = record->breaks;
        if (record->is_broken && !(slot->marks & STC_SLOT_BROKEN)) stc_array_put(broken, record->slot);
        slot->marks = (uint8_t)((slot->marks & ~STC_SLOT_BROKEN) | (record->is_broken ? STC_SLOT_BROKEN : 0));
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < broken->count; i++) {
        if (stc_slot(world, broken->items[i])->marks & STC_SLOT_BROKEN) broken->items[kept++] = broken->items[i];
    }
    broken->count = kept;
}

static void index_lists(StcWorld *world) {
    StcLasting *lasting = &world->lasting;
    for (uint32_t i = 0; i < lasting->meetings.count; i++) {
        stc_map_put(&world->derived.meeting_of,
                    stc_unordered_key(lasting->meetings.items[i].a, lasting->meetings.items[i].b), i);
    }
    for (uint32_t i = 0; i < lasting->walkers.records.count; i++)
        lasting->walkers.place_of.items[lasting->walkers.records.items[i].slot] = i;
    while (world->history->walkers.count > 0) {
        const StcWalker *prepared = &world->history->walkers.items[--world->history->walkers.count];
        lasting->walkers.records.items[lasting->walkers.place_of.items[prepared->slot]].bends = prepared->bends;
    }
    for (uint32_t i = 0; i < lasting->runs.records.count; i++) {
        const StcRun *run = &lasting->runs.records.items[i];
        lasting->runs.place_of.items[run->slot] = i;
        /* The refresh gives it its box. */
        if (stc_has_run(run)) stc_body_needs_new_answers(stc_slot(world, run->slot)->body);
    }
}

void stc_restore_finish(StcWorld *world, const StcState *state) {
    StcLasting *lasting = &world->lasting;
    restore_slots(world);
    stc_forget_meetings(world);
    while (lasting->walkers.records.count > 0)
        stc_forget_walker(world, lasting->walkers.records.items[lasting->walkers.records.count - 1].slot);
    stc_forget_runs(world);
    stc_copy_lasting(lasting, &state->lasting);
    count_entries(world, 1);
    index_lists(world);
    world->derived.meetings_kept = state->meetings_kept;
    world->derived.is_indexed = false;
    world->stats.touching = state->touching;
    /* Some of its pairs may have no rule any more. */
    world->rules.changed |= state->reviews != world->rules.reviews;
    world->scratch.exits.count = world->scratch.retags.count = world->scratch.delivered.exit = 0;
    world->scratch.is_restoring = false;
    stc_validate(world);
}
