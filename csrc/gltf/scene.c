/* The scene's nodes, and where they put their meshes. */
#include "gltf/reader.h"

/* What is left of a list of children. */
typedef struct {
    const StcJson *next, *end;
    uint32_t parent;
} GltfSiblings;

typedef struct {
    STC_ARRAY(GltfSiblings) stack;
    bool *is_reached; /* by a node's number */
} GltfWalk;

static bool plan_instances(StcGltfReader *reader, const StcGltfObject *node, StcGltfNodePlan *plan) {
    static const char *const keys[STC_GLTF_POSE_PARTS] = {"TRANSLATION", "ROTATION", "SCALE"};
    StcGltfObject extensions, instancing, attributes;
    if (!stc_gltf_get_object(reader, node, "extensions", &extensions)) return false;
    if (!extensions.json) return true;
    if (!stc_gltf_get_object(reader, &extensions, "EXT_mesh_gpu_instancing", &instancing) ||
        !stc_gltf_get_object(reader, &instancing, "attributes", &attributes))
        return false;
    for (int k = 0; k < STC_GLTF_POSE_PARTS; k++) {
        if (!stc_gltf_get_accessor(reader, &attributes, keys[k], k == STC_GLTF_ROTATION ? 4 : 3, &plan->instances[k]))
            return false;
        if (plan->instances[k] == STC_NONE) continue;
        uint32_t count = reader->accessors[plan->instances[k]].count;
        if (count == 0 || (plan->instance_count != 0 && count != plan->instance_count))
            return stc_gltf_fail(reader, "%s must all have the same count, above 0", attributes.path);
        plan->instance_count = count;
    }
    return true;
}

static bool plan_node_mesh(StcGltfReader *reader, const StcGltfObject *object, StcGltfNodePlan *plan) {
    uint32_t mesh = STC_NONE;
    if (!stc_gltf_get_reference(reader, object, "mesh", STC_GLTF_MESHES, &mesh)) return false;
    if (mesh == STC_NONE) return true;
    if (!stc_gltf_plan_mesh(reader, mesh)) return false;
    if (reader->meshes[mesh].triangle_count == 0) return true;
    plan->mesh = mesh;
    if (!plan_instances(reader, object, plan)) return false;
    reader->triangle_count += (uint64_t)reader->meshes[mesh].triangle_count * stc_maxu(plan->instance_count, 1);
    reader->instance_count += plan->instance_count;
    return stc_gltf_check_triangle_count(reader, reader->triangle_count) &&
           (reader->instance_count <= STC_GLTF_MAX_INSTANCES ||
            stc_gltf_fail(reader, "the scene has more than the limit of %d GPU instances", STC_GLTF_MAX_INSTANCES));
}

static bool queue_gltf_nodes(StcGltfReader *reader, GltfWalk *walk, const StcGltfObject *object, const char *key,
                             uint32_t parent) {
    const StcJson *list = NULL;
    if (!stc_gltf_get(reader, object, key, STC_JSON_ARRAY, &list)) return false;
    if (!list) return true;
    for (const StcJson *item = list + 1; item < stc_json_next(list); item++) {
        if (!stc_gltf_read_reference(reader, object, key, item, STC_GLTF_NODES, &(uint32_t){0})) return false;
    }
    return stc_array_push(reader->ledger, &walk->stack, (GltfSiblings){list + 1, stc_json_next(list), parent}) ||
           stc_gltf_fail_for_memory(reader);
}

static bool plan_gltf_node(StcGltfReader *reader, GltfWalk *walk, uint32_t number, uint32_t parent) {
    if (walk->is_reached[number])
        return stc_gltf_fail(reader, "nodes[%u] is in the scene twice: it has two parents, or is in a cycle", number);
    walk->is_reached[number] = true;
    uint32_t place = reader->nodes.count;
    if (place == STC_GLTF_MAX_NODES)
        return stc_gltf_fail(reader, "the scene has more than the limit of %d nodes", STC_GLTF_MAX_NODES);
    StcGltfObject object = stc_gltf_item(reader, STC_GLTF_NODES, number);
    StcGltfNode node = {.parent = parent, .extras = stc_json_member(object.json, "extras")};
    StcGltfNodePlan plan = {.number = number, .mesh = STC_NONE};
    if (!stc_gltf_get(reader, &object, "name", STC_JSON_STRING, &node.name) || !plan_node_mesh(reader, &object, &plan))
        return false;
    if (!stc_array_push(reader->ledger, &reader->gltf->nodes, node) ||
        !stc_array_push(reader->ledger, &reader->nodes, plan))
        return stc_gltf_fail_for_memory(reader);
    return stc_gltf_pose_node(reader, &object) && queue_gltf_nodes(reader, walk, &object, "children", place);
}

bool stc_gltf_plan_scene(StcGltfReader *reader) {
    uint32_t number = STC_NONE;
    if (!stc_gltf_get_reference(reader, &reader->root, "scene", STC_GLTF_SCENES, &number)) return false;
    if (reader->lists[STC_GLTF_SCENES].count == 0) {
        return reader->lists[STC_GLTF_MESHES].count == 0 ||
               stc_gltf_fail(reader, "the model has meshes, but no scene that places them");
    }
    StcGltfObject scene = stc_gltf_item(reader, STC_GLTF_SCENES, number == STC_NONE ? 0 : number);
    GltfWalk walk = {.is_reached = stc_gltf_allocate(reader, reader->lists[STC_GLTF_NODES].count, sizeof(bool))};
    if (!walk.is_reached || !queue_gltf_nodes(reader, &walk, &scene, "nodes", STC_NONE)) return false;
    while (walk.stack.count > 0) {
        GltfSiblings *siblings = &walk.stack.items[walk.stack.count - 1];
        if (siblings->next == siblings->end) {
            walk.stack.count--;
        } else if (!plan_gltf_node(reader, &walk, (uint32_t)stc_json_number(siblings->next++), siblings->parent)) {
            return false;
        }
    }
    return true;
}

static bool stays_within_range(const StcGltf *gltf, StcGltfPlacement placement) {
    const StcGltfMesh *mesh = &gltf->meshes[placement.mesh];
    bool within = true;
    for (uint32_t i = 0; i < mesh->vertices.count; i++) {
        StcDvec point = stc_gltf_map_point(&placement.map, stc_widen(mesh->vertices.items[i]));
        for (int k = 0; k < 3; k++) within &= fabs(point.raw[k]) <= STC_MAX_COORDINATE;
    }
    return within;
}

static bool place_gltf_mesh(StcGltfReader *reader, StcGltfNode *node, const StcGltfNodePlan *plan) {
    StcGltf *gltf = reader->gltf;
    bool bakes_scale = !plan->pose_is_exact || reader->meshes[plan->mesh].is_too_large;
    if (bakes_scale) node->scale = stc_dvec(1, 1, 1);
    node->has_own_mesh = bakes_scale || plan->instance_count > 0;
    node->first_placement = gltf->placements.count;
    node->placement_count = stc_maxu(plan->instance_count, 1);
    if (!stc_array_make_room(reader->ledger, &gltf->placements, node->placement_count))
        return stc_gltf_fail_for_memory(reader);
    for (uint32_t i = 0; i < node->placement_count; i++) {
        StcGltfPlacement placement = {.map = plan->world, .mesh = plan->mesh};
        if (plan->instance_count > 0 && !stc_gltf_map_instance(reader, plan, i, &placement.map)) return false;
        placement.is_reversed = stc_gltf_mirrors(&placement.map);
        if (!stays_within_range(gltf, placement) ||
            (node->has_own_mesh && !stays_within_range(gltf, stc_gltf_within_node(node, placement))))
            return stc_gltf_fail(reader, "nodes[%u] has a vertex beyond the limit of 1e6 for coordinates",
                                 plan->number);
        stc_array_put(&gltf->placements, placement);
    }
    return true;
}

bool stc_gltf_place_meshes(StcGltfReader *reader) {
    for (uint32_t i = 0; i < reader->nodes.count; i++) {
        const StcGltfNodePlan *plan = &reader->nodes.items[i];
        if (plan->mesh != STC_NONE && !place_gltf_mesh(reader, &reader->gltf->nodes.items[i], plan)) return false;
    }
    return true;
}
