/* A body's position, scale and orientation. Setting what is already there marks nothing, so a script may copy every
 * pose each frame and still pay only for what moved. */
#include "binding/arguments.h"
#include "binding/body_object.h"

/* These setters are most of a frame's cost, so they first try plain numbers with as few calls into Lua as can be. This
 * leaves the metatable on the stack if it succeeds, and returns NULL where the usual path would raise. */
STC_INLINE StcBody *try_self(lua_State *L) {
    StcBodyObject *object = lua_touserdata(L, 1);
    if (STC_UNLIKELY(!object || !lua_getmetatable(L, 1))) return NULL;
    if (STC_LIKELY(lua_rawequal(L, -1, STC_UP_BODY_META) && object->state->lock == 0)) return &object->body;
    lua_pop(L, 1);
    return NULL;
}

static int return_self(lua_State *L) {
    lua_pushvalue(L, 1);
    return 1;
}

STC_INLINE int set_position(lua_State *L, StcBody *body, vec3s position) {
    vec3s old = body->transform.position;
    if (old.x != position.x || old.z != position.z || old.y != position.y) {
        body->transform.position = position;
        stc_body_moved(body);
    }
    return return_self(L);
}

static int set_orientation(lua_State *L, StcBody *body, versors orientation) {
    versors old = body->transform.orientation;
    if (old.y != orientation.y || old.w != orientation.w || old.x != orientation.x || old.z != orientation.z) {
        body->transform.orientation = orientation;
        stc_body_reshaped(body);
    }
    return return_self(L);
}

static vec3s take_position(lua_State *L) {
    return stc_take_vec(L, &(int){2}, STC_VECTOR_NAMES("position", "x", "y", "z"));
}

static int l_set_position(lua_State *L) {
    vec3s position;
    StcBody *body = stc_try_coordinates(L, 2, &position) ? try_self(L) : NULL;
    if (STC_UNLIKELY(!body)) {
        body = stc_self_body_to_change(L);
        position = take_position(L);
    }
    return set_position(L, body, position);
}

static int l_translate(lua_State *L) {
    vec3s move;
    StcBody *body = stc_try_coordinates(L, 2, &move) ? try_self(L) : NULL;
    if (STC_UNLIKELY(!body)) {
        body = stc_self_body_to_change(L);
        move = stc_take_vec(L, &(int){2}, STC_VECTOR_NAMES("move", "dx", "dy", "dz"));
    }
    vec3s position = glms_vec3_add(body->transform.position, move);
    for (int k = 0; k < 3; k++) {
        if (STC_LIKELY(fabsf(position.raw[k]) <= STC_MAX_COORDINATE)) continue;
        stc_raise(L, "argument 'd%c' would take the body beyond 1e6, to %f", 'x' + k, (lua_Number)position.raw[k]);
    }
    return set_position(L, body, position);
}

static int l_teleport(lua_State *L) {
    StcBody *body = stc_self_body_to_change(L);
    stc_body_teleport(body, take_position(L));
    return return_self(L);
}

static int l_set_orientation(lua_State *L) {
    double q[4];
    bool numbers = true;
    for (int k = 0; k < 4; k++) {
        numbers &= lua_type(L, 2 + k) == LUA_TNUMBER;
        q[k] = lua_tonumber(L, 2 + k);
    }
    StcBody *body = numbers && stc_is_unit_quat(q) ? try_self(L) : NULL;
    if (STC_LIKELY(body))
        return set_orientation(L, body, (versors){{(float)q[0], (float)q[1], (float)q[2], (float)q[3]}});
    body = stc_self_body_to_change(L);
    return set_orientation(L, body, stc_take_quat(L, &(int){2}));
}

static int l_set_angle_axis(lua_State *L) {
    StcBody *body = stc_self_body_to_change(L);
    return set_orientation(L, body, stc_take_angle_axis(L, &(int){2}));
}

static int l_rotate(lua_State *L) {
    StcBody *body = stc_self_body_to_change(L);
    versors turn = stc_take_angle_axis(L, &(int){2});
    return set_orientation(L, body, stc_compose_rotations(turn, body->transform.orientation));
}

static int l_set_scale(lua_State *L) {
    StcBody *body = stc_self_body_to_change(L);
    vec3s scale = stc_take_scale(L, &(int){2});
    if (!glms_vec3_eqv(scale, body->transform.scale)) {
        body->transform.scale = scale;
        stc_body_reshaped(body);
    }
    return return_self(L);
}

static int l_get_position(lua_State *L) { return stc_push_vec(L, stc_widen(stc_self_body(L)->transform.position)); }
static int l_get_scale(lua_State *L) { return stc_push_vec(L, stc_widen(stc_self_body(L)->transform.scale)); }

static int l_get_orientation(lua_State *L) {
    versors orientation = stc_self_body(L)->transform.orientation;
    for (int k = 0; k < 4; k++) lua_pushnumber(L, orientation.raw[k]);
    return 4;
}

static int map_point(lua_State *L, StcDvec (*map)(const StcTransform *, StcDvec)) {
    const StcBody *body = stc_self_body(L);
    vec3s point = stc_take_vec(L, &(int){2}, STC_VECTOR_NAMES("point", "x", "y", "z"));
    return stc_push_vec(L, map(&body->transform, stc_widen(point)));
}

static int l_to_world(lua_State *L) { return map_point(L, stc_transform_point); }
static int l_to_local(lua_State *L) { return map_point(L, stc_untransform_point); }

const luaL_Reg stc_body_pose_methods[] = {
    {"get_position", l_get_position},
    {"set_position", l_set_position},
    {"translate", l_translate},
    {"teleport", l_teleport},
    {"get_scale", l_get_scale},
    {"set_scale", l_set_scale},
    {"get_orientation", l_get_orientation},
    {"set_orientation", l_set_orientation},
    {"set_angle_axis", l_set_angle_axis},
    {"rotate", l_rotate},
    {"to_world", l_to_world},
    {"to_local", l_to_local},
    {NULL, NULL},
};
