/* Bodies joining and leaving a manager, each with its descendants. The indices are absolute. */
#pragma once

#include "binding/object/manager.h"

/* How many would join with the body, itself included. */
uint32_t stc_count_family(const StcBody *top);

/* Gives the manager's table of bodies room for `count` more. False if that took an allocation, in which a finalizer may
 * have changed anything: then count and ask again. */
bool stc_has_slot_tables(lua_State *L, int manager, uint32_t count);
bool stc_has_tables_for_slots(lua_State *L, int manager, uint32_t needed); /* for that many in all */

/* Gives each slot an entry there, so that setting it cannot fail. */
void stc_list_slots(lua_State *L, int manager);

/* After that, these three run no script. All that can fail comes in the first, which is given the same count, and in
 * the second, for each body. */
void stc_prepare_slots(lua_State *L, int manager, uint32_t count);
void stc_prepare_to_join(lua_State *L, int manager, int body);
void stc_join(lua_State *L, int manager, int body);

/* Lets go of the tables for slots that the core has given back. */
void stc_drop_slot_tables(lua_State *L, int manager);

/* For a body that is in a manager. It cannot fail. */
void stc_leave(lua_State *L, int body);
