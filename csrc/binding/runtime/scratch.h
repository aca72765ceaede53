/* Working memory for one call, which no error can leak. */
#pragma once

#include "base/allocator.h"
#include "binding/runtime/runtime.h"

/* Pushes an object that owns all that is allocated through the result. Keep it on the stack while that is in use. The
 * allocator runs no script and raises no error. */
StcAllocator *stc_push_scratch(lua_State *L);

/* Frees everything now, rather than when the collector finds the object. */
void stc_clear_scratch(StcAllocator *scratch);

/* The same for all that the running function has pushed. The collector does not see their size, so a call that fails in
 * every frame would pile them up. */
void stc_clear_scratch_on_stack(lua_State *L);

/* stc_allocate, raising when out of memory. */
void *stc_allocate_or_raise(lua_State *L, StcAllocator *scratch, size_t count, size_t item_size);

void stc_open_scratch(lua_State *L);
