/* A body's position, scale and orientation. Setting what is already there marks nothing, so a script may copy every
 * pose each frame and still pay only for what moved. */
#include "binding/api/body_pose.h"

#include "binding/runtime/arguments.h"

/* These setters are most of a frame's cost, so they first try plain numbers with as few calls into Lua as can be. This
 * leaves the metatable on the stack if it succeeds, and returns NULL where the usual path would raise. */
STC_INLINE StcBody *try_self(lua_State *L) {
    StcBody *body = lua_touserdata(L, 1);
    if (STC_UNLIKELY(!body || !lua_getmetatable(L, 1))) return NULL;
    if (STC_LIKELY(lua_rawequal(L, -1, STC_UP_BODY_META) && stc_runtime_of_body(L, body)->lock == 0)) return body;
    lua_pop(L, 1);
    return NULL;
}

STC_INLINE int set_position(lua_State *L, StcBody *body, float x, float y, float z) {
    stc_move_and_prefetch(body, x, y, z);
    return stc_return_self(L);
}

static int set_orientation(lua_State *L, StcBody *body, versors q) {
    stc_body_set_orientation(body, q.x, q.y, q.z, q.w);
    return stc_return_self(L);
}

static vec3s take_position(lua_State *L) {
    return stc_take_vec(L, &(int){2}, STC_VECTOR_NAMES("position", "x", "y", "z"));
}

static STC_NOINLINE int set_position_slowly(lua_State *L) {
    StcBody *body = stc_self_body_to_change(L);
    vec3s position = take_position(L);
    return set_position(L, body, position.x, position.y, position.z);
}

int stc_l_set_position(lua_State *L) {
    float x = stc_number_or_nan(L, 2), y = stc_number_or_nan(L, 3), z = stc_number_or_nan(L, 4);
    StcBody *body = stc_are_well_within_range(x, y, z) ? try_self(L) : NULL;
    return STC_LIKELY(body) ? set_position(L, body, x, y, z) : set_position_slowly(L);
}

int stc_l_translate(lua_State *L) {
    float dx = stc_number_or_nan(L, 2), dy = stc_number_or_nan(L, 3), dz = stc_number_or_nan(L, 4);
    StcBody *body = stc_are_well_within_range(dx, dy, dz) ? try_self(L) : NULL;
    if (STC_UNLIKELY(!body)) {
        body = stc_self_body_to_change(L);
        vec3s move = stc_take_vec(L, &(int){2}, STC_VECTOR_NAMES("move", "dx", "dy", "dz"));
        dx = move.x;
        dy = move.y;
        dz = move.z;
    }
    const vec3s *from = &body->transform.position;
    float x = from->x + dx, y = from->y + dy, z = from->z + dz;
    if (STC_UNLIKELY(stc_maxf(stc_maxf(fabsf(x), fabsf(y)), fabsf(z)) > STC_MAX_COORDINATE)) {
        const char *name = fabsf(x) > STC_MAX_COORDINATE ? "dx" : fabsf(y) > STC_MAX_COORDINATE ? "dy" : "dz";
        stc_raise(L, "argument '%s' would take the body beyond 1e6", name);
    }
    return set_position(L, body, x, y, z);
}

static int l_teleport(lua_State *L) {
    StcBody *body = stc_self_body_to_change(L);
    stc_body_teleport(body, take_position(L));
    return stc_return_self(L);
}

int stc_l_set_orientation(lua_State *L) {
    float x = stc_number_or_nan(L, 2), y = stc_number_or_nan(L, 3), z = stc_number_or_nan(L, 4),
          w = stc_number_or_nan(L, 5);
    StcBody *body = stc_is_unit_quat(x, y, z, w) ? try_self(L) : NULL;
    if (STC_LIKELY(body)) return set_orientation(L, body, (versors){{x, y, z, w}});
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
    return stc_return_self(L);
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
