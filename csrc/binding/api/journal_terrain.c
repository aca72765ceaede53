/* Terrain as plain bytes, so that a recorder can keep a copy and find what has been edited: a heightfield's heights as
 * float32, row by row. */
#include "binding/api/constructors.h"
#include "binding/api/journal.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "shape/heightfield.h"

#include <string.h>

enum { TERRAIN_RUN_SIZE = 4096 };

static bool is_terrain(const StcShape *shape) { return shape->type == STC_HEIGHTFIELD; }

/* Argument 1. Pushes what keeps its geometry alive, since a finalizer may give the shape another. */
static StcShape read_terrain_shape(lua_State *L) {
    const char *what = "argument 'shape'";
    StcShape shape = stc_read_shape(L, 1, what)->shape;
    if (!is_terrain(&shape)) stc_raise_expected(L, 1, what, "a grid or a heightfield");
    stc_get_value(L, 1, STC_SHAPE_PAYLOAD);
    return shape;
}

/* core.get_terrain(shape) -> what its copies share, and a number that changes with each edit; or nothing */
int stc_l_get_terrain(lua_State *L) {
    if (!is_terrain(&stc_read_shape(L, 1, "argument 'shape'")->shape)) return 0;
    read_terrain_shape(L);
    lua_pushnumber(L, 0);
    return 2;
}

/* core.get_terrain_params(shape) -> { origin, basis, size }. Sample (x, z), from 0, lies at origin + basis * (x,
 * height, z). */
int stc_l_get_terrain_params(lua_State *L) {
    StcShape shape = read_terrain_shape(L);
    const StcHeightfield *field = shape.instance.geometry;
    lua_newtable(L);
    stc_set_vec_field(L, "origin", shape.instance.origin);
    lua_createtable(L, 3, 0);
    for (int k = 0; k < 3; k++) {
        stc_push_array(L, shape.instance.basis[k].raw, 3);
        lua_rawseti(L, -2, k + 1);
    }
    lua_setfield(L, -2, "basis");
    stc_set_vec_field(L, "size", stc_vec3((float)field->columns, 1, (float)field->rows));
    return 1;
}

/* core.read_terrain(shape, runs) -> by their number, those runs of its bytes that are not as in that list */
int stc_l_read_terrain(lua_State *L) {
    enum { RUNS = 2, CHANGED = 4 };
    lua_settop(L, RUNS);
    StcShape shape = read_terrain_shape(L);
    if (lua_type(L, RUNS) != LUA_TTABLE) stc_raise_expected(L, RUNS, "argument 'runs'", "a table");
    lua_newtable(L);
    const StcHeightfield *field = shape.instance.geometry;
    const char *bytes = (const char *)stc_heights(field);
    size_t total = (size_t)field->columns * field->rows * sizeof(float);
    for (size_t at = 0; at < total; at += TERRAIN_RUN_SIZE, lua_settop(L, CHANGED)) {
        size_t size = total - at < TERRAIN_RUN_SIZE ? total - at : TERRAIN_RUN_SIZE;
        lua_Integer run = (lua_Integer)(at / TERRAIN_RUN_SIZE) + 1;
        bool is_known = lua_rawgeti(L, RUNS, run) == LUA_TSTRING && lua_rawlen(L, -1) == size;
        if (is_known && memcmp(lua_tostring(L, -1), bytes + at, size) == 0) continue;
        lua_pushlstring(L, bytes + at, size);
        lua_rawseti(L, CHANGED, run);
    }
    return 1;
}
