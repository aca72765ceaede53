/* What a shape, or each triangle of a mesh, is made of. The core never sees a material. */
#pragma once

#include "binding/runtime/runtime.h"

/* Pushes the constructor's `material`, or nil. */
void stc_push_material_field(lua_State *L);

/* Pushes the constructor's `materials`, packed as the value of a mesh's geometry; or nil. */
void stc_push_materials_field(lua_State *L, uint32_t triangle_count);

/* Sets `materials` in the table on top of the stack, if the geometry at `payload` has any. */
void stc_set_materials_field(lua_State *L, int payload, uint32_t triangle_count);

/* Pushes the material that the geometry at `payload` has for a triangle, counted from 0; or false. */
void stc_push_triangle_material(lua_State *L, int payload, uint32_t triangle);
