/* The geometry of a triangle mesh, in its own space.
 *
 * A query's time goes to waiting for memory. So the tree's top is small enough to stay in the cache, and each of its
 * leaves is a cluster: a few dozen triangles with their boxes and vertices, packed to be fetched all at once. */
#pragma once

#include "shape/surface_ray.h"

#define STC_MAX_MESH_TRIANGLES 8000000
#define STC_MAX_MESH_VERTICES (3 * STC_MAX_MESH_TRIANGLES)

enum { STC_CLUSTER_LEAVES = 16 };

typedef struct {
    uint32_t number : 23; /* from 1; 0 where there is no triangle */
    uint32_t inner_edges_front : 3, inner_edges_back : 3;
    uint32_t repeated_edges : 3; /* another triangle draws these */
} StcTriangleTag;

/* One to four triangles. The lanes left over repeat the last one's corners. */
typedef struct {
    uint8_t corners[3][4]; /* among the cluster's vertices */
    StcTriangleTag tags[4];
} StcMeshLeaf;

/* The leaves follow it, and then the vertices. */
typedef struct {
    /* A leaf's box runs from origin + step * planes[0] to origin + step * planes[1], with room to spare for rounding.
     */
    float origin[3], step[3];
    uint32_t leaf_count, vertex_count;
    uint8_t planes[2][3][STC_CLUSTER_LEAVES];
} StcCluster;

/* The head of one block. The nodes follow it, the clusters, and the vertices and indices as they were given. */
typedef struct {
    StcBox box;
    uint32_t root; /* a child */
    uint32_t node_words, cluster_words;
    uint32_t vertex_count, triangle_count;
    uint32_t index_count; /* 0 if they would just count up */
    bool has_many_shells; /* of a solid: see mesh_solid.c */
    bool is_tangled; /* its shells share edges or have but one side, so only the count of crossings tells what is inside
                      */
} StcMesh;

/* A child is an offset in words from the end of the head, with STC_LEAF added if a cluster lies there. */
static inline const void *stc_mesh_child(const StcMesh *mesh, uint32_t child) {
    return (const uint32_t *)(mesh + 1) + (child & ~STC_LEAF);
}

static inline const vec3s *stc_mesh_vertices(const StcMesh *mesh) {
    return stc_mesh_child(mesh, mesh->node_words + mesh->cluster_words);
}

static inline const uint32_t *stc_mesh_indices(const StcMesh *mesh) {
    return (const uint32_t *)(stc_mesh_vertices(mesh) + mesh->vertex_count);
}

/* Of the whole block, in bytes. */
static inline size_t stc_mesh_size(const StcMesh *mesh) {
    return sizeof *mesh + mesh->vertex_count * sizeof(vec3s) +
           ((size_t)mesh->node_words + mesh->cluster_words + mesh->index_count) * sizeof(uint32_t);
}

static inline const StcMeshLeaf *stc_cluster_leaves(const StcCluster *cluster) {
    return (const StcMeshLeaf *)(cluster + 1);
}

/* Something always follows them, so each can be loaded as a vector of four. */
static inline const vec3s *stc_cluster_vertices(const StcCluster *cluster) {
    return (const vec3s *)(stc_cluster_leaves(cluster) + cluster->leaf_count);
}

/* The first after NULL, and NULL after the last. */
static inline const StcCluster *stc_next_cluster(const StcMesh *mesh, const StcCluster *cluster) {
    if (!cluster) return stc_mesh_child(mesh, mesh->node_words);
    const vec3s *end = stc_cluster_vertices(cluster) + cluster->vertex_count;
    return end < stc_mesh_vertices(mesh) ? (const StcCluster *)end : NULL;
}

STC_INLINE void stc_prefetch_lines(const void *from, uintptr_t count) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer could not go past the block's end */
    for (uintptr_t i = 0; i < count; i++) STC_PREFETCH((const void *)((uintptr_t)from + 64 * i));
}

/* A node, with the heads of its children on their way while it is tested. Its unused lanes repeat the first child. */
STC_INLINE const StcNode *stc_fetch_node(const StcMesh *mesh, uint32_t child) {
    const StcNode *node = stc_mesh_child(mesh, child);
    for (int lane = 0; lane < 4; lane++) stc_prefetch_lines(stc_mesh_child(mesh, node->child[lane]), 2);
    return node;
}

/* A cluster, with as much on its way as a usual one takes. */
STC_INLINE const StcCluster *stc_fetch_cluster(const StcMesh *mesh, uint32_t child) {
    stc_prefetch_lines(stc_mesh_child(mesh, child), 15);
    return stc_mesh_child(mesh, child);
}

/* What a mesh is made from: 1 or more triangles, within the limits. */
typedef struct {
    const vec3s *vertices;
    const uint32_t *indices; /* from 0, or NULL to take the vertices in order */
    uint32_t vertex_count, triangle_count;
} StcMeshSource;

/* stc_mesh_size bytes from `allocator`, or NULL when out of memory. */
StcMesh *stc_build_mesh(StcAllocator *allocator, const StcMeshSource *source);

typedef struct {
    uint32_t triangle; /* from 1; 0 if there is no open edge */
    uint32_t corner;   /* which the edge leaves */
} StcOpenEdge;

/* The same with every triangle facing outwards, or NULL too if the mesh is not closed. */
StcMesh *stc_build_solid_mesh(StcAllocator *allocator, const StcMeshSource *source, StcOpenEdge *open);

/* A triangle during the build. */
typedef struct {
    uint32_t vertices[3]; /* of those at one position, always the first */
    StcTriangleTag tag;   /* without a number if an earlier triangle has the same corners */
} StcLooseTriangle;

/* The steps of a build, each of which may run out of memory. With `drops_noise`, a coordinate that is all but 0, as the
 * sine of pi is, counts as 0. With `cancels`, an even number of equal triangles are none, and not one. */
bool stc_weld_vertices(StcAllocator *allocator, const StcMeshSource *source, bool drops_noise,
                       StcLooseTriangle *triangles);
bool stc_number_triangles(StcAllocator *allocator, StcLooseTriangle *triangles, uint32_t count, bool cancels);
bool stc_flag_inner_edges(StcAllocator *allocator, const StcMeshSource *source, StcLooseTriangle *triangles);
StcMesh *stc_pack_mesh(StcAllocator *allocator, const StcMeshSource *source,
                       StcLooseTriangle *triangles); /* flags too */

extern const StcSurfaceKind stc_mesh_kind;
uint32_t stc_mesh_holder(const void *geometry, StcDvec point);
void stc_probe_mesh(const void *geometry, StcProbe *probe);
