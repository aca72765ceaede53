/* What shapes and bodies alike can be asked. */
#pragma once

#include "binding/runtime/runtime.h"
#include "shape/shape.h"

extern const luaL_Reg stc_question_methods[];

/* stc.get_collision(a, b) */
int stc_l_get_collision(lua_State *L);

/* Two points from *index on. */
StcRay stc_take_ray(lua_State *L, int *index);

/* Pushes the fraction, point and normal of a hit. */
int stc_push_hit(lua_State *L, const StcHit *hit);

/* Pushes nil for 0. */
int stc_push_triangle(lua_State *L, uint32_t triangle);
