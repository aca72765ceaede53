#include "binding/api/obj.h"

#include "binding/runtime/arguments.h"
#include "binding/runtime/scratch.h"
#include "obj/obj.h"

#include <string.h>

/* Sets `vertices` of the table on top to the chosen vertices, or without a choice, to the first `count`. */
static void set_vertices(lua_State *L, const StcObj *obj, const uint32_t *chosen, uint32_t count) {
    lua_createtable(L, (int)(3 * count), 0);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < 3; k++) {
            lua_pushnumber(L, obj->vertices.items[chosen ? chosen[i] : i].raw[k]);
            lua_rawseti(L, -2, 3 * i + k + 1);
        }
    }
    lua_setfield(L, -2, "vertices");
}

/* `numbers` gives each vertex's number in Lua, where that is not its place in the file. */
static void set_indices(lua_State *L, const StcObj *obj, uint32_t first, uint32_t end, const uint32_t *numbers) {
    lua_createtable(L, (int)(end - first), 0);
    for (uint32_t i = first; i < end; i++) {
        uint32_t vertex = obj->indices.items[i];
        lua_pushinteger(L, numbers ? numbers[vertex] : vertex + 1);
        lua_rawseti(L, -2, i - first + 1);
    }
    lua_setfield(L, -2, "indices");
}

static bool has_usemtl(const StcObj *obj) { return obj->materials.count > 1; }

static void set_obj_materials(lua_State *L, const StcObj *obj) {
    lua_createtable(L, (int)(obj->indices.count / 3), 0);
    lua_Integer count = 0;
    for (uint32_t m = 0; m < obj->materials.count; m++, lua_pop(L, 1)) {
        const StcObjMaterial *material = &obj->materials.items[m];
        if (material->name_length == 0) {
            lua_pushboolean(L, false);
        } else {
            lua_pushlstring(L, obj->material_names.items + material->name_start, material->name_length);
        }
        for (uint32_t i = 0; i < material->triangle_count; i++) {
            lua_pushvalue(L, -1);
            lua_rawseti(L, -3, ++count);
        }
    }
    lua_setfield(L, -2, "materials");
}

/* The model's strings, so that a long name is not made again for each group. */
static void set_group_materials(lua_State *L, int model, const StcObjGroup *group) {
    lua_createtable(L, (int)((group->end - group->first) / 3), 0);
    (void)lua_getfield(L, model, "materials");
    for (uint32_t i = group->first / 3; i < group->end / 3; i++) {
        (void)lua_rawgeti(L, -1, i + 1);
        lua_rawseti(L, -3, i - group->first / 3 + 1);
    }
    lua_pop(L, 1);
    lua_setfield(L, -2, "materials");
}

/* The model is on top. A group carries only the vertices that it uses, so that many groups cost no more than one. */
static void push_groups(lua_State *L, StcAllocator *scratch, const StcObj *obj) {
    int model = lua_gettop(L);
    lua_createtable(L, (int)obj->groups.count, 0);
    if (obj->groups.count == 0) return;
    uint32_t *used = stc_allocate_or_raise(L, scratch, obj->vertices.count, sizeof *used);
    uint32_t *numbers = stc_allocate_or_raise(L, scratch, obj->vertices.count, sizeof *numbers);
    memset(numbers, 0, obj->vertices.count * sizeof *numbers);

    for (uint32_t g = 0; g < obj->groups.count; g++) {
        const StcObjGroup *group = &obj->groups.items[g];
        uint32_t count = 0;
        for (uint32_t i = group->first; i < group->end; i++) {
            uint32_t vertex = obj->indices.items[i];
            if (numbers[vertex]) continue;
            used[count++] = vertex;
            numbers[vertex] = count;
        }
        lua_createtable(L, 0, 4);
        lua_pushlstring(L, obj->names.items + group->name_start, group->name_length);
        lua_setfield(L, -2, "name");
        set_vertices(L, obj, used, count);
        set_indices(L, obj, group->first, group->end, numbers);
        if (has_usemtl(obj)) set_group_materials(L, model, group);
        lua_rawseti(L, -2, g + 1);
        for (uint32_t i = 0; i < count; i++) numbers[used[i]] = 0;
    }
}

int stc_l_parse_obj(lua_State *L) {
    stc_check_string(L, 1, "argument 'text'");
    stc_check_string(L, 2, "argument 'file_name'");
    size_t length = 0;
    const char *text = lua_tolstring(L, 1, &length);
    StcAllocator *scratch = stc_push_scratch(L);

    StcObj obj;
    StcObjError error;
    if (stc_obj_parse(scratch, text, length, &obj, &error)) {
        lua_createtable(L, 0, 3);
        set_vertices(L, &obj, NULL, obj.vertices.count);
        set_indices(L, &obj, 0, obj.indices.count, NULL);
        if (has_usemtl(&obj)) set_obj_materials(L, &obj);
        push_groups(L, scratch, &obj);
    } else {
        if (error.out_of_memory) stc_raise_out_of_memory(L);
        lua_pushnil(L);
        lua_pushfstring(L, "%s:%d: %s", lua_tostring(L, 2), (int)error.line, error.cause);
    }
    stc_clear_scratch(scratch);
    return 2;
}
