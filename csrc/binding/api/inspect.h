/* Looking inside managers and bodies: get_stats, and what explain and the recorder are built on. */
#pragma once

#include "binding/object/manager.h"

extern const luaL_Reg stc_inspect_methods[], stc_inspect_functions[];

/* Of the manager that is argument 1. */
const StcWorld *stc_read_world(lua_State *L);

/* In inspect_rules.c. */
int stc_l_get_rules(lua_State *L);
int stc_l_get_pair(lua_State *L);
