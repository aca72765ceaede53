#include "gltf/reader.h"

/* A later 2.x is readable unless its minVersion says otherwise. */
static bool check_gltf_version(StcGltfReader *reader) {
    const StcJson *asset = stc_json_member(reader->root.json, "asset");
    const StcJson *version = stc_json_member(asset, "version"), *least = stc_json_member(asset, "minVersion");
    if (!version) return stc_gltf_fail(reader, "not glTF 2.0: the JSON has no asset.version");
    bool needs_more = least && !stc_json_is(least, "2.0");
    const StcJson *shown = needs_more ? least : version;
    bool is_two = version->text[0] == '2' && (version->length == 1 || version->text[1] == '.');
    return (is_two && !needs_more) || stc_gltf_fail(reader, "glTF version %.*s is not supported; export glTF 2.0",
                                                    stc_gltf_shown(shown->text, shown->length), shown->text);
}

static bool check_required_extensions(StcGltfReader *reader) {
    const StcJson *names = NULL;
    if (!stc_gltf_get(reader, &reader->root, "extensionsRequired", STC_JSON_ARRAY, &names)) return false;
    if (!names) return true;
    for (const StcJson *name = names + 1; name < stc_json_next(names); name = stc_json_next(name)) {
        if (!stc_gltf_check_extension(reader, name)) return false;
    }
    return true;
}

static bool allocate_gltf_plans(StcGltfReader *reader) {
    uint32_t mesh_count = reader->lists[STC_GLTF_MESHES].count;
    reader->buffers = stc_gltf_allocate(reader, reader->lists[STC_GLTF_BUFFERS].count, sizeof *reader->buffers);
    reader->views = stc_gltf_allocate(reader, reader->lists[STC_GLTF_VIEWS].count, sizeof *reader->views);
    reader->accessors = stc_gltf_allocate(reader, reader->lists[STC_GLTF_ACCESSORS].count, sizeof *reader->accessors);
    reader->meshes = stc_gltf_allocate(reader, mesh_count, sizeof *reader->meshes);
    reader->gltf->meshes = stc_gltf_allocate(reader, mesh_count, sizeof *reader->gltf->meshes);
    return !reader->gltf->out_of_memory;
}

static bool read_material_names(StcGltfReader *reader) {
    uint32_t count = reader->lists[STC_GLTF_MATERIALS].count;
    const StcJson **names = reader->gltf->material_names = stc_gltf_allocate(reader, count, sizeof(const StcJson *));
    for (uint32_t i = 0; names && i < count; i++) {
        StcGltfObject material = stc_gltf_item(reader, STC_GLTF_MATERIALS, i);
        if (!stc_gltf_get(reader, &material, "name", STC_JSON_STRING, &names[i])) return false;
    }
    return names != NULL;
}

bool stc_gltf_open(StcAllocator *ledger, const char *bytes, size_t length, uint32_t most_triangles, StcGltf *gltf) {
    StcGltfReader *reader = stc_allocate(ledger, 1, sizeof *reader);
    *gltf = (StcGltf){.reader = reader, .out_of_memory = !reader};
    if (!reader) return false;
    *reader = (StcGltfReader){.ledger = ledger, .gltf = gltf, .most_triangles = most_triangles};
    return stc_gltf_unpack(reader, bytes, length) && check_gltf_version(reader) && check_required_extensions(reader) &&
           stc_gltf_index_lists(reader) && allocate_gltf_plans(reader) && read_material_names(reader) &&
           stc_gltf_plan_scene(reader);
}

bool stc_gltf_load(StcGltf *gltf) {
    StcGltfReader *reader = gltf->reader;
    return stc_gltf_take_files(reader) && stc_gltf_check_sparse_indices(reader) && stc_gltf_read_meshes(reader) &&
           stc_gltf_place_meshes(reader);
}
