/* Making shapes that own a block of geometry, and stc.hull. */
#include "binding/api/constructors.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/scratch.h"
#include "shape/hull.h"

#include <stdio.h>
#include <string.h>

#define LABEL_SIZE 64

static const char *label_item(char label[LABEL_SIZE], const char *field, uint32_t item) {
    snprintf(label, LABEL_SIZE, "item %u of field '%s'", (unsigned)item, field);
    return label;
}

static void read_flat_points(lua_State *L, int list, const char *field, vec3s *points, uint32_t count) {
    char label[LABEL_SIZE];
    for (uint32_t i = 0; i < 3 * count; i++) {
        /* Millions of numbers pass here, so only a bad one gets a label. */
        double number = lua_rawgeti(L, list, i + 1) == LUA_TNUMBER ? lua_tonumber(L, -1) : INFINITY;
        bool good = fabs(number) <= STC_MAX_COORDINATE;
        points[i / 3].raw[i % 3] = good ? (float)number : stc_read_coordinate(L, -1, label_item(label, field, i + 1));
        lua_pop(L, 1);
    }
}

/* A vertex may go on with its texture coordinates or its colour. False, for any other item. */
static bool read_listed_point(lua_State *L, int item, vec3s *out) {
    bool good = lua_istable(L, item);
    for (int k = 0; k < 3 && good; k++, lua_pop(L, 1)) {
        double number = lua_rawgeti(L, item, k + 1) == LUA_TNUMBER ? lua_tonumber(L, -1) : INFINITY;
        good = fabs(number) <= STC_MAX_COORDINATE;
        if (good) out->raw[k] = (float)number;
    }
    return good;
}

/* Leaves the first three numbers of a longer list in its place, so that a message is about them. */
static void cut_to_three(lua_State *L, int item) {
    if (!lua_istable(L, item) || lua_rawlen(L, item) <= 3) return;
    lua_createtable(L, 3, 0);
    for (int k = 1; k <= 3; k++) {
        (void)lua_rawgeti(L, item, k);
        lua_rawseti(L, -2, k);
    }
    lua_replace(L, item);
}

static void read_vec_points(lua_State *L, int list, const char *field, vec3s *points, uint32_t count) {
    char label[LABEL_SIZE];
    int item = lua_gettop(L) + 1;
    for (uint32_t i = 0; i < count; i++, lua_pop(L, 1)) {
        (void)lua_rawgeti(L, list, i + 1);
        if (read_listed_point(L, item, &points[i])) continue;
        cut_to_three(L, item);
        points[i] = stc_read_vec(L, item, label_item(label, field, i + 1));
    }
}

uint32_t stc_read_long_list(lua_State *L, int index, const char *what, uint32_t limit) {
    size_t length = lua_istable(L, index) ? lua_rawlen(L, index) : 0, count = 0;
    if (length > 0 && length <= limit) {
        for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) count++;
    }
    return count > 0 && count == length ? (uint32_t)length : stc_read_list(L, index, what, limit);
}

static bool starts_with_number(lua_State *L, int list) {
    bool number = lua_rawgeti(L, list, 1) == LUA_TNUMBER;
    lua_pop(L, 1);
    return number;
}

vec3s *stc_read_points(lua_State *L, int index, const char *field, uint32_t limit, StcAllocator *scratch,
                       uint32_t *count) {
    int list = lua_absindex(L, index);
    char what[LABEL_SIZE];
    snprintf(what, sizeof what, "field '%s'", field);
    if (!lua_istable(L, list)) stc_raise_expected(L, list, what, "a list of numbers or of vectors");
    uint32_t stride = starts_with_number(L, list) ? 3 : 1;
    if (lua_rawlen(L, list) > (size_t)stride * limit) stc_raise(L, "%s must have at most %d points", what, (int)limit);
    uint32_t length = stc_read_long_list(L, list, what, stride * limit);
    if (length % stride != 0) stc_raise(L, "%s must have three numbers a point, got %d numbers", what, (int)length);
    *count = length / stride;
    vec3s *points = stc_allocate_or_raise(L, scratch, *count, sizeof *points);
    (stride == 3 ? read_flat_points : read_vec_points)(L, list, field, points, *count);
    return points;
}

int stc_finish_instance(lua_State *L, const StcShape *shape, size_t size, StcAllocator *scratch) {
    StcShape owner = *shape;
    owner.instance.geometry = memcpy(stc_new_userdata(L, size, 1), shape->instance.geometry, size);
    lua_insert(L, -2);
    stc_set_value(L, -2, 1);
    stc_clear_scratch(scratch);
    stc_finish_shape(L, &owner);
    lua_insert(L, -2);
    stc_set_value(L, -2, STC_SHAPE_PAYLOAD);
    return 1;
}

int stc_l_hull(lua_State *L) {
    static const char *const fields[] = {"points", STC_SHAPE_FIELDS};
    stc_begin_shape(L, fields);
    StcAllocator *scratch = stc_push_scratch(L);
    stc_require_field(L, "points");
    uint32_t count;
    const vec3s *points = stc_read_points(L, -1, "points", STC_MAX_HULL_POINTS, scratch, &count);
    if (count == 0) stc_raise(L, "field 'points' must have at least one point");
    const StcHull *hull = stc_build_hull(scratch, points, count);
    if (!hull) stc_raise_out_of_memory(L);
    StcShape shape = {.type = STC_HULL, .instance = stc_identity_instance(hull)};
    lua_pushnil(L);
    return stc_finish_instance(L, &shape, stc_hull_size(hull), scratch);
}
