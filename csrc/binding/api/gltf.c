#include "binding/api/gltf.h"

#include "binding/runtime/arguments.h"
#include "binding/runtime/scratch.h"
#include "binding/runtime/tables.h"
#include "gltf/gltf.h"
#include "shape/mesh.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The stack of parse_gltf. The two caches go by the model's numbers. */
enum { GLTF_BYTES = 1, GLTF_FILES, GLTF_SCRATCH, GLTF_MATERIAL_CACHE, GLTF_MESH_CACHE, GLTF_MODEL, GLTF_NODE_LIST };

static void push_json_string(lua_State *L, StcAllocator *scratch, const StcJson *string) {
    if (!memchr(string->text, '\\', string->length)) {
        lua_pushlstring(L, string->text, string->length);
        return;
    }
    char *plain = stc_allocate_or_raise(L, scratch, string->length, 1);
    lua_pushlstring(L, plain, stc_json_unescape(string, plain));
    stc_release(scratch, plain, string->length, 1);
}

/* As Lua reads it: an integer if it is written as one and fits. */
static void push_json_number(lua_State *L, const StcJson *number) {
    char *end = NULL;
    errno = 0;
    long long whole = strtoll(number->text, &end, 10);
    if (errno == 0 && end == number->text + number->length && (lua_Integer)whole == whole) {
        lua_pushinteger(L, (lua_Integer)whole);
    } else {
        lua_pushnumber(L, stc_json_number(number));
    }
}

static void push_json(lua_State *L, StcAllocator *scratch, const StcJson *value);

static void push_json_table(lua_State *L, StcAllocator *scratch, const StcJson *table) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    bool is_object = table->kind == STC_JSON_OBJECT;
    lua_createtable(L, is_object ? 0 : (int)table->count, is_object ? (int)table->count : 0);
    const StcJson *item = table + 1;
    for (uint32_t i = 1; i <= table->count; i++, item = stc_json_next(item)) {
        if (is_object) {
            push_json_string(L, scratch, item++);
        } else {
            lua_pushinteger(L, (lua_Integer)i);
        }
        push_json(L, scratch, item);
        lua_rawset(L, -3);
    }
}

static void push_json(lua_State *L, StcAllocator *scratch, const StcJson *value) {
    switch (value ? value->kind : STC_JSON_NULL) {
    case STC_JSON_NULL:
        lua_pushnil(L);
        break;
    case STC_JSON_BOOLEAN:
        lua_pushboolean(L, stc_json_is_true(value));
        break;
    case STC_JSON_NUMBER:
        push_json_number(L, value);
        break;
    case STC_JSON_STRING:
        push_json_string(L, scratch, value);
        break;
    default:
        push_json_table(L, scratch, value);
    }
}

static void push_gltf_material(lua_State *L, StcAllocator *scratch, const StcGltf *gltf, uint32_t material) {
    if (material == STC_NONE) {
        lua_pushboolean(L, false);
    } else if (lua_rawgeti(L, GLTF_MATERIAL_CACHE, (lua_Integer)material + 1) == LUA_TNIL) {
        lua_pop(L, 1);
        push_json_string(L, scratch, gltf->material_names[material]);
        lua_pushvalue(L, -1);
        lua_rawseti(L, GLTF_MATERIAL_CACHE, (lua_Integer)material + 1);
    }
}

/* How much of the lists of a mesh in Lua is filled. They lie on the stack from `vertices` on, in this order. */
typedef struct {
    int vertices;
    lua_Integer coordinate_count, index_count, material_count;
} GltfLists;

static void append_placement(lua_State *L, StcAllocator *scratch, const StcGltf *gltf, StcGltfPlacement placement,
                             GltfLists *filled) {
    const StcGltfMesh mesh = gltf->meshes[placement.mesh];
    GltfLists lists = *filled;
    lua_Integer first_vertex = lists.coordinate_count / 3 + 1;
    for (uint32_t i = 0; i < mesh.vertices.count; i++) {
        StcDvec point = stc_gltf_map_point(&placement.map, stc_widen(mesh.vertices.items[i]));
        for (int k = 0; k < 3; k++) lua_pushnumber(L, point.raw[2 - k]);
        for (int k = 0; k < 3; k++) lua_rawseti(L, lists.vertices, ++lists.coordinate_count);
    }
    for (uint32_t i = 0; i < mesh.indices.count; i += 3) {
        lua_pushinteger(L, first_vertex + (lua_Integer)mesh.indices.items[i + 2 - placement.is_reversed]);
        lua_pushinteger(L, first_vertex + (lua_Integer)mesh.indices.items[i + 1 + placement.is_reversed]);
        lua_pushinteger(L, first_vertex + (lua_Integer)mesh.indices.items[i]);
        for (int k = 0; k < 3; k++) lua_rawseti(L, lists.vertices + 1, ++lists.index_count);
    }
    for (uint32_t run = 0; run < mesh.runs.count; run++, lua_pop(L, 1)) {
        push_gltf_material(L, scratch, gltf, mesh.runs.items[run].material);
        for (uint32_t i = 0; i < mesh.runs.items[run].triangle_count; i++) {
            lua_pushvalue(L, -1);
            lua_rawseti(L, lists.vertices + 2, ++lists.material_count);
        }
    }
    *filled = lists;
}

/* As one mesh, in the space of the node `within` if that is not NULL. */
static void push_placements(lua_State *L, StcAllocator *scratch, const StcGltf *gltf,
                            const StcGltfPlacement *placements, uint32_t count, const StcGltfNode *within) {
    uint32_t vertex_count = 0, index_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        vertex_count += gltf->meshes[placements[i].mesh].vertices.count;
        index_count += gltf->meshes[placements[i].mesh].indices.count;
    }
    lua_createtable(L, 0, 3);
    GltfLists lists = {.vertices = lua_gettop(L) + 1};
    lua_createtable(L, (int)(3 * vertex_count), 0);
    lua_createtable(L, (int)index_count, 0);
    lua_createtable(L, (int)(index_count / 3), 0);
    for (uint32_t i = 0; i < count; i++)
        append_placement(L, scratch, gltf, within ? stc_gltf_within_node(within, placements[i]) : placements[i],
                         &lists);
    lua_setfield(L, -4, "materials");
    lua_setfield(L, -3, "indices");
    lua_setfield(L, -2, "vertices");
}

static void push_node_mesh(lua_State *L, StcAllocator *scratch, const StcGltf *gltf, const StcGltfNode *node) {
    const StcGltfPlacement *placements = gltf->placements.items + node->first_placement;
    if (node->has_own_mesh) {
        push_placements(L, scratch, gltf, placements, node->placement_count, node);
    } else if (lua_rawgeti(L, GLTF_MESH_CACHE, (lua_Integer)placements->mesh + 1) == LUA_TNIL) {
        lua_pop(L, 1);
        push_placements(L, scratch, gltf, &(StcGltfPlacement){stc_gltf_identity(), placements->mesh, false}, 1, NULL);
        lua_pushvalue(L, -1);
        lua_rawseti(L, GLTF_MESH_CACHE, (lua_Integer)placements->mesh + 1);
    }
}

static void set_gltf_vector(lua_State *L, const char *key, StcDvec v) {
    lua_createtable(L, 3, 0);
    stc_push_vec(L, v);
    for (int k = 3; k > 0; k--) lua_rawseti(L, -1 - k, k);
    lua_setfield(L, -2, key);
}

static void push_gltf_node(lua_State *L, StcAllocator *scratch, const StcGltf *gltf, const StcGltfNode *node) {
    lua_createtable(L, 0, 7);
    push_json(L, scratch, node->name);
    lua_setfield(L, -2, "name");
    push_json(L, scratch, node->extras);
    lua_setfield(L, -2, "extras");
    set_gltf_vector(L, "position", node->position);
    set_gltf_vector(L, "scale", node->scale);
    stc_push_array(L, node->orientation.raw, 4);
    lua_setfield(L, -2, "orientation");
    if (node->parent != STC_NONE) {
        (void)lua_rawgeti(L, GLTF_NODE_LIST, (lua_Integer)node->parent + 1);
        lua_setfield(L, -2, "parent");
    }
    if (node->placement_count > 0) {
        push_node_mesh(L, scratch, gltf, node);
        lua_setfield(L, -2, "mesh");
    }
}

static void push_gltf_results(lua_State *L, StcAllocator *scratch, const StcGltf *gltf) {
    lua_newtable(L);
    lua_newtable(L);
    push_placements(L, scratch, gltf, gltf->placements.items, gltf->placements.count, NULL);
    lua_createtable(L, (int)gltf->nodes.count, 0);
    for (uint32_t i = 0; i < gltf->nodes.count; i++) {
        push_gltf_node(L, scratch, gltf, &gltf->nodes.items[i]);
        lua_rawseti(L, GLTF_NODE_LIST, (lua_Integer)i + 1);
    }
}

static void push_wanted_files(lua_State *L, const StcGltf *gltf) {
    lua_createtable(L, (int)gltf->files.count, 0);
    for (uint32_t i = 0; i < gltf->files.count; i++) {
        const StcGltfFile *file = &gltf->files.items[i];
        lua_createtable(L, 0, 3);
        lua_pushlstring(L, file->name, file->name_length);
        lua_setfield(L, -2, "name");
        lua_pushinteger(L, (lua_Integer)file->needed);
        lua_setfield(L, -2, "length");
        lua_pushboolean(L, file->has_scheme);
        lua_setfield(L, -2, "has_scheme");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

/* The list keeps the strings alive, since no script can run before the core is done with them. */
static bool load_with_files(lua_State *L, StcGltf *gltf) {
    for (uint32_t i = 0; i < gltf->files.count; i++, lua_pop(L, 1)) {
        (void)lua_rawgeti(L, GLTF_FILES, (lua_Integer)i + 1);
        stc_check_string(L, -1, "each item of argument 'files'");
        gltf->files.items[i].bytes = lua_tolstring(L, -1, &gltf->files.items[i].length);
    }
    return stc_gltf_load(gltf);
}

/* core.parse_gltf(bytes, files) -> model, nodes | nil, cause | false, the files that it wants
 * The caller reads those and calls again with their bytes, so a `read` function is free to yield, raise or nest. */
static int l_parse_gltf(lua_State *L) {
    lua_settop(L, GLTF_FILES);
    stc_check_string(L, GLTF_BYTES, "argument 'bytes'");
    bool has_files = !lua_isnil(L, GLTF_FILES);
    if (has_files && !lua_istable(L, GLTF_FILES)) stc_raise_expected(L, GLTF_FILES, "argument 'files'", "a list");
    size_t length = 0;
    const char *bytes = lua_tolstring(L, GLTF_BYTES, &length);
    StcAllocator *scratch = stc_push_scratch(L);

    StcGltf gltf;
    bool is_open = stc_gltf_open(scratch, bytes, length, STC_MAX_MESH_TRIANGLES, &gltf);
    if (is_open && gltf.files.count > 0 && !has_files) {
        lua_pushboolean(L, false);
        push_wanted_files(L, &gltf);
    } else if (is_open && load_with_files(L, &gltf)) {
        push_gltf_results(L, scratch, &gltf);
    } else {
        if (gltf.out_of_memory) stc_raise_out_of_memory(L);
        lua_pushnil(L);
        lua_pushstring(L, gltf.cause);
    }
    stc_clear_scratch(scratch);
    return 2;
}

/* core.copy_deeply(value) -> a copy of a table and of the plain tables in it; any other value as it is */
static int l_copy_deeply(lua_State *L) {
    lua_settop(L, 1);
    if (lua_istable(L, 1)) stc_push_copy(L, 1, true);
    return 1;
}

const luaL_Reg stc_gltf_functions[] = {{"parse_gltf", l_parse_gltf}, {"copy_deeply", l_copy_deeply}, {NULL, NULL}};
