#include "world/changes.h"

#include "world/family.h"
#include "world/marks.h"
#include "world/paths.h"
#include "world/runs.h"
#include "world/walkers.h"

void stc_body_take_after(StcBody *body, const StcBody *source) {
    body->transform = source->transform;
    body->flags |= (source->flags & STC_BODY_CONTINUOUS) | (stc_body_is_enabled(source) ? 0 : STC_BODY_DISABLED);
}

static void finish_reshaping(StcBody *body) {
    stc_body_reshaped(body);
    stc_validate(body->world);
}

void stc_change_kind(StcBody *body, uint32_t kind) {
    StcWorld *world = body->world;
    /* A kind with no group yet may get any. */
    uint32_t group = world->rules.kinds.items[kind].group;
    if (group == STC_NONE || group != stc_group_of(world, stc_slot(world, body->slot)))
        stc_broad_remove(&world->derived.broad, body->slot);
    stc_leave_kind(world, body->slot);
    stc_join_kind(world, body->slot, kind);
    stc_body_needs_new_answers(body);
    stc_validate(world);
}

void stc_body_set_type(StcBody *body, uint32_t kind) {
    if (stc_slot(body->world, body->slot)->kind == kind) return;
    stc_withdraw(body);
    stc_change_kind(body, kind);
}

void stc_body_set_tags(StcBody *body, uint32_t kind) {
    body->flags |= STC_BODY_TAGGED;
    if (!body->world || stc_slot(body->world, body->slot)->kind == kind) return;
    body->world->lasting.retagged = true;
    stc_change_kind(body, kind);
}

void stc_body_set_enabled(StcBody *body, bool enabled) {
    if (enabled == stc_body_is_enabled(body)) return;
    if (!enabled) body->flags |= STC_BODY_ADRIFT; /* even if an ancestor hides it already */
    stc_apply_switches(body, enabled);
    stc_validate(body->world);
}

void stc_body_set_continuous(StcBody *body, bool continuous) {
    if (continuous == !!(body->flags & STC_BODY_CONTINUOUS)) return;
    body->flags ^= STC_BODY_CONTINUOUS;
    if (continuous) {
        stc_restart_path(body, STC_ANEW);
    } else if (body->world) {
        stc_forget_run(body->world, body->slot);
        stc_body_needs_new_answers(body);
    }
    stc_validate(body->world);
}

void stc_body_note_ignoring(StcBody *body) {
    body->extra->ignores_version++;
    for (StcBody *member = body; member; member = stc_next_descendant(member, body)) {
        member->flags |= STC_BODY_IGNORES;
        stc_body_needs_new_answers(member);
    }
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

void stc_body_note_edit(StcBody *body, bool bounds_too) {
    stc_body_mark(body, bounds_too && body->part_count > 1 ? STC_BODY_MOVED : 0);
    if (body->world) stc_tell_walkers_of_edit(body->world, body->slot);
    stc_validate(body->world);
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
