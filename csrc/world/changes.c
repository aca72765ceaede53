#include "world/changes.h"

#include "world/marks.h"
#include "world/paths.h"

void stc_body_take_after(StcBody *body, const StcBody *source) {
    body->transform = source->transform;
    body->flags |= source->flags & (STC_BODY_DISABLED | STC_BODY_CONTINUOUS);
}

static void finish_reshaping(StcBody *body) {
    stc_body_reshaped(body);
    stc_validate(body->world);
}

void stc_body_set_type(StcBody *body, uint32_t type) {
    if (stc_slot(body->world, body->slot)->type == type) return;
    stc_withdraw(body);
    stc_leave_type(body->world, body->slot);
    stc_join_type(body->world, body->slot, type);
    stc_body_needs_new_answers(body);
    stc_validate(body->world);
}

void stc_body_set_enabled(StcBody *body, bool enabled) {
    if (enabled == !(body->flags & STC_BODY_DISABLED)) return;
    body->flags ^= STC_BODY_DISABLED;
    if (!enabled) body->flags |= STC_BODY_ADRIFT;
    if (!enabled && body->world) stc_withdraw(body);
    stc_restart_path(body, STC_ANEW);
    stc_validate(body->world);
}

void stc_body_set_continuous(StcBody *body, bool continuous) {
    if (continuous == !!(body->flags & STC_BODY_CONTINUOUS)) return;
    body->flags ^= STC_BODY_CONTINUOUS;
    stc_restart_path(body, STC_ANEW);
    stc_validate(body->world);
}

void stc_body_note_ignoring(StcBody *body) {
    body->flags |= STC_BODY_IGNORES;
    stc_body_needs_new_answers(body);
    stc_validate(body->world);
}

void stc_body_take_block(StcBody *body, void *memory, uint32_t capacity) {
    stc_body_adopt_block(body, memory, capacity);
    finish_reshaping(body);
}

void stc_body_add_shape(StcBody *body, const StcShape *local, const StcTransform *pose) {
    stc_body_add_part(body, local);
    if (pose) stc_body_pose_part(body, body->part_count - 1u, pose);
    stc_body_needs_new_answers(body);
    finish_reshaping(body);
}

void stc_body_remove_shape(StcBody *body, uint32_t part) {
    stc_body_remove_part(body, part);
    finish_reshaping(body);
}

void stc_body_pose_shape(StcBody *body, uint32_t part, const StcTransform *pose) {
    stc_body_pose_part(body, part, pose);
    finish_reshaping(body);
}

void stc_body_recheck_definitions(StcBody *body, uint32_t definitions) {
    stc_body_mark(body, body->block->definitions == definitions ? 0 : STC_BODY_UNPLACED);
}

void stc_world_recheck_definitions(StcWorld *world, uint32_t definitions) {
    for (uint32_t slot = 0; slot < world->lasting.slots.count; slot++) {
        StcBody *body = stc_slot(world, slot)->body;
        if (body && (body->flags & STC_BODY_SCRIPTED)) stc_body_recheck_definitions(body, definitions);
    }
    stc_validate(world);
}
