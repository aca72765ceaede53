/* Pairs that met on a path or through move_by, and so touch for one check wherever they are now. */
#include "body/body_pairs.h"
#include "world/detection.h"
#include "world/validate.h"

#include <stdlib.h>

static StcImpact impact_between(const StcBody *a, uint32_t part_a, const StcBody *b, uint32_t part_b) {
    const StcSlot *slots = a->world->lasting.slots.items;
    return (StcImpact){
        .a = a->slot,
        .b = b->slot,
        .local_a = stc_body_parts(a)[part_a].local,
        .local_b = stc_body_parts(b)[part_b].local,
        .fraction = INFINITY,
        .breaks_a = slots[a->slot].breaks,
        .breaks_b = slots[b->slot].breaks,
    };
}

static bool add_impact(StcWorld *world, StcHooks *hooks, StcImpact impact) {
    impact.key = stc_found_pair(world->lasting.slots.items, impact.a, impact.b).key;
    return stc_had_memory(hooks, stc_array_push(&world->allocator, &world->scratch.next_impacts, impact));
}

/* Most candidates lie in the box round a path but not on it, and this costs far less than a sweep. */
static bool bounds_meet(const StcBody *a, StcDvec move, const StcBody *b) {
    StcBox end = stc_padded_box(stc_body_bounds(a)), target = stc_padded_box(stc_body_bounds(b));
    double first = 0, last = 1;
    for (int k = 0; k < 3; k++) {
        /* Counted back from the end. A NaN, from no move along this axis, is ignored. */
        double one = ((double)end.min.raw[k] - target.max.raw[k]) / move.raw[k];
        double other = ((double)end.max.raw[k] - target.min.raw[k]) / move.raw[k];
        bool rising = copysign(1, move.raw[k]) > 0;
        first = stc_max(rising ? one : other, first);
        last = stc_min(rising ? other : one, last);
    }
    return first <= last + 1e-9;
}

bool stc_find_path_impact(StcWorld *world, StcHooks *hooks, const StcBody *a, const StcBody *b) {
    /* The point of a sweep lies on the thing hit, so sweep the one that moved. */
    if (stc_is_zero(stc_body_path(a))) STC_SWAP(const StcBody *, a, b);
    /* Seen from b, which stands where it ends, a comes along the difference of their paths. */
    StcDvec path_b = stc_body_path(b), move = stc_sub(stc_body_path(a), path_b);
    StcHit hit;
    StcPartPair parts;
    if (stc_is_zero(move) || !bounds_meet(a, move, b)) return false;
    if (!stc_bodies_sweep(a, &(StcPath){stc_negate(move), move}, b, 1, &hit, &parts)) return false;
    StcImpact impact = impact_between(a, parts.a, b, parts.b);
    impact.point = stc_add_scaled(hit.point, path_b, hit.fraction - 1);
    impact.normal = hit.normal;
    /* Rounded, so that impacts at one moment tie whatever the order of the arithmetic. */
    impact.fraction = (float)hit.fraction;
    return add_impact(world, hooks, impact);
}

bool stc_world_reserve_meetings(StcWorld *world, uint32_t count) {
    return stc_array_make_room(&world->allocator, &world->lasting.meetings, count) &&
           stc_map_make_room(&world->allocator, &world->derived.meeting_of, count);
}

void stc_world_note_meeting(StcWorld *world, const StcBody *a, uint32_t part_a, const StcBody *b, uint32_t part_b,
                            StcDvec point, StcDvec normal) {
    uint64_t key = stc_unordered_key(a->slot, b->slot);
    uint32_t index = stc_map_get(&world->derived.meeting_of, key);
    if (index == STC_NONE) {
        index = world->lasting.meetings.count++;
        stc_map_put(&world->derived.meeting_of, key, index);
    }
    StcImpact *meeting = &world->lasting.meetings.items[index];
    *meeting = impact_between(a, part_a, b, part_b);
    meeting->point = point;
    meeting->normal = normal;
    stc_validate(world);
}

static bool is_unbroken(const StcSlot *slot, uint16_t breaks) {
    return slot->body && slot->breaks == breaks && !(slot->body->flags & STC_BODY_DISABLED);
}

void stc_find_meetings(StcWorld *world, StcHooks *hooks) {
    const StcSlot *slots = world->lasting.slots.items;
    if (!stc_had_memory(hooks,
                        stc_array_make_room(&world->allocator, &world->scratch.found, world->lasting.meetings.count)))
        return;
    for (uint32_t i = 0; i < world->lasting.meetings.count; i++) {
        const StcImpact *meeting = &world->lasting.meetings.items[i];
        const StcSlot *a = &slots[meeting->a], *b = &slots[meeting->b];
        if (!meeting->local_a || !is_unbroken(a, meeting->breaks_a) || !is_unbroken(b, meeting->breaks_b)) continue;
        if (stc_rules_find(&world->rules, a->type, b->type) == STC_NONE) continue;
        if (stc_ignore_each_other(hooks, a->body, b->body) || !add_impact(world, hooks, *meeting)) continue;
        stc_array_put(&world->scratch.found, stc_found_pair(slots, meeting->a, meeting->b));
    }
}

static int compare_impacts(const void *first, const void *second) {
    const StcImpact *a = first, *b = second;
    return a->fraction != b->fraction ? STC_COMPARE(a->fraction, b->fraction) : STC_COMPARE(a->key, b->key);
}

/* The touching pair with that key, which is the last of those that have it; or STC_NONE. */
static uint32_t find_touching_pair(const StcPairs *pairs, uint64_t key) {
    uint32_t low = 0, high = pairs->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (pairs->items[middle].key <= key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    bool found = low > 0 && pairs->items[low - 1].key == key && (pairs->items[low - 1].flags & STC_PAIR_TOUCHING);
    return found ? low - 1 : STC_NONE;
}

static void end_paths(StcWorld *world) {
    for (uint32_t i = 0; i < world->derived.travellers.count; i++) {
        StcSlot *slot = stc_slot(world, world->derived.travellers.items[i]);
        slot->marks &= (uint8_t) ~(STC_SLOT_TRAVELLED | STC_SLOT_LONG_PATH);
        StcBody *body = slot->body;
        if (body && (body->flags & STC_BODY_CONTINUOUS)) body->path_start = body->transform.position;
    }
    world->derived.travellers.count = 0;
    if (world->lasting.meetings.count > 0) stc_map_clear(&world->derived.meeting_of);
    world->lasting.meetings.count = 0;
}

void stc_commit_impacts(StcWorld *world) {
    STC_SWAP(StcImpacts, world->lasting.impacts, world->scratch.next_impacts);
    StcImpacts *impacts = &world->lasting.impacts;
    if (impacts->count > 1) qsort(impacts->items, impacts->count, sizeof *impacts->items, compare_impacts);
    uint32_t kept = 0;
    world->lasting.path_impacts = 0;
    for (uint32_t i = 0; i < impacts->count; i++) {
        StcImpact impact = impacts->items[i];
        impact.pair = find_touching_pair(&world->lasting.pairs, impact.key);
        if (impact.pair == STC_NONE || (world->lasting.pairs.items[impact.pair].flags & STC_PAIR_IMPACT)) continue;
        bool on_path = impact.fraction < INFINITY;
        world->lasting.pairs.items[impact.pair].flags |=
            STC_PAIR_IMPACT | (on_path ? STC_PAIR_ON_PATH : 0u) | kept << STC_PAIR_IMPACT_SHIFT;
        world->lasting.path_impacts += on_path;
        impacts->items[kept++] = impact;
    }
    impacts->count = kept;
    end_paths(world);
}
