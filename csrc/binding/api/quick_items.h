/* Reading the millions of numbers in a mesh's lists. */
#pragma once

#include "binding/runtime/peek.h"

/* Item `n` of the table at an absolute index, raw; NaN if it is no number. `peeks` is the runtime's. */
STC_INLINE double stc_item_or_nan(lua_State *L, bool peeks, int list, uint32_t n) {
    const StcValue *item = peeks ? stc_peek_item(stc_peek(L, list), n) : NULL;
    double number = NAN;
    if (item && item[STC_PEEK_TAG] == STC_LUA_TAG_INTEGER) return (double)stc_peek_integer(item);
    if (item && item[STC_PEEK_TAG] == STC_LUA_TAG_FLOAT) {
        memcpy(&number, item, sizeof number);
        return number;
    }
    if (lua_rawgeti(L, list, n) == LUA_TNUMBER) number = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return number;
}
