/* The closed surface of triangles that a hull with a volume is first built as. */
#pragma once

#include "shape/hull_draft.h"

/* Edge i runs from corner i to the next, counter-clockwise from outside. */
typedef struct {
    StcGridNormal normal;
    uint32_t corners[3];
    uint32_t neighbours[3]; /* across each edge */
    uint32_t outside;       /* the first of a list of points above it, which is the highest; or STC_NONE */
    bool removed;
} StcHullTriangle;

typedef STC_ARRAY(StcHullTriangle) StcHullTriangles;

static inline double stc_height_above(const StcHullDraft *draft, const StcHullTriangle *triangle, uint32_t point) {
    return stc_grid_height(&triangle->normal, draft->points[triangle->corners[0]], draft->points[point]);
}

/* Fills in the draft, merging coplanar triangles into faces. Uses the triangles up. False when out of memory. */
bool stc_draft_from_triangles(StcHullDraft *draft, StcHullTriangles *triangles);
