/* A body's position, scale and orientation. Setting what is already there marks nothing, so a script may copy every
 * pose each frame and still pay only for what moved. */
#include "binding/api/body_pose.h"

#include "binding/api/methods.h"
#include "binding/runtime/arguments.h"

static int set_orientation(lua_State *L, StcBody *body, versors q) {
    stc_body_set_orientation(body, q.x, q.y, q.z, q.w);
    return stc_return_self(L);
}

static vec3s take_position(lua_State *L) {
    return stc_take_vec(L, &(int){2}, STC_VECTOR_NAMES("position", "x", "y", "z"));
}

int stc_l_set_position(lua_State *L) {
    StcBody *body = stc_self_body_to_change(L);
    vec3s position = take_position(L);
    stc_place_and_prefetch(body, position.x, position.y, position.z);
    return stc_return_self(L);
}

int stc_l_translate(lua_State *L) {
    StcBody *body = stc_self_body_to_change(L);
    vec3s move = stc_take_vec(L, &(int){2}, STC_VECTOR_NAMES("move", "dx", "dy", "dz"));
    const vec3s *from = &body->transform.position;
    float x = from->x + move.x, y = from->y + move.y, z = from->z + move.z;
    if (STC_UNLIKELY(stc_maxf(stc_maxf(fabsf(x), fabsf(y)), fabsf(z)) > STC_MAX_COORDINATE)) {
        const char *name = fabsf(x) > STC_MAX_COORDINATE ? "dx" : fabsf(y) > STC_MAX_COORDINATE ? "dy" : "dz";
        stc_raise(L, "argument '%s' would take the body beyond 1e6", name);
    }
    stc_move_and_prefetch(body, x, y, z);
    return stc_return_self(L);
}

static int l_teleport(lua_State *L) {
    StcBody *body = stc_self_body_to_change(L);
    stc_body_teleport(body, take_position(L));
    return stc_return_self(L);
}

int stc_l_set_orientation(lua_State *L) {
    StcBody *body = stc_self_body_to_change(L);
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
    stc_body_set_scale(body, stc_take_scale(L, &(int){2}));
    return stc_return_self(L);
}

static int l_get_position(lua_State *L) { return stc_push_vec(L, stc_widen(stc_self_body(L)->transform.position)); }
static int l_get_scale(lua_State *L) { return stc_push_vec(L, stc_widen(stc_self_body(L)->transform.scale)); }

static int l_get_orientation(lua_State *L) { return stc_push_quat(L, stc_self_body(L)->transform.orientation); }

static int map_point(lua_State *L, StcDvec (*map)(const StcTransform *, StcDvec)) {
    const StcBody *body = stc_self_body(L);
    vec3s point = stc_take_vec(L, &(int){2}, STC_VECTOR_NAMES("point", "x", "y", "z"));
    return stc_push_vec(L, map(&body->transform, stc_widen(point)));
}

static int l_to_world(lua_State *L) { return map_point(L, stc_transform_point); }
static int l_to_local(lua_State *L) { return map_point(L, stc_untransform_point); }

const luaL_Reg stc_body_pose_methods[] = {
    {"get_position", l_get_position},
    {"set_position", stc_l_set_position},
    {"translate", stc_l_translate},
    {"teleport", l_teleport},
    {"get_scale", l_get_scale},
    {"set_scale", l_set_scale},
    {"get_orientation", l_get_orientation},
    {"set_orientation", stc_l_set_orientation},
    {"set_angle_axis", l_set_angle_axis},
    {"rotate", l_rotate},
    {"to_world", l_to_world},
    {"to_local", l_to_local},
    {NULL, NULL},
};
