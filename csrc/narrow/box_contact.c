/* The contact of two turned boxes. Their 15 axes are rated four at a time in float32, without a branch. If one is
 * plainly the best, and the boxes part there at one point, that is worked out in doubles. */
#include "base/simd.h"
#include "narrow/shortcuts.h"
#include "shape/placement.h"

/* A share of the pair's size, above what float32 may get wrong in the depth along an axis. */
#define BOX_DOUBT 2e-5f

/* Edges whose cosine is above this have a cross product too short for float32. */
#define ALMOST_PARALLEL 0.999f

/* An edge whose cosine with the normal is below this may lie flat against the other box. */
#define ALMOST_LEVEL 1e-5

enum { FACES_OF_A, FACES_OF_B, FIRST_EDGE_OF_A, AXIS_GROUPS = FIRST_EDGE_OF_A + 3, THREE_LANES = 7 };

STC_INLINE StcF4 three_lanes(vec3s v) { return stc_f4_set(v.x, v.y, v.z, v.z); }
STC_INLINE StcF4 zxy(StcF4 v) { return stc_f4_yzx(stc_f4_yzx(v)); }

STC_INLINE StcF4 blend_rows(const StcF4 rows[3], vec3s weights) {
    StcF4 sum = stc_f4_mul(rows[0], stc_f4_splat(weights.x));
    sum = stc_f4_add(sum, stc_f4_mul(rows[1], stc_f4_splat(weights.y)));
    return stc_f4_add(sum, stc_f4_mul(rows[2], stc_f4_splat(weights.z)));
}

/* Row k holds coordinate k of each axis. The last lane repeats the third. */
STC_INLINE void axes_as_rows(const StcObb *box, StcF4 rows[4]) {
    for (int k = 0; k < 4; k++) rows[k] = stc_f4_load((const float *)box + 3 * (k < 3 ? k + 1 : 3));
    stc_f4_transpose(rows);
}

/* The depths along the normals of each box's faces, and across each edge of a and the three of b. False if two edges
 * are almost parallel. */
STC_INLINE bool rate_box_axes(const StcObb *a, const StcObb *b, vec3s offset, StcF4 depths[AXIS_GROUPS]) {
    StcF4 of_a[4], of_b[4], cosines[3], sizes[4];
    axes_as_rows(a, of_a);
    axes_as_rows(b, of_b);
    for (int i = 0; i < 3; i++) {
        cosines[i] = blend_rows(of_b, a->axes[i]);
        sizes[i] = stc_f4_abs(cosines[i]);
    }
    StcF4 most = stc_f4_max(stc_f4_max(sizes[0], sizes[1]), sizes[2]);
    if (stc_m4_bits(stc_f4_lt(stc_f4_splat(ALMOST_PARALLEL), most))) return false;

    StcF4 offset_in_a = blend_rows(of_a, offset), half_b = three_lanes(b->half_extents), along[3], half_a[3];
    stc_f4_spread(offset_in_a, along);
    for (int i = 0; i < 3; i++) half_a[i] = stc_f4_splat(a->half_extents.raw[i]);
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        StcF4 reach_a = stc_f4_add(stc_f4_mul(half_a[j], sizes[k]), stc_f4_mul(half_a[k], sizes[j]));
        StcF4 reach_b =
            stc_f4_add(stc_f4_mul(stc_f4_yzx(half_b), zxy(sizes[i])), stc_f4_mul(zxy(half_b), stc_f4_yzx(sizes[i])));
        StcF4 apart = stc_f4_abs(stc_f4_sub(stc_f4_mul(along[k], cosines[j]), stc_f4_mul(along[j], cosines[k])));
        StcF4 sine = stc_f4_sqrt(stc_f4_add(stc_f4_mul(sizes[j], sizes[j]), stc_f4_mul(sizes[k], sizes[k])));
        depths[FIRST_EDGE_OF_A + i] = stc_f4_div(stc_f4_sub(stc_f4_add(reach_a, reach_b), apart), sine);
    }
    StcF4 reach = stc_f4_add(half_b, blend_rows(sizes, a->half_extents));
    depths[FACES_OF_B] = stc_f4_sub(reach, stc_f4_abs(blend_rows(of_b, offset)));
    sizes[3] = sizes[2];
    stc_f4_transpose(sizes);
    reach = stc_f4_add(three_lanes(a->half_extents), blend_rows(sizes, b->half_extents));
    depths[FACES_OF_A] = stc_f4_sub(reach, stc_f4_abs(offset_in_a));
    return true;
}

/* The corner farthest along `direction`, from the centre. Adds to *level the edges that lie almost across it. */
STC_INLINE StcDvec box_corner_along(const StcObb *box, const StcBasis *axes, StcDvec direction, int *level) {
    StcDvec cosines = stc_basis_apply_transposed(axes, direction), weights;
    for (int k = 0; k < 3; k++) {
        weights.raw[k] = copysign(box->half_extents.raw[k], cosines.raw[k]);
        *level += fabs(cosines.raw[k]) < ALMOST_LEVEL;
    }
    return stc_basis_apply(axes, weights);
}

static StcVerdict part_boxes(const StcObb *a, const StcObb *b, uint32_t group, uint32_t lane, StcContact *out) {
    StcBasis of_a = stc_widen_basis(a->axes), of_b = stc_widen_basis(b->axes);
    /* A face's normal is across two of its own edges, and so stays square to them however they are rounded. */
    const vec3s *first = group == FACES_OF_B ? b->axes : a->axes, *second = group == FACES_OF_A ? a->axes : b->axes;
    bool by_edges = group >= FIRST_EDGE_OF_A;
    StcDvec edge_a = stc_widen(first[by_edges ? group - FIRST_EDGE_OF_A : (lane + 1) % 3]);
    StcDvec edge_b = stc_widen(second[by_edges ? lane : (lane + 2) % 3]);
    StcDvec offset = stc_sub(stc_widen(a->center), stc_widen(b->center)), across = stc_cross(edge_a, edge_b);
    double scale = copysign(1 / stc_length(across), stc_dot(across, offset));
    StcDvec normal = stc_scale(across, scale);

    int level = 0;
    StcDvec on_a = stc_sub(offset, box_corner_along(a, &of_a, normal, &level));
    StcDvec on_b = box_corner_along(b, &of_b, normal, &level), between = stc_sub(on_b, on_a);
    if (level != 2) return STC_UNDECIDED;
    double depth = stc_dot(between, normal);
    /* Seen along the normal, the two corners are joined by a way along each edge. What lies along b's edges is dropped.
     */
    double along_a = stc_dot(stc_cross(between, edge_b), normal) * scale;
    StcDvec parting = stc_add_scaled(on_a, edge_a, group == FACES_OF_B ? 0 : along_a);
    if (group == FACES_OF_A) parting = stc_add_scaled(on_b, normal, -depth);
    *out = (StcContact){depth, stc_add(stc_widen(b->center), stc_add_scaled(parting, normal, depth / 2)), normal};
    return STC_MEETS;
}

StcVerdict stc_box_contact(const StcObb *a, const StcObb *b, StcContact *out) {
    vec3s offset = glms_vec3_sub(a->center, b->center);
    StcF4 depths[AXIS_GROUPS];
    if (!rate_box_axes(a, b, offset, depths)) return STC_UNDECIDED;
    StcF4 least = depths[0];
    for (int i = 1; i < AXIS_GROUPS; i++) least = stc_f4_min(least, depths[i]);
    least = stc_f4_min(least, stc_f4_min(stc_f4_yzx(least), zxy(least)));

    vec3s sizes = glms_vec3_add(glms_vec3_add(a->half_extents, b->half_extents), glms_vec3_abs(offset));
    StcF4 doubt = stc_f4_splat(BOX_DOUBT * glms_vec3_hadd(sizes) + 1e-30f);
    if (!(stc_m4_bits(stc_f4_lt(doubt, stc_f4_abs(least))) & 1)) return STC_UNDECIDED;
    if (stc_m4_bits(stc_f4_lt(least, doubt)) & 1) return STC_MISSES;
    uint32_t best = 0;
    for (uint32_t i = 0; i < AXIS_GROUPS; i++) {
        best |= (stc_m4_bits(stc_f4_le(depths[i], stc_f4_add(least, doubt))) & THREE_LANES) << 4 * i;
    }
    if (best & (best - 1)) return STC_UNDECIDED;
    return part_boxes(a, b, stc_lowest_bit(best) / 4, stc_lowest_bit(best) % 4, out);
}
