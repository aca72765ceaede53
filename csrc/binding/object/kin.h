/* A family in Lua: parents and children hold each other, in step with the core's links. The indices are absolute. */
#pragma once

#include "binding/object/body_object.h"

/* Pushes a child of the body at `parent`. */
void stc_push_child(lua_State *L, int parent, const StcBody *child);

/* Replaces the body on top of the stack with the next one under `top`, depth first. After the last it pops it, and
 * returns false. */
bool stc_step_to_next_descendant(lua_State *L, int top);

/* Allocates what stc_link needs. Finalizers may run. */
void stc_prepare_to_link(lua_State *L, int child, int parent);

/* The first can fail, having changed nothing; neither runs a script. They leave managers to the caller. */
void stc_link(lua_State *L, int child, int parent);
void stc_unlink(lua_State *L, int child);
