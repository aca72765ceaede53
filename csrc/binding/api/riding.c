/* The parts of lua/stc/character.lua that would be slow or long in Lua. */
#include "base/rotation.h"
#include "binding/api/move_by.h"
#include "binding/object/body_object.h"
#include "binding/runtime/arguments.h"
#include "binding/script/call.h"
#include "narrow/convex.h"

enum { RIDER = 1, RIDDEN, RIDE_SEAT, RIDE_DT, RIDE_VELOCITY };

#define SEAT_TYPE "stc.Seat"

/* Where things were when a rider last rode. Positions are as they would be with no `shift`. */
typedef struct {
    StcDvec rider, position;
    versors orientation;
    vec3s scale;
    double height; /* of the rider */
    double way;    /* that it was about to walk */
} Seat;

static Seat *read_seat(lua_State *L, int index) {
    Seat *seat = luaL_testudata(L, index, SEAT_TYPE);
    if (!seat) stc_raise_expected(L, index, "argument 'seat'", "a seat");
    return seat;
}

static Seat seat_now(const StcBody *rider, const StcBody *ground, double height) {
    const StcTransform *pose = &ground->transform;
    StcDvec shifted = rider->world ? rider->world->lasting.shifted : stc_dvec(0, 0, 0);
    return (Seat){stc_sub(stc_widen(rider->transform.position), shifted),
                  stc_sub(stc_widen(pose->position), shifted),
                  pose->orientation,
                  pose->scale,
                  height,
                  0};
}

/* Pushes the way and the turn that keep the rider where it is on its ground, unless that has not moved. */
static int push_ride(lua_State *L, const Seat *before, const Seat *now) {
    versors from = before->orientation, back = {{-from.x, -from.y, -from.z, from.w}}, turn = {{0, 0, 0, 1}};
    StcDvec way = stc_sub(now->position, before->position);
    if (!stc_same_rotation(from, now->orientation) || !glms_vec3_eqv(before->scale, now->scale)) {
        StcDvec arm = stc_sub(now->rider, before->position), local = stc_rotate(back, arm);
        for (int k = 0; k < 3; k++) local.raw[k] *= (double)now->scale.raw[k] / before->scale.raw[k];
        way = stc_add(way, stc_sub(stc_rotate(now->orientation, local), arm));
        turn = stc_compose_rotations(now->orientation, back);
    } else if (stc_is_zero(way)) {
        return 0;
    }
    stc_push_vec(L, way);
    for (int k = 0; k < 4; k++) lua_pushnumber(L, turn.raw[k]);
    return 7;
}

/* core.begin_update(body, ground, seat, dt, vx, vy, vz) -> manager, stays, dx, dy, dz, qx, qy, qz, qw
 *
 * Returns nothing, and does nothing, unless the body is in a manager and the numbers are plain ones in range. `stays`
 * tells whether it is still on `ground`, which may be false: a script may have taken either away. */
static int l_begin_update(lua_State *L) {
    const StcBody *rider = stc_read_body(L, RIDER, "argument 'body'"), *ground = stc_to_body(L, RIDDEN);
    float dt = stc_number_or_nan(L, RIDE_DT), fastest = 0;
    bool is_fine = rider->world && dt >= 0 && dt <= STC_MAX_COORDINATE;
    for (int k = 0; k < 3; k++) {
        float speed = fabsf(stc_number_or_nan(L, RIDE_VELOCITY + k));
        is_fine &= speed <= STC_MAX_COORDINATE;
        fastest = stc_maxf(fastest, speed);
    }
    if (!is_fine) return 0;
    stc_get_value(L, RIDER, STC_BODY_VALUE_MANAGER);
    if (!ground || ground->world != rider->world || (ground->flags & STC_BODY_DISABLED)) return 1;

    Seat *seat = read_seat(L, RIDE_SEAT), now = seat_now(rider, ground, seat->height);
    double reach = seat->height + 3 * seat->way;
    if (stc_length_sq(stc_sub(now.rider, seat->rider)) > reach * reach) return 1;
    lua_pushboolean(L, true);
    now.way = (double)fastest * dt;
    int results = 2 + push_ride(L, seat, &now);
    *seat = now;
    return results;
}

/* core.take_seat(body, ground, seat) notes where the two are. */
static int l_take_seat(lua_State *L) {
    const StcBody *rider = stc_read_body(L, RIDER, "argument 'body'");
    const StcBody *ground = stc_read_body(L, RIDDEN, "argument 'ground'");
    Seat *seat = read_seat(L, RIDE_SEAT);
    *seat = seat_now(rider, ground, seat->height);
    return 0;
}

/* core.new_seat(height) -> seat */
static int l_new_seat(lua_State *L) {
    double height = stc_read_finite(L, 1, "argument 'height'");
    Seat *seat = stc_new_userdata(L, sizeof *seat, 0);
    *seat = (Seat){.orientation = {{0, 0, 0, 1}}, .scale = {{1, 1, 1}}, .height = height};
    luaL_newmetatable(L, SEAT_TYPE);
    lua_setmetatable(L, -2);
    return 1;
}

/* core.copy_seat(from, to) */
static int l_copy_seat(lua_State *L) {
    const Seat *from = read_seat(L, 1);
    *read_seat(L, 2) = *from;
    return 0;
}

/* core.get_height(body, up) -> how far its bounded convex shapes reach along `up` */
static int l_get_height(lua_State *L) {
    stc_read_body(L, RIDER, "argument 'body'");
    StcDvec up = stc_read_direction(L, 2, "argument 'up'");
    StcCall call;
    stc_begin_call(L, &call, NULL);
    const StcBody *body = stc_call_subject(&call, RIDER);
    double foot = INFINITY, head = -INFINITY;
    for (uint32_t i = 0; i < body->part_count; i++) {
        if (!stc_is_bounded_convex(stc_body_shape(body, i))) continue;
        StcConvex convex;
        stc_convex_from_shape(stc_body_shape(body, i), stc_dvec(0, 0, 0), &convex);
        foot = stc_min(foot, stc_dot(stc_convex_support(&convex, stc_negate(up)), up));
        head = stc_max(head, stc_dot(stc_convex_support(&convex, up), up));
    }
    stc_end_call(&call);
    lua_pushnumber(L, stc_max(head - foot, 0));
    return 1;
}

const luaL_Reg stc_riding_functions[] = {{"begin_update", l_begin_update}, {"take_seat", l_take_seat},
                                         {"new_seat", l_new_seat},         {"copy_seat", l_copy_seat},
                                         {"get_height", l_get_height},     {NULL, NULL}};
