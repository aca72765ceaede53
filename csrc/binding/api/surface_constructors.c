/* stc.mesh and stc.heightfield, and their get_params. */
#include "binding/api/constructors.h"
#include "binding/api/materials.h"
#include "binding/object/body_parts.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/scratch.h"
#include "shape/heightfield.h"
#include "shape/mesh.h"

#include <stdio.h>

/* Whether the value on top of the stack is a number in the range, which is then *out. */
static bool top_within(lua_State *L, double least, double most, double *out) {
    *out = lua_tonumber(L, -1);
    return lua_type(L, -1) == LUA_TNUMBER && *out >= least && *out <= most;
}

/* Leaves it on the stack. */
static uint32_t read_index(lua_State *L, int list, uint32_t position, uint32_t vertex_count) {
    double index = lua_rawgeti(L, list, position) == LUA_TNUMBER ? lua_tonumber(L, -1) : -1;
    if (!(index >= 1 && index <= vertex_count) || (uint32_t)index != index) {
        int value = lua_gettop(L);
        const char *hint = index == 0 ? " (indices count from 1)" : "";
        const char *what = lua_pushfstring(L, "field 'indices[%d]'", (int)position);
        stc_raise_expected(L, value, what,
                           lua_pushfstring(L, "a whole number from 1 to %d%s", (int)vertex_count, hint));
    }
    return (uint32_t)index - 1;
}

/* Returns the indices, if there are any. */
static uint32_t *read_triangles(lua_State *L, StcAllocator *scratch, StcMeshSource *source) {
    int indices = stc_push_field(L, 1, "indices") ? lua_gettop(L) : 0;
    uint32_t count = source->vertex_count;
    if (indices) count = stc_read_long_list(L, indices, "field 'indices'", 3 * STC_MAX_MESH_TRIANGLES);
    if (indices && lua_rawgeti(L, indices, 1) == LUA_TTABLE) {
        stc_raise(L, "field 'indices' must be a flat list of numbers, 3 for each triangle, got a list of tables");
    }
    if (count == 0 || count % 3 != 0) {
        if (indices) stc_raise(L, "field 'indices' must hold 3 for each of 1 or more triangles, got %d", (int)count);
        stc_raise(L, "field 'vertices' must hold 3 points for each triangle unless 'indices' is given, got %d points",
                  (int)count);
    }
    source->triangle_count = count / 3;
    if (!indices) return NULL;
    uint32_t *list = stc_allocate_or_raise(L, scratch, count, sizeof *list);
    for (uint32_t first = 0; first < count; first += 3, lua_pop(L, 3)) {
        for (uint32_t i = first; i < first + 3; i++) list[i] = read_index(L, indices, i + 1, source->vertex_count);
    }
    return list;
}

static bool read_solid(lua_State *L) {
    return stc_push_field(L, 1, "solid") && stc_read_boolean(L, -1, "field 'solid'");
}

static noreturn void raise_open_edge(lua_State *L, const StcMeshSource *source, StcOpenEdge edge) {
    const char *ends[2];
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t corner = 3 * (edge.triangle - 1) + (edge.corner + i) % 3;
        uint32_t vertex = source->indices ? source->indices[corner] : corner;
        StcDvec at = stc_widen(source->vertices[vertex]);
        char text[96];
        snprintf(text, sizeof text, "vertex %u (%g, %g, %g)", (unsigned)vertex + 1, at.x, at.y, at.z);
        ends[i] = lua_pushfstring(L, "%s", text);
    }
    stc_raise(L, "field 'solid' needs a closed mesh, but triangle %d has an open edge from %s to %s",
              (int)edge.triangle, ends[0], ends[1]);
}

int stc_l_mesh(lua_State *L) {
    static const char *const fields[] = {"vertices", "indices", "materials", "solid", STC_SHAPE_FIELDS};
    stc_begin_shape(L, fields);
    bool solid = read_solid(L);
    StcAllocator *scratch = stc_push_scratch(L);
    StcMeshSource source = {0};
    stc_require_field(L, "vertices");
    vec3s *vertices =
        stc_read_points(L, lua_gettop(L), "vertices", STC_MAX_MESH_VERTICES, scratch, &source.vertex_count);
    if (source.vertex_count == 0) stc_raise(L, "field 'vertices' must not be empty");
    source.vertices = vertices;
    uint32_t *indices = read_triangles(L, scratch, &source);
    source.indices = indices;
    stc_push_materials_field(L, source.triangle_count);
    StcOpenEdge open = {0};
    const StcMesh *mesh = solid ? stc_build_solid_mesh(scratch, &source, &open) : stc_build_mesh(scratch, &source);
    if (open.triangle) raise_open_edge(L, &source, open);
    if (!mesh) stc_raise_out_of_memory(L);
    stc_release(scratch, vertices, source.vertex_count, sizeof *vertices);
    stc_release(scratch, indices, 3 * (size_t)source.triangle_count, sizeof *indices);
    StcShape shape = {.type = STC_MESH, .instance = stc_identity_instance(mesh)};
    shape.instance.solid = solid;
    return stc_finish_instance(L, &shape, stc_mesh_size(mesh), scratch);
}

/* Pushes a row of the heights, and returns its length. */
static uint32_t push_row(lua_State *L, int heights, uint32_t row) {
    (void)lua_rawgeti(L, heights, row + 1);
    const char *what = lua_pushfstring(L, "field 'heights[%d]'", (int)row + 1);
    if (!lua_istable(L, -2)) stc_raise_expected(L, lua_gettop(L) - 1, what, "a row: a list of numbers");
    uint32_t length = stc_read_list(L, lua_gettop(L) - 1, what, STC_MAX_HEIGHTFIELD_SIDE);
    lua_pop(L, 1);
    return length;
}

static void read_row(lua_State *L, int heights, uint32_t row, uint32_t columns, float *out) {
    uint32_t length = push_row(L, heights, row);
    if (length != columns) {
        stc_raise(L, "field 'heights[%d]' must hold %d numbers like the first row, got %d", (int)row + 1, (int)columns,
                  (int)length);
    }
    for (uint32_t column = 0; column < columns; column++) {
        (void)lua_rawgeti(L, -1, column + 1);
        double height;
        if (!top_within(L, -STC_MAX_COORDINATE, STC_MAX_COORDINATE, &height)) {
            const char *what = lua_pushfstring(L, "field 'heights[%d][%d]'", (int)row + 1, (int)column + 1);
            height = stc_read_coordinate(L, lua_gettop(L) - 1, what);
            lua_pop(L, 1);
        }
        out[column] = (float)height;
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

static StcHeightfield *read_heights(lua_State *L, StcAllocator *scratch) {
    stc_require_field(L, "heights");
    int heights = lua_gettop(L);
    uint32_t rows = stc_read_list(L, heights, "field 'heights'", STC_MAX_HEIGHTFIELD_SIDE);
    uint32_t columns = rows > 0 ? push_row(L, heights, 0) : 0;
    if (rows < 2 || columns < 2) {
        stc_raise(L, "field 'heights' must have at least 2 rows of 2 numbers, got %d by %d", (int)rows, (int)columns);
    }
    if ((uint64_t)(rows - 1) * (columns - 1) > STC_MAX_HEIGHTFIELD_CELLS) {
        stc_raise(L, "field 'heights' must make at most %d cells, got %d by %d", STC_MAX_HEIGHTFIELD_CELLS,
                  (int)rows - 1, (int)columns - 1);
    }
    StcHeightfield *field = stc_begin_heightfield(scratch, columns, rows);
    if (!field) stc_raise_out_of_memory(L);
    for (uint32_t row = 0; row < rows; row++)
        read_row(L, heights, row, columns, (float *)stc_heights(field) + row * columns);
    stc_finish_heightfield(field);
    return field;
}

static float read_step(lua_State *L, const char *what) {
    float step = stc_read_size(L, -1, what);
    if (step == 0) stc_raise_expected(L, -1, what, "above 0");
    lua_pop(L, 1);
    return step;
}

static vec2s read_spacing(lua_State *L) {
    static const char *const named[] = {"x", "z", NULL};
    if (!stc_push_field(L, 1, "spacing")) return (vec2s){{1, 1}};
    int spacing = lua_gettop(L);
    if (lua_type(L, spacing) == LUA_TNUMBER) return glms_vec2_fill(read_step(L, "field 'spacing'"));
    if (!lua_istable(L, spacing) || (lua_rawlen(L, spacing) != 0 && lua_rawlen(L, spacing) != 2)) {
        stc_raise_expected(L, spacing, "field 'spacing'", "a number or {x, z}");
    }
    bool listed = lua_rawlen(L, spacing) == 2;
    if (listed) (void)stc_read_list(L, spacing, "field 'spacing'", 2);
    if (!listed) stc_check_fields(L, spacing, "field 'spacing'", named);
    vec2s steps;
    for (int i = 0; i < 2; i++) {
        (void)(listed ? lua_rawgeti(L, spacing, i + 1) : lua_getfield(L, spacing, named[i]));
        steps.raw[i] = read_step(L, i == 0 ? "the x of field 'spacing'" : "the z of field 'spacing'");
    }
    return steps;
}

static void read_basis(lua_State *L, vec3s basis[3]) {
    static const char *const names[] = {"field 'basis[1]'", "field 'basis[2]'", "field 'basis[3]'"};
    if (!stc_push_field(L, 1, "basis")) return;
    int list = lua_gettop(L);
    if (!lua_istable(L, list) || stc_read_list(L, list, "field 'basis'", 9) != 3) {
        stc_raise_expected(L, list, "field 'basis'", "a list of three vectors");
    }
    for (int k = 0; k < 3; k++) {
        (void)lua_rawgeti(L, list, k + 1);
        basis[k] = stc_read_vec(L, -1, names[k]);
        if (stc_is_origin(basis[k])) stc_raise(L, "%s must not be zero", names[k]);
        lua_pop(L, 1);
    }
}

StcInstance stc_read_instance(lua_State *L, vec3s units) {
    StcInstance instance = stc_identity_instance(NULL);
    read_basis(L, instance.basis);
    for (int k = 0; k < 3; k++) {
        instance.basis[k] = glms_vec3_scale(instance.basis[k], units.raw[k]);
        if (stc_is_origin(instance.basis[k]))
            stc_raise(L, "field 'basis[%d]' is too short to be told from zero", k + 1);
    }
    if (stc_push_field(L, 1, "origin")) instance.origin = stc_read_vec(L, -1, "field 'origin'");
    return instance;
}

static uint32_t read_hole_place(lua_State *L, int hole, uint32_t item, int part, uint32_t cells) {
    double place = 0;
    (void)lua_rawgeti(L, hole, part);
    if (!top_within(L, 1, cells, &place) || (uint32_t)place != place) {
        const char *what = lua_pushfstring(L, "the %s of field 'holes[%d]'", part == 1 ? "row" : "column", (int)item);
        place = stc_read_whole(L, lua_gettop(L) - 1, what, 1, cells);
    }
    return (uint32_t)place - 1;
}

static void read_holes(lua_State *L, StcHeightfield *field) {
    if (!stc_push_field(L, 1, "holes")) return;
    int list = lua_gettop(L), hole = list + 1;
    uint32_t count = stc_read_list(L, list, "field 'holes'", STC_MAX_HEIGHTFIELD_CELLS);
    for (uint32_t item = 1; item <= count; item++, lua_settop(L, list)) {
        if (lua_rawgeti(L, list, item) != LUA_TTABLE || lua_rawlen(L, hole) != 2)
            stc_raise_expected(L, hole, lua_pushfstring(L, "field 'holes[%d]'", (int)item), "{ row, column }");
        uint32_t z = read_hole_place(L, hole, item, 1, field->rows - 1);
        stc_set_hole(field, read_hole_place(L, hole, item, 2, field->columns - 1), z, true);
    }
}

int stc_l_heightfield(lua_State *L) {
    static const char *const fields[] = {"heights", "spacing", "origin", "basis", "holes", "solid", STC_SHAPE_FIELDS};
    stc_begin_shape(L, fields);
    vec2s spacing = read_spacing(L);
    StcShape shape = {.type = STC_HEIGHTFIELD, .instance = stc_read_instance(L, stc_vec3(spacing.x, 1, spacing.y))};
    shape.instance.solid = read_solid(L);
    StcAllocator *scratch = stc_push_scratch(L);
    StcHeightfield *field = read_heights(L, scratch);
    read_holes(L, field);
    shape.instance.geometry = field;
    stc_push_new_users(L);
    return stc_finish_instance(L, &shape, stc_heightfield_size(field), scratch);
}

static void set_mesh(lua_State *L, const StcInstance *instance) {
    const StcMesh *mesh = instance->geometry;
    stc_push_points(L, instance, stc_mesh_vertices(mesh), mesh->vertex_count);
    lua_setfield(L, -2, "vertices");
    lua_createtable(L, (int)(3 * mesh->triangle_count), 0);
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        lua_pushinteger(L, (mesh->index_count ? stc_mesh_indices(mesh)[i] : i) + 1);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "indices");
}

static void set_heights(lua_State *L, const StcHeightfield *field, double factor) {
    lua_createtable(L, (int)field->rows, 0);
    for (uint32_t row = 0; row < field->rows; row++) {
        lua_createtable(L, (int)field->columns, 0);
        for (uint32_t column = 0; column < field->columns; column++) {
            lua_pushnumber(L, stc_heights(field)[row * field->columns + column] * factor + 0.0);
            lua_rawseti(L, -2, column + 1);
        }
        lua_rawseti(L, -2, row + 1);
    }
    lua_setfield(L, -2, "heights");
}

StcDvec stc_set_instance_fields(lua_State *L, const StcInstance *instance, bool is_needed) {
    stc_set_vec_field(L, "origin", instance->origin);
    StcDvec lengths;
    for (int k = 0; k < 3; k++) lengths.raw[k] = stc_length(stc_widen(instance->basis[k]));
    if (!is_needed && stc_is_diagonal(instance) && instance->basis[0].x > 0 && instance->basis[2].z > 0)
        return stc_dvec(lengths.x, instance->basis[1].y, lengths.z);
    lua_createtable(L, 3, 0);
    for (int k = 0; k < 3; k++) {
        StcDvec axis = stc_unit_or(stc_widen(instance->basis[k]), stc_dvec(k == 0, k == 1, k == 2));
        stc_push_array(L, glms_vec3_adds(stc_to_float(axis), 0).raw, 3);
        lua_rawseti(L, -2, k + 1);
    }
    lua_setfield(L, -2, "basis");
    return lengths;
}

static void set_holes(lua_State *L, const StcHeightfield *field) {
    if (field->hole_count == 0) return;
    lua_newtable(L);
    for (uint32_t z = 0, count = 0; z + 1 < field->rows; z++) {
        for (uint32_t x = 0; x + 1 < field->columns; x++) {
            if (!stc_is_hole(field, x, z)) continue;
            lua_createtable(L, 2, 0);
            for (int part = 1; part <= 2; part++) {
                lua_pushinteger(L, (part == 1 ? z : x) + 1);
                lua_rawseti(L, -2, part);
            }
            count++;
            lua_rawseti(L, -2, count);
        }
    }
    lua_setfield(L, -2, "holes");
}

/* The lengths of the basis go into the spacing and the heights, which leaves only a turn or a mirror to tell of. A
 * solid that is upside down needs the mirror. */
static void set_heightfield(lua_State *L, const StcInstance *instance) {
    StcDvec units = stc_set_instance_fields(L, instance, instance->solid && instance->basis[1].y < 0);
    set_heights(L, instance->geometry, units.y);
    stc_push_array(L, (float[]){(float)units.x, (float)units.z}, 2);
    lua_setfield(L, -2, "spacing");
    set_holes(L, instance->geometry);
}

void stc_push_surface_params(lua_State *L, const StcShape *shape) {
    lua_createtable(L, 0, 4);
    (shape->type == STC_MESH   ? set_mesh
     : shape->type == STC_GRID ? stc_set_grid_params
                               : set_heightfield)(L, &shape->instance);
    if (shape->type == STC_GRID || !shape->instance.solid) return;
    lua_pushboolean(L, true);
    lua_setfield(L, -2, "solid");
}
