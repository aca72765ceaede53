#include "binding/api/edits.h"

#include "binding/api/constructors.h"
#include "binding/object/body_parts.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "binding/script/script_shapes.h"
#include "shape/grid.h"
#include "shape/heightfield.h"

/* The geometry of argument 1. The other arguments are plain values, so no script runs that could exchange it. */
static void *self_geometry(lua_State *L, uint32_t type) {
    const StcShapeObject *object = stc_to_shape(L, 1);
    if (!object) stc_raise_bad_self(L, type == STC_GRID ? "a grid" : "a heightfield");
    if (object->shape.type != type) {
        stc_raise(L, "only a %s has this method, and the shape's type is %s", stc_shape_type_name(type),
                  stc_push_shape_type_name(L, object->shape.type));
    }
    return (void *)object->shape.instance.geometry;
}

static void *self_geometry_to_edit(lua_State *L, uint32_t type) {
    void *geometry = self_geometry(L, type);
    const StcRuntime *runtime = stc_runtime(L);
    stc_check_open(L, runtime);
    if (runtime->lock > 0)
        stc_raise(L, "cannot edit a shape while a filter or a function of a script-defined shape runs");
    return geometry;
}

static int finish_edit(lua_State *L, bool changed, bool bounds_too) {
    if (changed) stc_tell_users_of_edit(L, 1, bounds_too);
    return stc_return_self(L);
}

static const char *const cell_arguments[][3] = {{"argument 'i'", "argument 'j'", "argument 'k'"},
                                                {"argument 'i1'", "argument 'j1'", "argument 'k1'"},
                                                {"argument 'i2'", "argument 'j2'", "argument 'k2'"}};

static StcCell read_cell(lua_State *L, int first, const StcGrid *grid, const char *const names[3]) {
    StcCell cell;
    for (int k = 0; k < 3; k++)
        cell.at[k] = (int32_t)stc_read_whole(L, first + k, names[k], 1, (uint32_t)grid->size[k]) - 1;
    return cell;
}

static uint8_t read_cell_value(lua_State *L, int index) {
    return (uint8_t)stc_read_whole(L, index, "argument 'value'", 0, STC_CELL_VALUES - 1);
}

int stc_l_get_cell(lua_State *L) {
    const StcGrid *grid = self_geometry(L, STC_GRID);
    StcCell cell;
    for (int k = 0; k < 3; k++) {
        double number = stc_read_finite(L, 2 + k, cell_arguments[0][k]);
        if (number != floor(number)) stc_raise_expected(L, 2 + k, cell_arguments[0][k], "a whole number");
        cell.at[k] = (int32_t)stc_clamp(number - 1, -1, STC_MAX_GRID_SIDE);
    }
    lua_pushinteger(L, stc_cell_value(grid, cell));
    return 1;
}

int stc_l_set_cell(lua_State *L) {
    StcGrid *grid = self_geometry_to_edit(L, STC_GRID);
    StcCell cell = read_cell(L, 2, grid, cell_arguments[0]);
    return finish_edit(L, stc_fill_grid(grid, &(StcCellRange){cell, cell}, read_cell_value(L, 5)), false);
}

int stc_l_fill(lua_State *L) {
    StcGrid *grid = self_geometry_to_edit(L, STC_GRID);
    StcCellRange range;
    range.low = read_cell(L, 2, grid, cell_arguments[1]);
    range.high = read_cell(L, 5, grid, cell_arguments[2]);
    for (int k = 0; k < 3; k++) {
        if (range.low.at[k] > range.high.at[k]) STC_SWAP(int32_t, range.low.at[k], range.high.at[k]);
    }
    return finish_edit(L, stc_fill_grid(grid, &range, read_cell_value(L, 8)), false);
}

int stc_l_locate(lua_State *L) {
    const StcGrid *grid = self_geometry(L, STC_GRID);
    StcCell cell = stc_cell_of_index(grid, stc_read_whole(L, 2, "argument 'index'", 1, stc_cell_count(grid)) - 1);
    for (int k = 0; k < 3; k++) lua_pushinteger(L, cell.at[k] + 1);
    return 3;
}

typedef struct {
    uint32_t x, z;
} FieldPlace;

/* There is one cell fewer than samples each way. */
static FieldPlace read_field_place(lua_State *L, const StcHeightfield *field, bool is_cell) {
    uint32_t row = stc_read_whole(L, 2, "argument 'row'", 1, field->rows - is_cell);
    return (FieldPlace){stc_read_whole(L, 3, "argument 'column'", 1, field->columns - is_cell) - 1, row - 1};
}

int stc_l_get_height(lua_State *L) {
    const StcHeightfield *field = self_geometry(L, STC_HEIGHTFIELD);
    FieldPlace sample = read_field_place(L, field, false);
    lua_pushnumber(L, stc_heights(field)[sample.z * field->columns + sample.x]);
    return 1;
}

int stc_l_set_height(lua_State *L) {
    StcHeightfield *field = self_geometry_to_edit(L, STC_HEIGHTFIELD);
    FieldPlace sample = read_field_place(L, field, false);
    return finish_edit(L, stc_set_height(field, sample.x, sample.z, stc_read_coordinate(L, 4, "argument 'y'")), true);
}

int stc_l_is_hole(lua_State *L) {
    const StcHeightfield *field = self_geometry(L, STC_HEIGHTFIELD);
    FieldPlace cell = read_field_place(L, field, true);
    lua_pushboolean(L, stc_is_hole(field, cell.x, cell.z));
    return 1;
}

int stc_l_set_hole(lua_State *L) {
    StcHeightfield *field = self_geometry_to_edit(L, STC_HEIGHTFIELD);
    FieldPlace cell = read_field_place(L, field, true);
    return finish_edit(L, stc_set_hole(field, cell.x, cell.z, stc_read_boolean(L, 4, "argument 'on'")), false);
}
