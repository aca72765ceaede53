/* Solid meshes: whether one is closed, which way its triangles face, and what it holds.
 *
 * Triangles that are joined by edges of just two make a shell. A shell faces away from what it encloses, unless all of
 * it lies within others: then it is a cave. So shells that overlap hold all that either does, however they were wound.
 */
#include "base/sort.h"
#include "shape/mesh.h"

/* The line from a point up an axis, and the triangles that it goes through. */
typedef struct {
    StcDvec point;
    int axis;
    uint32_t skipped;
    int32_t crossings, exits; /* the second less entries */
    double nearest;
    uint32_t first;
} Plumb;

/* Two triangles reckon alike, but for the sign, with an edge that they share. So just one of them is crossed. */
static bool cross_with_plumb(void *context, const StcTriangle *triangle) {
    Plumb *plumb = context;
    int u = (plumb->axis + 1) % 3, v = (plumb->axis + 2) % 3, turns = 0;
    double height = 0, area = 0;
    for (int i = 0; i < 3; i++) {
        StcDvec from = stc_sub(triangle->corners[i], plumb->point);
        StcDvec to = stc_sub(triangle->corners[(i + 1) % 3], plumb->point);
        double weight = from.raw[u] * to.raw[v] - from.raw[v] * to.raw[u];
        turns += (from.raw[v] <= 0 && to.raw[v] > 0 && weight > 0) - (to.raw[v] <= 0 && from.raw[v] > 0 && weight < 0);
        height += fabs(weight) * (triangle->corners[(i + 2) % 3].raw[plumb->axis] - plumb->point.raw[plumb->axis]);
        area += fabs(weight);
    }
    if (turns == 0 || height <= 0 || triangle->number == plumb->skipped) return true;
    plumb->crossings++;
    plumb->exits += turns;
    if (height / area < plumb->nearest) {
        plumb->nearest = height / area;
        plumb->first = triangle->number;
    }
    return true;
}

static Plumb drop_plumb(const StcMesh *mesh, StcDvec point, int axis, uint32_t skipped) {
    Plumb plumb = {point, axis, skipped, .nearest = INFINITY};
    StcBox line = stc_box_around(point, point);
    line.max.raw[axis] = stc_maxf(line.max.raw[axis], mesh->box.max.raw[axis]);
    stc_mesh_kind.visit_box((StcGeometry){.block = mesh}, &line, cross_with_plumb, &plumb);
    return plumb;
}

uint32_t stc_mesh_holder(const void *geometry, StcDvec point) {
    const StcMesh *mesh = geometry;
    for (int k = 0; k < 3; k++) {
        if (!(point.raw[k] >= mesh->box.min.raw[k] && point.raw[k] <= mesh->box.max.raw[k])) return 0;
    }
    Plumb plumb = drop_plumb(mesh, point, 1, 0);
    return (mesh->is_tangled ? plumb.crossings % 2 : plumb.exits > 0) ? plumb.first : 0;
}

typedef struct {
    double volume;
    bool is_outer;
} Shell;

typedef struct {
    StcAllocator *allocator;
    const StcMeshSource *source;
    StcLooseTriangle *triangles;
    StcKeyedList edges, spare; /* by their two vertices: a triangle, and the corner that the edge leaves */
    uint32_t *links; /* by triangle: twice an earlier one of its shell or itself, plus 1 if wound against it */
    Shell *shells;   /* by their first triangle */
    bool is_tangled;
} SolidBuild;

static bool has_three_corners(const StcLooseTriangle *triangle) {
    const uint32_t *vertices = triangle->vertices;
    return triangle->tag.number && vertices[0] != vertices[1] && vertices[1] != vertices[2] &&
           vertices[2] != vertices[0];
}

static bool list_edges(SolidBuild *build) {
    build->edges.count = 0;
    if (!stc_array_reserve(build->allocator, &build->edges, 3 * (size_t)build->source->triangle_count)) return false;
    for (uint32_t t = 0; t < build->source->triangle_count; t++) {
        build->links[t] = 2 * t;
        for (uint32_t i = 0; i < 3 && has_three_corners(&build->triangles[t]); i++) {
            uint32_t from = build->triangles[t].vertices[i], to = build->triangles[t].vertices[(i + 1) % 3];
            StcKeyed edge = {(uint64_t)stc_minu(from, to) << 32 | stc_maxu(from, to), t, i};
            if (!stc_array_push(build->allocator, &build->edges, edge)) return false;
        }
    }
    return stc_sort_keyed(build->allocator, &build->edges, &build->spare);
}

/* The link from a triangle to the first of its shell. */
static uint32_t link_to_first(uint32_t *links, uint32_t triangle) {
    uint32_t against = 0;
    while (links[triangle] / 2 != triangle) {
        links[triangle] = links[links[triangle] / 2] ^ (links[triangle] & 1);
        against ^= links[triangle] & 1;
        triangle = links[triangle] / 2;
    }
    return 2 * triangle + against;
}

static void join_shells(SolidBuild *build, const StcKeyed *edge, const StcKeyed *twin) {
    uint32_t first = link_to_first(build->links, edge->a), second = link_to_first(build->links, twin->a);
    bool go_one_way = build->triangles[edge->a].vertices[edge->b] == build->triangles[twin->a].vertices[twin->b];
    uint32_t against = (first ^ second ^ go_one_way) & 1;
    if (first / 2 == second / 2) {
        build->is_tangled |= against;
    } else {
        build->links[stc_maxu(first, second) / 2] = stc_minu(first, second) / 2 * 2 + against;
    }
}

/* False if an edge belongs to an odd number of triangles. */
static bool find_shells(SolidBuild *build, StcOpenEdge *open) {
    const StcKeyed *edges = build->edges.items;
    build->is_tangled = false;
    for (uint32_t first = 0, end = 0; first < build->edges.count; first = end) {
        while (end < build->edges.count && edges[end].key == edges[first].key) end++;
        if ((end - first) % 2) {
            *open = (StcOpenEdge){edges[first].a + 1, edges[first].b};
            return false;
        }
        build->is_tangled |= end - first > 2;
        if (end - first == 2) join_shells(build, &edges[first], &edges[first + 1]);
    }
    return build->edges.count > 0;
}

/* A triangle that is there twice may be a mere repeat, or the wall between two rooms, which is no part of the surface.
 */
static bool close_mesh(SolidBuild *build, StcOpenEdge *open) {
    for (int cancels = 0; cancels < 2; cancels++) {
        if (!stc_number_triangles(build->allocator, build->triangles, build->source->triangle_count, cancels) ||
            !list_edges(build)) {
            break;
        }
        if (!open->triangle) open->triangle = 1;
        if (find_shells(build, open)) {
            open->triangle = 0;
            return true;
        }
        if (cancels) return false;
    }
    open->triangle = 0;
    return false;
}

/* As it would be if it were wound like the first of its shell. */
static StcTriangle aligned_triangle(const SolidBuild *build, uint32_t index) {
    StcTriangle triangle = {.number = index + 1};
    for (int i = 0; i < 3; i++)
        triangle.corners[i] = stc_widen(build->source->vertices[build->triangles[index].vertices[i]]);
    if (build->links[index] & 1) STC_SWAP(StcDvec, triangle.corners[1], triangle.corners[2]);
    return triangle;
}

/* Whether the side that its shell's volume takes for the outer one lies within an even number of shells. */
static bool looks_outside(const StcMesh *mesh, const StcTriangle *triangle, double volume) {
    StcDvec normal = stc_triangle_normal(triangle), sizes = stc_sizes_of(normal);
    if (stc_is_zero(normal)) return false;
    int axis = sizes.x > sizes.y ? 2 * (sizes.z > sizes.x) : 1 + (sizes.z > sizes.y);
    const StcDvec *corners = triangle->corners;
    StcDvec middle = stc_scale(stc_add(stc_add(corners[0], corners[1]), corners[2]), 1.0 / 3);
    bool looks_up = (normal.raw[axis] > 0) == (volume >= 0);
    return drop_plumb(mesh, middle, axis, triangle->number).crossings % 2 != looks_up;
}

/* Leaves each link's low bit set if the triangle is to be turned over. */
static void face_outwards(SolidBuild *build, StcMesh *mesh) {
    uint32_t count = build->source->triangle_count, shell_count = 0;
    for (uint32_t t = 0; t < count; t++) {
        build->links[t] = link_to_first(build->links, t);
        build->shells[t] = (Shell){0};
        if (!has_three_corners(&build->triangles[t])) continue;
        shell_count += build->links[t] / 2 == t;
        StcTriangle triangle = aligned_triangle(build, t);
        StcDvec apex = aligned_triangle(build, build->links[t] / 2).corners[0];
        for (int i = 0; i < 3; i++) triangle.corners[i] = stc_sub(triangle.corners[i], apex);
        build->shells[build->links[t] / 2].volume +=
            stc_dot(triangle.corners[0], stc_cross(triangle.corners[1], triangle.corners[2]));
    }
    mesh->is_tangled = build->is_tangled;
    mesh->has_many_shells = shell_count > 1;
    for (uint32_t t = 0; t < count; t++) {
        Shell *shell = &build->shells[build->links[t] / 2];
        if (shell->is_outer || !has_three_corners(&build->triangles[t])) continue;
        StcTriangle triangle = aligned_triangle(build, t);
        shell->is_outer = shell_count == 1 || looks_outside(mesh, &triangle, shell->volume);
    }
    for (uint32_t t = 0; t < count; t++) {
        const Shell *shell = &build->shells[build->links[t] / 2];
        build->links[t] ^= shell->is_outer == (shell->volume < 0);
    }
}

/* Edges 0 and 2 change places. */
static uint32_t turned_edges(uint32_t bits) { return (bits & 2) | (bits >> 2 & 1) | (bits & 1) << 2; }

static void turn_over(const SolidBuild *build, StcMesh *mesh) {
    for (const StcCluster *cluster = stc_next_cluster(mesh, NULL); cluster; cluster = stc_next_cluster(mesh, cluster)) {
        for (uint32_t i = 0; i < 4 * cluster->leaf_count; i++) {
            StcMeshLeaf *leaf = (StcMeshLeaf *)&stc_cluster_leaves(cluster)[i / 4];
            StcTriangleTag tag = leaf->tags[i % 4];
            if (!tag.number || !(build->links[tag.number - 1] & 1)) continue;
            STC_SWAP(uint8_t, leaf->corners[1][i % 4], leaf->corners[2][i % 4]);
            leaf->tags[i % 4] =
                (StcTriangleTag){tag.number, turned_edges(tag.inner_edges_back) & 7,
                                 turned_edges(tag.inner_edges_front) & 7, turned_edges(tag.repeated_edges) & 7};
        }
    }
}

StcMesh *stc_build_solid_mesh(StcAllocator *allocator, const StcMeshSource *source, StcOpenEdge *open) {
    uint32_t count = source->triangle_count;
    SolidBuild build = {allocator, source, stc_allocate(allocator, count, sizeof *build.triangles),
                        .links = stc_allocate(allocator, count, sizeof *build.links)};
    *open = (StcOpenEdge){0};
    bool is_closed = build.triangles && build.links && stc_weld_vertices(allocator, source, true, build.triangles) &&
                     close_mesh(&build, open);
    stc_array_free(allocator, &build.edges);
    stc_array_free(allocator, &build.spare);
    if (is_closed) build.shells = stc_allocate(allocator, count, sizeof *build.shells);
    StcMesh *mesh = build.shells ? stc_pack_mesh(allocator, source, build.triangles) : NULL;
    if (mesh) {
        face_outwards(&build, mesh);
        turn_over(&build, mesh);
    }
    stc_release(allocator, build.shells, count, sizeof *build.shells);
    stc_release(allocator, build.links, count, sizeof *build.links);
    stc_release(allocator, build.triangles, count, sizeof *build.triangles);
    return mesh;
}
