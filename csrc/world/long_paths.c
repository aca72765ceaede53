/* The box round a long slanting path is mostly empty, and would make a candidate of half the level. Such a traveller is
 * in the broad phase only where it ends, and is cast through it here. */
#include "world/detection.h"

typedef struct {
    StcSearch search; /* first, so that a visitor can find the rest */
    StcWorld *world;
    StcHooks *hooks;
    uint32_t slot, place; /* of the traveller; its place in the list of them */
} Cast;

static void add_candidate(Cast *cast, uint32_t other) {
    StcWorld *world = cast->world;
    if (cast->hooks->status != STC_OK) return;
    if (world->candidates.count == STC_MAX_PAIRS) cast->hooks->status = STC_TOO_MANY_PAIRS;
    stc_had_memory(cast->hooks, stc_array_push(&world->allocator, &world->candidates, (StcIdPair){cast->slot, other}));
}

static bool has_long_path(const StcSlot *slot) { return slot->body && (slot->marks & STC_SLOT_LONG_PATH); }

static void meet_body(StcSearch *search, uint32_t slot) {
    Cast *cast = (Cast *)search;
    if (!has_long_path(&cast->world->slots.items[slot])) add_candidate(cast, slot);
}

static void meet_path(StcSearch *search, uint32_t place) {
    Cast *cast = (Cast *)search;
    if (place > cast->place) add_candidate(cast, cast->world->travellers.items[place]);
}

static uint32_t group_of(const StcWorld *world, const StcSlot *slot) {
    return world->rules.types.items[slot->type].group;
}

static void mark_partners(StcWorld *world, uint32_t group, bool wanted) {
    for (uint32_t i = 0; i < world->broad.crossings.count; i++) {
        StcIdPair crossing = world->broad.crossings.items[i];
        if (crossing.a != group && crossing.b != group) continue;
        uint32_t partner = crossing.a ^ crossing.b ^ group;
        world->broad.groups.items[partner].wanted = world->long_paths.groups.items[partner].wanted = wanted;
    }
}

/* The long paths go into a broad phase of their own, to be met by each other. Lists their places, by group. */
static bool gather(StcWorld *world, StcKeyedList *list) {
    for (uint32_t place = 0; place < world->travellers.count; place++) {
        const StcSlot *slot = &world->slots.items[world->travellers.items[place]];
        if (!has_long_path(slot)) continue;
        StcBox box = stc_padded_box(stc_body_bounds(slot->body));
        box = stc_swept_box(&box, stc_negate(stc_body_path(slot->body)), 0);
        uint32_t group = group_of(world, slot);
        if (!stc_broad_reserve_ids(&world->long_paths, world->travellers.count) ||
            !stc_broad_reserve_groups(&world->long_paths, world->broad.groups.count) ||
            !stc_array_push(&world->allocator, list, (StcKeyed){group, place, 0}) ||
            !stc_broad_put(&world->long_paths, place, group, stc_corners_of(box))) {
            return false;
        }
    }
    return stc_sort_keyed(&world->allocator, list, &world->sort_spare);
}

static void cast_path(StcWorld *world, StcHooks *hooks, uint32_t place) {
    Cast cast = {{.visit = meet_body, .limit = 1, .choosy = true}, world, hooks, world->travellers.items[place], place};
    const StcBody *body = world->slots.items[cast.slot].body;
    StcBox end = stc_padded_box(stc_body_bounds(body));
    StcDvec back = stc_negate(stc_body_path(body));
    stc_had_memory(hooks, stc_broad_search_cast(&world->broad, &end, back, &cast.search));
    cast.search.visit = meet_path;
    stc_had_memory(hooks, stc_broad_search_cast(&world->long_paths, &end, back, &cast.search));
}

void stc_cast_long_paths(StcWorld *world, StcHooks *hooks) {
    StcKeyedList *list = &world->sorted_slots;
    list->count = 0;
    stc_had_memory(hooks, gather(world, list));
    for (uint32_t i = 0; i < list->count && hooks->status == STC_OK;) {
        uint32_t group = (uint32_t)list->items[i].key;
        mark_partners(world, group, true);
        for (; i < list->count && list->items[i].key == group && hooks->status == STC_OK; i++) {
            cast_path(world, hooks, list->items[i].a);
        }
        mark_partners(world, group, false);
    }
    for (uint32_t i = list->count; i-- > 0;) stc_broad_remove(&world->long_paths, list->items[i].a);
}
