/* Whether spheres and boxes touch, for four pairs at once: a pair to a lane, in float32, without a branch. A pair too
 * near to grazing for that gets no verdict, and the caller asks the test in doubles. So the answer is always that
 * test's.
 */
#pragma once

#include "base/simd.h"
#include "narrow/narrow.h"

/* A share of a pair's sizes and distance that is well above the rounding of every sum here. */
#define STC_QUAD_DOUBT 4e-6f

/* Edges at a smaller angle than this are parallel: their axis could add less than the doubt to what the faces say. */
#define STC_QUAD_PARALLEL 1e-6f

/* A bit for each lane. */
typedef struct {
    uint32_t touching, apart;
} StcVerdicts;

typedef struct {
    StcF4 center[3], radius;
} StcFourSpheres;

typedef struct {
    StcF4 center[3], axes[3][3], half_extents[3];
} StcFourObbs;

/* Boxes b as boxes a see them. */
typedef struct {
    StcF4 turn[3][3]; /* a's axis i . b's axis j */
    StcF4 offset[3], half_a[3], half_b[3];
} StcFourViews;

_Static_assert(sizeof(StcSphere) == 4 * sizeof(float) && sizeof(StcObb) == 15 * sizeof(float), "shapes are floats");

/* Floats `first` to `first + 3` of each shape. */
STC_INLINE void stc_gather(const StcShape *const shapes[4], size_t first, StcF4 out[4]) {
    for (int i = 0; i < 4; i++) out[i] = stc_f4_load((const float *)&shapes[i]->obb + first);
    stc_f4_transpose(out);
}

STC_INLINE StcFourSpheres stc_gather_spheres(const StcShape *const shapes[4]) {
    StcF4 f[4];
    stc_gather(shapes, 0, f);
    return (StcFourSpheres){{f[0], f[1], f[2]}, f[3]};
}

STC_INLINE StcFourObbs stc_gather_obbs(const StcShape *const shapes[4]) {
    StcF4 f[15];
    for (size_t first = 0; first < 12; first += 4) stc_gather(shapes, first, f + first);
    stc_gather(shapes, 11, f + 11);
    return (StcFourObbs){
        {f[0], f[1], f[2]}, {{f[3], f[4], f[5]}, {f[6], f[7], f[8]}, {f[9], f[10], f[11]}}, {f[12], f[13], f[14]}};
}

STC_INLINE StcF4 stc_f4_two_products(StcF4 a, StcF4 b, StcF4 c, StcF4 d) {
    return stc_f4_add(stc_f4_mul(a, b), stc_f4_mul(c, d));
}

STC_INLINE StcF4 stc_f4_dot(const StcF4 a[3], const StcF4 b[3]) {
    return stc_f4_add(stc_f4_two_products(a[0], b[0], a[1], b[1]), stc_f4_mul(a[2], b[2]));
}

/* The constant covers lengths whose squares underflow. */
STC_INLINE StcVerdicts stc_verdicts(StcF4 gap, StcF4 size) {
    StcF4 doubt = stc_f4_add(stc_f4_mul(size, stc_f4_splat(STC_QUAD_DOUBT)), stc_f4_splat(1e-18f));
    return (StcVerdicts){.touching = stc_m4_bits(stc_f4_lt(stc_f4_add(gap, doubt), stc_f4_splat(0))),
                         .apart = stc_m4_bits(stc_f4_lt(doubt, gap))};
}

STC_INLINE StcVerdicts stc_quad_spheres(const StcShape *const a[4], const StcShape *const b[4]) {
    StcFourSpheres first = stc_gather_spheres(a), second = stc_gather_spheres(b);
    StcF4 offset[3], reach = stc_f4_add(first.radius, second.radius);
    for (int k = 0; k < 3; k++) offset[k] = stc_f4_sub(first.center[k], second.center[k]);
    return stc_verdicts(stc_f4_sub(stc_f4_sqrt(stc_f4_dot(offset, offset)), reach), reach);
}

STC_INLINE StcVerdicts stc_quad_sphere_obb(const StcShape *const a[4], const StcShape *const b[4]) {
    StcFourSpheres sphere = stc_gather_spheres(a);
    StcFourObbs box = stc_gather_obbs(b);
    StcF4 offset[3], excess[3], size = sphere.radius;
    for (int k = 0; k < 3; k++) offset[k] = stc_f4_sub(sphere.center[k], box.center[k]);
    for (int k = 0; k < 3; k++) {
        StcF4 along = stc_f4_abs(stc_f4_dot(offset, box.axes[k]));
        excess[k] = stc_f4_max(stc_f4_sub(along, box.half_extents[k]), stc_f4_splat(0));
        size = stc_f4_add(size, along);
    }
    return stc_verdicts(stc_f4_sub(stc_f4_sqrt(stc_f4_dot(excess, excess)), sphere.radius), size);
}

/* How far apart the shadows are on the axis that crosses a's axis i with b's axis j. `spread` is |turn|. */
STC_INLINE StcF4 stc_edge_gap(const StcFourViews *view, StcF4 spread[3][3], int i, int j) {
    int i1 = (i + 1) % 3, i2 = (i + 2) % 3, j1 = (j + 1) % 3, j2 = (j + 2) % 3;
    StcF4 apart =
        stc_f4_sub(stc_f4_mul(view->offset[i2], view->turn[i1][j]), stc_f4_mul(view->offset[i1], view->turn[i2][j]));
    StcF4 of_a = stc_f4_two_products(view->half_a[i1], spread[i2][j], view->half_a[i2], spread[i1][j]);
    StcF4 of_b = stc_f4_two_products(view->half_b[j1], spread[i][j2], view->half_b[j2], spread[i][j1]);
    StcM4 parallel = stc_f4_lt(stc_f4_add(spread[i1][j], spread[i2][j]), stc_f4_splat(STC_QUAD_PARALLEL));
    return stc_f4_select(parallel, stc_f4_splat(-INFINITY), stc_f4_sub(stc_f4_abs(apart), stc_f4_add(of_a, of_b)));
}

/* All 15 separating axes. */
STC_INLINE StcVerdicts stc_quad_views(const StcFourViews *view) {
    StcF4 spread[3][3], widest = stc_f4_splat(-INFINITY), size = stc_f4_splat(0);
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) spread[i][j] = stc_f4_abs(view->turn[i][j]);
    }
    for (int i = 0; i < 3; i++) {
        StcF4 column[3] = {view->turn[0][i], view->turn[1][i], view->turn[2][i]};
        StcF4 column_spread[3] = {spread[0][i], spread[1][i], spread[2][i]};
        StcF4 apart = stc_f4_abs(view->offset[i]),
              on_a = stc_f4_add(view->half_a[i], stc_f4_dot(spread[i], view->half_b));
        StcF4 on_b = stc_f4_add(view->half_b[i], stc_f4_dot(column_spread, view->half_a));
        widest = stc_f4_max(widest, stc_f4_sub(apart, on_a));
        widest = stc_f4_max(widest, stc_f4_sub(stc_f4_abs(stc_f4_dot(column, view->offset)), on_b));
        for (int j = 0; j < 3; j++) widest = stc_f4_max(widest, stc_edge_gap(view, spread, i, j));
        size = stc_f4_add(size, stc_f4_add(apart, on_a));
    }
    return stc_verdicts(widest, size);
}

STC_INLINE StcVerdicts stc_quad_aabb_obb(const StcShape *const a[4], const StcShape *const b[4]) {
    StcF4 corners[6], half = stc_f4_splat(0.5f);
    stc_gather(a, 0, corners);
    stc_gather(a, 2, corners + 2);
    StcFourObbs box = stc_gather_obbs(b);
    StcFourViews view;
    for (int i = 0; i < 3; i++) {
        StcF4 min = corners[i], max = corners[3 + i];
        for (int j = 0; j < 3; j++) view.turn[i][j] = box.axes[j][i];
        /* The AABB's own centre would be rounded by a share of its distance from the origin. */
        view.offset[i] = stc_f4_mul(stc_f4_add(stc_f4_sub(box.center[i], min), stc_f4_sub(box.center[i], max)), half);
        view.half_a[i] = stc_f4_mul(stc_f4_sub(max, min), half);
        view.half_b[i] = box.half_extents[i];
    }
    return stc_quad_views(&view);
}

STC_INLINE StcVerdicts stc_quad_obbs(const StcShape *const a[4], const StcShape *const b[4]) {
    StcFourObbs first = stc_gather_obbs(a), second = stc_gather_obbs(b);
    StcF4 offset[3];
    for (int k = 0; k < 3; k++) offset[k] = stc_f4_sub(second.center[k], first.center[k]);
    StcFourViews view;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) view.turn[i][j] = stc_f4_dot(first.axes[i], second.axes[j]);
        view.offset[i] = stc_f4_dot(first.axes[i], offset);
        view.half_a[i] = first.half_extents[i];
        view.half_b[i] = second.half_extents[i];
    }
    return stc_quad_views(&view);
}
