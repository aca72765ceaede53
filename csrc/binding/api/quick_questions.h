/* The usual cases of the hot questions, on Lua 5.4's stack in place. Each leaves all else to the plain method. */
#pragma once

#include "binding/object/body_object.h"
#include "binding/object/manager.h"
#include "binding/runtime/peek.h"

STC_INLINE StcBody *stc_peek_body(const lua_State *L, int index) {
    return stc_peek_object(L, index, STC_UP_BODY_META, STC_BODY_VALUES);
}

STC_INLINE StcManager *stc_peek_manager(const lua_State *L) {
    return stc_peek_object(L, 1, STC_UP_MANAGER_META, STC_MANAGER_VALUES);
}

STC_INLINE void stc_peek_push_user_value(lua_State *L, int index, int n) {
    stc_peek_push(L, stc_peek_user_value(stc_peek(L, index), n));
}

int stc_l_quick_raycast(lua_State *L);
int stc_l_quick_sweep(lua_State *L);
int stc_l_quick_query(lua_State *L);
int stc_l_quick_get_contact(lua_State *L);
