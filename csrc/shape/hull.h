/* The geometry of a convex hull, in its own space. It may be a polygon, a segment or a point. */
#pragma once

#include "base/tree.h"
#include "shape/instance.h"

#define STC_MAX_HULL_POINTS 1000000

/* Holds the points p with normal . p <= offset. */
typedef struct {
    StcDvec normal; /* unit */
    double offset;
} StcHullFace;

typedef struct {
    uint32_t from, to; /* vertices */
} StcHullEdge;

/* Four vertices side by side, from the hull's middle. Lanes that are left over repeat the last. */
typedef struct {
    float at[3][4];
} StcCornerGroup;

enum { STC_MAX_CORNER_GROUPS = 16 };

/* The head of one block. The groups, faces, vertices, edges and nodes follow it. */
typedef struct {
    uint32_t face_count;        /* the hull is just what all its faces hold, even if it has no volume */
    uint32_t vertex_count;      /* 1 or more, each one of the points given */
    uint32_t edge_count;        /* without those between faces that are parallel to within rounding */
    uint32_t node_count;        /* of a tree over the vertices; 0 if they are few */
    uint32_t group_count;       /* even; 0 if the vertices are too many for groups */
    vec3s middle, half_extents; /* of its box */
    uint32_t padding;           /* keeps the faces' doubles aligned */
} StcHull;

static inline const StcCornerGroup *stc_hull_groups(const StcHull *hull) { return (const StcCornerGroup *)(hull + 1); }

static inline const StcHullFace *stc_hull_faces(const StcHull *hull) {
    return (const StcHullFace *)(stc_hull_groups(hull) + hull->group_count);
}

static inline const vec3s *stc_hull_vertices(const StcHull *hull) {
    return (const vec3s *)(stc_hull_faces(hull) + hull->face_count);
}

static inline const StcHullEdge *stc_hull_edges(const StcHull *hull) {
    return (const StcHullEdge *)(stc_hull_vertices(hull) + hull->vertex_count);
}

static inline const StcNode *stc_hull_nodes(const StcHull *hull) {
    return (const StcNode *)(stc_hull_edges(hull) + hull->edge_count);
}

/* Of the whole block, in bytes. */
static inline size_t stc_hull_size(const StcHull *hull) {
    return sizeof *hull + hull->group_count * sizeof(StcCornerGroup) + hull->face_count * sizeof(StcHullFace) +
           hull->vertex_count * sizeof(vec3s) + hull->edge_count * sizeof(StcHullEdge) +
           hull->node_count * sizeof(StcNode);
}

/* The hull of 1 to STC_MAX_HULL_POINTS finite points, as stc_hull_size bytes from `allocator`, or NULL when out of
 * memory. */
StcHull *stc_build_hull(StcAllocator *allocator, const vec3s *points, uint32_t count);

/* The index of a vertex that lies farthest along `direction`, in the hull's own space. */
uint32_t stc_hull_farthest_vertex(const StcHull *hull, StcDvec direction);

/* That vertex, with the direction and the result in world space. */
StcDvec stc_hull_support(const StcInstance *instance, StcDvec direction);
