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

/* A group carries only the vertices that it uses, so that many groups cost no more than one. */
static void push_groups(lua_State *L, StcAllocator *scratch, const StcObj *obj) {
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
        lua_createtable(L, 0, 3);
        lua_pushlstring(L, obj->names.items + group->name_start, group->name_length);
        lua_setfield(L, -2, "name");
        set_vertices(L, obj, used, count);
        set_indices(L, obj, group->first, group->end, numbers);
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
        lua_createtable(L, 0, 2);
        set_vertices(L, &obj, NULL, obj.vertices.count);
        set_indices(L, &obj, 0, obj.indices.count, NULL);
        push_groups(L, scratch, &obj);
    } else {
        if (error.out_of_memory) stc_raise_out_of_memory(L);
        lua_pushnil(L);
        lua_pushfstring(L, "%s:%d: %s", lua_tostring(L, 2), (int)error.line, error.cause);
    }
    stc_clear_scratch(scratch);
    return 2;
}
