/* The methods for attached bodies. */
#include "binding/api/methods.h"
#include "binding/object/kin.h"
#include "binding/object/membership.h"
#include "binding/runtime/arguments.h"
#include "world/family.h"

static void check_attachable(lua_State *L, const StcBody *child, const StcBody *parent) {
    if (child == parent) stc_raise(L, "argument 'parent' is the body itself, which would make a cycle");
    if (stc_is_ancestor_or_self(child, parent))
        stc_raise(L, "argument 'parent' is attached to this body, which would make a cycle");
    if (child->world && parent->world && child->world != parent->world) {
        stc_raise(L, "argument 'parent' is in another manager: remove this body from its own first");
    }
}

static int l_attach(lua_State *L) {
    enum { CHILD = 1, PARENT, MANAGER };
    const StcBody *child = stc_self_body_to_change(L), *parent = stc_read_body(L, PARENT, "argument 'parent'");
    stc_prepare_to_link(L, CHILD, PARENT);
    uint32_t joining = 0;
    do {
        lua_settop(L, PARENT);
        stc_get_value(L, PARENT, STC_BODY_VALUE_MANAGER);
        check_attachable(L, child, parent);
        joining = parent->world && !child->world ? stc_count_family(child) : 0;
    } while (joining > 0 && !stc_has_slot_tables(L, MANAGER, joining));
    if (joining > 0) {
        stc_prepare_slots(L, MANAGER, joining);
        stc_prepare_to_join(L, MANAGER, CHILD);
    }
    stc_link(L, CHILD, PARENT);
    if (joining > 0) stc_join(L, MANAGER, CHILD);
    if (child->world && !parent->world) stc_leave(L, CHILD);
    return stc_return_self(L);
}

static int l_detach(lua_State *L) {
    stc_self_body_to_change(L);
    stc_unlink(L, 1);
    return stc_return_self(L);
}

static int l_set_local_transform(lua_State *L) {
    StcBody *body = stc_self_body_to_change(L);
    StcTransform local = stc_read_transform_with(L, 2, stc_read_body_scale);
    if (!stc_parent_of(body)) stc_raise(L, "the body has no parent: attach it first");
    stc_body_set_local_transform(body, &local);
    return stc_return_self(L);
}

static int l_get_local_transform(lua_State *L) {
    const StcBody *body = stc_self_body(L);
    return stc_push_transform(L, stc_parent_of(body) ? &body->extra->kin.local : &body->transform);
}

static int l_get_parent(lua_State *L) {
    stc_self_body(L);
    stc_get_extra(L, 1, STC_EXTRA_PARENT);
    return 1;
}

static int l_get_children(lua_State *L) {
    const StcBody *body = stc_self_body(L);
    lua_newtable(L);
    lua_Integer count = 0;
    for (const StcBody *child = body->extra ? body->extra->kin.first_child : NULL; child;
         child = child->extra->kin.next) {
        stc_push_child(L, 1, child);
        count++;
        lua_rawseti(L, -2, count);
    }
    return 1;
}

const luaL_Reg stc_body_family_methods[] = {
    {"attach", l_attach},
    {"detach", l_detach},
    {"set_local_transform", l_set_local_transform},
    {"get_local_transform", l_get_local_transform},
    {"get_parent", l_get_parent},
    {"get_children", l_get_children},
    {NULL, NULL},
};
