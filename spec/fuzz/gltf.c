/* Fuzzes the glTF reader: any bytes give a sound scene or a message. What follows the first zero byte of a text model
 * is every file that it names. */
#include "gltf/gltf.h"

#include "base/compiler.h"
#include "base/ledger.h"
#include "input.h"

enum { MOST_TRIANGLES = 2000 };

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed);

static bool is_digit(uint8_t c) { return c >= '0' && c <= '9'; }

/* Most changes of bytes break the JSON, so every other change puts one number for another. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed) {
    static const char *const numbers[] = {"0",    "1",    "2",    "3",    "4",    "5",     "6",         "12",
                                          "5120", "5121", "5122", "5123", "5125", "5126",  "-1",        "null",
                                          "1e6",  "1e-9", "1e38", "0.5",  "6000", "1e-40", "4294967292"};
    size_t start = size ? seed / 64 % size : 0;
    while (start < size && !is_digit(bytes[start])) start++;
    size_t end = start;
    while (end < size && is_digit(bytes[end])) end++;
    const char *number = numbers[seed / 2 % STC_COUNT_OF(numbers)];
    size_t length = strlen(number), new_size = size - (end - start) + length;
    if (seed % 2 == 0 || start == size || new_size > most) return LLVMFuzzerMutate(bytes, size, most);
    memmove(bytes + start + length, bytes + end, size - end);
    for (size_t i = 0; i < length; i++) bytes[start + i] = (uint8_t)number[i];
    return new_size;
}

static void check_json(const StcJson *first) {
    for (const StcJson *value = first; first && value < stc_json_next(first); value++) {
        REQUIRE(value->span >= 1 && stc_json_next(value) <= stc_json_next(first));
        if (value->kind == STC_JSON_NUMBER) REQUIRE(!isnan(stc_json_number(value)));
        if (value->kind != STC_JSON_STRING || value->length == 0) continue;
        char *plain = malloc(value->length);
        REQUIRE(plain && stc_json_unescape(value, plain) <= value->length);
        free(plain);
    }
}

static void check_placement(const StcGltf *gltf, StcGltfPlacement placement) {
    const StcGltfMesh *mesh = &gltf->meshes[placement.mesh];
    uint32_t triangle_count = 0;
    for (uint32_t i = 0; i < mesh->runs.count; i++) {
        triangle_count += mesh->runs.items[i].triangle_count;
        uint32_t material = mesh->runs.items[i].material;
        if (material != STC_NONE) REQUIRE(gltf->material_names[material]->kind == STC_JSON_STRING);
    }
    REQUIRE(triangle_count > 0 && 3 * triangle_count == mesh->indices.count);
    REQUIRE(mesh->vertices.count <= mesh->indices.count);
    for (uint32_t i = 0; i < mesh->indices.count; i++) REQUIRE(mesh->indices.items[i] < mesh->vertices.count);
    for (uint32_t i = 0; i < mesh->vertices.count; i++) {
        StcDvec point = stc_gltf_map_point(&placement.map, stc_widen(mesh->vertices.items[i]));
        for (int k = 0; k < 3; k++) REQUIRE(fabs(point.raw[k]) <= STC_MAX_COORDINATE);
    }
}

static void check_pose(const StcGltfNode *node) {
    double square = 0;
    for (int k = 0; k < 4; k++) square += (double)node->orientation.raw[k] * node->orientation.raw[k];
    REQUIRE(fabs(square - 1) < 1e-5);
    for (int k = 0; k < 3; k++) {
        REQUIRE(isfinite(node->position.raw[k]));
        REQUIRE(node->scale.raw[k] != 0 && fabs(node->scale.raw[k]) <= STC_MAX_COORDINATE);
    }
}

static void check_scene(const StcGltf *gltf) {
    uint32_t index_count = 0;
    for (uint32_t i = 0; i < gltf->nodes.count; i++) {
        const StcGltfNode *node = &gltf->nodes.items[i];
        REQUIRE(node->parent == STC_NONE || node->parent < i);
        check_pose(node);
        check_json(node->name);
        check_json(node->extras);
        for (uint32_t k = 0; k < node->placement_count; k++) {
            StcGltfPlacement placement = gltf->placements.items[node->first_placement + k];
            index_count += gltf->meshes[placement.mesh].indices.count;
            check_placement(gltf, placement);
            check_placement(gltf, node->has_own_mesh ? stc_gltf_within_node(node, placement)
                                                     : (StcGltfPlacement){stc_gltf_identity(), placement.mesh, false});
        }
    }
    REQUIRE(index_count <= 3 * MOST_TRIANGLES);
}

/* The context counts down to the allocation that fails. */
static void *resize_or_fail(void *context, void *block, size_t old_size, size_t new_size) {
    int *left = context;
    return new_size > old_size && --*left == 0 ? NULL : resize_on_heap(NULL, block, old_size, new_size);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const uint8_t *zero = size > 0 && bytes[0] == '{' ? memchr(bytes, 0, size) : NULL;
    size_t length = zero ? (size_t)(zero - bytes) : size;
    int left = size % 8 == 5 ? (int)(size / 8 % 40) : 0;
    StcAllocator heap = {.resize = resize_or_fail, .context = &left};
    StcLedger ledger;
    stc_ledger_init(&ledger, heap);
    StcAllocator allocator = stc_ledger_allocator(&ledger);

    StcGltf gltf;
    bool is_open = stc_gltf_open(&allocator, (const char *)bytes, length, MOST_TRIANGLES, &gltf);
    for (uint32_t i = 0; is_open && i < gltf.files.count; i++) {
        StcGltfFile *file = &gltf.files.items[i];
        REQUIRE(file->name_length > 0 && !memchr(file->name, 0, file->name_length));
        file->length = zero ? size - length - 1 : 0;
        file->bytes = bytes + size - file->length;
    }
    if (is_open && stc_gltf_load(&gltf)) {
        check_scene(&gltf);
    } else {
        REQUIRE(gltf.out_of_memory || (gltf.cause[0] && memchr(gltf.cause, 0, sizeof gltf.cause)));
    }
    stc_ledger_free_all(&ledger);
    return 0;
}
