/* The parts of lua/stc/character.lua that would be slow or long in Lua. */
#include "base/rotation.h"
#include "binding/api/move_by.h"
#include "binding/object/body_object.h"
#include "binding/runtime/arguments.h"
#include "binding/script/call.h"
#include "narrow/convex.h"
#include "world/family.h"
#include "world/walkers.h"

enum { RIDER = 1, RIDDEN, RIDE_SEAT, RIDE_DT, RIDE_VELOCITY };

#define SEAT_TYPE "stc.Seat"

/* Where things were when a rider last rode. Positions are as they would be with no `shift`. */
typedef struct {
    StcDvec rider;
    StcPose ground, root; /* `root` is that of the ground's family */
    double way;           /* that the rider was about to walk */
} Places;

typedef struct {
    Places places;
    double height; /* of the rider */
    StcDvec up;
    StcDvec owed;       /* what float32 has kept from its rides so far, which would add up to a drift */
    StcDvec foot, ride; /* of the ride under way: the point of the world that is taken along, and how far */
    bool root_rides;    /* whether it is the ground's whole family that has moved so */
} Seat;

static Seat *read_seat(lua_State *L, int index) {
    Seat *seat = luaL_testudata(L, index, SEAT_TYPE);
    if (!seat) stc_raise_expected(L, index, "argument 'seat'", "a seat");
    return seat;
}

static StcDvec shift_of(const StcBody *rider) {
    return rider->world ? rider->world->lasting.shifted : stc_dvec(0, 0, 0);
}

static StcPose unshifted_pose(const StcBody *body, StcDvec shifted) {
    return (StcPose){stc_sub(stc_widen(body->transform.position), shifted), body->transform.orientation};
}

static Places places_now(const StcBody *rider, const StcBody *ground) {
    StcDvec shifted = shift_of(rider);
    return (Places){unshifted_pose(rider, shifted).position, unshifted_pose(ground, shifted),
                    unshifted_pose(stc_root_of(ground), shifted), 0};
}

/* How far a body takes a point that it holds fast. */
static StcDvec way_held(StcDvec point, const StcPose *from, const StcPose *to) {
    StcDvec way = stc_sub(to->position, from->position), arm = stc_sub(point, from->position);
    if (stc_same_rotation(from->orientation, to->orientation)) return way;
    StcDvec turned = stc_rotate(to->orientation, stc_rotate(stc_undo_rotation(from->orientation), arm));
    return stc_add(way, stc_sub(turned, arm));
}

/* A smaller difference is left to freeing. */
static bool is_like_ride(const Seat *seat, StcDvec way) {
    return stc_length(stc_sub(way, seat->ride)) <= seat->height / 100;
}

/* Pushes the way and the turn that keep the rider's foot where it is on its ground, unless that has not moved. */
static int push_ride(lua_State *L, const StcBody *rider, Seat *seat, const Places *now) {
    const StcPose *from = &seat->places.ground, *to = &now->ground;
    bool has_turned = !stc_same_rotation(from->orientation, to->orientation);
    if (!has_turned && stc_is_zero(stc_sub(to->position, from->position))) return 0;
    StcDvec foot = stc_add_scaled(now->rider, seat->up, stc_last_foot(rider));
    seat->foot = stc_add(foot, shift_of(rider));
    seat->ride = way_held(foot, from, to);
    seat->root_rides = is_like_ride(seat, way_held(foot, &seat->places.root, &now->root));

    versors turn = {{0, 0, 0, 1}};
    if (has_turned) turn = stc_compose_rotations(to->orientation, stc_undo_rotation(from->orientation));
    StcDvec start = stc_widen(rider->transform.position), end = stc_add(stc_add(start, seat->owed), seat->ride);
    seat->owed = stc_sub(end, stc_as_stored(end));
    stc_push_vec(L, stc_sub(stc_as_stored(end), start));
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

    Seat *seat = read_seat(L, RIDE_SEAT);
    Places now = places_now(rider, ground);
    double reach = seat->height + 3 * seat->places.way;
    if (stc_length_sq(stc_sub(now.rider, seat->places.rider)) > reach * reach) return 1;
    lua_pushboolean(L, true);
    now.way = (double)fastest * dt;
    int results = 2 + push_ride(L, rider, seat, &now);
    seat->places = now;
    return results;
}

/* core.is_ridden(other, ground, seat) -> whether `other` is a part of what the ride under way follows */
static int l_is_ridden(lua_State *L) {
    const StcBody *other = stc_read_body(L, 1, "argument 'other'"), *ground = stc_to_body(L, RIDDEN);
    const Seat *seat = read_seat(L, RIDE_SEAT);
    bool is_ridden = ground && (seat->root_rides ? stc_root_of(other) == stc_root_of(ground)
                                                 : stc_is_ancestor_or_self(ground, other));
    /* A door on a ship has a way of its own. */
    if (is_ridden && other != ground && other->world && stc_table_has(&other->world->lasting.runs, other->slot)) {
        const StcRun *run = stc_table_find(&other->world->lasting.runs, other->slot);
        is_ridden = is_like_ride(seat, way_held(seat->foot, &run->from, &run->to));
    }
    lua_pushboolean(L, is_ridden);
    return 1;
}

/* core.take_seat(body, ground, seat) notes where the two are. */
static int l_take_seat(lua_State *L) {
    const StcBody *rider = stc_read_body(L, RIDER, "argument 'body'");
    const StcBody *ground = stc_read_body(L, RIDDEN, "argument 'ground'");
    read_seat(L, RIDE_SEAT)->places = places_now(rider, ground);
    return 0;
}

/* core.new_seat(height, up) -> seat */
static int l_new_seat(lua_State *L) {
    double height = stc_read_finite(L, 1, "argument 'height'");
    StcDvec up = stc_read_direction(L, 2, "argument 'up'");
    Seat *seat = stc_new_userdata(L, sizeof *seat, 0);
    *seat = (Seat){.height = height, .up = up};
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

const luaL_Reg stc_riding_functions[] = {{"begin_update", l_begin_update},
                                         {"take_seat", l_take_seat},
                                         {"new_seat", l_new_seat},
                                         {"copy_seat", l_copy_seat},
                                         {"get_height", l_get_height},
                                         {"is_ridden", l_is_ridden},
                                         {NULL, NULL}};
