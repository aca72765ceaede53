/* manager:move_by(body, dx, dy, dz, options) */
#pragma once

#include "binding/state.h"

int stc_l_move_by(lua_State *L);
