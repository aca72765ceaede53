/* Where nodes are. A node's map into the world is exact, in doubles; its pose is that map if any pose can be. */
#include "base/matrix.h"
#include "base/rotation.h"
#include "gltf/reader.h"

/* How far an axis of a pose may be from the map's, in proportion: a matrix may be written with six digits. */
#define GLTF_POSE_SLACK 4e-6
#define GLTF_MOST_PROJECTION 1e-4
#define GLTF_LEAST_SCALE 1e-12

typedef struct {
    StcGltfMap map;
    StcDvec scale;
    versors orientation;
} GltfLocalPose;

static StcGltfMap compose_gltf_maps(const StcGltfMap *outer, const StcGltfMap *inner) {
    StcGltfMap map;
    for (int k = 0; k < 3; k++) map.columns[k] = stc_gltf_map_vector(outer, inner->columns[k]);
    map.columns[3] = stc_gltf_map_point(outer, inner->columns[3]);
    return map;
}

/* The rotation need not be unit, but has a length. */
static StcGltfMap gltf_map_of(StcDvec translation, versors rotation, StcDvec scale) {
    StcGltfMap map = stc_gltf_identity();
    for (int k = 0; k < 3; k++) map.columns[k] = stc_scale(stc_rotate(rotation, map.columns[k]), scale.raw[k]);
    map.columns[3] = translation;
    return map;
}

static bool is_no_rotation(versors q) { return q.x == 0 && q.y == 0 && q.z == 0 && q.w == 0; }

/* What is flat to within rounding does not. */
bool stc_gltf_mirrors(const StcGltfMap *map) {
    const StcDvec *axes = map->columns;
    double most = stc_length(axes[0]) * stc_length(axes[1]) * stc_length(axes[2]);
    return stc_dot(stc_cross(axes[0], axes[1]), axes[2]) < -1e-13 * most;
}

/* Sets the scale and the orientation if the map is close to a pose, keeping a mirror on the axis that has it. */
static void decompose_gltf_map(const StcGltfMap *map, StcDvec *scale, versors *orientation) {
    StcMatrix matrix = {.columns[3][3] = 1};
    StcTransform pose = stc_identity_transform();
    for (int k = 0; k < 3; k++) {
        for (int row = 0; row < 3; row++) matrix.columns[k][row] = map->columns[k].raw[row];
        pose.scale.raw[k] = scale->raw[k] < 0 ? -1 : 1;
    }
    if (stc_pose_of_matrix(&matrix, &pose) != STC_MATRIX_SOUND) return;
    *scale = stc_widen(pose.scale);
    *orientation = pose.orientation;
}

static bool read_gltf_matrix(StcGltfReader *reader, const StcGltfObject *object, GltfLocalPose *local) {
    double items[16];
    if (!stc_gltf_get_numbers(reader, object, "matrix", 16, items)) return false;
    for (int k = 0; k < 4; k++) {
        if (fabs(items[4 * k + 3] - (k == 3)) > GLTF_MOST_PROJECTION)
            return stc_gltf_fail_at(reader, object, "matrix", "projects: its last row must be 0, 0, 0, 1");
        local->map.columns[k] = stc_dvec(items[4 * k], items[4 * k + 1], items[4 * k + 2]);
    }
    decompose_gltf_map(&local->map, &local->scale, &local->orientation);
    return true;
}

static bool read_local_pose(StcGltfReader *reader, const StcGltfObject *object, GltfLocalPose *local) {
    *local = (GltfLocalPose){.scale = stc_dvec(1, 1, 1), .orientation = stc_identity_transform().orientation};
    if (stc_json_member(object->json, "matrix")) return read_gltf_matrix(reader, object, local);
    StcDvec translation = stc_dvec(0, 0, 0);
    double rotation[] = {0, 0, 0, 1};
    if (!stc_gltf_get_numbers(reader, object, "translation", 3, translation.raw) ||
        !stc_gltf_get_numbers(reader, object, "rotation", 4, rotation) ||
        !stc_gltf_get_numbers(reader, object, "scale", 3, local->scale.raw))
        return false;
    for (int k = 0; k < 4; k++) local->orientation.raw[k] = (float)rotation[k];
    if (is_no_rotation(local->orientation)) return stc_gltf_fail_at(reader, object, "rotation", "must not be zero");
    local->map = gltf_map_of(translation, local->orientation, local->scale);
    return true;
}

static bool is_usable_scale(double size) { return size >= GLTF_LEAST_SCALE && size <= STC_MAX_COORDINATE; }

static bool gltf_pose_fits(const StcGltfNode *node, const StcGltfMap *map) {
    StcGltfMap posed = gltf_map_of(node->position, node->orientation, node->scale);
    for (int k = 0; k < 3; k++) {
        double size = fabs(node->scale.raw[k]), error = stc_length(stc_sub(posed.columns[k], map->columns[k]));
        if (!is_usable_scale(size) || error > GLTF_POSE_SLACK * size) return false;
    }
    return true;
}

/* The product of the poses as written comes first, since it keeps the author's numbers and signs. */
static bool fit_gltf_pose(StcGltfNode *node, const StcGltfMap *map) {
    if (gltf_pose_fits(node, map)) return true;
    decompose_gltf_map(map, &node->scale, &node->orientation);
    if (gltf_pose_fits(node, map)) return true;
    for (int k = 0; k < 3; k++) {
        double size = stc_length(map->columns[k]);
        node->scale.raw[k] = is_usable_scale(size) ? copysign(size, node->scale.raw[k]) : 1;
    }
    return false;
}

bool stc_gltf_pose_node(StcGltfReader *reader, const StcGltfObject *object) {
    StcGltfNode *nodes = reader->gltf->nodes.items, *node = &nodes[reader->nodes.count - 1];
    StcGltfNodePlan *plan = &reader->nodes.items[reader->nodes.count - 1];
    GltfLocalPose local;
    if (!read_local_pose(reader, object, &local)) return false;
    plan->world = local.map;
    node->scale = local.scale;
    versors outer = stc_identity_transform().orientation;
    if (node->parent != STC_NONE) {
        plan->world = compose_gltf_maps(&reader->nodes.items[node->parent].world, &local.map);
        for (int k = 0; k < 3; k++) node->scale.raw[k] *= nodes[node->parent].scale.raw[k];
        outer = nodes[node->parent].orientation;
    }
    for (int k = 0; k < 4; k++) {
        if (stc_sum_of_sizes(plan->world.columns[k]) > FLT_MAX)
            return stc_gltf_fail(reader, "%s is moved or scaled beyond the range of numbers", object->path);
    }
    node->position = plan->world.columns[3];
    node->orientation = stc_compose_rotations(outer, local.orientation);
    plan->pose_is_exact = fit_gltf_pose(node, &plan->world);
    return true;
}

bool stc_gltf_map_instance(StcGltfReader *reader, const StcGltfNodePlan *plan, uint32_t instance, StcGltfMap *out) {
    StcTransform pose = stc_identity_transform();
    float *parts[STC_GLTF_POSE_PARTS] = {pose.position.raw, pose.orientation.raw, pose.scale.raw};
    for (int k = 0; k < STC_GLTF_POSE_PARTS; k++) {
        if (plan->instances[k] != STC_NONE && !stc_gltf_read_element(reader, plan->instances[k], instance, parts[k]))
            return false;
    }
    if (is_no_rotation(pose.orientation))
        return stc_gltf_fail(reader, "the rotation of instance %u of nodes[%u] must not be zero", instance,
                             plan->number);
    StcGltfMap local = gltf_map_of(stc_widen(pose.position), pose.orientation, stc_widen(pose.scale));
    *out = compose_gltf_maps(&plan->world, &local);
    return true;
}

StcGltfPlacement stc_gltf_within_node(const StcGltfNode *node, StcGltfPlacement placement) {
    StcDvec *columns = placement.map.columns;
    columns[3] = stc_sub(columns[3], node->position);
    for (int k = 0; k < 4; k++) {
        columns[k] = stc_rotate(stc_undo_rotation(node->orientation), columns[k]);
        for (int row = 0; row < 3; row++) columns[k].raw[row] /= node->scale.raw[row];
    }
    placement.is_reversed ^= node->scale.x * node->scale.y * node->scale.z < 0;
    return placement;
}
