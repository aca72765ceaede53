/* A hull while it is built.
 *
 * The points are snapped to a grid of integers, about as fine along each axis as float32 is at the largest coordinate.
 * Every decision on it is exact, so coplanar and repeated points need no tolerance and cannot tangle the hull. */
#pragma once

#include "shape/hull.h"

#define STC_GRID_BITS 24

/* Each coordinate lies within 2^STC_GRID_BITS of 0. */
typedef struct {
    int32_t raw[3];
} StcGridPoint;

/* A cross product of two edges: within 2^51. */
typedef struct {
    int64_t raw[3];
} StcGridNormal;

typedef struct {
    StcAllocator *allocator;
    StcGridPoint *points;
    uint32_t count;
    StcDvec step; /* of the grid */

    /* The result so far. Corners and edges hold indices of points. */
    StcIds corners;
    STC_ARRAY(StcHullEdge) edges;
    STC_ARRAY(StcHullFace) faces;
} StcHullDraft;

/* Towards the side from which a, b and c run counter-clockwise. */
static inline StcGridNormal stc_grid_normal(StcGridPoint a, StcGridPoint b, StcGridPoint c) {
    int64_t u[3], v[3];
    for (int k = 0; k < 3; k++) {
        u[k] = b.raw[k] - a.raw[k];
        v[k] = c.raw[k] - a.raw[k];
    }
    return (StcGridNormal){{u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]}};
}

/* normal . (point - base), whose sign is exact: each half of the sum fits a double, so only their total is rounded. */
static inline double stc_grid_height(const StcGridNormal *normal, StcGridPoint base, StcGridPoint point) {
    const int64_t split = (int64_t)1 << (STC_GRID_BITS + 2);
    int64_t high = 0, low = 0;
    for (int k = 0; k < 3; k++) {
        int64_t offset = point.raw[k] - base.raw[k];
        high += normal->raw[k] / split * offset;
        low += normal->raw[k] % split * offset;
    }
    return (double)high * (double)split + (double)low;
}

static inline StcDvec stc_draft_point(const StcHullDraft *draft, uint32_t index) {
    const int32_t *point = draft->points[index].raw;
    return stc_dvec(point[0] * draft->step.x, point[1] * draft->step.y, point[2] * draft->step.z);
}

/* The unit normal in the hull's own space. */
static inline StcDvec stc_draft_normal(const StcHullDraft *draft, const StcGridNormal *normal) {
    StcDvec direction;
    for (int k = 0; k < 3; k++) direction.raw[k] = (double)normal->raw[k] / draft->step.raw[k];
    return stc_unit_or(direction, stc_dvec(0, 1, 0));
}

/* These return false when out of memory. */

static inline bool stc_draft_add_face(StcHullDraft *draft, StcDvec normal, uint32_t point) {
    StcHullFace face = {normal, stc_dot(normal, stc_draft_point(draft, point))};
    return stc_array_push(draft->allocator, &draft->faces, face);
}

static inline bool stc_draft_add_edge(StcHullDraft *draft, uint32_t from, uint32_t to) {
    return stc_array_push(draft->allocator, &draft->edges, (StcHullEdge){from, to});
}

/* Fills in the draft of points that all lie between two of them, which may be one and the same. */
bool stc_draft_segment(StcHullDraft *draft, uint32_t from, uint32_t to);

/* Of points that span a plane with this normal. */
bool stc_draft_polygon(StcHullDraft *draft, const StcGridNormal *normal);

/* Of points that span a volume. The last seed lies behind the counter-clockwise triangle of the other three. */
bool stc_draft_solid(StcHullDraft *draft, const uint32_t seeds[4]);
