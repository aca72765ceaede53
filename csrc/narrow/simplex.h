/* Nearest points on segments and triangles, shared by the closed forms and GJK. */
#pragma once

#include "base/maths.h"

/* How far along `edge`, from 0 to 1, the point nearest to `offset` lies. Both start at the edge's first end. */
static inline double stc_along_edge(StcDvec offset, StcDvec edge) {
    double along = stc_dot(offset, edge), length_sq = stc_length_sq(edge);
    return along <= 0 ? 0 : along >= length_sq ? 1 : along / length_sq;
}

/* Not unit. False if the triangle is so thin that its normal is noise; its edges then stand for it. */
static inline bool stc_normal_of_edges(StcDvec first_edge, StcDvec second_edge, StcDvec *normal) {
    *normal = stc_cross(first_edge, second_edge);
    return stc_length_sq(*normal) > 1e-18 * stc_length_sq(first_edge) * stc_length_sq(second_edge) + 1e-250;
}
