/* Shapes that have left a body while an impact may still name them. `index` is a manager's. Neither runs a script. */
#pragma once

#include "binding/runtime/runtime.h"

void stc_keep_lost_shape(lua_State *L, int index, int shape);

/* Lets go of those that no impact names any more. */
void stc_drop_lost_shapes(lua_State *L, int index);
