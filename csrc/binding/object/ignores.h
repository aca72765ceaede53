/* The bodies that a body ignores: a weak set among its extras. The arguments are stack indices. */
#pragma once

#include "binding/runtime/runtime.h"

/* Allocates nothing. */
bool stc_bodies_ignore(lua_State *L, int body, int other);

/* The same for the two on top of the stack and any of their ancestors. It pops them. */
bool stc_lines_ignore(lua_State *L);

/* Both ways. The indices are absolute. */
void stc_set_ignored(lua_State *L, int body, int other, bool ignored);
