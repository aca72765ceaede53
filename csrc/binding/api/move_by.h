/* The functions for walking bodies. */
#pragma once

#include "binding/runtime/runtime.h"

int stc_l_move_by(lua_State *L);

extern const luaL_Reg stc_crowd_methods[];    /* separate.c */
extern const luaL_Reg stc_riding_functions[]; /* riding.c */
