#pragma once

#include "binding/runtime/runtime.h"

/* core.get_ffi_setters() -> the metatable of bodies, the runtime, and the functions that stc/ffi_setters.lua calls */
int stc_l_get_ffi_setters(lua_State *L);
