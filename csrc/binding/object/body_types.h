/* The types of bodies, and the ids by which a manager's core knows them. `manager` is a stack index. Nothing here runs
 * a script, unless it raises. */
#pragma once

#include "binding/object/manager.h"

/* Checks a string or whole number, and replaces a float such as 4.0 with its integer. */
void stc_check_type(lua_State *L, int index, const char *what);

/* STC_NONE for a type that it has no id for; a typed manager raises instead. */
uint32_t stc_find_type(lua_State *L, int manager, int type);

/* Gives the type an id if it needs one. That lasts until the next stc_drop_unused_types, unless something holds it. */
uint32_t stc_require_type(lua_State *L, int manager, int type);

/* Call before stc_require_type, so that types made up as a game runs do not pile up. */
void stc_drop_unused_types(lua_State *L, int manager);

void stc_push_type(lua_State *L, int manager, uint32_t id);

/* Pops a checked type into the body at an absolute index. */
void stc_set_body_type(lua_State *L, int body);
