/* manager:move_by(body, dx, dy, dz, options) */
#pragma once

#include "binding/runtime/runtime.h"

int stc_l_move_by(lua_State *L);
