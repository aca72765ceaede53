/* The tables of shape:get_params(). */
#include "binding/api/constructors.h"
#include "binding/api/methods.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "shape/hull.h"

/* Adding 0 turns the -0 that a mirror leaves into a plain one. */
void stc_set_vec_field(lua_State *L, const char *name, vec3s v) {
    v = glms_vec3_adds(v, 0);
    stc_push_array(L, v.raw, 3);
    lua_setfield(L, -2, name);
}

static void set_orientation_field(lua_State *L, versors orientation) {
    for (int k = 0; k < 4; k++) orientation.raw[k] += 0.0f;
    stc_push_array(L, orientation.raw, 4);
    lua_setfield(L, -2, "orientation");
}

static void set_number(lua_State *L, const char *name, float number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, name);
}

void stc_push_points(lua_State *L, const StcInstance *instance, const vec3s *points, uint32_t count) {
    lua_createtable(L, (int)(3 * count), 0);
    for (uint32_t i = 0; i < count; i++) {
        StcDvec point = stc_instance_to_world(instance, stc_widen(points[i]));
        for (uint32_t k = 0; k < 3; k++) {
            lua_pushnumber(L, point.raw[k]);
            lua_rawseti(L, -2, 3 * i + k + 1);
        }
    }
}

static void set_rod(lua_State *L, const StcRod *rod, float half_height) {
    set_number(L, "radius", rod->radius);
    set_number(L, "height", 2 * half_height);
    stc_set_vec_field(L, "center", rod->center);
    set_orientation_field(L, rod->orientation);
}

static void set_hull(lua_State *L, const StcInstance *instance) {
    const StcHull *hull = instance->geometry;
    stc_push_points(L, instance, stc_hull_vertices(hull), hull->vertex_count);
    lua_setfield(L, -2, "points");
}

void stc_push_params(lua_State *L, const StcShape *shape) {
    if (stc_is_surface(shape)) {
        stc_push_surface_params(L, shape);
        return;
    }
    lua_createtable(L, 0, 4);
    switch (shape->type) {
    case STC_SPHERE:
        set_number(L, "radius", shape->sphere.radius);
        stc_set_vec_field(L, "center", shape->sphere.center);
        break;
    case STC_AABB:
        stc_set_vec_field(L, "min", shape->aabb.min);
        stc_set_vec_field(L, "max", shape->aabb.max);
        break;
    case STC_PLANE:
        stc_set_vec_field(L, "normal", shape->plane.normal);
        stc_set_vec_field(L, "point", shape->plane.point);
        lua_pushboolean(L, shape->plane.solid);
        lua_setfield(L, -2, "solid");
        break;
    case STC_OBB:
        stc_set_vec_field(L, "half_extents", shape->obb.half_extents);
        stc_set_vec_field(L, "center", shape->obb.center);
        set_orientation_field(L, stc_orientation_of_axes(shape->obb.axes));
        break;
    case STC_CAPSULE:
        set_rod(L, &shape->rod, shape->rod.half_length + shape->rod.radius);
        break;
    case STC_CYLINDER:
    case STC_CONE:
        set_rod(L, &shape->rod, shape->rod.half_length);
        break;
    case STC_HULL:
        set_hull(L, &shape->instance);
        break;
    default:
        break;
    }
}
