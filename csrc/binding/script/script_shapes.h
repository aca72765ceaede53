/* Shape types that scripts define. */
#pragma once

#include "binding/script/call.h"

extern const luaL_Reg stc_script_shape_functions[];
void stc_open_script_shapes(lua_State *L);

/* Pushes and returns the name of any shape type. */
const char *stc_push_shape_type_name(lua_State *L, uint32_t type);

/* These run a script's functions, and so fail as stc_call_script does. */

/* Works out the script-defined world shapes of a body, or the bounds of a lone shape's stand-in. */
void stc_place_scripted(StcCall *call, StcBody *body);

/* `transform` stands in for that of `a`, or is NULL. */
bool stc_test_scripted(StcCall *call, const StcBody *a, uint32_t part_a, const StcTransform *transform,
                       const StcBody *b, uint32_t part_b);

/* Pushes a transformed copy of the script-defined shape at `index`, or raises. */
void stc_push_transformed_scripted(lua_State *L, int index, const StcTransform *transform);

/* For the two files of script-defined shapes: push a type's function, or the test registered in this order or nil. */
typedef enum { STC_DEFINITION_NAME = 1, STC_DEFINITION_TRANSFORM, STC_DEFINITION_BOUNDS } StcDefinitionPart;
void stc_push_definition(lua_State *L, uint32_t type, StcDefinitionPart part);
void stc_push_shape_test(lua_State *L, uint32_t first, uint32_t second);
int stc_l_place_parts(lua_State *L);
int stc_l_test_parts(lua_State *L);
