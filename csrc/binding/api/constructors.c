/* stc.sphere, stc.aabb and the other constructors of plain shapes. */
#include "binding/api/constructors.h"

#include "binding/api/materials.h"
#include "binding/api/methods.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "shape/cone.h"
#include "shape/obb.h"
#include "shape/solid.h"

#include <stdio.h>

void stc_begin_shape(lua_State *L, const char *const *known) {
    if (lua_istable(L, 1) && lua_istable(L, 2)) stc_raise(L, "takes one table of fields (call it with '.', not ':')");
    stc_check_fields(L, 1, "argument 'fields'", known);
    lua_settop(L, 1);
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
}

void stc_require_field(lua_State *L, const char *name) {
    if (!stc_push_field(L, 1, name)) stc_raise(L, "missing field '%s'", name);
}

uint32_t stc_read_whole(lua_State *L, int index, const char *what, uint32_t least, uint32_t most) {
    double number = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : -1;
    if (number >= least && number <= most && (uint32_t)number == number) return (uint32_t)number;
    char expected[64];
    snprintf(expected, sizeof expected, "a whole number from %u to %u", (unsigned)least, (unsigned)most);
    stc_raise_expected(L, index, what, expected);
}

int stc_finish_shape(lua_State *L, const StcShape *shape) {
    if (lua_getfield(L, 1, "name") != LUA_TNIL) stc_check_string(L, -1, "field 'name'");
    stc_push_material_field(L);
    stc_push_shape(L, shape);
    lua_insert(L, -3);
    stc_set_value(L, -3, STC_SHAPE_MATERIAL);
    stc_set_value(L, -2, STC_SHAPE_NAME);
    return 1;
}

/* The readers below leave what they read on the stack, which has room for all of a constructor's fields. */

static bool has_field(lua_State *L, const char *name) {
    if (!stc_push_field(L, 1, name)) return false;
    lua_pop(L, 1);
    return true;
}

/* Raises if a field of another form of the constructor came with `given`. */
static void forbid_field(lua_State *L, const char *name, const char *given, const char *forms) {
    if (has_field(L, name)) stc_raise(L, "field '%s' cannot be given with '%s' (give %s)", name, given, forms);
}

static vec3s read_center(lua_State *L) {
    return stc_push_field(L, 1, "center") ? stc_read_vec(L, -1, "field 'center'") : stc_vec3(0, 0, 0);
}

static versors read_orientation(lua_State *L) {
    if (!stc_push_field(L, 1, "orientation")) return stc_identity_transform().orientation;
    return stc_read_quat(L, -1, "field 'orientation'");
}

static float read_radius(lua_State *L) {
    stc_require_field(L, "radius");
    return stc_read_size(L, -1, "field 'radius'");
}

static float read_height(lua_State *L) {
    stc_require_field(L, "height");
    return stc_read_size(L, -1, "field 'height'");
}

static vec3s read_half_extents(lua_State *L) {
    stc_require_field(L, "half_extents");
    return stc_read_extents(L, -1, "field 'half_extents'");
}

static int l_sphere(lua_State *L) {
    static const char *const fields[] = {"radius", "center", STC_SHAPE_FIELDS};
    stc_begin_shape(L, fields);
    StcShape shape = {.type = STC_SPHERE};
    shape.sphere.radius = read_radius(L);
    shape.sphere.center = read_center(L);
    return stc_finish_shape(L, &shape);
}

static StcBox read_corners(lua_State *L) {
    StcBox box;
    stc_require_field(L, "min");
    box.min = stc_read_vec(L, -1, "field 'min'");
    stc_require_field(L, "max");
    box.max = stc_read_vec(L, -1, "field 'max'");
    for (int k = 0; k < 3; k++) {
        if (box.min.raw[k] <= box.max.raw[k]) continue;
        stc_raise(L, "field 'min' must not be above field 'max', but is along %c", "xyz"[k]);
    }
    return box;
}

static int l_aabb(lua_State *L) {
    static const char *const fields[] = {"min", "max", "half_extents", "center", STC_SHAPE_FIELDS};
    static const char forms[] = "'min' and 'max', or 'half_extents' and an optional 'center'";
    stc_begin_shape(L, fields);
    StcShape shape = {.type = STC_AABB};
    const char *corner = has_field(L, "min") ? "min" : has_field(L, "max") ? "max" : NULL;
    if (corner) {
        forbid_field(L, "half_extents", corner, forms);
        forbid_field(L, "center", corner, forms);
        shape.aabb = read_corners(L);
    } else {
        if (!has_field(L, "half_extents")) stc_raise(L, "missing field 'half_extents' (give %s)", forms);
        vec3s half = read_half_extents(L);
        vec3s center = read_center(L);
        shape.aabb = (StcBox){glms_vec3_sub(center, half), glms_vec3_add(center, half)};
    }
    return stc_finish_shape(L, &shape);
}

static int l_plane(lua_State *L) {
    static const char *const fields[] = {"normal", "point", "distance", "solid", STC_SHAPE_FIELDS};
    stc_begin_shape(L, fields);
    stc_require_field(L, "normal");
    StcDvec normal = stc_read_direction(L, -1, "field 'normal'");
    StcShape shape = {.type = STC_PLANE, .plane = {.normal = stc_to_float(normal)}};
    if (stc_push_field(L, 1, "point")) {
        forbid_field(L, "distance", "point", "one of the two");
        shape.plane.point = stc_read_vec(L, -1, "field 'point'");
    } else if (stc_push_field(L, 1, "distance")) {
        shape.plane.point = stc_to_float(stc_scale(normal, stc_read_coordinate(L, -1, "field 'distance'")));
    }
    shape.plane.solid = stc_push_field(L, 1, "solid") && stc_read_boolean(L, -1, "field 'solid'");
    return stc_finish_shape(L, &shape);
}

static int l_obb(lua_State *L) {
    static const char *const fields[] = {"half_extents", "center", "orientation", STC_SHAPE_FIELDS};
    stc_begin_shape(L, fields);
    StcShape shape = {.type = STC_OBB};
    shape.obb.half_extents = read_half_extents(L);
    shape.obb.center = read_center(L);
    stc_axes_of_orientation(read_orientation(L), shape.obb.axes);
    return stc_finish_shape(L, &shape);
}

static StcRod read_posed_rod(lua_State *L, float half_length, float radius) {
    vec3s center = read_center(L);
    return stc_rod_along(center, read_orientation(L), half_length, radius);
}

static const char *const fields_with_ends[] = {"radius", "height", "center",        "orientation",
                                               "from",   "to",     STC_SHAPE_FIELDS};

/* Reads `from` and `to`, or returns false for the form with a `height`. */
static bool read_ends(lua_State *L, vec3s ends[2]) {
    static const char forms[] = "'height' with an optional 'center' and 'orientation', or 'from' and 'to'";
    const char *end = has_field(L, "from") ? "from" : has_field(L, "to") ? "to" : NULL;
    if (!end) {
        if (!has_field(L, "height")) stc_raise(L, "missing field 'height' (give %s)", forms);
        return false;
    }
    forbid_field(L, "height", end, forms);
    forbid_field(L, "center", end, forms);
    forbid_field(L, "orientation", end, forms);
    stc_require_field(L, "from");
    ends[0] = stc_read_vec(L, -1, "field 'from'");
    stc_require_field(L, "to");
    ends[1] = stc_read_vec(L, -1, "field 'to'");
    return true;
}

static int l_capsule(lua_State *L) {
    stc_begin_shape(L, fields_with_ends);
    StcShape shape = {.type = STC_CAPSULE};
    float radius = read_radius(L);
    vec3s ends[2];
    if (read_ends(L, ends)) {
        shape.rod = stc_rod_between(ends[0], ends[1], radius);
    } else {
        float height = read_height(L);
        if (height < 2 * radius) stc_raise_expected(L, -1, "field 'height'", "at least 2 * radius (it is tip to tip)");
        shape.rod = read_posed_rod(L, height / 2 - radius, radius);
        shape.rod.by_tips = true;
    }
    return stc_finish_shape(L, &shape);
}

static int l_cone(lua_State *L) {
    stc_begin_shape(L, fields_with_ends);
    StcShape shape = {.type = STC_CONE};
    float radius = read_radius(L);
    vec3s ends[2];
    shape.rod =
        read_ends(L, ends) ? stc_cone_between(ends[0], ends[1], radius) : read_posed_rod(L, read_height(L) / 2, radius);
    return stc_finish_shape(L, &shape);
}

static int l_cylinder(lua_State *L) {
    static const char *const fields[] = {"radius", "height", "center", "orientation", STC_SHAPE_FIELDS};
    stc_begin_shape(L, fields);
    float radius = read_radius(L);
    float height = read_height(L);
    StcShape shape = {.type = STC_CYLINDER, .rod = read_posed_rod(L, height / 2, radius)};
    return stc_finish_shape(L, &shape);
}

/* core.is_solid(shape) -> whether it has an inside, without the cost of get_params */
static int l_is_solid(lua_State *L) {
    lua_pushboolean(L, stc_is_solid(&stc_read_shape(L, 1, "argument 'shape'")->shape));
    return 1;
}

const luaL_Reg stc_shape_constructors[] = {
    {"sphere", l_sphere}, {"aabb", l_aabb},       {"plane", l_plane},
    {"obb", l_obb},       {"capsule", l_capsule}, {"cylinder", l_cylinder},
    {"hull", stc_l_hull}, {"mesh", stc_l_mesh},   {"heightfield", stc_l_heightfield},
    {"cone", l_cone},     {"grid", stc_l_grid},   {"is_solid", l_is_solid},
    {NULL, NULL},
};
