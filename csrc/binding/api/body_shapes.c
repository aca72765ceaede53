/* The methods for a body's shapes. */
#include "binding/api/methods.h"
#include "binding/object/body_object.h"
#include "binding/object/body_parts.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/suggest.h"
#include "binding/script/call.h"

static int l_add_shape(lua_State *L) {
    const StcBody *body = stc_self_body_to_change(L);
    stc_read_shape(L, 2, "argument 'shape'");
    if (stc_to_shape(L, 3)) stc_raise_second(L, "shape");
    lua_settop(L, 2);
    stc_add_part(L, 1, NULL);
    stc_mark_shapes_used(body, body->part_count - 1u);
    return 1;
}

static void check_shape_or_name(lua_State *L) {
    if (lua_type(L, 2) != LUA_TSTRING && !stc_to_shape(L, 2)) {
        stc_raise_expected(L, 2, "argument 'shape'", "a shape or a shape's name");
    }
}

static int l_remove_shape(lua_State *L) {
    stc_self_body_to_change(L);
    check_shape_or_name(L);
    if (stc_to_shape(L, 3)) stc_raise_second(L, "shape");
    uint32_t part = stc_find_part(L, 1, 2);
    if (part != STC_NONE) stc_remove_part(L, 1, part);
    lua_pushboolean(L, part != STC_NONE);
    return 1;
}

static uint32_t require_part(lua_State *L) {
    uint32_t part = stc_find_part(L, 1, 2);
    if (part != STC_NONE) return part;
    if (lua_type(L, 2) != LUA_TSTRING) stc_raise(L, "argument 'shape' is not one of this body's shapes");
    lua_newtable(L);
    int names = lua_gettop(L), count = 0;
    for (part = 0; part < stc_to_body(L, 1)->part_count; part++, lua_settop(L, names)) {
        stc_push_local_shape(L, 1, part);
        if (stc_get_value(L, -1, STC_SHAPE_NAME) == LUA_TNIL) continue;
        count++;
        lua_rawseti(L, names, count);
    }
    const char *suggestion = stc_push_suggestion(L, 2, names, "its shapes are");
    stc_raise(L, "argument 'shape': this body has no shape named %s%s", stc_quote(L, 2), suggestion);
}

static int l_set_shape_transform(lua_State *L) {
    StcBody *body = stc_self_body_to_change(L);
    check_shape_or_name(L);
    StcTransform pose = stc_read_transform(L, 3);
    if (!stc_has_block(body)) {
        require_part(L);
        stc_make_room_for_parts(L, 1, 0, true);
    }
    stc_body_pose_shape(body, require_part(L), &pose);
    return stc_return_self(L);
}

static int l_get_shape_transform(lua_State *L) {
    const StcBody *body = stc_self_body(L);
    check_shape_or_name(L);
    const StcTransform *pose = stc_body_part_pose(body, require_part(L)), identity = stc_identity_transform();
    return stc_push_transform(L, pose ? pose : &identity);
}

static int l_get_shapes(lua_State *L) {
    const StcBody *body = stc_self_body(L);
    lua_createtable(L, body->part_count, 0);
    for (uint32_t part = 0; part < body->part_count; part++) {
        stc_push_local_shape(L, 1, part);
        lua_rawseti(L, -2, (lua_Integer)part + 1);
    }
    return 1;
}

static int l_get_world_shapes(lua_State *L) {
    lua_createtable(L, stc_self_body(L)->part_count, 0);
    for (uint32_t part = 0;; part++) {
        /* Anew for each, since making the last may have run a finalizer. */
        StcCall call;
        stc_begin_call(L, &call, NULL);
        if (part >= stc_call_subject(&call, 1)->part_count) return 1;
        stc_push_world_shape(L, 1, part);
        lua_rawseti(L, -2, (lua_Integer)part + 1);
    }
}

const luaL_Reg stc_body_shape_methods[] = {
    {"add_shape", l_add_shape},
    {"remove_shape", l_remove_shape},
    {"set_shape_transform", l_set_shape_transform},
    {"get_shape_transform", l_get_shape_transform},
    {"get_shapes", l_get_shapes},
    {"get_world_shapes", l_get_world_shapes},
    {NULL, NULL},
};
