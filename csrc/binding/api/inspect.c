#include "binding/api/inspect.h"

#include "binding/object/body_object.h"
#include "binding/object/body_parts.h"
#include "binding/object/ignores.h"
#include "binding/object/names.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/tables.h"
#include "binding/script/call.h"
#include "world/impacts.h"
#include "world/path_pairs.h"

const StcWorld *stc_read_world(lua_State *L) {
    const StcManager *manager = stc_to_object(L, 1, STC_UP_MANAGER_META);
    if (!manager) stc_raise_expected(L, 1, "argument 'manager'", "a manager");
    stc_check_open(L, manager->runtime);
    return &manager->world;
}

static int l_get_stats(lua_State *L) {
    const StcWorld *world = &stc_self_manager(L)->world;
    const StcCheckStats *stats = &world->stats;
    const struct {
        const char *name;
        uint64_t value;
    } figures[] = {
        {"bodies", world->lasting.body_count},   {"touching", stats->touching},
        {"bytes", world->allocator.bytes},       {"refreshed", stats->broad.changed},
        {"candidates", stats->candidates},       {"box_tests", stats->broad.box_tests},
        {"tree_edits", stats->broad.tree_edits}, {"boxes_built", stats->broad.boxes_built},
        {"fallbacks", stats->broad.fallbacks},
    };
    lua_createtable(L, 0, STC_COUNT_OF(figures));
    for (size_t i = 0; i < STC_COUNT_OF(figures); i++) {
        stc_push_whole(L, (double)figures[i].value);
        lua_setfield(L, -2, figures[i].name);
    }
    return 1;
}

/* core.get_outlook(manager, a, b) -> whether the next check will find that they met on a path; whether through move_by;
 * whether one that is not continuous has jumped over the other, since the last check or else before it */
static int l_get_outlook(lua_State *L) {
    const StcWorld *world = stc_read_world(L);
    const StcBody *a = stc_read_body(L, 2, "argument 'a'"), *b = stc_read_body(L, 3, "argument 'b'");
    StcCall call;
    stc_begin_call(L, &call, lua_touserdata(L, 1));
    stc_call_subject(&call, 2);
    stc_call_subject(&call, 3);
    bool present = a != b && a->world == world && b->world == world && a->part_count > 0 && b->part_count > 0;
    const StcImpact *waiting = present ? stc_find_waiting_impact(world, a, b) : NULL;
    bool by_walking = waiting && waiting->cause != STC_ON_PATH, on_path = waiting && !by_walking, has_jumped = false;
    if (present && !on_path) on_path = stc_meet_on_path(&call.hooks, a, b, &(StcImpact){0}, NULL);
    if (present && !on_path) has_jumped = stc_has_jumped_over(&call.hooks, a, b);
    stc_end_call(&call);
    lua_pushboolean(L, on_path);
    lua_pushboolean(L, by_walking);
    lua_pushboolean(L, has_jumped);
    return 3;
}

/* core.get_shift(manager) -> the x, y and z of all its shifts together */
static int l_get_shift(lua_State *L) { return stc_push_vec(L, stc_read_world(L)->lasting.shifted); }

/* core.get_ignored(body) -> the bodies that set_ignored has paired it with, in no order */
static int l_get_ignored(lua_State *L) {
    stc_read_body(L, 1, "argument 'body'");
    lua_newtable(L);
    int list = lua_gettop(L), count = 0;
    for (lua_pushnil(L); stc_next_ignored(L, 1);) {
        lua_pushvalue(L, -1);
        count++;
        lua_rawseti(L, list, count);
    }
    return 1;
}

static void push_pose(lua_State *L, StcTransform pose) {
    lua_createtable(L, 3, 0);
    stc_push_array(L, pose.position.raw, 3);
    stc_push_array(L, pose.scale.raw, 3);
    stc_push_array(L, pose.orientation.raw, 4);
    stc_append_record(L, lua_gettop(L) - 3, 0, 3);
}

/* core.get_shape_poses(body) -> for each shape, false or { position, scale, orientation } */
static int l_get_shape_poses(lua_State *L) {
    const StcBody *body = stc_read_body(L, 1, "argument 'body'");
    lua_newtable(L);
    for (uint32_t part = 0; part < body->part_count; part++) {
        const StcTransform *pose = stc_body_part_pose(body, part);
        if (pose) {
            push_pose(L, *pose);
        } else {
            lua_pushboolean(L, false);
        }
        lua_rawseti(L, -2, (lua_Integer)part + 1);
    }
    return 1;
}

static void push_shape_version(lua_State *L, const StcBody *body) {
    if (stc_has_block(body) || body->part_count == 0) {
        stc_push_whole(L, (double)stc_body_shape_version(body));
    } else {
        stc_push_local_shape(L, 1, 0); /* not its address, which another could come to have */
    }
}

static void push_whether_it_has(lua_State *L, StcExtraValue which) {
    bool has = stc_get_extra(L, 1, which) != LUA_TNIL;
    lua_pop(L, 1);
    lua_pushboolean(L, has);
}

/* A capture reads every body, so this and the next stand for a dozen calls.
 * core.get_look(body) -> name, type, whether it is continuous, parent, whether it may have tags, likewise ignores, and
 * a value that changes with its shapes and their poses */
static int l_get_look(lua_State *L) {
    const StcBody *body = stc_read_body(L, 1, "argument 'body'");
    stc_get_extra(L, 1, STC_EXTRA_NAME);
    stc_get_value(L, 1, STC_BODY_VALUE_TYPE);
    lua_pushboolean(L, (body->flags & STC_BODY_CONTINUOUS) != 0);
    stc_get_extra(L, 1, STC_EXTRA_PARENT);
    push_whether_it_has(L, STC_EXTRA_TAGS);
    push_whether_it_has(L, STC_EXTRA_IGNORES);
    push_shape_version(L, body);
    return 7;
}

/* core.get_motion(body) -> the numbers of its position, orientation, scale, velocity and angular velocity */
static int l_get_motion(lua_State *L) {
    const StcBody *body = stc_read_body(L, 1, "argument 'body'");
    stc_push_vec(L, stc_widen(body->transform.position));
    for (int k = 0; k < 4; k++) lua_pushnumber(L, body->transform.orientation.raw[k]);
    stc_push_vec(L, stc_widen(body->transform.scale));
    stc_push_vec(L, body->extra ? stc_widen(body->extra->velocity) : stc_dvec(0, 0, 0));
    stc_push_vec(L, body->extra ? stc_widen(body->extra->angular_velocity) : stc_dvec(0, 0, 0));
    return 16;
}

const luaL_Reg stc_inspect_methods[] = {{"get_stats", l_get_stats}, {NULL, NULL}};

const luaL_Reg stc_inspect_functions[] = {
    {"get_rules", stc_l_get_rules}, {"get_pair", stc_l_get_pair},   {"get_shift", l_get_shift},
    {"get_ignored", l_get_ignored}, {"get_outlook", l_get_outlook}, {"get_shape_poses", l_get_shape_poses},
    {"get_look", l_get_look},       {"get_motion", l_get_motion},   {NULL, NULL},
};
