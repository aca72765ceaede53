/* The userdata of a body: an StcBody. It has no finalizer: its manager and its user values keep all that it points to
 * alive. */
#pragma once

#include "binding/runtime/runtime.h"
#include "world/changes.h"

enum {
    STC_BODY_VALUE_MANAGER = 1,
    STC_BODY_VALUE_TYPE,
    STC_BODY_VALUE_DATA,
    STC_BODY_VALUE_SHAPES, /* see body_parts.c */
    STC_BODY_VALUE_EXTRAS, /* its name; or, once it needs more, its StcBodyExtra with the values below */
    STC_BODY_VALUES = STC_BODY_VALUE_EXTRAS
};

/* How far before a body the user values that a hit hands out lie. Only prefetching relies on it. */
#define STC_BODY_WRAPPING 32

typedef enum {
    STC_EXTRA_NAME = 1,
    STC_EXTRA_IGNORES, /* see ignores.h */
    STC_EXTRA_TAGS,    /* a set */
    STC_EXTRA_PARENT,
    STC_EXTRA_CHILDREN, /* address -> body */
    STC_EXTRA_VALUES = STC_EXTRA_CHILDREN
} StcExtraValue;

static inline StcBody *stc_to_body(lua_State *L, int index) { return stc_to_object(L, index, STC_UP_BODY_META); }

StcBody *stc_read_body(lua_State *L, int index, const char *what);

/* Argument 1 of a method. */
StcBody *stc_self_body(lua_State *L);

/* The same for a method that changes it. */
StcBody *stc_self_body_to_change(lua_State *L);

/* What few bodies have is kept on the side. `body` is a stack index, and an absolute one for the two that allocate. */
StcBodyExtra *stc_require_extras(lua_State *L, int body);
void stc_push_extra_table(lua_State *L, int body, StcExtraValue which, bool weak_keys); /* making it if need be */
int stc_get_extra(lua_State *L, int body, StcExtraValue which);                         /* returns its Lua type */
void stc_set_extra(lua_State *L, int body, StcExtraValue which); /* pops; only a name needs no extras */
