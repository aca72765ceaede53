#pragma once

#include "binding/runtime/runtime.h"
#include "body/body.h"

extern const luaL_Reg stc_body_motion_methods[], stc_manager_motion_methods[];

/* Gives the new body at `index` the velocities among its fields, or else those of `source`. `fields` is the index of a
 * table or nil, and `source` may be NULL. */
void stc_read_velocities(lua_State *L, int index, int fields, const StcBody *source);
