/* The methods of a shape. */
#include "binding/api/constructors.h"
#include "binding/api/edits.h"
#include "binding/api/materials.h"
#include "binding/api/methods.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/tables.h"
#include "binding/script/script_shapes.h"
#include "shape/grid.h"
#include "shape/mesh.h"

static StcShapeObject *self_shape(lua_State *L) {
    StcShapeObject *object = stc_to_shape(L, 1);
    if (!object) stc_raise_bad_self(L, "a shape");
    return object;
}

static int l_shape_get_type(lua_State *L) {
    lua_pushinteger(L, self_shape(L)->shape.type);
    return 1;
}

static int l_shape_get_name(lua_State *L) {
    self_shape(L);
    stc_get_value(L, 1, STC_SHAPE_NAME);
    return 1;
}

static uint32_t count_mesh_triangles(const StcShape *mesh) {
    return ((const StcMesh *)mesh->instance.geometry)->triangle_count;
}

static int l_get_material(lua_State *L) {
    const StcShape *shape = &self_shape(L)->shape;
    if (!lua_isnoneornil(L, 2) && shape->type == STC_GRID) {
        const StcGrid *grid = shape->instance.geometry;
        lua_pushinteger(L,
                        stc_grid_cells(grid)[stc_read_whole(L, 2, "argument 'triangle'", 1, stc_cell_count(grid)) - 1]);
        return 1;
    }
    if (!lua_isnoneornil(L, 2)) {
        bool is_mesh = shape->type == STC_MESH;
        uint32_t triangle =
            stc_read_whole(L, 2, "argument 'triangle'", 1, is_mesh ? count_mesh_triangles(shape) : INT32_MAX);
        if (is_mesh) {
            stc_get_value(L, 1, STC_SHAPE_PAYLOAD);
            stc_push_triangle_material(L, lua_gettop(L), triangle - 1);
            if (lua_toboolean(L, -1)) return 1;
        }
    }
    stc_get_value(L, 1, STC_SHAPE_MATERIAL);
    return 1;
}

static int l_get_params(lua_State *L) {
    enum { PAYLOAD = 2, MATERIAL };
    StcShape shape = self_shape(L)->shape;
    lua_settop(L, 1);
    stc_get_value(L, 1, STC_SHAPE_PAYLOAD);
    stc_get_value(L, 1, STC_SHAPE_MATERIAL);
    if (stc_is_scripted(&shape)) {
        stc_push_copy(L, PAYLOAD, true);
    } else {
        stc_push_params(L, &shape);
        if (shape.type == STC_MESH) stc_set_materials_field(L, PAYLOAD, count_mesh_triangles(&shape));
        lua_pushvalue(L, MATERIAL);
        lua_setfield(L, -2, "material");
    }
    stc_get_value(L, 1, STC_SHAPE_NAME);
    lua_setfield(L, -2, "name");
    return 1;
}

static int l_get_transformed_copy(lua_State *L) {
    const StcShape *local = &self_shape(L)->shape;
    StcTransform transform = stc_read_transform(L, 2);
    if (stc_is_scripted(local)) {
        stc_push_transformed_scripted(L, 1, &transform);
        return 1;
    }
    StcShape copy;
    stc_shape_transform(local, NULL, &transform, &copy);
    stc_push_shape_like(L, &copy, 1);
    return 1;
}

static void check_unused(lua_State *L, const StcShapeObject *object) {
    if (object->used) stc_raise(L, "a body has used this shape, so it cannot change (see set_shape_transform)");
}

static int l_apply_transform(lua_State *L) {
    StcShapeObject *self = self_shape(L);
    const StcShape *local = &stc_read_shape(L, 2, "argument 'local_shape'")->shape;
    StcTransform transform = stc_read_transform(L, 3);
    if (local->type != self->shape.type) {
        const char *own = stc_push_shape_type_name(L, self->shape.type),
                   *other = stc_push_shape_type_name(L, local->type);
        stc_raise(L, "argument 'local_shape' must have the same type, %s, got %s", own, other);
    }
    check_unused(L, self);
    if (stc_is_scripted(local)) {
        stc_push_transformed_scripted(L, 2, &transform);
        check_unused(L, self);
    } else {
        stc_shape_transform(local, NULL, &transform, &self->shape);
        lua_pushvalue(L, 2);
    }
    for (int value = STC_SHAPE_PAYLOAD; value <= STC_SHAPE_MATERIAL; value++) {
        stc_get_value(L, -1, value);
        stc_set_value(L, 1, value);
    }
    return stc_return_self(L);
}

static int l_shape_tostring(lua_State *L) {
    StcShapeObject *self = self_shape(L);
    const char *type = stc_push_shape_type_name(L, self->shape.type);
    if (stc_get_value(L, 1, STC_SHAPE_NAME) == LUA_TNIL) {
        lua_pushfstring(L, "stc.Shape %s: %p", type, (void *)self);
    } else {
        lua_pushfstring(L, "stc.Shape %s %s: %p", type, stc_describe(L, -1), (void *)self);
    }
    return 1;
}

const luaL_Reg stc_shape_methods[] = {
    {"get_type", l_shape_get_type},
    {"get_name", l_shape_get_name},
    {"get_params", l_get_params},
    {"get_transformed_copy", l_get_transformed_copy},
    {"apply_transform", l_apply_transform},
    {"get_material", l_get_material},
    {"get_cell", stc_l_get_cell},
    {"set_cell", stc_l_set_cell},
    {"fill", stc_l_fill},
    {"locate", stc_l_locate},
    {"get_height", stc_l_get_height},
    {"set_height", stc_l_set_height},
    {"is_hole", stc_l_is_hole},
    {"set_hole", stc_l_set_hole},
    {NULL, NULL},
};

const luaL_Reg stc_shape_metamethods[] = {{"__tostring", l_shape_tostring}, {NULL, NULL}};
