/* Every way to change a body, in a world or not, but for those of poses.h. Each marks what it changed. */
#pragma once

#include "world/poses.h"

void stc_body_take_after(StcBody *body, const StcBody *source); /* a new body gets its pose and its switches */

void stc_body_set_type(StcBody *body, uint32_t kind); /* it is in a world */
void stc_body_set_tags(StcBody *body, uint32_t kind); /* the kind counts only if it is */
void stc_body_set_enabled(StcBody *body, bool enabled);
void stc_body_set_continuous(StcBody *body, bool continuous);
void stc_body_note_ignoring(StcBody *body); /* it has begun or ceased to ignore another */

void stc_body_take_block(StcBody *body, void *memory, uint32_t capacity);
void stc_body_add_shape(StcBody *body, const StcShape *local, const StcTransform *pose); /* there is room */
void stc_body_remove_shape(StcBody *body, uint32_t part);
void stc_body_pose_shape(StcBody *body, uint32_t part, const StcTransform *pose); /* it has a block */

/* Cells or heights of one of its shapes have changed, and with them perhaps that shape's bounds. */
void stc_body_note_edit(StcBody *body, bool bounds_too);

/* For bodies with script-defined shapes, whose functions or tests may have been replaced. */
void stc_body_recheck_definitions(StcBody *body, uint32_t definitions);
void stc_world_recheck_definitions(StcWorld *world, uint32_t definitions);
