/* The methods that a frame calls most, on peek.h. Each takes only the plainest good call, and hands any other to the
 * method that it stands in for, so that all errors come from there. */
#pragma once

#include "binding/runtime/runtime.h"

extern const luaL_Reg stc_quick_body_methods[], stc_quick_manager_methods[];

/* What of that pays on the public API too. */
extern const luaL_Reg stc_short_manager_methods[];
