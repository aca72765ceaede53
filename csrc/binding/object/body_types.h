/* A body's type and tags. Lua holds them, since a body may be in no manager; the core knows those of a manager's bodies
 * as kinds. The indices are absolute. */
#pragma once

#include "binding/object/names.h"

/* Pops a checked type into the body. */
void stc_set_body_type(lua_State *L, int body);

void stc_set_body_tag(lua_State *L, int body, int tag, bool on);
bool stc_body_has_tag(lua_State *L, int body, int tag);

/* Pushes a new list of its tags, in no order, and returns how many. */
uint32_t stc_push_body_tags(lua_State *L, int body);

/* What the body would be in that manager. It runs no script, and may raise; but not if asked again. */
uint32_t stc_require_body_kind(lua_State *L, int manager, int body);

/* For going back in time: the first makes room, may raise and changes nothing that can be seen; the second cannot fail.
 */
void stc_reserve_kind(lua_State *L, int manager, int body, uint32_t kind);
void stc_put_back_kind(lua_State *L, int manager, int body, uint32_t kind);
