#include "world/runs.h"

#include "world/lists.h"
#include "world/paths.h"

typedef struct {
    StcSearch search; /* first, so that a visitor can find the rest */
    StcWorld *world;
    const StcBody *walker;
    uint64_t since;
    bool is_new; /* the walker has just been put where it is */
    bool had_memory;
} RunSearch;

void stc_run_track(const StcWorld *world, uint32_t slot, StcTrack *track) {
    const StcRun *run = stc_table_find(&world->lasting.runs, slot);
    stc_begin_track(track, &run->to, &run->from, &run->to);
}

static bool is_same_pose(const StcPose *a, const StcPose *b) {
    return stc_is_zero(stc_sub(a->position, b->position)) && stc_same_rotation(a->orientation, b->orientation);
}

bool stc_note_run(StcWorld *world, const StcBody *body) {
    StcLasting *lasting = &world->lasting;
    StcPose pose = stc_pose_of(&body->transform);
    if (!stc_table_has(&lasting->runs, body->slot)) {
        /* To the bit as if it had had one before it set out, which a restore may bring about. */
        StcRun first = {body->slot, stc_round(world), lasting->walks, stc_path_start(body, stc_round(world)), pose,
                        true};
        if (!stc_table_add(&world->allocator, &lasting->runs, body->slot, first)) return false;
    }
    StcRun *run = stc_table_find(&lasting->runs, body->slot);
    if (!is_same_pose(&run->to, &pose)) {
        bool goes_on = run->round == stc_round(world) && run->walks == lasting->walks;
        bool is_first = goes_on && run->is_first;
        *run = (StcRun){body->slot, stc_round(world), lasting->walks, goes_on ? run->from : run->to, pose, is_first};
        if (is_first && stc_began_anew(body, run->round)) run->from.orientation = pose.orientation;
    }
    StcTrack track;
    stc_run_track(world, body->slot, &track);
    StcBox box = stc_padded_box(stc_body_bounds(body));
    box = stc_track_box(&track, &box, 0, 1, stc_dvec(0, 0, 0));
    StcBroad *boxes = &world->derived.run_boxes;
    return stc_broad_reserve_ids(boxes, body->slot + 1) && stc_broad_reserve_groups(boxes, 1) &&
           stc_broad_put(boxes, body->slot, 0, stc_corners_of(box), true);
}

void stc_forget_run(StcWorld *world, uint32_t slot) {
    if (!stc_table_has(&world->lasting.runs, slot)) return;
    stc_table_remove(&world->lasting.runs, slot);
    if (slot < world->derived.run_boxes.proxies.count) stc_broad_remove(&world->derived.run_boxes, slot);
}

void stc_forget_runs(StcWorld *world) {
    const StcLasting *lasting = &world->lasting;
    while (lasting->runs.records.count > 0)
        stc_forget_run(world, lasting->runs.records.items[lasting->runs.records.count - 1].slot);
}

bool stc_has_run(const StcRun *run) { return !is_same_pose(&run->from, &run->to); }

bool stc_keep_runs(StcWorld *world) {
    bool begins = !world->lasting.keeps_runs && (world->derived.body_flags & STC_BODY_CONTINUOUS);
    for (uint32_t slot = 0; begins && slot < world->lasting.slots.count; slot++) {
        const StcBody *body = stc_slot(world, slot)->body;
        bool runs = body && (body->flags & STC_BODY_CONTINUOUS) && !(body->flags & STC_BODY_DISABLED);
        if (runs && body->part_count > 0 && !stc_note_run(world, body)) return false;
    }
    world->lasting.keeps_runs = true;
    return true;
}

static void collect_run(StcSearch *search, uint32_t slot) {
    RunSearch *runs = (RunSearch *)search;
    StcWorld *world = runs->world;
    const StcRun *run = stc_table_find(&world->lasting.runs, slot);
    const StcBody *body = stc_slot(world, slot)->body;
    if (run->walks < runs->since || body == runs->walker || body->part_count == 0 || !stc_has_run(run)) return;
    /* It was not there to be run into, unless the two were set up together. */
    if (runs->is_new && !stc_began_anew(body, stc_round(world))) return;
    runs->had_memory &= stc_array_push(&world->allocator, &world->scratch.query_ids, slot);
}

static RunSearch plan_search(StcWorld *world, const StcBody *body) {
    const StcWalker *walker = stc_table_find(&world->lasting.walkers, body->slot);
    bool has_walked = walker && walker->last_walk > 0;
    bool is_new = stc_began_anew(body, stc_round(world)) && !(has_walked && walker->round == stc_round(world));
    uint64_t since = has_walked && !is_new ? walker->last_walk : world->lasting.walks;
    return (RunSearch){{.visit = collect_run, .limit = 1}, world, body, since, is_new, true};
}

bool stc_list_runs(StcWorld *world, const StcBody *walker, const StcBox *box) {
    if (!stc_keep_runs(world)) return false;
    if (world->lasting.runs.records.count == 0 || walker->world != world) return true;
    RunSearch search = plan_search(world, walker);
    uint32_t first = world->scratch.query_ids.count;
    return stc_broad_search_box(&world->derived.run_boxes, box, &search.search) && search.had_memory &&
           stc_world_sort_slots(world, first);
}
