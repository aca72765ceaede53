/* Meshes: the triangles of their primitives, and the vertices that those use. */
#include "base/sort.h"
#include "gltf/reader.h"

#include <stdio.h>
#include <stdlib.h>

enum { GLTF_TRIANGLES = 4, GLTF_STRIP, GLTF_FAN };

/* Where more than one in so many vertices is used, looking through them all is quicker than a sort. */
enum { GLTF_DENSE_USE = 32 };

typedef struct {
    uint32_t *numbers; /* by a vertex's place in its accessor; zero between primitives */
    StcIds used;
} GltfRenumbering;

bool stc_gltf_check_triangle_count(StcGltfReader *reader, uint64_t count) {
    return count <= reader->most_triangles ||
           stc_gltf_fail(reader, "the scene has more than the limit of %u triangles", reader->most_triangles);
}

static bool gltf_has_no_data(const StcGltfReader *reader, uint32_t accessor) {
    return accessor != STC_NONE && reader->accessors[accessor].elements.buffer == STC_NONE;
}

static uint32_t gltf_corner_count(const StcGltfReader *reader, const StcGltfPrimitive *primitive) {
    return reader->accessors[primitive->indices == STC_NONE ? primitive->positions : primitive->indices].count;
}

static bool plan_gltf_material(StcGltfReader *reader, const StcGltfObject *object, uint32_t *material) {
    if (!stc_gltf_get_reference(reader, object, "material", STC_GLTF_MATERIALS, material)) return false;
    if (*material != STC_NONE && !reader->gltf->material_names[*material]) *material = STC_NONE;
    return true;
}

/* Points, lines and a primitive without positions are left with no triangles. */
static bool plan_primitive(StcGltfReader *reader, const StcGltfObject *object, StcGltfPrimitive *primitive) {
    StcGltfObject attributes;
    if (object->json->kind != STC_JSON_OBJECT) return stc_gltf_fail(reader, "%s must be an object", object->path);
    if (!stc_gltf_get_whole(reader, object, "mode", &primitive->mode)) return false;
    if (primitive->mode > GLTF_FAN) return stc_gltf_fail_at(reader, object, "mode", "must be from 0 to 6");
    if (primitive->mode < GLTF_TRIANGLES) return true;
    if (!stc_gltf_require(reader, object, "attributes") ||
        !stc_gltf_get_object(reader, object, "attributes", &attributes) ||
        !stc_gltf_get_accessor(reader, &attributes, "POSITION", 3, &primitive->positions))
        return false;
    if (primitive->positions == STC_NONE) return true;
    if (!stc_gltf_get_accessor(reader, object, "indices", 1, &primitive->indices) ||
        !plan_gltf_material(reader, object, &primitive->material))
        return false;
    bool lacks_data = gltf_has_no_data(reader, primitive->positions) || gltf_has_no_data(reader, primitive->indices);
    if (lacks_data && !stc_gltf_check_no_extension(reader, object)) return false;

    uint32_t corners = gltf_corner_count(reader, primitive), vertices = reader->accessors[primitive->positions].count;
    primitive->triangle_count = primitive->mode == GLTF_TRIANGLES ? corners / 3 : stc_maxu(corners, 2) - 2;
    if (!stc_gltf_check_triangle_count(reader, primitive->triangle_count)) return false;
    if (primitive->mode == GLTF_TRIANGLES && corners % 3 != 0)
        return stc_gltf_fail(reader, "%s has a count of %u corners, which is not 3 for each triangle", object->path,
                             corners);
    reader->longest_positions = stc_maxu(reader->longest_positions, vertices);
    return vertices <= 3 * reader->most_triangles ||
           stc_gltf_fail(reader, "%s has more than the limit of %u vertices", object->path, 3 * reader->most_triangles);
}

bool stc_gltf_plan_mesh(StcGltfReader *reader, uint32_t number) {
    StcGltfMeshPlan *plan = &reader->meshes[number];
    if (plan->is_planned) return true;
    plan->is_planned = true;
    StcGltfObject mesh = stc_gltf_item(reader, STC_GLTF_MESHES, number), object;
    const StcJson *list = NULL;
    if (!stc_gltf_require(reader, &mesh, "primitives") ||
        !stc_gltf_get(reader, &mesh, "primitives", STC_JSON_ARRAY, &list))
        return false;
    object.json = list + 1;
    for (uint32_t i = 0; i < list->count; i++, object.json = stc_json_next(object.json)) {
        snprintf(object.path, sizeof object.path, "meshes[%u].primitives[%u]", number, i);
        StcGltfPrimitive primitive = {.number = i, .mode = GLTF_TRIANGLES};
        if (!plan_primitive(reader, &object, &primitive)) return false;
        if (primitive.triangle_count == 0) continue;
        plan->triangle_count += primitive.triangle_count;
        if (!stc_gltf_check_triangle_count(reader, plan->triangle_count)) return false;
        if (!stc_array_push(reader->ledger, &plan->primitives, primitive)) return stc_gltf_fail_for_memory(reader);
    }
    return true;
}

/* In place, so from the last triangle back. */
static void unfold_gltf_corners(const StcGltfPrimitive *primitive, uint32_t *corners) {
    for (uint32_t i = primitive->triangle_count; i-- > 0;) {
        uint32_t strip[] = {corners[i], corners[i + 1 + i % 2], corners[i + 2 - i % 2]};
        uint32_t fan[] = {corners[i + 1], corners[i + 2], corners[0]};
        for (uint32_t k = 0; k < 3; k++) corners[3 * i + k] = primitive->mode == GLTF_STRIP ? strip[k] : fan[k];
    }
}

static int compare_gltf_vertices(const void *first, const void *second) {
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return STC_COMPARE(a, b);
}

/* Lists the vertices that the corners use, in the accessor's order. Several primitives may share one long accessor. */
static bool list_used_vertices(StcGltfReader *reader, const uint32_t *corners, uint32_t count, uint32_t vertex_count,
                               GltfRenumbering *renumbering) {
    StcIds *used = &renumbering->used;
    used->count = 0;
    if (!stc_array_reserve(reader->ledger, used, stc_minu(count, vertex_count)))
        return stc_gltf_fail_for_memory(reader);
    if (vertex_count / GLTF_DENSE_USE < count) {
        for (uint32_t i = 0; i < count; i++) renumbering->numbers[corners[i]] = 1;
        for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
            if (renumbering->numbers[vertex]) stc_array_put(used, vertex);
        }
        return true;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (renumbering->numbers[corners[i]]++ == 0) stc_array_put(used, corners[i]);
    }
    if (used->count > 1) qsort(used->items, used->count, sizeof *used->items, compare_gltf_vertices);
    return true;
}

static bool read_gltf_corners(StcGltfReader *reader, uint32_t mesh, const StcGltfPrimitive *primitive, uint32_t *out) {
    uint32_t count = gltf_corner_count(reader, primitive), most = 0;
    uint32_t vertex_count = reader->accessors[primitive->positions].count;
    if (primitive->indices != STC_NONE) {
        stc_gltf_read_indices(reader, primitive->indices, out);
    } else {
        for (uint32_t i = 0; i < count; i++) out[i] = i;
    }
    for (uint32_t i = 0; i < count; i++) most = stc_maxu(most, out[i]);
    if (most >= vertex_count) {
        return stc_gltf_fail(reader, "meshes[%u].primitives[%u] has an index out of range: %u, with %u vertices", mesh,
                             primitive->number, most, vertex_count);
    }
    if (primitive->mode != GLTF_TRIANGLES) unfold_gltf_corners(primitive, out);
    return true;
}

static bool read_primitive(StcGltfReader *reader, uint32_t number, const StcGltfPrimitive *primitive,
                           GltfRenumbering *renumbering) {
    StcGltfMesh *mesh = &reader->gltf->meshes[number];
    uint32_t *corners = mesh->indices.items + mesh->indices.count, count = 3 * primitive->triangle_count;
    if (!read_gltf_corners(reader, number, primitive, corners) ||
        !list_used_vertices(reader, corners, count, reader->accessors[primitive->positions].count, renumbering))
        return false;
    const StcIds *used = &renumbering->used;
    if (!stc_array_make_room(reader->ledger, &mesh->vertices, used->count) ||
        !stc_array_push(reader->ledger, &mesh->runs, (StcGltfRun){primitive->triangle_count, primitive->material}))
        return stc_gltf_fail_for_memory(reader);
    for (uint32_t i = 0; i < used->count; i++) {
        vec3s vertex;
        if (!stc_gltf_read_element(reader, primitive->positions, used->items[i], vertex.raw)) return false;
        reader->meshes[number].is_too_large |= glms_vec3_max(glms_vec3_abs(vertex)) > STC_MAX_COORDINATE;
        renumbering->numbers[used->items[i]] = mesh->vertices.count;
        stc_array_put(&mesh->vertices, vertex);
    }
    for (uint32_t i = 0; i < count; i++) corners[i] = renumbering->numbers[corners[i]];
    for (uint32_t i = 0; i < used->count; i++) renumbering->numbers[used->items[i]] = 0;
    mesh->indices.count += count;
    return true;
}

bool stc_gltf_read_meshes(StcGltfReader *reader) {
    GltfRenumbering renumbering = {.numbers = stc_gltf_allocate(reader, reader->longest_positions, sizeof(uint32_t))};
    if (!renumbering.numbers) return false;
    for (uint32_t number = 0; number < reader->lists[STC_GLTF_MESHES].count; number++) {
        const StcGltfMeshPlan *plan = &reader->meshes[number];
        if (!stc_array_reserve(reader->ledger, &reader->gltf->meshes[number].indices, 3 * plan->triangle_count))
            return stc_gltf_fail_for_memory(reader);
        for (uint32_t i = 0; i < plan->primitives.count; i++) {
            if (!read_primitive(reader, number, &plan->primitives.items[i], &renumbering)) return false;
        }
    }
    stc_release(reader->ledger, renumbering.numbers, reader->longest_positions, sizeof(uint32_t));
    stc_array_free(reader->ledger, &renumbering.used);
    return true;
}
