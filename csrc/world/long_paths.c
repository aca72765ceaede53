/* The box round a long slanting path is mostly empty, and would make a candidate of half the level. Such a traveller is
 * in the broad phase only where it ends, and is cast through it here. */
#include "shape/ray_span.h"
#include "world/detection.h"
#include "world/paths.h"

typedef struct {
    StcSearch search; /* first, so that a visitor can find the rest */
    StcWorld *world;
    StcHooks *hooks;
    uint32_t slot, place; /* of the traveller; its place in the list of them */
    StcBox end;
    StcDvec path;
} PathCast;

static bool has_long_path(const StcSlot *slot) { return slot->body && (slot->marks & STC_SLOT_LONG_PATH); }

static void meet_body(StcSearch *search, uint32_t slot) {
    PathCast *cast = (PathCast *)search;
    if (!has_long_path(stc_slot(cast->world, slot))) stc_add_candidate(cast->world, cast->hooks, cast->slot, slot);
}

/* Most paths that cross do so at different times. */
static bool boxes_meet_in_time(const PathCast *cast, const StcBody *other) {
    StcBox box = stc_path_end_box(other);
    StcDvec back = stc_sub(stc_path_chord(other), cast->path);
    StcRaySpan span = {.enter = 0, .exit = 1};
    for (int k = 0; k < 3; k++) {
        double above = (double)cast->end.min.raw[k] - box.max.raw[k];
        double below = (double)box.min.raw[k] - cast->end.max.raw[k];
        if (!stc_clip_span(&span, back, above, back.raw[k]) || !stc_clip_span(&span, back, below, -back.raw[k])) {
            return false;
        }
    }
    return true;
}

static void meet_path(StcSearch *search, uint32_t place) {
    PathCast *cast = (PathCast *)search;
    if (place <= cast->place) return;
    uint32_t slot = cast->world->derived.travellers.items[place];
    if (boxes_meet_in_time(cast, stc_slot(cast->world, slot)->body))
        stc_add_candidate(cast->world, cast->hooks, cast->slot, slot);
}

static void mark_partners(StcWorld *world, uint32_t group, bool wanted) {
    for (uint32_t i = 0; i < world->derived.broad.crossings.count; i++) {
        StcIdPair crossing = world->derived.broad.crossings.items[i];
        if (crossing.a != group && crossing.b != group) continue;
        uint32_t partner = crossing.a ^ crossing.b ^ group;
        world->derived.broad.groups.items[partner].wanted = world->scratch.long_paths.groups.items[partner].wanted =
            wanted;
    }
}

/* What the long paths have in common. Seen from a point that moves so, a volley stands still. */
static StcDvec drift_of(const StcWorld *world) {
    StcDvec sum = stc_dvec(0, 0, 0);
    uint32_t count = 0;
    for (uint32_t place = 0; place < world->derived.travellers.count; place++) {
        const StcSlot *slot = stc_slot(world, world->derived.travellers.items[place]);
        if (!has_long_path(slot)) continue;
        sum = stc_add(sum, stc_path_chord(slot->body));
        count++;
    }
    return stc_scale(sum, 1.0 / stc_maxu(count, 1));
}

/* The long paths, less their drift, go into a broad phase of their own, to be met by each other. Lists their places, by
 * group. */
static bool gather(StcWorld *world, StcDvec drift, StcKeyedList *list) {
    for (uint32_t place = 0; place < world->derived.travellers.count; place++) {
        const StcSlot *slot = stc_slot(world, world->derived.travellers.items[place]);
        if (!has_long_path(slot)) continue;
        StcBox box = stc_path_end_box(slot->body);
        box = stc_swept_box(&box, stc_sub(drift, stc_path_chord(slot->body)), 0);
        uint32_t group = stc_group_of(world, slot);
        if (!stc_broad_reserve_ids(&world->scratch.long_paths, world->derived.travellers.count) ||
            !stc_broad_reserve_groups(&world->scratch.long_paths, world->derived.broad.groups.count) ||
            !stc_array_push(&world->allocator, list, (StcKeyed){group, place, 0}) ||
            !stc_broad_put(&world->scratch.long_paths, place, group, stc_corners_of(box), true)) {
            return false;
        }
    }
    return stc_sort_keyed(&world->allocator, list, &world->scratch.sort_spare);
}

static void cast_path(StcWorld *world, StcHooks *hooks, StcDvec drift, uint32_t place) {
    uint32_t slot = world->derived.travellers.items[place];
    const StcBody *body = stc_slot(world, slot)->body;
    PathCast cast = {{.visit = meet_body, .limit = 1, .choosy = true},
                     world,
                     hooks,
                     slot,
                     place,
                     stc_path_end_box(body),
                     stc_path_chord(body)};
    stc_had_memory(hooks, stc_broad_search_cast(&world->derived.broad, &cast.end, stc_negate(cast.path), &cast.search));
    cast.search.visit = meet_path;
    StcDvec back = stc_sub(drift, cast.path);
    stc_had_memory(hooks, stc_broad_search_cast(&world->scratch.long_paths, &cast.end, back, &cast.search));
}

void stc_cast_long_paths(StcWorld *world, StcHooks *hooks) {
    StcKeyedList *list = &world->scratch.long_travellers;
    list->count = 0;
    StcDvec drift = drift_of(world);
    stc_had_memory(hooks, gather(world, drift, list));
    for (uint32_t i = 0; i < list->count && hooks->status == STC_OK;) {
        uint32_t group = (uint32_t)list->items[i].key;
        mark_partners(world, group, true);
        for (; i < list->count && list->items[i].key == group && hooks->status == STC_OK; i++) {
            cast_path(world, hooks, drift, list->items[i].a);
        }
        mark_partners(world, group, false);
    }
    for (uint32_t i = list->count; i-- > 0;) stc_broad_remove(&world->scratch.long_paths, list->items[i].a);
}
