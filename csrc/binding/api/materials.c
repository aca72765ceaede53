/* Triangles come in long runs of one material. So a mesh keeps a list of each run's material, whose item 0 is a block
 * of the triangles that the runs begin with. */
#include "binding/api/materials.h"

#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "shape/mesh.h"

static bool is_material(lua_State *L, int index) {
    int type = lua_type(L, index);
    return type == LUA_TSTRING || (type == LUA_TNUMBER && isfinite(lua_tonumber(L, index)));
}

void stc_push_material_field(lua_State *L) {
    if (lua_getfield(L, 1, "material") == LUA_TNIL || is_material(L, -1)) return;
    stc_raise_expected(L, -1, "field 'material'", "a string or a finite number");
}

static void check_listed_material(lua_State *L, uint32_t triangle) {
    int item = lua_gettop(L);
    if (is_material(L, item) || (lua_isboolean(L, item) && !lua_toboolean(L, item))) return;
    const char *what = lua_pushfstring(L, "field 'materials[%d]'", (int)triangle + 1);
    stc_raise_expected(L, item, what, "a string, a finite number or false");
}

void stc_push_materials_field(lua_State *L, uint32_t triangle_count) {
    if (lua_getfield(L, 1, "materials") == LUA_TNIL) return;
    int list = lua_gettop(L), runs = list + 1, starts = list + 2, previous = list + 3;
    uint32_t length = stc_read_list(L, list, "field 'materials'", STC_MAX_MESH_TRIANGLES), run_count = 0;
    if (length != triangle_count) {
        stc_raise(L, "field 'materials' must hold one for each of the %d triangles, got %d", (int)triangle_count,
                  (int)length);
    }
    lua_newtable(L);
    lua_newtable(L);
    lua_pushnil(L);
    for (uint32_t triangle = 0; triangle < triangle_count; triangle++, lua_settop(L, previous)) {
        if (lua_rawgeti(L, list, triangle + 1) != LUA_TNIL && lua_rawequal(L, -1, previous)) continue;
        check_listed_material(L, triangle);
        lua_copy(L, -1, previous);
        lua_rawseti(L, runs, ++run_count);
        lua_pushinteger(L, triangle);
        lua_rawseti(L, starts, run_count);
    }
    uint32_t *block = stc_new_userdata(L, run_count * sizeof *block, 0);
    lua_rawseti(L, runs, 0);
    for (uint32_t run = 0; run < run_count; run++, lua_pop(L, 1)) {
        (void)lua_rawgeti(L, starts, run + 1);
        block[run] = (uint32_t)lua_tointeger(L, -1);
    }
    lua_settop(L, runs);
    lua_remove(L, list);
}

void stc_push_triangle_material(lua_State *L, int payload, uint32_t triangle) {
    if (stc_get_value(L, payload, STC_GEOMETRY_MATERIALS) == LUA_TNIL) {
        lua_pushboolean(L, false);
    } else {
        (void)lua_rawgeti(L, -1, 0);
        const uint32_t *starts = lua_touserdata(L, -1);
        uint32_t begun = 1, high = (uint32_t)(lua_rawlen(L, -1) / sizeof *starts);
        lua_pop(L, 1);
        while (begun < high) {
            uint32_t middle = begun + (high - begun) / 2;
            if (starts[middle] <= triangle) {
                begun = middle + 1;
            } else {
                high = middle;
            }
        }
        (void)lua_rawgeti(L, -1, begun);
    }
    lua_remove(L, -2);
}

void stc_set_materials_field(lua_State *L, int payload, uint32_t triangle_count) {
    bool has_any = stc_get_value(L, payload, STC_GEOMETRY_MATERIALS) != LUA_TNIL;
    lua_pop(L, 1);
    if (!has_any) return;
    lua_createtable(L, (int)triangle_count, 0);
    for (uint32_t triangle = 0; triangle < triangle_count; triangle++) {
        stc_push_triangle_material(L, payload, triangle);
        lua_rawseti(L, -2, triangle + 1);
    }
    lua_setfield(L, -2, "materials");
}
