/* Saved states, and the other calls that go back in time. */
#pragma once

#include "binding/object/manager.h"
#include "world/history.h"

extern const luaL_Reg stc_state_methods[];
void stc_open_states(lua_State *L);

/* The stack of save_state and restore_state. */
enum { STC_STATE_MANAGER = 1, STC_STATE, STC_STATE_HELD, STC_STATE_BODIES };

/* Argument 1, of a call that neither a callback nor a filter of its may make. */
StcManager *stc_self_manager_at_rest(lua_State *L);

/* Argument 2, as a state of that manager. */
StcState *stc_read_state(lua_State *L, const StcManager *manager);

/* In restore.c. */
int stc_l_restore_state(lua_State *L);
