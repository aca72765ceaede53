/* A path also hits a body where that was at the last detection, which the broad phase no longer knows. So the boxes
 * that bodies have vacated, and those of the paths, go into a broad phase of their own for one crossing. Only the
 * groups that have a rule with a path are looked at. */
#include "world/detection.h"
#include "world/paths.h"

enum { VACATED_GROUP, PATH_GROUP, SPOT_GROUPS };
enum { HAS_PATHS = 1, IS_GATHERED = 2 };

typedef struct {
    StcSearch search; /* first, so that a visitor can find the rest */
    StcWorld *world;
    StcHooks *hooks;
    uint32_t slot;
} VacatedCast;

/* A path begun anew knows nothing of where others were. */
static const StcBody *traveller_at(const StcWorld *world, uint32_t place) {
    const StcBody *body = stc_slot(world, world->derived.travellers.items[place])->body;
    bool counts = body && body->departure == stc_round(world) && body->part_count > 0 &&
                  (body->flags & (STC_BODY_CONTINUOUS | STC_BODY_DISABLED)) == STC_BODY_CONTINUOUS;
    return counts ? body : NULL;
}

/* `known` is the box that the world's broad phase has. */
static bool put_spot(StcWorld *world, uint32_t group, uint32_t slot, StcBox known, StcBox box) {
    StcScratch *scratch = &world->scratch;
    uint32_t id = scratch->spots.count;
    return stc_broad_reserve_ids(&scratch->vacated, id + 1) &&
           stc_array_push(&world->allocator, &scratch->spots, (StcSpot){slot, known}) &&
           stc_broad_put(&scratch->vacated, id, group, stc_corners_of(box), true);
}

static bool gather_list(StcWorld *world, const StcBoxList *list) {
    enum { AHEAD = 8 };
    uint32_t round = stc_round(world);
    for (uint32_t i = 0; i < list->changed; i++) {
        const StcTreeItem *item = &list->items.items[i];
        STC_PREFETCH(&stc_slot(world, list->items.items[stc_minu(i + AHEAD, list->changed - 1)].id)->body->start);
        const StcBody *body = stc_slot(world, item->id)->body;
        if (!stc_has_strayed(body, round)) continue;
        StcDvec back = stc_negate(stc_move_in(body, round));
        StcBox was = stc_box_around(stc_add(stc_widen(item->box.min), back), stc_add(stc_widen(item->box.max), back));
        if (!put_spot(world, VACATED_GROUP, item->id, item->box, stc_padded_box(was))) return false;
    }
    return true;
}

static bool gather_group(StcWorld *world, uint32_t group, uint32_t partner) {
    uint32_t *marks = world->scratch.group_marks.items;
    if (!(marks[partner] & HAS_PATHS) || (marks[group] & IS_GATHERED)) return true;
    marks[group] |= IS_GATHERED;
    const StcGroup *record = &world->derived.broad.groups.items[group];
    return gather_list(world, &record->moving) && gather_list(world, &record->unbounded);
}

static bool gather_vacated(StcWorld *world) {
    const StcBroad *broad = &world->derived.broad;
    StcIds *marks = &world->scratch.group_marks;
    if (!stc_array_reserve(&world->allocator, marks, broad->groups.count) ||
        !stc_broad_reserve_groups(&world->scratch.vacated, SPOT_GROUPS)) {
        return false;
    }
    for (marks->count = 0; marks->count < broad->groups.count;) stc_array_put(marks, 0);
    for (uint32_t place = 0; place < world->derived.travellers.count; place++) {
        const StcBody *body = traveller_at(world, place);
        if (body) marks->items[stc_group_of(world, stc_slot(world, body->slot))] = HAS_PATHS;
    }
    for (uint32_t i = 0; i < broad->crossings.count; i++) {
        StcIdPair crossing = broad->crossings.items[i];
        if (!gather_group(world, crossing.a, crossing.b) || !gather_group(world, crossing.b, crossing.a)) return false;
    }
    return true;
}

static void meet_vacated(StcSearch *search, uint32_t id) {
    const VacatedCast *cast = (VacatedCast *)search;
    stc_add_candidate(cast->world, cast->hooks, cast->slot, cast->world->scratch.spots.items[id].slot);
}

static bool take_paths(StcWorld *world, StcHooks *hooks, bool long_ones) {
    for (uint32_t place = 0; place < world->derived.travellers.count; place++) {
        const StcBody *body = traveller_at(world, place);
        if (!body || long_ones != ((stc_slot(world, body->slot)->marks & STC_SLOT_LONG_PATH) != 0)) continue;
        StcBox end = stc_path_end_box(body);
        StcDvec back = stc_negate(stc_path_chord(body));
        StcBox way = stc_swept_box(&end, back, 0);
        VacatedCast cast = {{.visit = meet_vacated, .limit = 1}, world, hooks, body->slot};
        if (!(long_ones ? stc_broad_search_cast(&world->scratch.vacated, &end, back, &cast.search)
                        : put_spot(world, PATH_GROUP, body->slot, way, way))) {
            return false;
        }
    }
    return true;
}

static void cross_spots(StcWorld *world, StcHooks *hooks) {
    StcScratch *scratch = &world->scratch;
    scratch->vacated.crossings.count = scratch->vacated_pairs.count = 0;
    if (!stc_had_memory(hooks, take_paths(world, hooks, true) && take_paths(world, hooks, false) &&
                                   stc_array_push(&world->allocator, &scratch->vacated.crossings,
                                                  (StcIdPair){VACATED_GROUP, PATH_GROUP}))) {
        return;
    }
    if (hooks->status == STC_OK) hooks->status = stc_broad_find_pairs(&scratch->vacated, &scratch->vacated_pairs);
    for (uint32_t i = 0; i < scratch->vacated_pairs.count && hooks->status == STC_OK; i++) {
        const StcSpot *a = &scratch->spots.items[scratch->vacated_pairs.items[i].a];
        const StcSpot *b = &scratch->spots.items[scratch->vacated_pairs.items[i].b];
        if (!stc_boxes_overlap(&a->box, &b->box)) stc_add_candidate(world, hooks, a->slot, b->slot);
    }
}

void stc_find_vacated(StcWorld *world, StcHooks *hooks) {
    StcScratch *scratch = &world->scratch;
    if (stc_had_memory(hooks, gather_vacated(world)) && scratch->spots.count > 0) cross_spots(world, hooks);
    while (scratch->spots.count > 0) stc_broad_remove(&scratch->vacated, --scratch->spots.count);
}
