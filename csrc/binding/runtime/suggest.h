/* "Did you mean ...?" */
#pragma once

#include "binding/runtime/runtime.h"

/* Pushes " (did you mean 'x'?)" for the value in the list that is nearest to the one at `word`. If none is near, pushes
 * the first few under a heading. Both may hold strings and numbers. */
const char *stc_push_suggestion(lua_State *L, int word, int list, const char *heading);

/* core.suggest(word, list) -> the nearest string | nil */
int stc_l_suggest(lua_State *L);

/* Makes reading a name that is nearly one in this table of methods an error that offers it. */
void stc_guard_methods(lua_State *L, int methods);
