/* Types and tags, and the ids by which a manager's core knows them. `manager` is an absolute stack index. Nothing here
 * runs a script, unless it raises. */
#pragma once

#include "binding/object/manager.h"

/* Checks a string or whole number, and replaces a float such as 4.0 with its integer. */
void stc_check_type(lua_State *L, int index, const char *what);

/* STC_NONE for a name that it has no id for; a manager that declares such names raises instead. */
uint32_t stc_find_name(lua_State *L, int manager, int name, bool is_tag);

/* Gives the name an id if it needs one. That lasts until the next stc_drop_unused_names, unless something uses it. */
uint32_t stc_require_name(lua_State *L, int manager, int name, bool is_tag);

/* Call before stc_require_name, so that names made up as a game runs do not pile up. */
void stc_drop_unused_names(lua_State *L, int manager);

void stc_push_name(lua_State *L, int manager, uint32_t id);
