/* Reading what a script passes. Each reader returns a good value or raises, and leaves the stack as it was.
 * `what` names the value in the message: "argument 'x'", "field 'radius'". */
#pragma once

#include "base/transform.h"
#include "binding/runtime/runtime.h"

#include <stdnoreturn.h>

/* Raises "<script's line>: <function>: <message>". The format is lua_pushfstring's. */
noreturn void stc_raise(lua_State *L, const char *format, ...);

/* Raises "... <what> must be <expected>, got <the value at index>". */
noreturn void stc_raise_expected(lua_State *L, int index, const char *what, const char *expected);

/* For argument 1 of a method, which is most often wrong because of a dot typed for a colon. */
noreturn void stc_raise_bad_self(lua_State *L, const char *expected);

noreturn void stc_raise_out_of_memory(lua_State *L);

/* Pushes and returns a short account of any value, for a message. It runs no metamethod. */
const char *stc_describe(lua_State *L, int index);

/* The same, but a string in single quotes, as names are shown. */
const char *stc_quote(lua_State *L, int index);

/* core.kind_of(value) -> "shape" | "body" | "manager" | nil */
int stc_l_kind_of(lua_State *L);

double stc_read_finite(lua_State *L, int index, const char *what);
float stc_read_coordinate(lua_State *L, int index, const char *what); /* within 1e6 */
float stc_read_size(lua_State *L, int index, const char *what);       /* 0 to 1e6 */
bool stc_read_boolean(lua_State *L, int index, const char *what);
void stc_check_function(lua_State *L, int index, const char *what);
void stc_check_string(lua_State *L, int index, const char *what);

/* For a call that takes one of something, where a second would otherwise be dropped in silence. */
noreturn void stc_raise_second(lua_State *L, const char *thing);

void stc_open_vectors(lua_State *L);

/* Tables, and userdata, light userdata or LuaJIT's cdata that have an __index. */
bool stc_can_be_indexed(lua_State *L, int index);

/* As lua_geti at an absolute index, for one of those. Cdata that have no items give nil. */
int stc_push_indexed(lua_State *L, int index, int n);

/* One value that is a `vec` or `quat`. */
vec3s stc_read_vec(lua_State *L, int index, const char *what);
vec3s stc_read_extents(lua_State *L, int index, const char *what);     /* none negative */
StcDvec stc_read_direction(lua_State *L, int index, const char *what); /* normalised */
vec3s stc_read_scale(lua_State *L, int index, const char *what);       /* or one number */
vec3s stc_read_body_scale(lua_State *L, int index, const char *what);  /* likewise; a zero counts as 1e-6 */
versors stc_read_quat(lua_State *L, int index, const char *what);      /* normalised */

/* The 3 or 4 finite numbers of one, just as they are. */
void stc_read_numbers(lua_State *L, int index, const char *what, int count, double *out);

/* Three optional arguments from `index` on: position, scale, orientation. */
StcTransform stc_read_transform_with(lua_State *L, int index, vec3s (*read_scale)(lua_State *, int, const char *));

static inline StcTransform stc_read_transform(lua_State *L, int index) {
    return stc_read_transform_with(L, index, stc_read_scale);
}

/* How messages name a vector that is given as separate numbers or as one object. */
typedef struct {
    const char *whole, *parts[4];
} StcVectorNames;

#define STC_VECTOR_NAMES(whole, x, y, z)                                                                               \
    (&(const StcVectorNames){"argument '" whole "'", {"argument '" x "'", "argument '" y "'", "argument '" z "'"}})

/* Numbers from *index on, or one object in their place. These advance *index past what they read. */
vec3s stc_take_any_vec(lua_State *L, int *index, const StcVectorNames *names);
vec3s stc_take_scale(lua_State *L, int *index);
versors stc_take_quat(lua_State *L, int *index);
versors stc_take_angle_axis(lua_State *L, int *index);

/* The hot paths try these first, which raise nothing, and leave all else to the readers above. */

STC_INLINE float stc_number_or_nan(lua_State *L, int index) {
    return STC_LIKELY(lua_type(L, index) == LUA_TNUMBER) ? (float)lua_tonumber(L, index) : NAN;
}

STC_INLINE bool stc_are_well_within_range(float x, float y, float z) {
    return fabsf(x) + fabsf(y) + fabsf(z) < (float)STC_MAX_COORDINATE;
}

/* stc_take_any_vec, quick for plain numbers. */
STC_INLINE vec3s stc_take_vec(lua_State *L, int *index, const StcVectorNames *names) {
    float x = stc_number_or_nan(L, *index), y = stc_number_or_nan(L, *index + 1), z = stc_number_or_nan(L, *index + 2);
    if (STC_UNLIKELY(!stc_are_well_within_range(x, y, z))) return stc_take_any_vec(L, index, names);
    *index += 3;
    return stc_vec3(x, y, z);
}

/* As near to unit length as float32 gets. It is taken as it is, so what a getter gave can be set again. */
STC_INLINE bool stc_is_unit_quat(float x, float y, float z, float w) {
    return fabsf((x * x + y * y) + (z * z + w * w) - 1) <= 2 * FLT_EPSILON;
}

/* Checks that the value is a table whose keys are all in `known`, which has at most 32 and ends with NULL. Returns a
 * bit for each of those that it may have. */
uint32_t stc_check_fields(lua_State *L, int index, const char *what, const char *const *known);

/* Pushes table[name] and returns true, or pushes nothing if that is nil. */
bool stc_push_field(lua_State *L, int table, const char *name);

/* Checks that the value is a list of at most `limit` items with no holes and no other keys, and returns its length.
 * Read the items with lua_rawgeti. */
uint32_t stc_read_list(lua_State *L, int index, const char *what, uint32_t limit);

static inline int stc_push_vec(lua_State *L, StcDvec v) {
    for (int k = 0; k < 3; k++) lua_pushnumber(L, v.raw[k]);
    return 3;
}

static inline int stc_push_quat(lua_State *L, versors q) {
    for (int k = 0; k < 4; k++) lua_pushnumber(L, q.raw[k]);
    return 4;
}

/* Position, scale, orientation. */
static inline int stc_push_transform(lua_State *L, const StcTransform *transform) {
    stc_push_vec(L, stc_widen(transform->position));
    stc_push_vec(L, stc_widen(transform->scale));
    return 6 + stc_push_quat(L, transform->orientation);
}

/* Pushes the numbers as a new array. */
void stc_push_array(lua_State *L, const float *numbers, int count);
