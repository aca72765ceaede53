/* Bodies that follow another. A family is in one world or in none, which is for the caller to see to. */
#pragma once

#include "world/world.h"

bool stc_is_ancestor_or_self(const StcBody *ancestor, const StcBody *body);

/* Neither moves the child. Both bodies have their extras, and there is no cycle. */
void stc_body_attach(StcBody *child, StcBody *parent);
void stc_body_detach(StcBody *child);

/* A child that has just been attached takes the place among its parent's children that it had with that rank. */
void stc_rank_child(StcBody *child, uint64_t rank);

/* For the files of this folder. */

/* A child's pose from its local transform, and the other way. */
versors stc_orientation_in_world(const StcTransform *parent, versors local);
vec3s stc_scale_in_world(const StcTransform *parent, vec3s local);
vec3s stc_position_in_parent(const StcTransform *parent, vec3s position);
versors stc_orientation_in_parent(const StcTransform *parent, versors orientation);
vec3s stc_scale_in_parent(const StcTransform *parent, vec3s scale);

/* Hides or shows a body and its descendants, by its own switch and theirs. */
void stc_apply_switches(StcBody *top, bool enabled);
