/* The bodies that a body ignores: a weak set among its extras. The arguments are stack indices. */
#pragma once

#include "base/id_lists.h"
#include "binding/runtime/runtime.h"

/* Allocates nothing. */
bool stc_bodies_ignore(lua_State *L, int body, int other);

/* The same for the two on top of the stack and any of their ancestors. It pops them. */
bool stc_lines_ignore(lua_State *L);

/* Both ways. The indices are absolute. */
void stc_set_ignored(lua_State *L, int body, int other, bool ignored);

/* Goes through the bodies that the one at `body` ignores: push nil, and call this until it is false. Each call replaces
 * the value on top of the stack with the next of them, or pops it. */
bool stc_next_ignored(lua_State *L, int body);

/* For going back in time: the first makes room, may raise and changes nothing that can be seen; the second cannot fail.
 */
void stc_reserve_ignores(lua_State *L, int held, int body, StcIdSpan handles);
void stc_put_back_ignores(lua_State *L, int held, int body, StcIdSpan handles);
