/* Terrain as plain bytes, so that a recorder can keep a copy and find what has been edited. Those of a grid are its
 * cells. Those of a heightfield are its heights as float32, row by row, and then a bit for each cell that is a hole. */
#include "binding/api/constructors.h"
#include "binding/api/journal.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "shape/grid.h"
#include "shape/heightfield.h"

#include <string.h>

enum { TERRAIN_RUN_SIZE = 4096 };

typedef struct {
    const uint8_t *first, *second; /* they lie apart, and count as one after the other */
    size_t first_size, size;
    uint64_t edits;
} TerrainBytes;

static TerrainBytes bytes_of_terrain(const StcShape *shape) {
    if (shape->type == STC_GRID) {
        const StcGrid *grid = shape->instance.geometry;
        return (TerrainBytes){stc_grid_cells(grid), stc_grid_cells(grid), stc_cell_count(grid), stc_cell_count(grid),
                              grid->edits};
    }
    const StcHeightfield *field = shape->instance.geometry;
    size_t heights = (size_t)field->columns * field->rows * sizeof(float);
    return (TerrainBytes){(const uint8_t *)stc_heights(field), stc_hole_bits(field), heights,
                          heights + stc_hole_bytes(field), field->edits};
}

/* Returns its size. */
static size_t copy_terrain_run(const TerrainBytes *bytes, size_t at, char run[TERRAIN_RUN_SIZE]) {
    size_t end = at + TERRAIN_RUN_SIZE < bytes->size ? at + TERRAIN_RUN_SIZE : bytes->size;
    size_t seam = bytes->first_size < at ? at : bytes->first_size < end ? bytes->first_size : end;
    if (at < seam) memcpy(run, bytes->first + at, seam - at);
    if (seam < end) memcpy(run + (seam - at), bytes->second + (seam - bytes->first_size), end - seam);
    return end - at;
}

/* Argument 1. Pushes what keeps its geometry alive, since a finalizer may give the shape another. */
static StcShape read_terrain_shape(lua_State *L) {
    const char *what = "argument 'shape'";
    StcShape shape = stc_read_shape(L, 1, what)->shape;
    if (!stc_is_editable(&shape)) stc_raise_expected(L, 1, what, "a grid or a heightfield");
    stc_get_value(L, 1, STC_SHAPE_PAYLOAD);
    return shape;
}

/* core.get_terrain(shape) -> what its copies share, and a number that changes with each edit; or nothing */
int stc_l_get_terrain(lua_State *L) {
    if (!stc_is_editable(&stc_read_shape(L, 1, "argument 'shape'")->shape)) return 0;
    StcShape shape = read_terrain_shape(L);
    lua_pushnumber(L, (double)bytes_of_terrain(&shape).edits);
    return 2;
}

static void push_vec_list(lua_State *L, const vec3s *vectors, int count) {
    lua_createtable(L, count + 1, 0);
    for (int i = 0; i < count; i++) {
        stc_push_array(L, vectors[i].raw, 3);
        lua_rawseti(L, -2, i + 1);
    }
}

static void set_grid_layout(lua_State *L, const StcGrid *grid) {
    stc_set_vec_field(L, "size", stc_vec3((float)grid->size[0], (float)grid->size[1], (float)grid->size[2]));
    lua_newtable(L);
    for (int value = 1, count = 0; value < STC_CELL_VALUES; value++) {
        if (stc_is_full(grid, (uint8_t)value)) continue;
        const StcBox *form = stc_form_of(grid, (uint8_t)value);
        push_vec_list(L, (vec3s[]){form->min, form->max}, 2);
        lua_pushinteger(L, value);
        lua_rawseti(L, -2, 3);
        count++;
        lua_rawseti(L, -2, count);
    }
    lua_setfield(L, -2, "palette");
}

/* core.get_terrain_params(shape) -> { origin, basis, size }, in cells or samples. A grid adds `palette`, a list of
 * { min, max, value }, and a heightfield `solid`. Unlike get_params, it copies no cells or heights. */
int stc_l_get_terrain_params(lua_State *L) {
    StcShape shape = read_terrain_shape(L);
    lua_newtable(L);
    stc_set_vec_field(L, "origin", shape.instance.origin);
    push_vec_list(L, shape.instance.basis, 3);
    lua_setfield(L, -2, "basis");
    if (shape.type == STC_GRID) {
        set_grid_layout(L, shape.instance.geometry);
        return 1;
    }
    const StcHeightfield *field = shape.instance.geometry;
    stc_set_vec_field(L, "size", stc_vec3((float)field->columns, 1, (float)field->rows));
    lua_pushboolean(L, shape.instance.solid);
    lua_setfield(L, -2, "solid");
    return 1;
}

/* core.read_terrain(shape, runs) -> by their number, those runs of its bytes that are not as in that list */
int stc_l_read_terrain(lua_State *L) {
    enum { RUNS = 2, CHANGED = 4 };
    lua_settop(L, RUNS);
    StcShape shape = read_terrain_shape(L);
    if (lua_type(L, RUNS) != LUA_TTABLE) stc_raise_expected(L, RUNS, "argument 'runs'", "a table");
    lua_newtable(L);
    TerrainBytes bytes = bytes_of_terrain(&shape);
    char run[TERRAIN_RUN_SIZE];
    for (size_t at = 0; at < bytes.size; at += TERRAIN_RUN_SIZE, lua_settop(L, CHANGED)) {
        size_t size = copy_terrain_run(&bytes, at, run);
        lua_Integer number = (lua_Integer)(at / TERRAIN_RUN_SIZE) + 1;
        bool is_known = lua_rawgeti(L, RUNS, number) == LUA_TSTRING && lua_rawlen(L, -1) == size;
        if (is_known && memcmp(lua_tostring(L, -1), run, size) == 0) continue;
        lua_pushlstring(L, run, size);
        lua_rawseti(L, CHANGED, number);
    }
    return 1;
}
