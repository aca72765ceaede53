#include "shape/mesh.h"

static StcBox box_of(const StcMeshSource *source, uint32_t triangle) {
    StcBox box = stc_empty_box();
    for (int i = 0; i < 3; i++) {
        vec3s corner = source->vertices[source->triangles[triangle].vertices[i]];
        box = stc_box_union(box, (StcBox){corner, corner});
    }
    return box;
}

/* Lists the distinct triangles, and the repeats after them. */
static StcMesh list_items(const StcMeshSource *source, const bool *repeats, StcTreeItem *items) {
    StcMesh head = {stc_empty_box(), .triangle_count = source->triangle_count, .vertex_count = source->vertex_count};
    for (uint32_t i = 0, end = source->triangle_count; i < source->triangle_count; i++) {
        StcTreeItem item = {.box = box_of(source, i), .id = i};
        items[repeats[i] ? --end : head.distinct_count++] = item;
        head.box = stc_box_union(head.box, item.box);
    }
    return head;
}

static StcMesh *assemble(StcAllocator *allocator, const StcMeshSource *source, const bool *repeats,
                         StcTreeItem *items) {
    StcMesh head = list_items(source, repeats, items), *mesh = NULL;
    StcNodes nodes = {0};
    if (stc_tree_build(allocator, &nodes, items, head.distinct_count, STC_MAX_LEAF_TRIANGLES)) {
        head.node_count = nodes.count;
        mesh = stc_allocate(allocator, stc_mesh_size(&head), 1);
    }
    if (mesh) {
        *mesh = head;
        memcpy((StcNode *)stc_mesh_nodes(mesh), nodes.items, nodes.count * sizeof(StcNode));
        StcMeshTriangle *triangles = (StcMeshTriangle *)stc_mesh_triangles(mesh);
        for (uint32_t i = 0; i < head.triangle_count; i++) triangles[i] = source->triangles[items[i].id];
        vec3s *vertices = (vec3s *)stc_mesh_vertices(mesh);
        memcpy(vertices, source->vertices, head.vertex_count * sizeof *vertices);
        vertices[head.vertex_count] = stc_vec3(0, 0, 0);
    }
    stc_array_free(allocator, &nodes);
    return mesh;
}

StcMesh *stc_build_mesh(StcAllocator *allocator, const StcMeshSource *source) {
    uint32_t count = source->triangle_count;
    bool *repeats = stc_allocate(allocator, count, sizeof *repeats);
    StcTreeItem *items = NULL;
    if (repeats && stc_connect_triangles(allocator, source, repeats)) {
        items = stc_allocate(allocator, count, sizeof *items);
    }
    StcMesh *mesh = items ? assemble(allocator, source, repeats, items) : NULL;
    stc_release(allocator, items, count, sizeof *items);
    stc_release(allocator, repeats, count, sizeof *repeats);
    return mesh;
}
