#include "body/body.h"

#include "base/allocator.h"
#include "body/part_tree.h"

#include <string.h>

void stc_body_init(StcBody *body) {
    *body = (StcBody){.flags = STC_BODY_ADRIFT, .transform = stc_identity_transform()};
}

void stc_body_take_extra(StcBody *body, void *memory) {
    body->extra = memory;
    *body->extra = (StcBodyExtra){0};
}

void stc_body_of_shape(StcBody *body, const StcShape *shape) {
    stc_body_init(body);
    body->part_count = 1;
    body->only = (StcPart){shape, *shape};
    if (stc_is_scripted(shape)) body->flags = STC_BODY_SCRIPTED;
}

size_t stc_part_block_size(uint32_t capacity) {
    return sizeof(StcPartBlock) + capacity * (sizeof(StcPart) + sizeof(StcShape) + sizeof(uint64_t) +
                                              sizeof(StcPartPose) + 2 * sizeof(StcBox));
}

static void parts_changed(StcBody *body) {
    if (!stc_has_block(body)) return;
    body->block->version = ++body->block->last_version;
    body->block->disorder = STC_MAX_PARTS;
}

void stc_body_adopt_block(StcBody *body, void *memory, uint32_t capacity) {
    StcPartBlock *block = memory;
    *block = (StcPartBlock){.capacity = capacity,
                            .disorder = STC_MAX_PARTS,
                            .version = stc_body_shape_version(body),
                            .last_version = stc_has_block(body) ? body->block->last_version : 0};
    block->turned = (StcShape *)(block->parts + capacity);
    block->order = (uint64_t *)(block->turned + capacity);
    block->poses = (StcPartPose *)(block->order + capacity);
    block->boxes = (StcBox *)(block->poses + capacity);
    for (uint32_t i = 0; i < body->part_count; i++) {
        block->parts[i] = stc_body_parts(body)[i];
        block->poses[i] = stc_has_block(body) ? body->block->poses[i] : (StcPartPose){0};
    }
    body->block = block;
    body->flags |= STC_BODY_HAS_BLOCK;
}

void stc_body_add_part(StcBody *body, const StcShape *local) {
    StcPart part = {local, *local};
    if (stc_has_block(body)) {
        body->block->parts[body->part_count] = part;
        body->block->poses[body->part_count].is_set = false;
    } else {
        body->only = part;
    }
    body->part_count++;
    if (stc_is_scripted(local)) body->flags |= STC_BODY_SCRIPTED;
    parts_changed(body);
}

void stc_body_remove_part(StcBody *body, uint32_t part) {
    size_t later = (size_t)--body->part_count - part;
    body->flags &= (uint16_t)~STC_BODY_SCRIPTED;
    parts_changed(body);
    if (!stc_has_block(body)) return;
    StcPartBlock *block = body->block;
    memmove(block->parts + part, block->parts + part + 1, later * sizeof *block->parts);
    memmove(block->poses + part, block->poses + part + 1, later * sizeof *block->poses);
    for (uint32_t i = 0; i < body->part_count; i++) {
        if (stc_is_scripted(&block->parts[i].world)) body->flags |= STC_BODY_SCRIPTED;
    }
}

void stc_body_pose_part(StcBody *body, uint32_t part, const StcTransform *pose) {
    body->block->poses[part] = (StcPartPose){*pose, true};
    body->block->disorder += body->block->disorder < STC_MAX_PARTS;
    body->block->version = ++body->block->last_version;
}

const StcTransform *stc_body_part_pose(const StcBody *body, uint32_t part) {
    return stc_has_block(body) && body->block->poses[part].is_set ? &body->block->poses[part].transform : NULL;
}

uint32_t stc_body_find_part(const StcBody *body, const StcShape *local) {
    for (uint32_t i = 0; i < body->part_count; i++) {
        if (stc_body_parts(body)[i].local == local) return i;
    }
    return STC_NONE;
}

void stc_body_place_part(StcBody *body, uint32_t part, StcBox bounds) {
    body->block->parts[part].world.script_bounds = bounds;
    body->flags |= STC_BODY_RESHAPED;
}

void stc_body_begin_placing(StcBody *body) { body->flags |= STC_BODY_PLACING; }

void stc_body_end_placing(StcBody *body, bool placed, uint32_t definitions) {
    body->flags &= (uint16_t) ~(STC_BODY_PLACING | (placed ? STC_BODY_UNPLACED : 0));
    if (placed && stc_has_block(body)) body->block->definitions = definitions;
}

static void refresh_block(StcBody *body) {
    StcPartBlock *block = body->block;
    StcTransform at_origin = body->transform;
    at_origin.position = glms_vec3_zero();
    for (uint32_t i = 0; i < body->part_count; i++) {
        StcPart *part = &block->parts[i];
        if (stc_is_scripted(&part->world)) continue;
        if (body->flags & STC_BODY_RESHAPED) {
            stc_shape_transform(part->local, stc_body_part_pose(body, i), &at_origin, &block->turned[i]);
        }
        stc_shape_translate(&block->turned[i], body->transform.position, &part->world);
    }
    if (body->part_count > 1) stc_fit_part_tree(block, body->part_count);
}

void stc_body_refresh(StcBody *body) {
    if (!(body->flags & (STC_BODY_MOVED | STC_BODY_RESHAPED))) return;
    /* A lone shape rounds alike whether or not its body has ever needed a block. */
    StcPart *first = stc_has_block(body) ? body->block->parts : &body->only;
    if (body->part_count == 1 && !(body->flags & STC_BODY_SCRIPTED) && !stc_body_part_pose(body, 0)) {
        stc_shape_transform(first->local, NULL, &body->transform, &first->world);
    } else if (stc_has_block(body)) {
        refresh_block(body);
    }
    body->flags &= (uint16_t) ~(STC_BODY_MOVED | STC_BODY_RESHAPED);
}

StcBox stc_body_bounds(const StcBody *body) {
    if (body->part_count == 0) return stc_empty_box();
    return body->part_count == 1 ? stc_shape_bounds(stc_body_shape(body, 0)) : body->block->bounds;
}
