/* The triangles of a mesh, heightfield or grid, in world space. */
#pragma once

#include "shape/shape.h"

typedef struct {
    StcDvec corners[3];
    uint32_t number; /* from 1; in a grid, that of its cell */
    /* Bit i: the edge from corner i to the next is shared with a triangle that continues flat or rises from it, seen
     * from the front (counter-clockwise) or from the back. Nothing on that side can catch on such an edge. */
    uint8_t inner_edges_front, inner_edges_back;
    uint8_t
        piece; /* tells apart those that have one number: the faces of a cell, or a triangle and the walls under it */
} StcTriangle;

/* Unit, or zero if the triangle has no area. */
static inline StcDvec stc_triangle_normal(const StcTriangle *triangle) {
    const StcDvec *corners = triangle->corners;
    return stc_unit_or(stc_cross(stc_sub(corners[1], corners[0]), stc_sub(corners[2], corners[0])), stc_dvec(0, 0, 0));
}

/* Returns false to stop. */
typedef bool StcTriangleVisitor(void *context, const StcTriangle *triangle);

/* Visits every triangle that may overlap the finite `box`, in a fixed order. False if the visitor stopped. */
bool stc_surface_visit_box(const StcShape *surface, const StcBox *box, StcTriangleVisitor *visit, void *context);
