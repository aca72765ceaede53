/* The shapes that a body holds in Lua, kept in step with its parts in the core. `body` is a stack index, and an
 * absolute one for the functions that change it. */
#pragma once

#include "binding/object/body_object.h"
#include "world/history.h"

/* These three allocate nothing. */
void stc_push_local_shape(lua_State *L, int body, uint32_t part);
void stc_set_placed_shapes(lua_State *L, int body);      /* pops a table: part + 1 -> script-defined world shape */
uint32_t stc_find_part(lua_State *L, int body, int key); /* with that shape or name, or STC_NONE */

/* Pushes a new world-space copy of a part of a refreshed body. */
void stc_push_world_shape(lua_State *L, int body, uint32_t part);

void stc_make_room_for_parts(lua_State *L, int index, uint32_t extra, bool needs_block);
void stc_add_part(lua_State *L, int index, const StcTransform *pose); /* pops a shape; `pose` may be NULL */
void stc_remove_part(lua_State *L, int body, uint32_t part);

/* Pushes the STC_GEOMETRY_USERS of a new geometry. */
void stc_push_new_users(lua_State *L);

/* For the bodies that share the geometry of the shape at that absolute index. It cannot fail. */
void stc_tell_users_of_edit(lua_State *L, int shape, bool bounds_too);

/* Gives a new body the shapes in a list, or those of another body with their poses. */
void stc_add_listed_shapes(lua_State *L, int body, int list);
void stc_copy_shapes(lua_State *L, int body, int source);

/* Once nothing can fail: the shapes from that part on may never change again. */
void stc_mark_shapes_used(const StcBody *body, uint32_t first);

/* For going back in time: the first makes room, may raise and changes nothing that can be seen; the second cannot fail.
 */
void stc_reserve_shapes(lua_State *L, int held, int body, const StcMake *make);
void stc_put_back_shapes(lua_State *L, int held, int body, StcMake *make);
