/* Whether two boxes touch, on all 15 separating axes at once in float32. A pair too near to grazing for that goes to
 * the test in doubles, so the answer is always the one that test would give. */
#pragma once

#include "narrow/primitives.h"

#include <stddef.h>

/* A share of the sizes and the distance that is well above the rounding of every sum here. */
#define STC_BOX_DOUBT 4e-6f

/* Edges at a smaller angle than this are parallel: their axis could add less than the doubt to what the faces say. */
#define STC_BOX_PARALLEL 1e-6f

/* Box b as box a sees it. Only the first three lanes of a vector count. */
typedef struct {
    StcF4 turn[3]; /* lane j of turn[i]: a's axis i . b's axis j */
    float offset[4];
    float half_a[3];
    StcF4 half_b;
} StcBoxView;

STC_INLINE StcF4 stc_f4_blend(const StcF4 rows[3], const float weights[3]) {
    StcF4 sum = stc_f4_mul(rows[0], stc_f4_splat(weights[0]));
    for (int k = 1; k < 3; k++) sum = stc_f4_add(sum, stc_f4_mul(rows[k], stc_f4_splat(weights[k])));
    return sum;
}

STC_INLINE StcF4 stc_f4_from_vec3(vec3s v) { return stc_f4_set(v.x, v.y, v.z, 0); }

/* Lane j of rows[k] is coordinate k of axis j. */
STC_INLINE void stc_load_axes(const StcObb *obb, StcF4 rows[4]) {
    const float *floats = (const float *)obb + offsetof(StcObb, axes) / sizeof(float);
    for (int j = 0; j < 3; j++) rows[j] = stc_f4_load(floats + 3 * j);
    rows[3] = stc_f4_splat(0);
    stc_f4_transpose(rows);
}

/* How far apart the shadows are on the three axes that cross a's axis i with each of b's. */
STC_INLINE StcF4 stc_edge_gaps(const StcBoxView *view, const StcF4 spread[3], int i) {
    int j = (i + 1) % 3, k = (i + 2) % 3;
    StcF4 apart = stc_f4_sub(stc_f4_mul(stc_f4_splat(view->offset[k]), view->turn[j]),
                             stc_f4_mul(stc_f4_splat(view->offset[j]), view->turn[k]));
    StcF4 of_a = stc_f4_add(stc_f4_mul(stc_f4_splat(view->half_a[j]), spread[k]),
                            stc_f4_mul(stc_f4_splat(view->half_a[k]), spread[j]));
    StcF4 of_b = stc_f4_add(stc_f4_mul(stc_f4_yzx(view->half_b), stc_f4_zxy(spread[i])),
                            stc_f4_mul(stc_f4_zxy(view->half_b), stc_f4_yzx(spread[i])));
    StcM4 parallel = stc_f4_lt(stc_f4_add(spread[j], spread[k]), stc_f4_splat(STC_BOX_PARALLEL));
    return stc_f4_select(parallel, stc_f4_splat(-INFINITY), stc_f4_sub(stc_f4_abs(apart), stc_f4_add(of_a, of_b)));
}

STC_INLINE bool stc_viewed_boxes_touch(const StcBoxView *view, const StcShape *a, const StcShape *b) {
    StcF4 spread[4] = {stc_f4_abs(view->turn[0]), stc_f4_abs(view->turn[1]), stc_f4_abs(view->turn[2]), view->half_b};
    StcF4 widest = stc_f4_sub(stc_f4_abs(stc_f4_blend(view->turn, view->offset)),
                              stc_f4_add(view->half_b, stc_f4_blend(spread, view->half_a)));
    for (int i = 0; i < 3; i++) widest = stc_f4_max(widest, stc_edge_gaps(view, spread, i));

    stc_f4_transpose(spread);
    const float *half_b = b->obb.half_extents.raw;
    StcF4 half_a = stc_f4_set(view->half_a[0], view->half_a[1], view->half_a[2], 0);
    StcF4 offset = stc_f4_abs(stc_f4_load(view->offset));
    widest = stc_f4_max(widest, stc_f4_sub(offset, stc_f4_add(half_a, stc_f4_blend(spread, half_b))));

    StcF4 size = stc_f4_add(stc_f4_add(offset, stc_f4_splat(1e-30f)), stc_f4_add(half_a, view->half_b));
    size = stc_f4_add(size, stc_f4_add(stc_f4_yzx(size), stc_f4_zxy(size)));
    StcF4 doubt = stc_f4_mul(size, stc_f4_splat(STC_BOX_DOUBT));
    bool apart = (stc_m4_bits(stc_f4_lt(doubt, widest)) & 7) != 0;
    bool touching = (stc_m4_bits(stc_f4_lt(stc_f4_add(widest, doubt), stc_f4_splat(0))) & 7) == 7;
    return STC_LIKELY(apart != touching) ? touching : stc_convex_shapes_touch(a, b);
}

STC_INLINE bool stc_aabb_obb_touch(const StcShape *a, const StcShape *b) {
    StcBoxView view = {.half_b = stc_f4_from_vec3(b->obb.half_extents)};
    StcF4 axes[4];
    stc_load_axes(&b->obb, axes);
    for (int k = 0; k < 3; k++) {
        float center = b->obb.center.raw[k], min = a->aabb.min.raw[k], max = a->aabb.max.raw[k];
        view.turn[k] = axes[k];
        view.offset[k] = ((center - min) + (center - max)) * 0.5f;
        view.half_a[k] = (max - min) * 0.5f;
    }
    return stc_viewed_boxes_touch(&view, a, b);
}

STC_INLINE bool stc_obbs_touch(const StcShape *a, const StcShape *b) {
    StcBoxView view = {.half_b = stc_f4_from_vec3(b->obb.half_extents)};
    StcF4 of_a[4], of_b[4];
    stc_load_axes(&a->obb, of_a);
    stc_load_axes(&b->obb, of_b);
    for (int k = 0; k < 3; k++) {
        view.turn[k] = stc_f4_blend(of_b, a->obb.axes[k].raw);
        view.half_a[k] = a->obb.half_extents.raw[k];
    }
    vec3s offset = glms_vec3_sub(b->obb.center, a->obb.center);
    stc_f4_store(view.offset, stc_f4_blend(of_a, offset.raw));
    return stc_viewed_boxes_touch(&view, a, b);
}
