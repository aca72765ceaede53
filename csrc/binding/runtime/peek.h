/* Lua 5.4's stack, read and pushed to in place. A setter makes ten calls into Lua's API, and on a machine that guards
 * against branch prediction attacks those cost more than all of stc's own work.
 *
 * The layout is private to Lua, so none of this may be used unless stc_can_peek has found it to hold in this state, and
 * whatever uses it has a twin on the public API. Nothing but the stack is ever written, which the collector allows. */
#pragma once

#include "binding/runtime/runtime.h"

#include <math.h>
#include <string.h>

/* Byte offsets in lua_State, CClosure, Udata and Table. */
enum {
    STC_PEEK_TOP = 16,
    STC_PEEK_CALL = 32,
    STC_PEEK_UPVALUES = 32,
    STC_PEEK_METATABLE = 24,
    STC_PEEK_USER_VALUES = 40,
    STC_PEEK_ARRAY_LIMIT = 12,
    STC_PEEK_ARRAY = 16,
};

/* A TValue: eight bytes, then its tag. */
enum { STC_PEEK_TAG = 8, STC_PEEK_VALUE_SIZE = 16 };
enum {
    STC_LUA_TAG_NIL = 0,
    STC_LUA_TAG_FALSE = 1,
    STC_LUA_TAG_INTEGER = 3,
    STC_LUA_TAG_TRUE = 17,
    STC_LUA_TAG_FLOAT = 19,
    STC_LUA_TAG_USERDATA = 71
};

typedef unsigned char StcValue;

/* Compares each of the above with what the API says, following no pointer that it has not yet confirmed. */
bool stc_can_peek(lua_State *L);

STC_INLINE StcValue *stc_peek_pointer(const void *object, size_t offset) {
    StcValue *pointer = NULL;
    memcpy(&pointer, (const char *)object + offset, sizeof pointer);
    return pointer;
}

STC_INLINE StcValue *stc_peek_top(const lua_State *L) { return stc_peek_pointer(L, STC_PEEK_TOP); }
STC_INLINE void stc_peek_set_top(lua_State *L, StcValue *top) { memcpy((char *)L + STC_PEEK_TOP, &top, sizeof top); }

/* The value at a stack index; 0 is the running function. Any call into Lua may move the stack. */
STC_INLINE StcValue *stc_peek(const lua_State *L, int index) {
    return stc_peek_pointer(stc_peek_pointer(L, STC_PEEK_CALL), 0) + (ptrdiff_t)index * STC_PEEK_VALUE_SIZE;
}

STC_INLINE bool stc_peek_has(const lua_State *L, int index) { return stc_peek(L, index) < stc_peek_top(L); }

/* What an upvalue points to, given its pseudo-index. */
STC_INLINE StcValue *stc_peek_upvalue(const lua_State *L, int upvalue) {
    size_t place = (size_t)(lua_upvalueindex(1) - upvalue);
    return stc_peek_pointer(stc_peek_pointer(stc_peek(L, 0), 0), STC_PEEK_UPVALUES + place * STC_PEEK_VALUE_SIZE);
}

/* Of a userdata, counted from 1. Its block follows the last. */
STC_INLINE StcValue *stc_peek_user_value(const StcValue *userdata, int n) {
    return stc_peek_pointer(userdata, 0) + STC_PEEK_USER_VALUES + (ptrdiff_t)(n - 1) * STC_PEEK_VALUE_SIZE;
}

/* As stc_to_object, for a kind of userdata with that many user values, at least one. */
STC_INLINE void *stc_peek_object(const lua_State *L, int index, int metatable, int values) {
    const StcValue *value = stc_peek(L, index);
    if (STC_UNLIKELY(value[STC_PEEK_TAG] != STC_LUA_TAG_USERDATA)) return NULL;
    bool same = stc_peek_pointer(stc_peek_pointer(value, 0), STC_PEEK_METATABLE) == stc_peek_upvalue(L, metatable);
    return STC_LIKELY(same) ? stc_peek_user_value(value, values + 1) : NULL;
}

STC_INLINE int64_t stc_peek_integer(const StcValue *value) {
    int64_t integer = 0;
    memcpy(&integer, value, sizeof integer);
    return integer;
}

/* As stc_number_or_nan. */
STC_INLINE float stc_peek_number(const lua_State *L, int index) {
    const StcValue *value = stc_peek(L, index);
    double number = NAN;
    if (STC_LIKELY(value[STC_PEEK_TAG] == STC_LUA_TAG_FLOAT)) {
        memcpy(&number, value, sizeof number);
    } else if (value[STC_PEEK_TAG] == STC_LUA_TAG_INTEGER) {
        number = (double)stc_peek_integer(value);
    }
    return (float)number;
}

/* Item `n` of a table if it lies in the array part, or NULL. */
STC_INLINE const StcValue *stc_peek_item(const StcValue *table, lua_Integer n) {
    uint32_t limit = 0;
    memcpy(&limit, stc_peek_pointer(table, 0) + STC_PEEK_ARRAY_LIMIT, sizeof limit);
    if (STC_UNLIKELY((uint64_t)n - 1 >= limit)) return NULL;
    return stc_peek_pointer(stc_peek_pointer(table, 0), STC_PEEK_ARRAY) + (n - 1) * STC_PEEK_VALUE_SIZE;
}

/* The pushes need room on the stack, as the API's do. */
STC_INLINE void stc_peek_push_tagged(lua_State *L, const void *bytes, StcValue tag) {
    StcValue *top = stc_peek_top(L);
    memcpy(top, bytes, STC_PEEK_TAG);
    top[STC_PEEK_TAG] = tag;
    stc_peek_set_top(L, top + STC_PEEK_VALUE_SIZE);
}

/* Not for an empty entry of a table, whose kind of nil must stay off the stack. */
STC_INLINE void stc_peek_push(lua_State *L, const StcValue *value) {
    stc_peek_push_tagged(L, value, value[STC_PEEK_TAG]);
}
STC_INLINE void stc_peek_push_number(lua_State *L, double number) {
    stc_peek_push_tagged(L, &number, STC_LUA_TAG_FLOAT);
}
STC_INLINE void stc_peek_push_constant(lua_State *L, StcValue tag) { stc_peek_push_tagged(L, &(uint64_t){0}, tag); }

/* Pushes the userdata that has this block and that many user values, at least one. Something must still anchor it. */
STC_INLINE void stc_peek_push_object(lua_State *L, const void *block, int values) {
    const char *header = (const char *)block - STC_PEEK_USER_VALUES - (ptrdiff_t)values * STC_PEEK_VALUE_SIZE;
    stc_peek_push_tagged(L, &header, STC_LUA_TAG_USERDATA);
}

/* As lua_rawgeti, for a table at an absolute index and an item that is not nil. */
STC_INLINE void stc_peek_push_item(lua_State *L, int table, lua_Integer n) {
    const StcValue *item = stc_peek_item(stc_peek(L, table), n);
    if (STC_LIKELY(item)) {
        stc_peek_push(L, item);
    } else {
        (void)lua_rawgeti(L, table, n);
    }
}
