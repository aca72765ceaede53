/* Looking inside managers and bodies: get_stats, and what explain and the recorder are built on. */
#pragma once

#include "binding/runtime/runtime.h"

extern const luaL_Reg stc_inspect_methods[], stc_inspect_functions[];
