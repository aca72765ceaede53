/* What the constructors of the built-in shapes, and their get_params, share. A constructor's table is argument 1. */
#pragma once

#include "base/allocator.h"
#include "binding/runtime/runtime.h"
#include "shape/shape.h"

/* How every constructor's list of fields ends. */
#define STC_SHAPE_FIELDS "name", "material", NULL

/* Checks that the only argument is a table with no fields but `known`. */
void stc_begin_shape(lua_State *L, const char *const *known);

/* Pushes a field of the constructor's table, or raises if it is missing. */
void stc_require_field(lua_State *L, const char *name);

/* Reads a whole number from `least` to `most`, which is at most INT32_MAX. */
uint32_t stc_read_whole(lua_State *L, int index, const char *what, uint32_t least, uint32_t most);

/* Reads a flat list of numbers or a list of `vec`, which may be longer lists: at most `limit` points, and perhaps
 * none. `field` is a bare name. */
vec3s *stc_read_points(lua_State *L, int index, const char *field, uint32_t limit, StcAllocator *scratch,
                       uint32_t *count);

/* Pushes the new shape, with the table's `name` and `material`, and returns 1. */
int stc_finish_shape(lua_State *L, const StcShape *shape);

/* As stc_finish_shape, for a shape whose geometry is `size` bytes of scratch memory. Copies them into the new shape's
 * payload and clears the scratch. The payload's value is popped from the stack. */
int stc_finish_instance(lua_State *L, const StcShape *shape, size_t size, StcAllocator *scratch);

/* Pushes points of an instance's geometry as a flat list, in world space. */
void stc_push_points(lua_State *L, const StcInstance *instance, const vec3s *points, uint32_t count);

/* Sets a field of the table on top of the stack to an array of three numbers. */
void stc_set_vec_field(lua_State *L, const char *name, vec3s v);

/* Reads `origin` and `basis`, for a geometry whose units have these lengths. */
StcInstance stc_read_instance(lua_State *L, vec3s units);

/* Sets those two in the table on top of the stack; `basis` only if it is turned, mirrored in x or z, or `is_needed`.
 * Returns the lengths of the units, with the y's negative for a mirror that is left out. */
StcDvec stc_set_instance_fields(lua_State *L, const StcInstance *instance, bool is_needed);

int stc_l_grid(lua_State *L);
int stc_l_hull(lua_State *L);
int stc_l_mesh(lua_State *L);
int stc_l_heightfield(lua_State *L);

/* stc_push_params for a mesh, heightfield or grid. */
void stc_push_surface_params(lua_State *L, const StcShape *shape);
void stc_set_grid_params(lua_State *L, const StcInstance *instance);

/* As stc_read_list, and quicker for millions of items, but it may leave a hole for the caller to meet. `index` is
 * absolute. */
uint32_t stc_read_long_list(lua_State *L, int index, const char *what, uint32_t limit);
