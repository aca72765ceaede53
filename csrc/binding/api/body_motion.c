/* Velocities, and poses from a target or a matrix. */
#include "binding/api/body_motion.h"

#include "base/matrix.h"
#include "binding/api/body_pose.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/tables.h"
#include "world/motion.h"

typedef enum { LINEAR_VELOCITY, ANGULAR_VELOCITY } VelocityKind;

static vec3s velocity_of(const StcBody *body, VelocityKind kind) {
    if (!body || !body->extra) return glms_vec3_zero();
    return kind == LINEAR_VELOCITY ? body->extra->velocity : body->extra->angular_velocity;
}

/* A body that has never had one needs no memory for a velocity of zero. */
static void give_velocity(lua_State *L, int index, StcBody *body, VelocityKind kind, vec3s v) {
    if (!body->extra && stc_is_zero(stc_widen(v))) return;
    const StcBodyExtra *extra = body->extra ? body->extra : stc_require_extras(L, index);
    stc_body_set_velocities(body, kind == LINEAR_VELOCITY ? v : extra->velocity,
                            kind == ANGULAR_VELOCITY ? v : extra->angular_velocity);
}

void stc_read_velocities(lua_State *L, int index, int fields, const StcBody *source) {
    static const char *const names[][2] = {{"velocity", "field 'velocity'"},
                                           {"angular_velocity", "field 'angular_velocity'"}};
    for (VelocityKind kind = LINEAR_VELOCITY; kind <= ANGULAR_VELOCITY; kind++) {
        bool is_given = !lua_isnil(L, fields) && stc_push_field(L, fields, names[kind][0]);
        vec3s v = is_given ? stc_read_vec(L, -1, names[kind][1]) : velocity_of(source, kind);
        if (is_given) lua_pop(L, 1);
        give_velocity(L, index, lua_touserdata(L, index), kind, v);
    }
}

static int l_set_velocity(lua_State *L) {
    StcBody *body = stc_self_body_to_change(L);
    give_velocity(L, 1, body, LINEAR_VELOCITY, stc_take_vec(L, &(int){2}, STC_VECTOR_NAMES("velocity", "x", "y", "z")));
    return stc_return_self(L);
}

static int l_set_angular_velocity(lua_State *L) {
    StcBody *body = stc_self_body_to_change(L);
    give_velocity(L, 1, body, ANGULAR_VELOCITY,
                  stc_take_vec(L, &(int){2}, STC_VECTOR_NAMES("angular_velocity", "x", "y", "z")));
    return stc_return_self(L);
}

static int l_get_velocity(lua_State *L) {
    return stc_push_vec(L, stc_widen(velocity_of(stc_self_body(L), LINEAR_VELOCITY)));
}
static int l_get_angular_velocity(lua_State *L) {
    return stc_push_vec(L, stc_widen(velocity_of(stc_self_body(L), ANGULAR_VELOCITY)));
}

static int l_advance(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    stc_read_size(L, 2, "argument 'dt'");
    stc_check_unlocked(L, manager->runtime);
    stc_check_alive(L, manager);
    if (!stc_world_advance(&manager->world, lua_tonumber(L, 2))) stc_raise_out_of_memory(L);
    return stc_return_self(L);
}

static int l_look_at(lua_State *L) {
    StcBody *body = stc_self_body_to_change(L);
    int index = 2;
    vec3s target = stc_take_vec(L, &index, STC_VECTOR_NAMES("target", "x", "y", "z"));
    StcDvec up = lua_isnoneornil(L, index) ? stc_dvec(0, 1, 0) : stc_read_direction(L, index, "argument 'up'");
    StcDvec way = stc_sub(stc_widen(target), stc_widen(body->transform.position));
    if (stc_is_zero(way)) return stc_return_self(L);
    versors q = stc_orientation_towards(way, up, body->transform.orientation);
    stc_body_set_orientation(body, q.x, q.y, q.z, q.w);
    return stc_return_self(L);
}

static bool is_by_rows(lua_State *L, int index) {
    if (lua_isnoneornil(L, index)) return false;
    size_t length = 0;
    const char *order = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : "";
    bool by_rows = strcmp(order, "row") == 0;
    if (length != strlen(order) || (!by_rows && strcmp(order, "column") != 0)) {
        stc_raise_expected(L, index, "argument 'order'", "\"column\" or \"row\"");
    }
    return by_rows;
}

/* Item `n`, from 0. */
static double *matrix_item(StcMatrix *matrix, int n, bool by_rows) {
    return by_rows ? &matrix->columns[n % 4][n / 4] : &matrix->columns[n / 4][n % 4];
}

static StcMatrix read_matrix(lua_State *L, int index, bool by_rows) {
    if (!stc_can_be_indexed(L, index)) stc_raise_expected(L, index, "argument 'm'", "a matrix of 16 numbers");
    stc_check_nesting(L, stc_runtime(L));
    StcMatrix matrix;
    for (int n = 0; n < 16; n++) {
        bool is_number = stc_push_indexed(L, index, n + 1) == LUA_TNUMBER;
        double item = *matrix_item(&matrix, n, by_rows) = lua_tonumber(L, -1);
        if (!is_number || !(fabs(item) <= DBL_MAX)) {
            int value = lua_gettop(L);
            stc_raise_expected(L, value, lua_pushfstring(L, "item %d of argument 'm'", n + 1), "a finite number");
        }
        lua_pop(L, 1);
    }
    return matrix;
}

static int l_set_matrix(lua_State *L) {
    static const char *const faults[] = {
        [STC_MATRIX_PROJECTS] = "projects: its last row must be 0, 0, 0, 1 (is argument 'order' right?)",
        [STC_MATRIX_FLATTENS] = "flattens: its axes must span space",
        [STC_MATRIX_SHEARS] = "shears: its axes must be at right angles",
        [STC_MATRIX_TOO_LARGE] = "moves or scales by more than 1e6",
    };
    StcBody *body = stc_self_body_to_change(L);
    StcMatrix matrix = read_matrix(L, 2, is_by_rows(L, 3));
    StcTransform pose = body->transform;
    StcMatrixFault fault = stc_pose_of_matrix(&matrix, &pose);
    if (fault) stc_raise(L, "argument 'm' %s", faults[fault]);
    stc_body_place_pose(body, &pose);
    return stc_return_self(L);
}

static int l_get_matrix(lua_State *L) {
    const StcBody *body = stc_self_body(L);
    bool by_rows = is_by_rows(L, 2);
    int list = stc_push_out(L, 3);
    StcMatrix matrix = stc_matrix_of_pose(&body->transform);
    for (int n = 0; n < 16; n++) {
        lua_pushnumber(L, *matrix_item(&matrix, n, by_rows));
        lua_rawseti(L, list, n + 1);
    }
    stc_cut_list(L, list, 16);
    return 1;
}

const luaL_Reg stc_body_motion_methods[] = {
    {"get_velocity", l_get_velocity},
    {"set_velocity", l_set_velocity},
    {"get_angular_velocity", l_get_angular_velocity},
    {"set_angular_velocity", l_set_angular_velocity},
    {"look_at", l_look_at},
    {"get_matrix", l_get_matrix},
    {"set_matrix", l_set_matrix},
    {NULL, NULL},
};

const luaL_Reg stc_manager_motion_methods[] = {{"advance", l_advance}, {NULL, NULL}};
