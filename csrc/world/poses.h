/* Every change of a body's pose. direct.h has the quick cases, and hands all others on to here. None can fail. */
#pragma once

#include "world/world.h"

void stc_body_move(StcBody *body, vec3s position);
void stc_body_turn(StcBody *body, versors orientation);
void stc_body_set_scale(StcBody *body, vec3s scale);
void stc_body_teleport(StcBody *body, vec3s position);

/* These give it a position: one that awaits placing is placed, and any other moves. */
void stc_body_place_adrift(StcBody *body, vec3s position);
void stc_body_place_pose(StcBody *body, const StcTransform *pose);
void stc_body_set_local_transform(StcBody *child, const StcTransform *local);
