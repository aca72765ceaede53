/* Reading OBJ text. */
#pragma once

#include "binding/runtime/runtime.h"

/* core.parse_obj(text, file_name) -> model, groups | nil, message */
int stc_l_parse_obj(lua_State *L);
