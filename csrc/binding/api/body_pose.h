/* What the setters of a body's pose share with their quick twins. */
#pragma once

#include "binding/object/body_object.h"
#include "binding/object/manager.h"
#include "world/direct.h"

int stc_l_set_position(lua_State *L);
int stc_l_translate(lua_State *L);
int stc_l_set_orientation(lua_State *L);

/* Spares a call into Lua for a body that is in a world, which is the first member of its manager. */
STC_INLINE const StcRuntime *stc_runtime_of_body(lua_State *L, const StcBody *body) {
    return STC_LIKELY(body->world) ? ((StcManager *)body->world)->runtime : stc_runtime(L);
}

STC_INLINE void stc_prefetch_next(const StcBody *next) {
    if (!next) return;
    /* Lua reads a userdata's header, which lies before its user values, to find a method. */
    STC_PREFETCH((const char *)next - STC_USERDATA_METATABLE_OFFSET(STC_BODY_VALUES));
    stc_prefetch_body(next);
}

STC_INLINE void stc_move_and_prefetch(StcBody *body, float x, float y, float z) {
    stc_prefetch_next(stc_body_set_position(body, x, y, z));
}

STC_INLINE void stc_place_and_prefetch(StcBody *body, float x, float y, float z) {
    stc_prefetch_next(stc_body_place(body, x, y, z));
}
