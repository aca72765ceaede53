/* The arithmetic of lua/stc/character.lua that would be slow or long in Lua. */
#include "binding/api/move_by.h"
#include "binding/object/body_object.h"
#include "binding/runtime/arguments.h"
#include "binding/script/call.h"
#include "narrow/convex.h"

enum { RIDER = 1, RIDDEN = 2, SEAT = 3, RIDER_REACH = 4 };

/* Where things were when a rider last rode, as the items of a list. */
typedef union {
    double items[13];
    struct {
        StcDvec rider, position, scale;
        double orientation[4];
    };
} Seat;

enum { SEAT_ITEMS = sizeof(Seat) / sizeof(double), FIRST_GROUND_ITEM = 3 };

static Seat seat_now(const StcBody *rider, const StcBody *ground) {
    Seat seat = {.rider = stc_widen(rider->transform.position),
                 .position = stc_widen(ground->transform.position),
                 .scale = stc_widen(ground->transform.scale)};
    for (int k = 0; k < 4; k++) seat.orientation[k] = ground->transform.orientation.raw[k];
    return seat;
}

/* Reads the list, and brings it up to date. An item that is missing is NaN. True if the ground has changed. */
static bool exchange_seat(lua_State *L, const Seat *now, Seat *before) {
    bool changed = false;
    for (int i = 0; i < SEAT_ITEMS; i++) {
        before->items[i] = lua_rawgeti(L, SEAT, i + 1) == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
        if (before->items[i] == now->items[i]) continue;
        changed |= i >= FIRST_GROUND_ITEM;
        lua_pushnumber(L, now->items[i]);
        lua_rawseti(L, SEAT, i + 1);
    }
    return changed;
}

static versors orientation_in(const Seat *seat) {
    const double *q = seat->orientation;
    return (versors){{(float)q[0], (float)q[1], (float)q[2], (float)q[3]}};
}

static int push_ride(lua_State *L, const Seat *before, const Seat *now) {
    versors from = orientation_in(before), to = orientation_in(now), turn = {{0, 0, 0, 1}};
    versors back = {{-from.x, -from.y, -from.z, from.w}};
    StcDvec arm = stc_sub(now->rider, before->position), new_arm = arm;
    if (!glm_vec4_eqv(from.raw, to.raw) || !stc_is_zero(stc_sub(before->scale, now->scale))) {
        new_arm = stc_rotate(back, arm);
        for (int k = 0; k < 3; k++) new_arm.raw[k] *= now->scale.raw[k] / before->scale.raw[k];
        new_arm = stc_rotate(to, new_arm);
        turn = stc_compose_rotations(to, back);
    }
    stc_push_vec(L, stc_add(stc_sub(now->position, before->position), stc_sub(new_arm, arm)));
    for (int k = 0; k < 4; k++) lua_pushnumber(L, turn.raw[k]);
    return 7;
}

/* core.get_ride(body, ground, seat, reach) notes in `seat` where the two are. It returns whether the body is still on
 * that ground and, if that has moved, the way and the turn that keep it there. Without `reach` it only notes. */
static int l_get_ride(lua_State *L) {
    const StcBody *rider = stc_read_body(L, RIDER, "argument 'body'");
    const StcBody *ground = stc_read_body(L, RIDDEN, "argument 'ground'");
    if (lua_type(L, SEAT) != LUA_TTABLE) stc_raise_expected(L, SEAT, "argument 'seat'", "a table");
    double reach = lua_tonumber(L, RIDER_REACH);
    bool is_there = rider->world && ground->world == rider->world && !(ground->flags & STC_BODY_DISABLED);
    Seat now = seat_now(rider, ground), before;
    bool has_moved = exchange_seat(L, &now, &before);
    bool stays = is_there && stc_length(stc_sub(now.rider, before.rider)) < reach;
    lua_pushboolean(L, stays);
    return 1 + (stays && has_moved ? push_ride(L, &before, &now) : 0);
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

const luaL_Reg stc_riding_functions[] = {{"get_ride", l_get_ride}, {"get_height", l_get_height}, {NULL, NULL}};
