/* Reading vectors and quaternions, given as numbers, arrays, or objects with x, y and z. */
#include "base/rotation.h"
#include "binding/runtime/arguments.h"

static const char *const axis_names[] = {"x", "y", "z", "w"};

typedef enum { ANY_FINITE, COORDINATES, SIZES, FACTORS } NumberRange;

static bool is_in_range(double number, NumberRange range) {
    if (range == ANY_FINITE) return fabs(number) <= DBL_MAX;
    return fabs(number) <= STC_MAX_COORDINATE && (range != SIZES || number >= 0) &&
           (range != FACTORS || (float)number != 0);
}

static bool try_number(lua_State *L, int index, NumberRange range, double *out) {
    *out = lua_tonumber(L, index);
    return lua_type(L, index) == LUA_TNUMBER && is_in_range(*out, range);
}

/* Leaves the wording to the reader of single numbers that objects. */
static noreturn void refuse_number(lua_State *L, int index, const char *what, NumberRange range) {
    if (range == SIZES) stc_read_size(L, index, what);
    stc_read_coordinate(L, index, what);
    stc_raise_expected(L, index, what, "a factor other than zero");
}

static double read_number(lua_State *L, int index, const char *what, NumberRange range) {
    double number = 0;
    if (!try_number(L, index, range, &number)) refuse_number(L, index, what, range);
    return number;
}

bool stc_can_be_indexed(lua_State *L, int index) {
    int type = lua_type(L, index);
    if (type == LUA_TTABLE) return true;
    bool is_object = type == LUA_TUSERDATA || type == LUA_TLIGHTUSERDATA || type > LUA_TTHREAD;
    if (!is_object || !luaL_getmetafield(L, index, "__index")) return false;
    lua_pop(L, 1);
    return true;
}

static int l_index_value(lua_State *L) {
    lua_gettable(L, 1);
    return 1;
}

void stc_open_vectors(lua_State *L) {
    lua_pushcfunction(L, l_index_value);
    lua_rawseti(L, STC_UP_SHARED, STC_SHARED_INDEX);
}

/* As lua_gettable at an absolute index, but an error gives nil. */
static int try_to_index(lua_State *L, int index) {
    stc_push_shared(L, STC_SHARED_INDEX);
    lua_pushvalue(L, index);
    lua_pushvalue(L, -3);
    if (lua_pcall(L, 2, 1, 0) != 0) {
        lua_pop(L, 1);
        lua_pushnil(L);
    }
    lua_replace(L, -2);
    return lua_type(L, -1);
}

/* LuaJIT's cdata raise an error of their own for a member that they lack. */
static bool is_cdata(lua_State *L, int index) { return lua_type(L, index) > LUA_TTHREAD; }

int stc_push_indexed(lua_State *L, int index, int n) {
    if (!is_cdata(L, index)) return lua_geti(L, index, n);
    lua_pushinteger(L, n);
    return try_to_index(L, index);
}

static int push_member(lua_State *L, int index, const char *name) {
    if (!is_cdata(L, index)) return lua_getfield(L, index, name);
    lua_pushstring(L, name);
    return try_to_index(L, index);
}

static bool pop_is_present(lua_State *L, int type) {
    lua_pop(L, 1);
    return type != LUA_TNIL;
}

/* A vector library's object may have a fourth item where three are wanted. One with a fifth is a matrix or the like. */
static bool has_too_many_items(lua_State *L, int index, int count) {
    if (!pop_is_present(L, lua_rawgeti(L, index, count + 1))) return false;
    if (!lua_getmetatable(L, index)) return true;
    lua_pop(L, 1);
    return pop_is_present(L, lua_rawgeti(L, index, 5));
}

static bool offers_a_fifth_number(lua_State *L, int index) {
    lua_pushinteger(L, 5);
    bool is_number = try_to_index(L, index) == LUA_TNUMBER;
    lua_pop(L, 1);
    return is_number;
}

static void read_object(lua_State *L, int index, const char *what, int count, NumberRange range, double *out) {
    const char *expected = count == 3 ? "a vector, {x, y, z}" : "a quaternion, {x, y, z, w}";
    if (!stc_can_be_indexed(L, index)) stc_raise_expected(L, index, what, expected);
    stc_check_nesting(L, stc_runtime(L));
    index = lua_absindex(L, index);
    bool is_table = lua_type(L, index) == LUA_TTABLE;
    /* Raw first, then by name: a vector library's __index may refuse numbers. */
    bool is_array = is_table && pop_is_present(L, lua_rawgeti(L, index, 1));
    bool too_many = is_array && has_too_many_items(L, index, count);
    if (!is_array && !pop_is_present(L, push_member(L, index, "x"))) {
        is_array = is_table && pop_is_present(L, lua_geti(L, index, 1));
        if (!is_array) stc_raise_expected(L, index, what, expected);
        too_many = offers_a_fifth_number(L, index);
    }
    if (too_many) stc_raise(L, "%s must be %s, got more than %d numbers", what, expected, count);
    for (int k = 0; k < count; k++) {
        (void)(is_array ? lua_geti(L, index, k + 1) : push_member(L, index, axis_names[k]));
        if (!try_number(L, -1, range, &out[k])) {
            int value = lua_gettop(L);
            refuse_number(L, value, lua_pushfstring(L, "%s of %s", axis_names[k], what), range);
        }
        lua_pop(L, 1);
    }
}

static void take_numbers(lua_State *L, int *index, const StcVectorNames *names, int count, NumberRange range,
                         double *out) {
    if (lua_type(L, *index) != LUA_TNUMBER && stc_can_be_indexed(L, *index)) {
        read_object(L, (*index)++, names->whole, count, range, out);
        return;
    }
    for (int k = 0; k < count; k++) out[k] = read_number(L, (*index)++, names->parts[k], range);
}

static void normalise(lua_State *L, double *numbers, int count, const char *what) {
    double largest = 0, square = 0;
    for (int k = 0; k < count; k++) largest = stc_max(fabs(numbers[k]), largest);
    if (largest == 0) stc_raise(L, "%s must not be zero", what);
    for (int k = 0; k < count; k++) {
        numbers[k] /= largest;
        square += numbers[k] * numbers[k];
    }
    for (int k = 0; k < count; k++) numbers[k] /= sqrt(square);
}

static versors to_quat(lua_State *L, double *q, const char *what) {
    if (!stc_is_unit_quat((float)q[0], (float)q[1], (float)q[2], (float)q[3])) normalise(L, q, 4, what);
    return (versors){{(float)q[0], (float)q[1], (float)q[2], (float)q[3]}};
}

void stc_read_numbers(lua_State *L, int index, const char *what, int count, double *out) {
    read_object(L, index, what, count, ANY_FINITE, out);
}

static vec3s read_three(lua_State *L, int index, const char *what, NumberRange range) {
    StcDvec v;
    read_object(L, index, what, 3, range, v.raw);
    return stc_to_float(v);
}

vec3s stc_read_vec(lua_State *L, int index, const char *what) { return read_three(L, index, what, COORDINATES); }
vec3s stc_read_extents(lua_State *L, int index, const char *what) { return read_three(L, index, what, SIZES); }

StcDvec stc_read_direction(lua_State *L, int index, const char *what) {
    StcDvec v;
    read_object(L, index, what, 3, ANY_FINITE, v.raw);
    normalise(L, v.raw, 3, what);
    return v;
}

/* So that things can grow from nothing, and their transforms still be undone. */
static vec3s without_zeros(vec3s scale) {
    for (int k = 0; k < 3; k++) scale.raw[k] = scale.raw[k] == 0 ? 1e-6f : scale.raw[k];
    return scale;
}

vec3s stc_read_body_scale(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TNUMBER) return without_zeros(read_three(L, index, what, COORDINATES));
    return without_zeros(glms_vec3_broadcast((float)read_number(L, index, what, COORDINATES)));
}

vec3s stc_read_scale(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TNUMBER) return read_three(L, index, what, FACTORS);
    return glms_vec3_broadcast((float)read_number(L, index, what, FACTORS));
}

versors stc_read_quat(lua_State *L, int index, const char *what) {
    double q[4];
    read_object(L, index, what, 4, ANY_FINITE, q);
    return to_quat(L, q, what);
}

StcTransform stc_read_transform_with(lua_State *L, int index, vec3s (*read_scale)(lua_State *, int, const char *)) {
    StcTransform transform = stc_identity_transform();
    if (!lua_isnoneornil(L, index)) transform.position = stc_read_vec(L, index, "argument 'position'");
    if (!lua_isnoneornil(L, index + 1)) transform.scale = read_scale(L, index + 1, "argument 'scale'");
    if (!lua_isnoneornil(L, index + 2)) transform.orientation = stc_read_quat(L, index + 2, "argument 'orientation'");
    return transform;
}

vec3s stc_take_any_vec(lua_State *L, int *index, const StcVectorNames *names) {
    StcDvec v;
    take_numbers(L, index, names, 3, COORDINATES, v.raw);
    return stc_to_float(v);
}

vec3s stc_take_scale(lua_State *L, int *index) {
    if (lua_isnoneornil(L, *index + 1) && lua_isnoneornil(L, *index + 2)) {
        return stc_read_body_scale(L, (*index)++, "argument 'scale'");
    }
    StcDvec v;
    take_numbers(L, index, STC_VECTOR_NAMES("scale", "x", "y", "z"), 3, COORDINATES, v.raw);
    return without_zeros(stc_to_float(v));
}

versors stc_take_quat(lua_State *L, int *index) {
    static const StcVectorNames names = {"argument 'orientation'",
                                         {"argument 'x'", "argument 'y'", "argument 'z'", "argument 'w'"}};
    double q[4];
    take_numbers(L, index, &names, 4, ANY_FINITE, q);
    return to_quat(L, q, "the quaternion in argument 'orientation'");
}

versors stc_take_angle_axis(lua_State *L, int *index) {
    double angle = stc_read_finite(L, (*index)++, "argument 'angle'");
    StcDvec axis;
    take_numbers(L, index, STC_VECTOR_NAMES("axis", "ax", "ay", "az"), 3, ANY_FINITE, axis.raw);
    normalise(L, axis.raw, 3, "argument 'axis'");
    return stc_rotation_about(axis, angle);
}
