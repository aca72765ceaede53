/* The geometry of a triangle mesh, in its own space. */
#pragma once

#include "shape/surface_ray.h"

#define STC_MAX_MESH_TRIANGLES 8000000
#define STC_MAX_MESH_VERTICES (3 * STC_MAX_MESH_TRIANGLES)

typedef struct {
    uint32_t vertices[3];
    uint32_t number : 23; /* from 1 */
    uint32_t inner_edges_front : 3, inner_edges_back : 3;
    uint32_t repeated_edges : 3; /* another triangle draws these */
} StcMeshTriangle;

/* The head of one block. The nodes, triangles and vertices follow it. */
typedef struct {
    StcBox box;
    uint32_t node_count, triangle_count, vertex_count;
    uint32_t distinct_count; /* the triangles after these repeat one of them, and are not in the tree */
} StcMesh;

static inline const StcNode *stc_mesh_nodes(const StcMesh *mesh) { return (const StcNode *)(mesh + 1); }

/* In the order of the tree's leaves. */
static inline const StcMeshTriangle *stc_mesh_triangles(const StcMesh *mesh) {
    return (const StcMeshTriangle *)(stc_mesh_nodes(mesh) + mesh->node_count);
}

/* As they were given. One more follows, so that each can be loaded as a vector of four. */
static inline const vec3s *stc_mesh_vertices(const StcMesh *mesh) {
    return (const vec3s *)(stc_mesh_triangles(mesh) + mesh->triangle_count);
}

/* Of the whole block, in bytes. */
static inline size_t stc_mesh_size(const StcMesh *mesh) {
    return sizeof *mesh + (size_t)mesh->node_count * sizeof(StcNode) +
           (size_t)mesh->triangle_count * sizeof(StcMeshTriangle) + ((size_t)mesh->vertex_count + 1) * sizeof(vec3s);
}

/* What a mesh is made from: 1 or more triangles, within the limits. */
typedef struct {
    const vec3s *vertices;
    StcMeshTriangle *triangles; /* only their vertices need be set; building overwrites the rest */
    uint32_t vertex_count, triangle_count;
} StcMeshSource;

/* stc_mesh_size bytes from `allocator`, or NULL when out of memory. */
StcMesh *stc_build_mesh(StcAllocator *allocator, const StcMeshSource *source);

/* A step of building. Numbers the triangles and flags their inner edges, and sets repeats[i] to whether an earlier
 * triangle has the same corners. False when out of memory. */
bool stc_connect_triangles(StcAllocator *allocator, const StcMeshSource *source, bool *repeats);

void stc_probe_mesh(const void *geometry, StcProbe *probe);
