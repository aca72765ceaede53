#include "binding/runtime/peek.h"

/* Whether the layout may fit at all. -DSTC_PUBLIC_API_ONLY is for a Lua with locks round its API. */
#if LUA_VERSION_NUM == 504 && !defined(STC_PUBLIC_API_ONLY)
#define MAY_PEEK (sizeof(void *) == 8 && sizeof(lua_Number) == 8 && sizeof(lua_Integer) == 8)
static const void *call_record(const lua_Debug *frame) { return frame->i_ci; }
#else
#define MAY_PEEK false
static const void *call_record(const lua_Debug *frame) { return frame; }
#endif

enum { SAMPLE_VALUES = 3, SAMPLE_ITEMS = 5 };

static bool stack_holds(lua_State *L) {
    lua_Debug frame;
    if (!lua_getstack(L, 0, &frame) || stc_peek_pointer(L, STC_PEEK_CALL) != call_record(&frame)) return false;
    uintptr_t before = (uintptr_t)stc_peek_top(L);
    lua_pushnil(L);
    uintptr_t top = (uintptr_t)stc_peek_top(L), function = (uintptr_t)stc_peek_pointer(call_record(&frame), 0);
    return top == before + STC_PEEK_VALUE_SIZE &&
           top == function + ((uintptr_t)lua_gettop(L) + 1) * STC_PEEK_VALUE_SIZE;
}

static bool plain_values_hold(lua_State *L) {
    static const StcValue tags[] = {STC_LUA_TAG_NIL, STC_LUA_TAG_FALSE, STC_LUA_TAG_TRUE, STC_LUA_TAG_INTEGER,
                                    STC_LUA_TAG_FLOAT};
    int first = lua_gettop(L) + 1;
    lua_pushnil(L);
    lua_pushboolean(L, false);
    lua_pushboolean(L, true);
    lua_pushinteger(L, -7);
    lua_pushnumber(L, 0.375);
    for (int i = 0; i < (int)STC_COUNT_OF(tags); i++) {
        if (stc_peek(L, first + i)[STC_PEEK_TAG] != tags[i]) return false;
    }
    return stc_peek_number(L, first + 3) == -7 && stc_peek_number(L, first + 4) == 0.375f;
}

static bool tables_hold(lua_State *L) {
    lua_createtable(L, SAMPLE_ITEMS, 0);
    lua_pushinteger(L, SAMPLE_ITEMS);
    lua_rawseti(L, -2, SAMPLE_ITEMS);
    const StcValue *table = stc_peek(L, lua_gettop(L));
    if (stc_peek_pointer(table, 0) != lua_topointer(L, -1) || stc_peek_item(table, SAMPLE_ITEMS + 1)) return false;
    const StcValue *item = stc_peek_item(table, SAMPLE_ITEMS);
    return item && item[STC_PEEK_TAG] == STC_LUA_TAG_INTEGER && stc_peek_integer(item) == SAMPLE_ITEMS;
}

static bool userdata_hold(lua_State *L) {
    void *block = stc_new_userdata(L, 1, SAMPLE_VALUES);
    lua_pushvalue(L, STC_UP_BODY_META);
    lua_setmetatable(L, -2);
    lua_pushinteger(L, SAMPLE_VALUES);
    stc_set_value(L, -2, SAMPLE_VALUES);
    int index = lua_gettop(L);
    lua_Debug frame;
    if (!lua_getstack(L, 0, &frame) || !lua_getinfo(L, "f", &frame)) return false;
    return stc_peek_pointer(stc_peek(L, 0), 0) == lua_topointer(L, -1) &&
           stc_peek_user_value(stc_peek(L, index), SAMPLE_VALUES + 1) == block &&
           stc_peek_integer(stc_peek_user_value(stc_peek(L, index), SAMPLE_VALUES)) == SAMPLE_VALUES &&
           stc_peek_upvalue(L, STC_UP_BODY_META) == lua_topointer(L, STC_UP_BODY_META) &&
           stc_peek_object(L, index, STC_UP_BODY_META, SAMPLE_VALUES) == block;
}

bool stc_can_peek(lua_State *L) {
    int top = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    bool holds = MAY_PEEK && stack_holds(L) && plain_values_hold(L) && tables_hold(L) && userdata_hold(L);
    lua_settop(L, top);
    return holds;
}
