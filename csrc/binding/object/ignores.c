#include "binding/object/ignores.h"

#include "binding/object/body_object.h"
#include "binding/object/held.h"
#include "binding/object/sets.h"

bool stc_bodies_ignore(lua_State *L, int body, int other) {
    int top = lua_gettop(L);
    other = lua_absindex(L, other);
    bool ignored = stc_get_extra(L, body, STC_EXTRA_IGNORES) == LUA_TTABLE;
    if (ignored) {
        lua_pushvalue(L, other);
        (void)lua_rawget(L, -2);
        ignored = lua_toboolean(L, -1);
    }
    lua_settop(L, top);
    return ignored;
}

/* Goes up from the body at `index`, while it or an ancestor may ignore another. */
static bool climb_to_parent(lua_State *L, int index) {
    const StcBody *parent = stc_parent_of(lua_touserdata(L, index));
    if (!parent || !(parent->flags & STC_BODY_IGNORES)) return false;
    stc_get_extra(L, index, STC_EXTRA_PARENT);
    lua_replace(L, index);
    return true;
}

bool stc_lines_ignore(lua_State *L) {
    int other = lua_gettop(L), body = other - 1;
    bool ignored = false;
    do {
        bool has_set = stc_get_extra(L, body, STC_EXTRA_IGNORES) == LUA_TTABLE;
        lua_pushvalue(L, other);
        lua_replace(L, other + 1);
        while (has_set && !(ignored = stc_bodies_ignore(L, body, other + 1)) && climb_to_parent(L, other + 1)) continue;
        lua_settop(L, other);
    } while (!ignored && climb_to_parent(L, body));
    lua_pop(L, 2);
    return ignored;
}

/* Pops the entry of each in the other's set. */
static void set_entries(lua_State *L, const int bodies[2]) {
    for (int i = 0; i < 2; i++) {
        stc_get_extra(L, bodies[i], STC_EXTRA_IGNORES);
        lua_pushvalue(L, bodies[!i]);
        lua_pushvalue(L, -3);
        lua_rawset(L, -3);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

void stc_set_ignored(lua_State *L, int body, int other, bool ignored) {
    const int bodies[] = {body, other};
    if (lua_rawequal(L, body, other)) return; /* a body never meets itself anyway */
    for (int i = 0; ignored && i < 2; i++) {
        stc_push_extra_table(L, bodies[i], STC_EXTRA_IGNORES, true);
        lua_pop(L, 1);
    }
    if (ignored == stc_bodies_ignore(L, body, other)) return;
    /* Both entries exist, as false, before either is true: only making one can fail. */
    for (int value = 0; ignored && value <= 1; value++) {
        lua_pushboolean(L, value);
        set_entries(L, bodies);
    }
    if (!ignored) {
        lua_pushnil(L);
        set_entries(L, bodies);
    }
    for (int i = 0; i < 2; i++) stc_body_note_ignoring(lua_touserdata(L, bodies[i]));
}

bool stc_next_ignored(lua_State *L, int body) {
    int set = lua_gettop(L);
    bool found = stc_get_extra(L, body, STC_EXTRA_IGNORES) == LUA_TTABLE;
    lua_insert(L, set);
    while (found && (found = lua_next(L, set)) && !lua_toboolean(L, -1)) lua_pop(L, 1);
    if (found) lua_pop(L, 1);
    if (found) lua_replace(L, set);
    lua_settop(L, set - !found);
    return found;
}

/* Two bodies that have ever ignored each other both have sets. */
void stc_reserve_ignores(lua_State *L, int held, int body, StcIdSpan handles) {
    int other = lua_gettop(L) + 1;
    for (uint32_t i = 0; i < handles.count; i++, lua_settop(L, other - 1)) {
        stc_push_held(L, held, handles.items[i]);
        const int bodies[] = {body, other};
        for (int side = 0; side < 2; side++) {
            stc_get_extra(L, bodies[side], STC_EXTRA_IGNORES);
            lua_pushvalue(L, bodies[!side]);
            stc_reserve_key(L, other + 1 + side);
        }
    }
}

/* Pops the entry of both. They have room for it. */
static void change_entries(lua_State *L, int body, int other) {
    set_entries(L, (const int[]){body, other});
    stc_body_note_ignoring(lua_touserdata(L, body));
    stc_body_note_ignoring(lua_touserdata(L, other));
}

/* Those that are to stay are marked with a number meanwhile. */
void stc_put_back_ignores(lua_State *L, int held, int body, StcIdSpan handles) {
    int set = lua_gettop(L) + 1, other = set + 1;
    bool has_set = stc_get_extra(L, body, STC_EXTRA_IGNORES) == LUA_TTABLE;
    for (uint32_t i = 0; i < handles.count; i++) {
        stc_push_held(L, held, handles.items[i]);
        if (!stc_bodies_ignore(L, body, other)) {
            lua_pushboolean(L, true);
            change_entries(L, body, other);
        }
        lua_pushinteger(L, 1);
        lua_rawset(L, set);
    }
    for (lua_pushnil(L); has_set && lua_next(L, set); lua_settop(L, other)) {
        if (lua_type(L, -1) == LUA_TNUMBER) {
            lua_pushvalue(L, other);
            stc_put_key(L, set, true);
        } else if (lua_toboolean(L, -1)) {
            lua_pushnil(L);
            change_entries(L, body, other);
        }
    }
    lua_settop(L, set - 1);
}
