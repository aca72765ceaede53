/* In the callbacks of a pair that met on a path or through move_by, questions about the two describe that impact. */
#pragma once

#include "binding/object/manager.h"

/* For check_collisions, whose manager is at index 1. The second takes what the first returned. */
uint32_t stc_begin_showing(lua_State *L);
void stc_end_showing(lua_State *L, uint32_t depth);
void stc_show_impact(lua_State *L, StcManager *manager, const StcImpact *impact);

/* If such a callback is running for arguments 1 and 2, these push what get_contact and get_touching_shapes return, and
 * say how many values that is. Otherwise they return 0 and push nothing. */
int stc_push_impact_contact(lua_State *L);
int stc_push_impact_shapes(lua_State *L);

/* body:get_impact(b) */
int stc_l_get_impact(lua_State *L);
