/* Closed boxes along the world's axes. */
#pragma once

#include "base/maths.h"

typedef struct {
    vec3s min, max;
} StcBox;

/* Overlaps no finite box, and is the identity of stc_box_union. */
static inline StcBox stc_empty_box(void) {
    return (StcBox){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}};
}

static inline StcBox stc_box_union(StcBox a, StcBox b) {
    for (int k = 0; k < 3; k++) {
        a.min.raw[k] = stc_minf(a.min.raw[k], b.min.raw[k]);
        a.max.raw[k] = stc_maxf(a.max.raw[k], b.max.raw[k]);
    }
    return a;
}

static inline bool stc_boxes_overlap(const StcBox *a, const StcBox *b) {
    return (a->min.x <= b->max.x) & (a->min.y <= b->max.y) & (a->min.z <= b->max.z) & (b->min.x <= a->max.x) &
           (b->min.y <= a->max.y) & (b->min.z <= a->max.z);
}

static inline bool stc_box_holds(const StcBox *outer, const StcBox *inner) {
    return (outer->min.x <= inner->min.x) & (outer->min.y <= inner->min.y) & (outer->min.z <= inner->min.z) &
           (inner->max.x <= outer->max.x) & (inner->max.y <= outer->max.y) & (inner->max.z <= outer->max.z);
}

static inline vec3s stc_box_size(const StcBox *box) { return glms_vec3_sub(box->max, box->min); }

/* Half the surface area. */
static inline float stc_box_area(const StcBox *box) {
    vec3s size = stc_box_size(box);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/* Rounds outwards, so the result holds the exact box. */
static inline StcBox stc_box_around(StcDvec min, StcDvec max) {
    StcBox box;
    for (int k = 0; k < 3; k++) {
        box.min.raw[k] = (float)(min.raw[k] - fabs(min.raw[k]) * FLT_EPSILON);
        box.max.raw[k] = (float)(max.raw[k] + fabs(max.raw[k]) * FLT_EPSILON);
    }
    return box;
}

/* All that comes within `margin` of `box` while it moves by `move`. */
static inline StcBox stc_swept_box(const StcBox *box, StcDvec move, double margin) {
    StcDvec min, max;
    for (int k = 0; k < 3; k++) {
        min.raw[k] = box->min.raw[k] + stc_min(move.raw[k], 0) - margin;
        max.raw[k] = box->max.raw[k] + stc_max(move.raw[k], 0) + margin;
    }
    return stc_box_around(min, max);
}

static inline StcBox stc_finite_box(StcBox box) {
    for (int k = 0; k < 3; k++) {
        box.min.raw[k] = stc_maxf(box.min.raw[k], -FLT_MAX);
        box.max.raw[k] = stc_minf(box.max.raw[k], FLT_MAX);
    }
    return box;
}
