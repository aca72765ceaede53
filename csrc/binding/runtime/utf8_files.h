/* On Windows, Lua's io.open reads a name in the system's code page, where scripts and models have UTF-8. */
#pragma once

#include "binding/runtime/runtime.h"

/* On Windows, puts open_utf8 into the table on top of the stack: see stc/open_file.lua. */
void stc_register_utf8_files(lua_State *L);
