#include "world/impacts.h"

#include "world/detection.h"
#include "world/path_pairs.h"
#include "world/paths.h"
#include "world/walkers.h"

#include <stdlib.h>

StcImpact stc_impact_between(const StcBody *a, uint32_t part_a, const StcBody *b, uint32_t part_b, StcDvec point,
                             StcDvec normal) {
    return (StcImpact){
        .a = a->slot,
        .b = b->slot,
        .first = stc_shapes_met(a, part_a, b, part_b, 0),
        .point = point,
        .normal = normal,
        .breaks_a = stc_slot(a->world, a->slot)->breaks,
        .breaks_b = stc_slot(a->world, b->slot)->breaks,
        .cause = STC_BY_WALKING,
    };
}

static bool is_unbroken(const StcSlot *slot, uint16_t breaks) {
    return slot->body && slot->breaks == breaks && !(slot->body->flags & STC_BODY_DISABLED);
}

bool stc_impact_holds(const StcWorld *world, const StcImpact *impact) {
    return impact->first.local_a && is_unbroken(stc_slot(world, impact->a), impact->breaks_a) &&
           is_unbroken(stc_slot(world, impact->b), impact->breaks_b);
}

uint32_t stc_find_touching_pair(const StcPairs *pairs, uint64_t key) {
    uint32_t low = stc_count_keys_below(pairs->items, pairs->count, sizeof(StcPair), key + 1);
    bool found = low > 0 && pairs->items[low - 1].key == key && (pairs->items[low - 1].flags & STC_PAIR_TOUCHING);
    return found ? low - 1 : STC_NONE;
}

static bool is_in_event(const StcWorld *world, uint32_t slot) {
    return slot == world->lasting.in_event[0] || slot == world->lasting.in_event[1];
}

/* Whether an error has kept it from being delivered, and it is still due. The failed callback might have stopped its
 * bodies, so what they hit further on is not. */
static bool is_put_off(const StcWorld *world, const StcImpact *impact) {
    if (impact->delivered || impact->cause == STC_BY_STANDING || !stc_impact_holds(world, impact)) return false;
    return impact->cause != STC_ON_PATH ||
           !(is_in_event(world, impact->a) || (impact->both_travelled && is_in_event(world, impact->b)));
}

const StcImpact *stc_find_waiting_impact(const StcWorld *world, const StcBody *a, const StcBody *b) {
    const StcLasting *lasting = &world->lasting;
    uint32_t index =
        stc_find_touching_pair(&lasting->pairs, stc_found_pair(lasting->slots.items, a->slot, b->slot).key);
    if (index != STC_NONE && (lasting->pairs.items[index].flags & STC_PAIR_IMPACT)) {
        const StcImpact *impact = &lasting->impacts.items[lasting->pairs.items[index].flags >> STC_PAIR_IMPACT_SHIFT];
        if (is_put_off(world, impact)) return impact;
    }
    index = stc_map_get(&world->derived.meeting_of, stc_unordered_key(a->slot, b->slot));
    if (index != STC_NONE && stc_impact_holds(world, &lasting->meetings.items[index]))
        return &lasting->meetings.items[index];
    for (int side = 0; side < 2; side++) {
        const StcWalker *walker = stc_table_find(&lasting->walkers, (side ? a : b)->slot);
        if (walker && stc_still_stands(world, walker) && walker->ground.b == (side ? b : a)->slot)
            return &walker->ground;
    }
    return NULL;
}

static bool add_impact(StcWorld *world, StcHooks *hooks, StcImpact *impact) {
    impact->key = stc_found_pair(world->lasting.slots.items, impact->a, impact->b).key;
    return stc_had_memory(hooks, stc_array_push(&world->allocator, &world->scratch.next_impacts, *impact));
}

bool stc_find_path_impact(StcWorld *world, StcHooks *hooks, const StcBody *a, const StcBody *b) {
    StcImpact impact;
    return !world->scratch.is_settling && stc_meet_on_path(hooks, a, b, &impact, &world->scratch.next_met) &&
           add_impact(world, hooks, &impact);
}

static void find_again(StcWorld *world, StcHooks *hooks, StcImpact impact) {
    const StcSlot *a = stc_slot(world, impact.a), *b = stc_slot(world, impact.b);
    if (!stc_are_joined(world, a, b) || stc_ignore_each_other(hooks, a->body, b->body)) return;
    StcShapesMetList *met = &world->scratch.next_met;
    if (!stc_had_memory(hooks, stc_array_make_room(&world->allocator, met, impact.met_count) &&
                                   stc_array_make_room(&world->allocator, &world->scratch.found, 1))) {
        return;
    }
    for (uint32_t i = 0; i < impact.met_count; i++) stc_array_put(met, world->lasting.met.items[impact.met + i]);
    impact.met = met->count - impact.met_count;
    if (!add_impact(world, hooks, &impact)) return;
    stc_array_put(&world->scratch.found, stc_found_pair(world->lasting.slots.items, impact.a, impact.b));
}

void stc_find_waiting_impacts(StcWorld *world, StcHooks *hooks) {
    const StcLasting *lasting = &world->lasting;
    for (uint32_t i = 0; i < lasting->impacts.count; i++) {
        if (!is_put_off(world, &lasting->impacts.items[i])) continue;
        StcImpact impact = lasting->impacts.items[i];
        impact.delay += impact.delay < UINT32_MAX;
        find_again(world, hooks, impact);
    }
    for (uint32_t i = 0; i < lasting->meetings.count; i++) {
        if (stc_impact_holds(world, &lasting->meetings.items[i])) find_again(world, hooks, lasting->meetings.items[i]);
    }
    for (uint32_t i = 0; i < lasting->walkers.records.count; i++) {
        const StcWalker *walker = &lasting->walkers.records.items[i];
        /* Until the check after its move, the meeting stands for it. */
        if (walker->round != stc_round(world) && stc_still_stands(world, walker))
            find_again(world, hooks, walker->ground);
    }
}

/* The order of delivery, in which a pair's first impact is also the one that counts. */
static int compare_impacts(const void *first, const void *second) {
    const StcImpact *a = first, *b = second;
    if (a->cause != b->cause) return STC_COMPARE(a->cause, b->cause);
    if (a->delay != b->delay) return STC_COMPARE(b->delay, a->delay);
    if (a->first.fraction != b->first.fraction) return STC_COMPARE(a->first.fraction, b->first.fraction);
    return STC_COMPARE(a->key, b->key);
}

static void end_round(StcWorld *world) {
    for (uint32_t i = 0; i < world->derived.travellers.count; i++) {
        stc_slot(world, world->derived.travellers.items[i])->marks &=
            (uint8_t) ~(STC_SLOT_TRAVELLED | STC_SLOT_LONG_PATH);
    }
    world->derived.travellers.count = 0;
    stc_forget_meetings(world);
    world->lasting.in_event[0] = world->lasting.in_event[1] = STC_NONE;
}

void stc_commit_impacts(StcWorld *world) {
    StcLasting *lasting = &world->lasting;
    STC_SWAP(StcImpacts, lasting->impacts, world->scratch.next_impacts);
    STC_SWAP(StcShapesMetList, lasting->met, world->scratch.next_met);
    StcImpacts *impacts = &lasting->impacts;
    if (impacts->count > 1) qsort(impacts->items, impacts->count, sizeof *impacts->items, compare_impacts);
    uint32_t kept = 0;
    lasting->path_impacts = 0;
    for (uint32_t i = 0; i < impacts->count; i++) {
        StcImpact *impact = &impacts->items[i];
        impact->pair = stc_find_touching_pair(&lasting->pairs, impact->key);
        if (impact->pair == STC_NONE || (lasting->pairs.items[impact->pair].flags & STC_PAIR_IMPACT)) continue;
        bool on_path = impact->cause == STC_ON_PATH;
        lasting->pairs.items[impact->pair].flags |=
            STC_PAIR_IMPACT | (on_path ? STC_PAIR_ON_PATH : 0u) | kept << STC_PAIR_IMPACT_SHIFT;
        lasting->path_impacts += on_path;
        impacts->items[kept++] = *impact;
    }
    impacts->count = kept;
    end_round(world);
}
