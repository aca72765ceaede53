/* The usual case of the hot setters, for the ways in that go round Lua's API. Where anything is unusual, each
 * changes nothing and returns false, and the plain method must take the call. None raises, allocates or calls Lua. */
#pragma once

#include "binding/api/body_pose.h"
#include "binding/runtime/arguments.h"
#include "world/motion.h"

STC_INLINE bool stc_try_set_position(StcBody *body, float x, float y, float z) {
    if (STC_UNLIKELY(!stc_are_well_within_range(x, y, z))) return false;
    stc_place_and_prefetch(body, x, y, z);
    return true;
}

STC_INLINE bool stc_try_translate(StcBody *body, float dx, float dy, float dz) {
    const vec3s *from = &body->transform.position;
    float x = from->x + dx, y = from->y + dy, z = from->z + dz;
    if (STC_UNLIKELY(!stc_are_well_within_range(dx, dy, dz) || !stc_are_well_within_range(x, y, z))) return false;
    stc_move_and_prefetch(body, x, y, z);
    return true;
}

STC_INLINE bool stc_try_set_orientation(StcBody *body, float x, float y, float z, float w) {
    if (STC_UNLIKELY(!stc_is_unit_quat(x, y, z, w))) return false;
    stc_body_set_orientation(body, x, y, z, w);
    return true;
}

/* For a body that its world lists as in motion, and that stays so. */
STC_INLINE bool stc_try_set_velocity(StcBody *body, float x, float y, float z) {
    if (STC_UNLIKELY(!stc_are_well_within_range(x, y, z) || (x == 0 && y == 0 && z == 0))) return false;
    if (STC_UNLIKELY(!body->extra || !body->extra->motion)) return false;
    stc_body_set_velocities(body, stc_vec3(x, y, z), body->extra->angular_velocity);
    return true;
}
