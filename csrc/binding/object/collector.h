/* Lua's collector does not see the core's memory, and would be in no hurry to free a manager that holds much. */
#pragma once

#include "binding/object/manager.h"

/* Lets the collector work for what the manager has gained. Finalizers may run. */
void stc_tell_collector(lua_State *L, StcManager *manager);

/* For a manager that is being finalized. */
static inline void stc_untell_collector(StcManager *manager) {
    manager->runtime->bytes_told -= manager->bytes_told;
    manager->bytes_told = 0;
}
