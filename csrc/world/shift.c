#include "world/shift.h"

#include "world/marks.h"

const StcBody *stc_find_unshiftable(const StcWorld *world, vec3s move) {
    const StcSlot *found = NULL;
    for (uint32_t i = 0; i < world->lasting.slots.count; i++) {
        const StcSlot *slot = stc_slot(world, i);
        if (!slot->body || (found && found->order < slot->order)) continue;
        if (glms_vec3_max(glms_vec3_abs(glms_vec3_add(slot->body->transform.position, move))) > STC_MAX_COORDINATE)
            found = slot;
    }
    return found ? found->body : NULL;
}

/* All are rounded as a body's position is, so places that were equal stay so. */
static void shift_point(vec3s *point, vec3s move) { *point = glms_vec3_add(*point, move); }
static void shift_pose(StcPose *pose, vec3s move) {
    pose->position = stc_widen(glms_vec3_add(stc_to_float(pose->position), move));
}

static void shift_impact(StcImpact *impact, vec3s move) {
    impact->point = stc_add(impact->point, stc_widen(move));
    shift_point(&impact->at_a, move);
    shift_point(&impact->at_b, move);
}

static void shift_walker(StcWalker *walker, vec3s move) {
    for (uint32_t i = 0; i < walker->bends.count; i++) shift_point(&walker->bends.items[i].point, move);
    shift_impact(&walker->ground, move);
    shift_point(&walker->own_look.transform.position, move);
    shift_point(&walker->ground_look.transform.position, move);
}

void stc_world_shift(StcWorld *world, vec3s move) {
    if (stc_is_zero(stc_widen(move))) return;
    StcLasting *lasting = &world->lasting;
    for (uint32_t slot = 0; slot < lasting->slots.count; slot++) {
        StcBody *body = stc_slot(world, slot)->body;
        if (!body) continue;
        shift_point(&body->transform.position, move);
        shift_point(&body->start, move);
        /* They come back as a level that is loaded, which is put to rest at once. */
        stc_broad_remove(&world->derived.broad, slot);
        stc_body_mark(body, STC_BODY_MOVED | STC_BODY_UNPLACED);
    }
    for (uint32_t i = 0; i < lasting->impacts.count; i++) shift_impact(&lasting->impacts.items[i], move);
    for (uint32_t i = 0; i < lasting->meetings.count; i++) shift_impact(&lasting->meetings.items[i], move);
    for (uint32_t i = 0; i < lasting->walkers.records.count; i++)
        shift_walker(&lasting->walkers.records.items[i], move);
    for (uint32_t i = 0; i < lasting->runs.records.count; i++) {
        shift_pose(&lasting->runs.records.items[i].from, move);
        shift_pose(&lasting->runs.records.items[i].to, move);
    }
    lasting->shifted = stc_add(lasting->shifted, stc_widen(move));
    stc_validate(world);
}
