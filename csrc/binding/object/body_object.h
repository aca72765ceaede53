/* The userdata of a body: an StcBody. It has no finalizer: its manager and its user values keep all that it points to
 * alive. */
#pragma once

#include "binding/runtime/runtime.h"
#include "world/world.h"

enum {
    STC_BODY_VALUE_MANAGER = 1,
    STC_BODY_VALUE_TYPE,
    STC_BODY_VALUE_DATA,
    STC_BODY_VALUE_SHAPES, /* see body_shapes.c */
    STC_BODY_VALUE_EXTRAS, /* its name; or, once it ignores a body, a weak set of those with the name at 1 */
    STC_BODY_VALUES = STC_BODY_VALUE_EXTRAS
};

static inline StcBody *stc_to_body(lua_State *L, int index) { return stc_to_object(L, index, STC_UP_BODY_META); }

StcBody *stc_read_body(lua_State *L, int index, const char *what);

/* Argument 1 of a method. */
StcBody *stc_self_body(lua_State *L);

/* The same for a method that changes it. */
StcBody *stc_self_body_to_change(lua_State *L);

void stc_push_body_name(lua_State *L, int body);
bool stc_bodies_ignore(lua_State *L, int body, int other);

/* In body_shapes.c. These two allocate nothing. */
void stc_push_local_shape(lua_State *L, int body, uint32_t part);
void stc_set_placed_shapes(lua_State *L, int body); /* pops a table: part + 1 -> script-defined world shape */

/* Gives a new body the shapes in a list, or those of another body with their poses. */
void stc_add_listed_shapes(lua_State *L, int body, int list);
void stc_copy_shapes(lua_State *L, int body, int source);

/* Pushes a new world-space copy of a part of a refreshed body. */
void stc_push_world_shape(lua_State *L, int body, uint32_t part);

/* In body_new.c. */
int stc_l_body(lua_State *L);
int stc_l_new_body(lua_State *L);
int stc_l_clone(lua_State *L);

extern const luaL_Reg stc_body_methods[], stc_body_metamethods[], stc_body_pose_methods[], stc_body_shape_methods[];
