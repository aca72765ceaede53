#include "binding/object/kin.h"

#include "world/family.h"

void stc_push_child(lua_State *L, int parent, const StcBody *child) {
    stc_get_extra(L, parent, STC_EXTRA_CHILDREN);
    (void)lua_rawgetp(L, -1, child);
    lua_remove(L, -2);
}

bool stc_step_to_next_descendant(lua_State *L, int top) {
    int current = lua_gettop(L);
    const StcBody *next = stc_next_descendant(lua_touserdata(L, current), lua_touserdata(L, top));
    if (!next) {
        lua_pop(L, 1);
        return false;
    }
    while (lua_touserdata(L, current) != stc_parent_of(next)) {
        stc_get_extra(L, current, STC_EXTRA_PARENT);
        lua_replace(L, current);
    }
    stc_push_child(L, current, next);
    lua_replace(L, current);
    return true;
}

void stc_prepare_to_link(lua_State *L, int child, int parent) {
    stc_require_extras(L, child);
    stc_push_extra_table(L, parent, STC_EXTRA_CHILDREN, false);
    lua_pop(L, 1);
}

static void leave_old_parent(lua_State *L, int child) {
    int top = lua_gettop(L);
    if (stc_get_extra(L, child, STC_EXTRA_PARENT) != LUA_TNIL) {
        stc_get_extra(L, -1, STC_EXTRA_CHILDREN);
        lua_pushnil(L);
        lua_rawsetp(L, -2, lua_touserdata(L, child));
    }
    lua_settop(L, top);
}

/* The core comes before Lua lets go of the old parent, which it still reads. Nothing allocates in between. */
void stc_link(lua_State *L, int child, int parent) {
    StcBody *core = lua_touserdata(L, child);
    if (stc_parent_of(core) == lua_touserdata(L, parent)) return;
    stc_get_extra(L, parent, STC_EXTRA_CHILDREN);
    lua_pushvalue(L, child);
    lua_rawsetp(L, -2, core);
    lua_pop(L, 1);
    stc_body_attach(core, lua_touserdata(L, parent));
    leave_old_parent(L, child);
    lua_pushvalue(L, parent);
    stc_set_extra(L, child, STC_EXTRA_PARENT);
}

void stc_unlink(lua_State *L, int child) {
    StcBody *core = lua_touserdata(L, child);
    if (!stc_parent_of(core)) return;
    stc_body_detach(core);
    leave_old_parent(L, child);
    lua_pushnil(L);
    stc_set_extra(L, child, STC_EXTRA_PARENT);
}
