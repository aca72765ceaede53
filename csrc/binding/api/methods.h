/* The tables of functions that module.c registers, and what the files of this folder take from each other. */
#pragma once

#include "binding/object/manager.h"
#include "world/queries.h"

extern const luaL_Reg stc_shape_constructors[], stc_shape_methods[], stc_shape_metamethods[];
extern const luaL_Reg stc_body_methods[], stc_body_metamethods[], stc_body_pose_methods[], stc_body_shape_methods[];
extern const luaL_Reg stc_manager_methods[], stc_manager_metamethods[], stc_callback_methods[], stc_query_methods[];
extern const luaL_Reg stc_helper_functions[], stc_body_family_methods[], stc_body_tag_methods[], stc_touching_methods[];

/* body_tags.c: gives a new body the tags in a list. */
void stc_add_listed_tags(lua_State *L, int body, int list);

/* body_new.c */
int stc_l_body(lua_State *L);
int stc_l_new_body(lua_State *L);
int stc_l_clone(lua_State *L);

/* params.c: pushes the table of get_params for a built-in shape, all but its `name`. The shape is a copy that no script
 * can change, and its geometry is anchored. */
void stc_push_params(lua_State *L, const StcShape *shape);

/* draw.c: core.get_wireframe(shape) and manager:draw(fn, filter). */
int stc_l_get_wireframe(lua_State *L);
int stc_l_draw(lua_State *L);

/* manager_methods.c */
int stc_l_manager(lua_State *L);
int stc_l_add(lua_State *L);
int stc_l_remove(lua_State *L);

/* check.c */
int stc_l_check_collisions(lua_State *L);
int stc_l_settle(lua_State *L);

/* Whether a check of the manager at `index` is under way, not counting the running function. */
bool stc_is_checking(lua_State *L, int index);

/* manager_queries.c. `filter` is a stack index, or 0 for none. */
enum { STC_HIT_FIELDS = 10 };
bool stc_cast_ray(lua_State *L, StcManager *manager, const StcRay *ray, int filter, StcBodyHit *hit);
int stc_push_body_hit(lua_State *L, const StcBodyHit *hit);
int stc_l_raycast(lua_State *L);
void stc_refuse_second_type(lua_State *L, int index); /* which follows a filter */
