/* Nearest points on segments and triangles, shared by the closed forms and GJK. */
#pragma once

#include "base/maths.h"

/* How far along `edge`, from 0 to 1, the point nearest to `offset` lies. Both start at the edge's first end. */
static inline double stc_along_edge(StcDvec offset, StcDvec edge) {
    double along = stc_dot(offset, edge), length_sq = stc_length_sq(edge);
    return along <= 0 ? 0 : along >= length_sq ? 1 : along / length_sq;
}

/* Twice the area long. The cross product of a needle's two long edges would be mostly rounding. */
static inline StcDvec stc_area_normal(StcDvec a, StcDvec b, StcDvec c) {
    StcDvec ab = stc_sub(b, a), bc = stc_sub(c, b), ca = stc_sub(a, c);
    return stc_cross(ab, stc_length_sq(bc) < stc_length_sq(ca) ? bc : stc_negate(ca));
}

/* Whether a triangle is wide enough for its normal to be more than noise. If not, its edges stand for it. */
static inline bool stc_has_area(StcDvec normal, StcDvec first_edge, StcDvec second_edge) {
    return stc_length_sq(normal) > 1e-20 * stc_length_sq(first_edge) * stc_length_sq(second_edge) + 1e-250;
}
