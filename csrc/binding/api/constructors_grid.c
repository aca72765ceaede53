/* stc.grid, and its get_params. */
#include "binding/api/constructors.h"
#include "binding/object/body_parts.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/scratch.h"
#include "shape/grid.h"

#include <string.h>

static void read_grid_size(lua_State *L, int32_t size[3]) {
    double counts[3];
    stc_require_field(L, "size");
    stc_read_numbers(L, -1, "field 'size'", 3, counts);
    for (int k = 0; k < 3; k++, lua_pop(L, 2)) {
        const char *what = lua_pushfstring(L, "the %c of field 'size'", "xyz"[k]);
        lua_pushnumber(L, counts[k]);
        size[k] = (int32_t)stc_read_whole(L, lua_gettop(L), what, 1, STC_MAX_GRID_SIDE);
    }
    if (counts[0] * counts[1] * counts[2] > STC_MAX_GRID_CELLS) {
        stc_raise(L, "field 'size' must make at most %d cells, got %d by %d by %d", STC_MAX_GRID_CELLS, (int)size[0],
                  (int)size[1], (int)size[2]);
    }
}

static vec3s read_cell_size(lua_State *L) {
    const char *what = "field 'cell_size'";
    if (!stc_push_field(L, 1, "cell_size")) return glms_vec3_one();
    vec3s size = lua_type(L, -1) == LUA_TNUMBER ? glms_vec3_broadcast(stc_read_size(L, -1, what))
                                                : stc_read_extents(L, -1, what);
    if (glms_vec3_min(size) == 0) stc_raise(L, "%s must be above 0 along every axis", what);
    return size;
}

static void read_palette(lua_State *L, StcBox palette[STC_CELL_VALUES]) {
    const StcBox whole = {.max = {{1, 1, 1}}};
    for (int value = 0; value < STC_CELL_VALUES; value++) palette[value] = whole;
    if (!stc_push_field(L, 1, "palette")) return;
    int table = lua_gettop(L), key = table + 1, form = table + 2;
    if (!lua_istable(L, table)) stc_raise_expected(L, table, "field 'palette'", "a table from cell values to stc.aabb");
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        int value = (int)stc_read_whole(L, key, "each key of field 'palette'", 1, STC_CELL_VALUES - 1);
        const StcShapeObject *object = stc_to_shape(L, form);
        if (!object || object->shape.type != STC_AABB)
            stc_raise_expected(L, form, lua_pushfstring(L, "field 'palette[%d]'", value), "an stc.aabb");
        palette[value] = object->shape.aabb;
        if (!stc_box_holds(&whole, &palette[value]))
            stc_raise(L, "field 'palette[%d]' must lie within the unit cube, from 0, 0, 0 to 1, 1, 1", value);
    }
}

static void read_listed_cells(lua_State *L, int list, uint8_t *cells, uint32_t count) {
    (void)stc_read_long_list(L, list, "field 'cells'", count);
    for (uint32_t i = 0; i < count; i++, lua_pop(L, 1)) {
        /* Millions of numbers pass here, so only a bad one gets a label. */
        double value = lua_rawgeti(L, list, i + 1) == LUA_TNUMBER ? lua_tonumber(L, -1) : -1;
        cells[i] = (uint8_t)stc_clamp(value, 0, STC_CELL_VALUES - 1);
        if (cells[i] == value) continue;
        int item = lua_gettop(L);
        stc_raise_expected(L, item, lua_pushfstring(L, "field 'cells[%d]'", (int)i + 1),
                           "a whole number from 0 to 255");
    }
}

/* Pushes them, or nil. */
static void check_cells(lua_State *L, const int32_t size[3]) {
    int type = lua_getfield(L, 1, "cells"), count = size[0] * size[1] * size[2];
    if (type == LUA_TNIL) return;
    if (type != LUA_TSTRING && type != LUA_TTABLE) stc_raise_expected(L, -1, "field 'cells'", "a list or a string");
    size_t length = (size_t)lua_rawlen(L, -1);
    if (length == (size_t)count) return;
    stc_raise(L, "field 'cells' must hold one value for each of the %d by %d by %d = %d cells, got %d", (int)size[0],
              (int)size[1], (int)size[2], count, (int)stc_min((double)length, INT32_MAX));
}

int stc_l_grid(lua_State *L) {
    static const char *const fields[] = {"size", "cell_size", "origin", "basis", "cells", "palette", STC_SHAPE_FIELDS};
    stc_begin_shape(L, fields);
    int32_t size[3];
    StcBox palette[STC_CELL_VALUES];
    read_grid_size(L, size);
    StcShape shape = {.type = STC_GRID, .instance = stc_read_instance(L, read_cell_size(L))};
    shape.instance.solid = true;
    read_palette(L, palette);
    check_cells(L, size);
    int cells = lua_gettop(L);
    StcAllocator *scratch = stc_push_scratch(L);
    StcGrid *grid = stc_begin_grid(scratch, size, palette);
    if (!grid) stc_raise_out_of_memory(L);
    uint8_t *values = (uint8_t *)stc_grid_cells(grid);
    if (lua_istable(L, cells)) {
        read_listed_cells(L, cells, values, stc_cell_count(grid));
    } else if (!lua_isnil(L, cells)) {
        memcpy(values, lua_tostring(L, cells), stc_cell_count(grid));
    }
    stc_finish_grid(grid);
    shape.instance.geometry = grid;
    stc_push_new_users(L);
    return stc_finish_instance(L, &shape, stc_grid_size(grid), scratch);
}

static void set_palette(lua_State *L, const StcGrid *grid) {
    if (grid->form_count == 1) return;
    lua_newtable(L);
    for (int value = 1; value < STC_CELL_VALUES; value++) {
        if (grid->form_of[value] == 0) continue;
        stc_push_shape(L, &(StcShape){STC_AABB, .aabb = *stc_form_of(grid, (uint8_t)value)});
        lua_rawseti(L, -2, value);
    }
    lua_setfield(L, -2, "palette");
}

void stc_set_grid_params(lua_State *L, const StcInstance *instance) {
    const StcGrid *grid = instance->geometry;
    lua_createtable(L, 3, 0);
    for (int k = 0; k < 3; k++) {
        lua_pushinteger(L, grid->size[k]);
        lua_rawseti(L, -2, k + 1);
    }
    lua_setfield(L, -2, "size");
    stc_set_vec_field(L, "cell_size", stc_to_float(stc_set_instance_fields(L, instance, instance->basis[1].y < 0)));
    lua_pushlstring(L, (const char *)stc_grid_cells(grid), stc_cell_count(grid));
    lua_setfield(L, -2, "cells");
    set_palette(L, grid);
}
