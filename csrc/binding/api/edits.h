/* The methods that read and change the cells of a grid and the samples of a heightfield. */
#pragma once

#include "binding/runtime/runtime.h"

int stc_l_get_cell(lua_State *L);
int stc_l_set_cell(lua_State *L);
int stc_l_fill(lua_State *L);
int stc_l_locate(lua_State *L);

int stc_l_get_height(lua_State *L);
int stc_l_set_height(lua_State *L);
int stc_l_is_hole(lua_State *L);
int stc_l_set_hole(lua_State *L);
