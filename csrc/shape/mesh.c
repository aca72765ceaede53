#include "shape/mesh.h"

#include "base/simd_bytes.h"
#include "shape/shape_type.h"

STC_INLINE StcTriangle unpack(const StcCluster *cluster, const StcMeshLeaf *leaf, uint32_t lane) {
    StcTriangleTag tag = leaf->tags[lane];
    StcTriangle triangle = {.number = tag.number, tag.inner_edges_front, tag.inner_edges_back};
    for (int i = 0; i < 3; i++) triangle.corners[i] = stc_widen(stc_cluster_vertices(cluster)[leaf->corners[i][lane]]);
    return triangle;
}

/* A part is a node, or a run of a cluster's leaves. */
static uint64_t id_of_run(uint32_t cluster, uint32_t first, uint32_t count) {
    return (uint64_t)(count << 8 | first) << 32 | cluster;
}

static StcSurfaceNode part_of_child(const StcBox *box, uint32_t child) {
    return (StcSurfaceNode){*box, false, id_of_run(child, 0, STC_CLUSTER_LEAVES)};
}

static StcSurfaceNode mesh_whole(StcGeometry geometry) {
    const StcMesh *mesh = geometry.block;
    return part_of_child(&mesh->box, mesh->root);
}

static StcBox box_of_run(const StcCluster *cluster, uint32_t first, uint32_t end) {
    StcDvec min, max;
    for (int k = 0; k < 3; k++) {
        uint32_t low = 255, high = 0;
        for (uint32_t i = first; i < end; i++) {
            low = stc_minu(low, cluster->planes[0][k][i]);
            high = stc_maxu(high, cluster->planes[1][k][i]);
        }
        min.raw[k] = cluster->origin[k] + (double)cluster->step[k] * low;
        max.raw[k] = cluster->origin[k] + (double)cluster->step[k] * high;
    }
    /* Rounding cannot carry a side past the vertex it holds, which is a float32 itself. */
    return (StcBox){stc_to_float(min), stc_to_float(max)};
}

static uint32_t mesh_split(StcGeometry geometry, uint64_t id, StcSurfaceNode out[STC_MAX_SUBPARTS]) {
    uint32_t child = (uint32_t)id, count = 0;
    if (!(child & STC_LEAF)) {
        const StcNode *node = stc_mesh_child(geometry.block, child);
        for (; count < node->count; count++) {
            StcBox box = stc_lane_box(node, count);
            out[count] = part_of_child(&box, node->child[count]);
        }
        return count;
    }
    const StcCluster *cluster = stc_mesh_child(geometry.block, child);
    uint32_t first = id >> 32 & 0xFF, end = stc_minu(first + (uint32_t)(id >> 40), cluster->leaf_count);
    for (uint32_t length = (end - first + 3) / 4; first < end; first += length) {
        uint32_t last = stc_minu(first + length, end);
        out[count++] =
            (StcSurfaceNode){box_of_run(cluster, first, last), last - first == 1, id_of_run(child, first, length)};
    }
    return count;
}

static uint32_t mesh_leaf_triangles(StcGeometry geometry, uint64_t id, StcTriangle out[STC_MAX_LEAF_TRIANGLES]) {
    const StcCluster *cluster = stc_mesh_child(geometry.block, (uint32_t)id);
    const StcMeshLeaf *leaf = &stc_cluster_leaves(cluster)[id >> 32 & 0xFF];
    uint32_t count = 0;
    for (; count < 4 && leaf->tags[count].number; count++) out[count] = unpack(cluster, leaf, count);
    return count;
}

static StcVertexList mesh_part_vertices(StcGeometry geometry, uint64_t id, vec3s room[4]) {
    (void)room;
    if (!(id & STC_LEAF)) return (StcVertexList){NULL, 0};
    const StcCluster *cluster = stc_mesh_child(geometry.block, (uint32_t)id);
    return (StcVertexList){stc_cluster_vertices(cluster), cluster->vertex_count};
}

/* A bit for each leaf whose box may overlap the one from `min` to `max`, which overlaps the cluster. */
static uint32_t leaves_overlapping(const StcCluster *cluster, StcF4 min, StcF4 max) {
    StcF4 origin = stc_f4_load(cluster->origin), zero = stc_f4_splat(0), top = stc_f4_splat(255);
    StcF4 step = stc_f4_max(stc_f4_set(cluster->step[0], cluster->step[1], cluster->step[2], 1), stc_f4_splat(FLT_MIN));
    StcF4 low = stc_f4_div(stc_f4_sub(min, origin), step), high = stc_f4_div(stc_f4_sub(max, origin), step);
    /* Rounds up, but for what the spare room of the leaves' boxes covers. */
    low = stc_f4_add(low, stc_f4_splat(0.999f));
    int32_t lows[4], highs[4];
    stc_f4_store_truncated(lows, stc_f4_min(stc_f4_max(low, zero), top));
    stc_f4_store_truncated(highs, stc_f4_min(stc_f4_max(high, zero), top));
    uint32_t bits = (1u << cluster->leaf_count) - 1;
    for (int k = 0; k < 3; k++) {
        bits &=
            stc_ranges_overlapping(cluster->planes[0][k], cluster->planes[1][k], (uint8_t)lows[k], (uint8_t)highs[k]);
    }
    return bits;
}

static bool visit_cluster(const StcCluster *cluster, const StcBox *box, StcTriangleVisitor *visit, void *context) {
    const vec3s *vertices = stc_cluster_vertices(cluster);
    StcF4 min = stc_f4_set(box->min.x, box->min.y, box->min.z, 0);
    StcF4 max = stc_f4_set(box->max.x, box->max.y, box->max.z, 0);
    uint8_t found[4 * STC_CLUSTER_LEAVES];
    uint32_t count = 0;
    for (uint32_t leaves = leaves_overlapping(cluster, min, max); leaves; leaves &= leaves - 1) {
        uint32_t index = stc_lowest_bit(leaves);
        const StcMeshLeaf *leaf = &stc_cluster_leaves(cluster)[index];
        for (uint32_t lane = 0; lane < 4; lane++) {
            StcF4 a = stc_f4_load(vertices[leaf->corners[0][lane]].raw);
            StcF4 b = stc_f4_load(vertices[leaf->corners[1][lane]].raw);
            StcF4 c = stc_f4_load(vertices[leaf->corners[2][lane]].raw);
            StcM4 overlap = stc_m4_and(stc_f4_le(stc_f4_min(stc_f4_min(a, b), c), max),
                                       stc_f4_le(min, stc_f4_max(stc_f4_max(a, b), c)));
            bool counts = ((stc_m4_bits(overlap) & 7) == 7) & (leaf->tags[lane].number != 0);
            found[count] = (uint8_t)(4 * index + lane);
            count += counts;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        StcTriangle triangle = unpack(cluster, &stc_cluster_leaves(cluster)[found[i] / 4], found[i] % 4);
        if (!visit(context, &triangle)) return false;
    }
    return true;
}

static bool mesh_visit_box(StcGeometry geometry, const StcBox *box, StcTriangleVisitor *visit, void *context) {
    const StcMesh *mesh = geometry.block;
    uint32_t stack[3 * STC_TREE_MAX_DEPTH + 4], size = 0;
    if (stc_boxes_overlap(box, &mesh->box)) stack[size++] = mesh->root;
    while (size > 0) {
        uint32_t child = stack[--size];
        if (child & STC_LEAF) {
            if (!visit_cluster(stc_fetch_cluster(mesh, child), box, visit, context)) return false;
            continue;
        }
        const StcNode *node = stc_fetch_node(mesh, child);
        uint32_t lanes = stc_lanes_overlapping(node, box);
        for (uint32_t lane = 0; lane < 4; lane++) {
            stack[size] = node->child[lane];
            size += lanes >> lane & 1;
        }
    }
    return true;
}

static bool mesh_raycast(const StcShape *shape, const StcRay *ray, double limit, StcHit *out) {
    const StcMesh *mesh = shape->instance.geometry;
    return stc_surface_raycast(shape, &(StcProbeTarget){&mesh->box, stc_probe_mesh, mesh->has_many_shells}, ray, limit,
                               out);
}

static void draw_cluster(const StcInstance *instance, const StcCluster *cluster, StcLineSink *sink, void *context) {
    for (uint32_t i = 0; i < 4 * cluster->leaf_count; i++) {
        const StcMeshLeaf *leaf = &stc_cluster_leaves(cluster)[i / 4];
        StcTriangle triangle = unpack(cluster, leaf, i % 4);
        for (int edge = 0; edge < 3 && triangle.number; edge++) {
            if (leaf->tags[i % 4].repeated_edges >> edge & 1) continue;
            sink(context, stc_instance_to_world(instance, triangle.corners[edge]),
                 stc_instance_to_world(instance, triangle.corners[(edge + 1) % 3]));
        }
    }
}

static void mesh_draw(const StcShape *shape, StcLineSink *sink, void *context) {
    const StcMesh *mesh = shape->instance.geometry;
    for (const StcCluster *cluster = stc_next_cluster(mesh, NULL); cluster; cluster = stc_next_cluster(mesh, cluster)) {
        draw_cluster(&shape->instance, cluster, sink, context);
    }
}

static StcContents mesh_contents(const void *geometry) {
    const StcMesh *mesh = geometry;
    return (StcContents){stc_mesh_vertices(mesh),
                         mesh->vertex_count * sizeof(vec3s) + mesh->index_count * sizeof(uint32_t)};
}

const StcSurfaceKind stc_mesh_kind = {mesh_whole,     mesh_split,      mesh_leaf_triangles, mesh_part_vertices,
                                      mesh_visit_box, stc_mesh_holder, mesh_contents};

const StcShapeType stc_mesh_type = {
    .transform = stc_transform_instance,
    .bounds = stc_surface_bounds,
    .raycast = mesh_raycast,
    .draw = mesh_draw,
    .surface = &stc_mesh_kind,
};
