#include "shape/mesh.h"
#include "shape/shape_type.h"

STC_INLINE StcTriangle unpack(const vec3s *vertices, const StcMeshTriangle *triangle) {
    const uint32_t *corners = triangle->vertices;
    return (StcTriangle){
        {stc_widen(vertices[corners[0]]), stc_widen(vertices[corners[1]]), stc_widen(vertices[corners[2]])},
        triangle->number,
        triangle->inner_edges_front,
        triangle->inner_edges_back};
}

static StcPart whole(const void *geometry) { return (StcPart){((const StcMesh *)geometry)->box, false, 0}; }

static uint32_t split(const void *geometry, uint64_t id, StcPart out[STC_MAX_SUBPARTS]) {
    const StcNode *node = &stc_mesh_nodes(geometry)[id];
    for (uint32_t lane = 0; lane < node->count; lane++) {
        out[lane] = (StcPart){stc_lane_box(node, lane), node->child[lane] & STC_LEAF, node->child[lane] & ~STC_LEAF};
    }
    return node->count;
}

static uint32_t leaf_triangles(const void *geometry, uint64_t leaf, StcTriangle out[STC_MAX_LEAF_TRIANGLES]) {
    const StcMeshTriangle *triangles = stc_mesh_triangles(geometry) + (leaf >> 2);
    uint32_t count = (leaf & 3) + 1;
    for (uint32_t i = 0; i < count; i++) out[i] = unpack(stc_mesh_vertices(geometry), &triangles[i]);
    return count;
}

static bool visit_leaf(const StcMesh *mesh, uint32_t leaf, const StcBox *box, StcTriangleVisitor *visit,
                       void *context) {
    const vec3s *vertices = stc_mesh_vertices(mesh);
    const StcMeshTriangle *triangles = stc_mesh_triangles(mesh) + (leaf >> 2);
    StcF4 min = stc_f4_set(box->min.x, box->min.y, box->min.z, 0);
    StcF4 max = stc_f4_set(box->max.x, box->max.y, box->max.z, 0);
    for (uint32_t i = 0; i <= (leaf & 3); i++) {
        const uint32_t *corners = triangles[i].vertices;
        StcF4 a = stc_f4_load(vertices[corners[0]].raw), b = stc_f4_load(vertices[corners[1]].raw);
        StcF4 c = stc_f4_load(vertices[corners[2]].raw);
        StcM4 overlap = stc_m4_and(stc_f4_le(stc_f4_min(stc_f4_min(a, b), c), max),
                                   stc_f4_le(min, stc_f4_max(stc_f4_max(a, b), c)));
        if ((stc_m4_bits(overlap) & 7) != 7) continue;
        StcTriangle triangle = unpack(vertices, &triangles[i]);
        if (!visit(context, &triangle)) return false;
    }
    return true;
}

static bool visit_box(const void *geometry, const StcBox *box, StcTriangleVisitor *visit, void *context) {
    const StcNode *nodes = stc_mesh_nodes(geometry);
    uint32_t stack[3 * STC_TREE_MAX_DEPTH + 4], size = 0;
    stack[size++] = 0;
    while (size > 0) {
        uint32_t child = stack[--size];
        if (child & STC_LEAF) {
            if (!visit_leaf(geometry, child & ~STC_LEAF, box, visit, context)) return false;
            continue;
        }
        uint32_t lanes = stc_lanes_overlapping(&nodes[child], box);
        for (uint32_t lane = 0; lane < 4; lane++) {
            stack[size] = nodes[child].child[lane];
            size += lanes >> lane & 1;
        }
    }
    return true;
}

static bool raycast(const StcShape *shape, const StcRay *ray, double limit, StcHit *out) {
    const StcMesh *mesh = shape->instance.geometry;
    return stc_surface_raycast(shape, &mesh->box, stc_probe_mesh, ray, limit, out);
}

static void draw(const StcShape *shape, StcLineSink *sink, void *context) {
    const StcMesh *mesh = shape->instance.geometry;
    for (uint32_t i = 0; i < mesh->distinct_count; i++) {
        const StcMeshTriangle *stored = &stc_mesh_triangles(mesh)[i];
        StcTriangle triangle = unpack(stc_mesh_vertices(mesh), stored);
        for (int edge = 0; edge < 3; edge++) {
            if (stored->repeated_edges >> edge & 1) continue;
            sink(context, stc_instance_to_world(&shape->instance, triangle.corners[edge]),
                 stc_instance_to_world(&shape->instance, triangle.corners[(edge + 1) % 3]));
        }
    }
}

const StcSurfaceKind stc_mesh_kind = {whole, split, leaf_triangles, visit_box};

const StcShapeType stc_mesh_type = {
    .name = "mesh",
    .transform = stc_transform_instance,
    .bounds = stc_surface_bounds,
    .raycast = raycast,
    .draw = draw,
};
